//! What a guard remembers of a run. Every part has a cap, so memory stays flat.

mod clock;
mod places;
mod recent;
mod saved;
mod tally;

use alloc::vec::Vec;

pub use clock::{Clock, Moment};
pub use places::Memory;
use recent::Recent;
pub use saved::{RestoreError, restore, save};
use tally::Tally;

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

#[derive(Clone)]
pub struct History {
    pub clock: Clock,
    pub here: Here,
    /// The most recent is the present one.
    screens: Recent<Memory>,
    apps: Recent<Memory>,
    /// The approvals of `once per day`, and their day.
    today: (i64, Memory),
    arrivals: u64,
    /// The arrival at which the run last found a new screen.
    last_discovery: u64,
    tallies: Vec<Tally>,
}

impl History {
    pub fn new(tables: &Tables<'_>) -> Self {
        let mut history = Self {
            clock: Clock::default(),
            here: Here::default(),
            screens: Recent::new(MOST_SCREENS),
            apps: Recent::new(MOST_APPS),
            today: (i64::MIN, Memory::default()),
            arrivals: 0,
            last_discovery: 0,
            tallies: Vec::new(),
        };
        history.adopt(tables);
        history
    }

    /// Fits it to a bundle, keeping the tallies that are unchanged and the approvals of rules that remain.
    pub fn adopt(&mut self, tables: &Tables<'_>) {
        // Reversed and searched from the end, so that an unchanged order costs one step for each.
        let mut old: Vec<_> = core::mem::take(&mut self.tallies).into_iter().rev().collect();
        let kept =
            |key: u64| old.iter().rposition(|tally| tally.key == key).map_or(Tally::new(key), |at| old.remove(at));
        self.tallies = tables.tallies.iter().map(|record| record.key.get()).map(kept).collect();
        for memory in self.screens.values_mut().chain(self.apps.values_mut()).chain([&mut self.today.1]) {
            memory.counts.retain(|(key, _)| self.tallies.iter().any(|tally| tally.key == *key));
            memory.approvals.retain(|key| tables.rules.iter().any(|rule| rule.key(tables) == *key));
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

    /// Whether a person has said yes to the rule within the scope of its `once`.
    pub fn is_approved(&self, rule: u64, scope: ScopeKind, moment: Moment) -> bool {
        let memory = match scope {
            ScopeKind::PerDay => Some(&self.today.1).filter(|_| moment.day() <= self.today.0),
            _ => self.place(scope).map(|(_, memory)| memory),
        };
        memory.is_some_and(|memory| memory.approvals.contains(&rule))
    }

    pub fn approve(&mut self, rule: u64, scope: ScopeKind, moment: Moment) {
        if moment.day() > self.today.0 {
            self.today = (moment.day(), Memory::default());
        }
        let memory = if scope == ScopeKind::PerDay { Some(&mut self.today.1) } else { self.place_mut(scope) };
        if let Some(memory) = memory.filter(|memory| !memory.approvals.contains(&rule)) {
            memory.approvals.push(rule);
        }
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

impl crate::layout::RuleRecord {
    /// What approvals know it by.
    pub(crate) fn key(&self, tables: &Tables<'_>) -> u64 {
        crate::hash::hash(self.name.of(tables.strings).unwrap_or_default())
    }
}

/// The bytes that history, log and typed tails take with every cap reached.
pub fn memory_bound(tables: &Tables<'_>) -> usize {
    let room = |items: usize| items.next_power_of_two().max(4);
    let approvals = tables.rules.iter().filter(|rule| rule.once != ScopeKind::Run as u8).count();
    let place = Recent::<Memory>::BYTES_PER_ITEM + room(tables.tallies.len()) * 16 + room(approvals) * 8;
    let screens = MOST_SCREENS.saturating_mul(place + places::BYTES_OF_MARKS);
    let tallies = tables.tallies.len().saturating_mul(Tally::MOST_BYTES);
    screens
        .saturating_add((MOST_APPS + 1).saturating_mul(place))
        .saturating_add(tallies)
        .saturating_add(crate::guard::MOST_BYTES)
}
