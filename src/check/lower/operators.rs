//! Comparisons, arithmetic and `if`.

use std::rc::Rc;

use policy_runtime::Event;

use super::{Choice, Term};
use crate::check::built_ins;
use crate::check::checker::Checker;
use crate::check::program::*;
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Binary};

/// A match is copied for each outcome of an `if` between texts, so nesting them must stay cheap.
const MAX_TEXT_OUTCOMES: usize = 32;

fn single_word(expr: &ast::Expr) -> Option<&str> {
    match &expr.value {
        ast::ExprKind::Path(path) if path.value.len() == 1 => Some(&path.value[0].value),
        _ => None,
    }
}

fn is_ordered(value_type: &Type) -> bool {
    match value_type {
        Type::Bool => false,
        Type::Variants(_) => [Fact::Weekday, Fact::Loop].map(built_ins::fact_type).contains(value_type),
        _ => !value_type.holds_texts(),
    }
}

impl Checker<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Option<ExprId> {
        let comparison = match operator {
            Binary::Add => return self.sum(Arithmetic::Add, left, right, span),
            Binary::Subtract => return self.sum(Arithmetic::Subtract, left, right, span),
            Binary::Has => {
                let (subject, against) = (self.term(left), self.term(right));
                return self.text_match((&subject?, left.span), false, (&against?, right.span), span);
            }
            Binary::Is | Binary::Equal => Comparison::Equal,
            Binary::NotEqual => Comparison::NotEqual,
            Binary::Less => Comparison::Less,
            Binary::LessOrEqual => Comparison::LessOrEqual,
            Binary::Greater => Comparison::Greater,
            Binary::GreaterOrEqual => Comparison::GreaterOrEqual,
        };
        let Some(subject) = self.term(left) else {
            // A bare word may be a variant of the type that is now unknown.
            if single_word(right).is_none() && !matches!(right.value, ast::ExprKind::List(_)) {
                self.term(right);
            }
            return None;
        };
        let is_node = matches!(subject, Term::This) || self.as_nodes(&subject).is_some();
        if operator == Binary::Is && is_node && !matches!(right.value, ast::ExprKind::Bool(_)) {
            return self.node_is(&subject, right, span);
        }
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let equal = match subject {
            Term::Value(id) if self.is_money(id) => return self.compare_sums(operator, id, right, span),
            Term::Value(id) if !is_equality && !is_ordered(self.type_of(id)) => {
                return self.unordered(&subject, left.span);
            }
            _ if !is_equality && !matches!(subject, Term::Value(_)) => return self.unordered(&subject, left.span),
            Term::Value(id) => match &right.value {
                ast::ExprKind::List(items) if is_equality => {
                    let tests: Vec<_> =
                        items.iter().map(|item| self.compare(Comparison::Equal, id, item, span)).collect();
                    self.one_or_other(tests.into_iter().collect::<Option<_>>()?, span)
                }
                _ => return self.compare(comparison, id, right, span),
            },
            _ => {
                let against = self.term(right)?;
                let mut sides = [(&subject, left.span), (&against, right.span)];
                if matches!((&subject, &against), (Term::Literal(_), Term::Subject(_) | Term::NodeText(..))) {
                    sides.reverse();
                }
                self.text_match(sides[0], true, sides[1], span)?
            }
        };
        Some(if comparison == Comparison::NotEqual { self.test(ExprKind::Not(equal), span) } else { equal })
    }

    fn unordered<T>(&mut self, term: &Term, span: Span) -> Option<T> {
        let help = "only numbers, durations, times, tiers and weekdays are greater or less; use `is` for the rest";
        self.error("type_mismatch", span, format!("{} has no order", self.describe_term(term)), help)
    }

    fn compare(&mut self, comparison: Comparison, left: ExprId, right: &ast::Expr, span: Span) -> Option<ExprId> {
        let value_type = self.type_of(left).clone();
        if single_word(right) == Some("action") && value_type == built_ins::fact_type(Fact::Event) {
            let first_action = self.push(ExprKind::Constant(Event::Tap as i64), value_type, right.span);
            let side = if comparison == Comparison::Equal { Comparison::GreaterOrEqual } else { Comparison::Less };
            return Some(self.test(ExprKind::Compare(side, left, first_action), span));
        }
        let right = self.typed(right, &value_type)?;
        Some(self.test(ExprKind::Compare(comparison, left, right), span))
    }

    /// `target is agree`, `self is agree`, and the same with a set of ids or a list.
    fn node_is(&mut self, node: &Term, right: &ast::Expr, span: Span) -> Option<ExprId> {
        let kinds = match self.term(right)? {
            Term::List(items) => items.to_vec(),
            term => vec![term],
        };
        let mut tests = Vec::new();
        for kind in &kinds {
            tests.push(match (self.as_nodes(kind), kind) {
                (Some(nodes), _) => nodes,
                (_, Term::Set(id)) if self.program.sets[*id].kind == ast::SetKind::Ids => {
                    let subject = Subject::Field(Field::Id);
                    self.test(ExprKind::Match { subject, whole: true, against: Against::Set(*id) }, span)
                }
                _ => {
                    let message = format!("expected an element, found {}", self.describe_term(kind));
                    let help = "to look at a node's words, name its text, as in `target.label is …`";
                    return self.error("type_mismatch", right.span, message, help);
                }
            });
        }
        let test = self.one_or_other(tests, span);
        Some(self.as_nodes(node).map_or(test, |nodes| self.any_with(nodes, test, span)))
    }

    fn quantity(&mut self, expr: &ast::Expr) -> Option<ExprId> {
        match self.term(expr)? {
            Term::Value(id) if is_ordered(self.type_of(id)) => Some(id),
            other => self.mismatch(expr.span, &Type::Number, &self.describe_term(&other)),
        }
    }

    fn sum(&mut self, operator: Arithmetic, left: &ast::Expr, right: &ast::Expr, span: Span) -> Option<ExprId> {
        use Type::{Duration, Number, Time, TimeOfDay};
        let (left, right) = (self.quantity(left), self.quantity(right));
        let (left, right) = (left?, right?);
        let value_type = match (self.type_of(left), operator, self.type_of(right)) {
            (Type::Money, _, Type::Money) => return self.combine_sums(operator, left, right, span),
            (Number, _, Number) => Number,
            (start @ (Duration | Time | TimeOfDay), _, Duration) => start.clone(),
            (Duration, Arithmetic::Add, start @ (Time | TimeOfDay)) => start.clone(),
            (Time, Arithmetic::Subtract, Time) | (TimeOfDay, Arithmetic::Subtract, TimeOfDay) => Duration,
            (left, _, right) => {
                let message = match operator {
                    Arithmetic::Add => format!("cannot add {} to {}", right.noun(), left.noun()),
                    _ => format!("cannot take {} from {}", right.noun(), left.noun()),
                };
                let help = "numbers go with numbers, sums such as `20 EUR` with sums, and durations such as `30s` with durations and times";
                return self.error("type_mismatch", span, message, help);
            }
        };
        Some(self.push(ExprKind::Arithmetic(operator, left, right), value_type, span))
    }

    pub(super) fn negate(&mut self, operand: &ast::Expr, span: Span) -> Option<ExprId> {
        let id = self.quantity(operand)?;
        let value_type = self.type_of(id).clone();
        if !matches!(value_type, Type::Number | Type::Duration) {
            return self.mismatch(operand.span, &Type::Number, &value_type.noun());
        }
        let zero = self.push(ExprKind::Constant(0), value_type.clone(), span);
        Some(self.push(ExprKind::Arithmetic(Arithmetic::Subtract, zero, id), value_type, span))
    }

    pub(super) fn extreme(
        &mut self,
        operator: Arithmetic,
        function: &str,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<ExprId> {
        if arguments.len() < 2 {
            let help = format!("write `{function}(a, b)`");
            return self.error("bad_call", span, format!("`{function}` takes two values or more"), &help);
        }
        let lowered: Vec<_> = arguments.iter().map(|argument| self.quantity(argument)).collect();
        let lowered: Vec<_> = lowered.into_iter().collect::<Option<_>>()?;
        let value_type = self.type_of(lowered[0]).clone();
        if let Some(odd) = lowered.iter().position(|&id| *self.type_of(id) != value_type) {
            return self.mismatch(arguments[odd].span, &value_type, &self.type_of(lowered[odd]).noun());
        }
        if value_type == Type::Money {
            return lowered[1..].iter().try_fold(lowered[0], |a, &b| self.combine_sums(operator, a, b, span));
        }
        lowered.into_iter().reduce(|a, b| self.push(ExprKind::Arithmetic(operator, a, b), value_type.clone(), span))
    }

    pub(super) fn choice(
        &mut self,
        test: &ast::Expr,
        first: &ast::Expr,
        second: &ast::Expr,
        span: Span,
    ) -> Option<Term> {
        let (condition, then) = (self.typed(test, &Type::Bool), self.term(first));
        if let Some(Term::Value(then)) = then {
            let value_type = self.type_of(then).clone();
            let otherwise = self.typed(second, &value_type)?;
            return Some(Term::Value(self.push(ExprKind::If(condition?, then, otherwise), value_type, span)));
        }
        let (otherwise, then, condition) = (self.term(second)?, then?, condition?);
        if let Term::Value(id) = otherwise {
            return self.mismatch(first.span, &self.type_of(id).clone(), &self.describe_term(&then));
        }
        let outcomes_of = |term: &Term| if let Term::Choice(choice) = term { choice.outcomes } else { 1 };
        let outcomes = outcomes_of(&then) + outcomes_of(&otherwise);
        if outcomes > MAX_TEXT_OUTCOMES {
            let message = format!("this `if` is past the limit of {MAX_TEXT_OUTCOMES} texts to choose between");
            return self.error("limit", span, message, "choose between conditions instead of texts");
        }
        Some(Term::Choice(Rc::new(Choice { condition, then, otherwise, outcomes })))
    }
}
