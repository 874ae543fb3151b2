//! What a guard remembers of a run. Every part has a cap, so memory stays flat.

mod approvals;
mod clock;
mod kept;
mod places;
mod recent;
mod saved;
mod sums;
mod tally;

use alloc::sync::Arc;
use alloc::vec::Vec;

pub use clock::{Clock, Moment};
pub use kept::Kept;
pub use places::Memory;
use recent::Recent;
pub use saved::{RestoreError, restore, save};
use tally::Tally;

use crate::Bundle;
use crate::bundle::Tables;
use crate::layout::{LoopKind, ScopeKind};

const MOST_SCREENS: usize = 4096;
const MOST_APPS: usize = 256;
/// A way back to a screen in more arrivals than this is a long cycle.
const LONGEST_CYCLE: u64 = 4;

/// The `here.*` of the present screen.
#[derive(Clone, Copy, Default)]
pub struct Here {
    pub visits: i64,
    pub repeats: i64,
    pub loop_kind: LoopKind,
}

/// What makes a ticket hold in this run alone, and only once.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub salt: [u8; 32],
    pub performed: u64,
    pub tasks: u64,
}

impl Run {
    /// A restored run, in a guard that was at `present`. Going back to its own past does not unspend a ticket.
    pub fn following(self, present: Self) -> Self {
        match self.salt {
            salt if salt == present.salt => {
                Self { salt, performed: self.performed.max(present.performed), tasks: self.tasks.max(present.tasks) }
            }
            salt if salt == [0; 32] => Self { salt: present.salt, ..self }.following(present),
            _ => self,
        }
    }
}

#[derive(Clone)]
pub struct History {
    pub run: Run,
    pub kept: Kept,
    pub clock: Clock,
    pub here: Here,
    /// The most recent is the present one.
    screens: Recent<Memory>,
    apps: Recent<Memory>,
    /// The approvals of `once per day`, and their day.
    today: (i64, Memory),
    /// The approvals of `once per task`.
    task: Memory,
    arrivals: u64,
    /// The arrival at which the run last found a new screen.
    last_discovery: u64,
    tallies: Vec<Tally>,
}

impl History {
    pub fn new(bundle: &Bundle) -> Self {
        let mut history = Self {
            run: Run::default(),
            kept: Kept::default(),
            task: Memory::default(),
            clock: Clock::default(),
            here: Here::default(),
            screens: Recent::new(MOST_SCREENS),
            apps: Recent::new(MOST_APPS),
            today: (i64::MIN, Memory::default()),
            arrivals: 0,
            last_discovery: 0,
            tallies: Vec::new(),
        };
        history.adopt(bundle, None);
        history
    }

    /// The key and the meaning of each rule that approvals may be for. They are not worked out until there is one.
    pub fn meanings(&self, bundle: &Bundle) -> Arc<Vec<(u64, u64)>> {
        let mut memories = self.screens.values().chain(self.apps.values()).chain([&self.today.1, &self.task]);
        if memories.all(|memory| memory.approvals.is_empty()) { Arc::default() } else { bundle.meanings() }
    }

    /// Fits it to a bundle, keeping the tallies and the approvals of rules that are unchanged.
    ///
    /// `earlier` is what the rules meant when the approvals were given. State of format 1 does not say.
    pub fn adopt(&mut self, bundle: &Bundle, earlier: Option<&[(u64, u64)]>) {
        // Reversed and searched from the end, so that an unchanged order costs one step for each.
        let mut old: Vec<_> = core::mem::take(&mut self.tallies).into_iter().rev().collect();
        let kept =
            |key: u64| old.iter().rposition(|tally| tally.key == key).map_or(Tally::new(key), |at| old.remove(at));
        self.tallies = bundle.tables().tallies.iter().map(|record| record.key.get()).map(kept).collect();
        let is_unchanged = |rule: &&(u64, u64)| earlier.is_none_or(|earlier| earlier.contains(rule));
        let unchanged: Vec<u64> = self.meanings(bundle).iter().filter(is_unchanged).map(|(key, _)| *key).collect();
        for memory in self.screens.values_mut().chain(self.apps.values_mut()).chain([&mut self.today.1, &mut self.task])
        {
            memory.counts.retain(|(key, _)| self.tallies.iter().any(|tally| tally.key == *key));
            memory.approvals.retain(|approval| unchanged.contains(&approval.rule));
        }
    }

    pub fn fingerprint(&self) -> Option<u64> {
        self.screens.newest().map(|(fingerprint, _)| fingerprint)
    }

    pub fn screen(&self) -> Option<&Memory> {
        self.screens.newest().map(|(_, memory)| memory)
    }

    pub fn screen_mut(&mut self) -> Option<&mut Memory> {
        self.screens.newest_mut()
    }

    pub fn screens_known(&self) -> usize {
        self.screens.len()
    }

    pub fn has_tried_any(&self) -> bool {
        self.screen().is_some_and(|screen| !screen.tried.is_empty())
    }

    /// Notes a visit.
    pub fn arrive(&mut self, app: u64, fingerprint: u64) {
        let forgotten = [self.apps.touch(app), self.screens.touch(fingerprint)];
        for (place, memory) in forgotten.into_iter().flatten() {
            for (key, count) in memory.counts {
                self.tallies.iter_mut().filter(|tally| tally.key == key).for_each(|tally| tally.overflow(place, count));
            }
        }
        self.arrivals = self.arrivals.saturating_add(1);
        let Some(screen) = self.screens.newest_mut() else { return };
        if screen.visits == 0 {
            self.last_discovery = self.arrivals;
        }
        let is_stuck = screen.last_arrival >= self.last_discovery;
        screen.repeats = if is_stuck { screen.repeats.saturating_add(1) } else { (screen.visits > 0).into() };
        screen.visits = screen.visits.saturating_add(1);
        let loop_kind = match self.arrivals.saturating_sub(screen.last_arrival) {
            _ if !is_stuck => LoopKind::None,
            0 | 1 => LoopKind::Direct,
            2..=LONGEST_CYCLE => LoopKind::Cycle,
            _ => LoopKind::Long,
        };
        screen.last_arrival = self.arrivals;
        self.here = Here { visits: screen.visits.into(), repeats: screen.repeats.into(), loop_kind };
    }

    fn place(&self, scope: ScopeKind) -> Option<(u64, &Memory)> {
        match scope {
            ScopeKind::PerScreen => self.screens.newest(),
            ScopeKind::PerApp => self.apps.newest(),
            _ => None,
        }
    }

    fn place_mut(&mut self, scope: ScopeKind) -> Option<&mut Memory> {
        match scope {
            ScopeKind::PerScreen => self.screens.newest_mut(),
            ScopeKind::PerApp => self.apps.newest_mut(),
            _ => None,
        }
    }
}

/// The bytes that history, log and typed tails take with every cap reached.
pub fn memory_bound(tables: &Tables<'_>) -> usize {
    let room = |items: usize| items.next_power_of_two().max(4);
    let approvals = tables.rules.iter().filter(|rule| rule.once != ScopeKind::Run as u8).count();
    let approvals = approvals + if tables.abouts.is_empty() { 0 } else { approvals::MOST_WITH_VALUES };
    let approvals = if approvals == 0 { 0 } else { room(approvals) * size_of::<approvals::Approval>() };
    let place = Recent::<Memory>::BYTES_PER_ITEM + room(tables.tallies.len()) * 16 + approvals;
    let screens = MOST_SCREENS.saturating_mul(place + places::BYTES_OF_MARKS);
    let tallies = tables.tallies.len().saturating_mul(Tally::MOST_BYTES);
    screens
        .saturating_add((MOST_APPS + 2).saturating_mul(place))
        .saturating_add(tallies)
        .saturating_add(if tables.memories.is_empty() { 0 } else { kept::MOST_BYTES })
        .saturating_add(crate::guard::MOST_BYTES)
}
