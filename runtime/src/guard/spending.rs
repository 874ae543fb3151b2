//! What one call adds to the counters of money: once each, the largest sum among all that the call may have been.

use tinyvec::TinyVec;

use super::judge::Judge;
use super::readings::Readings;
use super::rules::event_bit;
use super::views::Buffers;
use super::{Guard, State};
use crate::bundle::Tables;
use crate::history::Moment;
use crate::layout::{SumRecord, TallyRecord};
use crate::machine::{Context, Machine};
use crate::money::Sum;
use crate::{Action, Outcome};

/// Counters of money, each with the largest sum that it was given.
#[derive(Default)]
pub struct Spent(TinyVec<[(u32, Sum); 4]>);

impl Spent {
    /// Reads the sums of the event that the machine has begun.
    pub fn take(&mut self, machine: &mut Machine, context: &Context<'_>) {
        for (sum, tally) in sums_on(context.tables, event_bit(context.event)) {
            if machine.value(context, tally.condition) != 0 {
                self.raise(context.tables, sum, Sum::from_bits(machine.value(context, sum.op)));
            }
        }
    }

    fn raise(&mut self, tables: &Tables<'_>, counter: &SumRecord, sum: Sum) {
        match self.0.iter_mut().find(|(tally, _)| counter.tally == *tally) {
            Some((_, largest)) => *largest = tables.currencies().max(*largest, sum),
            None => self.0.push((counter.tally.get(), sum)),
        }
    }
}

fn sums_on<'a>(tables: &Tables<'a>, events: u32) -> impl Iterator<Item = (&'a SumRecord, &'a TallyRecord)> + use<'a> {
    let tallies = tables.tallies;
    let sums = tables.sums.iter().filter_map(move |sum| Some((sum, tallies.get(sum.tally.get() as usize)?)));
    sums.filter(move |(_, tally)| tally.events.get() & events != 0)
}

impl Judge<'_> {
    /// Takes in every reading of an action. One under a fallback may have spent anything.
    pub(super) fn spend(&mut self, action: &Action, readings: &Readings, fell_back: bool, spent: &mut Spent) {
        let Context { tables, tree, .. } = self.context;
        for reading in readings.all().filter(|reading| sums_on(tables, event_bit(reading.event)).next().is_some()) {
            for view in core::iter::once(None).chain(tree.own_view(reading.target).map(Some)) {
                let (machine, context) = self.machine_for(action, reading, view);
                machine.begin(&context);
                spent.take(machine, &context);
            }
            for (counter, _) in sums_on(tables, event_bit(reading.event)).filter(|_| fell_back) {
                spent.raise(tables, counter, Sum::UNKNOWN);
            }
        }
    }
}

impl State {
    pub(super) fn add_spent(&mut self, tables: &Tables<'_>, machine: &Machine, spent: &Spent, moment: Moment) {
        for (tally, sum) in &spent.0 {
            self.history.add_sum(tables, *tally as usize, *sum, moment, &machine.registers);
        }
    }
}

impl Guard {
    /// Records one call of a device library that `performed` these actions, and may have been any of `also_possible`.
    #[doc(hidden)]
    pub fn record_call(&mut self, performed: &[Action], also_possible: &[Action], now: i64) {
        let mut spent = Spent::default();
        for action in also_possible {
            let Self { bundle, state, buffers } = self;
            let (tables, Buffers { scratch, readings, .. }) = (bundle.tables(), buffers.get_mut());
            let action = &*action.as_known_to(tables);
            state.read(tables, action, readings);
            let mut judge = Judge::new(bundle, tables, state, scratch, state.moment(now));
            judge.spend(action, readings, readings.cause.is_some(), &mut spent);
        }
        for action in performed {
            self.record_one(action, Outcome::Performed, now, &mut spent);
        }
        self.settle(&spent, now);
    }

    pub(super) fn settle(&mut self, spent: &Spent, now: i64) {
        if !spent.0.is_empty() {
            let moment = self.state.moment(now);
            self.state.add_spent(self.bundle.tables(), &self.buffers.get_mut().scratch.machine, spent, moment);
        }
    }
}
