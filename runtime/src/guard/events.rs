//! What happens in a run: captures, actions and leaving. These are the calls that change history.

use super::judge::Judge;
use super::readings::{Reading, Readings};
use super::rules::{Inquiry, event_bit, report_screens};
use super::spending::Spent;
use super::tallies::Due;
use super::views::Buffers;
use super::{Guard, State};
use crate::bundle::Tables;
use crate::history::Moment;
use crate::layout::{RULE_READS_TIME, ScopeKind};
use crate::machine::{Context, Machine};
use crate::outline::Before;
use crate::screen::Edit;
use crate::{Action, Effect, Event, Fallback, Outcome, Screen, Verdict};

/// What was performed since the last capture.
#[derive(Clone, Copy, Default)]
pub struct SinceCapture {
    acted: bool,
    tapped: bool,
    /// The path of a list and its scroll key, until a capture shows that the scroll brought something.
    scrolled: Option<(u64, u32)>,
}

impl State {
    /// Takes the capture that has replaced `last` into history. Returns whether it is a visit.
    fn take_in(&mut self, last: &Screen, edits: Option<&[Edit]>) -> bool {
        let (had_screen, since) = (self.has_screen(), core::mem::take(&mut self.since_capture));
        let tapped_in = since.tapped.then(|| self.outline.steady_state(&last.0));
        core::mem::swap(&mut self.outline, &mut self.previous_outline);
        let Self { screen, outline, previous_outline, history, .. } = self;
        let before = Before { outline: previous_outline, tree: &last.0, edits };
        outline.trace(&screen.0);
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

    fn note_skipped(&mut self, target: Option<usize>) {
        if let (Some(node), Some(memory)) = (target, self.history.screen_mut()) {
            let is_new = memory.skipped.insert(self.outline.keys(&self.screen.0).control_key(&self.screen.0, node));
            self.counts.skipped = self.counts.skipped.saturating_add(is_new.into());
        }
    }

    /// Going ahead on a `confirm` is a yes to its rules. Going ahead against a `block` is no yes to anything.
    fn note_yeses(&mut self, tables: &Tables<'_>, verdict: &Verdict, moment: Moment) {
        for yes in verdict.grounds().yeses.iter().filter(|yes| yes.is_remembered || verdict.effect == Effect::Confirm) {
            let Some(rule) = verdict.record(yes.rule) else { continue };
            if let Some(scope) = ScopeKind::from_code(rule.once) {
                self.history.use_yes(rule.key(tables), yes.about, scope, !yes.is_remembered, moment);
            }
        }
    }

    fn note_performed(&mut self, tables: &Tables<'_>, action: &Action, target: Option<usize>) {
        self.history.run.performed = self.history.run.performed.wrapping_add(1);
        if let (Some(node), Some(memory)) = (target, self.history.screen_mut()) {
            memory.tried.insert(self.outline.keys(&self.screen.0).control_key(&self.screen.0, node));
        }
        let field = target.and_then(|node| self.keys().field_key(node));
        for event in action.events() {
            match event {
                Some(Event::Say) => return,
                Some(Event::Type) => {
                    self.tails.append(field, &action.text);
                    self.history.kept.note_typed(tables, &action.text);
                }
                _ => drop(self.obstacle.get_or_insert(Fallback::StaleScreen)),
            }
            if event == Some(Event::Submit) {
                self.tails.clear(field);
            }
        }
        let scrolled = || {
            let (list, direction) = (target?, action.direction?);
            Some((self.keys().path(list)?, self.keys().scroll_key(list, direction)?))
        };
        self.since_capture =
            SinceCapture { acted: true, tapped: action.event == Some(Event::Tap), scrolled: scrolled() };
    }
}

impl Guard {
    /// Takes a new capture, and gives the verdict of the `screen` and `visit` rules under each app on show.
    pub fn observe(&mut self, screen: &Screen, now: i64) -> Verdict {
        let Self { bundle, state, buffers } = self;
        let (tables, Buffers { scratch, edits, .. }, moment) = (bundle.tables(), buffers.get_mut(), state.moment(now));
        state.history.advance(tables, moment, &scratch.machine.registers);
        let last = core::mem::replace(&mut state.screen, screen.clone());
        let edits = screen.0.edits_since(&last.0, edits);
        let is_visit = state.take_in(&last, edits);
        let events = [Event::Visit, Event::Screen].into_iter().skip((!is_visit).into()).map(Some);
        let mut kept = core::mem::take(&mut state.history.kept);
        let whole = state.context(tables, moment);
        scratch.analyse(&whole, edits);

        let mut due = Due::default();
        if state.obstacle.is_some() {
            kept.lose_all(tables);
        } else if !tables.tallies.is_empty() || !tables.memories.is_empty() {
            for view in screen.0.views() {
                let (machine, tree, _) = scratch.view(view, &whole);
                let context = Context { tree, kept: &kept, ..whole };
                events.clone().for_each(|event| due.add_new(machine, &Context { event, ..context }));
                kept.take_from(machine, &Context { tree, ..whole });
            }
        }
        state.history.kept = kept;
        state.history.stop_timers();
        state.count(tables, &scratch.machine, events.clone().map(event_bit).sum(), &due, moment);

        let whole = state.context(tables, moment);
        let blind = state.obstacle.is_some();
        let inquiry = Inquiry { bundle, state, action: &Action::default(), blind, has_yes: false };
        let mut verdict = Verdict::allow(bundle);
        let mut recheck = bundle.expires().map(|expires| expires.saturating_sub(now)).filter(|left| *left > 0);
        for view in screen.0.views() {
            let (machine, tree, _) = scratch.view(view, &whole);
            let context = Context { tree, ..whole };
            for event in events.clone() {
                let context = Context { event, ..context };
                machine.begin(&context);
                inquiry.decide(machine, &context, &mut verdict);
            }
            if !blind {
                report_screens(machine, &context, &mut verdict);
            }
            recheck = recheck
                .into_iter()
                .chain(screen_rules_last(machine, &Context { event: Some(Event::Screen), ..context }))
                .min();
        }
        inquiry.conclude(state.obstacle, now, &mut verdict);
        verdict.recheck_ms = recheck;
        if verdict.effect != Effect::Allow {
            state.note(&verdict, Some(if is_visit { Event::Visit } else { Event::Screen }), None, now);
        }
        verdict
    }

    /// Says what became of an action. It feeds counters, `once`, `tried`, the status and the log. After a performed
    /// action, other than `type` and `say`, the screen is stale until the next capture.
    pub fn record(&mut self, action: &Action, outcome: Outcome, now: i64) {
        let mut spent = Spent::default();
        self.record_one(action, outcome, now, &mut spent);
        self.settle(&spent, now);
    }

    /// Records all but the money, which it leaves in `spent`.
    pub(super) fn record_one(&mut self, action: &Action, outcome: Outcome, now: i64, spent: &mut Spent) {
        let Self { bundle, state, buffers } = self;
        let (tables, Buffers { scratch, readings, .. }, moment) =
            (bundle.tables(), buffers.get_mut(), state.moment(now));
        state.history.advance(tables, moment, &scratch.machine.registers);
        let action = &*action.as_known_to(tables);
        state.read(tables, action, readings);
        let mut judge = Judge::new(bundle, tables, state, scratch, moment);
        let verdict = judge.verdict_on(action, readings);
        let target = verdict.target_node().filter(|_| action.event.is_some_and(Event::has_target));
        if outcome == Outcome::Skipped {
            state.note(&verdict, action.event, Some(outcome), now);
            return state.note_skipped(target);
        }

        let due = judge.due(action, readings, target);
        judge.spend(action, readings, verdict.fallback.is_some(), spent);
        state.note(&verdict, action.event, Some(outcome), now);
        let events = readings.all().fold(0, |bits, reading| bits | event_bit(reading.event));
        state.count(tables, &scratch.machine, events, &due, moment);
        state.note_yeses(tables, &verdict, moment);
        state.note_performed(tables, action, target);
        scratch.forget_views();
        if target.is_some() {
            scratch.machine.forget_results();
        }
    }

    /// Says that the host stopped watching: another app is in front, or the display is off. Timers stop.
    pub fn away(&mut self, now: i64) {
        let Self { bundle, state, buffers } = self;
        let (tables, machine, moment) = (bundle.tables(), &mut buffers.get_mut().scratch.machine, state.moment(now));
        state.history.advance(tables, moment, &machine.registers);
        let mut due = Due::default();
        due.add(machine, &Context { event: Some(Event::Away), ..state.context(tables, moment) });
        state.history.stop_timers();
        state.count(tables, machine, event_bit(Some(Event::Away)), &due, moment);
        state.forget_screen();
        self.analyse();
    }
}

impl Judge<'_> {
    /// The counters that a performed action moves: for each of its events on `target`, and once for what else it may be.
    fn due(&mut self, action: &Action, readings: &Readings, target: Option<usize>) -> Due {
        let mut due = Due::default();
        if self.context.tables.tallies.is_empty() {
            return due;
        }
        let own = || action.events().map(|event| Reading { event, target });
        for reading in own() {
            let (machine, context) = self.machine_for(action, reading, None);
            due.add(machine, &context);
        }
        due.sort();
        // Whichever reading decided the verdict, the others may be what happened.
        let tree = self.context.tree;
        let others = readings.all().filter(|reading| !own().any(|counted| counted == *reading));
        let in_own_app = readings.all().filter_map(|it| Some((it, Some(tree.own_view(it.target)?))));
        for (reading, view) in others.map(|reading| (reading, None)).chain(in_own_app) {
            let (machine, context) = self.machine_for(action, reading, view);
            due.add_new(machine, &context);
        }
        due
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
