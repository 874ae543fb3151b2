//! What `remember` keeps for the task. It stays in memory: saved state only says that there was something.

use alloc::string::String;
use alloc::vec::Vec;

use crate::bundle::Tables;
use crate::hash::hash;
use crate::layout::{MemoryRecord, Subject};
use crate::machine::{Context, Machine};
use crate::text::pattern::{Automaton, LONGEST_CHECKED_MATCH, extend_plain};

const MOST_VALUES: usize = 256;
const TRAIL_BYTES: usize = 64;
pub const MOST_BYTES: usize = 4 * TRAIL_BYTES + MOST_VALUES * (size_of::<Sighting>() + 2 * LONGEST_CHECKED_MATCH);

#[derive(Clone, PartialEq, Eq)]
struct Sighting {
    memory: u64,
    app: u64,
    value: String,
}

#[derive(Clone, Default)]
pub struct Kept {
    sightings: Vec<Sighting>,
    /// The end of what was typed since the first sighting, into whatever fields, so that a value is seen across them.
    trail: String,
    /// The memories that have lost a value, and so take every match of their pattern for one.
    pub(super) lost: Vec<u64>,
}

impl MemoryRecord {
    fn key(&self, tables: &Tables<'_>) -> u64 {
        hash(self.name.of(tables.strings).unwrap_or_default())
    }
}

/// Without case, spaces and punctuation.
fn bare(plain: &[u8]) -> String {
    let characters = core::str::from_utf8(plain).unwrap_or_default().chars();
    characters.filter(|it| !it.is_whitespace() && !it.is_ascii_punctuation()).flat_map(char::to_lowercase).collect()
}

impl Kept {
    /// Takes the matches from a capture, for which the machine has worked out what the memories read.
    pub fn take_from(&mut self, machine: &mut Machine, context: &Context<'_>) {
        let (tables, tree) = (context.tables, context.tree);
        for record in tables.memories {
            if machine.registers.get(record.when.get() as usize) == 0 {
                continue;
            }
            let memory = record.key(tables);
            let Some(automaton) = machine.automaton(tables, record.pattern.get()) else { continue };
            if tree.is_partial {
                self.lose(memory);
            }
            let mut next = 0;
            while let Some(node) = machine.registers.first(record.nodes.get() as usize, next..usize::MAX) {
                let Some(node) = tree.node(node) else { break };
                next = node.index() + 1;
                for (subject, text) in
                    [(Subject::Text, node.record.text), (Subject::Description, node.record.description)]
                {
                    if text.is_empty() {
                        continue;
                    }
                    for found in automaton.matches(machine.plain_text(context, node, subject)) {
                        self.add(Sighting { memory, app: hash(node.package().as_bytes()), value: bare(found) });
                    }
                }
            }
        }
    }

    fn add(&mut self, sighting: Sighting) {
        if sighting.value.is_empty() || self.sightings.contains(&sighting) {
            return;
        }
        if self.sightings.len() >= MOST_VALUES {
            let oldest = self.sightings.remove(0);
            self.lose(oldest.memory);
        }
        self.sightings.push(sighting);
    }

    fn lose(&mut self, memory: u64) {
        if !self.lost.contains(&memory) {
            self.lost.push(memory);
        }
    }

    pub fn note_typed(&mut self, tables: &Tables<'_>, text: &str) {
        if !self.sightings.is_empty() {
            let mut plain = Vec::new();
            extend_plain(&tables.fold, text, &mut plain);
            let trail = [self.trail.as_str(), &bare(&plain)].concat();
            let mut starts = trail.len().saturating_sub(TRAIL_BYTES)..;
            self.trail = starts.find_map(|start| trail.get(start..)).unwrap_or_default().into();
        }
    }

    /// Whether `text` is the rest of a value whose start was typed last.
    fn completes(&self, value: &str, text: &str) -> bool {
        let mut halves = (1..value.len()).filter_map(|at| value.split_at_checked(at));
        halves.any(|(start, rest)| self.trail.ends_with(start) && text.starts_with(rest))
    }

    /// For a capture that could not be read.
    pub fn lose_all(&mut self, tables: &Tables<'_>) {
        tables.memories.iter().for_each(|record| self.lose(record.key(tables)));
    }

    /// The memories that will have lost something once the state is saved and restored.
    pub(super) fn lost_by_saving(&self) -> Vec<u64> {
        let mut saved = Self { lost: self.lost.clone(), ..Self::default() };
        self.sightings.iter().for_each(|sighting| saved.lose(sighting.memory));
        saved.lost
    }

    /// Whether a text holds one of a memory's values, other than one that is being typed into the app that showed it.
    pub fn is_in(
        &self,
        tables: &Tables<'_>,
        record: &MemoryRecord,
        text: &str,
        is_typed: bool,
        app: Option<&str>,
    ) -> bool {
        let typed_into = app.filter(|_| is_typed);
        let (memory, home) = (record.key(tables), typed_into.map(|app| hash(app.as_bytes())));
        let (is_lost, mut plain) = (self.lost.contains(&memory), Vec::new());
        let sightings = || self.sightings.iter().filter(|sighting| sighting.memory == memory);
        if !is_lost && sightings().next().is_none() {
            return false;
        }
        extend_plain(&tables.fold, text, &mut plain);
        let text = bare(&plain);
        let is_at_home = |value: &str| sightings().any(|it| Some(it.app) == home && it.value == value);
        let pattern = tables.patterns.get(record.pattern.get() as usize).and_then(|it| Automaton::read(tables, it));
        let is_given = |value: &str| text.contains(value) || is_typed && self.completes(value, &text);
        sightings().any(|sighting| is_given(&sighting.value) && !is_at_home(&sighting.value))
            || is_lost && pattern.is_some_and(|it| it.find(&plain, 0).or(it.find(text.as_bytes(), 0)).is_some())
    }
}
