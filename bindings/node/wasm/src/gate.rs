//! The gates over the instance's guard. JavaScript does what each step asks for.

use std::collections::BTreeMap;

use policyc::gate::review::Answer;
use policyc::gate::{Attempt, Cause, Gate, Next, Options, Reply};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::guard::Session;
use crate::{Failure, act, failing, screen};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Open {
        watch_only: bool,
        max_wait_ms: i64,
        has_judge: bool,
        has_trace: bool,
        has_audit: bool,
    },
    Close,
    SetTask(String),
    EndTask(i64),
    /// With a dump: the time, and whether it is partial. That is absent if the capture failed.
    Observe(i64, Option<bool>),
    /// Starts an attempt, with a ticket.
    Begin(u64, Option<String>),
    Attempt(u64, AttemptRequest),
    End(u64),
    Sent(i64),
    NotSent,
    TakeLines,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptRequest {
    Next(i64),
    Describe(Vec<String>),
    Reviewed(Option<(f64, Option<String>)>),
    Answered(Option<bool>),
}

/// Each with its attempts under way. JavaScript numbers both.
#[derive(Default)]
pub struct Gates(BTreeMap<u64, (Gate, BTreeMap<u64, Attempt>)>);

impl Gates {
    pub fn answer(&mut self, id: u64, request: Request, session: &mut Session, dump: &[u8]) -> Result<Value, Failure> {
        let guard = &mut session.guard;
        if let Request::Open { watch_only, max_wait_ms, has_judge, has_trace, has_audit } = request {
            let options = Options { watch_only, max_wait_ms, has_judge, has_trace, has_audit };
            self.0.insert(id, (Gate::new(guard, options), BTreeMap::new()));
        }
        let (gate, attempts) = self.0.get_mut(&id).ok_or("the gate is closed").map_err(failing("TypeError"))?;
        match request {
            Request::Open { .. } => {}
            Request::Close => drop(self.0.remove(&id)),
            Request::SetTask(text) => gate.task = text,
            Request::EndTask(now) => gate.end_task(guard, now),
            Request::Observe(now, is_partial) => {
                let screen = is_partial.map(|is_partial| screen::read(dump, is_partial)).transpose()?;
                gate.note_settings(guard, session.settings.clone());
                gate.observe(guard, screen.as_ref(), now);
            }
            Request::Begin(id, ticket) => drop(attempts.insert(id, Attempt::new(ticket, Vec::new()))),
            Request::Attempt(id, request) => {
                let attempt = attempts.get_mut(&id).ok_or("the call is over").map_err(failing("TypeError"))?;
                match request {
                    AttemptRequest::Next(now) => return Ok(step(gate.next(guard, attempt, now))),
                    AttemptRequest::Describe(lines) => attempt.describe(act::acts(&lines)?),
                    AttemptRequest::Reviewed(answer) => {
                        attempt.reviewed(answer.map(|(score, category)| Answer { score, category }));
                    }
                    AttemptRequest::Answered(None) => attempt.answered(Reply::Nobody),
                    AttemptRequest::Answered(Some(true)) => attempt.answered(Reply::Yes),
                    AttemptRequest::Answered(Some(false)) => attempt.answered(Reply::No),
                }
            }
            Request::End(id) => drop(attempts.remove(&id)),
            Request::Sent(now) => gate.sent(guard, now),
            Request::NotSent => gate.not_sent(),
            Request::TakeLines => {
                let lines = gate.take_lines();
                return Ok(json!({"trace": lines.trace, "audit": lines.audit}));
            }
        }
        Ok(Value::Null)
    }
}

fn step(next: Next) -> Value {
    match next {
        Next::Capture => json!({"step": "capture"}),
        Next::Review(case) => {
            let steps = case.steps.iter();
            let steps = steps.map(|step| json!({"action": step.action, "app": step.app, "outline": step.outline}));
            json!({"step": "review", "case": {"task": case.task, "question": case.question, "steps": Value::from_iter(steps)}})
        }
        Next::Wait(milliseconds) => json!({"step": "wait", "milliseconds": milliseconds}),
        Next::Ask(question) => json!({"step": "ask", "question": question.text, "verdict": question.json()}),
        Next::Decided(decision) => json!({
            "step": "decided",
            "action": act::json(&decision.act),
            "verdict": decision.json(),
            "cause": decision.outcome.err().map(Cause::name),
        }),
        Next::Pass => json!({"step": "pass"}),
    }
}
