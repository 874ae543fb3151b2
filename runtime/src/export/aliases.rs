//! Cuts a text into words, and gives each a stand-in of the same kind that tells nothing of it.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::hash::mix;

/// An alias has no vowel and starts as no word does, so that it is no keyword.
const START: &str = "zq";
const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz";
const MOST_DIGITS_KEPT: usize = 3;

/// Space, punctuation and currency signs, which give a text its shape. Anything else may carry meaning.
fn is_between_words(character: char) -> bool {
    match character {
        '\0'..='\x7F' => !character.is_ascii_alphanumeric(),
        '\u{A0}'..='\u{A9}' | '«' | '»' | '·' | '¿' | '،' | '؟' | '।' | '！' | '，' | '：' | '？' => true,
        '\u{2000}'..='\u{206F}' | '\u{20A0}'..='\u{20CF}' | '\u{3000}'..='\u{3002}' => true,
        _ => false,
    }
}

/// In a script without spaces each character is a word. All of one script share a rare one as their stand-in, since
/// an alias for each would be a cipher that counting breaks.
fn stand_in_for_glyph(character: char) -> Option<char> {
    match character {
        '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => Some('ฃ'),
        '\u{3040}'..='\u{30FF}' => Some('ゑ'),
        '\u{3400}'..='\u{9FFF}' => Some('某'),
        _ => None,
    }
}

/// Where the words of a text are.
pub fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        let goes_on = !is_between_words(character) && stand_in_for_glyph(character).is_none();
        match words.last_mut() {
            _ if is_between_words(character) => {}
            Some(word) if is_open && goes_on => word.end = end,
            _ => words.push(start..end),
        }
        is_open = goes_on;
    }
    words
}

/// The text with 1 for each digit that could be part of a code or an account, whatever a policy makes of it. That
/// spares a key of a keypad, and a name such as `9gag`.
pub fn without_numbers(text: &str) -> String {
    let is_long = |text: &str| text.chars().filter(|character| character.is_numeric()).nth(MOST_DIGITS_KEPT).is_some();
    if !is_long(text) {
        return text.into();
    }
    let mut out = String::new();
    for piece in text.split_inclusive(is_between_words) {
        let is_name = !is_long(piece) && piece.bytes().any(|byte| byte.is_ascii_alphabetic());
        out.extend(piece.chars().map(|character| if character.is_numeric() && !is_name { '1' } else { character }));
    }
    out
}

/// Numbers words in the order in which they come, so that a word keeps its alias through a run and a replay still tells
/// screens apart. An alias is not derived from its word.
#[derive(Default)]
pub struct Aliases {
    /// Hashes of words, each at the first free place from its remainder; 0 is a free place.
    places: Vec<(u64, usize)>,
    count: usize,
}

impl Aliases {
    pub fn write(&mut self, word: &str, out: &mut String) {
        if let Some(glyph) = word.chars().next().and_then(stand_in_for_glyph) {
            out.push(glyph);
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
            word.bytes().for_each(|_| out.push('1'));
        } else if word == "www" {
            // An address means the same without it, which it would not without an alias.
            out.push_str(word);
        } else {
            let mut number =
                self.number(word.bytes().fold(0, |key, byte| mix(key, byte.to_ascii_lowercase().into())) | 1);
            out.push_str(START);
            while number > 0 {
                out.extend(LETTERS.get(number % LETTERS.len()).copied().map(char::from));
                number /= LETTERS.len();
            }
        }
    }

    fn number(&mut self, key: u64) -> usize {
        if 2 * self.count >= self.places.len() {
            let known = core::mem::replace(&mut self.places, alloc::vec![(0, 0); 4 * self.count + 64]);
            for (key, number) in known.into_iter().filter(|(key, _)| *key != 0) {
                self.number_or(key, number);
            }
        }
        let number = self.number_or(key, self.count + 1);
        self.count = self.count.max(number);
        number
    }

    /// The number of `key`, which gets `new` if it had none.
    fn number_or(&mut self, key: u64, new: usize) -> usize {
        let mut at = (key >> 32) as usize % self.places.len().max(1);
        while let Some(place) = self.places.get_mut(at) {
            if place.0 == 0 {
                *place = (key, new);
            }
            if place.0 == key {
                return place.1;
            }
            at = (at + 1) % self.places.len();
        }
        new
    }
}
