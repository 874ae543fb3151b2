//! Tasks: the inputs that hold for one errand, and go back to what they were when it ends.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::Guard;
use crate::layout::VALUE_INPUT;
use crate::value::Slot;
use crate::{SetError, Value};

/// Why a task did not begin.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskError {
    /// The name that was given a value.
    pub name: String,
    /// What is wrong with it.
    pub error: SetError,
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot begin the task with `{}`: {}", self.name.escape_debug(), self.error)
    }
}

impl core::error::Error for TaskError {}

#[derive(Clone, Default)]
pub struct Task {
    /// The inputs that it gave, each with what the host had set before.
    earlier: Vec<(String, Option<Value>)>,
    /// The inputs that it gave before a `restore`, which the host has yet to give again.
    pub(super) awaited: Vec<String>,
    /// It was given a value that is not valid.
    pub has_failed: bool,
}

impl Task {
    /// A task as saved state knows it.
    pub fn awaiting(has_failed: bool, inputs: Vec<String>) -> Self {
        Self { earlier: Vec::new(), awaited: inputs, has_failed }
    }

    /// Whether the guard lacks what the task allows and forbids.
    pub fn is_unknown(&self) -> bool {
        self.has_failed || !self.awaited.is_empty()
    }

    /// The inputs that a guard which restores this one must be given again.
    pub fn inputs(&self) -> impl Iterator<Item = &String> + Clone {
        self.earlier.iter().map(|(name, _)| name).chain(&self.awaited)
    }

    pub(super) fn note_given(&mut self, name: &str, earlier: Option<Value>) {
        self.awaited.retain(|awaited| awaited != name);
        if self.earlier.iter().all(|(known, _)| known != name) {
            self.earlier.push((name.into(), earlier));
        }
    }
}

impl Guard {
    /// Ends the present task and begins another with these inputs.
    ///
    /// The inputs that the last task gave go back to their earlier values, and what is `per task` is forgotten. After an
    /// error the last task has still ended, and every action gets at least the fallback until a task begins.
    pub fn begin_task(&mut self, values: &[(&str, Value)]) -> Result<(), TaskError> {
        self.end_task();
        let begun = values.iter().try_for_each(|(name, value)| {
            self.give_for_task(name, value.clone()).map_err(|error| TaskError { name: (*name).into(), error })
        });
        if begun.is_err() {
            self.take_back_inputs();
            self.state.task.has_failed = true;
        }
        self.analyse();
        begun
    }

    /// As [`Guard::begin_task`] with a value that is not valid, for a host that could not even read its values.
    pub fn fail_task(&mut self) {
        self.end_task();
        self.state.task.has_failed = true;
        self.analyse();
    }

    fn end_task(&mut self) {
        self.take_back_inputs();
        self.state.history.end_task(self.bundle.tables());
    }

    fn give_for_task(&mut self, name: &str, value: Value) -> Result<(), SetError> {
        let tables = self.bundle.tables();
        let record = tables.values.iter().find(|record| tables.str(record.name) == name).ok_or(SetError::Unknown)?;
        if record.flags & VALUE_INPUT == 0 {
            return Err(SetError::NotAnInput);
        }
        let earlier = self.assign(name, value)?;
        self.state.task.note_given(name, earlier);
        Ok(())
    }

    pub(super) fn take_back_inputs(&mut self) {
        let tables = self.bundle.tables();
        for (name, earlier) in core::mem::take(&mut self.state.task).earlier {
            let mut slots = tables.values.iter().zip(&mut self.state.values);
            if let Some((record, slot)) = slots.find(|(record, _)| tables.str(record.name) == name) {
                let given = earlier.and_then(|value| Slot::given(&self.bundle, record, value).ok());
                *slot = given.unwrap_or_else(|| Slot::initial(&self.bundle, record));
            }
        }
    }
}
