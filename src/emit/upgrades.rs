//! Lets the shipped policies use newer operations in a bundle of format 1.
//!
//! Their users changed nothing, so a newer compiler must not strand their devices. `CODE` then holds the operation that
//! those policies had before, and a section that older runtimes skip holds the one that replaces it.

use policy_runtime::Flag;
use policy_runtime::layout::{Code, Measure, Op, Section, Subject, Upgrade, ValueKind, ValueRecord};
use zerocopy::FromBytes;

use super::IsShipped;
use crate::check::program::{self, Against, ExprKind, Program};

/// How a policy writes a newer operation.
enum Written {
    As(ExprKind),
    TestOfCommands,
}

impl Written {
    fn is(&self, kind: &ExprKind) -> bool {
        match self {
            Self::As(own) => own == kind,
            Self::TestOfCommands => matches!(kind, ExprKind::Match { subject: program::Subject::Commands, .. }),
        }
    }
}

/// What an older runtime does in place of an operation, and how a policy writes that operation.
fn stand_in(op: &Op) -> Option<(Op, Written)> {
    match Code::from_code(op.code)? {
        Code::Measure => {
            let measure = Measure::from_code(op.x)?;
            let older = match measure {
                Measure::Tall => Measure::Height,
                Measure::FromTop => Measure::Top,
                _ => return None,
            };
            Some((Op { x: older as u8, ..*op }, Written::As(ExprKind::Measure(measure))))
        }
        // A constant mask holds no node.
        Code::Flag if op.x == Flag::Keyboard as u8 => {
            Some((Op { code: Code::Constant as u8, x: 0, ..*op }, Written::As(ExprKind::Flag(Flag::Keyboard))))
        }
        // No pattern fits, so the shipped policies fall back on what they find in `argument`.
        Code::Pattern if op.x == Subject::Commands as u8 => {
            let never = Op { code: Code::Constant as u8, shape: op.shape, ..Op::default() };
            Some((never, Written::TestOfCommands))
        }
        _ => None,
    }
}

/// Moves out of `code` the newer operations that only shipped files ask for. One that a user wrote has no stand-in: it
/// must mean what it says, or be refused.
pub fn extract(code: &mut [Op], program: &Program, is_shipped: IsShipped<'_>) -> Vec<Upgrade> {
    let is_users =
        |written: &Written| program.exprs.iter().any(|expr| written.is(&expr.kind) && !is_shipped(expr.span.file));
    let mut upgrades = Vec::new();
    for (op, at) in code.iter_mut().zip(0u32..) {
        if let Some((older, _)) = stand_in(op).filter(|(_, written)| !is_users(written)) {
            upgrades.push(Upgrade { at: at.into(), op: std::mem::replace(op, older) });
        }
    }
    upgrades
}

/// Writes an empty `sites` setting that only shipped files use as `texts`, with its true kind where an older runtime
/// does not look. While it stays empty, such a runtime judges as a newer one does.
pub fn pass_sites_as_texts(sections: &mut [(Section, Vec<u8>)], program: &Program, is_shipped: IsShipped<'_>) {
    let users_read = |id| {
        let mut written = program.exprs.iter().filter(|expr| !is_shipped(expr.span.file));
        written.any(|expr| match expr.kind {
            ExprKind::Match { against: Against::Value { value, .. }, .. } => value == id,
            _ => false,
        })
    };
    let values = sections.iter_mut().filter(|(section, _)| *section == Section::Values);
    let records = values.filter_map(|(_, bytes)| <[ValueRecord]>::mut_from_bytes(bytes).ok()).flatten();
    for (id, (record, value)) in records.zip(&program.values).enumerate() {
        let is_empty_setting = record.kind == ValueKind::Sites as u8 && record.texts.len == 0 && !value.is_input;
        if is_empty_setting && is_shipped(value.declared.span.file) && !users_read(id) {
            (record.kind, record.number) = (ValueKind::Texts as u8, (ValueKind::Sites as i64).into());
        }
    }
}
