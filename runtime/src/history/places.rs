//! What is remembered about one screen or one app.

use alloc::vec::Vec;

use super::approvals::Approval;

pub const MOST_MARKS: usize = 256;
pub const MOST_SCROLLS: usize = 16;
pub const BYTES_OF_MARKS: usize = 2 * MOST_MARKS * size_of::<u32>() + MOST_SCROLLS * size_of::<(u32, u32)>();

/// A set of controls. Once full it holds them all, so that a crawler on an endless list comes to an end.
#[derive(Clone, Default)]
pub struct Marks(pub(super) Vec<u32>);

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_MARKS
    }

    pub fn contains(&self, control: u32) -> bool {
        self.is_full() || self.0.binary_search(&control).is_ok()
    }

    /// Whether it was not there, or may not have been.
    pub fn insert(&mut self, control: u32) -> bool {
        let Err(place) = self.0.binary_search(&control) else { return false };
        if !self.is_full() {
            self.0.insert(place, control);
        }
        true
    }
}

#[derive(Clone, Default)]
pub struct Memory {
    pub(super) visits: u32,
    pub(super) repeats: u32,
    pub(super) last_arrival: u64,
    /// By the keys of tallies.
    pub(super) counts: Vec<(u64, i64)>,
    pub(super) approvals: Vec<Approval>,
    /// For a list and a direction, what the last scroll brought.
    pub(super) scrolls: Vec<(u32, u32)>,
    pub tried: Marks,
    pub skipped: Marks,
}

impl Memory {
    pub fn new_nodes(&self, scroll: u32) -> Option<i64> {
        self.scrolls.iter().find(|(key, _)| *key == scroll).map(|(_, count)| i64::from(*count))
    }

    pub fn note_scroll(&mut self, scroll: u32, new_nodes: u32) {
        self.scrolls.retain(|(key, _)| *key != scroll);
        if self.scrolls.len() >= MOST_SCROLLS {
            self.scrolls.remove(0);
        }
        self.scrolls.push((scroll, new_nodes));
    }

    pub(super) fn count(&self, tally: u64) -> Option<i64> {
        self.counts.iter().find(|(key, _)| *key == tally).map(|(_, count)| *count)
    }

    pub(super) fn set_count(&mut self, tally: u64, count: i64) {
        self.counts.retain(|(key, _)| *key != tally);
        self.counts.push((tally, count));
    }
}
