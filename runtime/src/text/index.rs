//! Finds every key that starts at a place in a text.
//!
//! A filter on the first bytes turns almost every place away with one load, however many keys there are.
//! The rest search one hash bucket of sorted keys.

use zerocopy::FromBytes;

use crate::layout::{ENTRY_ACCENTS, ENTRY_OPEN_START, EntryHeader, IndexHeader, U32, filter_byte, key_hash};

#[derive(Clone, Copy, Default)]
pub struct Index<'a> {
    filter_bits: u8,
    bucket_bits: u8,
    short_keys: &'a [u8],
    start_filter: &'a [u8],
    inner_filter: &'a [u8],
    buckets: &'a [U32],
    offsets: &'a [U32],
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
    pub written: &'a [u8],
}

/// Up to eight bytes from the start of `text`, the first lowest.
#[inline(always)]
fn window(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => text.iter().rfold(0, |window, byte| window << 8 | u64::from(*byte)),
    }
}

impl<'a> Index<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = IndexHeader::ref_from_prefix(bytes).ok()?;
        let IndexHeader { filter_bits, bucket_bits, .. } = *header;
        if filter_bits > 24 || bucket_bits > 24 {
            return None;
        }
        let (start_filter, rest) = rest.split_at_checked(1 << filter_bits)?;
        let (inner_filter, rest) = rest.split_at_checked(1 << filter_bits)?;
        let (buckets, rest) = <[U32]>::ref_from_prefix_with_elems(rest, (1 << bucket_bits) + 2).ok()?;
        let count = (header.entries.get() as usize).checked_add(1)?;
        let (offsets, entries) = <[U32]>::ref_from_prefix_with_elems(rest, count).ok()?;
        let short_keys = &header.short_keys;
        Some(Self { filter_bits, bucket_bits, short_keys, start_filter, inner_filter, buckets, offsets, entries })
    }

    /// Whether buckets and entries lie in order, inside their tables.
    pub fn is_well_formed(&self) -> bool {
        let ascends_to = |numbers: &[U32], end: usize| {
            let pairs = numbers.iter().zip(numbers.iter().skip(1));
            pairs.fold(true, |sorted, (a, b)| sorted & (a.get() <= b.get()))
                && numbers.last().is_some_and(|last| last.get() as usize == end)
        };
        ascends_to(self.buckets, self.len()) && ascends_to(self.offsets, self.entries.len())
    }

    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    pub fn entry(&self, number: usize) -> Option<Entry<'a>> {
        let (start, end) = (self.offsets.get(number)?.get(), self.offsets.get(number + 1)?.get());
        let (header, rest) = EntryHeader::ref_from_prefix(self.entries.get(start as usize..end as usize)?).ok()?;
        let (key, rest) = rest.split_at_checked(header.key_len.into())?;
        let (tail, rest) = rest.split_at_checked(header.tail_len.into())?;
        let (accents, written) = rest.split_at_checked((header.flags & ENTRY_ACCENTS != 0).into())?;
        let EntryHeader { flags, pack, set, .. } = *header;
        let accents = accents.first().copied();
        Some(Entry { number: number as u32, flags, pack, set: set.get(), key, tail, accents, written })
    }

    #[inline]
    fn key(&self, number: usize) -> Option<&'a [u8]> {
        let entry = self.entries.get(self.offsets.get(number)?.get() as usize..)?;
        entry.get(size_of::<EntryHeader>()..)?.get(..usize::from(*entry.first()?))
    }

    /// Reports each entry whose key `text` starts with.
    #[inline]
    pub fn at_start(&self, text: &[u8], found: &mut impl FnMut(Entry<'a>)) {
        self.probe(self.start_filter, window(text), text, found);
    }

    /// Reports each entry with an open start whose key begins in `text` at one of the offsets `1..len`.
    #[inline]
    pub fn inside(&self, text: &[u8], len: usize, found: &mut impl FnMut(usize, Entry<'a>)) {
        let mut window = window(text);
        for at in 1..len {
            window = window >> 8 | u64::from(text.get(at + 7).copied().unwrap_or(0)) << 56;
            self.probe(self.inner_filter, window, text.get(at..).unwrap_or_default(), &mut |entry| {
                if entry.flags & ENTRY_OPEN_START != 0 {
                    found(at, entry);
                }
            });
        }
    }

    #[inline(always)]
    fn probe(&self, filter: &[u8], window: u64, text: &[u8], found: &mut impl FnMut(Entry<'a>)) {
        let first = window as u8;
        let bit = window >> (8 * filter_byte(first)) & 7;
        if filter.get(key_hash(window, self.filter_bits)).is_some_and(|bits| bits >> bit & 1 == 1) {
            self.search(key_hash(window, self.bucket_bits), text, found);
            if self.short_keys.get(usize::from(first >> 3)).is_some_and(|bits| bits >> (first & 7) & 1 == 1) {
                self.search(1 << self.bucket_bits, text, found);
            }
        }
    }

    /// Every key that is a prefix of `text` sorts at or before it. So take the last such key: whether it fits or
    /// not, the others can only be prefixes of what it shares with the text, and the search goes on with that.
    #[inline(never)]
    fn search(&self, bucket: usize, mut text: &[u8], found: &mut impl FnMut(Entry<'a>)) -> Option<()> {
        let first = self.buckets.get(bucket)?.get() as usize;
        let mut end = self.buckets.get(bucket + 1)?.get() as usize;
        loop {
            let (mut low, mut last) = (first, None);
            while low < end {
                let middle = low + (end - low) / 2;
                let key = self.key(middle)?;
                let shared = key.iter().zip(text).take_while(|(a, b)| a == b).count();
                if key.get(shared) <= text.get(shared) {
                    (low, last) = (middle + 1, Some((shared, shared == key.len())));
                } else {
                    end = middle;
                }
            }
            let (shared, is_prefix) = last?;
            end -= 1;
            if is_prefix {
                found(self.entry(end)?);
            }
            text = text.get(..shared)?;
        }
    }
}
