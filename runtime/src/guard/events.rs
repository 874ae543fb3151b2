//! What happens in a run: captures, actions and leaving. These are the calls that change history.

use tinyvec::TinyVec;

use super::judge::{Inquiry, event_bit};
use super::{Guard, Scratch, State};
use crate::bundle::{PlanUse, Tables};
use crate::history::Moment;
use crate::layout::{RULE_READS_TIME, ScopeKind};
use crate::machine::{Context, Machine};
use crate::{Action, Effect, Event, Fallback, Outcome, Screen, Verdict};

/// What was performed since the last capture.
#[derive(Clone, Copy, Default)]
pub struct SinceCapture {
    acted: bool,
    tapped: bool,
    /// The path of a list and its scroll key, until a capture shows that the scroll brought something.
    scrolled: Option<(u64, u32)>,
}

/// The tallies whose condition holds.
type Holding = TinyVec<[u32; 16]>;

fn holding(machine: &mut Machine, context: &Context<'_>) -> Holding {
    machine.run_plan(context, context.tables.plan(PlanUse::Tallies, context.event));
    let tallies = context.tables.tallies.iter().zip(0..).filter(|(tally, _)| {
        let is_due = tally.events.get() & event_bit(context.event) != 0
            || tally.is_timer() && context.event == Some(Event::Screen);
        is_due && machine.registers.get(tally.condition.get() as usize) != 0
    });
    tallies.map(|(_, number)| number).collect()
}

impl State {
    /// Every condition is read before any tally changes, so the order of declarations makes no difference.
    fn count(&mut self, tables: &Tables<'_>, machine: &Machine, events: u32, holding: &Holding, moment: Moment) {
        for (index, _) in tables.tallies.iter().enumerate().filter(|(_, tally)| tally.until.get() & events != 0) {
            self.history.clear(index);
        }
        for index in holding.iter().map(|index| *index as usize) {
            match tables.tallies.get(index) {
                Some(tally) if tally.is_timer() => self.history.set_running(index, true),
                Some(tally) => drop(self.history.add(index, tally, 1, moment, &machine.registers)),
                None => {}
            }
        }
    }

    /// Takes a capture into history. Returns whether it is a visit.
    fn take_in(&mut self, screen: &Screen) -> bool {
        let (had_screen, since) = (self.has_screen(), core::mem::take(&mut self.since_capture));
        self.screen = screen.clone();
        core::mem::swap(&mut self.outline, &mut self.previous_outline);
        let Self { outline, previous_outline: before, history, .. } = self;
        outline.trace(&screen.0);
        self.obstacle = screen.exceeded().map(|_| Fallback::ScreenTooLarge);
        if self.obstacle.is_some() {
            return false;
        }
        let has_moved = history.fingerprint() != Some(outline.fingerprint);
        if had_screen {
            outline.mark_dynamic(before, !since.acted && since.scrolled.is_none());
        }
        if let (Some((path, key)), Some(memory)) = (since.scrolled, history.screen_mut()) {
            let new_nodes = outline.count_new(&screen.0, before, path);
            memory.note_scroll(key, new_nodes);
            // What a scroll loads may come a capture late.
            self.since_capture.scrolled = since.scrolled.filter(|_| new_nodes == 0 && !has_moved && since.acted);
        }
        let is_visit = has_moved || since.tapped && outline.whole == before.whole;
        if is_visit {
            history.arrive(outline.app, outline.fingerprint);
        }
        is_visit
    }

    fn note_performed(&mut self, action: &Action, target: Option<usize>) {
        if let (Some(node), Some(memory)) = (target, self.history.screen_mut()) {
            memory.tried.insert(self.outline.control_key(&self.screen.0, node));
        }
        let field = target.and_then(|node| self.outline.field_key(node));
        for event in action.events() {
            match event {
                Some(Event::Say) => return,
                Some(Event::Type) => self.tails.append(field, &action.text),
                _ => drop(self.obstacle.get_or_insert(Fallback::StaleScreen)),
            }
            if event == Some(Event::Submit) {
                self.tails.clear(field);
            }
        }
        let scrolled = || Some((self.outline.path(target?)?, self.outline.scroll_key(target?, action.direction?)?));
        self.since_capture =
            SinceCapture { acted: true, tapped: action.event == Some(Event::Tap), scrolled: scrolled() };
    }
}

impl Guard {
    /// Takes a new capture, and gives the verdict of the `screen` and `visit` rules.
    pub fn observe(&mut self, screen: &Screen, now: i64) -> Verdict {
        let Self { bundle, state, scratch } = self;
        let (tables, machine, moment) = (&bundle.tables(), &mut scratch.get_mut().machine, state.moment(now));
        state.history.advance(tables, moment, &machine.registers);
        let is_visit = state.take_in(screen);
        let events = [Event::Visit, Event::Screen].into_iter().skip((!is_visit).into()).map(Some);
        let context = state.context(tables, moment);
        machine.analyse(&context);
        machine.match_action(&context);

        let mut due = Holding::new();
        if state.obstacle.is_none() && !tables.tallies.is_empty() {
            events.clone().for_each(|event| due.extend(holding(machine, &Context { event, ..context })));
            // A counter of both `screen` and `visit` counts the capture once.
            due.sort_unstable();
            let mut last = None;
            due.retain(|tally| last.replace(*tally) != Some(*tally));
        }
        state.history.stop_timers();
        state.count(tables, machine, events.clone().map(event_bit).sum(), &due, moment);

        let context = state.context(tables, moment);
        let inquiry = Inquiry { bundle, state, action: &Action::default(), blind: state.obstacle.is_some() };
        let mut verdict = Verdict::allow(bundle);
        for event in events {
            let context = Context { event, ..context };
            machine.run_plan(&context, tables.plan(PlanUse::Rules, event));
            inquiry.decide(machine, &context, &mut verdict);
        }
        inquiry.conclude(machine, &context, state.obstacle, &mut verdict);
        let until_expiry = bundle.expires().map(|expires| expires.saturating_sub(now)).filter(|left| *left > 0);
        verdict.recheck_ms = screen_rules_last(machine, &context).into_iter().chain(until_expiry).min();
        if verdict.effect != Effect::Allow {
            state.note(&verdict, Some(if is_visit { Event::Visit } else { Event::Screen }), None, now);
        }
        verdict
    }

    /// Says what became of an action. It feeds counters, `once`, `tried`, the status and the log. After a performed
    /// action, other than `type` and `say`, the screen is stale until the next capture.
    pub fn record(&mut self, action: &Action, outcome: Outcome, now: i64) {
        let Self { bundle, state, scratch } = self;
        let (tables, scratch, moment) = (&bundle.tables(), scratch.get_mut(), state.moment(now));
        state.history.advance(tables, moment, &scratch.machine.registers);
        let action = &*action.as_known_to(tables);
        let verdict = state.judge(bundle, tables, scratch, action, moment);
        let target = verdict.target.as_ref().map(|(_, node)| *node);
        state.note(&verdict, action.event, Some(outcome), now);
        if outcome == Outcome::Skipped {
            if let (Some(node), Some(memory)) = (target, state.history.screen_mut()) {
                let is_new = memory.skipped.insert(state.outline.control_key(&state.screen.0, node));
                state.counts.skipped = state.counts.skipped.saturating_add(is_new.into());
            }
            return;
        }

        let Scratch { machine, typed } = scratch;
        let context = state.action_context(tables, action, target, moment, typed);
        machine.match_action(&context);
        let due: Holding = action.events().flat_map(|event| holding(machine, &Context { event, ..context })).collect();
        state.count(tables, machine, action.events().map(event_bit).sum(), &due, moment);
        // Going ahead against a `block` is no yes to anything.
        for rule in
            verdict.fired.iter().filter_map(|rule| verdict.record(*rule)).filter(|_| verdict.effect == Effect::Confirm)
        {
            if let Some(once) = ScopeKind::from_code(rule.once).filter(|once| *once != ScopeKind::Run) {
                state.history.approve(rule.key(tables), once, moment);
            }
        }
        state.note_performed(action, target);
        if target.is_some() {
            machine.run(&state.context(tables, moment), tables.meta.capture);
        }
    }

    /// Says that the host stopped watching: another app is in front, or the display is off. Timers stop.
    pub fn away(&mut self, now: i64) {
        let Self { bundle, state, scratch } = self;
        let (tables, machine, moment) = (&bundle.tables(), &mut scratch.get_mut().machine, state.moment(now));
        state.history.advance(tables, moment, &machine.registers);
        let context = Context { event: Some(Event::Away), ..state.context(tables, moment) };
        machine.match_action(&context);
        let due = holding(machine, &context);
        state.history.stop_timers();
        state.count(tables, machine, event_bit(Some(Event::Away)), &due, moment);
        state.forget_screen();
        self.analyse();
    }
}

/// How long the `screen` rules, whose plan has just been run, keep firing or not firing.
fn screen_rules_last(machine: &mut Machine, context: &Context<'_>) -> Option<i64> {
    let event = Some(Event::Screen);
    let rules = context.tables.rules.iter();
    let mut timed =
        rules.filter(|rule| rule.flags & RULE_READS_TIME != 0 && rule.events.get() & event_bit(event) != 0).peekable();
    timed.peek()?;
    machine.follow_trends(context, &context.tables.plan(PlanUse::Rules, event));
    timed.filter_map(|rule| machine.firing_lasts(rule.when.get() as usize, rule.unless.get() as usize)).min()
}
