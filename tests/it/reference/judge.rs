//! From rules to a verdict.

use std::collections::{BTreeMap, BTreeSet};

use policyc::program::{MessagePart, Rule, Subject, Type};
use policyc::runtime::{Effect, Event, Fallback};

use super::evaluate::{Question, reads_screen};
use super::generate::Act;
use super::money::Money;
use super::readings::{Reading, Readings};
use super::run::{Run, concerns};
use super::windows::View;

/// What the runtime's verdict must agree with.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub effect: Effect,
    pub rule: Option<String>,
    pub fallback: Option<Fallback>,
    pub fired: BTreeSet<String>,
    pub excused: BTreeSet<String>,
    pub wait_ms: i64,
    pub target: Option<usize>,
    /// Each with its kind.
    pub screens: BTreeMap<String, Option<String>>,
}

/// A rule with `once`, and the values that a yes to it is about.
pub type Yes = (usize, Vec<Vec<String>>);

#[derive(Default)]
pub struct Ruling {
    pub answer: Answer,
    /// Rules that read the screen could not run.
    pub was_blind: bool,
    /// Those that going ahead would give, and those that it would use.
    pub asked: BTreeSet<Yes>,
    pub remembered: BTreeSet<Yes>,
    /// The rules that wait for a judge.
    reviews: BTreeSet<usize>,
}

impl Ruling {
    /// Another reading counts only if it asks more of the host. Says whether its effect is the stronger.
    fn take_in(&mut self, mut other: Self) -> bool {
        self.remembered.append(&mut other.remembered);
        let (mine, theirs) = (&mut self.answer, other.answer);
        let is_stronger = theirs.effect > mine.effect;
        if is_stronger {
            (mine.effect, mine.rule, mine.target) = (theirs.effect, theirs.rule, theirs.target.or(mine.target));
        }
        if is_stronger || theirs.wait_ms > mine.wait_ms || !other.reviews.is_subset(&self.reviews) {
            mine.wait_ms = mine.wait_ms.max(theirs.wait_ms);
            mine.fired.extend(theirs.fired);
            mine.excused.extend(theirs.excused);
            self.asked.extend(other.asked);
            self.reviews.extend(other.reviews);
        }
        is_stronger
    }
}

/// Absent if one is empty or unknown.
fn about_values(rule: &Rule, question: &Question<'_>) -> Option<Vec<Vec<String>>> {
    let program = question.run.program;
    let texts = |part: &MessagePart| match *part {
        MessagePart::Value(id) => {
            let value = question.value(id, None);
            let is_unknown = program.exprs[id].value_type == Type::Money && Money::unpack(value).has_rest();
            if is_unknown { vec![] } else { vec![value.to_string()] }
        }
        MessagePart::Text(Subject::App) => vec![question.app().to_owned()],
        MessagePart::NodeText(..) if question.capture.is_partial => vec![],
        MessagePart::NodeText(nodes, field) => {
            let first = |node| question.texts(Subject::Field(field), Some(node), true).first().map(|it| it.to_string());
            question.fitting(nodes).map(|node| first(node).unwrap_or_default()).collect()
        }
        _ => unreachable!("not generated"),
    };
    rule.about
        .iter()
        .map(|about| Some(texts(&about.value)).filter(|texts| texts.iter().any(|it| !it.is_empty())))
        .collect()
}

impl Run<'_> {
    pub fn reads_screen(&self, rule: &Rule) -> bool {
        let mut about = rule.about.iter().filter(|_| rule.once.is_some());
        rule.when.iter().chain(&rule.unless).chain(&rule.wait).any(|id| reads_screen(self.program, *id))
            || about.any(|it| !matches!(it.value, MessagePart::Value(id) if !reads_screen(self.program, id)))
    }

    /// Adds what the rules say to one question. `has_yes` answers every `confirm`.
    fn run_rules(&self, question: &Question<'_>, score: Option<f64>, has_yes: bool, blind: bool, ruling: &mut Ruling) {
        for (id, rule) in self.program.rules.iter().enumerate() {
            let can_run = concerns(&rule.events, question.event) && !(blind && self.reads_screen(rule));
            if !can_run || !rule.when.iter().all(|id| question.holds(*id)) {
                continue;
            }
            let (answer, name) = (&mut ruling.answer, rule.declared.name.clone());
            if rule.unless.iter().any(|id| question.holds(*id)) {
                answer.excused.insert(name);
                continue;
            }
            let yes = rule.once.and_then(|_| Some((id, about_values(rule, question)?)));
            let most = rule.up_to.map_or(i64::MAX, |most| question.value(most, None));
            if yes.as_ref().is_some_and(|yes| (1..most).contains(&self.uses_of(yes))) {
                ruling.remembered.extend(yes);
                answer.excused.insert(name);
                continue;
            }
            ruling.reviews.extend((rule.review.is_some() && score.is_none()).then_some(id));
            let effect = match rule.review.zip(score) {
                Some((review, score)) if score <= review.above => continue,
                Some(_) => Effect::Block,
                None => rule.effect,
            };
            if effect == Effect::Confirm && has_yes {
                answer.excused.insert(name);
                continue;
            }
            ruling.asked.extend(yes);
            answer.wait_ms = answer.wait_ms.max(rule.wait.map_or(0, |wait| question.value(wait, None)));
            if effect > answer.effect || effect == answer.effect && Some(&name) < answer.rule.as_ref() {
                (answer.effect, answer.rule, answer.target) = (effect, Some(name.clone()), question.target);
            }
            answer.fired.insert(name);
        }
    }

    fn conclude(&self, views: &[View<'_>], mut ruling: Ruling) -> Ruling {
        let answer = &mut ruling.answer;
        answer.excused = &answer.excused - &answer.fired;
        for view in views.iter().filter(|_| !ruling.was_blind && self.showing.is_some()) {
            let question = self.question(Reading::default(), *view, None);
            for (id, screen) in self.program.screens.iter().enumerate() {
                if let Some(kind) = question.reported(id) {
                    answer
                        .screens
                        .entry(screen.declared.name.clone())
                        .or_insert(kind.map(|it| screen.kinds[it].clone()));
                }
            }
        }
        ruling
    }

    pub fn judge_capture(&self, events: &[Option<Event>]) -> Ruling {
        let (mut ruling, views) = (Ruling::default(), self.capture().views());
        for (view, event) in views.iter().flat_map(|view| events.iter().map(move |event| (*view, *event))) {
            self.run_rules(
                &self.question(Reading { event, target: None }, view, None),
                None,
                false,
                false,
                &mut ruling,
            );
        }
        self.conclude(&views, ruling)
    }

    pub fn judge_action(&self, act: &Act, readings: &Readings, has_yes: bool) -> Ruling {
        // Rules on keys, commands and the like read the last capture.
        let is_lost = readings.cause.is_some() && !self.is_fresh();
        let blind = |event: Option<Event>| is_lost && !event.is_some_and(Event::has_argument);
        let judge = |reading: Reading, view, ruling: &mut Ruling| {
            self.run_rules(&self.question(reading, view, Some(act)), act.score, has_yes, blind(reading.event), ruling)
        };
        let mut ruling = Ruling { was_blind: blind(act.event), ..Ruling::default() };
        readings.plain.iter().for_each(|reading| judge(*reading, None, &mut ruling));
        let first_target = readings.plain[0].target;
        ruling.answer.target = ruling.answer.target.or(first_target);

        let mut deciding_view = None;
        let in_own_app = readings.all().filter_map(|it| Some((it, Some(self.capture().own_view(it.target)?))));
        for (reading, view) in readings.other.iter().map(|reading| (*reading, None)).chain(in_own_app) {
            let mut other = Ruling::default();
            judge(reading, view, &mut other);
            // A tap on a key lands on the key, whatever that sets off.
            if reading.event != act.event && first_target.is_some() {
                other.answer.target = None;
            }
            if ruling.take_in(other) {
                deciding_view = view;
            }
        }

        let (answer, fallback) = (&mut ruling.answer, self.program.fallback);
        answer.fallback = readings.cause.or(self.task.is_unknown.then_some(Fallback::UnknownTask));
        if answer.fallback.is_some() && fallback > answer.effect && !(has_yes && fallback == Effect::Confirm) {
            (answer.effect, answer.rule) = (fallback, None);
        }
        self.conclude(&[None, deciding_view], ruling)
    }
}
