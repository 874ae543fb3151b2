//! The first letters of some keys, for telling quickly that none of them begins at a place in an ASCII text.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::lanes::{ONES, window};
use crate::layout::key_hash;

const CELL_BITS: u8 = 12;
const LONGEST_PREFIX: usize = 6;
/// Makes letters small, and leaves digits as they are.
const CASE_BITS: u64 = ONES * 0x20;
/// Tell letters apart, whatever their case.
const LOW_BITS: u64 = ONES * 0x1F;

/// The letters and digits that a key starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Prefix {
    /// With zeros after them.
    letters: u64,
    pub len: usize,
    /// The key's first word ends here, so no small letter follows in a text that has it.
    ends_word: bool,
}

impl Prefix {
    /// Absent if the key cannot stand in an ASCII text.
    pub fn of(key: &[u8]) -> Option<Self> {
        let len = key.iter().take(LONGEST_PREFIX).take_while(|byte| byte.is_ascii_alphanumeric()).count();
        // In a name, a small letter after a digit starts another word.
        let ends_word = matches!(key.get(len.wrapping_sub(1)..), Some([b'a'..=b'z', b' ', ..]));
        key.get(len).is_none_or(u8::is_ascii).then_some(Self { letters: first(window(key), len), len, ends_word })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Single {
    No,
    AsWord,
    AsStem,
}

pub struct Prefixes {
    /// A cell for the first three letters, and in it a bit for the fourth.
    cells: Box<[u8; 1 << CELL_BITS]>,
    /// For each byte, whether it is a prefix by itself: those would fill the cells.
    singles: [Single; 128],
    pub has_singles: bool,
    /// A bit for each whole prefix, as a second opinion on the few places that pass.
    hashed: Vec<u64>,
}

impl Prefixes {
    pub fn of(prefixes: &[Prefix]) -> Self {
        let hashed = vec![0; prefixes.len().next_power_of_two()];
        let mut all =
            Self { cells: Box::new([0; 1 << CELL_BITS]), singles: [Single::No; 128], has_singles: false, hashed };
        // Phrases that start alike lie together.
        for &Prefix { letters, len, ends_word } in prefixes.chunk_by(|a, b| a == b).filter_map(<[_]>::first) {
            if len == 1 {
                let single = if ends_word { Single::AsWord } else { Single::AsStem };
                all.singles.get_mut(letters as usize).into_iter().for_each(|known| *known = single.max(*known));
                all.has_singles = true;
                continue;
            }
            let (word, bit) = all.place(letters);
            all.hashed.get_mut(word).into_iter().for_each(|bits| *bits |= bit.rotate_left(ends_word.into()));
            for third in 0..if len == 2 { 32 } else { 1 } {
                let cell = all.cells.get_mut(cell_of(letters | third << 16));
                cell.into_iter().for_each(|cell| *cell |= if len > 3 { 1 << (letters >> 24 & 7) } else { 0xFF });
            }
        }
        all
    }

    /// False unless a prefix of several letters may begin `text`, which is eight bytes of one.
    #[inline(always)]
    pub fn has_cell(&self, text: u64) -> bool {
        u32::from(self.cells.get(cell_of(text)).copied().unwrap_or(0)) >> (text >> 24 & 7) & 1 == 1
    }

    /// False unless any prefix may begin it.
    #[inline(always)]
    pub fn admits(&self, text: u64) -> bool {
        let is_single = || match self.singles.get((text | CASE_BITS) as usize & 0x7F) {
            Some(Single::AsWord) => !((text >> 8) as u8).is_ascii_lowercase(),
            single => single == Some(&Single::AsStem),
        };
        self.has_cell(text) && self.is_hashed(text) || is_single()
    }

    #[inline(never)]
    fn is_hashed(&self, text: u64) -> bool {
        (2..LONGEST_PREFIX + 1).any(|len| {
            let (word, bit) = self.place(first(text | CASE_BITS, len));
            let ending = if ((text >> (8 * len)) as u8).is_ascii_lowercase() { 0 } else { bit.rotate_left(1) };
            self.hashed.get(word).is_some_and(|bits| bits & (bit | ending) != 0)
        })
    }

    #[inline(always)]
    fn place(&self, letters: u64) -> (usize, u64) {
        let hash = letters.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash >> 36) as usize & self.hashed.len().wrapping_sub(1), 1 << (hash >> 58))
    }
}

#[inline(always)]
fn first(text: u64, len: usize) -> u64 {
    text & !(u64::MAX << (8 * len))
}

#[inline(always)]
fn cell_of(text: u64) -> usize {
    key_hash(text & LOW_BITS, CELL_BITS)
}
