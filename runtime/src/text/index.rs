//! Finds every key that starts at a place in a text.
//!
//! A filter on the first bytes turns almost every place away with one load, however many keys there are.
//! The rest search one hash bucket of sorted keys.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use zerocopy::FromBytes;

use super::lanes::window;
use crate::layout::{
    ENTRY_ACCENTS, ENTRY_OPEN_START, ENTRY_SHORTEST, ENTRY_TAIL, ENTRY_WIDE_SET, EntryHeader, INDEX_BLOCK, IndexHeader,
    U16, U32, filter_byte, key_hash, spell,
};

#[derive(Clone, Copy, Default)]
struct Filter<'a> {
    bits: u8,
    bytes: &'a [u8],
    /// The first bytes of the keys that are too short to hash, if there are any.
    short_keys: Option<&'a [u8; 32]>,
}

impl<'a> Filter<'a> {
    fn read(bits: u8, short_keys: &'a [u8; 32], bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let short_keys = Some(short_keys).filter(|firsts| **firsts != [0; 32]);
        let (bytes, rest) = bytes.split_at_checked(1 << Some(bits).filter(|bits| *bits <= 24)?)?;
        Some((Self { bits, bytes, short_keys }, rest))
    }

    #[inline(always)]
    fn admits_short(&self, first: u8) -> bool {
        let bits = self.short_keys.and_then(|firsts| firsts.get(usize::from(first >> 3)));
        bits.is_some_and(|bits| bits >> (first & 7) & 1 == 1)
    }

    #[inline(always)]
    fn admits(&self, window: u64) -> bool {
        let bit = window >> (8 * filter_byte(window as u8)) & 7;
        self.bytes.get(key_hash(window, self.bits)).is_some_and(|bits| u32::from(*bits) >> bit & 1 == 1)
    }

    /// The last of `places` in `text` at which a key may start.
    #[inline(never)]
    fn last_admitted(&self, text: &[u8], places: Range<usize>) -> Option<usize> {
        let mut window = window(text.get(places.end..)?);
        let mut bytes = text.get(places.clone())?.iter();
        let found = match self.short_keys {
            Some(_) => bytes.rposition(|byte| {
                window = window << 8 | u64::from(*byte);
                self.admits(window) || self.admits_short(*byte)
            }),
            // Most cells are empty.
            None => bytes.rposition(|byte| {
                window = window << 8 | u64::from(*byte);
                self.bytes.get(key_hash(window, self.bits)).is_some_and(|bits| *bits != 0) && self.admits(window)
            }),
        };
        Some(places.start + found?)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Index<'a> {
    bucket_bits: u8,
    /// Some key may begin inside a word.
    pub has_open_starts: bool,
    start_filter: Filter<'a>,
    inner_filter: Filter<'a>,
    buckets: &'a [U32],
    blocks: &'a [U32],
    offsets: &'a [U16],
    entries: &'a [u8],
}

/// An entry whose key stands in a text.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub entry: u32,
    /// Where the key begins.
    pub at: u32,
    pub set: u16,
    pub flags: u8,
    pub pack: u8,
}

impl Candidate {
    /// `rest` is what follows the entry's header.
    #[inline(always)]
    fn new(entry: usize, at: usize, &EntryHeader { key_len, flags, pack, set }: &EntryHeader, rest: &[u8]) -> Self {
        let set_high = rest.get(usize::from(key_len)).filter(|_| flags & ENTRY_WIDE_SET != 0);
        let set = u16::from_le_bytes([set, set_high.copied().unwrap_or(0)]);
        Self { entry: entry as u32, at: at as u32, set, flags, pack }
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub number: u32,
    pub flags: u8,
    pub pack: u8,
    pub set: u16,
    pub key: &'a [u8],
    pub tail: &'a [u8],
    pub accents: Option<u8>,
    patch: &'a [u8],
}

impl Entry<'_> {
    /// As its author wrote it. A glob's tail is the whole glob.
    pub fn written(&self, is_keyword: bool) -> Option<String> {
        let mut bytes = if is_keyword { spell(self.flags, self.key, self.tail) } else { self.tail.to_vec() };
        if let [start, end, middle @ ..] = self.patch {
            let end = bytes.get(bytes.len().checked_sub(usize::from(*end))?..)?;
            bytes = [bytes.get(..usize::from(*start))?, middle, end].concat();
        }
        String::from_utf8(bytes).ok()
    }
}

#[inline(always)]
fn within(block: U32, offset: U16) -> usize {
    (block.get() as usize).wrapping_add(offset.get().into())
}

/// The first eight bytes of a key of `len` bytes, as a number that sorts as they do.
#[inline(always)]
fn head(bytes: &[u8], len: u8) -> u64 {
    let beyond_key = if len < 8 { u64::MAX >> (8 * len) } else { 0 };
    window(bytes).swap_bytes() & !beyond_key
}

impl<'a> Index<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = IndexHeader::ref_from_prefix(bytes).ok()?;
        let IndexHeader { filter_bits: [start_bits, inner_bits], bucket_bits, .. } = *header;
        let [start_shorts, inner_shorts] = &header.short_keys;
        let (start_filter, rest) = Filter::read(start_bits, start_shorts, rest).filter(|_| bucket_bits <= 24)?;
        let (inner_filter, rest) = Filter::read(inner_bits, inner_shorts, rest)?;
        let (buckets, rest) = <[U32]>::ref_from_prefix_with_elems(rest, (1 << bucket_bits) + 2).ok()?;
        let count = (header.entries.get() as usize).checked_add(1)?;
        let (blocks, rest) = <[U32]>::ref_from_prefix_with_elems(rest, count.div_ceil(INDEX_BLOCK)).ok()?;
        let (offsets, entries) = <[U16]>::ref_from_prefix_with_elems(rest, count).ok()?;
        let has_open_starts = inner_bits > 0 || inner_filter.short_keys.is_some();
        Some(Self { bucket_bits, has_open_starts, start_filter, inner_filter, buckets, blocks, offsets, entries })
    }

    /// Whether buckets and entries lie in order, inside their tables.
    pub fn is_well_formed(&self) -> bool {
        fn ascends_to(mut numbers: impl Iterator<Item = usize>, end: usize) -> bool {
            numbers.try_fold(0, |last, next| (last <= next).then_some(next)) == Some(end)
        }
        let blocks = self.offsets.chunks(INDEX_BLOCK).zip(self.blocks);
        let offsets = blocks.flat_map(|(offsets, block)| offsets.iter().map(|offset| within(*block, *offset)));
        ascends_to(self.buckets.iter().map(|start| start.get() as usize), self.len())
            && ascends_to(offsets, self.entries.len())
    }

    #[inline(always)]
    fn offset(&self, number: usize) -> Option<usize> {
        Some(within(*self.blocks.get(number / INDEX_BLOCK)?, *self.offsets.get(number)?))
    }

    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// As [`Index::entry`], for the one caller that is worth a copy of the code.
    #[inline(always)]
    pub fn read_entry(&self, number: usize) -> Option<Entry<'a>> {
        let bytes = self.entries.get(self.offset(number)?..self.offset(number + 1)?)?;
        let (header, rest) = EntryHeader::ref_from_prefix(bytes).ok()?;
        let (key, rest) = rest.split_at_checked(header.key_len.into())?;
        let EntryHeader { flags, pack, set, .. } = *header;
        let byte_if = |flag: u8, rest: &'a [u8]| match flags & flag {
            0 => Some((None, rest)),
            _ => rest.split_first().map(|(byte, rest)| (Some(*byte), rest)),
        };
        let (set_high, rest) = byte_if(ENTRY_WIDE_SET, rest)?;
        let (tail_len, rest) = byte_if(ENTRY_TAIL, rest)?;
        let (tail, rest) = rest.split_at_checked(tail_len.unwrap_or(0).into())?;
        let (accents, patch) = byte_if(ENTRY_ACCENTS, rest)?;
        let set = u16::from_le_bytes([set, set_high.unwrap_or(0)]);
        Some(Entry { number: number as u32, flags, pack, set, key, tail, accents, patch })
    }

    #[inline(never)]
    pub fn entry(&self, number: usize) -> Option<Entry<'a>> {
        self.read_entry(number)
    }

    /// An entry's header, and its key with whatever follows it.
    #[inline(always)]
    fn key(&self, number: usize) -> Option<(&'a EntryHeader, &'a [u8])> {
        EntryHeader::ref_from_prefix(self.entries.get(self.offset(number)?..)?).ok()
    }

    /// Each entry of the packs up to `last_pack`, with its key. That is far quicker than reading entries whole.
    pub fn keys_backwards(&self, last_pack: u8) -> impl Iterator<Item = (Candidate, &'a [u8])> {
        let mut end = self.len();
        core::iter::from_fn(move || {
            let is_wanted = |number: &usize| self.key(*number).is_some_and(|(header, _)| header.pack <= last_pack);
            end = (0..end).rfind(is_wanted)?;
            let (header, rest) = self.key(end)?;
            Some((Candidate::new(end, 0, header, rest), rest.get(..header.key_len.into())?))
        })
    }

    /// False for almost every place. `opening` is what the text has there.
    #[inline(always)]
    pub fn may_start(&self, opening: u64) -> bool {
        self.start_filter.admits(opening) || self.start_filter.admits_short(opening as u8)
    }

    /// Adds each entry whose key begins in `text` at `at`.
    #[inline(always)]
    pub fn at_start(&self, text: &[u8], at: usize, found: &mut Vec<Candidate>) {
        self.probe(&self.start_filter, text, at, 0, found);
    }

    /// Adds each entry with an open start whose key begins in `text` at one of `places`, the last first.
    #[inline(always)]
    pub fn inside(&self, text: &[u8], mut places: Range<usize>, found: &mut Vec<Candidate>) {
        while let Some(at) = self.inner_filter.last_admitted(text, places.clone()) {
            self.probe(&self.inner_filter, text, at, ENTRY_OPEN_START, found);
            places.end = at;
        }
    }

    #[inline(always)]
    fn probe(&self, filter: &Filter<'_>, text: &[u8], at: usize, flags: u8, found: &mut Vec<Candidate>) {
        let window = window(text.get(at..).unwrap_or_default());
        if filter.admits(window) {
            self.search(key_hash(window, self.bucket_bits), text, at, flags, found);
        }
        if filter.admits_short(window as u8) {
            self.search(1 << self.bucket_bits, text, at, flags, found);
        }
    }

    /// Every key that is a prefix of the text sorts at or before it. So take the last such key: whether it fits or
    /// not, the others can only be prefixes of what it shares with the text, and the search goes on with that.
    #[inline(never)]
    fn search(&self, bucket: usize, text: &[u8], at: usize, flags: u8, found: &mut Vec<Candidate>) -> Option<()> {
        let &[first, end] = self.buckets.get(bucket..)?.first_chunk()?;
        let (first, mut end, mut text) = (first.get() as usize, end.get() as usize, text.get(at..)?);
        let (shortest, mut is_placed) = (if bucket >> self.bucket_bits == 0 { 3 } else { 0 }, false);
        let mut start = head(text, 8);
        while text.len() >= shortest {
            // What lies before a key that fits sorts at or before that key, and needs no search.
            if !is_placed {
                end = self.first_after(first, end, start, text)?;
            }
            end = end.checked_sub(1).filter(|last| *last >= first)?;
            let (header, rest) = self.key(end)?;
            let most = text.len().min(header.key_len.into());
            let mut shared = most.min((head(rest, 8) ^ start).leading_zeros() as usize / 8);
            while shared >= 8 && shared < most && rest.get(shared) == text.get(shared) {
                shared += 1;
            }
            is_placed = shared == header.key_len.into();
            if is_placed && header.flags & flags == flags {
                found.push(Candidate::new(end, at, header, rest));
            }
            if header.flags & ENTRY_SHORTEST != 0 {
                break;
            }
            (text, start) = (text.get(..shared)?, head(&start.to_be_bytes(), shared as u8));
        }
        None
    }

    /// The first of the entries `low..high` whose key sorts after `text`. Its head, `start`, mostly decides.
    #[inline(always)]
    fn first_after(&self, mut low: usize, mut high: usize, start: u64, text: &[u8]) -> Option<usize> {
        while low < high {
            let middle = (low + high) / 2;
            let (header, rest) = self.key(middle)?;
            let key = head(rest, header.key_len);
            if key < start || key == start && (header.key_len < 8 || rest.get(..header.key_len.into())? <= text) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(low)
    }
}
