//! Runs a policy's `test` blocks, and measures how much of the policy they pin down.

mod clauses;
pub mod coverage;
mod inline;
pub mod mutate;
mod play;
mod script;

use policy_runtime::{Bundle, Screen};

use super::probe;
use super::text::Style;
use super::why_not::{self, Inquiry, Part};
use super::{explain, source};
use crate::check::program::{ExprId, Program};
use crate::{Checked, Diagnostic, Span};
use play::{Mismatch, Stop};
use script::Script;

/// The tests that share a bundle. Each `expect` computes the conditions of all of them.
const BATCH: usize = 256;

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
    scripts: Vec<Script<'a>>,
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
        Self { checked, program, scripts }
    }

    pub fn run(&self, style: Style) -> Result<Vec<TestResult>, Vec<Diagnostic>> {
        let mut results = Vec::new();
        for (tests, scripts) in self.program.tests.chunks(BATCH).zip(self.scripts.chunks(BATCH)) {
            let conditions = tests.iter().flat_map(|test| &test.conditions);
            let probed = conditions.flat_map(|(_, condition)| why_not::with_operands(self.program, *condition));
            let bundle = probe::compile(self.program.clone(), probed)?;
            results.extend(scripts.iter().map(|script| TestResult {
                title: script.title.to_owned(),
                failure: play::play(script, &bundle, &mut |_| {}).err().map(|stop| self.explain(script, *stop, style)),
            }));
        }
        Ok(results)
    }

    /// The conditions of the `expect` steps.
    fn expectations(&self) -> impl Iterator<Item = ExprId> {
        self.program.tests.iter().flat_map(|test| &test.conditions).map(|(_, condition)| *condition)
    }

    fn passes(&self, bundle: &Bundle) -> bool {
        self.scripts.iter().all(|script| play::play(script, bundle, &mut |_| {}).is_ok())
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
