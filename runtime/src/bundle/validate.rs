//! The checks on load: that every table is whole, and that every number names something that exists.
//!
//! Evaluation reads through checked accessors, so a forged entry can give a wrong answer but no crash.
//! What keeps it finite is checked here: operations read earlier registers only.

use super::{Bundle, Tables};
use crate::layout::{
    Binary, Checksum, Code, EXPORT_PLAN, Fact, Likeness, Measure, NONE, Op, ScopeKind, Section, SetKind, Shape, Slice,
    Subject, U32, ValueKind,
};
use crate::text::fold::FoldTable;
use crate::text::index::Index;
use crate::text::pattern::Automaton;
use crate::{Effect, Flag, Tier};

/// Names the first part that is wrong.
pub fn validate(bundle: &Bundle) -> Result<(), &'static str> {
    let tables = bundle.tables();
    let require = |part: &'static str, holds: bool| if holds { Ok(()) } else { Err(part) };
    let is_text = |slice: Slice| slice.of(tables.strings).is_some();
    let is_list = |slice: Slice| slice.of(tables.lists).is_some();
    let is_op = |op: U32| (op.get() as usize) < tables.code.len();
    let are_ops = |list: Slice| is_list(list) && tables.list(list).all(|op| op < tables.code.len());
    let is_effect = |effect: u8| usize::from(effect) < Effect::ALL.len();

    // A table of the wrong length reads as empty.
    let lengths = [
        (Section::Lists, size_of_val(tables.lists)),
        (Section::Code, size_of_val(tables.code)),
        (Section::Rules, size_of_val(tables.rules)),
        (Section::Screens, size_of_val(tables.screens)),
        (Section::Tallies, size_of_val(tables.tallies)),
        (Section::Values, size_of_val(tables.values)),
        (Section::Exports, size_of_val(tables.exports)),
        (Section::Sets, size_of_val(tables.sets)),
        (Section::Patterns, size_of_val(tables.patterns)),
    ];
    require("directory", lengths.iter().all(|(section, len)| bundle.section(*section).len() == *len))?;

    let meta = tables.meta;
    require("META", is_text(meta.name) && is_effect(meta.fallback) && is_list(meta.apps) && is_list(meta.locales))?;
    require("META", [meta.capture, meta.capture_matches, meta.action_matches].into_iter().all(are_ops))?;
    require("CODE", tables.code.iter().enumerate().all(|(index, op)| is_sound(&tables, index, op)))?;
    require("PLAN", tables.plans.len() > EXPORT_PLAN)?;
    require("PLAN", tables.plans.iter().all(|plan| are_ops(plan.moment) && are_ops(plan.target)))?;
    for rule in tables.rules {
        require("RULE", is_text(rule.name) && is_effect(rule.effect) && ScopeKind::from_code(rule.once).is_some())?;
        require("RULE", [rule.when, rule.unless, rule.wait].into_iter().all(is_op))?;
        require("RULE", [rule.messages, rule.quotes, rule.tags].into_iter().all(is_list))?;
    }
    for screen in tables.screens {
        require("SCRN", is_text(screen.name) && [screen.holds, screen.score, screen.kind].into_iter().all(is_op))?;
    }
    for tally in tables.tallies {
        require("TALY", is_op(tally.condition) && is_op(tally.within) && ScopeKind::from_code(tally.scope).is_some())?;
    }
    for value in tables.values {
        require("VALS", is_text(value.name) && is_list(value.texts) && ValueKind::from_code(value.kind).is_some())?;
    }
    require("EXPT", tables.exports.iter().all(|export| is_text(export.name) && is_op(export.op)))?;
    for set in tables.sets {
        require("SETS", SetKind::from_code(set.kind).is_some() && usize::from(set.tier) < Tier::ALL.len())?;
        require("SETS", is_text(set.name) && are_ops(set.matches) && is_list(set.includers))?;
    }
    for pattern in tables.patterns {
        require("PATS", Automaton::read(&tables, pattern).is_some() && Checksum::from_code(pattern.check).is_some())?;
    }
    require("FOLD", FoldTable::read(bundle.section(Section::Fold)).is_some())?;
    for (part, section) in [("WORD", Section::Words), ("GLOB", Section::Globs), ("SITE", Section::Sites)] {
        require(part, Index::read(bundle.section(section)).is_some_and(|index| index.is_well_formed()))?;
    }
    Ok(())
}

fn is_sound(tables: &Tables<'_>, index: usize, op: &Op) -> bool {
    let (Some(code), Some(_)) = (Code::from_code(op.code), Shape::from_code(op.shape)) else { return false };
    let a = op.a.get() as usize;
    let has_subject = Subject::from_code(op.x).is_some();
    op.operands().all(|operand| (operand as usize) < index)
        && match code {
            Code::Value => a < tables.values.len(),
            Code::Tally | Code::Since => a < tables.tallies.len(),
            Code::Fact => Fact::from_code(op.x).is_some(),
            Code::Binary => Binary::from_code(op.x).is_some(),
            Code::Measure => Measure::from_code(op.x).is_some(),
            Code::Flag => usize::from(op.x) < Flag::ALL.len(),
            Code::Match => has_subject && a < tables.sets.len(),
            Code::Pattern => has_subject && a < tables.patterns.len(),
            Code::InValue => has_subject && a < tables.values.len() && Likeness::from_code(op.y).is_some(),
            Code::AppTier => op.a == NONE || a < tables.sets.len(),
            Code::Element => (op.b.get() as usize) < tables.sets.len(),
            Code::Rank => tables.ranked(op).filter(|operand| *operand < index).count() == 4,
            _ => true,
        }
}
