//! Tells from a text as it stands that it holds no keyword, which is so for most. Folding it would take far longer.

use alloc::vec::Vec;
use core::ops::Range;

use super::fold::Style;
use super::index::Index;
use super::lanes::{TOP_BITS, window};
use super::prefixes::{Prefix, Prefixes};
use super::vector::{self, Bytes, between, bits, letters};
use crate::layout::ENTRY_OPEN_START;

/// How many bytes must follow a text in its buffer.
pub const SLACK: usize = 24;

/// Which keywords a text may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chance {
    None,
    /// Only such as are found at the start of a word.
    AtStarts,
    Any,
}

pub struct Sieve {
    at_starts: Prefixes,
    /// The keys that may begin inside a word, if there are any.
    inside: Option<Prefixes>,
    /// The bit that makes a letter small, unless a capital starts a word.
    ignored_case: Bytes,
    /// Every key begins a word, with several letters.
    is_plain: bool,
}

impl Sieve {
    /// For the keywords of the sets that are read. Absent if one begins with a symbol, which any text may hold.
    pub fn of(index: &Index<'_>, style: Style, is_read: &dyn Fn(u16) -> bool) -> Option<Self> {
        let (mut at_starts, mut inside) = (Vec::new(), Vec::new());
        // A symbol ends the search, and mostly lies among the short keys at the end. Names are matched in English alone.
        for (entry, key) in index.keys_backwards(if style == Style::Name { 0 } else { u8::MAX }) {
            match is_read(entry.set).then(|| Prefix::of(key)).flatten() {
                Some(prefix) if prefix.len > 0 && entry.flags & ENTRY_OPEN_START == 0 => at_starts.push(prefix),
                Some(prefix) if prefix.len > 0 => inside.push(prefix),
                // A name has no symbols.
                Some(_) if style == Style::Prose || key.is_empty() => return None,
                _ => {}
            }
        }
        let inside = (!inside.is_empty()).then(|| Prefixes::of(&inside));
        let ignored_case = vector::all(if style == Style::Prose { 0x20 } else { 0 });
        let at_starts = Prefixes::of(&at_starts);
        Some(Self { is_plain: inside.is_none() && !at_starts.has_singles, at_starts, inside, ignored_case })
    }

    /// Whether a key that is read may be what a folded text starts with.
    #[inline(always)]
    pub fn admits_word(&self, start: u64) -> bool {
        let is_ascii = start & TOP_BITS == 0;
        !is_ascii || self.at_starts.admits(start) || self.inside.as_ref().is_some_and(|inside| inside.admits(start))
    }

    /// For the text at `range`.
    #[inline(always)]
    pub fn chance(&self, buffer: &[u8], range: Range<usize>) -> Chance {
        let Some(text) = buffer.get(range.start..range.end + SLACK) else { return Chance::Any };
        if self.is_plain { self.glance(text) } else { self.look_closely(text) }
    }

    /// Enough for most texts, at half the cost. It reads past a text's end, which can only add to its chance.
    #[inline(never)]
    fn glance(&self, text: &[u8]) -> Chance {
        let has_no_cell = |chunk: &_, starts, _| !any_place(chunk, starts, |start| self.at_starts.has_cell(start));
        match self.all_chunks(text, has_no_cell) {
            Some(true) => Chance::None,
            Some(false) => self.look_closely(text),
            None => Chance::Any,
        }
    }

    #[inline(never)]
    fn look_closely(&self, text: &[u8]) -> Chance {
        let (mut chance, mut left) = (Chance::None, text.len().saturating_sub(SLACK));
        let has_none_inside = self.all_chunks(text, |chunk, starts, ink| {
            // What follows the text must not pass for the rest of its last word.
            let mut chunk = *chunk;
            chunk.get_mut(left).into_iter().for_each(|byte| *byte = b' ');
            left = left.saturating_sub(16);
            if chance == Chance::None && may_begin(&self.at_starts, &chunk, starts) {
                chance = Chance::AtStarts;
            }
            self.inside.as_ref().is_none_or(|inside| !may_begin(inside, &chunk, ink))
        });
        if has_none_inside == Some(true) { chance } else { Chance::Any }
    }

    /// Whether each sixteen bytes of a text that ends in its slack pass; absent once they are not ASCII. The test is
    /// given the places at which words may start, and all those of letters and digits.
    #[inline(always)]
    fn all_chunks(&self, mut text: &[u8], mut passes: impl FnMut(&[u8; SLACK], u32, u32) -> bool) -> Option<bool> {
        let mut follows_letter = 0;
        while let Some((chunk, rest @ [_, ..])) = text.split_first_chunk() {
            let (bytes, in_text) = (vector::load(chunk), !(u32::MAX << rest.len().min(16)));
            let ink = bits(letters(bytes) | between(bytes, b'0', b'9')) & in_text;
            let continuing = bits(between(bytes | self.ignored_case, b'a', b'z'));
            let letters = bits(letters(bytes));
            if bits(bytes) & in_text != 0 {
                return None;
            } else if !passes(chunk, ink & !(continuing & (letters << 1 | follows_letter)), ink) {
                return Some(false);
            }
            (text, follows_letter) = (text.get(16..).unwrap_or_default(), letters >> 15);
        }
        Some(true)
    }
}

#[inline(never)]
fn may_begin(prefixes: &Prefixes, chunk: &[u8; SLACK], places: u32) -> bool {
    any_place(chunk, places, |start| prefixes.admits(start))
}

/// `places` has a bit for each of the chunk's first sixteen bytes.
#[inline(always)]
fn any_place(chunk: &[u8; SLACK], mut places: u32, holds: impl Fn(u64) -> bool) -> bool {
    while places != 0 {
        if holds(window(chunk.get(places.trailing_zeros() as usize % 16..).unwrap_or_default())) {
            return true;
        }
        places &= places - 1;
    }
    false
}
