//! Runs a pattern's automaton, and the checksums that confirm its matches.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use zerocopy::FromBytes;

use super::fold::{FoldTable, push_char};
use super::index::Entry;
use crate::bundle::Tables;
use crate::layout::{Checksum, Class, Code, ENTRY_EXCEPT, PatternRecord, Subject, U16};
use crate::{Bundle, Tier};

/// The compiler refuses a checked pattern whose matches can be longer.
pub const LONGEST_CHECKED_MATCH: usize = 256;

/// Appends a character as patterns see it: invisible ones dropped; digits, dashes, spaces and wide forms as ASCII.
pub fn push_plain(table: &FoldTable<'_>, character: char, out: &mut Vec<u8>) {
    if character.is_ascii() {
        return out.push(character as u8);
    }
    let (run, start) = (table.run(character), out.len());
    match (run.class(), character) {
        (_, '\u{FF01}'..='\u{FF5E}') => out.push((character as u32 - 0xFEE0) as u8),
        (Class::Invisible | Class::NonJoiner, _) => {}
        (Class::Space, _) => out.push(b' '),
        (Class::Dash, _) => out.push(b'-'),
        _ => {
            table.write(character, run, out);
            if !matches!(out.get(start..), Some([b'0'..=b'9'])) {
                out.truncate(start);
                push_char(out, character);
            }
        }
    }
}

pub struct Automaton<'a> {
    record: &'a PatternRecord,
    classes: &'a [u8; 256],
    rows: &'a [U16],
}

impl<'a> Automaton<'a> {
    pub fn read(tables: &Tables<'a>, record: &'a PatternRecord) -> Option<Self> {
        let (classes, rows) = record.table.of(tables.strings)?.split_first_chunk()?;
        Some(Self { record, classes, rows: <[U16]>::ref_from_bytes(rows).ok()? })
    }

    /// The first match in `text`, as patterns see it. `plain` is a buffer.
    pub fn find_in(&self, table: &FoldTable<'_>, text: &str, plain: &mut Vec<u8>) -> Option<Range<usize>> {
        if text.is_ascii() {
            return self.find(text.as_bytes(), 0);
        }
        plain.clear();
        text.chars().for_each(|character| push_plain(table, character, plain));
        self.find(plain, 0)
    }

    /// The first match at or after `from`. Unless it is anchored only its end is known, and it starts at `from`.
    pub fn find(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let confirms: fn(&[u8]) -> bool = match Checksum::from_code(self.record.check)? {
            Checksum::Unchecked => return self.ends(text, from, usize::MAX).next().map(|end| from..end),
            Checksum::Anchored => |_| true,
            Checksum::Luhn => luhn,
            Checksum::Iban => iban,
        };
        (from..text.len()).find_map(|start| {
            let matches = self.ends(text, start, LONGEST_CHECKED_MATCH + 1).map(|end| start..end);
            let mut confirmed = matches.filter(|found| text.get(found.clone()).is_some_and(confirms));
            // A checksum says where a match ends. Without one, it goes as far as it can.
            if self.record.check == Checksum::Anchored as u8 { confirmed.last() } else { confirmed.next() }
        })
    }

    /// Each match of an anchored pattern, none inside another.
    pub fn matches<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        let after = |last: &Range<usize>| self.find(text, last.end.max(last.start + 1)).filter(|it| it.end > last.end);
        core::iter::successors(self.find(text, 0), after).filter_map(|found| text.get(found))
    }

    /// Runs from `start` for at most `limit` bytes, and gives each place where a match ends.
    #[inline]
    fn ends(&self, text: &[u8], start: usize, limit: usize) -> impl Iterator<Item = usize> {
        let context = match start.checked_sub(1).and_then(|before| text.get(before)) {
            None => 0,
            Some(byte) if byte.is_ascii_alphanumeric() || *byte == b'_' => 1,
            Some(b'\n') => 2,
            Some(b'\r') => 3,
            Some(_) => 4,
        };
        let columns = usize::from(self.record.columns.get());
        let mut state = self.record.starts.get(context).map_or(0, |state| state.get());
        let step = move |end: usize| {
            let class = text.get(end).and_then(|byte| self.classes.get(usize::from(*byte)));
            let column = class.map_or(columns.saturating_sub(1), |class| usize::from(*class));
            state = self.rows.get((usize::from(state) * columns).checked_add(column)?)?.get();
            (state != 0).then_some((end, state))
        };
        let states = (start..text.len() + 1).take(limit).map_while(step);
        states.filter(|(_, state)| *state >= self.record.first_match.get()).map(|(end, _)| end)
    }
}

fn luhn(text: &[u8]) -> bool {
    let digits = text.iter().rev().filter(|byte| byte.is_ascii_digit()).map(|byte| u32::from(byte - b'0'));
    let weigh = |place: u32, digit: u32| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    let (count, sum) = digits.fold((0, 0), |(place, sum), digit| (place + 1, sum + weigh(place, digit)));
    count > 1 && sum % 10 == 0
}

/// ISO 7064 mod 97-10, with the first four characters moved to the end.
fn iban(text: &[u8]) -> bool {
    let values = || text.iter().filter_map(|byte| char::from(*byte).to_digit(36));
    let append = |remainder: u32, value: u32| (remainder * if value < 10 { 10 } else { 100 } + value) % 97;
    values().nth(4).is_some() && values().skip(4).chain(values().take(4)).fold(0, append) == 1
}

/// The patterns that are tried on what is typed or passed, or whose matches are remembered. Those for the screen alone find prices and clocks.
fn patterns_for_secrets<'a>(tables: &Tables<'a>) -> impl Iterator<Item = &'a PatternRecord> {
    let reads_input = |subject: u8| subject == Subject::Typed as u8 || subject == Subject::Argument as u8;
    let ops = tables.code.iter().filter(move |op| op.code == Code::Pattern as u8 && reads_input(op.x));
    let patterns = ops.map(|op| op.a).chain(tables.memories.iter().map(|memory| memory.pattern));
    patterns.filter_map(|pattern| tables.patterns.get(pattern.get() as usize))
}

/// The words of `text` that hold a match of a pattern for secrets, as sorted byte ranges.
pub fn matching_words(tables: &Tables<'_>, text: &str) -> Vec<Range<usize>> {
    words_matching(tables, text, patterns_for_secrets(tables))
}

fn words_matching<'a>(
    tables: &Tables<'a>,
    text: &str,
    patterns: impl Iterator<Item = &'a PatternRecord>,
) -> Vec<Range<usize>> {
    let mut patterns = patterns.peekable();
    if patterns.peek().is_none() {
        return Vec::new();
    }
    let (mut plain, mut origins) = (Vec::new(), Vec::new());
    for (offset, character) in text.char_indices() {
        push_plain(&tables.fold, character, &mut plain);
        origins.resize(plain.len(), offset);
    }
    let mut is_secret = alloc::vec![false; text.len()];
    for automaton in patterns.filter_map(|record| Automaton::read(tables, record)) {
        let mut from = 0;
        while let Some(found) = automaton.find(&plain, from).filter(|_| from < plain.len()) {
            let is_space = |at: &usize| plain.get(*at).is_none_or(u8::is_ascii_whitespace);
            // An unchecked match has no known start: take the nearest from which the pattern still matches.
            let still_matches =
                |start: &usize| automaton.find(plain.get(..=found.end).unwrap_or(&plain), *start).is_some();
            let nearest = (found.start..found.end).rev().take(LONGEST_CHECKED_MATCH).find(still_matches);
            let start = if automaton.record.check == 0 { nearest.unwrap_or(found.start) } else { found.start };
            // A space that a pattern asks for on either side does not bring in the word beyond it.
            let start = (from..=start).rfind(is_space).map_or(from, |space| space + 1);
            let end = (found.end.saturating_sub(1).max(start)..).find(is_space).unwrap_or(plain.len());
            let origin = |at: usize| origins.get(at).copied().unwrap_or(text.len());
            is_secret.get_mut(origin(start)..origin(end)).unwrap_or_default().fill(true);
            from = end.max(from + 1);
        }
    }
    let (mut spans, mut at) = (Vec::new(), 0);
    for run in is_secret.chunk_by(|a, b| a == b) {
        spans.extend(run.starts_with(&[true]).then_some(at..at + run.len()));
        at += run.len();
    }
    spans
}

/// `text` with `•••` in place of its [`matching_words`].
pub fn masked<'a>(tables: &Tables<'_>, text: &'a str) -> Cow<'a, str> {
    if patterns_for_secrets(tables).next().is_none() {
        return text.into();
    }
    hide(text, &matching_words(tables, text)).into()
}

/// `text` with `•••` in place of each range. They are sorted by their starts, and may overlap.
pub fn hide(text: &str, secrets: &[Range<usize>]) -> String {
    let (mut masked, mut from) = (String::new(), 0);
    for secret in secrets {
        if let Some(before) = text.get(from..secret.start) {
            masked.extend([before, "•••"]);
        }
        from = from.max(secret.end);
    }
    masked + text.get(from..).unwrap_or_default()
}

/// For the compiler's masker.
#[doc(hidden)]
impl Bundle {
    /// The words of `text` that match a `wanted` pattern, of those tried on `typed` or `argument`, as byte ranges.
    pub fn matching_words(&self, text: &str, wanted: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
        let tables = self.tables();
        words_matching(&tables, text, patterns_for_secrets(&tables).filter(|pattern| wanted(tables.str(pattern.name))))
    }

    /// Every keyword and exception as its author wrote it, in all languages, with its set's tier.
    pub fn keywords(&self) -> Vec<(String, Tier)> {
        let tables = self.tables();
        let entries = (0..tables.words.len()).filter_map(|number| tables.words.entry(number));
        let tier = |entry: &Entry<'_>| match tables.sets.get(usize::from(entry.set)) {
            Some(set) if entry.flags & ENTRY_EXCEPT == 0 => set.tier(),
            _ => Tier::None,
        };
        entries.filter_map(|entry| Some((entry.written(true)?, tier(&entry)))).collect()
    }
}
