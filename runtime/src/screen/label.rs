//! Which texts name a control, and which are running text that merely sits in it.

use super::holders::Holder;
use super::{Node, NodeRecord, Tree};
use crate::Flag;
use crate::text::lanes::{TOP_BITS, between, count, leading, window};

/// Lengths are in eighths of a word, so that scripts without spaces can be counted by character.
const WORD: usize = 8;
/// A node's own text.
const OWN_LIMIT: usize = 16 * WORD;
/// The first text inside a control: its title.
const TITLE_LIMIT: usize = 8 * WORD;
/// Later texts inside a control, which are often a summary or a message preview.
const SECONDARY_LIMIT: usize = 4 * WORD;

/// The length of `text` in eighths of a word.
#[inline]
pub(crate) fn length(text: &str) -> usize {
    ascii_words(text.as_bytes()).map_or_else(|| length_beyond_ascii(text), |words| words * WORD)
}

/// Absent unless all of it is ASCII.
#[inline]
fn ascii_words(mut text: &[u8]) -> Option<usize> {
    let (mut words, mut last_is_ink) = (0, 0);
    while !text.is_empty() {
        let bytes = Some(window(text)).filter(|bytes| bytes & TOP_BITS == 0)?;
        let ink = between(bytes, b'!', 0x7F);
        words += count(ink & !(ink << 8 | last_is_ink));
        (last_is_ink, text) = (ink >> 56, text.get(8..).unwrap_or_default());
    }
    Some(words)
}

fn length_beyond_ascii(text: &str) -> usize {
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

const FULL_STOPS: [char; 5] = ['.', '?', '。', '？', '؟'];
const SENTENCE_ENDS: [char; 8] = ['.', '?', '!', '。', '？', '！', '؟', '।'];

/// The first three words of a text.
fn opening(text: &str) -> &str {
    let breaks =
        text.char_indices().filter(|(_, next)| next.is_whitespace() || ('\u{3040}'..='\u{9FFF}').contains(next));
    let mut starts = breaks.take(4 * WORD).filter_map(|(end, _)| text.get(..end));
    starts.find(|start| length(start) >= 3 * WORD).unwrap_or_default()
}

/// A long text that exclaims or asks is a banner or a message, and names nothing.
fn is_appeal(text: &str) -> bool {
    text.trim_end().ends_with(['!', '?', '！', '？', '؟'])
}

fn first_part_len(text: &str) -> usize {
    let mut at = 0;
    while let Some(rest @ [_, ..]) = text.as_bytes().get(at..) {
        let bytes = window(rest);
        // No letter, digit or space of ASCII ends a part.
        let skipped = leading(between(bytes, b'@', 0x7F) | between(bytes, b'0', b'9') | between(bytes, b' ', b' '));
        at += skipped;
        let Some(character) = text.get(at..).and_then(|rest| rest.chars().next()).filter(|_| skipped < 8) else {
            continue;
        };
        at += character.len_utf8();
        let ends_sentence = !character.is_ascii() || text.as_bytes().get(at) == Some(&b' ');
        if character == '\n' || ends_sentence && SENTENCE_ENDS.contains(&character) {
            return at;
        }
    }
    text.len()
}

/// The lines of a text, and the sentences of each.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let next = move || {
        let end = if rest.is_empty() { 0 } else { first_part_len(rest) };
        let (part, after) = rest.split_at_checked(end).filter(|_| end > 0)?;
        rest = after;
        Some(part.trim())
    };
    core::iter::from_fn(next).filter(|part| !part.is_empty())
}

fn has_several_parts(text: &str) -> bool {
    first_part_len(text) < text.len() && parts(text).nth(1).is_some()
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
    /// How far the whole of one of its texts counts.
    pub(crate) fn reach(&self, text: &str) -> Reach {
        let length = length(text);
        let names_control = self.can_name_control(text, length, self.secondary);
        if length == 0 || length > OWN_LIMIT && self.holder != Holder::Button {
            Reach::Nowhere
        } else if names_control && !self.has(Flag::Clickable) {
            Reach::Ancestors
        } else {
            Reach::OwnNode
        }
    }

    fn can_name_control(&self, text: &str, length: usize, follows_title: bool) -> bool {
        match (self.holder, follows_title) {
            (Holder::Button, _) => true,
            (Holder::Plain, false) => length <= TITLE_LIMIT || length <= OWN_LIMIT && !is_appeal(text),
            (Holder::Plain, true) => length <= TITLE_LIMIT && !text.trim_end().ends_with(FULL_STOPS),
            (Holder::Row | Holder::None, false) => length <= TITLE_LIMIT,
            (Holder::Row | Holder::None, true) => {
                length <= SECONDARY_LIMIT && !text.trim_end().ends_with(SENTENCE_ENDS)
            }
        }
    }

    /// The parts of a text that name a control by themselves. Toolkits merge a whole card into one description, so
    /// each line and each sentence counts as the text that it once was.
    pub(crate) fn labels_within<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, Reach)> {
        let full_reach = if self.has(Flag::Clickable) { Reach::OwnNode } else { Reach::Ancestors };
        let is_split = self.may_have_parts() && (has_several_parts(text) || self.reach(text) < full_reach);
        let parts = parts(if is_split { text } else { "" }).enumerate();
        let labels = parts.filter_map(|(position, part)| self.label_in_part(part, self.secondary || position > 0));
        labels.filter(|label| !label.is_empty()).map(move |label| (label, full_reach))
    }

    #[inline(always)]
    pub(crate) fn may_have_parts(&self) -> bool {
        self.holder != Holder::None && !(self.holder == Holder::Row && self.secondary)
    }

    fn label_in_part<'t>(&self, part: &'t str, follows_title: bool) -> Option<&'t str> {
        match self.holder {
            _ if self.can_name_control(part, length(part), follows_title) => Some(part),
            _ if follows_title || is_appeal(part) => None,
            // Whatever a control starts with is its name, however long it goes on.
            Holder::Plain => Some(part),
            _ => Some(opening(part)),
        }
    }

    /// A text if it is a label, and its parts that are.
    pub(crate) fn labels_in<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, Reach)> {
        let whole = Some((text, self.reach(text))).filter(|(_, reach)| *reach > Reach::Nowhere);
        whole.into_iter().chain(self.labels_within(text))
    }

    #[inline]
    pub(crate) fn words(&self, tree: &Tree) -> usize {
        let text = if self.text.is_empty() { self.description } else { self.text };
        if text.is_empty() { 0 } else { length(tree.str(text)).div_ceil(WORD) }
    }

    /// Whether it has a text, description or hint that was not typed.
    #[inline(always)]
    pub(crate) fn is_labelled(&self) -> bool {
        !(self.description.is_empty() && self.hint.is_empty() && (self.text.is_empty() || self.has(Flag::Editable)))
    }
}

impl<'a> Node<'a> {
    /// Its text, description and hint, in that order, leaving out what was typed.
    pub(crate) fn own_texts(self) -> [&'a str; 3] {
        [if self.has(Flag::Editable) { "" } else { self.text() }, self.description(), self.hint()]
    }

    /// What a person would call it: its own text, description or hint, or else the first of a descendant that
    /// is not clickable itself, or of a text that is drawn on it. Never typed text or running text; empty if there is none.
    pub fn label(self) -> &'a str {
        let Some((text, label)) = self.first_label() else { return "" };
        // Only the opening of a long title is matched, but a person needs all of it.
        parts(text).next().filter(|title| title.starts_with(label)).unwrap_or(label).trim()
    }

    pub(crate) fn has_label(self) -> bool {
        self.first_label().is_some()
    }

    /// The first text that names it, and the part of that text which does.
    fn first_label(self) -> Option<(&'a str, &'a str)> {
        let (mut index, end) = (usize::from(self.record.named_from.0), usize::from(self.record.named_from.1));
        while let Some(node) = self.tree.node(index).filter(|_| index < end) {
            let needed = if index == self.index { Reach::OwnNode } else { Reach::Ancestors };
            if index != self.index && node.has(Flag::Clickable) {
                index = node.record.end.into();
                continue;
            }
            if node.on_screen() && node.record.is_labelled() {
                for text in node.own_texts().into_iter().filter(|text| !text.is_empty()) {
                    if node.record.reach(text) >= needed {
                        return Some((text, text));
                    } else if let Some((label, _)) = node.record.labels_within(text).find(|(_, reach)| *reach >= needed)
                    {
                        return Some((text, label));
                    }
                }
            }
            index += 1;
        }
        None
    }
}
