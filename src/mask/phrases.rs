//! A fixed list of phrases, found as whole words whatever their case and punctuation.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use policy_runtime::{Bundle, Tier};

use super::echoes::automaton;
use super::letters::{Letters, is_boundary, whole_words};

/// Each phrase has a value of type `T`.
pub struct Phrases<T> {
    automaton: AhoCorasick,
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    open_start: bool,
    open_end: bool,
    value: T,
}

impl<T: Copy> Phrases<T> {
    /// A `*` opens either end of a phrase, as in a keyword.
    pub fn new<'a>(phrases: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let (mut patterns, mut entries) = (Vec::new(), Vec::new());
        for (phrase, value) in phrases {
            let letters = Letters::of(phrase).text;
            if !letters.is_empty() {
                patterns.push(letters);
                entries.push(Entry { open_start: phrase.starts_with('*'), open_end: phrase.ends_with('*'), value });
            }
        }
        Self { automaton: automaton(patterns), entries }
    }

    /// Every match, overlapping ones too.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, T)> {
        let letters = Letters::of(text);
        let matches = self.automaton.find_overlapping_iter(&letters.text).filter_map(|matched| {
            let (entry, range) = (&self.entries[matched.pattern().as_usize()], letters.origin(matched.range()));
            let starts = entry.open_start || is_boundary(text, range.start);
            let ends = entry.open_end || is_boundary(text, range.end);
            (starts && ends).then_some((range, entry.value))
        });
        matches.map(|(range, value)| (whole_words(text, range), value)).collect()
    }
}

impl Phrases<Tier> {
    /// The keywords of a policy. One with a gap gives a phrase for each side, and only its first has the tier.
    pub fn of_keywords(bundle: &Bundle) -> Self {
        let keywords = bundle.keywords();
        Self::new(keywords.iter().flat_map(|(keyword, tier)| {
            let tiers = std::iter::once(*tier).chain(std::iter::repeat(Tier::None));
            keyword.split("...").map(str::trim).zip(tiers)
        }))
    }
}
