//! What lasts for a task: its inputs, and what `remember` has kept.

use std::collections::{BTreeMap, BTreeSet};

use policyc::program::{Literal, MemoryId, Pattern};
use policyc::runtime::layout::Sum;

use super::evaluate::Question;
use super::generate::Inputs;
use super::text;

#[derive(Clone, Default)]
pub struct Task {
    pub inputs: BTreeMap<&'static str, Literal>,
    /// A value was not valid, or a restart lost the inputs.
    pub is_unknown: bool,
    /// Each value with its memory and the app that showed it.
    seen: BTreeSet<(MemoryId, String, String)>,
    lost: BTreeSet<MemoryId>,
    /// All that was typed since the first value was seen.
    typed: String,
}

/// Without case, spaces and punctuation.
fn bare(text: &str) -> String {
    text::plain(text).to_lowercase().replace(|it: char| it.is_whitespace() || it.is_ascii_punctuation(), "")
}

impl Task {
    pub fn begin(inputs: &Inputs) -> Self {
        let literal = |name: &str, texts: &[&str]| match name {
            "budget" => Sum::parse(texts[0]).map(|sum| Literal::Number(sum.bits())),
            _ => Some(Literal::Texts(texts.iter().map(|text| text.to_string()).collect())),
        };
        let inputs: Option<_> = inputs.iter().map(|(name, texts)| Some((*name, literal(name, texts)?))).collect();
        Self { is_unknown: inputs.is_none(), inputs: inputs.unwrap_or_default(), ..Self::default() }
    }

    /// Neither inputs nor remembered values are saved.
    pub fn restart(&mut self) {
        self.typed.clear();
        self.is_unknown |= !std::mem::take(&mut self.inputs).is_empty();
        self.lost.extend(std::mem::take(&mut self.seen).into_iter().map(|(memory, ..)| memory));
    }

    pub fn remember(&mut self, question: &Question<'_>) {
        let program = question.run.program;
        for (id, memory) in program.memories.iter().enumerate() {
            if memory.when.is_some_and(|when| !question.holds(when)) {
                continue;
            }
            self.lost.extend(question.capture.is_partial.then_some(id));
            for node in question.fitting(memory.nodes) {
                for text in [node.text(), node.description()].map(text::plain) {
                    let found = text::pattern_regex(&program.patterns[memory.pattern], false).find_iter(&text);
                    self.seen.extend(found.map(|found| (id, node.package().to_owned(), bare(found.as_str()))));
                }
            }
        }
    }

    pub fn note_typed(&mut self, text: &str) {
        if !self.seen.is_empty() {
            self.typed += &bare(text);
        }
    }

    pub fn has(&self, id: MemoryId, pattern: &Pattern, text: &str, is_typed: bool, typed_in: Option<&str>) -> bool {
        let is_at_home =
            |value: &String| typed_in.is_some_and(|app| self.seen.contains(&(id, app.into(), value.clone())));
        let fits = |text: &str| text::fits_pattern(pattern, text, false);
        let before = if is_typed { self.typed.as_str() } else { "" };
        let joined = format!("{before}{}", bare(text));
        let is_given = |value: &str| {
            (before.len() + 1..=joined.len()).any(|end| joined.as_bytes()[..end].ends_with(value.as_bytes()))
        };
        self.seen.iter().any(|(memory, _, value)| *memory == id && is_given(value) && !is_at_home(value))
            || self.lost.contains(&id) && (fits(text) || fits(&bare(text)))
    }
}
