//! What a bundle says about itself.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Bundle, Tables};
use crate::layout::{
    Code, ENTRY_EXCEPT, ExportRecord, MemoryRecord, RULE_LOCKED, RuleRecord, ScopeKind, ScreenRecord, Section, SetKind,
    SetRecord,
};
use crate::{Attribute, Effect, Event, Tier};

/// A rule of a bundle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleInfo<'a> {
    /// What verdicts call it.
    pub name: &'a str,
    /// Its `///` comment.
    pub doc: &'a str,
    /// For a `review`, the effect when no judge answers.
    pub effect: Effect,
    /// Whether a `lock` covers it.
    pub locked: bool,
    /// What it is asked about.
    pub events: Vec<Event>,
    /// What it puts in a verdict's tags.
    pub tags: Vec<&'a str>,
    /// The locales that its message is translated into.
    pub translations: Vec<&'a str>,
    /// The values that a yes to it is about, as they are written.
    pub about: Vec<&'a str>,
    /// The word after `once per`.
    pub once_per: Option<&'a str>,
    /// How many actions one yes allows, until the host changes a setting.
    pub up_to: Option<i64>,
}

/// A named set of a bundle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetInfo<'a> {
    /// What evidence calls it.
    pub name: &'a str,
    /// `keywords`, `ids`, `apps` or `sites`.
    pub kind: &'a str,
    /// `none` unless declared.
    pub tier: Tier,
}

impl RuleRecord {
    pub(crate) fn effect(&self) -> Effect {
        Effect::from_code(self.effect).unwrap_or_default()
    }
}

impl SetRecord {
    pub(crate) fn tier(&self) -> Tier {
        Tier::from_code(self.tier).unwrap_or_default()
    }
}

/// What an operation gives, if it is a constant, or a setting that the host has left alone.
fn default_number(tables: &Tables<'_>, op: u32) -> Option<i64> {
    let op = tables.code.get(op as usize)?;
    match Code::from_code(op.code)? {
        Code::Constant => Some((u64::from(op.b.get()) << 32 | u64::from(op.a.get())) as i64),
        Code::Value => Some(tables.values.get(op.a.get() as usize)?.number.get()),
        _ => None,
    }
}

impl Bundle {
    /// The name on the `policy` line; empty for a library.
    pub fn name(&self) -> &str {
        self.str(self.parts().meta.name)
    }

    /// The least effect when a guard cannot judge.
    pub fn fallback(&self) -> Effect {
        Effect::from_code(self.parts().meta.fallback).unwrap_or(Effect::Block)
    }

    /// The package globs outside which nothing fires or is counted; absent if the policy concerns every app.
    pub fn apps(&self) -> Option<impl Iterator<Item = &str>> {
        (self.parts().meta.limited_to_apps != 0).then(|| self.strs(self.parts().meta.apps))
    }

    /// Whether a verdict can depend on the attribute. A host need not fetch the others.
    pub fn reads(&self, attribute: Attribute) -> bool {
        // Finding and naming a target takes these, which older bundles do not list.
        let finds_targets = matches!(attribute, Attribute::Id | Attribute::Class | Attribute::Package)
            && self.rules().any(|rule| rule.events.iter().any(|event| event.has_target()));
        finds_targets || self.parts().meta.attributes.get() >> attribute as u16 & 1 == 1
    }

    /// The tags of its locale packs.
    pub fn locales(&self) -> impl Iterator<Item = &str> {
        self.strs(self.parts().meta.locales)
    }

    /// The locale of an entry's pack number. The words in `.policy` files count as English.
    pub(crate) fn pack_name(&self, pack: u8) -> &str {
        pack.checked_sub(1).and_then(|locale| self.locales().nth(locale.into())).unwrap_or("en")
    }

    /// The names of its exported elements and values.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        self.records::<ExportRecord>(Section::Exports).iter().map(|export| self.str(export.name))
    }

    /// The names of the screens that verdicts may report.
    pub fn screens(&self) -> impl Iterator<Item = &str> {
        self.records::<ScreenRecord>(Section::Screens).iter().map(|screen| self.str(screen.name))
    }

    /// The names of its `remember` declarations.
    pub fn memories(&self) -> impl Iterator<Item = &str> {
        self.records::<MemoryRecord>(Section::Memories).iter().map(|memory| self.str(memory.name))
    }

    /// Its rules, by name.
    pub fn rules(&self) -> impl Iterator<Item = RuleInfo<'_>> {
        let tables = self.tables();
        tables.rules.iter().zip(0..).map(move |(rule, number)| RuleInfo {
            about: tables
                .abouts
                .iter()
                .skip(tables.abouts.partition_point(|about| about.rule.get() < number))
                .take_while(|about| about.rule == number)
                .map(|about| self.str(about.name))
                .collect(),
            once_per: match ScopeKind::from_code(rule.once) {
                Some(ScopeKind::PerApp) => Some("app"),
                Some(ScopeKind::PerScreen) => Some("screen"),
                Some(ScopeKind::PerDay) => Some("day"),
                Some(ScopeKind::PerTask) => Some("task"),
                _ => None,
            },
            up_to: tables
                .up_tos
                .iter()
                .find(|it| it.rule == number)
                .and_then(|it| default_number(tables, it.most.get())),
            name: self.str(rule.name),
            doc: self.str(rule.doc),
            effect: rule.effect(),
            locked: rule.flags & RULE_LOCKED != 0,
            events: Event::ALL.iter().copied().filter(|event| rule.events.get() >> *event as u32 & 1 == 1).collect(),
            tags: self.strs(rule.tags).collect(),
            translations: tables
                .rows(rule.messages)
                .filter_map(|[locale, _, _]| self.locales().nth(locale as usize))
                .collect(),
        })
    }

    /// The named sets that it matches.
    pub fn sets(&self) -> impl Iterator<Item = SetInfo<'_>> {
        self.records::<SetRecord>(Section::Sets).iter().filter(|set| set.name.len != 0).filter_map(|set| {
            let kind = match SetKind::from_code(set.kind)? {
                SetKind::Keywords => "keywords",
                SetKind::Ids => "ids",
                SetKind::Apps => "apps",
                SetKind::Sites => "sites",
                SetKind::Element => return None,
            };
            Some(SetInfo { name: self.str(set.name), kind, tier: set.tier() })
        })
    }

    /// How many keywords each named set has in each locale, as `(set, locale, count)`.
    pub fn word_counts(&self) -> Vec<(&str, &str, usize)> {
        let tables = self.tables();
        let mut counts = BTreeMap::<(u16, u8), usize>::new();
        for entry in (0..tables.words.len()).filter_map(|number| tables.words.entry(number)) {
            *counts.entry((entry.set, entry.pack)).or_default() += usize::from(entry.flags & ENTRY_EXCEPT == 0);
        }
        let name = |set: u16| tables.sets.get(usize::from(set)).map_or("", |set| self.str(set.name));
        let rows = counts.into_iter().map(|((set, pack), count)| (name(set), self.pack_name(pack), count));
        rows.filter(|(set, _, count)| !set.is_empty() && *count > 0).collect()
    }

    /// The named sets that include this one, at any remove.
    #[doc(hidden)]
    pub fn sets_including(&self, name: &str) -> Vec<&str> {
        let tables = self.tables();
        let includers =
            tables.sets.iter().filter(|set| self.str(set.name) == name).flat_map(|set| tables.rows(set.includers));
        let records = includers.filter_map(|[includer, _]| tables.sets.get(includer as usize));
        records.map(|set| self.str(set.name)).filter(|name| !name.is_empty()).collect()
    }

    /// The most bytes that a guard's history can take, however long it runs. Buffers for the largest
    /// screen seen come on top.
    pub fn memory_bound(&self) -> usize {
        crate::history::memory_bound(self.tables())
    }
}
