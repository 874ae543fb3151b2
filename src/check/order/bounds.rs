//! The range of an expression, and comparisons read as "more than".

use policy_runtime::Tier;

use crate::check::program::*;

/// The least and the most that it can be.
pub(super) fn bounds(program: &Program, id: ExprId) -> (i64, i64) {
    let expr = &program.exprs[id];
    match (&expr.kind, &expr.value_type) {
        (ExprKind::Constant(value), _) => (*value, *value),
        (_, Type::Bool) => (0, 1),
        (_, Type::Tier) => (0, Tier::Critical as i64),
        // A node may begin off the display.
        (ExprKind::Measure(Measure::Top | Measure::Left), _) => (i64::MIN, i64::MAX),
        (ExprKind::Fact(Fact::Visits | Fact::Repeats | Fact::NewNodes | Fact::Loop), _)
        | (ExprKind::Count(_) | ExprKind::Tally(_) | ExprKind::Measure(_), _) => (0, i64::MAX),
        _ => (i64::MIN, i64::MAX),
    }
}

/// `more > less` if `strict`, else `more >= less`.
pub(crate) struct Inequality {
    pub more: ExprId,
    pub less: ExprId,
    pub strict: bool,
}

/// A comparison as an inequality. `count e == 0` is one too, since nothing lies on its other side.
pub(crate) fn inequality(program: &Program, id: ExprId) -> Option<Inequality> {
    let ExprKind::Compare(comparison, left, right) = program.exprs[id].kind else { return None };
    let ((left_least, left_most), (right_least, right_most)) = (bounds(program, left), bounds(program, right));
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
    Some(Inequality { more, less, strict })
}
