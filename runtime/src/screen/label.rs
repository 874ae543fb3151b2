//! Which texts name a control, and which are running text that merely sits in it.

use super::{Node, NodeRecord, Tree};
use crate::Flag;

/// Lengths are in eighths of a word, so that scripts without spaces can be counted by character.
const WORD: usize = 8;
/// A node's own text.
const OWN_LIMIT: usize = 16 * WORD;
/// The first text inside a control: its title.
const TITLE_LIMIT: usize = 8 * WORD;
/// Later texts inside a control, which are often a summary or a message preview.
const SECONDARY_LIMIT: usize = 4 * WORD;

/// The length of `text` in eighths of a word.
pub(crate) fn length(text: &str) -> usize {
    if text.is_ascii() {
        let count = |(words, after_space), byte: u8| (words + usize::from(after_space && byte > b' '), byte <= b' ');
        return text.bytes().fold((0, true), count).0 * WORD;
    }
    let mut in_word = false;
    let weigh = |character: char| {
        let was_in_word = core::mem::replace(&mut in_word, false);
        match character {
            '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => 1,
            '\u{3040}'..='\u{30FF}' => 2,
            '\u{3400}'..='\u{9FFF}' => 4,
            _ if character.is_whitespace() => 0,
            _ => {
                in_word = true;
                if was_in_word { 0 } else { WORD }
            }
        }
    };
    text.chars().map(weigh).sum()
}

fn ends_a_sentence(text: &str) -> bool {
    text.trim_end().ends_with(['.', '?', '!', '。', '？', '！', '؟', '।'])
}

/// How far one of a node's texts counts as a label.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Nowhere,
    OwnNode,
    /// The node, and its ancestors up to the nearest clickable one.
    Ancestors,
}

impl NodeRecord {
    pub(crate) fn reach(&self, text: &str) -> Reach {
        let length = length(text);
        let names_ancestors =
            if self.secondary { length <= SECONDARY_LIMIT && !ends_a_sentence(text) } else { length <= TITLE_LIMIT };
        if length == 0 || length > OWN_LIMIT {
            Reach::Nowhere
        } else if names_ancestors && !self.has(Flag::Clickable) {
            Reach::Ancestors
        } else {
            Reach::OwnNode
        }
    }

    #[inline]
    pub(crate) fn words(&self, tree: &Tree) -> usize {
        let text = if self.text.is_empty() { self.description } else { self.text };
        if text.is_empty() { 0 } else { length(tree.str(text)).div_ceil(WORD) }
    }

    /// Whether it has a text, description or hint that was not typed.
    pub(crate) fn is_labelled(&self) -> bool {
        !(self.description.is_empty() && self.hint.is_empty() && (self.text.is_empty() || self.has(Flag::Editable)))
    }
}

/// Marks each node that follows the first text inside its control.
pub(super) fn mark_secondary_texts(tree: &mut Tree) {
    // For each clickable ancestor: where it ends, and whether a text has named it yet.
    let mut controls = tinyvec::TinyVec::<[(u16, bool); 16]>::new();
    for (index, node) in tree.nodes.iter_mut().enumerate() {
        while controls.last().is_some_and(|(end, _)| usize::from(*end) <= index) {
            controls.pop();
        }
        if node.has(Flag::Clickable) {
            controls.push((node.end, false));
        } else if let Some((_, named)) = controls.last_mut() {
            node.secondary = *named;
            *named |= node.on_screen && !node.text.is_empty();
        }
    }
}

impl<'a> Node<'a> {
    /// Its text, description and hint, in that order, leaving out what was typed.
    pub(crate) fn own_texts(self) -> [&'a str; 3] {
        [if self.has(Flag::Editable) { "" } else { self.text() }, self.description(), self.hint()]
    }

    /// What a person would call it: its own text, description or hint, or else the first of a descendant that
    /// is not clickable itself. Never typed text or running text; empty if there is none.
    pub fn label(self) -> &'a str {
        let mut index = self.index;
        while let Some(node) = self.tree.node(index).filter(|_| index < self.record.end.into()) {
            let needed = if index == self.index { Reach::OwnNode } else { Reach::Ancestors };
            if index != self.index && node.has(Flag::Clickable) {
                index = node.record.end.into();
                continue;
            }
            let label = node.own_texts().into_iter().find(|text| node.record.reach(text) >= needed);
            if let Some(label) = label.filter(|_| node.on_screen()) {
                return label.trim();
            }
            index += 1;
        }
        ""
    }
}
