//! The tables that text is matched with: folding, the three indexes and the patterns' automata.

use alloc::vec::Vec;

use super::{Slice, U16, U32, codes, records};

records! {
    SetRecord {
        name: Slice,
        kind: u8,
        tier: u8,
        /// The `Match` operations that read it.
        matches: Slice,
        /// Pairs of a set and one that it includes, for every set that includes this one at any remove, inner first.
        includers: Slice,
    }

    /// State 0 is dead. A match shows one byte late, so that `\b` and `$` need no look-ahead.
    PatternRecord {
        name: Slice,
        /// In the unpacked `ROWS`, or without them in `STRS`: the class of each of the 256 bytes, then a row of `u16`
        /// states for each state.
        table: Slice,
        /// Columns in a row; the last is for the end of the text.
        columns: U16,
        /// This state and all later ones mean a match.
        first_match: U16,
        /// By what comes before: nothing, a word byte, a line feed, a carriage return, anything else.
        starts: [U16; 5],
        /// With a [`Checksum`] the automaton is anchored, and is run from every byte.
        check: u8,
    }

    /// `ROWS` is a row of steps, each followed by the two-byte cells that it gives. After those it copies cells, one by
    /// one, from `distance` cells before the end.
    PackedStep {
        given: u8,
        copied: u8,
        distance: U16,
    }

    /// `FOLD` is this, 2,049 `u16` first runs for the 32-character pages below U+10000, the runs, the pairs, and
    /// the expansions, each a length and UTF-8. `RUNS` is the same without the pages.
    FoldHeader {
        runs: U16,
        pairs: U16,
    }

    /// How the characters from here to the next run fold.
    FoldRun {
        /// The first character in 21 bits, a [`Class`] from bit 24, [`FOLD_EXPANDS`] and [`FOLD_COMPOSES`].
        head: U32,
        /// Added to the character modulo 2^16, unless zero; or the offset of an expansion.
        value: U16,
        /// The sum of the codes of the accents that folding drops.
        accents: u8,
    }

    /// Two characters that are one, sorted.
    FoldPair {
        second: U16,
        first: U16,
        composed: U16,
    }

    /// An index is this, two filters, `u32` bucket starts, a `u32` offset for each block of [`INDEX_BLOCK`] entries,
    /// a `u16` offset within its block for each entry, and the entries. The end counts as one more entry.
    IndexHeader {
        /// A filter has `1 << bits` bytes: one for keys at the start of a word, one for those inside.
        filter_bits: [u8; 2],
        /// After the `1 << bucket_bits` hashed buckets comes one for keys under three bytes, then the end.
        bucket_bits: u8,
        entries: U32,
        /// The first bytes of the keys under three bytes, as bits, for each filter; the hashed bytes leave them out.
        short_keys: [[u8; 32]; 2],
    }

    /// Followed by the key; then, each if flagged, the set's high byte, the tail with its length, and an accent
    /// signature; then a patch if [`spell`] does not give the entry as written: how many of its first and last
    /// bytes to keep, and what goes between them. Within a bucket, entries are sorted by key.
    EntryHeader {
        key_len: u8,
        flags: u8,
        /// 0 for a `.policy` file, else one more than the locale.
        pack: u8,
        set: u8,
    }
}

codes! {
    SetKind {
        Keywords = 0,
        Ids = 1,
        Apps = 2,
        Sites = 3,
        Element = 4,
    }
}

codes! {
    Checksum {
        Unchecked = 0,
        Luhn = 1,
        Iban = 2,
        /// No checksum, but run from every byte, so that the start of a match is known.
        Anchored = 3 since 2 "remember",
    }
}

codes! {
    Class {
        Letter = 0,
        /// A character of a script without spaces.
        Glyph = 1,
        Symbol = 2,
        Space = 3,
        Dash = 4,
        Apostrophe = 5,
        Invisible = 6,
        Accent = 7,
        /// U+200C: a space in Arabic script, invisible elsewhere.
        NonJoiner = 8,
    }
}

pub const FOLD_PAGES: usize = 2049;
pub const FOLD_EXPANDS: u32 = 1 << 28;
pub const FOLD_COMPOSES: u32 = 1 << 29;
/// The bits of a run's head that have a meaning.
pub const FOLD_BITS: u32 = 0x1F_FFFF | 0xF << 24 | FOLD_EXPANDS | FOLD_COMPOSES;

/// An entry is under 1 KiB, so this many span under 64 KiB.
pub const INDEX_BLOCK: usize = 64;

pub const ENTRY_OPEN_START: u8 = 1;
pub const ENTRY_EXCEPT: u8 = 2;
pub const ENTRY_LOCAL: u8 = 4;
pub const ENTRY_ACCENTS: u8 = 8;
/// A glob for the whole resource id, package prefix included.
pub const ENTRY_FULL_ID: u8 = 16;
/// The same bit on a keyword, from format 2: it matches only as the whole of a text.
pub const ENTRY_WHOLE: u8 = 16;
/// Among the subjects of the keywords, from format 2: some entry is [`ENTRY_WHOLE`].
pub const SUBJECTS_HAVE_WHOLE: u16 = 1 << 15;
pub const ENTRY_TAIL: u8 = 32;
pub const ENTRY_WIDE_SET: u8 = 64;
/// No earlier key of the bucket is a prefix of this one, so a search may end here.
pub const ENTRY_SHORTEST: u8 = 128;

/// In a keyword's tail: skip the rest of this word, skip up to three words, skip the start of the next word.
pub const TAIL_WORD_END: u8 = 1;
pub const TAIL_GAP: u8 = 2;
pub const TAIL_WORD_START: u8 = 3;

/// A hash of the first three bytes of a key, in `bits` bits.
#[inline(always)]
pub fn key_hash(window: u64, bits: u8) -> usize {
    (u64::from((window as u32 & 0xFF_FFFF).wrapping_mul(0x9E37_79B1)) << (bits & 31) >> 32) as usize
}

/// The byte of a key that picks the bit in its filter byte: the end of the second character where those are long.
#[inline(always)]
pub fn filter_byte(first: u8) -> usize {
    if first >= 0xE0 { 5 } else { 3 }
}

/// A keyword's folded form, as an author would write it.
pub fn spell(flags: u8, key: &[u8], tail: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(key.len() + tail.len() + 4);
    if flags & ENTRY_OPEN_START != 0 {
        bytes.push(b'*');
    }
    for byte in key.iter().chain(tail) {
        bytes.extend_from_slice(match *byte {
            TAIL_WORD_END => b"* ",
            TAIL_GAP => b"... ",
            TAIL_WORD_START => b"*",
            _ => core::slice::from_ref(byte),
        });
    }
    bytes.truncate(bytes.trim_ascii_end().len());
    bytes
}
