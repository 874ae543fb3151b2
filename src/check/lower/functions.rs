//! Calls: which function a name means, and the built-in ones.

use super::Term;
use crate::check::built_ins::{self, BuiltIn, Kind, Operand};
use crate::check::checker::Checker;
use crate::check::names::{Meaning, Space, words};
use crate::check::program::*;
use crate::diagnostic::Span;
use crate::syntax::ast;

impl Checker<'_> {
    /// Only a declaration with parameters hides a built-in function, so `let max = 3` leaves `max(a, b)` as it is.
    pub(super) fn call(&mut self, function: &ast::Path, arguments: &[ast::Expr], span: Span) -> Option<Term> {
        let name = words(&function.value);
        let found = self.names.qualified(self.file, Space::Values, &name);
        let is_template = |meaning| matches!(meaning, Meaning::Template(_) | Meaning::Broken);
        if !found.iter().any(|symbol| is_template(symbol.meaning))
            && let [word] = name[..]
            && let Some(row) = built_ins::named(word).filter(|row| row.is_function())
        {
            return self.call_built_in(row, arguments, span).map(Term::Value);
        }
        if found.is_empty() && self.calls.argument(name[0]).is_none() {
            return self.unknown(Space::Values, &function.value, &built_ins::names(BuiltIn::is_function));
        }
        if !found.is_empty()
            && let Meaning::Template(id) = self.choose(&function.value, &found)?
        {
            return self.call_template(id, arguments, span);
        }
        let message = format!("`{}` takes no arguments", name.join("."));
        self.error("bad_call", span, message, "leave out the parentheses, or declare it with parameters")
    }

    fn call_built_in(&mut self, row: &BuiltIn, arguments: &[ast::Expr], span: Span) -> Option<ExprId> {
        let signature = match (&row.kind, row.name) {
            (Kind::Function(signature), _) => signature,
            (_, "max") => return self.extreme(Arithmetic::Max, row.name, arguments, span),
            (_, "min") => return self.extreme(Arithmetic::Min, row.name, arguments, span),
            (_, "lists") => return self.lists(row, arguments, span),
            _ => return self.risk(arguments, span),
        };
        if arguments.len() != signature.operands.len() {
            return self.wrong_count(row, signature.operands.len(), arguments.len(), span);
        }
        let pairs = arguments.iter().zip(signature.operands);
        let operands: Vec<_> = pairs.map(|(argument, wanted)| self.operand(argument, wanted)).collect();
        let operands = operands.into_iter().collect::<Option<_>>()?;
        self.apply(signature.function, operands, span)
    }

    pub(super) fn wrong_count<T>(&mut self, row: &BuiltIn, wanted: usize, given: usize, span: Span) -> Option<T> {
        let plural = if wanted == 1 { "" } else { "s" };
        self.error("bad_call", span, format!("`{}` takes {wanted} argument{plural}, not {given}", row.name), row.doc)
    }

    pub(super) fn apply(&mut self, function: Function, operands: Vec<ExprId>, span: Span) -> Option<ExprId> {
        Some(self.push(ExprKind::Call(function, operands), function.row().value_type.clone()?, span))
    }

    fn lists(&mut self, row: &BuiltIn, arguments: &[ast::Expr], span: Span) -> Option<ExprId> {
        let [text, list] = arguments else { return self.wrong_count(row, 2, arguments.len(), span) };
        let (subject, items) = (self.term(text), self.term(list)?);
        let value = self.list_value(&items, list.span)?;
        if self.program.values[value].value_type != Type::Texts {
            return self.mismatch(list.span, &Type::Texts, &self.describe_term(&items));
        }
        let test = |subject| ExprKind::Match { subject, whole: true, against: Against::Listed(value) };
        match subject? {
            Term::Subject(Subject::Field(Field::HiddenText | Field::HiddenId))
            | Term::NodeText(_, Field::HiddenText | Field::HiddenId) => {
                self.mismatch(text.span, &Type::Text, "that of a hidden node")
            }
            Term::Subject(subject) => Some(self.test(test(subject), span)),
            Term::NodeText(nodes, field) => {
                let each = self.test(test(Subject::Field(field)), span);
                Some(self.any_with(nodes, each, span))
            }
            other => {
                let message = format!("expected a text to look at, found {}", self.describe_term(&other));
                self.error("type_mismatch", text.span, message, "name one such as `text` or `target.label`")
            }
        }
    }

    fn operand(&mut self, expr: &ast::Expr, wanted: &Operand) -> Option<ExprId> {
        match wanted {
            Operand::Money => self.single(expr, &Type::Money),
            // No node at all: `amount(false)` is how a policy says that a sum is unknown.
            Operand::Nodes if expr.value == ast::ExprKind::Bool(false) => self.typed(expr, &Type::Bool),
            Operand::Nodes => self.nodes(expr),
            Operand::List => {
                let term = self.term(expr)?;
                let id = self.list_value(&term, expr.span)?;
                Some(self.push(ExprKind::Value(id), self.program.values[id].value_type.clone(), expr.span))
            }
        }
    }

    /// The setting or input that holds a list. Strings that are written out become a setting that nobody can change.
    pub(super) fn list_value(&mut self, term: &Term, span: Span) -> Option<ValueId> {
        let texts = match term {
            Term::Subject(Subject::Value(id)) if self.program.values[*id].value_type != Type::Text => return Some(*id),
            Term::Literal(text) => Some(vec![text.value.clone()]),
            Term::List(items) => items
                .iter()
                .map(|item| if let Term::Literal(text) = item { Some(text.value.clone()) } else { None })
                .collect(),
            Term::Set(id) if self.program.sets[*id].declared.name.is_empty() => {
                Some(self.program.sets[*id].entries.iter().map(|entry| entry.text.clone()).collect())
            }
            _ => None,
        };
        let Some(texts) = texts else {
            let message = format!("expected a list, found {}", self.describe_term(term));
            return self.error(
                "type_mismatch",
                span,
                message,
                "name a setting or an input of the type `texts`, `apps` or `sites`",
            );
        };
        let name = format!("{texts:?}");
        let values = &mut self.program.values;
        Some(values.iter().position(|value| value.declared.name == name).unwrap_or_else(|| {
            let (declared, default) = (Declared { name, doc: String::new(), span }, Literal::Texts(texts));
            values.push(Value {
                declared,
                is_input: false,
                value_type: Type::Texts,
                default,
                may_rise: false,
                may_fall: false,
                offer: None,
            });
            values.len() - 1
        }))
    }
}
