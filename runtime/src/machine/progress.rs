//! Which of a machine's results are up to date.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::steps::{KNOWN, PENDING, Phase, State, Steps, ZERO};

/// Ends a chain.
pub const END: u32 = u32::MAX;

#[derive(Default)]
pub struct Progress {
    pub steps: Arc<Steps>,
    states: Vec<State>,
    /// For an operation that is being worked out, the one that waits for it; afterwards, the one of its phase that was
    /// worked out before it. Recursion instead would let a bundle overflow the stack.
    links: Vec<u32>,
    /// For each phase, the operation that was worked out last.
    latest: [u32; 3],
    /// The operations that were worked out and read the target.
    pub probes: Vec<u32>,
    /// The states before and after the last `rule_out`. A screen that changes a little mostly keeps its matches.
    ruled_out: [Vec<State>; 2],
}

impl Progress {
    /// With room for every operation, so that no question allocates.
    pub fn new(steps: Arc<Steps>) -> Self {
        let len = steps.steps.len();
        Self { steps, links: vec![END; len], probes: Vec::with_capacity(len), ..Self::default() }
    }

    #[inline(always)]
    pub fn state(&self, op: u32) -> State {
        self.states.get(op as usize).copied().unwrap_or(ZERO)
    }

    #[inline(always)]
    pub fn set(&mut self, op: usize, state: State) {
        if let Some(known) = self.states.get_mut(op) {
            *known = state;
        }
    }

    /// Starts on an operand for the operation that waits, or for `END`.
    #[inline(always)]
    pub fn descend(&mut self, operand: u32, waiting: u32) {
        if let Some(link) = self.links.get_mut(operand as usize) {
            *link = waiting;
        }
    }

    /// Notes a result, and returns the operation that waited for it.
    #[inline(always)]
    pub fn finish(&mut self, op: u32, phase: Phase, is_zero: bool) -> Option<u32> {
        self.set(op as usize, if is_zero { ZERO } else { KNOWN });
        let earlier = core::mem::replace(self.latest.get_mut(phase as usize)?, op);
        Some(core::mem::replace(self.links.get_mut(op as usize)?, earlier))
    }

    pub fn start_capture(&mut self) {
        self.latest = [END; 3];
        self.probes.clear();
        self.states.clone_from(&self.steps.initial);
    }

    /// Settles all that rests on a word or a flag which the screen lacks, and that is most of a policy.
    pub fn rule_out(&mut self, flags_shown: u16) {
        let [before, after] = &mut self.ruled_out;
        for (op, _) in self.steps.flags.iter().filter(|(_, bit)| flags_shown & bit == 0) {
            self.states.get_mut(*op as usize).into_iter().for_each(|state| *state = ZERO);
        }
        if *before == self.states {
            return self.states.clone_from(after);
        }
        before.clone_from(&self.states);
        let states = self.states.as_mut_slice();
        // Masking by a power of two spares this loop its bounds checks.
        let Some(mask) = states.len().checked_sub(1) else { return };
        for dependent in &self.steps.dependents {
            let [a, b] = dependent.on;
            let (Some(&a), Some(&b)) = (states.get(a as usize & mask), states.get(b as usize & mask)) else { break };
            let Some(state) = states.get_mut(dependent.op as usize & mask) else { break };
            *state = if (a & KNOWN) + (b & KNOWN) < dependent.least { ZERO } else { PENDING };
        }
        after.clone_from(&self.states);
    }

    /// Forgets the results of a phase and of those after it.
    pub fn forget(&mut self, phase: Phase) {
        for latest in self.latest.get_mut(phase as usize..).unwrap_or_default() {
            while let (Some(state), Some(link)) =
                (self.states.get_mut(*latest as usize), self.links.get(*latest as usize))
            {
                (*state, *latest) = (PENDING, *link);
            }
        }
        self.probes.clear();
    }
}
