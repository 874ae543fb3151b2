//! Which counters and timers an event moves.

use tinyvec::TinyVec;

use super::State;
use super::rules::event_bit;
use super::spending::Spent;
use crate::Event;
use crate::bundle::Tables;
use crate::history::Moment;
use crate::machine::{Context, Machine};

/// The tallies whose condition holds.
#[derive(Default)]
pub struct Due {
    tallies: TinyVec<[u32; 16]>,
    spent: Spent,
}

impl Due {
    /// Adds those for the context's event, even if they are due already.
    pub fn add(&mut self, machine: &mut Machine, context: &Context<'_>) {
        self.tallies.extend(holding(machine, context));
        self.take_sums(machine, context);
    }

    /// Adds those that are not due yet: one thing happened, however many ways there are to see it.
    pub fn add_new(&mut self, machine: &mut Machine, context: &Context<'_>) {
        for tally in holding(machine, context) {
            if let Err(place) = self.tallies.binary_search(&tally) {
                self.tallies.insert(place, tally);
            }
        }
        self.take_sums(machine, context);
    }

    /// What an action spends is gathered over its whole call, and not here.
    fn take_sums(&mut self, machine: &mut Machine, context: &Context<'_>) {
        if matches!(context.event, Some(Event::Screen | Event::Visit | Event::Away)) {
            self.spent.take(machine, context);
        }
    }

    /// Needed between `add` and `add_new`.
    pub fn sort(&mut self) {
        self.tallies.sort_unstable();
    }
}

fn holding(machine: &mut Machine, context: &Context<'_>) -> impl Iterator<Item = u32> {
    machine.begin(context);
    for memory in context.tables.memories.iter().filter(|_| context.event == Some(Event::Screen)) {
        if machine.value(context, memory.when) != 0 {
            machine.need(context, memory.nodes.get());
        }
    }
    let tallies = context.tables.tallies.iter().zip(0..).filter(move |(tally, _)| {
        let is_due = tally.events.get() & event_bit(context.event) != 0
            || tally.is_timer() && context.event == Some(Event::Screen);
        is_due && machine.value(context, tally.condition) != 0
    });
    tallies.map(|(_, number)| number)
}

impl State {
    /// Every condition is read before any tally changes, so the order of declarations makes no difference.
    pub(super) fn count(&mut self, tables: &Tables<'_>, machine: &Machine, events: u32, due: &Due, moment: Moment) {
        for (index, _) in tables.tallies.iter().enumerate().filter(|(_, tally)| tally.until.get() & events != 0) {
            self.history.clear(index);
        }
        self.add_spent(tables, machine, &due.spent, moment);
        for index in due.tallies.iter().map(|index| *index as usize).filter(|index| tables.sum_of(*index).is_none()) {
            match tables.tallies.get(index) {
                Some(tally) if tally.is_timer() => self.history.set_running(index, true),
                Some(tally) => drop(self.history.add(index, tally, 1, moment, &machine.registers)),
                None => {}
            }
        }
    }
}
