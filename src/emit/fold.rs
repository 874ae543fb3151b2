//! The part of the fold table that a bundle needs. Whatever is left out cannot change a match.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use policy_runtime::layout::{
    Class, ENTRY_ACCENTS, FOLD_COMPOSES, FOLD_EXPANDS, FOLD_PAGES, FoldHeader, FoldPair, FoldRun, Section, U16,
};
use zerocopy::{FromBytes, IntoBytes};

use super::index::Entry;
use crate::shipped;

const FIRST_CHARACTER: u32 = 0x1F_FFFF;
/// A search of this many runs is short enough without a table of pages.
const MOST_UNPAGED_RUNS: usize = 512;

/// What a bundle folds.
pub enum Need<'a> {
    Nothing,
    /// Patterns see digits, dashes and spaces as ASCII, and skip what is invisible.
    Patterns,
    /// The same, and keywords.
    Keywords(&'a Alphabet),
    /// A host's phrases and the names of currencies may be written in any script.
    Everything,
}

/// What keywords are written with, when folded.
pub struct Alphabet {
    beyond_ascii: HashSet<char>,
    has_accents: bool,
}

impl Alphabet {
    pub fn of(keywords: &[Entry]) -> Option<Self> {
        let texts = keywords.iter().flat_map(|entry| [&entry.key, &entry.tail]).filter(|text| !text.is_ascii());
        let beyond_ascii = texts.flat_map(|text| text.utf8_chunks()).flat_map(|chunk| chunk.valid().chars()).collect();
        let has_accents = keywords.iter().any(|entry| entry.flags & ENTRY_ACCENTS != 0);
        (!keywords.is_empty()).then_some(Self { beyond_ascii, has_accents })
    }
}

/// A run of the whole table.
struct Run {
    record: FoldRun,
    class: Class,
    /// What each of its characters becomes; none where they stay as they are.
    changes: Vec<(char, String)>,
}

struct Whole {
    runs: Vec<Run>,
    pairs: &'static [FoldPair],
    /// The characters of the pairs. Composing one may make a keyword's character, or use it up.
    composing: HashSet<char>,
}

static WHOLE: LazyLock<Whole> = LazyLock::new(|| Whole::read(shipped::fold_table()).expect("the fold table is whole"));

impl Whole {
    fn read(bytes: &'static [u8]) -> Option<Self> {
        let (header, rest) = FoldHeader::ref_from_prefix(bytes).ok()?;
        let rest = rest.get(FOLD_PAGES * size_of::<U16>()..)?;
        let (records, rest) = <[FoldRun]>::ref_from_prefix_with_elems(rest, header.runs.get().into()).ok()?;
        let (pairs, expansions) = <[FoldPair]>::ref_from_prefix_with_elems(rest, header.pairs.get().into()).ok()?;
        let ends = records.iter().skip(1).map(first_character).chain([char::MAX as u32 + 1]);
        let run = |(record, end): (&FoldRun, u32)| {
            let class = Class::from_code((record.head.get() >> 24) as u8 & 15)?;
            Some(Run { record: *record, class, changes: changes(record, first_character(record)..end, expansions) })
        };
        let composing = pairs.iter().flat_map(|pair| [pair.first, pair.second, pair.composed]);
        let composing = composing.filter_map(|code| char::from_u32(code.get().into())).collect();
        Some(Self { runs: records.iter().zip(ends).map(run).collect::<Option<_>>()?, pairs, composing })
    }

    fn composes(&self, character: char) -> bool {
        matches!(character, '\u{1100}'..='\u{11FF}' | '\u{AC00}'..='\u{D7A3}') || self.composing.contains(&character)
    }
}

fn first_character(run: &FoldRun) -> u32 {
    run.head.get() & FIRST_CHARACTER
}

fn changes(run: &FoldRun, characters: Range<u32>, expansions: &[u8]) -> Vec<(char, String)> {
    let (value, characters) = (run.value.get(), characters.filter_map(char::from_u32));
    if run.head.get() & FOLD_EXPANDS != 0 {
        let expansion = &expansions[usize::from(value) + 1..][..expansions[usize::from(value)].into()];
        characters.map(|character| (character, String::from_utf8_lossy(expansion).into_owned())).collect()
    } else if value != 0 {
        let moved = |from: char| char::from_u32((from as u16).wrapping_add(value).into()).unwrap_or(from);
        characters.map(|character| (character, moved(character).into())).collect()
    } else {
        Vec::new()
    }
}

/// All that matching takes from a character that is in no keyword: its length limits a wildcard, its first byte a gap,
/// and whether it ends in Arabic script decides about a non-joiner after it.
fn outline(folded: &str) -> (usize, bool, bool) {
    let bytes = folded.as_bytes();
    (bytes.len(), matches!(bytes, [0xE0 | 0xE1, ..]), matches!(bytes, [.., 0xD8..=0xDB, _]))
}

#[derive(Default)]
struct Part {
    runs: Vec<FoldRun>,
    pairs: &'static [FoldPair],
    expansions: Vec<u8>,
    offsets: HashMap<&'static str, u16>,
}

impl Part {
    /// Adds a run, unless the last one folds alike.
    fn push(&mut self, run: FoldRun) {
        let folding = |run: &FoldRun| (run.head.get() & !FIRST_CHARACTER, run.value, run.accents);
        if self.runs.last().is_none_or(|last| folding(last) != folding(&run)) {
            self.runs.push(run);
        }
    }

    fn keep(&mut self, run: &'static Run, accents: bool) {
        let record = FoldRun { accents: if accents { run.record.accents } else { 0 }, ..run.record };
        match run.changes.first() {
            Some((_, expansion)) if record.head.get() & FOLD_EXPANDS != 0 => self.expand(record, expansion),
            _ => self.push(record),
        }
    }

    fn expand(&mut self, run: FoldRun, expansion: &'static str) {
        let offset = *self.offsets.entry(expansion).or_insert_with(|| {
            self.expansions.extend([expansion.len() as u8].into_iter().chain(expansion.bytes()));
            (self.expansions.len() - expansion.len() - 1) as u16
        });
        self.push(FoldRun { head: run.head | FOLD_EXPANDS, value: offset.into(), ..run });
    }

    fn for_patterns() -> Self {
        let mut part = Self::default();
        for run in &WHOLE.runs {
            if run.changes.iter().any(|(_, folded)| matches!(folded.as_bytes(), [b'0'..=b'9'])) {
                part.keep(run, false);
            } else if matches!(run.class, Class::Invisible | Class::NonJoiner | Class::Space | Class::Dash) {
                part.push(unchanging(run, run.class));
            } else {
                part.push(unchanging(run, Class::Letter));
            }
        }
        part
    }

    fn for_keywords(alphabet: &Alphabet) -> Self {
        let accents = alphabet.has_accents;
        let mut part = Self { pairs: WHOLE.pairs, ..Self::default() };
        let matters = |it: char| it.is_ascii() || alphabet.beyond_ascii.contains(&it) || WHOLE.composes(it);
        let mut stand_ins = HashMap::new();
        for run in &WHOLE.runs {
            let Some((_, first)) = run.changes.first() else {
                part.keep(run, accents);
                continue;
            };
            let is_needed = run.record.head.get() & FOLD_COMPOSES != 0
                || run.changes.iter().any(|(from, folded)| matters(*from) || folded.chars().any(matters));
            let keeps_outline = |(from, to): &(char, String)| outline(from.encode_utf8(&mut [0; 4])) == outline(to);
            if is_needed {
                part.keep(run, accents);
            } else if run.changes.iter().all(keeps_outline) {
                part.push(unchanging(run, run.class));
            } else if run.changes.iter().all(|(_, folded)| outline(folded) == outline(first)) {
                part.expand(unchanging(run, run.class), stand_ins.entry(outline(first)).or_insert(first.as_str()));
            } else {
                part.keep(run, accents);
            }
        }
        part
    }

    fn section(self, format: u16) -> (Section, Vec<u8>) {
        let header = FoldHeader { runs: (self.runs.len() as u16).into(), pairs: (self.pairs.len() as u16).into() };
        let is_paged = format < Section::Runs.since().format || self.runs.len() > MOST_UNPAGED_RUNS;
        let first_run =
            |page: u32| self.runs.partition_point(|run| first_character(run) <= page * 32).saturating_sub(1);
        let pages = (0..if is_paged { FOLD_PAGES as u32 } else { 0 }).map(|page| U16::new(first_run(page) as u16));
        let pages = Vec::from_iter(pages);
        let parts =
            [header.as_bytes(), pages.as_bytes(), self.runs.as_bytes(), self.pairs.as_bytes(), &self.expansions];
        (if is_paged { Section::Fold } else { Section::Runs }, parts.concat())
    }
}

fn unchanging(run: &Run, class: Class) -> FoldRun {
    FoldRun { head: (first_character(&run.record) | (class as u32) << 24).into(), ..FoldRun::default() }
}

pub fn section(need: Need<'_>, format: u16) -> (Section, Vec<u8>) {
    match need {
        Need::Nothing => Part::default().section(format),
        Need::Patterns => Part::for_patterns().section(format),
        Need::Keywords(alphabet) => Part::for_keywords(alphabet).section(format),
        Need::Everything => (Section::Fold, shipped::fold_table().to_vec()),
    }
}
