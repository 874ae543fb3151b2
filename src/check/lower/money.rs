//! Sums of money, which have no order of the usual kind, since a part of one may be unknown.

use policy_runtime::layout::Sum;

use crate::check::checker::Checker;
use crate::check::program::*;
use crate::currencies;
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Binary};

impl Checker<'_> {
    /// The packed value of `19.99 USD`.
    pub(in crate::check) fn sum_literal(&mut self, text: &str, span: Span) -> Option<i64> {
        let (figure, code) = text.split_once(' ')?;
        let Some(decimals) = currencies::decimals(code) else {
            let help = "write an ISO 4217 code, such as `EUR`, `USD` or `JPY`";
            return self.error("bad_sum", span, format!("`{code}` is not the code of a currency"), help);
        };
        // Else `1.000 EUR` would be one euro, where many authors mean a thousand.
        let fits = figure.split_once('.').is_none_or(|(_, fraction)| fraction.len() <= usize::from(decimals.max(2)));
        let help =
            "write digits up to 70 billion, with no grouping and a point before the cents, such as `1200.50 EUR`";
        let sum = Sum::parse(text).filter(|_| fits).map(Sum::bits);
        sum.or_else(|| self.error("bad_sum", span, format!("`{figure}` is not a sum in `{code}`"), help))
    }

    pub(super) fn is_money(&self, id: ExprId) -> bool {
        *self.type_of(id) == Type::Money
    }

    /// One operation on sums, none of which may differ from node to node.
    pub(super) fn of_sums(&mut self, function: Function, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let operands = vec![self.require_single(left, span)?, self.require_single(right, span)?];
        self.apply(function, operands, span)
    }

    pub(super) fn compare_sums(
        &mut self,
        operator: Binary,
        left: ExprId,
        right: &ast::Expr,
        span: Span,
    ) -> Option<ExprId> {
        let right = self.typed(right, &Type::Money);
        if !matches!(operator, Binary::LessOrEqual | Binary::Greater) {
            let help =
                "a sum may be partly unknown: `A <= B` is surely within, `A > B` may be more, `exceeds(A, B)` is more";
            return self.error("type_mismatch", span, "sums of money are compared only with `<=` and `>`", help);
        }
        let is_within = self.of_sums(Function::AtMost, left, right?, span)?;
        Some(if operator == Binary::Greater { self.test(ExprKind::Not(is_within), span) } else { is_within })
    }

    pub(super) fn combine_sums(
        &mut self,
        operator: Arithmetic,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        match operator {
            Arithmetic::Add => self.of_sums(Function::AddSums, left, right, span),
            Arithmetic::Max => self.of_sums(Function::MaxSums, left, right, span),
            Arithmetic::Subtract | Arithmetic::Min => {
                let help = "what is unknown must never make a sum smaller; write `spent + cost <= budget`";
                self.error("type_mismatch", span, "sums of money have only `+` and `max`", help)
            }
        }
    }
}
