//! Matches globs, whose only wildcard is `*`. An entry's key is one literal piece of it, and its tail the whole.

use alloc::vec::Vec;

use super::index::{Candidate, Entry, Index};
use super::lanes::last_position;
use super::matcher::Hit;
use super::words::Parts;
use crate::layout::ENTRY_FULL_ID;

/// Whether the whole of `text` fits.
pub fn fits(glob: &[u8], text: &[u8]) -> bool {
    let mut pieces = glob.split(|byte| *byte == b'*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let skip_past = |rest: &'_ [u8], from: usize, piece: &[u8]| {
        Some(from + rest.get(from..)?.windows(piece.len()).position(|window| window == piece)? + piece.len())
    };
    rest.strip_suffix(last).is_some_and(|rest| {
        pieces.filter(|piece| !piece.is_empty()).try_fold(0, |from, piece| skip_past(rest, from, piece)).is_some()
    })
}

/// Adds a hit for each entry whose key is in `text` and that `confirm` accepts, asking once for each.
pub fn find(
    index: &Index<'_>,
    text: &[u8],
    (candidates, numbers): &mut (Vec<Candidate>, Vec<u32>),
    confirm: &dyn Fn(&Entry<'_>) -> bool,
    hits: &mut Vec<Hit>,
) {
    candidates.clear();
    index.at_start(text, 0, candidates);
    if index.has_open_starts {
        index.inside(text, 1..text.len(), candidates);
    }
    if !candidates.is_empty() {
        numbers.clear();
        numbers.extend(candidates.iter().map(|candidate| candidate.entry));
        numbers.sort_unstable();
        numbers.dedup();
        let entries = numbers.iter().filter_map(|number| index.entry(*number as usize));
        hits.extend(entries.filter(confirm).map(|entry| Hit::new(&entry, 0, Parts::new(), true)));
    }
}

/// The part of a resource id after `:id/`, or all of it.
#[inline]
pub fn id_name(id: &str) -> &str {
    let name = last_position(id.as_bytes(), b'/').map_or(0, |slash| slash + 1);
    let has_prefix = id.as_bytes().get(..name).and_then(<[u8]>::last_chunk) == Some(b":id/");
    id.get(name..).filter(|_| has_prefix).unwrap_or(id)
}

/// Whether a resource id fits an entry of an `ids` set.
pub fn id_fits(entry: &Entry<'_>, id: &str) -> bool {
    fits(entry.tail, if entry.flags & ENTRY_FULL_ID == 0 { id_name(id) } else { id }.as_bytes())
}
