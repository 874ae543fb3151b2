//! Finds every key that starts at a place in a text.
//!
//! A filter on the first bytes turns almost every place away with one load, however many keys there are.
//! The rest search one hash bucket of sorted keys.

use alloc::string::String;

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
    /// Empty if there are none.
    short_keys: &'a [u8],
}

impl<'a> Filter<'a> {
    fn read(bits: u8, short_keys: &'a [u8; 32], bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let short_keys = if *short_keys == [0; 32] { &[] } else { short_keys.as_slice() };
        let (bytes, rest) = bytes.split_at_checked(1 << Some(bits).filter(|bits| *bits <= 24)?)?;
        Some((Self { bits, bytes, short_keys }, rest))
    }

    #[inline(always)]
    fn admits_short(self, first: u8) -> bool {
        self.short_keys.get(usize::from(first >> 3)).is_some_and(|bits| bits >> (first & 7) & 1 == 1)
    }

    #[inline(always)]
    fn admits(self, window: u64) -> bool {
        let bit = window >> (8 * filter_byte(window as u8)) & 7;
        self.bytes.get(key_hash(window, self.bits)).is_some_and(|bits| u32::from(*bits) >> bit & 1 == 1)
    }

    /// The last of the offsets `1..end` in `text` at which a key may start.
    #[inline]
    fn last_admitted(&self, text: &[u8], end: usize) -> Option<usize> {
        let (mut bytes, after) = text.split_at_checked(end)?;
        let mut window = window(after);
        while let [before @ .., byte] = bytes {
            window = window << 8 | u64::from(*byte);
            if self.admits(window) || self.admits_short(*byte) {
                return Some(before.len()).filter(|at| *at > 0);
            }
            bytes = before;
        }
        None
    }
}

#[derive(Clone, Copy, Default)]
pub struct Index<'a> {
    bucket_bits: u8,
    has_open_starts: bool,
    start_filter: Filter<'a>,
    inner_filter: Filter<'a>,
    buckets: &'a [U32],
    blocks: &'a [U32],
    offsets: &'a [U16],
    entries: &'a [u8],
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

/// How many bytes two texts start with alike.
#[inline]
fn shared_len(a: &[u8], b: &[u8]) -> usize {
    match ((window(a) ^ window(b)).trailing_zeros() / 8) as usize {
        8 => a.iter().zip(b).take_while(|(a, b)| a == b).count(),
        shared => shared.min(a.len()).min(b.len()),
    }
}

#[inline(always)]
fn within(block: U32, offset: U16) -> usize {
    block.get().saturating_add(offset.get().into()) as usize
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
        let has_open_starts = inner_bits > 0 || !inner_filter.short_keys.is_empty();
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

    pub fn entry(&self, number: usize) -> Option<Entry<'a>> {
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

    /// An entry's header, and its key with whatever follows it.
    #[inline(always)]
    fn key(&self, number: usize) -> Option<(&'a EntryHeader, &'a [u8])> {
        EntryHeader::ref_from_prefix(self.entries.get(self.offset(number)?..)?).ok()
    }

    /// Reports each entry whose key `text` starts with.
    #[inline]
    pub fn at_start(&self, text: &[u8], found: &mut impl FnMut(Entry<'a>)) {
        self.probe(self.start_filter, window(text), text, found);
    }

    /// Reports each entry with an open start whose key begins in `text` at one of the offsets `1..len`.
    #[inline]
    pub fn inside(&self, text: &[u8], len: usize, found: &mut impl FnMut(usize, Entry<'a>)) {
        if !self.has_open_starts {
            return;
        }
        let mut end = len;
        while let Some(at) = self.inner_filter.last_admitted(text, end) {
            let rest = text.get(at..).unwrap_or_default();
            self.probe(self.inner_filter, window(rest), rest, &mut |entry| {
                if entry.flags & ENTRY_OPEN_START != 0 {
                    found(at, entry);
                }
            });
            end = at;
        }
    }

    #[inline(always)]
    fn probe(&self, filter: Filter<'_>, window: u64, text: &[u8], found: &mut impl FnMut(Entry<'a>)) {
        if filter.admits(window) {
            self.search(key_hash(window, self.bucket_bits), text, found);
        }
        if filter.admits_short(window as u8) {
            self.search(1 << self.bucket_bits, text, found);
        }
    }

    /// Every key that is a prefix of `text` sorts at or before it. So take the last such key: whether it fits or
    /// not, the others can only be prefixes of what it shares with the text, and the search goes on with that.
    #[inline(never)]
    fn search(&self, bucket: usize, mut text: &[u8], found: &mut dyn FnMut(Entry<'a>)) -> Option<()> {
        let first = self.buckets.get(bucket)?.get() as usize;
        let mut end = self.buckets.get(bucket + 1)?.get() as usize;
        let (shortest, mut is_placed) = (if bucket >> self.bucket_bits == 0 { 3 } else { 0 }, false);
        while text.len() >= shortest {
            // What lies before a key that fits sorts at or before that key, and needs no search.
            if !is_placed {
                end = self.first_after(first, end, text)?;
            }
            end = end.checked_sub(1).filter(|last| *last >= first)?;
            let (header, rest) = self.key(end)?;
            let key = rest.get(..header.key_len.into())?;
            let shared = shared_len(key, text);
            is_placed = shared == key.len();
            if is_placed {
                found(self.entry(end)?);
            }
            if header.flags & ENTRY_SHORTEST != 0 {
                break;
            }
            text = text.get(..shared)?;
        }
        None
    }

    /// The first of the entries `low..high` whose key sorts after `text`. Eight bytes mostly decide.
    #[inline(always)]
    fn first_after(&self, mut low: usize, mut high: usize, text: &[u8]) -> Option<usize> {
        let start = window(text).swap_bytes();
        while low < high {
            let middle = low + (high - low) / 2;
            let (header, rest) = self.key(middle)?;
            let beyond_key = u64::MAX.checked_shr(8 * u32::from(header.key_len)).unwrap_or(0);
            let key = window(rest).swap_bytes() & !beyond_key;
            if key < start || key == start && rest.get(..header.key_len.into())? <= text {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(low)
    }
}
