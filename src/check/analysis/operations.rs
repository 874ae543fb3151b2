//! Which way each operand moves its operation. Nothing else in the analyses assumes that an operation is monotonic.
//!
//! "More" is a greater number, a condition that holds for more nodes or more often, or a sum of money that is within
//! fewer limits. The reference interpreter's tests move each operand by itself and hold the result to what is stated here.

use super::ranges::Ranges;
use crate::check::built_ins;
pub use crate::check::built_ins::Pull;
use crate::check::program::*;

/// An expression, taken apart.
#[derive(Debug)]
pub struct Operation {
    /// The expression with 0 in place of each operand, so that two of one form have equal operators.
    pub operator: ExprKind,
    pub operands: Vec<(ExprId, Pull)>,
}

/// Whether the type's values are whole numbers, which all compare with each other and add up in the usual way.
pub fn is_whole_number(value_type: &Type) -> bool {
    use Type::*;
    matches!(value_type, Bool | Number | Duration | Time | TimeOfDay | Tier | Variants(_))
}

/// Whether a sum is a literal, a setting or an input, or a choice between two of those. Such a sum has no rest.
pub fn is_limit(program: &Program, id: ExprId) -> bool {
    let is_plain = |id: ExprId| matches!(program.exprs[id].kind, ExprKind::Constant(_) | ExprKind::Value(_));
    is_plain(id) || matches!(program.exprs[id].kind, ExprKind::If(_, a, b) if is_plain(a) && is_plain(b))
}

impl Operation {
    pub fn of(program: &Program, ranges: &Ranges, id: ExprId) -> Self {
        use ExprKind as Kind;
        use Pull::{Against, Both, With};
        let expr = &program.exprs[id];
        let each = |all: &[ExprId]| all.iter().map(|&operand| (operand, With)).collect();
        let as_in_table = |all: &[ExprId]| {
            let pulls = built_ins::of(&expr.kind).map_or(&[][..], |row| row.pulls);
            all.iter().enumerate().map(|(at, &operand)| (operand, pulls.get(at).copied().unwrap_or(Both))).collect()
        };
        let (operator, operands) = match expr.kind {
            Kind::Not(a) => (Kind::Not(0), vec![(a, Against)]),
            Kind::And(ref all) => (Kind::And(Vec::new()), each(all)),
            Kind::Or(ref all) => (Kind::Or(Vec::new()), each(all)),
            Kind::Compare(comparison, left, right) => match Inequality::of(program, ranges, id) {
                Some(Inequality { more, less, strict }) => {
                    let comparison = if strict { Comparison::Greater } else { Comparison::GreaterOrEqual };
                    (Kind::Compare(comparison, 0, 0), vec![(more, With), (less, Against)])
                }
                None => (Kind::Compare(comparison, 0, 0), vec![(left, Both), (right, Both)]),
            },
            Kind::Arithmetic(operator @ (Arithmetic::Max | Arithmetic::Min), a, b) => {
                (Kind::Arithmetic(operator, 0, 0), as_in_table(&[a, b]))
            }
            Kind::Arithmetic(operator, a, b) => {
                // Sums saturate, which keeps their order.
                let second = if operator == Arithmetic::Subtract { Against } else { With };
                (Kind::Arithmetic(operator, 0, 0), vec![(a, With), (b, second)])
            }
            Kind::Call(function @ (Function::AtMost | Function::Exceeds), ref all) => {
                // More of a computed sum may be a rest or another currency. It is then within fewer limits, but need
                // not exceed more, nor allow more as a limit itself.
                let mut operands: Vec<(ExprId, Pull)> = as_in_table(all);
                for (operand, pull) in operands.iter_mut().skip(usize::from(function == Function::AtMost)) {
                    if !is_limit(program, *operand) {
                        *pull = Both;
                    }
                }
                (Kind::Call(function, Vec::new()), operands)
            }
            Kind::Call(function, ref all) => (Kind::Call(function, Vec::new()), as_in_table(all)),
            Kind::If(condition, a, b) => (Kind::If(0, 0, 0), vec![(condition, Both), (a, With), (b, With)]),
            Kind::Related(relation, nodes) => (Kind::Related(relation, 0), as_in_table(&[nodes])),
            Kind::Any(nodes) => (Kind::Any(0), as_in_table(&[nodes])),
            Kind::Count(nodes) => (Kind::Count(0), as_in_table(&[nodes])),
            Kind::Largest(nodes, value) => {
                // It is 0 without a node, so a first node with a negative value lowers it.
                let of_nodes = if ranges.of(value).0 >= 0 { With } else { Both };
                (Kind::Largest(0, 0), vec![(nodes, of_nodes), (value, With)])
            }
            Kind::Risk { of: RiskOf::Nodes(nodes), only } => {
                (Kind::Risk { of: RiskOf::Nodes(0), only }, as_in_table(&[nodes]))
            }
            Kind::Risk { of: RiskOf::NodeText(nodes, field), only } => {
                (Kind::Risk { of: RiskOf::NodeText(0, field), only }, as_in_table(&[nodes]))
            }
            // These name a declaration, which `pull` and `order` follow.
            Kind::Value(_) | Kind::Element(_) | Kind::Tally(_) | Kind::Since(_) => (expr.kind.clone(), Vec::new()),
            Kind::Screen(_) | Kind::ScreenKind(_) | Kind::ScreenScore(_) => (expr.kind.clone(), Vec::new()),
            Kind::Match { .. } | Kind::Risk { .. } => (expr.kind.clone(), Vec::new()),
            // These mean the same in every program.
            Kind::Constant(_) | Kind::Fact(_) | Kind::Measure(_) => (expr.kind.clone(), Vec::new()),
            Kind::Target | Kind::Flag(_) | Kind::Dynamic | Kind::Tried | Kind::Priced => {
                (expr.kind.clone(), Vec::new())
            }
        };
        Self { operator, operands }
    }
}

/// `more > less` if `strict`, else `more >= less`, between whole numbers.
pub(super) struct Inequality {
    pub more: ExprId,
    pub less: ExprId,
    pub strict: bool,
}

impl Inequality {
    /// `count e == 0` is an inequality too, since nothing lies on its other side.
    pub fn of(program: &Program, ranges: &Ranges, id: ExprId) -> Option<Self> {
        let ExprKind::Compare(comparison, left, right) = program.exprs[id].kind else { return None };
        if !is_whole_number(&program.exprs[left].value_type) {
            return None;
        }
        let ((left_least, left_most), (right_least, right_most)) = (ranges.of(left), ranges.of(right));
        let (never_below, never_above) = (left_least >= right_most, left_most <= right_least);
        let (more, less, strict) = match comparison {
            Comparison::Greater => (left, right, true),
            Comparison::GreaterOrEqual => (left, right, false),
            Comparison::Less => (right, left, true),
            Comparison::LessOrEqual => (right, left, false),
            Comparison::Equal if never_below => (right, left, false),
            Comparison::Equal if never_above => (left, right, false),
            Comparison::NotEqual if never_below => (left, right, true),
            Comparison::NotEqual if never_above => (right, left, true),
            Comparison::Equal | Comparison::NotEqual => return None,
        };
        Some(Self { more, less, strict })
    }
}
