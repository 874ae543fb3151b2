//! A hash of what a rule means, so that a yes to it does not outlive a change to it. Its place in the bundle, its doc
//! comment and the other rules make no difference.

use alloc::vec;
use alloc::vec::Vec;

use super::Tables;
use crate::hash::{hash, mix};
use crate::layout::{Code, ENTRY_SHORTEST, ENTRY_WIDE_SET, NONE, Op, Quote, RuleRecord, SetKind, Slice, Subject, U32};

struct Meanings<'a> {
    tables: &'a Tables<'a>,
    sets: Vec<u64>,
    /// All tiered apps together.
    app_tiers: u64,
    ops: Vec<u64>,
}

fn all(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(1, mix)
}

/// The key and the meaning of each rule that has a `once`.
pub fn of_rules_with_once(tables: &Tables<'_>) -> Vec<(u64, u64)> {
    let rules = || tables.rules.iter().zip(0..).filter(|(rule, _)| rule.once != 0);
    if rules().next().is_none() {
        return Vec::new();
    }
    let mut meanings = Meanings::of_sets(tables);
    // A counter's condition may come after an operation that reads the counter, so the second round takes it in.
    for _ in 0..2 {
        for (index, op) in tables.code.iter().enumerate() {
            let meaning = meanings.op(op);
            meanings.ops.get_mut(index).into_iter().for_each(|slot| *slot = meaning);
        }
    }
    rules().map(|(rule, number)| (rule.key(tables), meanings.rule(rule, number))).collect()
}

impl<'a> Meanings<'a> {
    /// Entries are added up, so that their order makes no difference.
    fn of_sets(tables: &'a Tables<'a>) -> Self {
        fn add(sums: &mut [u64], set: usize, part: u64) {
            sums.get_mut(set).into_iter().for_each(|sum| *sum = sum.wrapping_add(part));
        }
        let mut own = vec![0; tables.sets.len()];
        for index in [&tables.words, &tables.globs, &tables.sites] {
            for entry in (0..index.len()).filter_map(|number| index.entry(number)) {
                let flags = entry.flags & !(ENTRY_SHORTEST | ENTRY_WIDE_SET);
                add(&mut own, entry.set.into(), all([flags.into(), hash(entry.key), hash(entry.tail)]));
            }
        }
        let mut sets = own.clone();
        for (set, entries) in tables.sets.iter().zip(own) {
            tables.rows(set.includers).for_each(|[includer, _]| add(&mut sets, includer as usize, mix(1, entries)));
        }
        let apps = tables.sets.iter().zip(&sets).filter(|(set, _)| set.kind == SetKind::Apps as u8 && set.tier != 0);
        let app_tiers = apps.map(|(set, entries)| mix(*entries, set.tier.into())).fold(0, u64::wrapping_add);
        Self { tables, sets, app_tiers, ops: vec![0; tables.code.len()] }
    }

    fn text(&self, text: Slice) -> u64 {
        hash(text.of(self.tables.strings).unwrap_or_default())
    }

    fn of(&self, op: U32) -> u64 {
        self.ops.get(op.get() as usize).copied().unwrap_or(0)
    }

    fn value(&self, value: u32) -> u64 {
        self.tables.values.get(value as usize).map_or(0, |value| {
            let texts =
                self.tables.rows(value.texts).map(|[start, len]| self.text(Slice::new(start as usize, len as usize)));
            all([self.text(value.name), value.kind.into(), value.number.get() as u64, all(texts)])
        })
    }

    fn pattern(&self, pattern: U32) -> u64 {
        let record = self.tables.patterns.get(pattern.get() as usize);
        record.map_or(0, |it| mix(hash(it.table.of(self.tables.automata).unwrap_or_default()), it.check.into()))
    }

    fn op(&self, op: &Op) -> u64 {
        let (tables, a, code) = (self.tables, op.a.get() as usize, Code::from_code(op.code));
        let named = match code {
            Some(Code::Constant) => all([op.a.get().into(), op.b.get().into()]),
            Some(Code::Value | Code::InValue | Code::Empty) => self.value(op.a.get()),
            Some(Code::AppTier) if op.a == NONE => self.app_tiers,
            Some(Code::AppTier) => mix(self.app_tiers, self.sets.get(a).copied().unwrap_or(0)),
            Some(Code::Match) => self.sets.get(a).copied().unwrap_or(0),
            Some(Code::Pattern) => self.pattern(op.a),
            Some(Code::Rank) => all(tables.ranked(op).map(|operand| self.of(U32::new(operand as u32)))),
            Some(Code::Tally | Code::Since) => {
                let sum = tables.sum_of(a).map(|sum| self.of(U32::new(sum as u32)));
                let parts =
                    tables.tallies.get(a).map(|it| [it.key.get(), it.events.get().into(), self.of(it.condition)]);
                all(parts.into_iter().flatten().chain(sum))
            }
            Some(Code::Remembered) => tables
                .memories
                .get(a)
                .map_or(0, |it| all([self.pattern(it.pattern), self.of(it.nodes), self.of(it.when)])),
            _ => 0,
        };
        let tests_text = matches!(code, Some(Code::Match | Code::Pattern | Code::InValue | Code::Remembered));
        let subject = if tests_text && op.x == Subject::Value as u8 { self.value(op.b.get()) } else { 0 };
        let operands = op.operands().map(|operand| self.of(operand.into()));
        all([op.code.into(), op.x.into(), op.y.into(), named, subject, all(operands)])
    }

    fn quote(&self, kind: u32, operand: u32, subject: u32) -> u64 {
        let operand = if kind == Quote::Text as u32 { self.value(operand) } else { self.of(operand.into()) };
        all([kind.into(), operand, subject.into()])
    }

    fn rule(&self, rule: &RuleRecord, number: u32) -> u64 {
        let tables = self.tables;
        let english = tables.rows(rule.messages).filter(|[locale, ..]: &[u32; 3]| *locale == NONE);
        let message = english.map(|[_, start, len]| self.text(Slice::new(start as usize, len as usize)));
        let quotes = tables.rows(rule.quotes).map(|[kind, operand, subject, _, _]| self.quote(kind, operand, subject));
        let abouts = tables.abouts.iter().filter(|about| about.rule == number);
        let abouts = abouts.map(|about| self.quote(about.kind.into(), about.operand.get(), about.subject.into()));
        let up_to = tables.up_tos.iter().filter(|up_to| up_to.rule == number).map(|up_to| self.of(up_to.most));
        let head = [rule.events.get().into(), rule.effect.into(), rule.once.into(), rule.above.get()];
        all([all(head), self.of(rule.when), self.of(rule.unless), all(message), all(quotes), all(abouts), all(up_to)])
    }
}
