//! Expressions: from the tree to typed program nodes.

mod calls;
mod functions;
mod lets;
mod matches;
mod money;
mod operators;
mod parameters;
mod paths;
mod risk;

use std::rc::Rc;

use policy_runtime::layout::Shape;

pub(super) use self::calls::Calls;
pub(super) use self::lets::LetBinding;
#[cfg(feature = "lsp")]
pub(crate) use self::parameters::parameter_types;
use super::checker::Checker;
use super::graph::operands;
use super::program::*;
use super::{sets, values};
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Prefix};

/// What an expression stands for. Only a `Value` is in the program; the rest are used up by `has`, `is` and `risk`.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Value(ExprId),
    /// `self`
    This,
    Literal(Rc<ast::Text>),
    Subject(Subject),
    /// `E.text`
    NodeText(ExprId, Field),
    Set(SetId),
    Pattern(PatternId),
    Memory(MemoryId),
    List(Rc<[Term]>),
    Choice(Rc<Choice>),
}

/// An `if` between texts or sets.
#[derive(Debug)]
pub(super) struct Choice {
    condition: ExprId,
    then: Term,
    otherwise: Term,
    outcomes: usize,
}

impl Checker<'_> {
    /// A condition with one value, as rules, screens and counters need.
    pub(super) fn condition(&mut self, expr: &ast::Expr) -> ExprId {
        let condition = self.single(expr, &Type::Bool);
        self.or_false(condition, expr.span)
    }

    /// Stands in for a condition that has an error, so that the rest can be checked.
    pub(super) fn or_false(&mut self, condition: Option<ExprId>, span: Span) -> ExprId {
        condition.unwrap_or_else(|| self.push(ExprKind::Constant(0), Type::Bool, span))
    }

    /// An expression with one value, not one for each node.
    pub(super) fn single(&mut self, expr: &ast::Expr, wanted: &Type) -> Option<ExprId> {
        let id = self.typed(expr, wanted)?;
        self.require_single(id, expr.span)
    }

    fn require_single(&mut self, id: ExprId, span: Span) -> Option<ExprId> {
        if !self.per_node[id] {
            return Some(id);
        }
        let is_written_here = |part: Span| part.file == span.file && span.start <= part.start && part.end <= span.end;
        let (mut culprit, mut place) = (id, span);
        while is_written_here(self.program.exprs[culprit].span) {
            let expr = &self.program.exprs[culprit];
            place = expr.span;
            match operands(&expr.kind).into_iter().find(|&operand| self.per_node[operand]) {
                Some(operand) if !matches!(expr.kind, ExprKind::Related(..)) => culprit = operand,
                _ => break,
            }
        }
        let help = "say which node, as in `target is agree`, `target.label has …` or `any agree`";
        self.error("needs_node", place, "this is about one node, and none is meant here", help)
    }

    pub(super) fn typed(&mut self, expr: &ast::Expr, wanted: &Type) -> Option<ExprId> {
        match self.term_like(expr, wanted)? {
            Term::Value(id) if self.type_of(id) == wanted => Some(id),
            other => self.mismatch(expr.span, wanted, &self.describe_term(&other)),
        }
    }

    /// A condition on nodes, as `any` and `inside` need.
    pub(super) fn nodes(&mut self, expr: &ast::Expr) -> Option<ExprId> {
        let term = self.term(expr)?;
        self.as_nodes(&term).or_else(|| {
            let message = format!("expected an element, found {}", self.describe_term(&term));
            let help = "name an element, or put a condition on nodes in parentheses, as in `(label has \"pay\")`";
            self.error("type_mismatch", expr.span, message, help)
        })
    }

    fn as_nodes(&self, term: &Term) -> Option<ExprId> {
        match term {
            Term::Value(id) if self.per_node[*id] && *self.type_of(*id) == Type::Bool => Some(*id),
            _ => None,
        }
    }

    /// Lowers an expression whose type is foreseen, so that a bare word may be one of its variants.
    fn term_like(&mut self, expr: &ast::Expr, foreseen: &Type) -> Option<Term> {
        match (&expr.value, foreseen) {
            (ast::ExprKind::Path(path), Type::Variants(variants)) if path.value.len() == 1 => {
                self.variant(path, variants)
            }
            _ => self.term(expr),
        }
    }

    pub(super) fn term(&mut self, expr: &ast::Expr) -> Option<Term> {
        self.calls.enter();
        let term = self.lower(expr);
        self.calls.leave();
        term
    }

    fn lower(&mut self, expr: &ast::Expr) -> Option<Term> {
        let span = expr.span;
        if !matches!(expr.value, ast::ExprKind::Path(_))
            && let Some((value_type, number)) = values::number(expr)
        {
            return Some(Term::Value(self.push(ExprKind::Constant(number), value_type, span)));
        }
        let id = match &expr.value {
            ast::ExprKind::Text(text) => return Some(Term::Literal(Rc::new(ast::Text { value: text.clone(), span }))),
            ast::ExprKind::Path(path) => return self.path(path),
            ast::ExprKind::List(items) => return self.list(items),
            ast::ExprKind::If { condition, then, otherwise } => return self.choice(condition, then, otherwise, span),
            ast::ExprKind::Call { function, arguments } => return self.call(function, arguments, span),
            ast::ExprKind::Money(text) => {
                self.sum_literal(text, span).map(|sum| self.push(ExprKind::Constant(sum), Type::Money, span))
            }
            ast::ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            ast::ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ast::ExprKind::And(all) => self.conditions(all).map(|all| self.test(ExprKind::And(all), span)),
            ast::ExprKind::Or(all) => self.conditions(all).map(|all| self.test(ExprKind::Or(all), span)),
            ast::ExprKind::Bool(_)
            | ast::ExprKind::Number(_)
            | ast::ExprKind::Duration(_)
            | ast::ExprKind::TimeOfDay(_) => {
                unreachable!("literals are lowered above")
            }
        };
        id.map(Term::Value)
    }

    fn conditions(&mut self, all: &[ast::Expr]) -> Option<Vec<ExprId>> {
        let lowered: Vec<_> = all.iter().map(|operand| self.typed(operand, &Type::Bool)).collect();
        lowered.into_iter().collect()
    }

    fn list(&mut self, items: &[ast::Expr]) -> Option<Term> {
        let lower = |item: &ast::Expr| match self.term(item)? {
            Term::List(_) | Term::Choice(_) => {
                let help = "test each of them by itself, and join the tests with `or`";
                self.error("type_mismatch", item.span, "a list cannot hold another list or an `if`", help)
            }
            term => Some(term),
        };
        let lowered: Vec<_> = items.iter().map(lower).collect();
        lowered.into_iter().collect::<Option<_>>().map(Term::List)
    }

    fn prefix(&mut self, prefix: Prefix, operand: &ast::Expr, span: Span) -> Option<ExprId> {
        let (kind, value_type) = match prefix {
            Prefix::Not => (ExprKind::Not(self.typed(operand, &Type::Bool)?), Type::Bool),
            Prefix::Any => (ExprKind::Any(self.nodes(operand)?), Type::Bool),
            Prefix::Count => (ExprKind::Count(self.nodes(operand)?), Type::Number),
            Prefix::Inside => (ExprKind::Related(Relation::Inside, self.nodes(operand)?), Type::Bool),
            Prefix::Holds => (ExprKind::Related(Relation::Holds, self.nodes(operand)?), Type::Bool),
            Prefix::Beside => (ExprKind::Related(Relation::Beside, self.nodes(operand)?), Type::Bool),
            Prefix::Since => (ExprKind::Since(self.counter(operand)?), Type::Duration),
            Prefix::Minus => return self.negate(operand, span),
        };
        Some(self.push(kind, value_type, span))
    }

    fn counter(&mut self, expr: &ast::Expr) -> Option<TallyId> {
        if let Term::Value(id) = self.term(expr)?
            && let ExprKind::Tally(tally) = self.program.exprs[id].kind
            && !self.program.tallies[tally].events.is_empty()
        {
            return Some(tally);
        }
        self.error("type_mismatch", expr.span, "`since` takes a counter", "declare one, as in `counter taps = tap`")
    }

    fn push(&mut self, kind: ExprKind, value_type: Type, span: Span) -> ExprId {
        use ExprKind::*;
        let per_node = match &kind {
            Target | Element(_) | Flag(_) | Dynamic | Tried | Priced | Measure(_) | Related(..) => true,
            Match { subject, .. } | Risk { of: RiskOf::Text(subject), .. } => matches!(subject, Subject::Field(_)),
            Risk { of, .. } => *of == RiskOf::This,
            Call(function, _) => function.signature().shape == Shape::Mask,
            Any(_) | Count(_) | Largest(..) => false,
            _ => operands(&kind).iter().any(|&operand| self.per_node[operand]),
        };
        self.per_node.push(per_node);
        self.program.exprs.push(Expr { kind, value_type, span });
        self.program.exprs.len() - 1
    }

    fn test(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.push(kind, Type::Bool, span)
    }

    /// Whether some node fits both.
    fn any_with(&mut self, nodes: ExprId, condition: ExprId, span: Span) -> ExprId {
        let both = self.test(ExprKind::And(vec![nodes, condition]), span);
        self.test(ExprKind::Any(both), span)
    }

    fn one_or_other(&mut self, tests: Vec<ExprId>, span: Span) -> ExprId {
        match tests[..] {
            [] => self.test(ExprKind::Constant(0), span),
            [only] => only,
            _ => self.test(ExprKind::Or(tests), span),
        }
    }

    fn type_of(&self, id: ExprId) -> &Type {
        &self.program.exprs[id].value_type
    }

    pub(super) fn describe_term(&self, term: &Term) -> String {
        match term {
            _ if self.as_nodes(term).is_some() => "an element".to_owned(),
            Term::Value(id) => self.type_of(*id).noun(),
            Term::This => "a node".to_owned(),
            Term::Subject(Subject::Value(id)) => self.program.values[*id].value_type.noun(),
            Term::Memory(_) => "what is remembered".to_owned(),
            Term::Literal(_) | Term::Subject(_) | Term::NodeText(..) => "a text".to_owned(),
            Term::Set(id) => format!("a set of {}", sets::kind_name(self.program.sets[*id].kind)),
            Term::Pattern(_) => "a pattern".to_owned(),
            Term::List(_) => "a list".to_owned(),
            Term::Choice(choice) => self.describe_term(&choice.then),
        }
    }

    pub(super) fn mismatch<T>(&mut self, span: Span, wanted: &Type, found: &str) -> Option<T> {
        self.error("type_mismatch", span, format!("expected {}, found {found}", wanted.noun()), wanted.help())
    }
}
