//! The checks on load: that every table is whole, and that every number names something that exists.
//!
//! Evaluation reads through checked accessors, so a forged entry can give a wrong answer but no crash.
//! What keeps it finite is checked here: operations read earlier registers only.

use super::{Bundle, Tables};
use crate::Event;
use crate::layout::{Code, NONE, Op, Section, Slice, U32};
use crate::money::Currencies;
use crate::text::index::Index;
use crate::text::pattern::Automaton;

/// Names the first part that is wrong.
pub fn validate(bundle: &Bundle) -> Result<(), &'static str> {
    let tables = bundle.tables();
    let require = |part: &'static str, holds: bool| if holds { Ok(()) } else { Err(part) };
    let is_text = |slice: Slice| slice.of(tables.strings).is_some();
    let is_list = |slice: Slice| slice.of(tables.lists).is_some();
    let is_op = |op: U32| (op.get() as usize) < tables.code.len();
    let are_ops = |list: Slice| is_list(list) && tables.list(list).all(|op| op < tables.code.len());

    // A table of the wrong length reads as empty.
    let lengths = [
        (Section::Lists, size_of_val(tables.lists)),
        (Section::Code, size_of_val(tables.code)),
        (Section::Rules, size_of_val(tables.rules)),
        (Section::About, size_of_val(tables.abouts)),
        (Section::UpTo, size_of_val(tables.up_tos)),
        (Section::Memories, size_of_val(tables.memories)),
        (Section::Screens, size_of_val(tables.screens)),
        (Section::Tallies, size_of_val(tables.tallies)),
        (Section::Sums, size_of_val(tables.sums)),
        (Section::Values, size_of_val(tables.values)),
        (Section::Exports, size_of_val(tables.exports)),
        (Section::Sets, size_of_val(tables.sets)),
        (Section::Patterns, size_of_val(tables.patterns)),
    ];
    require("directory", lengths.iter().all(|(section, len)| bundle.section(*section).len() == *len))?;

    let meta = tables.meta;
    require("META", is_text(meta.name) && is_list(meta.apps) && is_list(meta.locales))?;
    require("META", [meta.capture, meta.capture_matches, meta.action_matches].into_iter().all(are_ops))?;
    require("CODE", tables.code.iter().enumerate().all(|(index, op)| is_sound(tables, index, op)))?;
    require("PLAN", tables.plans.len() % 2 == 1 && tables.knows(Event::Tap))?;
    require("PLAN", tables.plans.iter().all(|plan| are_ops(plan.moment) && are_ops(plan.target)))?;
    for rule in tables.rules {
        require("RULE", is_text(rule.name))?;
        require("RULE", [rule.when, rule.unless, rule.wait].into_iter().all(is_op))?;
        require("RULE", [rule.messages, rule.quotes, rule.tags].into_iter().all(is_list))?;
    }
    require("ABOU", tables.abouts.is_sorted_by_key(|about| about.rule.get()))?;
    require("UPTO", tables.up_tos.iter().all(|up_to| is_op(up_to.most)))?;
    for memory in tables.memories {
        require(
            "MEMO",
            is_op(memory.nodes) && is_op(memory.when) && (memory.pattern.get() as usize) < tables.patterns.len(),
        )?;
    }
    for screen in tables.screens {
        require("SCRN", is_text(screen.name) && [screen.holds, screen.score, screen.kind].into_iter().all(is_op))?;
    }
    for tally in tables.tallies {
        require("TALY", is_op(tally.condition) && is_op(tally.within))?;
    }
    require("SUMS", tables.sums.iter().all(|sum| is_op(sum.op) && (sum.tally.get() as usize) < tables.tallies.len()))?;
    let currencies = bundle.section(Section::Currencies);
    require("CURR", currencies.is_empty() || Currencies::read(currencies).is_some())?;
    for value in tables.values {
        require("VALS", is_text(value.name) && is_list(value.texts))?;
    }
    require("EXPT", tables.exports.iter().all(|export| is_text(export.name) && is_op(export.op)))?;
    for set in tables.sets {
        require("SETS", is_text(set.name) && are_ops(set.matches) && is_list(set.includers))?;
    }
    for pattern in tables.patterns {
        require("PATS", Automaton::read(tables, pattern).is_some())?;
    }
    require("FOLD", bundle.parts().fold_table().is_some())?;
    for (part, section) in [("WORD", Section::Words), ("GLOB", Section::Globs), ("SITE", Section::Sites)] {
        require(part, Index::read(bundle.section(section)).is_some_and(|index| index.is_well_formed()))?;
    }
    Ok(())
}

fn is_sound(tables: &Tables<'_>, index: usize, op: &Op) -> bool {
    let Some(code) = Code::from_code(op.code) else { return false };
    let a = op.a.get() as usize;
    op.operands().all(|operand| (operand as usize) < index)
        && match code {
            Code::Value | Code::InValue | Code::Empty => a < tables.values.len(),
            Code::Remembered => a < tables.memories.len(),
            Code::Tally | Code::Since => a < tables.tallies.len(),
            Code::Match => a < tables.sets.len(),
            Code::Pattern => a < tables.patterns.len(),
            Code::AppTier => op.a == NONE || a < tables.sets.len(),
            Code::Element => (op.b.get() as usize) < tables.sets.len(),
            Code::Rank => tables.ranked(op).filter(|operand| *operand < index).count() == 4,
            _ => true,
        }
}
