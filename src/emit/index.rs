//! Lays entries out as an index: filters, hash buckets and sorted keys.

use std::collections::HashSet;

use policy_runtime::layout::{
    ENTRY_ACCENTS, ENTRY_OPEN_START, ENTRY_SHORTEST, ENTRY_TAIL, ENTRY_WIDE_SET, EntryHeader, INDEX_BLOCK, IndexHeader,
    filter_byte, key_hash,
};
use zerocopy::IntoBytes;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub key: Vec<u8>,
    pub tail: Vec<u8>,
    pub set: u16,
    pub pack: u8,
    pub flags: u8,
    pub accents: u8,
    /// From [`patch`].
    pub patch: Vec<u8>,
}

/// What turns `spelled` into `written`; mostly an accent or two.
pub fn patch(spelled: &[u8], written: &[u8]) -> Vec<u8> {
    if spelled == written {
        return Vec::new();
    }
    let start = spelled.iter().zip(written).take(255).take_while(|(a, b)| a == b).count();
    let end =
        spelled[start..].iter().rev().zip(written[start..].iter().rev()).take(255).take_while(|(a, b)| a == b).count();
    [&[start as u8, end as u8], &written[start..written.len() - end]].concat()
}

fn window(bytes: &[u8]) -> u64 {
    bytes.iter().take(3).rfold(0, |window, byte| window << 8 | u64::from(*byte))
}

/// The bits of every text that starts with one of the keys. It has 8 KiB at most, to stay in the fastest cache,
/// until there are more keys than that can tell apart.
fn filter(keys: &[&[u8]]) -> Vec<u8> {
    // Keys that start alike set the same bit, and phrases often do.
    let starts: HashSet<_> = keys.iter().map(|key| (window(key), key.get(filter_byte(key[0])))).collect();
    let log = starts.len().next_power_of_two().ilog2() as u8;
    let bits = if keys.is_empty() { 0 } else { (log + 2).clamp(10, 13).max(log.saturating_sub(1)) };
    let mut filter = vec![0; 1 << bits];
    for key in keys {
        filter[key_hash(window(key), bits)] |= key.get(filter_byte(key[0])).map_or(0xFF, |byte| 1 << (byte & 7));
    }
    filter
}

fn write(entry: &Entry, records: &mut Vec<u8>) {
    let Entry { key, tail, pack, .. } = entry;
    let [set, set_high] = entry.set.to_le_bytes();
    let flags =
        entry.flags | if tail.is_empty() { 0 } else { ENTRY_TAIL } | if set_high == 0 { 0 } else { ENTRY_WIDE_SET };
    let byte_if = |flag: u8, byte: u8| (flags & flag != 0).then_some(byte);
    records.extend(EntryHeader { key_len: key.len() as u8, flags, pack: *pack, set }.as_bytes());
    records.extend(key);
    records.extend(byte_if(ENTRY_WIDE_SET, set_high).into_iter().chain(byte_if(ENTRY_TAIL, tail.len() as u8)));
    records.extend(tail);
    records.extend(byte_if(ENTRY_ACCENTS, entry.accents));
    records.extend(&entry.patch);
}

pub fn index(mut entries: Vec<Entry>) -> Vec<u8> {
    let log = entries.len().next_power_of_two().ilog2() as u8;
    let bucket_bits = log.saturating_sub(3).max(log.min(6));
    let bucket =
        |entry: &Entry| if entry.key.len() < 3 { 1 << bucket_bits } else { key_hash(window(&entry.key), bucket_bits) };
    // One sort of whole entries would miss the cache at each comparison.
    entries.sort_by_cached_key(bucket);
    entries.chunk_by_mut(|a, b| bucket(a) == bucket(b)).for_each(<[Entry]>::sort_unstable);
    entries.dedup();
    let mut shortest: Option<(usize, Vec<u8>)> = None;
    for entry in &mut entries {
        if !shortest.as_ref().is_some_and(|(own, key)| *own == bucket(entry) && entry.key.starts_with(key)) {
            shortest = Some((bucket(entry), entry.key.clone()));
            entry.flags |= ENTRY_SHORTEST;
        }
    }

    let (mut short_keys, mut offsets, mut records) = ([[0; 32]; 2], vec![0], Vec::new());
    for entry in &entries {
        for firsts in short_keys.iter_mut().take(if entry.flags & ENTRY_OPEN_START == 0 { 1 } else { 2 }) {
            match entry.key[..] {
                [] => firsts.fill(0xFF),
                [first] | [first, _] => firsts[usize::from(first >> 3)] |= 1 << (first & 7),
                _ => {}
            }
        }
        write(entry, &mut records);
        offsets.push(records.len());
    }
    let filters = [0, ENTRY_OPEN_START].map(|flag| {
        let filtered = entries.iter().filter(|entry| entry.flags & flag == flag && entry.key.len() >= 3);
        filter(&filtered.map(|entry| entry.key.as_slice()).collect::<Vec<_>>())
    });
    let filter_bits = [0, 1].map(|which| filters[which].len().ilog2() as u8);
    let header = IndexHeader { filter_bits, bucket_bits, entries: (entries.len() as u32).into(), short_keys };
    let homes: Vec<_> = entries.iter().map(bucket).collect();
    let buckets = (0..(1 << bucket_bits) + 2).map(|number| homes.partition_point(|home| *home < number));
    let blocks = offsets.chunks(INDEX_BLOCK);
    let numbers = buckets.chain(blocks.clone().map(|block| block[0])).flat_map(|number| (number as u32).to_le_bytes());
    let steps = blocks.flat_map(|block| block.iter().flat_map(|offset| ((offset - block[0]) as u16).to_le_bytes()));
    [header.as_bytes(), &filters[0], &filters[1], &Vec::from_iter(numbers.chain(steps)), &records].concat()
}
