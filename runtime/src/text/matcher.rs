//! Says which sets one text is in: one pass for every set of a kind, then exceptions and includes.

use alloc::vec::Vec;

use super::fold::{Folded, Style};
use super::index::{Candidate, Entry};
use super::recall::{self, Recall};
use super::words::{self, Parts};
use super::{glob, site};
use crate::bundle::Tables;
use crate::layout::{ENTRY_EXCEPT, ENTRY_LOCAL, Subject};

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

/// How a policy matches the texts of one subject.
#[derive(Clone, Copy, Default)]
pub struct Manner(u8);

impl Manner {
    const WORDS: u8 = 1;
    const GLOBS: u8 = 2;
    const SITES: u8 = 4;
    const ID: u8 = 8;
    const NAME: u8 = 16;
    /// Matching takes longer than looking a text up among those that were matched before.
    const RECALLED: u8 = 32;

    pub fn of(tables: &Tables<'_>, subject: Subject) -> Self {
        let bits = 1 << subject as u16 | if subject <= Subject::Hint { 1 << Subject::Label as u16 } else { 0 };
        let [words, globs, sites] = tables.meta.subjects.map(|subjects| subjects.get() & bits != 0);
        let traits = [
            (words, Self::WORDS),
            (globs, Self::GLOBS),
            (sites, Self::SITES),
            (matches!(subject, Subject::Id | Subject::HiddenId), Self::ID),
            (style_of(subject) == Style::Name, Self::NAME),
            (words && tables.words.has_open_starts || globs || sites, Self::RECALLED),
        ];
        Self(traits.iter().filter(|(holds, _)| *holds).map(|(_, bit)| bit).sum())
    }

    #[inline(always)]
    fn has(self, traits: u8) -> bool {
        self.0 & traits != 0
    }

    /// For a text that is known to hold no keyword. The rest is too quick to be worth recalling.
    #[inline(always)]
    pub fn without_words(self) -> Self {
        Self(self.0 & !(Self::WORDS | Self::RECALLED))
    }

    /// Whether the subject is matched against any set.
    #[inline(always)]
    pub fn is_asked(self) -> bool {
        self.has(Self::WORDS | Self::GLOBS | Self::SITES)
    }
}

impl Matcher {
    /// As [`Matcher::sets`], for a text that may be kept, so that the next capture need not match it again.
    #[inline(always)]
    pub fn sets_on_screen(&mut self, tables: &Tables<'_>, manner: Manner, text: &str) -> &[Membership] {
        if manner.has(Manner::RECALLED) && text.len() <= recall::LONGEST_TEXT {
            self.recalled_sets(tables, manner, text)
        } else {
            self.sets(tables, manner, text)
        }
    }

    fn recalled_sets(&mut self, tables: &Tables<'_>, manner: Manner, text: &str) -> &[Membership] {
        match self.recall.find(manner.0, text.as_bytes()) {
            Ok(slot) => self.recall.members(slot),
            Err(slot) => {
                self.sets(tables, manner, text);
                self.recall.insert(slot, manner.0, text.as_bytes(), &self.members);
                &self.members
            }
        }
    }

    /// Drops the texts that were kept.
    pub fn forget(&mut self) {
        self.recall.clear();
    }

    /// The sets that `text` is in, among the kinds that the policy asks for.
    #[inline(never)]
    pub fn sets(&mut self, tables: &Tables<'_>, manner: Manner, text: &str) -> &[Membership] {
        self.members.clear();
        let name = if manner.has(Manner::GLOBS | Manner::ID) { glob::id_name(text) } else { text };
        if manner.has(Manner::WORDS) {
            let style = if manner.has(Manner::NAME) { Style::Name } else { Style::Prose };
            self.keywords(tables, style, if manner.has(Manner::ID) { name } else { text });
        }
        if manner.has(Manner::GLOBS) {
            self.globs(tables, name, text);
        }
        if manner.has(Manner::SITES) {
            self.sites(tables, text);
        }
        if self.members.len() > 1 {
            self.members.sort_unstable();
            self.members.dedup();
        }
        &self.members
    }

    #[inline(always)]
    fn keywords(&mut self, tables: &Tables<'_>, style: Style, text: &str) {
        self.folded.fold(&tables.fold, text, style);
        // Programmers name things in English, whatever the app speaks.
        let in_force = |entry: &Candidate| {
            entry.pack == 0
                || style == Style::Prose && (entry.flags & ENTRY_LOCAL == 0 || self.packs.contains(entry.pack))
        };
        words::find(&tables.words, &self.folded, &mut self.candidates.0, in_force, &mut self.hits);
        if !self.hits.is_empty() {
            self.resolve(tables, true);
        }
    }

    #[inline(never)]
    fn globs(&mut self, tables: &Tables<'_>, name: &str, whole: &str) {
        let confirm = |entry: &Entry<'_>| glob::id_fits(entry, whole);
        glob::find(&tables.globs, name.as_bytes(), &mut self.candidates, &confirm, &mut self.hits);
        if !self.hits.is_empty() {
            self.resolve(tables, true);
        }
    }

    #[inline(never)]
    fn sites(&mut self, tables: &Tables<'_>, text: &str) {
        let whole = text.split_whitespace().nth(1).is_none();
        for address in site::candidates(text) {
            let parsed = site::parse(address, &mut self.plain);
            if let Some((host, path)) = parsed.and_then(|len| self.plain.split_at_checked(len)) {
                let confirm = |entry: &Entry<'_>| site::fits(entry.tail, host, path);
                glob::find(&tables.sites, host, &mut self.candidates, &confirm, &mut self.hits);
                self.resolve(tables, whole);
            }
        }
    }

    /// Turns the hits that no exception cancels into memberships, of their set and of those that include it.
    #[inline(never)]
    fn resolve(&mut self, tables: &Tables<'_>, may_be_whole: bool) {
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
                if via.is_none_or(is_reached)
                    && !is_reached(set.into())
                    && !nearby().any(|exception| exception.cancels(hit, set))
                {
                    if let Some(reached) = self.reached.get_mut(usize::from(set)) {
                        *reached = self.stamp;
                    }
                    self.members.push(Membership { set, entry: hit.entry, whole: hit.whole && may_be_whole });
                }
            }
        }
        self.hits.clear();
    }
}

pub fn style_of(subject: Subject) -> Style {
    match subject {
        Subject::Id | Subject::HiddenId | Subject::Class | Subject::Package | Subject::App | Subject::Activity => {
            Style::Name
        }
        _ => Style::Prose,
    }
}
