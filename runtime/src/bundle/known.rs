//! Refuses, by name, a code or a flag that this runtime does not know. Skipping one could weaken a verdict.

use super::{LoadError, Tables};
use crate::layout::{
    Binary, Checksum, Class, Code, FOLD_BITS, Fact, Likeness, Measure, MoneyOp, Op, Quote, RULE_FLAGS,
    SUBJECTS_HAVE_WHOLE, ScopeKind, SetKind, Shape, Subject, UNKNOWN_EVENT, VALUE_FLAGS, ValueKind, WireCode,
};
use crate::{Attribute, Effect, Event, Flag, Tier};

/// The variant of a table that has this code.
macro_rules! code {
    ($table:ident, $code:expr) => {
        $table::from_code($code).ok_or(LoadError::UnknownCode { table: $table::TABLE, code: $code })
    };
}

fn flags(of: &'static str, bits: impl Into<u32>, known: impl Into<u32>) -> Result<(), LoadError> {
    match bits.into() & !known.into() {
        0 => Ok(()),
        unknown => Err(LoadError::UnknownFlag { of, bit: unknown.trailing_zeros() }),
    }
}

/// A bit for each code of a table.
const fn bits_of(codes: &[WireCode]) -> u32 {
    (1 << codes.len()) - 1
}

pub fn require_known(tables: &Tables<'_>) -> Result<(), LoadError> {
    const EVENTS: u32 = bits_of(Event::CODES) | 1 << UNKNOWN_EVENT;
    let meta = tables.meta;
    code!(Effect, meta.fallback)?;
    flags("app limit", meta.limited_to_apps, 1u8)?;
    flags("attribute", meta.attributes.get(), const { bits_of(Attribute::CODES) })?;
    for subjects in meta.subjects {
        flags("subject", subjects.get(), const { bits_of(Subject::CODES) } | u32::from(SUBJECTS_HAVE_WHOLE))?;
    }
    tables.code.iter().try_for_each(require_known_op)?;
    for rule in tables.rules {
        code!(Effect, rule.effect)?;
        code!(ScopeKind, rule.once)?;
        flags("rule", rule.flags, RULE_FLAGS)?;
        flags("event", rule.events.get(), EVENTS)?;
        for [kind, _, _, _, _] in tables.rows(rule.quotes) {
            code!(Quote, u8::try_from(kind).unwrap_or(u8::MAX))?;
        }
    }
    for about in tables.abouts {
        code!(Quote, about.kind)?;
    }
    for tally in tables.tallies {
        code!(ScopeKind, tally.scope)?;
        flags("event", tally.events.get() | tally.until.get(), EVENTS)?;
    }
    for value in tables.values {
        code!(ValueKind, value.kind)?;
        flags("value", value.flags, VALUE_FLAGS)?;
    }
    for export in tables.exports {
        code!(ValueKind, export.kind)?;
    }
    for set in tables.sets {
        code!(SetKind, set.kind)?;
        code!(Tier, set.tier)?;
    }
    for pattern in tables.patterns {
        code!(Checksum, pattern.check)?;
    }
    for run in tables.fold.runs() {
        code!(Class, run.class_code())?;
        flags("folding", run.head.get(), FOLD_BITS)?;
    }
    Ok(())
}

pub fn require_known_op(op: &Op) -> Result<(), LoadError> {
    code!(Shape, op.shape)?;
    let code = code!(Code, op.code)?;
    match code {
        Code::Fact => code!(Fact, op.x).map(drop),
        Code::Binary => code!(Binary, op.x).map(drop),
        Code::Measure => code!(Measure, op.x).map(drop),
        Code::Money => code!(MoneyOp, op.x).map(drop),
        Code::Flag => code!(Flag, op.x).map(drop),
        Code::Match | Code::Pattern | Code::InValue | Code::Remembered => code!(Subject, op.x).map(drop),
        _ => flags("operation", op.x, 0u8),
    }?;
    match code {
        Code::InValue => code!(Likeness, op.y).map(drop),
        Code::Match | Code::Pattern | Code::Tally => flags("operation", op.y, 1u8),
        _ => flags("operation", op.y, 0u8),
    }
}
