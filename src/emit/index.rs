//! Lays entries out as an index: filters, hash buckets and sorted keys.

use policy_runtime::layout::{ENTRY_ACCENTS, ENTRY_OPEN_START, EntryHeader, IndexHeader, filter_byte, key_hash};
use zerocopy::IntoBytes;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub key: Vec<u8>,
    pub tail: Vec<u8>,
    pub set: u16,
    pub pack: u8,
    pub flags: u8,
    pub accents: u8,
    pub written: String,
}

fn window(bytes: &[u8]) -> u64 {
    bytes.iter().take(3).rfold(0, |window, byte| window << 8 | u64::from(*byte))
}

/// Sets the bits of every text that starts with `key`.
fn admit(filter: &mut [u8], bits: u8, key: &[u8]) {
    let Some(first) = key.first() else { return filter.fill(0xFF) };
    let mask = key.get(filter_byte(*first)).map_or(0xFF, |byte| 1 << (byte & 7));
    // A shorter key stands for every way of making it three bytes long.
    let missing = 3usize.saturating_sub(key.len());
    for rest in 0..1u64 << (8 * missing) {
        filter[key_hash(window(key) | rest << (8 * (3 - missing)), bits)] |= mask;
    }
}

pub fn index(mut entries: Vec<Entry>) -> Vec<u8> {
    let log = entries.len().next_power_of_two().ilog2() as u8;
    let has_short_keys = entries.iter().any(|entry| entry.key.len() < 3);
    let filter_bits = if entries.is_empty() {
        0
    } else {
        (log + 3).clamp(if has_short_keys { 11 } else { 8 }, 13).max(log - log.min(1))
    };
    let bucket_bits = log.saturating_sub(3).max(log.min(6));
    let bucket =
        |entry: &Entry| if entry.key.len() < 3 { 1 << bucket_bits } else { key_hash(window(&entry.key), bucket_bits) };
    entries.sort_by(|a, b| (bucket(a), a).cmp(&(bucket(b), b)));
    entries.dedup();

    let mut header =
        IndexHeader { filter_bits, bucket_bits, entries: (entries.len() as u32).into(), short_keys: [0; 32] };
    let (mut start_filter, mut inner_filter) = (vec![0; 1 << filter_bits], vec![0; 1 << filter_bits]);
    let (mut offsets, mut records) = (vec![0], Vec::new());
    for entry in &entries {
        admit(&mut start_filter, filter_bits, &entry.key);
        if entry.flags & ENTRY_OPEN_START != 0 {
            admit(&mut inner_filter, filter_bits, &entry.key);
        }
        match entry.key[..] {
            [] => header.short_keys.fill(0xFF),
            [first] | [first, _] => header.short_keys[usize::from(first >> 3)] |= 1 << (first & 7),
            _ => {}
        }
        let Entry { key, tail, set, pack, flags, .. } = entry;
        let (key_len, tail_len) = (key.len() as u8, tail.len() as u8);
        records.extend(EntryHeader { key_len, tail_len, flags: *flags, pack: *pack, set: (*set).into() }.as_bytes());
        records.extend(key.iter().chain(tail));
        records.extend((flags & ENTRY_ACCENTS != 0).then_some(entry.accents));
        records.extend(entry.written.bytes());
        offsets.push(records.len());
    }
    let buckets = (0..(1 << bucket_bits) + 2).map(|number| entries.partition_point(|entry| bucket(entry) < number));
    let numbers: Vec<u8> = buckets.chain(offsets).flat_map(|number| (number as u32).to_le_bytes()).collect();
    [header.as_bytes(), &start_filter, &inner_filter, &numbers, &records].concat()
}
