//! Lets the shipped policies use newer operations in a bundle of format 1.
//!
//! Their users changed nothing, so a newer compiler must not strand their devices. `CODE` then holds the operation that
//! those policies had before, and a section that older runtimes skip holds the one that replaces it.

use policy_runtime::Flag;
use policy_runtime::layout::{Code, Measure, Op, Upgrade};

use super::IsShipped;
use crate::check::program::{ExprKind, Program};

/// What an older runtime does in place of an operation, and how a policy writes that operation.
fn stand_in(op: &Op) -> Option<(Op, ExprKind)> {
    match Code::from_code(op.code)? {
        Code::Measure => {
            let measure = Measure::from_code(op.x)?;
            let older = match measure {
                Measure::Tall => Measure::Height,
                Measure::FromTop => Measure::Top,
                _ => return None,
            };
            Some((Op { x: older as u8, ..*op }, ExprKind::Measure(measure)))
        }
        // A constant mask holds no node.
        Code::Flag if op.x == Flag::Keyboard as u8 => {
            Some((Op { code: Code::Constant as u8, x: 0, ..*op }, ExprKind::Flag(Flag::Keyboard)))
        }
        _ => None,
    }
}

/// Moves out of `code` the newer operations that only shipped files ask for. One that a user wrote has no stand-in: it
/// must mean what it says, or be refused.
pub fn extract(code: &mut [Op], program: &Program, is_shipped: IsShipped<'_>) -> Vec<Upgrade> {
    let is_users = |kind: &ExprKind| program.exprs.iter().any(|expr| expr.kind == *kind && !is_shipped(expr.span.file));
    let mut upgrades = Vec::new();
    for (op, at) in code.iter_mut().zip(0u32..) {
        if let Some((older, _)) = stand_in(op).filter(|(_, kind)| !is_users(kind)) {
            upgrades.push(Upgrade { at: at.into(), op: std::mem::replace(op, older) });
        }
    }
    upgrades
}
