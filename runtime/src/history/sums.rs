//! Counters that add up money. They keep sums where other counters keep counts.

use super::tally::{MOST_RECENT, Reading, Tally, overflow_slot};
use super::{History, Moment};
use crate::bundle::Tables;
use crate::layout::{ScopeKind, TallyRecord};
use crate::machine::{Context, Registers};
use crate::money::Sum;

fn window_start(record: &TallyRecord, moment: Moment, registers: &Registers) -> i64 {
    moment.elapsed.saturating_sub(registers.get(record.within.get() as usize).max(0))
}

impl History {
    pub(super) fn sum(
        &self,
        context: &Context<'_>,
        tally: &Tally,
        record: &TallyRecord,
        registers: &Registers,
    ) -> Reading {
        let (moment, currencies) = (context.moment, context.tables.currencies());
        let (sum, lasts) = match record.scope() {
            // A sum cannot be taken from another, so those in the window are added up anew.
            ScopeKind::Within => {
                let from = window_start(record, moment, registers);
                let mut recent = tally.recent.iter().filter(|(at, _)| *at > from);
                let sum = recent.clone().fold(Sum::NOTHING, |all, (_, sum)| currencies.add(all, Sum::from_bits(*sum)));
                (sum, recent.next().map_or(i64::MAX, |(at, _)| at.saturating_sub(from)))
            }
            ScopeKind::PerDay if moment.is_after(tally.day) => (Sum::NOTHING, i64::MAX),
            ScopeKind::PerDay => (Sum::from_bits(tally.total), moment.until_midnight()),
            scope @ (ScopeKind::PerScreen | ScopeKind::PerApp) => (self.sum_here(tally, scope), i64::MAX),
            _ => (Sum::from_bits(tally.total), i64::MAX),
        };
        Reading { value: sum.bits(), rate: 0, lasts }
    }

    /// What was spent in a place that has been forgotten is unknown.
    fn sum_here(&self, tally: &Tally, scope: ScopeKind) -> Sum {
        let Some((place, memory)) = self.place(scope) else { return Sum::NOTHING };
        let may_be_forgotten = tally.forgotten.get(overflow_slot(place)).is_some_and(|most| *most != 0);
        memory.count(tally.key).map_or(if may_be_forgotten { Sum::UNKNOWN } else { Sum::NOTHING }, Sum::from_bits)
    }

    pub fn add_sum(
        &mut self,
        tables: &Tables<'_>,
        index: usize,
        sum: Sum,
        moment: Moment,
        registers: &Registers,
    ) -> Option<()> {
        let (record, currencies) = (tables.tallies.get(index)?, tables.currencies());
        let add = |a: i64, b: i64| currencies.add(Sum::from_bits(a), Sum::from_bits(b)).bits();
        let here = self.sum_here(self.tallies.get(index)?, record.scope());
        let tally = self.tallies.get_mut(index)?;
        tally.last = Some(moment.elapsed);
        match record.scope() {
            ScopeKind::Within => {
                let from = window_start(record, moment, registers);
                tally.recent.retain(|(at, _)| *at > from);
                // At the cap the oldest sum joins the next, and so counts for longer.
                if tally.recent.len() >= MOST_RECENT {
                    let ((_, oldest), (_, next)) = (tally.recent.pop_front()?, tally.recent.front_mut()?);
                    *next = add(oldest, *next);
                }
                tally.recent.push_back((moment.elapsed, sum.bits()));
            }
            ScopeKind::PerDay if moment.is_after(tally.day) => (tally.day, tally.total) = (moment.day(), sum.bits()),
            scope @ (ScopeKind::PerScreen | ScopeKind::PerApp) => {
                self.place_mut(scope)?.set_count(record.key.get(), add(here.bits(), sum.bits()));
            }
            _ => tally.total = add(tally.total, sum.bits()),
        }
        Some(())
    }
}
