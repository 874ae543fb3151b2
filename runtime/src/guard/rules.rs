//! From registers to a verdict: which rules fire, which wins, and what happens when the guard cannot judge.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{State, about, message};
use crate::layout::{RULE_READS_SCREEN, RuleRecord, U32, UNKNOWN_EVENT};
use crate::machine::{Clue, Context, Machine, Matched};
use crate::verdict::{Grounds, Rules, Yes};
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
            let can_run = || rule.events.get() & bit != 0 && !(self.blind && rule.flags & RULE_READS_SCREEN != 0);
            if machine.may_hold(rule.when) && can_run() && machine.value(context, rule.when) != 0 {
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
        let (effect_so_far, grounds) = (verdict.effect, verdict.grounds_mut());
        if machine.value(context, rule.unless) != 0 {
            return insert(&mut grounds.excused, number);
        }
        let yes = about::yes_for(machine, context, rule, number);
        if let Some(yes) = yes.filter(|yes| yes.is_remembered) {
            grounds.rest_on(yes);
            return insert(&mut grounds.excused, number);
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
        if is_review && score.is_none() && !grounds.is_open(number) {
            grounds.reviews.push((number, say(machine).unwrap_or_default()));
        }
        match effect {
            Effect::Allow => return,
            Effect::Confirm if self.has_yes => return insert(&mut grounds.excused, number),
            Effect::Wait => grounds.wait_ms = grounds.wait_ms.max(machine.value(context, rule.wait)),
            _ => {}
        }
        insert(&mut grounds.fired, number);
        yes.into_iter().for_each(|yes| grounds.rest_on(yes));
        about::shown(self, machine, context, number, clues.first())
            .for_each(|value| add_new(&mut grounds.about, value));
        let decides = (effect, Reverse(number)) > (effect_so_far, Reverse(grounds.rule.unwrap_or(u32::MAX)));
        if decides {
            (grounds.rule, grounds.reason) = (Some(number), say(machine));
            core::mem::swap(&mut grounds.clues, &mut clues);
        }
        clues.into_iter().for_each(|clue| add_new(&mut grounds.clues, clue));
        if decides {
            verdict.effect = effect;
            verdict.target = context.target.map(|node| (self.state.screen.clone(), node));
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
        let is_overruled = least > verdict.effect;
        verdict.effect = verdict.effect.max(least);
        if let Some(grounds) = &mut verdict.grounds {
            grounds.conclude(self.bundle.tables().rules, least, is_overruled);
        }
    }
}

/// Brings up to date what [`report_screens`] reads.
#[inline(always)]
pub fn work_out_screens(machine: &mut Machine, context: &Context<'_>) {
    for screen in context.tables.screens {
        if machine.value(context, screen.holds) != 0 {
            [screen.kind, screen.score].iter().for_each(|op| machine.need(context, op.get()));
        }
    }
}

/// Adds the policy's screens that hold.
#[inline(always)]
pub fn report_screens(machine: &Machine, context: &Context<'_>, verdict: &mut Verdict) {
    let register = |op: U32| machine.registers.get(op.get() as usize);
    for (screen, number) in context.tables.screens.iter().zip(0..).filter(|(it, _)| register(it.holds) != 0) {
        verdict.grounds_mut().add_screen((number, register(screen.kind) as u32, register(screen.score)));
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

impl Grounds {
    fn is_open(&self, rule: u32) -> bool {
        self.reviews.iter().any(|(open, _)| *open == rule)
    }

    #[inline(never)]
    fn add_screen(&mut self, screen: (u32, u32, i64)) {
        if let Err(place) = self.screens.binary_search_by_key(&screen.0, |(known, ..)| *known) {
            self.screens.insert(place, screen);
        }
    }

    fn rest_on(&mut self, yes: Yes) {
        if !self.yeses.contains(&yes) {
            self.yeses.push(yes);
        }
    }

    /// `least` is the fallback's effect, which may have overruled the rules.
    #[inline(never)]
    fn conclude(&mut self, rules: &[RuleRecord], least: Effect, is_overruled: bool) {
        if is_overruled {
            (self.rule, self.reason) = (None, None);
        }
        if !self.excused.is_empty() {
            self.excused.retain(|rule| !self.fired.contains(rule));
        }
        if !self.reviews.is_empty() {
            self.drop_settled_reviews(rules, least);
        }
    }

    /// Drops the questions for a judge whose answers could not change the effect.
    fn drop_settled_reviews(&mut self, rules: &[RuleRecord], least: Effect) {
        // A review that fired although it was answered went past its threshold.
        let effect_of = |rule: u32| match rules.get(rule as usize) {
            Some(record) if record.steps == 0 || self.is_open(rule) => record.effect(),
            _ => Effect::Block,
        };
        let settled = self.fired.iter().filter(|rule| !self.is_open(**rule)).map(|rule| effect_of(*rule));
        let settled = settled.fold(least, Effect::max);
        let matters = |(rule, _): &&(u32, String)| settled < Effect::Block.max(effect_of(*rule));
        self.reviews = self.reviews.iter().filter(matters).cloned().collect();
    }

    fn take_in(&mut self, other: Self) {
        self.wait_ms = self.wait_ms.max(other.wait_ms);
        other.fired.iter().for_each(|rule| insert(&mut self.fired, *rule));
        other.excused.iter().for_each(|rule| insert(&mut self.excused, *rule));
        other.yeses.iter().for_each(|yes| self.rest_on(*yes));
        other.about.into_iter().for_each(|value| add_new(&mut self.about, value));
        other.clues.iter().for_each(|clue| add_new(&mut self.clues, *clue));
        for review in other.reviews {
            if !self.is_open(review.0) {
                self.reviews.push(review);
            }
        }
    }
}

impl Verdict {
    /// Takes in the verdict of another reading or view, if it asks more of the host. Says whether its effect is stronger.
    pub(super) fn strengthen(&mut self, other: &mut Self) -> bool {
        let Some(mut theirs) = other.grounds.take() else { return false };
        let is_stronger = other.effect > self.effect;
        if is_stronger {
            (self.effect, self.target) = (other.effect, other.target.take().or(self.target.take()));
        }
        let ours = self.grounds_mut();
        theirs.yeses.iter().filter(|yes| yes.is_remembered).for_each(|yes| ours.rest_on(*yes));
        if is_stronger {
            core::mem::swap(ours, &mut theirs);
        }
        if is_stronger || theirs.wait_ms > ours.wait_ms || theirs.reviews.iter().any(|(rule, _)| !ours.is_open(*rule)) {
            ours.take_in(theirs);
        }
        is_stronger
    }
}
