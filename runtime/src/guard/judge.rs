//! From registers to a verdict: which rules fire, which wins, and what happens when the guard cannot judge.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Guard, Scratch, State, message};
use crate::bundle::{PlanUse, Tables};
use crate::history::Moment;
use crate::layout::{RULE_READS_SCREEN, RuleRecord, ScopeKind, UNKNOWN_EVENT};
use crate::machine::{Context, Machine, Matched};
use crate::screen::Candidates;
use crate::verdict::Rules;
use crate::{Action, Bundle, Effect, Event, Fallback, Source, Verdict, sorted};

const MOST_EVIDENCE: usize = 32;

pub fn event_bit(event: Option<Event>) -> u32 {
    1 << event.map_or(UNKNOWN_EVENT, |event| event as u32)
}

impl Action {
    /// Itself, or an unknown action if the bundle is older than its kind and so has no rule for it.
    pub(super) fn as_known_to(&self, tables: &Tables<'_>) -> Cow<'_, Self> {
        match self.event {
            Some(event) if !tables.knows(event) => Cow::Owned(Self { event: None, ..self.clone() }),
            _ => Cow::Borrowed(self),
        }
    }

    /// A typed newline is a `submit` too.
    pub(super) fn events(&self) -> impl Iterator<Item = Option<Event>> + use<> {
        let submits = self.event == Some(Event::Type) && self.text.contains(['\n', '\r']);
        core::iter::once(self.event).chain(submits.then_some(Some(Event::Submit)))
    }

    fn score(&self, rule: &str) -> Option<f64> {
        self.scores
            .iter()
            .rfind(|(name, _)| name == rule)
            .map(|(_, score)| *score)
            .filter(|score| (0.0..=1.0).contains(score))
    }
}

/// One question to a guard, whose verdict grows as each event and each possible target is judged.
pub struct Inquiry<'a> {
    pub bundle: &'a Bundle,
    pub state: &'a State,
    pub action: &'a Action,
    /// Rules that read the screen cannot run.
    pub blind: bool,
}

impl Inquiry<'_> {
    /// Adds the rules on the context's event, whose plan has been run.
    #[inline]
    pub fn decide(&self, machine: &mut Machine, context: &Context<'_>, verdict: &mut Verdict) {
        let bit = event_bit(context.event);
        for (rule, number) in context.tables.rules.iter().zip(0..) {
            let can_run = rule.events.get() & bit != 0 && !(self.blind && rule.flags & RULE_READS_SCREEN != 0);
            if can_run && machine.registers.get(rule.when.get() as usize) != 0 {
                self.consider(machine, context, rule, number, verdict);
            }
        }
    }

    fn consider(
        &self,
        machine: &mut Machine,
        context: &Context<'_>,
        rule: &RuleRecord,
        number: u32,
        verdict: &mut Verdict,
    ) {
        let tables = context.tables;
        let once = ScopeKind::from_code(rule.once).filter(|once| *once != ScopeKind::Run);
        if machine.registers.get(rule.unless.get() as usize) != 0
            || once.is_some_and(|once| self.state.history.is_approved(rule.key(tables), once, context.moment))
        {
            return insert(&mut verdict.excused, number);
        }
        let is_review = rule.steps != 0;
        let score = if is_review { self.action.score(tables.str(rule.name)) } else { None };
        let effect = match score {
            Some(score) if score > f64::from_bits(rule.above.get()) => Effect::Block,
            Some(_) => return,
            None => rule.effect(),
        };
        let mut clues = Vec::new();
        machine.explain(context, rule.when.get() as usize, &mut clues);
        // Words come before the elements and apps that they may explain.
        let rank = |what: Matched| match what {
            Matched::Entry { set, .. } => (tables.sets.get(usize::from(set)).map_or(0, |set| set.tier), true),
            Matched::Element { set } => (tables.sets.get(set as usize).map_or(0, |set| set.tier), false),
            _ => (0, true),
        };
        sorted::sort_by_key(&mut clues, |clue| (clue.source == Source::App, Reverse(rank(clue.what))));
        let say = || message::render(self, machine, context, rule, clues.first());
        if is_review && score.is_none() && verdict.reviews.iter().all(|(other, _)| *other != number) {
            verdict.reviews.push((number, say().unwrap_or_default()));
        }
        if effect == Effect::Allow {
            return;
        }
        insert(&mut verdict.fired, number);
        if effect == Effect::Wait {
            verdict.wait_ms = verdict.wait_ms.max(machine.registers.get(rule.wait.get() as usize));
        }
        if (effect, Reverse(number)) > (verdict.effect, Reverse(verdict.rule.unwrap_or(u32::MAX))) {
            (verdict.effect, verdict.rule, verdict.reason) = (effect, Some(number), say());
            verdict.target = context.target.map(|node| (self.state.screen.clone(), node));
            core::mem::swap(&mut verdict.clues, &mut clues);
        }
        for clue in clues {
            if verdict.clues.len() < MOST_EVIDENCE && !verdict.clues.contains(&clue) {
                verdict.clues.push(clue);
            }
        }
    }

    /// Applies the fallback, reports the screens, and drops the questions that can no longer matter.
    #[inline]
    pub fn conclude(&self, machine: &Machine, context: &Context<'_>, cause: Option<Fallback>, verdict: &mut Verdict) {
        let has_expired = self.bundle.expires().is_some_and(|expires| context.moment.now >= expires);
        verdict.fallback = if has_expired { Some(Fallback::ExpiredBundle) } else { cause };
        if verdict.fallback.is_some() && self.bundle.fallback() > verdict.effect {
            (verdict.effect, verdict.rule, verdict.reason) = (self.bundle.fallback(), None, None);
        }
        if !verdict.excused.is_empty() {
            verdict.excused.retain(|rule| !verdict.fired.contains(rule));
        }
        if !verdict.reviews.is_empty() {
            let is_open = |rule: &u32| verdict.reviews.iter().any(|(open, _)| open == rule);
            let effect_of = |rule: &u32| match verdict.record(*rule) {
                Some(record) if record.steps == 0 || is_open(rule) => record.effect(),
                _ => Effect::Block,
            };
            let settled = verdict.fired.iter().filter(|rule| !is_open(rule)).map(effect_of);
            let settled = settled.chain(verdict.fallback.map(|_| self.bundle.fallback())).max().unwrap_or_default();
            let matters = |(rule, _): &&(u32, String)| settled < Effect::Block.max(effect_of(rule));
            verdict.reviews = verdict.reviews.iter().filter(matters).cloned().collect();
        }
        if verdict.target.is_none() {
            verdict.target = context.target.map(|node| (self.state.screen.clone(), node));
        }
        if !self.blind && self.state.has_screen() {
            let register = |op: crate::layout::U32| machine.registers.get(op.get() as usize);
            for (screen, number) in
                context.tables.screens.iter().zip(0..).filter(|(screen, _)| register(screen.holds) != 0)
            {
                verdict.screens.push((number, register(screen.kind) as u32, register(screen.score)));
            }
        }
    }
}

fn insert(rules: &mut Rules, rule: u32) {
    if let Err(place) = rules.binary_search(&rule) {
        rules.insert(place, rule);
    }
}

impl State {
    /// The nodes that an action may land on, and why it cannot be judged if it cannot.
    pub(super) fn aim(&self, tables: &Tables<'_>, action: &Action) -> (Candidates, Option<Fallback>) {
        let cause = match action.event {
            None => Fallback::UnknownAction,
            Some(event) if !event.has_target() => return (Candidates::new(), None),
            Some(event) => match self
                .obstacle
                .map_or_else(|| self.screen.0.candidates(event, action.place).ok_or(Fallback::OutsideWindows), Err)
            {
                Ok(candidates) => return (candidates, None),
                Err(cause) => cause,
            },
        };
        let bits = action.events().map(event_bit).fold(0, |all, bit| all | bit);
        let mut rules = tables.rules.iter().filter(|rule| rule.events.get() & bits != 0);
        let needs_no_screen =
            action.event == Some(Event::Type) && rules.all(|rule| rule.flags & RULE_READS_SCREEN == 0);
        (Candidates::new(), (!needs_no_screen).then_some(cause))
    }

    /// The context of an action that lands on `target`. `buffer` takes a text that has to be put together.
    #[inline]
    pub(super) fn action_context<'a>(
        &'a self,
        tables: &'a Tables<'a>,
        action: &'a Action,
        target: Option<usize>,
        moment: Moment,
        buffer: &'a mut String,
    ) -> Context<'a> {
        let mut context =
            Context { event: action.event, direction: action.direction, target, ..self.context(tables, moment) };
        match action.event {
            Some(Event::Type | Event::Submit) => {
                let earlier = self.tails.get(target.and_then(|node| self.outline.field_key(node)));
                buffer.clear();
                buffer.extend([earlier, &action.text]);
                context.typed = [buffer, if earlier.is_empty() { "" } else { &action.text }];
            }
            Some(event) if event.has_target() => {}
            Some(Event::Open) if action.text.contains('%') => {
                let mut bytes = core::mem::take(buffer).into_bytes();
                bytes.clear();
                bytes.extend(percent_encoding::percent_decode_str(&action.text));
                *buffer = String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
                context.argument = [&action.text, buffer];
            }
            _ => context.argument = [&action.text, ""],
        }
        context
    }

    pub(super) fn judge(
        &self,
        bundle: &Bundle,
        tables: &Tables<'_>,
        scratch: &mut Scratch,
        action: &Action,
        moment: Moment,
    ) -> Verdict {
        let action = &*action.as_known_to(tables);
        let (candidates, cause) = self.aim(tables, action);
        let blind = !matches!(cause, None | Some(Fallback::OutsideWindows)) && self.obstacle.is_some();
        let inquiry = Inquiry { bundle, state: self, action, blind };
        let Scratch { machine, typed } = scratch;
        let mut verdict = Verdict::allow(bundle);
        let mut targets = candidates.iter().map(|node| usize::from(*node));
        let first = targets.next();
        for target in core::iter::once(first).chain(targets.map(Some)) {
            let context = self.action_context(tables, action, target, moment, typed);
            machine.match_action(&context);
            for event in action.events() {
                let context = Context { event, ..context };
                machine.run_plan(&context, tables.plan(PlanUse::Rules, event));
                inquiry.decide(machine, &context, &mut verdict);
            }
        }
        inquiry.conclude(machine, &Context { target: first, ..self.context(tables, moment) }, cause, &mut verdict);
        verdict
    }
}

impl Guard {
    /// Whether an action may go ahead on the last capture. It is only a question, and changes nothing.
    pub fn check(&self, action: &Action, now: i64) -> Verdict {
        self.state.judge(&self.bundle, &self.bundle.tables(), &mut self.scratch.lock(), action, self.state.moment(now))
    }
}
