//! Driving a gate from the lines of a trace, with one answer for each.

use policy_runtime::{Event, Guard, Outcome, Screen, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use super::replay::{Replay, Step, TraceEvent};
use crate::ReadError;
use crate::gate::{Act, Attempt, Gate, Next, Options, Point, Reply};

/// A gate whose host is at the other end of a pipe. It waits for nothing and asks nobody: the host does both.
pub struct Server {
    /// Holds the guard, and carries out the lines that only set it up.
    replay: Replay,
    gate: Gate,
    /// The last time that the host gave. Until it gives one, the clock counts.
    given_time: Option<i64>,
}

/// What only a gate reads of a swipe.
#[derive(Deserialize)]
struct SwipeLine {
    to: Option<(f64, f64)>,
}

/// What only a gate reads of a task.
#[derive(Deserialize)]
struct TaskLine {
    text: Option<String>,
}

#[derive(Deserialize)]
struct AnyLine {
    event: String,
}

impl Server {
    pub fn new(guard: Guard, now: Option<i64>, has_audit: bool) -> Self {
        let gate = Gate::new(&guard, Options { has_audit, ..Options::default() });
        Self { replay: Replay::new(guard, now.unwrap_or(0)), gate, given_time: now }
    }

    pub fn guard(&self) -> &Guard {
        self.replay.guard()
    }

    /// The audit's lines since the last call.
    pub fn take_audit(&mut self) -> Vec<String> {
        self.gate.take_lines().audit
    }

    /// The verdict on a line, or `{"error": …}`. `read_file` fetches a `screen` event's `file`.
    pub fn answer(
        &mut self,
        line: Result<&str, ReadError>,
        clock: i64,
        read_file: impl FnOnce(&str) -> Result<Vec<u8>, String>,
    ) -> Value {
        let answer = line.clone().and_then(|line| self.carry_out(line, clock, read_file));
        let mut answer = answer.unwrap_or_else(|error| {
            self.forget_what_was_replaced(line.ok(), self.given_time.unwrap_or(clock));
            json!({"error": error.to_string()})
        });
        self.gate.mask_quotes(&mut answer);
        answer
    }

    /// A screen or a task that cannot be read must not leave the last one in force.
    fn forget_what_was_replaced(&mut self, line: Option<&str>, now: i64) {
        let event = line.and_then(|line| serde_json::from_str::<AnyLine>(line).ok()).map(|line| line.event);
        let may_be = |name: &str| match (&event, line) {
            (Some(event), _) => event.trim().eq_ignore_ascii_case(name),
            (None, Some(line)) => line.to_ascii_lowercase().contains(&format!("\"{name}\"")),
            // Only a screen makes a line too long to read.
            (None, None) => name == "screen",
        };
        if may_be("screen") {
            self.gate.observe(self.replay.guard_mut(), None, now);
        } else if may_be("task") {
            self.gate.end_task(self.replay.guard_mut(), now);
            self.replay.guard_mut().fail_task();
        }
    }

    fn carry_out(
        &mut self,
        line: &str,
        clock: i64,
        read_file: impl FnOnce(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Value, ReadError> {
        let event = TraceEvent::parse(line)?;
        self.given_time = event.at.or(self.given_time);
        let now = self.given_time.unwrap_or(clock);
        match &event.step {
            Step::Screen(_) | Step::ScreenFile(..) | Step::Away => {
                return Ok(self.observe(event.step.screen(read_file)?.as_ref(), now));
            }
            Step::Action(action, outcome) => {
                let to = if action.event() == Some(Event::Swipe) { end_of_swipe(line)? } else { None };
                let attempt = Attempt::new(action.ticket().map(str::to_owned), action.scores().to_vec());
                return Ok(self.act(Act { to, ..Act::from(action) }, attempt, *outcome, now));
            }
            Step::Reset => self.gate.reset(self.replay.guard_mut()),
            Step::Task(_) => {
                self.gate.end_task(self.replay.guard_mut(), now);
                self.replay.step(&event, read_file)?;
                self.gate.task =
                    serde_json::from_str(line).ok().and_then(|line: TaskLine| line.text).unwrap_or_default();
            }
            Step::Set { .. } => drop(self.replay.step(&event, read_file)?),
        }
        Ok(self.nothing_to_judge())
    }

    fn observe(&mut self, screen: Option<&Screen>, now: i64) -> Value {
        let verdict = self.gate.observe(self.replay.guard_mut(), screen, now);
        verdict.map(crate::json::verdict).unwrap_or_else(|| self.nothing_to_judge())
    }

    fn act(&mut self, act: Act, mut attempt: Attempt, outcome: Outcome, now: i64) -> Value {
        let guard = self.replay.guard_mut();
        let decision = loop {
            match self.gate.next(guard, &mut attempt, now) {
                Next::Capture => attempt.describe(vec![act.clone()]),
                Next::Ask(_) => attempt.answered(Reply::Nobody),
                // The options rule both out.
                Next::Review(_) | Next::Wait(_) => {}
                Next::Decided(decision) => break decision,
                Next::Pass => return self.nothing_to_judge(),
            }
        };
        if outcome == Outcome::Performed {
            self.gate.sent(guard, now)
        } else {
            self.gate.not_sent()
        }
        decision.json()
    }

    fn nothing_to_judge(&self) -> Value {
        crate::json::verdict(&Verdict::allow(self.guard().bundle()))
    }
}

fn end_of_swipe(line: &str) -> Result<Option<Point>, ReadError> {
    let swipe: SwipeLine =
        serde_json::from_str(line).map_err(|_| ReadError::new("`to` is not a point", "write `[x, y]` in pixels"))?;
    Ok(swipe.to.map(|(x, y)| (x as i32, y as i32)))
}
