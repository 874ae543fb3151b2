//! The rules, `unless` clauses and signals of the root file that no test exercises.

use super::play::{self, Judged};
use super::{Audit, Batch, Gap, Suite, clauses};
use crate::check::program::ExprId;
use crate::run::probe::{self, Readings};
use crate::run::source::{self, ROOT};
use crate::{Diagnostic, Span};

enum Goal<'a> {
    Fires(&'a str),
    Excuses(&'a str, ExprId),
    Holds(ExprId),
}

impl Goal<'_> {
    fn condition(&self) -> Option<ExprId> {
        match self {
            Self::Fires(_) => None,
            Self::Excuses(_, condition) | Self::Holds(condition) => Some(*condition),
        }
    }

    fn is_reached(&self, judged: &Judged<'_>, readings: &Readings) -> bool {
        match self {
            Self::Fires(rule) => judged.verdict.fired().any(|fired| fired == *rule),
            Self::Excuses(rule, clause) => {
                judged.verdict.excused().any(|held| held == *rule) && readings.holds(*clause)
            }
            Self::Holds(signal) => readings.holds(*signal),
        }
    }
}

pub fn measure(suite: &Suite<'_>) -> Result<Audit, Vec<Diagnostic>> {
    let mut open = goals(suite);
    let total = open.len();
    for Batch { scripts, conditions } in suite.batches() {
        let probed = conditions.into_iter().chain(open.iter().filter_map(|(goal, _)| goal.condition()));
        let bundle = probe::compile(suite.program.clone(), probed)?;
        for script in scripts {
            // A test that fails is reported as such; what it reached until then counts.
            let _ = play::play(script, &bundle, &mut |judged| {
                let readings = Readings::take(judged.guard, judged.action, judged.now);
                open.retain(|(goal, _)| !goal.is_reached(&judged, &readings));
            });
        }
    }
    let mut gaps: Vec<Gap> = open.into_iter().map(|(_, gap)| gap).collect();
    gaps.sort_by_key(|gap| gap.span);
    Ok(Audit { total, gaps })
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
