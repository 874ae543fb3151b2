//! Judges an action: each of its readings, under the app in front and under the app that it lands in.

use alloc::string::String;

use super::readings::{Reading, Readings};
use super::rules::Inquiry;
use super::views::{Scratch, View};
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

pub struct Ruling {
    pub verdict: Verdict,
    /// The reading that gave the effect, or else the most likely.
    pub reading: Reading,
    pub view: View,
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

    pub fn rule_on(&mut self, action: &Action, readings: &Readings) -> Ruling {
        let Self { bundle, state, has_yes, .. } = *self;
        let is_lost = readings.cause.is_some() && state.obstacle.is_some();
        // Rules on keys, commands and the like read the last capture, even a stale one.
        let blind = |event: Option<Event>| is_lost && !event.is_some_and(Event::has_argument);
        let inquiry = |event| Inquiry { bundle, state, action, blind: blind(event), has_yes };

        let mut verdict = Verdict::allow(bundle);
        for reading in &readings.plain {
            self.decide(&inquiry(reading.event), *reading, None, &mut verdict);
        }
        let first = readings.plain.first().copied().unwrap_or_default();
        let target = verdict.target_node().or(first.target);
        verdict.target = verdict.target.or_else(|| Some((state.screen.clone(), target?)));
        let mut ruling = Ruling { verdict, reading: Reading { target, ..first }, view: None };

        let tree = self.context.tree;
        let in_own_app = readings.all().filter_map(|reading| Some((reading, Some(tree.own_view(reading.target)?))));
        for (reading, view) in readings.other.iter().map(|reading| (*reading, None)).chain(in_own_app) {
            let mut other = Verdict::allow(bundle);
            self.decide(&inquiry(reading.event), reading, view, &mut other);
            // Whatever Enter sets off, a tap on its key lands on the key.
            if reading.event != action.event && first.target.is_some() {
                other.target = None;
            }
            if ruling.verdict.strengthen(other) {
                (ruling.reading, ruling.view) = (reading, view);
            }
        }

        let (inquiry, whole) = (inquiry(action.event), self.context);
        for view in core::iter::once(None).chain(ruling.view.map(Some)) {
            inquiry.report_screens(self.scratch.view(view, &whole).0, &whole, &mut ruling.verdict);
        }
        let cause = readings.cause.or(state.task.is_unknown().then_some(Fallback::UnknownTask));
        inquiry.conclude(cause, whole.moment.now, &mut ruling.verdict);
        ruling
    }

    #[inline]
    fn decide(&mut self, inquiry: &Inquiry<'_>, reading: Reading, view: View, verdict: &mut Verdict) {
        let (machine, context) = self.aimed(inquiry.action, reading, view);
        inquiry.decide(machine, &context, verdict);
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
                let earlier = self.state.tails.get(target.and_then(|node| self.state.outline.field_key(node)));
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
        let (tables, scratch) = (&self.bundle.tables(), &mut *self.scratch.lock());
        let action = &*action.as_known_to(tables);
        let readings = self.state.readings(tables, action);
        let mut judge = Judge::new(&self.bundle, tables, &self.state, scratch, self.state.moment(now));
        let mut verdict = judge.rule_on(action, &readings).verdict;
        if verdict.effect == Effect::Confirm {
            let question = judge.question(action, &readings, &verdict);
            if question.is_answered_by(&action.ticket) {
                judge.has_yes = true;
                return judge.rule_on(action, &readings).verdict;
            }
            verdict.ticket = Some(question.ticket());
        }
        verdict
    }
}
