//! `risk(…)`.

use policy_runtime::Tier;

use super::Term;
use crate::check::checker::Checker;
use crate::check::program::*;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, SetKind};

fn negated(expr: &ast::Expr) -> Option<&ast::Expr> {
    if let ast::ExprKind::Prefix(ast::Prefix::Not, operand) = &expr.value { Some(operand) } else { None }
}

impl Checker<'_> {
    pub(super) fn risk(&mut self, arguments: &[ast::Expr], span: Span) -> Option<ExprId> {
        let help = "write `risk(target)`, `risk(target, financial)` for one set, or `risk(target, not financial)` for the rest";
        let Some((of, named)) = arguments.split_first() else {
            return self.error("bad_call", span, "`risk` needs something to look at", help);
        };
        let term = self.term(of);
        let only = match (named, named.iter().map(negated).collect::<Option<Vec<_>>>()) {
            ([], _) => None,
            ([first, ..], Some(left_out)) => Some((self.all_but(&left_out)?, first.span)),
            ([only], None) => Some((self.tiered(only)?, only.span)),
            _ => return self.error("bad_call", span, "`risk` looks at one set, or at all but some", help),
        };
        self.risk_of(&term?, of.span, only, span)
    }

    fn all_but(&mut self, left_out: &[&ast::Expr]) -> Option<Tiered> {
        let left_out: Vec<_> = left_out.iter().map(|expr| self.tiered(expr)).collect();
        let left_out: Vec<_> = left_out.into_iter().collect::<Option<_>>()?;
        let exclusions = &mut self.program.exclusions;
        Some(Tiered::AllBut(exclusions.iter().position(|known| *known == left_out).unwrap_or_else(|| {
            exclusions.push(left_out);
            exclusions.len() - 1
        })))
    }

    fn tiered(&mut self, expr: &ast::Expr) -> Option<Tiered> {
        let term = self.term(expr)?;
        let program = &self.program;
        let named = match term {
            Term::Set(id) => Some((Tiered::Set(id), program.sets[id].tier, &program.sets[id].declared)),
            Term::Value(value) => match program.exprs[value].kind {
                ExprKind::Element(id) => {
                    Some((Tiered::Element(id), program.elements[id].tier, &program.elements[id].declared))
                }
                _ => None,
            },
            _ => None,
        };
        match named {
            Some((_, Tier::None, declared)) if declared.name.is_empty() => {
                let help = "declare them as a set, as in `keywords refunds: high { … }`, and pass its name";
                self.error("bad_call", expr.span, "strings have no tier", help)
            }
            Some((_, Tier::None, declared)) => {
                let help = format!("give it one, as in `{}: high`, or test it with `has` or `is`", declared.name);
                let error = Diagnostic::error("bad_call", expr.span, format!("`{}` has no tier", declared.name), help);
                self.report(error.with_note(declared.span, "declared here"))
            }
            Some((tiered, ..)) => Some(tiered),
            None => {
                let message = format!("expected a set or an element with a tier, found {}", self.describe_term(&term));
                self.error("type_mismatch", expr.span, message, "name one, as in `risk(target, financial)`")
            }
        }
    }

    fn risk_of(&mut self, term: &Term, place: Span, only: Option<(Tiered, Span)>, span: Span) -> Option<ExprId> {
        let of = match (term, self.as_nodes(term)) {
            (_, Some(nodes)) => RiskOf::Nodes(nodes),
            (Term::This, _) => RiskOf::This,
            (Term::NodeText(nodes, field), _) => RiskOf::NodeText(*nodes, *field),
            (Term::Subject(Subject::App), _) => RiskOf::App,
            (Term::Subject(subject), _) => RiskOf::Text(*subject),
            (Term::Choice(choice), _) => {
                let then = self.risk_of(&choice.then, place, only, span)?;
                let otherwise = self.risk_of(&choice.otherwise, place, only, span)?;
                return Some(self.push(ExprKind::If(choice.condition, then, otherwise), Type::Tier, span));
            }
            _ => {
                let message = "`risk` looks at an element, at a text from the screen or the action, or at `app`";
                return self.error(
                    "type_mismatch",
                    place,
                    message,
                    "write `risk(target)`, `risk(typed)` or `risk(app)`",
                );
            }
        };
        if let Some((tiered, place)) = only {
            let kind = if let Tiered::Set(id) = tiered { Some(self.program.sets[id].kind) } else { None };
            let (fits, help) = match of {
                RiskOf::App => {
                    (kind == Some(SetKind::Apps), "an app's risk comes from all the sets of apps, or from one")
                }
                _ if matches!(tiered, Tiered::AllBut(_)) => (true, ""),
                RiskOf::This | RiskOf::Nodes(_) => {
                    (kind != Some(SetKind::Apps), "a node's risk comes from keywords, ids and elements")
                }
                _ => (kind == Some(SetKind::Keywords), "a text's risk comes from sets of keywords"),
            };
            if !fits {
                return self.error("type_mismatch", place, "this has no bearing on that risk", help);
            }
        }
        Some(self.push(ExprKind::Risk { of, only: only.map(|(tiered, _)| tiered) }, Type::Tier, span))
    }
}
