//! Says which sets one text is in: one pass for every set of a kind, then exceptions and includes.

use alloc::vec::Vec;

use super::fold::Folded;
use super::index::{Candidate, Entry};
use super::lookups::{Lookup, Use, Work};
use super::recall::{self, Recall};
use super::words::{self, Parts, Scope};
use super::{glob, site};
use crate::bundle::Tables;
use crate::layout::{ENTRY_EXCEPT, ENTRY_LOCAL};

/// No exception spans more tokens than this, so older ones need not be looked at.
const LONGEST_EXCEPTION: u32 = 2 * 255 + 3 * 24;

/// An entry found in a text, before exceptions are applied.
pub struct Hit {
    entry: u32,
    set: u16,
    flags: u8,
    pack: u8,
    whole: bool,
    token: u32,
    parts: Parts,
}

impl Hit {
    pub fn new(entry: &Entry<'_>, token: usize, parts: Parts, whole: bool) -> Self {
        let Entry { number, set, flags, pack, .. } = *entry;
        Self { entry: number, set, flags, pack, whole, token: token as u32, parts }
    }

    fn cancels(&self, hit: &Hit, set: u16) -> bool {
        let is_covered = |part: &(u32, u32)| self.parts.iter().any(|own| own.0 <= part.0 && part.1 <= own.1);
        self.flags & ENTRY_EXCEPT != 0
            && self.set == set
            && (self.pack == 0 || self.pack == hit.pack || self.flags & ENTRY_LOCAL != 0)
            && hit.parts.iter().all(is_covered)
    }
}

/// A set that a text is in, and the entry that put it there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Membership {
    pub set: u16,
    pub entry: u32,
    pub whole: bool,
}

/// The host's locales, as a bit for each pack number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Packs([u64; 4]);

impl Packs {
    pub fn insert(&mut self, pack: u8) {
        if let Some(word) = self.0.get_mut(usize::from(pack >> 6)) {
            *word |= 1 << (pack & 63);
        }
    }

    fn contains(&self, pack: u8) -> bool {
        self.0.get(usize::from(pack >> 6)).is_some_and(|word| word >> (pack & 63) & 1 == 1)
    }
}

/// Buffers for matching, kept between texts.
#[derive(Default)]
pub struct Matcher {
    pub packs: Packs,
    pub folded: Folded,
    pub plain: Vec<u8>,
    recall: Recall,
    /// With room for their numbers, which globs sort.
    candidates: (Vec<Candidate>, Vec<u32>),
    hits: Vec<Hit>,
    members: Vec<Membership>,
    /// For each set, the last hit that was found to be in it.
    reached: Vec<u64>,
    stamp: u64,
}

impl Matcher {
    /// As [`Matcher::sets`], for a text that may be kept, so that the next capture need not match it again.
    #[inline(always)]
    pub fn sets_on_screen(&mut self, tables: &Tables<'_>, lookup: &Lookup, work: Work, text: &str) -> &[Membership] {
        if work.has(Work::RECALL) && text.len() <= recall::LONGEST_TEXT {
            self.recalled_sets(tables, lookup, work, text)
        } else {
            self.sets(tables, lookup, work, text)
        }
    }

    #[inline(never)]
    fn recalled_sets(&mut self, tables: &Tables<'_>, lookup: &Lookup, work: Work, text: &str) -> &[Membership] {
        match self.recall.find(lookup.number, text.as_bytes()) {
            Ok(slot) => self.recall.members(slot),
            Err(slot) => {
                self.sets(tables, lookup, work, text);
                self.recall.insert(slot, lookup.number, text.as_bytes(), &self.members);
                &self.members
            }
        }
    }

    /// Drops the texts that were kept.
    pub fn forget(&mut self) {
        self.recall.clear();
    }

    /// The sets that `text` is in, of those that the lookup wants. `work` is the lookup's, or what the text needs of it.
    #[inline(never)]
    pub fn sets(&mut self, tables: &Tables<'_>, lookup: &Lookup, work: Work, text: &str) -> &[Membership] {
        self.members.clear();
        let name = if lookup.is_id || work.has(Work::GLOBS) { glob::id_name(text) } else { text };
        if work.has(Work::WORDS) {
            self.keywords(tables, lookup, work, if lookup.is_id { name } else { text });
        }
        if work.has(Work::GLOBS) {
            self.globs(tables, lookup, name, text);
        }
        if work.has(Work::SITES) {
            self.sites(tables, lookup, text);
        }
        if self.members.len() > 1 {
            self.members.sort_unstable();
            self.members.dedup();
        }
        &self.members
    }

    #[inline(always)]
    fn keywords(&mut self, tables: &Tables<'_>, lookup: &Lookup, work: Work, text: &str) {
        self.folded.fold(&tables.fold, text, lookup.style());
        // Programmers name things in English, whatever the app speaks.
        let in_force = |entry: &Candidate| {
            (entry.pack == 0 || !lookup.is_name && (entry.flags & ENTRY_LOCAL == 0 || self.packs.contains(entry.pack)))
                && lookup.use_of(entry.set) > Use::None
        };
        let scope = Scope { sieve: lookup.sieve.as_deref(), looks_inside: work.has(Work::INSIDE_WORDS) };
        words::find(&tables.words, &self.folded, scope, &mut self.candidates.0, in_force, &mut self.hits);
        if !self.hits.is_empty() {
            self.resolve(tables, lookup, true);
        }
    }

    #[inline(never)]
    fn globs(&mut self, tables: &Tables<'_>, lookup: &Lookup, name: &str, whole: &str) {
        let confirm = |entry: &Entry<'_>| glob::id_fits(entry, whole);
        glob::find(&tables.globs, name.as_bytes(), &mut self.candidates, &confirm, &mut self.hits);
        if !self.hits.is_empty() {
            self.resolve(tables, lookup, true);
        }
    }

    #[inline(never)]
    fn sites(&mut self, tables: &Tables<'_>, lookup: &Lookup, text: &str) {
        let whole = text.split_whitespace().nth(1).is_none();
        for address in site::candidates(text) {
            let parsed = site::parse(address, &mut self.plain);
            if let Some((host, path)) = parsed.and_then(|len| self.plain.split_at_checked(len)) {
                let confirm = |entry: &Entry<'_>| site::fits(entry.tail, host, path);
                glob::find(&tables.sites, host, &mut self.candidates, &confirm, &mut self.hits);
                self.resolve(tables, lookup, whole);
            }
        }
    }

    /// Turns the hits that no exception cancels into memberships, of their set and of those that include it.
    #[inline(never)]
    fn resolve(&mut self, tables: &Tables<'_>, lookup: &Lookup, may_be_whole: bool) {
        self.reached.resize(tables.sets.len(), 0);
        let has_exceptions = self.hits.iter().any(|hit| hit.flags & ENTRY_EXCEPT != 0);
        let hits = if has_exceptions { self.hits.as_slice() } else { &[] };
        for hit in self.hits.iter().filter(|hit| hit.flags & ENTRY_EXCEPT == 0) {
            let first = hits.partition_point(|other| other.token.saturating_add(LONGEST_EXCEPTION) < hit.token);
            let nearby = || hits.iter().skip(first).take_while(|other| other.token <= hit.token);
            let Some(record) = tables.sets.get(usize::from(hit.set)) else { continue };
            self.stamp += 1;
            let includers = tables.rows(record.includers).map(|[set, via]| (set as u16, Some(via as usize)));
            for (set, via) in core::iter::once((hit.set, None)).chain(includers) {
                let is_reached = |set: usize| self.reached.get(set) == Some(&self.stamp);
                if lookup.use_of(set) > Use::None
                    && via.is_none_or(is_reached)
                    && !is_reached(set.into())
                    && !nearby().any(|exception| exception.cancels(hit, set))
                {
                    if let Some(reached) = self.reached.get_mut(usize::from(set)) {
                        *reached = self.stamp;
                    }
                    if lookup.use_of(set) == Use::Tested {
                        self.members.push(Membership { set, entry: hit.entry, whole: hit.whole && may_be_whole });
                    }
                }
            }
        }
        self.hits.clear();
    }
}
