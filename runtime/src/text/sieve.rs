//! Tells from a text as it stands that it holds no keyword, which is so for most. Folding it would take far longer.
//!
//! It knows the first letters of each key, by their low five bits so that case makes no difference.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use wide::u8x16;

use super::fold::Style;
use super::index::Index;
use super::lanes::{ONES, window};
use crate::layout::{ENTRY_EXCEPT, ENTRY_OPEN_START, key_hash};

/// How many bytes must follow a text in its buffer.
pub const SLACK: usize = 24;
const CELL_BITS: u8 = 12;
const LONGEST_PREFIX: usize = 6;
const LOW_BITS: u64 = ONES * 0x1F;

pub struct Sieve {
    at_starts: Prefixes,
    /// The keys that may begin inside a word, if there are any.
    inside: Option<Prefixes>,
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
            if entry.flags & ENTRY_EXCEPT != 0 || !is_read(entry.set) || !entry.key.first()?.is_ascii() {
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
        Some(Self { at_starts: Prefixes::of(&at_starts), inside })
    }

    /// Whether the text at `range` may hold a keyword. What follows it in `buffer` can only make that more likely.
    #[inline(always)]
    pub fn admits(&self, buffer: &[u8], range: Range<usize>, style: Style) -> bool {
        let (mut at, mut follows_letter) = (range.start, 0);
        while let Some(left @ 1..) = range.end.checked_sub(at) {
            let Some(chunk) = buffer.get(at..).and_then(<[u8]>::first_chunk::<SLACK>) else { return true };
            let bytes = u8x16::new(chunk.first_chunk().copied().unwrap_or_default());
            let in_text = !(u32::MAX << left.min(16));
            let letters = between(bytes | u8x16::new([0x20; 16]), b'a', b'z');
            let ink = (letters | between(bytes, b'0', b'9')) & in_text;
            let may_continue = if style == Style::Name { between(bytes, b'a', b'z') } else { letters };
            if bytes.move_mask() as u32 & in_text != 0
                || self.at_starts.holds_any(chunk, ink & !(may_continue & (letters << 1 | follows_letter)))
                || self.inside.as_ref().is_some_and(|inside| inside.holds_any(chunk, ink))
            {
                return true;
            }
            (at, follows_letter) = (at + 16, letters >> 15);
        }
        false
    }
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

    /// `places` has a bit for each of the chunk's first sixteen bytes.
    #[inline(always)]
    fn holds_any(&self, chunk: &[u8; SLACK], mut places: u32) -> bool {
        while places != 0 {
            let start = window(chunk.get(places.trailing_zeros() as usize % 16..).unwrap_or_default());
            let cell = self.cells.get(cell_of(start)).copied().unwrap_or(0);
            if u32::from(cell) >> (start >> 24 & 7) & 1 == 1 && self.holds(start) {
                return true;
            }
            places &= places - 1;
        }
        false
    }

    #[inline(never)]
    fn holds(&self, start: u64) -> bool {
        let mut places = (1..LONGEST_PREFIX + 1).map(|len| self.place(prefix(start, len)));
        places.any(|(word, bit)| self.hashed.get(word).is_some_and(|bits| bits & bit != 0))
    }
}

/// A bit for each byte from `low` to `high`.
#[inline(always)]
fn between(bytes: u8x16, low: u8, high: u8) -> u32 {
    let offsets = bytes - u8x16::new([low; 16]);
    offsets.min(u8x16::new([high.wrapping_sub(low); 16])).cmp_eq(offsets).move_mask() as u32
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
