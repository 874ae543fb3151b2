//! Which expressions of a program are written alike, and so always have the same value.

use std::collections::HashMap;

use super::operations::Operation;
use super::ranges::Ranges;
use crate::check::program::{Against, ExprKind, Program};

/// For each expression, a number that it shares with those that are written alike.
pub(super) fn identities(program: &Program, ranges: &Ranges) -> Vec<usize> {
    let mut identities = Vec::with_capacity(program.exprs.len());
    let mut numbers = HashMap::new();
    // Operands come before what uses them.
    for id in 0..program.exprs.len() {
        let Operation { operator, operands } = Operation::of(program, ranges, id);
        let operands: Vec<usize> = operands.into_iter().map(|(operand, _)| identities[operand]).collect();
        if let (ExprKind::And(_) | ExprKind::Or(_), &[only]) = (&operator, &operands[..]) {
            identities.push(only);
            continue;
        }
        let next = numbers.len();
        identities.push(*numbers.entry((spelled(program, &operator), operands)).or_insert(next));
    }
    identities
}

/// Each string in a condition makes a set of its own, so such a set is known by its entries.
fn spelled(program: &Program, operator: &ExprKind) -> String {
    match *operator {
        ExprKind::Match { subject, whole, against: Against::Set(set) }
            if program.sets[set].declared.name.is_empty() =>
        {
            let set = &program.sets[set];
            let texts: Vec<_> = set.entries.iter().map(|entry| &entry.text).collect();
            format!("{subject:?} {whole} {:?} {texts:?} {:?}", set.kind, set.includes)
        }
        _ => format!("{operator:?}"),
    }
}
