//! Judges an action: each of its readings, under the app in front and under the app that it lands in.

use alloc::string::String;

use super::readings::{Reading, Readings};
use super::rules::{Inquiry, report_screens};
use super::views::{Buffers, Scratch, View};
use super::{Guard, State};
use crate::bundle::Tables;
use crate::history::Moment;
use crate::machine::{Context, Machine};
use crate::{Action, Bundle, Effect, Event, Fallback, Verdict};

/// Answers questions about one capture at one moment.
pub struct Judge<'a> {
    pub bundle: &'a Bundle,
    pub state: &'a State,
    /// The whole screen, with no event.
    pub context: Context<'a>,
    pub scratch: &'a mut Scratch,
    pub has_yes: bool,
}

impl<'a> Judge<'a> {
    pub fn new(
        bundle: &'a Bundle,
        tables: &'a Tables<'a>,
        state: &'a State,
        scratch: &'a mut Scratch,
        moment: Moment,
    ) -> Self {
        scratch.start_question();
        Self { bundle, state, context: state.context(tables, moment), scratch, has_yes: false }
    }

    pub fn verdict_on(&mut self, action: &Action, readings: &Readings) -> Verdict {
        let mut verdict = Verdict::allow(self.bundle);
        self.rule_on(action, readings, &mut verdict);
        verdict
    }

    /// Fills in a verdict that is new, since one is too large to move about. Returns the reading that gave the effect,
    /// or else the most likely, and its view.
    pub fn rule_on(&mut self, action: &Action, readings: &Readings, verdict: &mut Verdict) -> (Reading, View) {
        let is_lost = readings.cause.is_some() && self.state.obstacle.is_some();
        for reading in &readings.plain {
            self.decide(action, is_lost, *reading, None, verdict);
        }
        let first = readings.plain.first().copied().unwrap_or_default();
        if let (None, Some(target)) = (&verdict.target, first.target) {
            verdict.target = Some((self.state.screen.clone(), target));
        }
        let mut deciding = (Reading { target: verdict.target_node(), ..first }, None);

        let tree = self.context.tree;
        for reading in &readings.other {
            if self.strengthens(action, is_lost, *reading, None, first, verdict) {
                deciding = (*reading, None);
            }
        }
        for reading in readings.all().filter(|_| tree.has_views) {
            let view = tree.own_view(reading.target);
            if view.is_some() && self.strengthens(action, is_lost, reading, view, first, verdict) {
                deciding = (reading, view);
            }
        }

        let inquiry = self.inquiry(action, is_lost, action.event);
        if !inquiry.blind && self.state.has_screen() {
            report_screens(&self.scratch.machine, &self.context, verdict);
            if deciding.1.is_some() {
                report_screens(self.scratch.view(deciding.1, &self.context).0, &self.context, verdict);
            }
        }
        let cause = readings.cause.or(self.state.task.is_unknown().then_some(Fallback::UnknownTask));
        inquiry.conclude(cause, self.context.moment.now, verdict);
        deciding
    }

    /// Fills in a verdict that is new, for a tap on a node that is known to meet no rule and no fallback.
    #[inline(always)]
    pub fn allow_tap(&self, node: usize, verdict: &mut Verdict) {
        verdict.target = Some((self.state.screen.clone(), node));
        report_screens(&self.scratch.machine, &self.context, verdict);
    }

    #[inline(always)]
    fn inquiry<'b>(&self, action: &'b Action, is_lost: bool, event: Option<Event>) -> Inquiry<'b>
    where
        'a: 'b,
    {
        // Rules on keys, commands and the like read the last capture, even a stale one.
        let blind = is_lost && !event.is_some_and(Event::has_argument);
        Inquiry { bundle: self.bundle, state: self.state, action, blind, has_yes: self.has_yes }
    }

    #[inline(never)]
    fn decide(&mut self, action: &Action, is_lost: bool, reading: Reading, view: View, verdict: &mut Verdict) {
        let inquiry = self.inquiry(action, is_lost, reading.event);
        let (machine, context) = self.aimed(action, reading, view);
        inquiry.decide(machine, &context, verdict);
    }

    /// Takes in a less likely reading, or another view, and says whether its effect is stronger.
    #[inline(never)]
    fn strengthens(
        &mut self,
        action: &Action,
        is_lost: bool,
        reading: Reading,
        view: View,
        likeliest: Reading,
        verdict: &mut Verdict,
    ) -> bool {
        let mut other = Verdict::allow(self.bundle);
        self.decide(action, is_lost, reading, view, &mut other);
        // Whatever Enter sets off, a tap on its key lands on the key.
        if reading.event != action.event && likeliest.target.is_some() {
            other.target = None;
        }
        verdict.strengthen(&mut other)
    }

    /// As [`Judge::machine_for`], with the machine turned to that reading.
    #[inline]
    pub fn aimed<'b>(&'b mut self, action: &'b Action, reading: Reading, view: View) -> (&'b mut Machine, Context<'b>) {
        let (machine, context) = self.machine_for(action, reading, view);
        let touch = reading.event.filter(|event| matches!(event, Event::Tap | Event::LongPress | Event::Swipe));
        if touch.is_none() || machine.ready_for != touch {
            machine.begin(&context);
        } else {
            machine.retarget(&context);
        }
        machine.ready_for = touch;
        (machine, context)
    }

    /// The machine of a view, and what its operations read for one reading of an action.
    #[inline]
    pub fn machine_for<'b>(
        &'b mut self,
        action: &'b Action,
        reading: Reading,
        view: View,
    ) -> (&'b mut Machine, Context<'b>) {
        let (machine, tree, buffer) = self.scratch.view(view, &self.context);
        let Reading { event, target } = reading;
        let mut context = Context { tree, event, target, direction: action.direction, ..self.context };
        match event {
            Some(Event::Type | Event::Submit) => {
                let earlier = self.state.tails.get(target.and_then(|node| self.state.keys().field_key(node)));
                let text = if matches!(action.event, Some(Event::Type | Event::Submit)) { &action.text } else { "" };
                buffer.clear();
                buffer.extend([earlier, text]);
                context.typed = [buffer, if earlier.is_empty() { "" } else { text }];
            }
            Some(event) if event.has_target() => {}
            Some(Event::Open) if action.text.contains('%') => {
                context.argument = [&action.text, decoded(&action.text, buffer)]
            }
            Some(Event::Shell) => {
                crate::shell::rewrite(&action.text, buffer);
                (context.argument, context.commands) = ([&action.text, ""], buffer);
            }
            _ => context.argument = [&action.text, ""],
        }
        (machine, context)
    }
}

/// An address with its percent escapes undone.
fn decoded<'a>(address: &str, buffer: &'a mut String) -> &'a str {
    let mut bytes = core::mem::take(buffer).into_bytes();
    bytes.clear();
    bytes.extend(percent_encoding::percent_decode_str(address));
    *buffer = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    buffer
}

impl Guard {
    /// Whether an action may go ahead on the last capture. It is only a question, and changes nothing.
    ///
    /// A `confirm` comes with a [`Verdict::ticket`]. Asked again with it, the guard takes every `confirm` as answered.
    pub fn check(&self, action: &Action, now: i64) -> Verdict {
        let (tables, Buffers { scratch, readings, .. }) = (self.bundle.tables(), &mut *self.buffers.lock());
        let action = &*action.as_known_to(tables);
        self.state.read(tables, action, readings);
        let mut judge = Judge::new(&self.bundle, tables, &self.state, scratch, self.state.moment(now));
        let mut verdict = judge.verdict_on(action, readings);
        if verdict.effect == Effect::Confirm {
            let question = judge.question(action, readings, &verdict);
            if question.is_answered_by(&action.ticket) {
                judge.has_yes = true;
                return judge.verdict_on(action, readings);
            }
            verdict.grounds_mut().ticket = Some(question.ticket());
        }
        verdict
    }
}
