//! Which of a machine's results are up to date.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::steps::{KNOWN, PENDING, Phase, Reader, State, Steps, ZERO};

#[derive(Default)]
pub struct Progress {
    pub steps: Arc<Steps>,
    states: Vec<State>,
    /// The results that hold for a moment, and those that hold for a target.
    passing: [Vec<u32>; 2],
    /// The operations that were worked out and read the target.
    pub probes: Vec<u32>,
    /// The states once the capture's text had been matched.
    start: Vec<State>,
    /// The operations that were woken, and whose readers have yet to be.
    woken: Vec<u32>,
}

impl Progress {
    /// With room for every operation, so that no question allocates.
    pub fn new(steps: Arc<Steps>) -> Self {
        let len = steps.steps.len();
        let [moment, target, probes, woken] = [len; 4].map(Vec::with_capacity);
        Self { steps, passing: [moment, target], probes, woken, ..Self::default() }
    }

    #[inline(always)]
    pub fn state(&self, op: u32) -> State {
        self.states.get(op as usize).copied().unwrap_or(ZERO)
    }

    #[inline(always)]
    fn set(&mut self, op: usize, state: State) {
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

    /// All that rests on a word or a flag is zero until the screen turns out to have it, and that is most of a policy.
    pub fn start_capture(&mut self, flags_shown: u16) {
        self.forget(Phase::Moment);
        self.states.clone_from(&self.steps.initial);
        for at in 0..self.steps.flags.len() {
            if let Some(&(op, _)) = self.steps.flags.get(at).filter(|(_, bit)| flags_shown & bit != 0) {
                self.wake(op, PENDING);
            }
        }
    }

    /// Notes that a match or a flag is on the screen.
    #[inline(always)]
    pub fn wake(&mut self, op: u32, state: State) {
        if self.state(op) == ZERO {
            self.set(op as usize, state);
            self.wake_readers(op);
        }
    }

    #[inline(never)]
    fn wake_readers(&mut self, op: u32) {
        let (states, steps, mut next) = (self.states.as_mut_slice(), &*self.steps, Some(op));
        while let Some(op) = next.take().or_else(|| self.woken.pop()) {
            for &Reader { op, also } in steps.readers_of(op) {
                if states.get(also as usize) == Some(&ZERO) {
                    continue;
                }
                if let Some(state @ &mut ZERO) = states.get_mut(op as usize) {
                    *state = PENDING;
                    if let Some(other) = next.replace(op) {
                        self.woken.push(other);
                    }
                }
            }
        }
    }

    /// Makes the present states those that [`Progress::forget_all`] goes back to.
    pub fn keep_as_start(&mut self) {
        self.start.clone_from(&self.states);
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
        self.states.clone_from(&self.start);
    }
}
