//! A `let` or an `element` with parameters. Each call lowers its body anew, so the program holds no calls.

use super::Term;
use super::parameters::Takes;
use crate::check::checker::Checker;
use crate::check::program::{Declared, ExprKind, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Name};

/// Calls within calls multiply, so a few lines could otherwise stand for billions of operations.
const MAX_EXPANDED: usize = 250_000;
/// Lowering recurses, and the bodies of nested calls are all on the stack at once.
const MAX_NESTING: usize = 256;
/// An error names this many of the calls that it lies in, and the outermost.
const MAX_CALLS_SHOWN: usize = 3;

/// A declaration with parameters.
pub struct Template<'a> {
    declared: Declared,
    is_element: bool,
    /// What each takes is absent if its type is misspelt.
    parameters: Vec<(&'a Name, Option<Takes>)>,
    body: &'a ast::Expr,
    was_expanded: bool,
}

/// The templates, and the calls that are being expanded.
#[derive(Default)]
pub struct Calls<'a> {
    templates: Vec<Template<'a>>,
    /// Outermost first.
    open: Vec<Call>,
    /// How many expressions calls have brought so far.
    expanded: usize,
    /// How many expressions lie around the one being lowered.
    nesting: usize,
    /// The limit is reported once, and nothing is expanded afterwards.
    past_limit: Option<Diagnostic>,
}

struct Call {
    template: usize,
    arguments: Vec<Term>,
    /// Absent while a template that nobody calls is tried out.
    span: Option<Span>,
}

impl Calls<'_> {
    /// Notes that an expression is being lowered, until [`Self::leave`].
    pub(super) fn enter(&mut self) {
        self.nesting += 1;
        self.expanded += usize::from(!self.open.is_empty());
    }

    pub(super) fn leave(&mut self) {
        self.nesting -= 1;
    }

    /// What a parameter of the innermost call stands for, and where it is declared.
    pub(super) fn argument(&self, name: &str) -> Option<(Term, Span)> {
        let call = self.open.last()?;
        let mut bound = self.templates[call.template].parameters.iter().zip(&call.arguments);
        bound.find(|((own, _), _)| own.value == name).map(|((own, _), argument)| (argument.clone(), own.span))
    }

    pub(super) fn parameter_names(&self) -> Vec<String> {
        let parameters = self.open.last().into_iter().flat_map(|call| &self.templates[call.template].parameters);
        parameters.map(|(name, _)| name.value.clone()).collect()
    }

    /// Makes an error inside a body point at the calls that led to it.
    pub(in crate::check) fn trace(&self, mut error: Diagnostic) -> Diagnostic {
        for (level, call) in self.open.iter().enumerate().rev() {
            let is_shown = level == 0 || level + MAX_CALLS_SHOWN >= self.open.len();
            if let Some(span) = call.span.filter(|span| is_shown && *span != error.span) {
                error =
                    error.with_note(span, format!("in this call of `{}`", self.templates[call.template].declared.name));
            }
        }
        error
    }
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_template(
        &mut self,
        declared: Declared,
        is_element: bool,
        written: &'a [ast::Parameter],
        body: &'a ast::Expr,
    ) -> usize {
        let mut parameters: Vec<(&Name, _)> = Vec::new();
        for ast::Parameter { name, type_name } in written {
            if let Some((earlier, _)) = parameters.iter().find(|(earlier, _)| earlier.value == name.value) {
                let message = format!("`{}` has two parameters called `{}`", declared.name, name.value);
                let error = Diagnostic::error("duplicate_name", name.span, message, "rename one of them");
                self.report::<()>(error.with_note(earlier.span, "the first is here"));
            }
            parameters.push((name, self.parameter_type(type_name)));
        }
        self.calls.templates.push(Template { declared, is_element, parameters, body, was_expanded: false });
        self.calls.templates.len() - 1
    }

    /// Reports a call with the wrong number of arguments, or a mention with none.
    pub(super) fn miscalled<T>(&mut self, id: usize, given: usize, span: Span) -> Option<T> {
        let Template { declared, parameters, .. } = &self.calls.templates[id];
        let names: Vec<_> = parameters.iter().map(|(name, _)| name.value.as_str()).collect();
        let plural = if names.len() == 1 { "" } else { "s" };
        let message = format!("`{}` takes {} argument{plural}, not {given}", declared.name, names.len());
        let error =
            Diagnostic::error("bad_call", span, message, format!("write `{}({})`", declared.name, names.join(", ")));
        self.report(error.with_note(declared.span, "declared here"))
    }

    pub(super) fn call_template(&mut self, id: usize, written: &[ast::Expr], span: Span) -> Option<Term> {
        let parameters = self.calls.templates[id].parameters.clone();
        if written.len() != parameters.len() {
            return self.miscalled(id, written.len(), span);
        }
        let pairs = written.iter().zip(&parameters);
        let arguments: Vec<_> = pairs.map(|(expr, (name, takes))| self.argument(expr, name, takes.as_ref()?)).collect();
        let arguments = arguments.into_iter().collect::<Option<_>>()?;
        self.require_room(id, span)?;
        Some(match self.expand(Call { template: id, arguments, span: Some(span) })? {
            // An `and` of one gives the condition the place of the call, for every tool that quotes it.
            Term::Value(body) if *self.type_of(body) == Type::Bool => {
                let call = self.test(ExprKind::And(vec![body]), span);
                self.per_node[call] |= self.calls.templates[id].is_element;
                Term::Value(call)
            }
            other => other,
        })
    }

    fn require_room(&mut self, id: usize, span: Span) -> Option<()> {
        let Calls { templates, open, expanded, nesting, past_limit } = &mut self.calls;
        if past_limit.is_some() {
            return None;
        }
        if open.iter().any(|call| call.template == id) {
            let message = format!("`{}` calls itself", templates[id].declared.name);
            return self.error("cycle", span, message, "the language has no recursion; write out each step");
        }
        let limit = if *expanded > MAX_EXPANDED {
            "250,000 operations".to_owned()
        } else if *nesting > MAX_NESTING {
            format!("{MAX_NESTING} levels")
        } else {
            return Some(());
        };
        let outermost = open.iter().find_map(|call| call.span).unwrap_or(span);
        let message = format!("written out, the calls are past the limit of {limit}");
        let help = "each call is a copy of its body; name a result with a plain `let` to share it";
        *past_limit = Some(Diagnostic::error("limit", outermost, message, help));
        None
    }

    fn expand(&mut self, call: Call) -> Option<Term> {
        let template = &mut self.calls.templates[call.template];
        template.was_expanded = true;
        let (body, is_element) = (template.body, template.is_element);
        let caller = std::mem::replace(&mut self.file, template.declared.span.file);
        self.calls.open.push(call);
        let result = if is_element { self.typed(body, &Type::Bool).map(Term::Value) } else { self.term(body) };
        self.calls.open.pop();
        self.file = caller;
        result
    }

    /// Checks the bodies that no call has reached, on stand-ins that leave no trace in the program.
    pub(in crate::check) fn finish_calls(&mut self) {
        // Callers mostly come after what they call, which is then checked along with them.
        for id in (0..self.calls.templates.len()).rev() {
            let Template { parameters, was_expanded: false, .. } = &self.calls.templates[id] else { continue };
            let (parameters, mark) = (parameters.clone(), self.mark());
            let stand_ins = parameters.iter().map(|(name, takes)| Some(self.stand_in(takes.as_ref()?, name.span)));
            if let Some(arguments) = stand_ins.collect() {
                self.expand(Call { template: id, arguments, span: None });
            }
            self.rewind(mark);
        }
        self.diagnostics.extend(self.calls.past_limit.clone());
    }
}
