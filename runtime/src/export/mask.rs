//! Replaces every word of a text but those without which the policy's sets would match it differently.
//!
//! The compiler's masker hides what looks like a secret and keeps the rest. This one works the other way round, since
//! it has to be small, and since what it writes leaves a person's phone.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::aliases::{self, Aliases};
use crate::Bundle;
use crate::hash::mix;
use crate::layout::Subject;
use crate::screen::NodeRecord;
use crate::text::lookups::Lookup;
use crate::text::matcher::{Matcher, Packs};

/// How often one text is matched, at most. What is undecided by then is replaced, so the cost is linear.
const MOST_TRIALS: usize = 200;

pub struct Masker {
    bundle: Bundle,
    matcher: Matcher,
    /// Each choice of locales under which a text must match as it did.
    packs: Vec<Packs>,
    aliases: Aliases,
}

impl Masker {
    pub fn new(bundle: &Bundle, packs: Packs) -> Self {
        Self {
            bundle: bundle.clone(),
            matcher: Matcher::default(),
            packs: alloc::vec![packs],
            aliases: Aliases::default(),
        }
    }

    pub fn add_packs(&mut self, packs: Packs) {
        if !self.packs.contains(&packs) {
            self.packs.push(packs);
        }
    }

    /// The text with every word replaced.
    pub fn all(&mut self, text: &str) -> String {
        let text = &aliases::without_numbers(text);
        self.replace(text, &aliases::words(text), &[])
    }

    /// The text with only the words that the policy needs in `subject`, which belongs to `node` if it is a label.
    pub fn unneeded(&mut self, text: &str, subject: Subject, node: Option<&NodeRecord>) -> String {
        if text.is_empty() {
            return String::new();
        }
        let text = &aliases::without_numbers(text);
        let (words, wanted) = (aliases::words(text), self.matches(text, subject, node));
        let mut kept = alloc::vec![true; words.len()];
        let mut undecided = Vec::new();
        undecided.push(0..words.len());
        let mut trials = 0;
        while let Some(Range { start, end }) = undecided.pop() {
            kept.get_mut(start..end).unwrap_or_default().fill(false);
            trials += 1;
            if trials > MOST_TRIALS {
                continue;
            }
            let trial = self.replace(text, &words, &kept);
            if self.matches(&trial, subject, node) != wanted {
                kept.get_mut(start..end).unwrap_or_default().fill(true);
                if end - start > 1 {
                    let middle = start + (end - start) / 2;
                    undecided.extend([middle..end, start..middle]);
                }
            }
        }
        self.replace(text, &words, &kept)
    }

    fn replace(&mut self, text: &str, words: &[Range<usize>], kept: &[bool]) -> String {
        let (mut out, mut copied) = (String::new(), 0);
        for (_, word) in words.iter().enumerate().filter(|(position, _)| kept.get(*position) != Some(&true)) {
            out.push_str(text.get(copied..word.start).unwrap_or_default());
            self.aliases.write(text.get(word.clone()).unwrap_or_default(), &mut out);
            copied = word.end;
        }
        out.push_str(text.get(copied..).unwrap_or_default());
        out
    }

    /// A hash of the entries that the text matches, and each line or sentence of it that is a label by itself.
    fn matches(&mut self, text: &str, subject: Subject, node: Option<&NodeRecord>) -> u64 {
        let tables = self.bundle.tables();
        let (lookup, mut state) = (Lookup::of_all_sets(tables, subject), 0);
        let mut add = |text: &str| {
            for packs in &self.packs {
                self.matcher.packs = *packs;
                for member in self.matcher.sets(tables, &lookup, lookup.work, text) {
                    let found = u64::from(member.entry) << 17 | u64::from(member.set) << 1 | u64::from(member.whole);
                    state = mix(state, found);
                }
            }
        };
        add(text);
        if let Some(node) = node {
            node.labels_within(text).for_each(|(label, _)| add(label));
        }
        state
    }
}
