//! One call's way through the gate: capture, check, and then review, wait or ask until it is decided.

use policy_runtime::{Effect, Guard, Outcome};

use super::checking::Call;
use super::review::{Answer, Case};
use super::{Act, Approver, Cause, Decision, Gate, Next, Question, audit, words};

/// How often a person is asked about one call whose screen changes each time, before it is given up.
const MOST_QUESTIONS: usize = 4;

/// What came of asking a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Yes,
    No,
    /// There was nobody to ask, or no answer came.
    Nobody,
}

/// The state of one call. Dropping it gives the call up.
#[derive(Default)]
pub struct Attempt {
    /// What the call does on the last capture. Absent when a new capture is due.
    acts: Option<Vec<Act>>,
    /// The host's, until the person gives a yes of their own.
    pub(super) ticket: Option<String>,
    /// Answers that the host brought along, by rule.
    pub(super) scores: Vec<(String, f64)>,
    /// What the judge was asked, so that it is not asked the same again after a wait or a yes.
    pub(super) reviews: Vec<(Case, Option<Answer>)>,
    /// The masker has been told what the call types.
    pub(super) is_noted: bool,
    waited_ms: i64,
    questions: usize,
    /// The last question, and the reply once there is one.
    asked: Option<(Question, Option<Reply>)>,
}

impl Attempt {
    /// `ticket` is a yes that came after an earlier attempt was refused.
    pub fn new(ticket: Option<String>, scores: Vec<(String, f64)>) -> Self {
        Self { ticket, scores, ..Self::default() }
    }

    /// Says what the call does on the screen that was just observed. Several acts are all done by the one call.
    pub fn describe(&mut self, acts: Vec<Act>) {
        self.acts = Some(acts);
    }

    /// Gives the judge's answer to the last case. `None`, or a score outside 0 to 1, is never taken for "safe".
    pub fn reviewed(&mut self, answer: Option<Answer>) {
        if let Some((_, slot)) = self.reviews.last_mut() {
            *slot = answer.filter(|answer| (0.0..=1.0).contains(&answer.score));
        }
    }

    /// Gives the reply to the last question.
    pub fn answered(&mut self, reply: Reply) {
        let Some((question, slot @ None)) = &mut self.asked else { return };
        *slot = Some(reply);
        if reply == Reply::Yes {
            // A person takes time to answer. Their yes is a ticket, which holds only if the screen is still the same.
            (self.ticket, self.acts) = (Some(question.ticket.clone()), None);
        }
    }

    /// Why the call cannot be asked about (again), if it cannot.
    fn end_of_asking(&self) -> Option<Cause> {
        match self.asked.as_ref()?.1 {
            Some(Reply::Yes) => (self.questions >= MOST_QUESTIONS).then_some(Cause::KeptChanging),
            Some(Reply::No) => Some(Cause::Declined),
            Some(Reply::Nobody) | None => Some(Cause::Unasked),
        }
    }
}

impl Gate {
    /// Takes the attempt as far as it goes without the host.
    pub fn next(&mut self, guard: &mut Guard, attempt: &mut Attempt, now: i64) -> Next {
        self.sent(guard, now);
        let Some(acts) = attempt.acts.clone() else { return Next::Capture };
        let mut call = match self.check(guard, &acts, attempt, now) {
            Ok(Some(call)) => call,
            Ok(None) => return Next::Pass,
            Err(case) => {
                attempt.reviews.push((case.clone(), None));
                return Next::Review(case);
            }
        };
        let has_yes = attempt.ticket.as_deref().is_some_and(|ticket| call.lift(guard, ticket, now));
        let (effect, wait_ms) = (call.strongest().verdict.effect(), call.wait_ms());
        let outcome = if effect <= Effect::Wait && wait_ms == 0 {
            Ok(match attempt.asked {
                Some(_) if has_yes => Approver::Person,
                None if has_yes => Approver::Ticket,
                _ if call.readings.iter().any(|reading| !reading.scores.is_empty()) => Approver::Judge,
                _ => Approver::Policy,
            })
        } else if self.options.watch_only {
            Ok(Approver::WatchOnly)
        } else if effect >= Effect::Block {
            Err(Cause::of(effect, call.strongest().verdict.rule().is_some()))
        } else if attempt.waited_ms.saturating_add(wait_ms) > self.options.max_wait_ms {
            Err(Cause::TooSoon)
        } else if wait_ms > 0 {
            (attempt.waited_ms, attempt.acts) = (attempt.waited_ms + wait_ms, None);
            return Next::Wait(wait_ms);
        } else if let Some(cause) = attempt.end_of_asking() {
            Err(cause)
        } else {
            let question = self.question(guard, &call, now);
            (attempt.questions, attempt.asked) = (attempt.questions + 1, Some((question.clone(), None)));
            return Next::Ask(Box::new(question));
        };
        Next::Decided(Box::new(self.decide(guard, call, outcome, attempt, now)))
    }

    fn question(&mut self, guard: &Guard, call: &Call, now: i64) -> Question {
        Question {
            text: words::question(call, guard.screen(), self.is_fresh, &mut self.masker),
            ticket: call.ticket(guard, now),
            verdict: call.strongest().verdict.clone(),
        }
    }

    fn decide(
        &mut self,
        guard: &mut Guard,
        call: Call,
        outcome: Result<Approver, Cause>,
        attempt: &mut Attempt,
        now: i64,
    ) -> Decision {
        let strongest = call.strongest().clone();
        // What a person agreed to is told as it was put to them.
        let (verdict, question) = match (outcome, attempt.asked.take()) {
            (Ok(Approver::Person), Some((question, _))) => (question.verdict, None),
            (Err(Cause::Declined | Cause::Unasked), Some((question, _))) => (strongest.verdict.clone(), Some(question)),
            (Err(_), _) if strongest.verdict.effect() == Effect::Confirm => {
                (strongest.verdict.clone(), Some(self.question(guard, &call, now)))
            }
            _ => (strongest.verdict.clone(), None),
        };
        let answer = strongest.answers.iter().find(|(rule, _)| Some(rule.as_str()) == verdict.rule());
        let reason = verdict.reason().map(|reason| self.masker.mask(reason)).unwrap_or_default();
        let decision = Decision {
            explanation: words::explanation(&strongest.act, verdict.rule(), &reason, verdict.fallback()),
            answer: answer.map(|(_, answer)| answer.clone()),
            act: strongest.act.clone(),
            wait_ms: call.wait_ms(),
            verdict,
            outcome,
            question,
        };
        if self.options.has_audit {
            self.audit.push(audit::line(&decision, &call, &self.task, guard, &mut self.masker, now));
        }
        match outcome {
            Ok(_) => self.in_flight = Some(call.readings),
            Err(_) => {
                guard.record(&strongest.action(), Outcome::Skipped, now);
                self.note_outcome(&strongest, Outcome::Skipped, now);
            }
        }
        decision
    }
}
