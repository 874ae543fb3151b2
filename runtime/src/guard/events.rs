//! What a host does in a run, as it goes into history: its actions, and leaving.

use super::judge::Judge;
use super::readings::{Reading, Readings};
use super::rules::event_bit;
use super::spending::Spent;
use super::tallies::Due;
use super::views::Buffers;
use super::{Guard, State};
use crate::bundle::Tables;
use crate::history::Moment;
use crate::layout::ScopeKind;
use crate::machine::Context;
use crate::{Action, Effect, Event, Fallback, Outcome, Verdict};

/// What was performed since the last capture.
#[derive(Clone, Copy, Default)]
pub struct SinceCapture {
    pub acted: bool,
    pub tapped: bool,
    /// The path of a list and its scroll key, until a capture shows that the scroll brought something.
    pub scrolled: Option<(u64, u32)>,
}

impl State {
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
