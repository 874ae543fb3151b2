//! Driving a guard from a trace.

use std::io::BufRead;

use policy_runtime::{Guard, SetError, Verdict};

pub use super::replay_summary::Summary;
use super::text::unknown_name_help;
use crate::ReadError;
pub use crate::dumps::droidbot_run;
pub use crate::dumps::trace::{Step, TraceEvent, TraceReader};

/// A guard, the time of the last event, and the totals so far.
pub struct Replay {
    guard: Guard,
    now: i64,
    summary: Summary,
}

impl Replay {
    /// `now` is the time until an event gives one.
    pub fn new(guard: Guard, now: i64) -> Self {
        Self { summary: Summary::new(guard.bundle()), guard, now }
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    pub fn guard_mut(&mut self) -> &mut Guard {
        &mut self.guard
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// One verdict for each event of a trace. `read_file` fetches a `screen` event's `file`, or says why it cannot.
    pub fn run(
        &mut self,
        trace: impl BufRead,
        mut read_file: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> impl Iterator<Item = Result<Verdict, ReadError>> {
        TraceReader::new(trace).map(move |event| {
            let (line, event) = event?;
            self.step(&event, &mut read_file).map_err(|error| error.at(format_args!("line {line}")))
        })
    }

    /// Judges one event and records it. `set`, `task`, `away` and `reset` give `allow`.
    pub fn step(
        &mut self,
        event: &TraceEvent,
        read_file: impl FnOnce(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Verdict, ReadError> {
        self.now = event.at.unwrap_or(self.now);
        match &event.step {
            Step::Screen(_) | Step::ScreenFile(..) => {
                return Ok(self.observe(&event.step.screen(read_file)?.unwrap_or_default()));
            }
            Step::Action(action, outcome) => {
                let verdict = self.guard.check(action, self.now);
                self.summary.add_action(&verdict, || self.guard.values(Some(action), self.now));
                self.guard.record(action, *outcome, self.now);
                return Ok(verdict);
            }
            Step::Set { .. } | Step::Task(_) => set_up(&mut self.guard, &event.step)?,
            Step::Away => self.guard.away(self.now),
            Step::Reset => self.guard.reset(),
        }
        Ok(Verdict::allow(self.guard.bundle()))
    }

    fn observe(&mut self, screen: &policy_runtime::Screen) -> Verdict {
        let verdict = self.guard.observe(screen, self.now);
        self.summary.add_screen(&verdict);
        verdict
    }
}

/// Carries out a `set` or a `task`, and passes over any other step.
pub fn set_up(guard: &mut Guard, step: &Step) -> Result<(), ReadError> {
    match step {
        Step::Task(values) => {
            let values: Vec<_> = values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
            guard.begin_task(&values).map_err(|failure| refusal(guard, &failure.name, &failure.error))?;
        }
        Step::Set { locales, values, utc_offset_minutes } => {
            for (name, value) in values {
                guard.set(name, value.clone()).map_err(|error| refusal(guard, name, &error))?;
            }
            if let Some(locales) = locales {
                guard.set_locales(locales);
            }
            if let Some(minutes) = utc_offset_minutes {
                guard.set_utc_offset(*minutes);
            }
        }
        _ => {}
    }
    Ok(())
}

fn refusal(guard: &Guard, name: &str, error: &SetError) -> ReadError {
    let values = || guard.bundle().values();
    let (cause, remedy) = match values().find(|value| value.name == name) {
        None => ("there is no such setting or input", unknown_name_help(name, values().map(|value| value.name))),
        Some(_) if matches!(error, SetError::Locked) => ("that would loosen a locked rule", "leave it out".into()),
        Some(_) if matches!(error, SetError::NotAnInput) => {
            ("a task takes only inputs", "give a setting in a `set` event".into())
        }
        Some(_) => ("the value does not fit", error.to_string()),
    };
    ReadError::new(format!("cannot set `{name}`: {cause}"), remedy)
}
