//! All that lies between "the agent wants to do this" and "send it": what a call may mean, waiting, reviews, asking,
//! tickets, masking, and the words for the person and for the model.
//!
//! The gate does no I/O and has no clock. For each call a host makes an [`Attempt`], and then does whatever
//! [`Gate::next`] says until that is [`Next::Decided`]. The guard stays the host's, and is lent to each step.

mod act;
mod attempt;
mod audit;
pub mod calls;
mod checking;
mod decision;
mod readings;
pub mod review;
pub(crate) mod scene;
mod ticket;
mod trace;
mod words;

use std::collections::VecDeque;

pub use act::{Act, Point};
pub use attempt::{Attempt, Reply};
pub use decision::{Approver, Cause, Decision, Question};
use policy_runtime::{Action, Event, Guard, Outcome, Screen, Verdict};
pub use trace::Settings;
pub use words::{advice, explanation};

use crate::mask::Masker;
use checking::Checked;
use review::{Case, Step};
use trace::Trace;

/// What a host has, and how it wants calls held.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Nothing is delayed, asked about or refused.
    pub watch_only: bool,
    /// A call that would have to wait longer in all is refused.
    pub max_wait_ms: i64,
    /// The host can answer [`Next::Review`].
    pub has_judge: bool,
    /// The host wants [`Lines::trace`].
    pub has_trace: bool,
    /// The host wants [`Lines::audit`].
    pub has_audit: bool,
}

/// What the host has to do before it calls [`Gate::next`] again.
pub enum Next {
    /// Capture the screen for [`Gate::observe`], and then give the call to [`Attempt::describe`].
    Capture,
    /// Put the case to the judge, and give the answer to [`Attempt::reviewed`].
    Review(Case),
    /// Let this many milliseconds pass.
    Wait(i64),
    /// Ask a person, and give the reply to [`Attempt::answered`].
    Ask(Box<Question>),
    /// The attempt is over. Write the [`Lines`]. If the call is to be sent, send it and then call [`Gate::sent`].
    Decided(Box<Decision>),
    /// The call does nothing that a policy could object to. The attempt is over.
    Pass,
}

/// JSON lines for the host to append to its files, without their line ends.
#[derive(Default)]
pub struct Lines {
    pub trace: Vec<String>,
    pub audit: Vec<String>,
}

/// The state that outlasts a call.
pub struct Gate {
    options: Options,
    /// What the agent is meant to do, in words.
    pub task: String,
    masker: Masker,
    /// The verdict on the last capture, which holds for anything but leaving it.
    screen_verdict: Option<Verdict>,
    /// Nothing has been sent since that capture.
    is_fresh: bool,
    /// A call that was let through, and is not in the guard's history yet.
    in_flight: Option<Vec<Checked>>,
    /// For the judge, the oldest first.
    steps: VecDeque<Step>,
    trace: Trace,
    audit: Vec<serde_json::Value>,
}

impl Gate {
    pub fn new(guard: &Guard, options: Options) -> Self {
        Self {
            options,
            task: String::new(),
            masker: Masker::new(guard.bundle()),
            screen_verdict: None,
            is_fresh: false,
            in_flight: None,
            steps: VecDeque::new(),
            trace: Trace::default(),
            audit: Vec::new(),
        }
    }

    /// Takes a capture, or `None` for one that failed, and gives the screen's own verdict.
    pub fn observe(&mut self, guard: &mut Guard, screen: Option<&Screen>, now: i64) -> Option<&Verdict> {
        self.sent(guard, now);
        self.is_fresh = true;
        self.masker.follow(guard.bundle());
        // Some libraries report a dump that failed as an empty one.
        let screen = screen.filter(|screen| screen.nodes().len() > 0 || screen.exceeded().is_some());
        match screen {
            Some(screen) => self.masker.note_screen(screen),
            None => guard.away(now),
        }
        if self.options.has_trace {
            self.trace.screen(screen, &mut self.masker, now);
        }
        self.screen_verdict = screen.map(|screen| guard.observe(screen, now));
        self.screen_verdict.as_ref()
    }

    /// Says that the call that was let through has been sent, or has failed, since it may still have reached the device.
    ///
    /// Every other step begins with this, so calls that overlap cannot spend one ticket or one budget twice.
    pub fn sent(&mut self, guard: &mut Guard, now: i64) {
        let Some(readings) = self.in_flight.take() else { return };
        self.is_fresh &= readings.iter().all(|reading| reading.act.is(Event::Say));
        let acts: Vec<&Act> = readings.iter().map(|reading| &reading.act).collect();
        let performed: Vec<&Checked> = readings::performed(&acts).into_iter().map(|at| &readings[at]).collect();
        for reading in &performed {
            if self.options.has_judge {
                self.remember_step(guard, reading);
            }
            self.note_outcome(reading, Outcome::Performed, now);
        }
        let others = readings.iter().filter(|reading| performed.iter().all(|each| each.act != reading.act));
        let also_possible: Vec<Action> = others.map(Checked::action).collect();
        guard.record_call(&performed.into_iter().map(Checked::action).collect::<Vec<_>>(), &also_possible, now);
    }

    /// Says that the call that was just let through will not be sent after all, because the host failed.
    pub fn not_sent(&mut self) {
        if let (Some(_), Some(line)) = (self.in_flight.take(), self.audit.last_mut()) {
            line["sent"] = false.into();
        }
    }

    /// Comes before [`Guard::begin_task`], so that the last call counts for the task that it was made in.
    pub fn end_task(&mut self, guard: &mut Guard, now: i64) {
        self.sent(guard, now);
        self.task.clear();
        // The judge weighs steps against the task that they were taken for.
        self.steps.clear();
    }

    /// Starts a new run.
    pub fn reset(&mut self, guard: &mut Guard) {
        (self.screen_verdict, self.in_flight) = (None, None);
        self.steps.clear();
        guard.reset();
    }

    /// Tells the trace what the host has set on the guard. Only a change is written.
    pub fn note_settings(&mut self, guard: &Guard, settings: Settings) {
        if self.options.has_trace {
            self.trace.settings(settings, guard.bundle(), &mut self.masker);
        }
    }

    /// Masks the parts of a verdict's JSON that quote the screen, for a host that is sent it as a line.
    pub fn mask_quotes(&mut self, verdict: &mut serde_json::Value) {
        let mut places = vec!["/reason".to_owned(), "/target/label".to_owned()];
        for (list, field) in [("about", "text"), ("reviews", "question")] {
            let length = verdict[list].as_array().map_or(0, Vec::len);
            places.extend((0..length).map(|position| format!("/{list}/{position}/{field}")));
        }
        for place in places {
            if let Some(serde_json::Value::String(text)) = verdict.pointer_mut(&place) {
                *text = self.masker.mask_for_person(text);
            }
        }
    }

    /// The lines that have come up since the last call.
    pub fn take_lines(&mut self) -> Lines {
        Lines { trace: self.trace.take_lines(), audit: self.audit.drain(..).map(|line| line.to_string()).collect() }
    }

    fn note_outcome(&mut self, reading: &Checked, outcome: Outcome, now: i64) {
        if self.options.has_trace {
            self.trace.action(reading, outcome, now);
        }
    }
}
