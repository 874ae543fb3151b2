//! All that is kept from one screen of a report to the next: an entry for each distinct decision and explanation.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use policy_runtime::Effect;

use super::drawing::Drawing;
use super::likeness::Likeness;
use super::touch::Touch;

/// Names a thing by its content. JavaScript's numbers hold 53 bits.
pub type Key = u64;

pub fn key_of(content: &impl Hash) -> Key {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish() >> 11
}

/// One control with one verdict, on however many screens.
pub struct Decision {
    pub key: Key,
    pub app: String,
    pub label: String,
    pub likeness: Likeness,
    pub effect: Effect,
    pub fired: Vec<String>,
    /// The first dump on which a test can touch it.
    pub example: Option<(String, Touch)>,
}

#[derive(Default)]
pub struct Ledger {
    decisions: HashMap<Key, Decision>,
    explanations: HashSet<Key>,
}

impl Ledger {
    /// Gives the screen's part of the page.
    pub fn add(&mut self, drawing: Drawing) -> String {
        for mut decision in drawing.decisions {
            let example = decision.example.take();
            let known = self.decisions.entry(decision.key).or_insert(decision);
            known.example = known.example.take().or(example);
        }
        let new = drawing.explanations.into_iter().filter(|(key, _)| self.explanations.insert(*key));
        String::from_iter(new.map(|(_, record)| record).chain([drawing.record]))
    }

    /// Those that a change to one could reach too lie side by side.
    pub fn into_decisions(self) -> Vec<Decision> {
        let mut decisions = Vec::from_iter(self.decisions.into_values());
        decisions.sort_by_cached_key(|decision| (decision.app.clone(), decision.label.to_lowercase(), decision.key));
        decisions
    }
}
