//! Taps that lead nowhere: those that change nothing, and those that only switch between the same few states.

use tinyvec::ArrayVec;

const MOST_STATES: usize = 12;

/// The states of the present screen in which the last taps were made, the latest last. It is never saved.
#[derive(Default)]
pub struct TappedStates(ArrayVec<[u64; MOST_STATES]>);

impl TappedStates {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes a tap, and says whether it led nowhere. Going back to a state once is a change of mind, not a loop.
    pub fn note_tap(&mut self, before: u64, after: u64) -> bool {
        if self.0.len() == MOST_STATES {
            self.0.remove(0);
        }
        self.0.push(before);
        after == before || self.0.iter().filter(|state| **state == after).count() >= 2
    }
}
