//! Tells from a text as it stands that it holds no keyword, which is so for most. Folding it would take far longer.
//!
//! It knows the first letters of each key, by their low five bits so that case makes no difference.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::fold::Style;
use super::index::Index;
use super::lanes::{ONES, window};
use super::vector::{self, Bytes, between, bits, letters};
use crate::layout::{ENTRY_OPEN_START, key_hash};

/// How many bytes must follow a text in its buffer.
pub const SLACK: usize = 24;
const CELL_BITS: u8 = 12;
const LONGEST_PREFIX: usize = 6;
const LOW_BITS: u64 = ONES * 0x1F;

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
}

struct Prefixes {
    /// A cell for the first three letters, and in it a bit for the fourth.
    cells: Box<[u8; 1 << CELL_BITS]>,
    /// A bit for each whole prefix, as a second opinion on the few places that pass the first.
    hashed: Vec<u64>,
}

impl Sieve {
    /// For the keywords of the sets that are read. Absent if one begins with a symbol, which any text may hold.
    pub fn of(index: &Index<'_>, style: Style, is_read: &dyn Fn(u16) -> bool) -> Option<Self> {
        let (mut at_starts, mut inside) = (Vec::new(), Vec::new());
        for number in (0..index.len()).filter(|number| style == Style::Prose || index.pack(*number) == Some(0)) {
            let entry = index.entry(number)?;
            if !is_read(entry.set) || !entry.key.first()?.is_ascii() {
                continue;
            }
            let keys = if entry.flags & ENTRY_OPEN_START == 0 { &mut at_starts } else { &mut inside };
            match entry.key.iter().take(LONGEST_PREFIX).take_while(|byte| byte.is_ascii_alphanumeric()).count() {
                0 if style == Style::Prose => return None,
                // A name has no symbols.
                0 => {}
                len => keys.push(prefix(window(entry.key), len)),
            }
        }
        let inside = (!inside.is_empty()).then(|| Prefixes::of(&inside));
        let ignored_case = vector::all(if style == Style::Prose { 0x20 } else { 0 });
        Some(Self { at_starts: Prefixes::of(&at_starts), inside, ignored_case })
    }

    /// Whether a key that is read may be what a folded text starts with.
    #[inline(always)]
    pub fn admits_word(&self, start: u64) -> bool {
        let is_ascii = start & 0x80 == 0;
        !is_ascii || self.at_starts.admits(start) || self.inside.as_ref().is_some_and(|inside| inside.admits(start))
    }

    /// For the text at `range`. What follows it in `buffer` can only add to its chance.
    #[inline(always)]
    pub fn chance(&self, buffer: &[u8], range: Range<usize>) -> Chance {
        let Some(text) = buffer.get(range.start..range.end + SLACK) else { return Chance::Any };
        if self.inside.is_none() && self.is_plainly_free(text) { Chance::None } else { self.look_closely(text) }
    }

    /// Calls nothing, which halves its cost for a short text.
    #[inline(never)]
    fn is_plainly_free(&self, text: &[u8]) -> bool {
        self.all_chunks(text, |chunk, starts, _| !any_place(chunk, starts, |start| self.at_starts.has_cell(start)))
    }

    #[inline(never)]
    fn look_closely(&self, text: &[u8]) -> Chance {
        let mut chance = Chance::None;
        let has_none_inside = self.all_chunks(text, |chunk, starts, ink| {
            if chance == Chance::None && any_place(chunk, starts, |start| self.at_starts.admits(start)) {
                chance = Chance::AtStarts;
            }
            self.inside.as_ref().is_none_or(|inside| !any_place(chunk, ink, |start| inside.admits(start)))
        });
        if has_none_inside { chance } else { Chance::Any }
    }

    /// Whether a text that ends in its slack is ASCII, and each sixteen bytes of it pass. The test is given the places
    /// at which words may start, and all those of letters and digits.
    #[inline(always)]
    fn all_chunks(&self, mut text: &[u8], mut passes: impl FnMut(&[u8; SLACK], u32, u32) -> bool) -> bool {
        let mut follows_letter = 0;
        while let Some((chunk, rest @ [_, ..])) = text.split_first_chunk() {
            let (bytes, in_text) = (vector::load(chunk), !(u32::MAX << rest.len().min(16)));
            let ink = bits(letters(bytes) | between(bytes, b'0', b'9')) & in_text;
            let continuing = bits(between(bytes | self.ignored_case, b'a', b'z'));
            let letters = bits(letters(bytes));
            if bits(bytes) & in_text != 0 || !passes(chunk, ink & !(continuing & (letters << 1 | follows_letter)), ink)
            {
                return false;
            }
            (text, follows_letter) = (text.get(16..).unwrap_or_default(), letters >> 15);
        }
        true
    }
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

impl Prefixes {
    fn of(keys: &[u64]) -> Self {
        let mut all = Self { cells: Box::new([0; 1 << CELL_BITS]), hashed: vec![0; keys.len().next_power_of_two()] };
        // Phrases that start alike lie together.
        for &key in keys.chunk_by(|a, b| a == b).filter_map(<[u64]>::first) {
            let ((word, bit), len) = (all.place(key), key >> 56);
            all.hashed.get_mut(word).into_iter().for_each(|bits| *bits |= bit);
            // Anything may follow a short word.
            for unknown in 0..1 << (5 * 3u64.saturating_sub(len)) {
                let cell = all.cells.get_mut(cell_of(key | (unknown & 31 | unknown >> 5 << 8) << (8 * len)));
                cell.into_iter().for_each(|cell| *cell |= if len > 3 { 1 << (key >> 24 & 7) } else { 0xFF });
            }
        }
        all
    }

    #[inline(always)]
    fn place(&self, prefix: u64) -> (usize, u64) {
        let hash = prefix.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash >> 32) as usize & self.hashed.len().wrapping_sub(1), 1 << (hash >> 58))
    }

    #[inline(always)]
    fn has_cell(&self, start: u64) -> bool {
        u32::from(self.cells.get(cell_of(start)).copied().unwrap_or(0)) >> (start >> 24 & 7) & 1 == 1
    }

    #[inline(always)]
    fn admits(&self, start: u64) -> bool {
        self.has_cell(start) && self.holds(start)
    }

    #[inline(never)]
    fn holds(&self, start: u64) -> bool {
        let mut places = (1..LONGEST_PREFIX + 1).rev().map(|len| self.place(prefix(start, len)));
        places.any(|(word, bit)| self.hashed.get(word).is_some_and(|bits| bits & bit != 0))
    }
}

/// The first `len` letters, with their number in the last byte.
#[inline(always)]
fn prefix(start: u64, len: usize) -> u64 {
    start & LOW_BITS & !(u64::MAX << (8 * len)) | (len as u64) << 56
}

#[inline(always)]
fn cell_of(start: u64) -> usize {
    key_hash(start & LOW_BITS, CELL_BITS)
}
