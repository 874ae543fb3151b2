//! The sets that the code reads, renumbered, and the three indexes of their entries.

use std::collections::{BTreeMap, BTreeSet};

use policy_runtime::Tier;
use policy_runtime::layout::{
    Code, ENTRY_ACCENTS, ENTRY_EXCEPT, ENTRY_FULL_ID, ENTRY_LOCAL, ENTRY_OPEN_START, ENTRY_WHOLE, NONE,
    SUBJECTS_HAVE_WHOLE, Section, SetKind, SetRecord, Slice, Subject, spell,
};

use super::fold::Alphabet;
use super::index::{self, Entry};
use super::pools::Pools;
use super::schedule::Schedule;
use super::{Locales, too_many};
use crate::check::program::{self, ElementId, Program, SetId};
use crate::diagnostic::Diagnostic;
use crate::matching::{host, keyword};
use crate::syntax::ast;

pub struct Sets<'a> {
    program: &'a Program,
    /// Each after those that it includes.
    order: Vec<SetId>,
    numbers: BTreeMap<SetId, usize>,
    /// Tiered elements get records too, after the sets, for evidence to name.
    elements: Vec<ElementId>,
    readers: BTreeMap<SetId, Vec<u32>>,
    subjects: [u16; 3],
}

pub struct Indexes {
    pub sections: [(Section, Vec<u8>); 3],
    /// Absent without keywords.
    pub alphabet: Option<Alphabet>,
}

fn index_of(kind: ast::SetKind) -> usize {
    match kind {
        ast::SetKind::Keywords => 0,
        ast::SetKind::Ids | ast::SetKind::Apps => 1,
        ast::SetKind::Sites => 2,
    }
}

impl<'a> Sets<'a> {
    /// With `all`, the sets that nothing reads too, numbered alike whatever the code is.
    pub fn gather(program: &'a Program, schedule: &Schedule<'_>, all: bool) -> Result<Self, Box<Diagnostic>> {
        let mut sets = Self {
            program,
            order: Vec::new(),
            numbers: BTreeMap::new(),
            elements: Vec::new(),
            readers: BTreeMap::new(),
            subjects: [0; 3],
        };
        (0..if all { program.sets.len() } else { 0 }).for_each(|set| sets.enlist(set));
        for (node, number) in schedule.nodes().zip(0..) {
            match node.code {
                Code::Match => {
                    sets.add(node.a as SetId, node.x);
                    sets.readers.entry(node.a as SetId).or_default().push(number);
                }
                Code::AppTier => {
                    let tiered = |(id, set): &(SetId, &program::Set)| {
                        set.kind == ast::SetKind::Apps && set.tier > Tier::None && [NONE, *id as u32].contains(&node.a)
                    };
                    program.sets.iter().enumerate().filter(tiered).for_each(|(id, _)| sets.add(id, Subject::App as u8));
                }
                Code::Element => sets.elements.push(node.b as ElementId),
                _ => {}
            }
        }
        sets.elements.sort_unstable();
        match sets.order.get(usize::from(u16::MAX)) {
            Some(set) => Err(too_many(program.sets[*set].declared.span, "65,535 sets and inline lists")),
            None => Ok(sets),
        }
    }

    fn add(&mut self, root: SetId, subject: u8) {
        self.subjects[index_of(self.program.sets[root].kind)] |= 1 << subject;
        self.enlist(root);
    }

    fn enlist(&mut self, root: SetId) {
        let mut pending = vec![(root, false)];
        while let Some((set, is_ready)) = pending.pop() {
            if self.numbers.contains_key(&set) {
                continue;
            } else if is_ready {
                self.numbers.insert(set, self.order.len());
                self.order.push(set);
            } else {
                pending.push((set, true));
                pending.extend(self.program.sets[set].includes.iter().map(|included| (*included, false)));
            }
        }
    }

    pub fn entry_count(&self) -> usize {
        self.order.iter().map(|set| self.program.sets[*set].entries.len()).sum()
    }

    pub fn number(&self, set: u32) -> u32 {
        self.numbers.get(&(set as SetId)).map_or(NONE, |number| *number as u32)
    }

    /// For each index, the subjects that are looked up in it, as [`Section::Meta`] has them.
    pub fn subjects(&self, locales: &Locales) -> [u16; 3] {
        let is_kept = |entry: &program::Entry| entry.locale.is_some_and(|locale| locales.position(locale).is_some());
        let mut entries = self.order.iter().flat_map(|set| &self.program.sets[*set].entries);
        let whole = if entries.any(|entry| entry.whole && is_kept(entry)) { SUBJECTS_HAVE_WHOLE } else { 0 };
        let [words, globs, sites] = self.subjects;
        [words | whole, globs, sites]
    }

    pub fn element_number(&self, element: u32) -> u32 {
        (self.order.len() + self.elements.partition_point(|other| *other < element as ElementId)) as u32
    }

    pub fn records(&self, pools: &mut Pools) -> Vec<SetRecord> {
        // Outer sets come later, so going backwards each set's includers are complete before it is reached.
        let mut includers = vec![BTreeSet::new(); self.order.len()];
        for (outer, set) in self.order.iter().enumerate().rev() {
            for inner in self.program.sets[*set].includes.iter().map(|included| self.numbers[included]) {
                let inherited = includers[outer].clone();
                includers[inner].extend(inherited.into_iter().chain([[outer as u32, inner as u32]]));
            }
        }
        let mut records = Vec::new();
        for (id, includers) in self.order.iter().zip(includers) {
            let set = &self.program.sets[*id];
            let kind = match set.kind {
                ast::SetKind::Keywords => SetKind::Keywords,
                ast::SetKind::Ids => SetKind::Ids,
                ast::SetKind::Apps => SetKind::Apps,
                ast::SetKind::Sites => SetKind::Sites,
            };
            records.push(SetRecord {
                name: pools.text(&set.declared.name),
                kind: kind as u8,
                tier: set.tier as u8,
                matches: pools.list(self.readers.get(id).into_iter().flatten().copied()),
                includers: pools.list(includers.into_iter().flatten()),
            });
        }
        for element in self.elements.iter().map(|element| &self.program.elements[*element]) {
            let (name, kind, none) = (pools.text(&element.declared.name), SetKind::Element as u8, Slice::default());
            records.push(SetRecord { name, kind, tier: element.tier as u8, matches: none, includers: none });
        }
        records
    }

    pub fn indexes(&self, locales: &Locales) -> Result<Indexes, Box<Diagnostic>> {
        let mut entries: [Vec<Entry>; 3] = Default::default();
        for (id, number) in self.order.iter().zip(0..) {
            let set = &self.program.sets[*id];
            for source in &set.entries {
                let Some(pack) = source.locale.map_or(Some(0), |locale| Some(locales.position(locale)? + 1)) else {
                    continue;
                };
                let entry = compile(set.kind, source).map_err(|cause| {
                    let message = format!("`{}` can never match: {cause}", source.text);
                    Diagnostic::error("unmatchable_word", source.span, message, "rewrite it, or remove it")
                })?;
                let flags = if source.except { ENTRY_EXCEPT } else { 0 } | if source.local { ENTRY_LOCAL } else { 0 };
                for entry in std::iter::once(entry).chain(respelled(set.kind, source)) {
                    let flags = entry.flags | flags;
                    entries[index_of(set.kind)].push(Entry { set: number, pack: pack as u8, flags, ..entry });
                }
            }
        }
        let alphabet = Alphabet::of(&entries[index_of(ast::SetKind::Keywords)]);
        let [words, globs, sites] = entries.map(index::index);
        Ok(Indexes { sections: [(Section::Words, words), (Section::Globs, globs), (Section::Sites, sites)], alphabet })
    }
}

/// The entries for a site's other spellings. One that is too long for a glob is too long for a host.
fn respelled(kind: ast::SetKind, source: &program::Entry) -> Vec<Entry> {
    let others = if kind == ast::SetKind::Sites { host::other_spellings(&source.text) } else { Vec::new() };
    others.into_iter().filter_map(|text| compile(kind, &program::Entry { text, ..source.clone() }).ok()).collect()
}

fn compile(kind: ast::SetKind, source: &program::Entry) -> Result<Entry, String> {
    let text = source.text.as_str();
    let mut entry = match kind {
        ast::SetKind::Keywords => {
            let keyword::Keyword { flags, key, tail, accents } = keyword::compile(text)?;
            let flags = flags | if source.exact_accents { ENTRY_ACCENTS } else { 0 };
            let flags = flags | if source.whole { ENTRY_WHOLE } else { 0 };
            Entry { key, tail, set: 0, pack: 0, flags, accents, patch: Vec::new() }
        }
        ast::SetKind::Sites => {
            let site = text.split_once("://").map_or(text, |(_, rest)| rest).to_ascii_lowercase();
            let site = site.strip_prefix("www.").unwrap_or(&site);
            let host = site.split('/').next().unwrap_or_default();
            // `*.bank.com` covers `bank.com`, which has no dot before it.
            glob(site, &host.replacen("*.", "*", host.starts_with("*.").into()), 0)?
        }
        _ => match text.split_once(":id/") {
            Some((_, name)) => glob(text, name, ENTRY_FULL_ID)?,
            None => glob(text, text, 0)?,
        },
    };
    let spelled =
        if kind == ast::SetKind::Keywords { spell(entry.flags, &entry.key, &entry.tail) } else { entry.tail.clone() };
    if !source.except {
        entry.patch = index::patch(&spelled, text.as_bytes());
    }
    Ok(entry)
}

/// An entry for `whole`, looked up by the longest literal piece of `searched`.
fn glob(whole: &str, searched: &str, flags: u8) -> Result<Entry, String> {
    if whole.len() > 255 {
        return Err("it is longer than 255 bytes".into());
    }
    let pieces = searched.split('*').enumerate();
    let (position, key) = pieces.min_by_key(|(_, piece)| std::cmp::Reverse(piece.len())).unwrap_or_default();
    let flags = flags | if position > 0 { ENTRY_OPEN_START } else { 0 };
    Ok(Entry { key: key.into(), tail: whole.into(), set: 0, pack: 0, flags, accents: 0, patch: Vec::new() })
}
