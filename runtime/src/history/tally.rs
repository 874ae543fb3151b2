//! Counters and timers. Both add amounts within a scope: one for each event, or the milliseconds that passed.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{History, Memory, Moment};
use crate::bundle::Tables;
use crate::layout::{ScopeKind, TallyRecord};
use crate::machine::{Context, Registers};

pub const MOST_RECENT: usize = 1024;
pub const OVERFLOW_SLOTS: usize = 1024;

#[derive(Clone, Default)]
pub struct Tally {
    pub key: u64,
    /// For the scopes that have one total. With `within`, the sum of `recent`.
    pub total: i64,
    /// The day that a `per day` total is for.
    pub day: i64,
    /// When it last counted, on the run's clock.
    pub last: Option<i64>,
    pub running: bool,
    /// For `within`: when each amount ended, and the amount.
    pub recent: VecDeque<(i64, i64)>,
    /// The highest counts of forgotten screens or apps, by a part of their key. One that returns starts from there.
    pub forgotten: Vec<i64>,
}

/// A tally's value, which grows by `rate` each millisecond for at least `lasts`.
pub struct Reading {
    pub value: i64,
    pub rate: i64,
    pub lasts: i64,
}

impl Tally {
    pub const MOST_BYTES: usize = size_of::<Self>() + MOST_RECENT * 16 + OVERFLOW_SLOTS * 8;

    pub fn new(key: u64) -> Self {
        Self { key, day: i64::MIN, ..Self::default() }
    }

    pub fn overflow(&mut self, place: u64, count: i64) {
        self.forgotten.resize(OVERFLOW_SLOTS, 0);
        if let Some(slot) = self.forgotten.get_mut(overflow_slot(place)) {
            *slot = count.max(*slot);
        }
    }

    fn within(&self, is_timer: bool, window: i64, now: i64, pending: i64) -> Reading {
        let from = now.saturating_sub(window);
        let expired = self.recent.iter().take_while(|(end, _)| *end <= from);
        let (gone, amount) =
            expired.fold((0, 0i64), |(gone, sum), (_, amount)| (gone + 1, sum.saturating_add(*amount)));
        let (value, oldest) = (self.total.saturating_sub(amount), self.recent.get(gone));
        if !is_timer {
            return Reading { value, rate: 0, lasts: oldest.map_or(i64::MAX, |(end, _)| end.saturating_sub(from)) };
        }
        // The oldest stretch may be partly out of the window already.
        let (end, length) = oldest.copied().unwrap_or((now, pending));
        let outside = from.saturating_sub(end.saturating_sub(length));
        let value = value.saturating_add(pending).saturating_sub(outside.max(0));
        match (length, outside) {
            (0, _) => Reading { value, rate: self.running.into(), lasts: if self.running { window } else { i64::MAX } },
            (_, 0..) => Reading { value, rate: i64::from(self.running) - 1, lasts: end.saturating_sub(from) },
            _ => Reading { value, rate: self.running.into(), lasts: outside.saturating_neg() },
        }
    }

    fn add_recent(&mut self, amount: i64, window: i64, now: i64) {
        while let Some((_, amount)) = self.recent.front().filter(|(end, _)| *end <= now.saturating_sub(window)) {
            self.total = self.total.saturating_sub(*amount);
            self.recent.pop_front();
        }
        // At the cap the oldest amount joins the next, and so counts for longer.
        if self.recent.len() >= MOST_RECENT {
            if let (Some((_, oldest)), Some((_, next))) = (self.recent.pop_front(), self.recent.front_mut()) {
                *next = next.saturating_add(oldest);
            }
        }
        self.recent.push_back((now, amount));
        self.total = self.total.saturating_add(amount);
    }
}

pub(super) fn overflow_slot(place: u64) -> usize {
    (place % OVERFLOW_SLOTS as u64) as usize
}

impl TallyRecord {
    pub(crate) fn is_timer(&self) -> bool {
        self.events == 0
    }

    pub(super) fn scope(&self) -> ScopeKind {
        ScopeKind::from_code(self.scope).unwrap_or(ScopeKind::Run)
    }
}

impl History {
    pub fn tally(&self, context: &Context<'_>, index: usize, registers: &Registers) -> Option<Reading> {
        let (tally, record, moment) = (self.tallies.get(index)?, context.tables.tallies.get(index)?, context.moment);
        if context.tables.sum_of(index).is_some() {
            return Some(self.sum(context, tally, record, registers));
        }
        let pending = if tally.running { moment.elapsed.saturating_sub(self.clock.elapsed) } else { 0 };
        let (value, lasts) = match record.scope() {
            ScopeKind::Within => {
                let window = registers.get(record.within.get() as usize).max(0);
                return Some(tally.within(record.is_timer(), window, moment.elapsed, pending));
            }
            ScopeKind::PerDay if moment.is_after(tally.day) => {
                (pending.min(moment.time_of_day()), moment.until_midnight())
            }
            ScopeKind::PerDay => (tally.total.saturating_add(pending), moment.until_midnight()),
            scope @ (ScopeKind::PerScreen | ScopeKind::PerApp) => {
                (self.count_here(tally, scope).saturating_add(pending), i64::MAX)
            }
            ScopeKind::Run | ScopeKind::Until | ScopeKind::PerTask => (tally.total.saturating_add(pending), i64::MAX),
        };
        Some(Reading {
            value,
            rate: tally.running.into(),
            lasts: if value == 0 && !tally.running { i64::MAX } else { lasts },
        })
    }

    fn count_here(&self, tally: &Tally, scope: ScopeKind) -> i64 {
        let Some((place, memory)) = self.place(scope) else { return 0 };
        memory.count(tally.key).or(tally.forgotten.get(overflow_slot(place)).copied()).unwrap_or(0)
    }

    pub fn since(&self, moment: Moment, index: usize) -> i64 {
        let last =
            self.tallies.get(index).and_then(|tally| if tally.running { Some(moment.elapsed) } else { tally.last });
        last.map_or(i64::MAX, |last| moment.elapsed.saturating_sub(last))
    }

    /// Moves the clock on, and the running timers with it.
    pub fn advance(&mut self, tables: &Tables<'_>, moment: Moment, registers: &Registers) {
        let passed = moment.elapsed.saturating_sub(self.clock.elapsed);
        for (index, record) in tables.tallies.iter().enumerate() {
            if self.tallies.get(index).is_some_and(|tally| tally.running) {
                self.add(index, record, passed, moment, registers);
            }
        }
        // Once the clock has moved on, a day that lay ahead could not tell that it has ended.
        let is_over = |day: i64| day > moment.day() && moment.is_after(day);
        for tally in self.tallies.iter_mut().filter(|tally| is_over(tally.day)) {
            (tally.day, tally.total) = (moment.day(), 0);
        }
        if is_over(self.today.0) {
            self.today = (moment.day(), Memory::default());
        }
        self.clock.advance(moment);
    }

    pub fn add(
        &mut self,
        index: usize,
        record: &TallyRecord,
        amount: i64,
        moment: Moment,
        registers: &Registers,
    ) -> Option<()> {
        let here = self.count_here(self.tallies.get(index)?, record.scope());
        let tally = self.tallies.get_mut(index)?;
        tally.last = Some(moment.elapsed);
        match record.scope() {
            ScopeKind::Within if amount == 0 => {}
            ScopeKind::Within => {
                tally.add_recent(amount, registers.get(record.within.get() as usize).max(0), moment.elapsed)
            }
            ScopeKind::PerDay if moment.is_after(tally.day) => {
                tally.day = moment.day();
                tally.total = if record.is_timer() { amount.min(moment.time_of_day()) } else { amount };
            }
            scope @ (ScopeKind::PerScreen | ScopeKind::PerApp) => {
                self.place_mut(scope)?.set_count(record.key.get(), here.saturating_add(amount));
            }
            _ => tally.total = tally.total.saturating_add(amount),
        }
        Some(())
    }

    /// Forgets all that is kept for the task.
    pub fn end_task(&mut self, tables: &Tables<'_>) {
        for (tally, _) in self.tallies.iter_mut().zip(tables.tallies).filter(|(_, it)| it.scope() == ScopeKind::PerTask)
        {
            tally.total = 0;
        }
        (self.task, self.kept) = Default::default();
        self.run.tasks = self.run.tasks.wrapping_add(1);
    }

    /// Starts an `until` tally again.
    pub fn clear(&mut self, index: usize) {
        if let Some(tally) = self.tallies.get_mut(index) {
            tally.total = 0;
        }
    }

    pub fn set_running(&mut self, index: usize, running: bool) {
        if let Some(tally) = self.tallies.get_mut(index) {
            tally.running = running;
        }
    }

    pub fn stop_timers(&mut self) {
        self.tallies.iter_mut().for_each(|tally| tally.running = false);
    }
}
