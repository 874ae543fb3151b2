//! Most nodes of a screen are alike to every rule on taps. A scan tries one of each sort, and passes over the rest.

use super::judge::Judge;
use super::readings::Reading;
use super::rules::{event_bit, work_out_screens};
use crate::{Action, Event};

impl Judge<'_> {
    /// Whether judging a reading on the whole screen is known to add nothing to a verdict.
    #[inline(always)]
    pub fn is_known_quiet(&self, reading: Reading) -> bool {
        let is_marked = |node: usize| self.scratch.quiet.get(node / 64).is_some_and(|bits| bits >> (node % 64) & 1 == 1);
        reading.event == Some(Event::Tap) && reading.target.is_some_and(is_marked)
    }

    /// Whether the condition of no rule holds for a tap on the node.
    #[inline(always)]
    pub fn is_quiet(&mut self, node: usize) -> bool {
        self.is_known_quiet(tap_on(node)) || self.proves_quiet(node)
    }

    #[inline(never)]
    fn proves_quiet(&mut self, node: usize) -> bool {
        let tap = Action::new(Event::Tap);
        let (machine, context) = self.aimed(&tap, tap_on(node), None);
        let mut on_taps = context.tables.rules.iter().filter(|rule| rule.events.get() & event_bit(tap.event) != 0);
        if on_taps.any(|rule| machine.value(&context, rule.when) != 0) {
            return false;
        }
        work_out_screens(machine, &context);
        let (alike, quiet) = (machine.nodes_like_target(&context, node), &mut self.scratch.quiet);
        quiet.resize(quiet.len().max(node / 64 + 1), 0);
        quiet.get_mut(node / 64).into_iter().for_each(|bits| *bits |= alike);
        true
    }
}

#[inline(always)]
pub fn tap_on(node: usize) -> Reading {
    Reading { event: Some(Event::Tap), target: Some(node) }
}
