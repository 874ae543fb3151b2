//! The gate's state machine. Python does what each step asks for.

use policyc::gate::review::{Answer, Step};
use policyc::gate::{self, Cause, Next, Options, Reply, Settings};
use policyc::runtime::{Effect, Fallback};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::act::{Act, Row, row, unwrapped};
use crate::guard::Guard;
use crate::screen::Screen;
use crate::value::{self, Given};

/// Action, app and outline.
pub type StepRow = (String, String, Vec<String>);
/// Score and category.
type AnswerRow = (f64, Option<String>);

pub fn step_row(step: Step) -> StepRow {
    (step.action, step.app, step.outline)
}

fn to_answer((score, category): AnswerRow) -> Answer {
    Answer { score, category }
}

#[pyclass(module = "policyc._native")]
pub struct Gate(gate::Gate);

#[pymethods]
impl Gate {
    #[new]
    fn new(
        guard: &Guard,
        watch_only: bool,
        max_wait_ms: i64,
        has_judge: bool,
        has_trace: bool,
        has_audit: bool,
    ) -> Self {
        Self(gate::Gate::new(&guard.0, Options { watch_only, max_wait_ms, has_judge, has_trace, has_audit }))
    }

    #[getter]
    fn task(&self) -> &str {
        &self.0.task
    }

    #[setter]
    fn set_task(&mut self, task: String) {
        self.0.task = task;
    }

    fn note_settings(
        &mut self,
        guard: &Guard,
        locales: Vec<String>,
        values: Given,
        utc_offset_minutes: i32,
        task: (u64, Given),
    ) {
        let (values, tasks, task_values) = (value::given(values), task.0, value::given(task.1));
        self.0.note_settings(&guard.0, Settings { locales, values, utc_offset_minutes, tasks, task_values });
    }

    fn end_task(&mut self, guard: &mut Guard, now: i64) {
        self.0.end_task(&mut guard.0, now);
    }

    /// Whether the guard now has a screen.
    fn observe(&mut self, guard: &mut Guard, screen: Option<&Screen>, now: i64) -> bool {
        self.0.observe(&mut guard.0, screen.map(|screen| &screen.0), now).is_some()
    }

    /// The name of the next step, and what goes with it.
    fn next(
        &mut self,
        py: Python<'_>,
        guard: &mut Guard,
        attempt: &mut Attempt,
        now: i64,
    ) -> PyResult<(&'static str, Py<PyAny>)> {
        Ok(match self.0.next(&mut guard.0, &mut attempt.0, now) {
            Next::Capture => ("capture", py.None()),
            Next::Review(case) => {
                let steps: Vec<StepRow> = case.steps.into_iter().map(step_row).collect();
                ("review", (case.task, case.question, steps).into_py_any(py)?)
            }
            Next::Wait(milliseconds) => ("wait", milliseconds.into_py_any(py)?),
            Next::Ask(question) => ("ask", Question(*question).into_py_any(py)?),
            Next::Decided(decision) => ("decided", Decision(*decision).into_py_any(py)?),
            Next::Pass => ("pass", py.None()),
        })
    }

    fn sent(&mut self, guard: &mut Guard, now: i64) {
        self.0.sent(&mut guard.0, now);
    }

    fn not_sent(&mut self) {
        self.0.not_sent();
    }

    /// Those of the trace, and those of the audit.
    fn take_lines(&mut self) -> (Vec<String>, Vec<String>) {
        let lines = self.0.take_lines();
        (lines.trace, lines.audit)
    }
}

#[pyclass(module = "policyc._native")]
pub struct Attempt(gate::Attempt);

#[pymethods]
impl Attempt {
    #[new]
    fn new(ticket: Option<String>) -> Self {
        Self(gate::Attempt::new(ticket, Vec::new()))
    }

    fn describe(&mut self, acts: Vec<Act>) {
        self.0.describe(unwrapped(acts));
    }

    fn reviewed(&mut self, answer: Option<AnswerRow>) {
        self.0.reviewed(answer.map(to_answer));
    }

    fn answered(&mut self, reply: Option<bool>) {
        self.0.answered(reply.map_or(Reply::Nobody, |is_yes| if is_yes { Reply::Yes } else { Reply::No }));
    }
}

/// Python reads it as a verdict too.
#[pyclass(frozen, module = "policyc._native")]
pub struct Question(gate::Question);

#[pymethods]
impl Question {
    fn strength(&self) -> u8 {
        self.0.verdict.effect() as u8
    }

    fn json(&self) -> String {
        self.0.json().to_string()
    }

    fn text(&self) -> &str {
        &self.0.text
    }
}

/// Python reads it as a verdict too.
#[pyclass(frozen, module = "policyc._native")]
pub struct Decision(gate::Decision);

#[pymethods]
impl Decision {
    fn strength(&self) -> u8 {
        self.0.verdict.effect() as u8
    }

    fn json(&self) -> String {
        self.0.json().to_string()
    }

    fn act(&self) -> Row<&'static str> {
        row(self.0.act.clone())
    }

    /// `None` if the call is to be sent.
    fn cause(&self) -> Option<&'static str> {
        self.0.outcome.err().map(Cause::name)
    }

    fn answer(&self) -> Option<AnswerRow> {
        self.0.answer.clone().map(|answer| (answer.score, answer.category))
    }

    fn explanation(&self) -> &str {
        &self.0.explanation
    }
}

/// For a refusal that a host makes of a guard's own verdict.
#[pyfunction]
pub fn advice(
    act: Act,
    effect: &str,
    rule: Option<&str>,
    reason: &str,
    fallback: Option<&str>,
    wait_ms: i64,
    answer: Option<AnswerRow>,
) -> String {
    let explanation = gate::explanation(&act.0, rule, reason, fallback.and_then(Fallback::from_name));
    let cause = Cause::of(Effect::from_name(effect).unwrap_or(Effect::Block), rule.is_some());
    gate::advice(&explanation, cause, wait_ms, answer.map(to_answer).as_ref())
}
