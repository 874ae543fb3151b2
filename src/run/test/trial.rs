//! Plays the tests against a changed program, at a cost that depends on the change and not on the policy's size.
//!
//! A rule that fires nowhere in a test has no say in it. So a test needs only the rules that fire in it and those that
//! the change reaches, as long as the change leaves its course as it was. If not, it is played again with every rule.

use std::collections::{BTreeSet, HashSet};

use policy_runtime::{Bundle, Effect, Event};
use rayon::prelude::*;

use super::Suite;
use super::play::{self, Mismatch, Turn};
use crate::check::program::{Program, Review, Rule};
use crate::emit::{self, Shared};
use crate::run::probe;
use crate::{Diagnostic, Span};

/// The first bundle serves two tests, and each further one twice as many, up to this.
const MOST_TESTS_IN_BUNDLE: usize = 64;

/// How a test goes under the unchanged program.
struct Course {
    turns: Vec<Turn>,
    /// The rules that fire in some reading of some step, be it outweighed. Absent if they are not known.
    firing: Option<BTreeSet<usize>>,
}

pub struct Trials<'a> {
    suite: &'a Suite<'a>,
    shared: Shared,
    courses: Vec<Course>,
    /// For each rule, the tests in which it fires.
    firing_in: Vec<Vec<usize>>,
    /// While there is one of these rules, typing without a screen falls back.
    watching_typing: Vec<usize>,
}

impl<'a> Trials<'a> {
    pub fn new(suite: &'a Suite<'a>) -> Result<Self, Vec<Diagnostic>> {
        let (program, shared) = (suite.program, Shared::default());
        let original = probe::compile_copy(&mut suite.untested(), [], &shared)?;
        let witness = probe::compile_copy(&mut witness(suite.untested()), [], &shared)?;
        let course = |test: usize| Course::of(suite, test, &original, &witness);
        let courses: Vec<Course> = (0..suite.scripts.len()).into_par_iter().map(course).collect();
        let mut firing_in = vec![Vec::new(); program.rules.len()];
        for (test, course) in courses.iter().enumerate() {
            course.firing.iter().flatten().for_each(|rule| firing_in[*rule].push(test));
        }
        let reads_screen = emit::rules_read_screen(program);
        let watches_typing = |rule: &usize| reads_screen[*rule] && program.rules[*rule].events.contains(&Event::Type);
        let watching_typing = (0..program.rules.len()).filter(watches_typing).collect();
        Ok(Self { suite, shared, courses, firing_in, watching_typing })
    }

    /// Whether every test passes against a copy that was changed at `span`, in a way that only the `reached` rules feel.
    pub fn pass(&self, changed: &mut Program, span: Span, reached: &BTreeSet<usize>) -> Result<bool, Vec<Diagnostic>> {
        let mut tests = self.likeliest_first(span, reached);
        let typing = self.watching_typing.iter().find(|rule| !reached.contains(rule));
        for size in std::iter::successors(Some(2), |size| Some(MOST_TESTS_IN_BUNDLE.min(2 * size))) {
            let tests: Vec<usize> = tests.by_ref().take(size).collect();
            if tests.is_empty() {
                break;
            }
            let (known, mut astray): (Vec<usize>, Vec<usize>) =
                tests.iter().partition(|it| self.courses[**it].firing.is_some());
            let firing = known.iter().flat_map(|test| self.courses[*test].firing.iter().flatten());
            let rules = BTreeSet::from_iter(firing.chain(reached).chain(typing));
            let rules = rules.into_iter().map(|rule| changed.rules[*rule].clone()).collect();
            let all = std::mem::replace(&mut changed.rules, rules);
            let bundle = self.compile(changed, &known);
            changed.rules = all;
            let bundle = bundle?;
            for test in known {
                match self.pass_on_course(test, &bundle) {
                    Some(true) => {}
                    Some(false) => return Ok(false),
                    None => astray.push(test),
                }
            }
            if !astray.is_empty() {
                let bundle = self.compile(changed, &astray)?;
                if astray.iter().any(|test| play::play(&self.suite.scripts[*test], &bundle, &mut |_| {}).is_err()) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Every test once: those in which the rules fire, and then outwards from there or from the change.
    fn likeliest_first(&self, span: Span, reached: &BTreeSet<usize>) -> impl Iterator<Item = usize> {
        let tests = &self.suite.program.tests;
        let firing = reached.iter().flat_map(|rule| &self.firing_in[*rule]).copied();
        let following = || tests.partition_point(|test| test.syntax.title.span < span);
        let middle = firing.clone().next().unwrap_or_else(following);
        let around = (0..=tests.len()).flat_map(move |step| [middle.checked_add(step), middle.checked_sub(step)]);
        let mut seen = HashSet::new();
        firing.chain(around.flatten()).filter(move |test| *test < tests.len() && seen.insert(*test))
    }

    fn compile(&self, program: &mut Program, tests: &[usize]) -> Result<Bundle, Vec<Diagnostic>> {
        let conditions = tests.iter().flat_map(|test| &self.suite.program.tests[*test].conditions);
        probe::compile_copy(program, conditions.map(|(_, condition)| *condition), &self.shared)
    }

    /// Absent if the test goes on after leaving its course, where a rule that was left out may fire.
    fn pass_on_course(&self, test: usize, bundle: &Bundle) -> Option<bool> {
        let (turns, mut left_at) = (&self.courses[test].turns, None);
        let played = play::audit(&self.suite.scripts[test], bundle, None, &mut |judged| {
            if turns.get(judged.number) != Some(&Turn::of(&judged)) {
                left_at.get_or_insert(judged.number);
            }
        });
        match (played.map_err(|stop| stop.mismatch), left_at) {
            (played, None) => Some(played.is_ok()),
            (Err(Mismatch::Verdict { number, .. }), Some(left_at)) if number == left_at => Some(false),
            _ => None,
        }
    }
}

impl Course {
    fn of(suite: &Suite<'_>, test: usize, original: &Bundle, witness: &Bundle) -> Self {
        let (script, mut turns) = (suite.scripts[test].without_conditions(), Vec::new());
        let mut is_known = play::audit(&script, original, None, &mut |judged| turns.push(Turn::of(&judged))).is_ok();
        let mut firing = BTreeSet::new();
        let witnessed = play::audit(&script, witness, Some(&turns), &mut |judged| {
            is_known &= turns.get(judged.number).is_some_and(|turn| turn.lands_as(&Turn::of(&judged)));
            firing.extend(judged.verdict.reviews().filter_map(|review| review.rule.parse::<usize>().ok()));
        });
        Self { firing: (is_known && witnessed.is_ok()).then_some(firing), turns }
    }
}

/// Makes each rule ask a judge and do nothing else, under its number for a name. A verdict names only the rules of its
/// strongest readings, but the open questions of all.
fn witness(mut program: Program) -> Program {
    program.fallback = Effect::Allow;
    for (number, rule) in program.rules.iter_mut().enumerate() {
        rule.declared.name = number.to_string();
        let review = Some(Review { steps: 1, above: 1.0 });
        let (about, translations) = (Vec::new(), Vec::new());
        *rule = Rule {
            effect: Effect::Allow,
            review,
            once: None,
            up_to: None,
            about,
            message: None,
            translations,
            ..rule.clone()
        };
    }
    program
}
