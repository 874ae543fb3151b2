//! Which of a machine's results are up to date.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::steps::{KNOWN, PENDING, Phase, State, Steps, ZERO};

#[derive(Default)]
pub struct Progress {
    pub steps: Arc<Steps>,
    states: Vec<State>,
    /// The results that hold for a moment, and those that hold for a target.
    passing: [Vec<u32>; 2],
    /// The operations that were worked out and read the target.
    pub probes: Vec<u32>,
    /// The states before and after the last `rule_out`. A screen that changes a little mostly keeps its matches.
    ruled_out: [Vec<State>; 2],
}

impl Progress {
    /// With room for every operation, so that no question allocates.
    pub fn new(steps: Arc<Steps>) -> Self {
        let len = steps.steps.len();
        let [moment, target, probes] = [len; 3].map(Vec::with_capacity);
        Self { steps, passing: [moment, target], probes, ..Self::default() }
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

    /// Notes a result.
    #[inline(always)]
    pub fn finish(&mut self, op: u32, phase: Phase, is_zero: bool) -> State {
        let state = if is_zero { ZERO } else { KNOWN };
        self.set(op as usize, state);
        if let Some(passing) = self.passing.get_mut((phase as usize).wrapping_sub(1)) {
            passing.push(op);
        }
        state
    }

    pub fn start_capture(&mut self) {
        self.forget(Phase::Moment);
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

    /// Forgets the results of the moment and its targets, or of the target alone.
    #[inline]
    pub fn forget(&mut self, phase: Phase) {
        for passing in self.passing.get_mut(usize::from(phase == Phase::Target)..).unwrap_or_default() {
            for op in passing.iter() {
                if let Some(state) = self.states.get_mut(*op as usize) {
                    *state = PENDING;
                }
            }
            passing.clear();
        }
        self.probes.clear();
    }

    /// Forgets all but the capture's matches.
    pub fn forget_all(&mut self) {
        self.forget(Phase::Moment);
        self.states.clone_from(&self.ruled_out[1]);
    }
}
