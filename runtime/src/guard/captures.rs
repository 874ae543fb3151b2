//! Takes in a capture: which screen it is, what it moves in history, and the verdict on it.

use super::rules::{Inquiry, event_bit, report_screens};
use super::tallies::Due;
use super::views::{Buffers, Scratch};
use super::{Guard, State};
use crate::bundle::Tables;
use crate::history::Moment;
use crate::layout::RULE_READS_TIME;
use crate::machine::{Context, Machine};
use crate::outline::Before;
use crate::screen::Edit;
use crate::{Action, Effect, Event, Fallback, Screen, Verdict};

impl Guard {
    /// Takes a new capture, and gives the verdict of the `screen` and `visit` rules under each app on show.
    pub fn observe(&mut self, screen: &Screen, now: i64) -> Verdict {
        let Self { bundle, state, buffers } = self;
        let (tables, Buffers { scratch, edits, .. }, moment) = (bundle.tables(), buffers.get_mut(), state.moment(now));
        state.history.advance(tables, moment, &scratch.machine.registers);
        let last = core::mem::replace(&mut state.screen, screen.clone());
        let edits = edits.between(&last.0, &screen.0);
        let events: &[Event] =
            if state.take_in(&last, edits) { &[Event::Visit, Event::Screen] } else { &[Event::Screen] };
        scratch.analyse(&state.context(tables, moment), edits);
        if !tables.tallies.is_empty() || !tables.memories.is_empty() {
            state.count_capture(tables, scratch, events, moment);
        }

        let inquiry =
            Inquiry { bundle, state, action: &Action::default(), blind: state.obstacle.is_some(), has_yes: false };
        let mut verdict = Verdict::allow(bundle);
        verdict.recheck_ms = bundle.expires().map(|expires| expires.saturating_sub(now)).filter(|left| *left > 0);
        if !tables.screens.is_empty() || tables.rules.iter().any(|rule| rule.events.get() & bits_of(events) != 0) {
            inquiry.judge_capture(scratch, events, moment, &mut verdict);
        }
        inquiry.conclude(state.obstacle, now, &mut verdict);
        if verdict.effect != Effect::Allow {
            state.note(&verdict, events.first().copied(), None, now);
        }
        verdict
    }
}

fn bits_of(events: &[Event]) -> u32 {
    events.iter().map(|event| event_bit(Some(*event))).sum()
}

impl State {
    /// Takes the capture that has replaced `last` into history. Returns whether it is a visit.
    fn take_in(&mut self, last: &Screen, edits: Option<&[Edit]>) -> bool {
        let (had_screen, since) = (self.has_screen(), core::mem::take(&mut self.since_capture));
        let tapped_in = since.tapped.then(|| self.outline.steady_state(&last.0));
        core::mem::swap(&mut self.outline, &mut self.previous_outline);
        let Self { screen, outline, previous_outline, history, .. } = self;
        let before = Before { outline: previous_outline, tree: &last.0, edits };
        outline.trace(&screen.0, Some(&before));
        self.obstacle = screen.exceeded().map(|_| Fallback::ScreenTooLarge);
        if self.obstacle.is_some() {
            return false;
        }
        let has_moved = history.fingerprint() != Some(outline.fingerprint);
        if had_screen {
            outline.mark_dynamic(&screen.0, &before, !since.acted && since.scrolled.is_none());
        }
        if let (Some((path, key)), Some(memory)) = (since.scrolled, history.screen_mut()) {
            let new_nodes = outline.count_new(&screen.0, &before, path);
            memory.note_scroll(key, new_nodes);
            // What a scroll loads may come a capture late.
            self.since_capture.scrolled = since.scrolled.filter(|_| new_nodes == 0 && !has_moved && since.acted);
        }
        if has_moved {
            self.tapped_states.clear();
        }
        let is_visit = has_moved
            || tapped_in.is_some_and(|state| self.tapped_states.note_tap(state, outline.steady_state(&screen.0)));
        if is_visit {
            history.arrive(outline.app, outline.fingerprint);
        }
        is_visit
    }

    /// Moves the counters and timers, and keeps what is to be remembered.
    #[inline(never)]
    fn count_capture(&mut self, tables: &Tables<'_>, scratch: &mut Scratch, events: &[Event], moment: Moment) {
        let (mut kept, mut due) = (core::mem::take(&mut self.history.kept), Due::default());
        let whole = self.context(tables, moment);
        let views = || whole.tree.views().filter(|_| self.obstacle.is_none());
        for view in views() {
            let (machine, tree, _) = scratch.view(view, &whole);
            for event in events {
                due.add_new(machine, &Context { tree, kept: &kept, event: Some(*event), ..whole });
            }
        }
        // Only now, or a second app on show would find this capture's own values remembered already.
        for view in views() {
            let (machine, tree, _) = scratch.view(view, &whole);
            kept.take_from(machine, &Context { tree, ..whole });
        }
        if self.obstacle.is_some() {
            kept.lose_all(tables);
        }
        self.history.kept = kept;
        self.history.stop_timers();
        self.count(tables, &scratch.machine, bits_of(events), &due, moment);
    }
}

impl Inquiry<'_> {
    #[inline(never)]
    fn judge_capture(&self, scratch: &mut Scratch, events: &[Event], moment: Moment, verdict: &mut Verdict) {
        let whole = self.state.context(self.bundle.tables(), moment);
        for view in whole.tree.views() {
            let (machine, tree, _) = scratch.view(view, &whole);
            let mut context = Context { tree, ..whole };
            for event in events {
                context.event = Some(*event);
                machine.begin(&context);
                self.decide(machine, &context, verdict);
            }
            if !self.blind {
                report_screens(machine, &context, verdict);
            }
            verdict.recheck_ms = verdict.recheck_ms.into_iter().chain(screen_rules_last(machine, &context)).min();
        }
    }
}

/// How long the `screen` rules, which have just been judged, keep firing or not firing.
fn screen_rules_last(machine: &mut Machine, context: &Context<'_>) -> Option<i64> {
    let event = context.event;
    let rules = context.tables.rules.iter();
    let mut timed =
        rules.filter(|rule| rule.flags & RULE_READS_TIME != 0 && rule.events.get() & event_bit(event) != 0).peekable();
    timed.peek()?;
    machine.follow_trends(context, &context.tables.plan(Event::Screen));
    timed.filter_map(|rule| machine.firing_lasts(context, rule)).min()
}
