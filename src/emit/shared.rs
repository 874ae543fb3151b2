//! What the many changed copies of one program have in common, so that it is compiled once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use policy_runtime::layout::PatternRecord;

use super::sets::Indexes;
use crate::diagnostic::Diagnostic;

pub(super) type Automaton = Result<Arc<(PatternRecord, Vec<u8>)>, Box<Diagnostic>>;

/// The copies must have the same sets and patterns. Their bundles judge as any other, but are not made small.
#[derive(Default)]
pub struct Shared {
    /// Of all the program's sets.
    pub(super) indexes: OnceLock<Result<Indexes, Box<Diagnostic>>>,
    automata: Mutex<HashMap<(u32, u8), Automaton>>,
}

impl Shared {
    pub(super) fn automaton(&self, used: (u32, u8), compile: impl FnOnce() -> Automaton) -> Automaton {
        self.automata.lock().unwrap_or_else(PoisonError::into_inner).entry(used).or_insert_with(compile).clone()
    }
}
