//! Runs a policy's `test` blocks, and measures how much of the policy they pin down.

mod clauses;
pub mod coverage;
mod inline;
pub mod mutate;
mod play;
mod script;
mod trial;
pub mod vary;

use policy_runtime::Screen;

use super::probe;
use super::text::Style;
use super::why_not::{self, Inquiry, Part};
use super::{explain, source};
use crate::check::program::{ExprId, Program};
use crate::{Checked, Diagnostic, Span};
use play::{Mismatch, Stop};
use script::Script;

/// How many `expect` steps share a bundle. Each of them computes the conditions of all.
const EXPECTS_IN_BATCH: usize = 256;

/// Why a test cannot go on, as against a verdict that differs.
#[derive(Clone)]
struct Problem {
    span: Span,
    message: String,
}

impl Problem {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    /// For a name that the checker vouches for.
    fn unknown(span: Span, name: &str) -> Self {
        Self::new(span, format!("`{name}` is unknown here"))
    }
}

/// The tests of one policy, ready to be played against it or against a changed copy.
pub struct Suite<'a> {
    checked: &'a Checked,
    program: &'a Program,
    /// Without its tests, which no bundle holds.
    untested: Program,
    scripts: Vec<Script<'a>>,
}

/// Tests that are played against one bundle.
struct Batch<'s, 'a> {
    scripts: &'s [Script<'a>],
    /// The conditions of their `expect` steps.
    conditions: Vec<ExprId>,
}

pub struct TestResult {
    pub title: String,
    pub failure: Option<TestFailure>,
}

pub struct TestFailure {
    /// The step.
    pub span: Span,
    /// What was expected, and what came instead.
    pub message: String,
    /// Lines that show the verdict, the clauses and the screen.
    pub details: String,
}

/// Something in the policy that its tests do not reach or do not pin down.
pub struct Gap {
    pub span: Span,
    pub message: String,
}

/// How many things were looked at, and those that the tests miss.
pub struct Audit {
    pub total: usize,
    pub gaps: Vec<Gap>,
}

impl<'a> Suite<'a> {
    /// `read_screen` is given the path in a `screen file` step.
    pub fn new(
        checked: &'a Checked,
        program: &'a Program,
        read_screen: &dyn Fn(&str) -> Result<Screen, String>,
    ) -> Self {
        let scripts = program.tests.iter().map(|test| Script::new(test, program, read_screen)).collect();
        Self { checked, program, untested: Program { tests: Vec::new(), ..program.clone() }, scripts }
    }

    pub fn run(&self, style: Style) -> Result<Vec<TestResult>, Vec<Diagnostic>> {
        let mut results = Vec::new();
        for Batch { scripts, conditions } in self.batches() {
            let probed = conditions.iter().flat_map(|condition| why_not::with_operands(self.program, *condition));
            let bundle = probe::compile(self.untested(), probed)?;
            results.extend(scripts.iter().map(|script| TestResult {
                title: script.title.to_owned(),
                failure: play::play(script, &bundle, &mut |_| {}).err().map(|stop| self.explain(script, *stop, style)),
            }));
        }
        Ok(results)
    }

    /// All the tests, in order. There is always a batch, so that a policy without tests is still compiled.
    fn batches(&self) -> Vec<Batch<'_, 'a>> {
        let (mut batches, mut conditions, mut first) = (Vec::new(), Vec::new(), 0);
        for (index, test) in self.program.tests.iter().enumerate() {
            if conditions.len() >= EXPECTS_IN_BATCH {
                batches
                    .push(Batch { scripts: &self.scripts[first..index], conditions: std::mem::take(&mut conditions) });
                first = index;
            }
            conditions.extend(test.conditions.iter().map(|(_, condition)| *condition));
        }
        batches.push(Batch { scripts: &self.scripts[first..], conditions });
        batches
    }

    /// A copy of the program to change and compile.
    fn untested(&self) -> Program {
        self.untested.clone()
    }

    fn explain(&self, script: &Script<'_>, stop: Stop, style: Style) -> TestFailure {
        let (mut details, mut marked) = (String::new(), None);
        let mut message = match stop.mismatch {
            Mismatch::Problem(message) => message,
            Mismatch::Condition(condition, readings) => {
                details += &Part::unfold(self.checked, self.program, condition, &readings).draw(2, style);
                format!("expected `{}` to hold", source::quote(self.checked, stop.span).trim_start_matches("expect "))
            }
            Mismatch::Verdict { expected, verdict, number } => {
                details += &explain::verdict(&verdict, &stop.guard, style);
                marked = verdict.target().map(|target| target.node);
                for rule in expected.suspects(self.program, &verdict, stop.event) {
                    details.extend(self.why_not(script, rule, number).map(|answer| answer.draw(style)));
                }
                format!("expected {expected}, got {}", expected.counterpart(&verdict))
            }
        };
        message.extend(stop.round.map(|round| format!(", in round {round} of its `repeat`")));
        if let Some(screen) = stop.guard.screen() {
            details += &format!("screen {}", explain::outline(screen, marked, &stop.guard));
        }
        TestFailure { span: stop.span, message, details }
    }

    /// Plays the test again, to read the rule's clauses at the verdict with this number.
    fn why_not(&self, script: &Script<'_>, rule: &str, number: usize) -> Option<why_not::Answer> {
        let inquiry = Inquiry::new(self.checked, rule).ok()?;
        let mut answer = None;
        let _ = play::play(&script.without_conditions(), inquiry.bundle(), &mut |judged| {
            if judged.number == number {
                answer = Some(inquiry.answer(judged.guard, judged.action, judged.verdict, judged.now));
            }
        });
        answer
    }
}
