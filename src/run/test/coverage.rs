//! The rules, `unless` clauses and signals of the root file that no test exercises.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Audit, EXPECTS_IN_BATCH, Gap, Suite, clauses, play};
use crate::check::program::ExprId;
use crate::emit::Shared;
use crate::run::probe::{self, Readings};
use crate::run::source::{self, ROOT};
use crate::{Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal<'a> {
    Fires(&'a str),
    Excuses(&'a str, ExprId),
    Holds(ExprId),
}

/// Plays the tests, and strikes off the goals that they reach.
struct Search<'a> {
    suite: &'a Suite<'a>,
    shared: Shared,
    open: HashSet<Goal<'a>>,
    /// The names of the program's rules, each with the `unless` clauses that are goals.
    clauses: HashMap<&'a str, Vec<ExprId>>,
    /// The signals that are open.
    signals: Vec<ExprId>,
}

pub fn measure(suite: &Suite<'_>) -> Result<Audit, Vec<Diagnostic>> {
    let goals = goals(suite);
    let mut search = Search {
        suite,
        shared: Shared::default(),
        open: goals.iter().map(|(goal, _)| *goal).collect(),
        clauses: suite.program.rules.iter().map(|rule| (rule.declared.name.as_str(), Vec::new())).collect(),
        signals: Vec::new(),
    };
    for (goal, _) in &goals {
        match *goal {
            Goal::Fires(_) => {}
            Goal::Excuses(rule, clause) => search.clauses.entry(rule).or_default().push(clause),
            Goal::Holds(signal) => search.signals.push(signal),
        }
    }
    let excusing = search.rules_and_signals()?;
    search.exceptions(&excusing)?;
    let total = goals.len();
    let mut gaps: Vec<Gap> = goals.into_iter().filter(|(goal, _)| search.open.contains(goal)).map(|it| it.1).collect();
    gaps.sort_by_key(|gap| gap.span);
    Ok(Audit { total, gaps })
}

impl<'a> Search<'a> {
    /// Gives, for each test, the rules that are excused in it.
    fn rules_and_signals(&mut self) -> Result<Vec<BTreeSet<&'a str>>, Vec<Diagnostic>> {
        let (mut program, mut excusing) = (self.suite.untested(), Vec::new());
        for batch in self.suite.batches() {
            let probed = batch.conditions.iter().chain(&self.signals).copied();
            let bundle = probe::compile_copy(&mut program, probed, &self.shared)?;
            for script in batch.scripts {
                let mut excused = BTreeSet::new();
                // A test that fails is reported as such; what it reached until then counts.
                let _ = play::play(script, &bundle, &mut |judged| {
                    let known = |rule: &str| self.clauses.get_key_value(rule).map(|(rule, _)| *rule);
                    judged.verdict.fired().filter_map(known).for_each(|rule| _ = self.open.remove(&Goal::Fires(rule)));
                    excused.extend(judged.verdict.excused().filter_map(known));
                    if !self.signals.is_empty() {
                        let readings = Readings::take(judged.guard, judged.action, judged.now);
                        for held in self.signals.extract_if(.., |signal| readings.holds(*signal)) {
                            self.open.remove(&Goal::Holds(held));
                        }
                    }
                });
                excusing.push(excused);
            }
        }
        Ok(excusing)
    }

    /// Plays again the tests that excuse a rule, to see by which clause. A bundle reads only the clauses of a few.
    fn exceptions(&mut self, excusing: &[BTreeSet<&'a str>]) -> Result<(), Vec<Diagnostic>> {
        let (mut program, mut waiting) = (self.suite.untested(), excusing.iter().enumerate());
        loop {
            let (mut tests, mut probed) = (Vec::new(), BTreeSet::new());
            while probed.len() < EXPECTS_IN_BATCH
                && let Some((test, rules)) = waiting.next()
            {
                let clauses = Vec::from_iter(rules.iter().flat_map(|rule| self.open_clauses(rule)).map(|it| it.1));
                if !clauses.is_empty() {
                    tests.push(test);
                    probed.extend(self.suite.program.tests[test].conditions.iter().map(|it| it.1).chain(clauses));
                }
            }
            if tests.is_empty() {
                return Ok(());
            }
            let bundle = probe::compile_copy(&mut program, probed, &self.shared)?;
            for test in tests {
                let _ = play::play(&self.suite.scripts[test], &bundle, &mut |judged| {
                    let open = Vec::from_iter(judged.verdict.excused().flat_map(|rule| self.open_clauses(rule)));
                    if !open.is_empty() {
                        let readings = Readings::take(judged.guard, judged.action, judged.now);
                        for (rule, clause) in open.into_iter().filter(|(_, clause)| readings.holds(*clause)) {
                            self.open.remove(&Goal::Excuses(rule, clause));
                        }
                    }
                });
            }
        }
    }

    fn open_clauses(&self, rule: &str) -> Vec<(&'a str, ExprId)> {
        let Some((&rule, clauses)) = self.clauses.get_key_value(rule) else { return Vec::new() };
        clauses.iter().filter(|it| self.open.contains(&Goal::Excuses(rule, **it))).map(|it| (rule, *it)).collect()
    }
}

/// Each with what to say if it is missed.
fn goals<'a>(suite: &Suite<'a>) -> Vec<(Goal<'a>, Gap)> {
    let Suite { checked, program, .. } = *suite;
    let mut goals = Vec::new();
    let mut add = |goal, span: Span, message| goals.push((goal, Gap { span, message }));
    for rule in program.rules.iter().map(|rule| &rule.declared).filter(|rule| rule.span.file == ROOT) {
        add(Goal::Fires(&rule.name), rule.span, format!("rule `{}` never fired", rule.name));
    }
    for clause in clauses::clauses(checked, program).into_iter().filter(|clause| clause.is_unless) {
        let rule = &program.rules[clause.rule].declared.name;
        let message = format!("`unless {}` never excused `{rule}`", source::quote(checked, clause.span));
        add(Goal::Excuses(rule, clause.condition), clause.span, message);
    }
    for screen in program.screens.iter().filter(|screen| screen.declared.span.file == ROOT) {
        for signal in &screen.signals {
            let message =
                format!("`{}` never held for screen `{}`", source::quote(checked, signal.span), screen.declared.name);
            add(Goal::Holds(signal.condition), signal.span, message);
        }
    }
    goals
}
