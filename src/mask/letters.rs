//! A text reduced to its letters and digits, so that it is found again whatever its case, spacing and punctuation.

use std::ops::Range;

/// What a letter of an alphabet weighs. A digit or an ideograph says more, and weighs more.
pub const LETTER: usize = 2;

pub struct Letters<'a> {
    original: &'a str,
    pub text: String,
    /// For each byte of `text`, where its character starts in the original.
    origins: Vec<usize>,
}

impl<'a> Letters<'a> {
    pub fn of(original: &'a str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (offset, character) in original.char_indices() {
            // By way of capitals, `ß` meets `SS`.
            let folded = character.to_uppercase().flat_map(char::to_lowercase);
            text.extend(folded.filter(|each| each.is_alphanumeric() || is_emoji(*each)));
            origins.resize(text.len(), offset);
        }
        Self { original, text, origins }
    }

    /// Where a match in `text`, which is not empty, lies in the original.
    pub fn origin(&self, found: Range<usize>) -> Range<usize> {
        let last = self.origins[found.end - 1];
        self.origins[found.start]..last + self.original[last..].chars().next().map_or(0, char::len_utf8)
    }
}

/// How much a text says.
pub fn weight(text: &str) -> usize {
    text.chars().map(weight_of).sum()
}

pub fn weight_of(character: char) -> usize {
    match character {
        '\u{3040}'..='\u{30FF}' | '\u{AC00}'..='\u{D7AF}' => 2 * LETTER,
        '\u{3400}'..='\u{9FFF}' => 3 * LETTER,
        _ if character.is_numeric() || is_emoji(character) => LETTER + 1,
        _ if character.is_alphabetic() => LETTER,
        _ => 0,
    }
}

/// Whether a word or a number may start or end at this offset.
pub fn is_boundary(text: &str, offset: usize) -> bool {
    match (text[..offset].chars().next_back(), text[offset..].chars().next()) {
        (Some(before), Some(after)) => {
            !(before.is_numeric() && after.is_numeric() || is_in_spaced_word(before) && is_in_spaced_word(after))
        }
        _ => true,
    }
}

/// The range, widened to the words that it touches.
pub fn whole_words(text: &str, range: Range<usize>) -> Range<usize> {
    let is_edge = |offset: &usize| text.is_char_boundary(*offset) && is_boundary(text, *offset);
    (0..=range.start).rfind(is_edge).unwrap_or(0)..(range.end..text.len()).find(is_edge).unwrap_or(text.len())
}

/// The range with about a line of text on either side.
pub fn surroundings(text: &str, range: &Range<usize>) -> Range<usize> {
    const CHARACTERS: usize = 80;
    let start = text[..range.start].char_indices().rev().nth(CHARACTERS).map_or(0, |(offset, _)| offset);
    let end = text[range.end..].char_indices().nth(CHARACTERS).map_or(text.len(), |(offset, _)| range.end + offset);
    start..end
}

/// Sorted, with those joined that overlap or have nothing but spaces and punctuation between them.
pub fn joined(text: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end || weight(&text[last.end..range.start]) == 0 => {
                last.end = last.end.max(range.end);
            }
            _ => joined.push(range),
        }
    }
    joined
}

fn is_emoji(character: char) -> bool {
    ('\u{1F300}'..='\u{1FAFF}').contains(&character)
}

/// Thai and its neighbours are written without spaces, and Korean joins its particles to a word.
fn is_in_spaced_word(character: char) -> bool {
    character.is_alphabetic()
        && weight_of(character) == LETTER
        && !matches!(character, '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}
