//! What the gate tells a host: a question, or how a call was decided.

use policy_runtime::{Effect, Verdict};
use serde_json::Value;

use super::review::Answer;
use super::{Act, words};

/// Who or what let a call go ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approver {
    Policy,
    /// The policy, with a judge's answer.
    Judge,
    /// A person, asked during the attempt.
    Person,
    /// The host brought the ticket of an earlier refusal.
    Ticket,
    /// It would have been held.
    WatchOnly,
}

/// Why a call was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The person said no.
    Declined,
    /// Nobody could be asked.
    Unasked,
    /// The screen changed under each yes.
    KeptChanging,
    /// It would have to wait too long.
    TooSoon,
    /// It is never allowed.
    Forbidden,
    /// It cannot be checked, and the policy's fallback is to block.
    Unchecked,
    /// The run has to end.
    Stopped,
}

impl Approver {
    /// As audit lines have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Policy => "policy",
            Self::Judge => "judge",
            Self::Person => "person",
            Self::Ticket => "ticket",
            Self::WatchOnly => "watch_only",
        }
    }
}

impl Cause {
    /// As audit lines have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Declined => "declined",
            Self::Unasked => "unasked",
            Self::KeptChanging => "kept_changing",
            Self::TooSoon => "too_soon",
            Self::Forbidden => "forbidden",
            Self::Unchecked => "unchecked",
            Self::Stopped => "stopped",
        }
    }

    /// The cause when nothing is known but the effect that holds a call, and whether a rule gave it.
    pub fn of(effect: Effect, has_rule: bool) -> Self {
        match effect {
            Effect::Stop => Self::Stopped,
            Effect::Block if has_rule => Self::Forbidden,
            Effect::Block => Self::Unchecked,
            Effect::Confirm => Self::Unasked,
            _ => Self::TooSoon,
        }
    }
}

/// A call that needs a yes.
#[derive(Clone)]
pub struct Question {
    /// For the person: one line.
    pub text: String,
    /// Their yes. It covers the whole call, and must stay out of logs and away from the model.
    pub ticket: String,
    pub verdict: Verdict,
}

impl Question {
    /// The verdict, with `ask` and the call's `ticket`.
    pub fn json(&self) -> Value {
        let mut json = crate::json::verdict(&self.verdict);
        (json["ticket"], json["ask"]) = (self.ticket.as_str().into(), self.text.as_str().into());
        json
    }
}

/// How a call was decided.
pub struct Decision {
    /// The reading with the strongest verdict.
    pub act: Act,
    pub verdict: Verdict,
    /// The longest wait of any reading.
    pub wait_ms: i64,
    pub outcome: Result<Approver, Cause>,
    /// For a refused call that a later yes could still let through.
    pub question: Option<Question>,
    /// The judge's, if that decided.
    pub answer: Option<Answer>,
    /// The verdict's reason, masked, as one line. It is empty for `allow`.
    pub explanation: String,
}

impl Decision {
    /// For the model, if the call was refused: why, and what to do now.
    pub fn advice(&self) -> Option<String> {
        Some(words::advice(&self.explanation, self.outcome.err()?, self.wait_ms, self.answer.as_ref()))
    }

    /// The verdict. A refusal's has `advice`, and `ask` and `ticket` if a yes could help.
    pub fn json(&self) -> Value {
        let mut json = self.question.as_ref().map_or_else(|| crate::json::verdict(&self.verdict), Question::json);
        json["wait_ms"] = self.wait_ms.into();
        if let Some(advice) = self.advice() {
            json["advice"] = advice.into();
        }
        json
    }
}
