//! Runs a pattern's automaton, and the checksums that confirm its matches.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use zerocopy::FromBytes;

use super::fold::{FoldTable, push_char};
use super::index::Entry;
use super::lanes::{between, window};
use crate::bundle::Tables;
use crate::layout::{Checksum, Class, Code, ENTRY_EXCEPT, PatternRecord, Subject, U16};
use crate::{Bundle, Tier};

/// The compiler refuses a checked pattern whose matches can be longer.
pub const LONGEST_CHECKED_MATCH: usize = 256;

const MOST_STATES_TRIED: usize = 32;

/// Appends a character as patterns see it: invisible ones dropped; digits, dashes, spaces and wide forms as ASCII.
fn push_plain(table: &FoldTable<'_>, character: char, out: &mut Vec<u8>) {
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

/// Appends a text as patterns see it.
pub fn extend_plain(table: &FoldTable<'_>, text: &str, out: &mut Vec<u8>) {
    for character in text.chars() {
        if character.is_ascii() { out.push(character as u8) } else { push_plain(table, character, out) }
    }
}

/// The texts of one capture as patterns see them, each made when the first pattern asks.
#[derive(Default)]
pub struct PlainTexts {
    bytes: Vec<u8>,
    ranges: Vec<Option<(u32, u32)>>,
}

impl PlainTexts {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ranges.clear();
    }

    /// `number` stands for this text until the next `clear`.
    #[inline]
    pub fn of<'a>(&'a mut self, table: &FoldTable<'_>, number: usize, text: &'a str) -> &'a [u8] {
        if text.is_ascii() {
            return text.as_bytes();
        }
        self.ranges.resize(self.ranges.len().max(number + 1), None);
        let Some(range) = self.ranges.get_mut(number) else { return &[] };
        let (start, end) = *range.get_or_insert_with(|| {
            let start = self.bytes.len() as u32;
            extend_plain(table, text, &mut self.bytes);
            (start, self.bytes.len() as u32)
        });
        self.bytes.get(start as usize..end as usize).unwrap_or_default()
    }
}

/// For each byte, the start state that follows it.
const CONTEXTS: [u8; 256] = {
    let mut table = [4; 256];
    let mut rest: &mut [u8] = &mut table;
    let mut byte = 0u8;
    while let [slot, after @ ..] = rest {
        match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => *slot = 1,
            b'\n' => *slot = 2,
            b'\r' => *slot = 3,
            _ => {}
        }
        (rest, byte) = (after, byte.wrapping_add(1));
    }
    table
};

pub struct Automaton<'a> {
    record: &'a PatternRecord,
    classes: &'a [u8; 256],
    rows: &'a [U16],
    /// It is known to match no text that lacks a digit.
    pub needs_digit: bool,
}

impl<'a> Automaton<'a> {
    pub fn read(tables: &Tables<'a>, record: &'a PatternRecord) -> Option<Self> {
        let (classes, rows) = record.table.of(tables.automata)?.split_first_chunk()?;
        Some(Self { record, classes, rows: <[U16]>::ref_from_bytes(rows).ok()?, needs_digit: false })
    }

    /// Whether every way to a match takes a digit, as for prices, codes and cards. False if there are many ways to try.
    pub fn proves_need_of_digit(&self) -> bool {
        let mut is_open = [false; 256];
        for (_, class) in (0..=u8::MAX).zip(self.classes).filter(|(byte, _)| !byte.is_ascii_digit()) {
            is_open.get_mut(usize::from(*class)).into_iter().for_each(|open| *open = true);
        }
        let last = usize::from(self.record.columns.get()).saturating_sub(1);
        let mut reached: Vec<u16> = self.record.starts.iter().map(|state| state.get()).collect();
        for number in 0..MOST_STATES_TRIED {
            let Some(&state) = reached.get(number) else { return true };
            for column in (0..last.min(256)).filter(|column| is_open.get(*column) == Some(&true)).chain([last]) {
                let next = self.cell(state, column);
                if next >= self.record.first_match.get() {
                    return false;
                } else if reached.len() <= MOST_STATES_TRIED && !reached.contains(&next) {
                    reached.push(next);
                }
            }
        }
        false
    }

    /// The first match in `text`, as patterns see it. `plain` is a buffer.
    pub fn find_in(&self, table: &FoldTable<'_>, text: &str, plain: &mut Vec<u8>) -> Option<Range<usize>> {
        if text.is_ascii() {
            return self.find(text.as_bytes(), 0);
        }
        plain.clear();
        extend_plain(table, text, plain);
        self.find(plain, 0)
    }

    /// The first match at or after `from`. Unless it is anchored only its end is known, and it starts at `from`.
    pub fn find(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        if self.needs_digit && !has_digit(text.get(from..)?) {
            return None;
        }
        let before = from.checked_sub(1).and_then(|before| text.get(before));
        let mut state = before.map_or(self.record.starts[0].get(), |byte| self.start_after(*byte));
        if self.record.check == Checksum::Unchecked as u8 {
            return self.next_end(&mut state, text.get(from..)?).map(|len| from..from + len);
        }
        let mut start = from;
        loop {
            start += self.next_start(&mut state, text.get(start..)?)?;
            if let Some(len) = self.checked_match(state, text.get(start..)?) {
                return Some(start..start + len);
            }
            state = self.start_after(*text.get(start)?);
            start += 1;
        }
    }

    /// Skips the bytes at which an anchored pattern fails at once, as it does at most. Leaves the start state for the next.
    #[inline(never)]
    fn next_start(&self, state: &mut u16, text: &[u8]) -> Option<usize> {
        text.iter().position(|byte| {
            let is_live = self.step(*state, *byte) != 0;
            if !is_live {
                *state = self.start_after(*byte);
            }
            is_live
        })
    }

    /// The length of the match at the start of `text`. A checksum says where it ends. Without one, it goes as far as it can.
    fn checked_match(&self, mut state: u16, text: &[u8]) -> Option<usize> {
        // One byte more shows the longest match, and whatever ends later is too long.
        let text = text.get(..LONGEST_CHECKED_MATCH + 1).unwrap_or(text);
        let (mut from, mut longest) = (0, None);
        while let Some(len) = text.get(from..).and_then(|rest| self.next_end(&mut state, rest)) {
            let Some(found) = text.get(..from + len).filter(|it| it.len() <= LONGEST_CHECKED_MATCH) else { break };
            match Checksum::from_code(self.record.check)? {
                Checksum::Luhn if luhn(found) => return Some(found.len()),
                Checksum::Iban if iban(found) => return Some(found.len()),
                Checksum::Anchored => longest = Some(found.len()),
                _ => {}
            }
            from += len + 1;
        }
        longest
    }

    /// Each match of an anchored pattern, none inside another.
    pub fn matches<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        let after = |last: &Range<usize>| self.find(text, last.end.max(last.start + 1)).filter(|it| it.end > last.end);
        core::iter::successors(self.find(text, 0), after).filter_map(|found| text.get(found))
    }

    #[inline(always)]
    fn start_after(&self, byte: u8) -> u16 {
        let context = CONTEXTS.get(usize::from(byte)).copied().unwrap_or(0);
        self.record.starts.get(usize::from(context)).map_or(0, |state| state.get())
    }

    #[inline(always)]
    fn cell(&self, state: u16, column: usize) -> u16 {
        self.rows.get(usize::from(state) * usize::from(self.record.columns.get()) + column).map_or(0, |next| next.get())
    }

    #[inline(always)]
    fn step(&self, state: u16, byte: u8) -> u16 {
        self.cell(state, self.classes.get(usize::from(byte)).copied().unwrap_or(0).into())
    }

    /// Runs over `text` and its end until a match shows, and says how far in that match ends.
    fn next_end(&self, resumed: &mut u16, text: &[u8]) -> Option<usize> {
        // The dead state wraps round, so that one comparison finds both ways to stop.
        let (mut state, last_plain) = (*resumed, self.record.first_match.get().saturating_sub(1));
        let stop = text.iter().position(|byte| {
            state = self.step(state, *byte);
            state.wrapping_sub(1) >= last_plain
        });
        if stop.is_none() {
            state = self.cell(state, usize::from(self.record.columns.get()).saturating_sub(1));
        }
        *resumed = state;
        (state > last_plain).then_some(stop.unwrap_or(text.len()))
    }
}

pub fn has_digit(mut text: &[u8]) -> bool {
    while between(window(text), b'0', b'9') == 0 {
        let Some(rest) = text.get(8..) else { return false };
        text = rest;
    }
    true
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
pub fn numbers_for_secrets<'a>(tables: &Tables<'a>) -> impl Iterator<Item = u32> + use<'a> {
    let reads_input = |subject: u8| subject == Subject::Typed as u8 || subject == Subject::Argument as u8;
    let ops = tables.code.iter().filter(move |op| op.code == Code::Pattern as u8 && reads_input(op.x));
    ops.map(|op| op.a.get()).chain(tables.memories.iter().map(|memory| memory.pattern.get()))
}

fn patterns_for_secrets<'a>(tables: &Tables<'a>) -> impl Iterator<Item = &'a PatternRecord> {
    numbers_for_secrets(tables).filter_map(|pattern| tables.patterns.get(pattern as usize))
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
pub fn masked<'a>(bundle: &Bundle, text: &'a str) -> Cow<'a, str> {
    let (mut plain, steps) = (Vec::new(), bundle.steps());
    let mut automata = steps.secrets.iter().filter_map(|pattern| steps.automaton(bundle.tables(), *pattern));
    if !automata.any(|automaton| automaton.find_in(&bundle.tables().fold, text, &mut plain).is_some()) {
        return text.into();
    }
    hide(text, &matching_words(bundle.tables(), text)).into()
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
        words_matching(tables, text, patterns_for_secrets(tables).filter(|pattern| wanted(tables.str(pattern.name))))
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
