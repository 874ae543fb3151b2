//! From registers to a verdict: which rules fire, which wins, and what happens when the guard cannot judge.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{State, about, message};
use crate::layout::{RULE_READS_SCREEN, RuleRecord, U32, UNKNOWN_EVENT};
use crate::machine::{Clue, Context, Machine, Matched};
use crate::verdict::{Rules, Yes};
use crate::{Action, Bundle, Effect, Event, Fallback, Source, Verdict, sorted};

const MOST_EVIDENCE: usize = 32;

pub fn event_bit(event: Option<Event>) -> u32 {
    1 << event.map_or(UNKNOWN_EVENT, |event| event as u32)
}

impl Action {
    fn score(&self, rule: &str) -> Option<f64> {
        let (_, score) = self.scores.iter().rfind(|(name, _)| name == rule)?;
        Some(*score).filter(|score| (0.0..=1.0).contains(score))
    }
}

/// One question to a guard, whose verdict grows as each event and each possible target is judged.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub bundle: &'a Bundle,
    pub state: &'a State,
    pub action: &'a Action,
    /// Rules that read the screen cannot run.
    pub blind: bool,
    /// A person has said yes to this very action, which answers every `confirm`.
    pub has_yes: bool,
}

impl Inquiry<'_> {
    /// Adds the rules on the context's event, which the machine has begun.
    #[inline]
    pub fn decide(&self, machine: &mut Machine, context: &Context<'_>, verdict: &mut Verdict) {
        let bit = event_bit(context.event);
        for (rule, number) in context.tables.rules.iter().zip(0..) {
            let can_run = rule.events.get() & bit != 0 && !(self.blind && rule.flags & RULE_READS_SCREEN != 0);
            if can_run && machine.value(context, rule.when) != 0 {
                self.consider(machine, context, rule, number, verdict);
            }
        }
        work_out_screens(machine, context);
    }

    #[inline(never)]
    fn consider(
        &self,
        machine: &mut Machine,
        context: &Context<'_>,
        rule: &RuleRecord,
        number: u32,
        verdict: &mut Verdict,
    ) {
        if machine.value(context, rule.unless) != 0 {
            return insert(&mut verdict.excused, number);
        }
        let yes = about::yes_for(machine, context, rule, number);
        if let Some(yes) = yes.filter(|yes| yes.is_remembered) {
            verdict.rest_on(yes);
            return insert(&mut verdict.excused, number);
        }
        let is_review = rule.steps != 0;
        let score = if is_review { self.action.score(context.tables.str(rule.name)) } else { None };
        let effect = match score {
            Some(score) if score > f64::from_bits(rule.above.get()) => Effect::Block,
            Some(_) => return,
            None => rule.effect(),
        };
        let mut clues = evidence(machine, context, rule);
        let say = |machine: &mut Machine| message::render(self, machine, context, rule, clues.first());
        if is_review && score.is_none() && !verdict.is_open(number) {
            verdict.reviews.push((number, say(machine).unwrap_or_default()));
        }
        match effect {
            Effect::Allow => return,
            Effect::Confirm if self.has_yes => return insert(&mut verdict.excused, number),
            Effect::Wait => verdict.wait_ms = verdict.wait_ms.max(machine.value(context, rule.wait)),
            _ => {}
        }
        insert(&mut verdict.fired, number);
        yes.into_iter().for_each(|yes| verdict.rest_on(yes));
        about::shown(self, machine, context, number, clues.first())
            .for_each(|value| add_new(&mut verdict.about, value));
        if (effect, Reverse(number)) > (verdict.effect, Reverse(verdict.rule.unwrap_or(u32::MAX))) {
            (verdict.effect, verdict.rule, verdict.reason) = (effect, Some(number), say(machine));
            verdict.target = context.target.map(|node| (self.state.screen.clone(), node));
            core::mem::swap(&mut verdict.clues, &mut clues);
        }
        clues.into_iter().for_each(|clue| add_new(&mut verdict.clues, clue));
    }

    /// Adds the policy's screens that hold. They have been worked out.
    #[inline]
    pub fn report_screens(&self, machine: &Machine, context: &Context<'_>, verdict: &mut Verdict) {
        if self.blind || !self.state.has_screen() {
            return;
        }
        let register = |op: U32| machine.registers.get(op.get() as usize);
        for (screen, number) in context.tables.screens.iter().zip(0..).filter(|(it, _)| register(it.holds) != 0) {
            if let Err(place) = verdict.screens.binary_search_by_key(&number, |(known, ..)| *known) {
                verdict.screens.insert(place, (number, register(screen.kind) as u32, register(screen.score)));
            }
        }
    }

    /// Applies the fallback, and drops what can no longer matter.
    #[inline]
    pub fn conclude(&self, cause: Option<Fallback>, now: i64, verdict: &mut Verdict) {
        verdict.fallback = if self.bundle.has_expired(now) { Some(Fallback::ExpiredBundle) } else { cause };
        let least = match verdict.fallback.map(|_| self.bundle.fallback()) {
            Some(Effect::Confirm) if self.has_yes => Effect::Allow,
            fallback => fallback.unwrap_or_default(),
        };
        if least > verdict.effect {
            (verdict.effect, verdict.rule, verdict.reason) = (least, None, None);
        }
        if !verdict.excused.is_empty() {
            verdict.excused.retain(|rule| !verdict.fired.contains(rule));
        }
        if !verdict.reviews.is_empty() {
            verdict.drop_settled_reviews(least);
        }
    }
}

/// Brings up to date what [`Inquiry::report_screens`] reads.
#[inline(always)]
pub fn work_out_screens(machine: &mut Machine, context: &Context<'_>) {
    for screen in context.tables.screens {
        if machine.value(context, screen.holds) != 0 {
            [screen.kind, screen.score].iter().for_each(|op| machine.need(context, op.get()));
        }
    }
}

/// Why a rule's condition holds. Words come before the elements and apps that they may explain.
fn evidence(machine: &mut Machine, context: &Context<'_>, rule: &RuleRecord) -> Vec<Clue> {
    let tier = |set: usize| context.tables.sets.get(set).map_or(0, |set| set.tier);
    let rank = |what: Matched| match what {
        Matched::Entry { set, .. } => (tier(set.into()), true),
        Matched::Element { set } => (tier(set as usize), false),
        _ => (0, true),
    };
    let mut clues = Vec::new();
    machine.explain(context, rule.when.get() as usize, &mut clues);
    sorted::sort_by_key(&mut clues, |clue| (clue.source == Source::App, Reverse(rank(clue.what))));
    clues
}

fn insert(rules: &mut Rules, rule: u32) {
    if let Err(place) = rules.binary_search(&rule) {
        rules.insert(place, rule);
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_EVIDENCE && !list.contains(&item) {
        list.push(item);
    }
}

impl Verdict {
    fn is_open(&self, rule: u32) -> bool {
        self.reviews.iter().any(|(open, _)| *open == rule)
    }

    fn rest_on(&mut self, yes: Yes) {
        if !self.yeses.contains(&yes) {
            self.yeses.push(yes);
        }
    }

    /// Drops the questions for a judge whose answers could not change the effect.
    fn drop_settled_reviews(&mut self, least: Effect) {
        // A review that fired although it was answered went past its threshold.
        let effect_of = |rule: u32| match self.record(rule) {
            Some(record) if record.steps == 0 || self.is_open(rule) => record.effect(),
            _ => Effect::Block,
        };
        let settled = self.fired.iter().filter(|rule| !self.is_open(**rule)).map(|rule| effect_of(*rule));
        let settled = settled.fold(least, Effect::max);
        let matters = |(rule, _): &&(u32, String)| settled < Effect::Block.max(effect_of(*rule));
        self.reviews = self.reviews.iter().filter(matters).cloned().collect();
    }

    /// Takes in the verdict of another reading or view, if it asks more of the host. Says whether its effect is stronger.
    pub(super) fn strengthen(&mut self, mut other: Self) -> bool {
        other.yeses.iter().filter(|yes| yes.is_remembered).for_each(|yes| self.rest_on(*yes));
        let is_stronger = other.effect > self.effect;
        if is_stronger {
            other.target = other.target.or(self.target.take());
            core::mem::swap(self, &mut other);
        } else if other.wait_ms <= self.wait_ms && other.reviews.iter().all(|(rule, _)| self.is_open(*rule)) {
            return false;
        }
        self.wait_ms = self.wait_ms.max(other.wait_ms);
        other.fired.into_iter().for_each(|rule| insert(&mut self.fired, rule));
        other.excused.into_iter().for_each(|rule| insert(&mut self.excused, rule));
        other.yeses.into_iter().for_each(|yes| self.rest_on(yes));
        other.about.into_iter().for_each(|value| add_new(&mut self.about, value));
        other.clues.into_iter().for_each(|clue| add_new(&mut self.clues, clue));
        for review in other.reviews {
            if !self.is_open(review.0) {
                self.reviews.push(review);
            }
        }
        is_stronger
    }
}
