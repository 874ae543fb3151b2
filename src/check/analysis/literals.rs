//! Which of two plain values is more.

use std::collections::HashSet;

use policy_runtime::layout::Sum;

use crate::check::program::{Literal, Type};

/// Whether `a` is at least `b`. A list is if it has all of the other's items. Of two lists, or of two sums in different
/// currencies, neither need be.
pub(crate) fn at_least(value_type: &Type, a: &Literal, b: &Literal) -> bool {
    match (a, b) {
        (&Literal::Number(a), &Literal::Number(b)) if *value_type == Type::Money => sum_at_least(a, b),
        (Literal::Number(a), Literal::Number(b)) => a >= b,
        (Literal::Texts(a), Literal::Texts(b)) => {
            let items: HashSet<_> = a.iter().collect();
            b.iter().all(|item| items.contains(item))
        }
        _ => false,
    }
}

/// The same for two packed sums, by the order that a guard holds a locked limit to.
pub(super) fn sum_at_least(a: i64, b: i64) -> bool {
    Sum::from_bits(a).compare_limits(Sum::from_bits(b)).is_some_and(|order| order.is_ge())
}
