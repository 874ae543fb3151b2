//! The system's keyboard, in trees that do not mark it.

use super::element::Element;
use super::tree::{Tree, hull};

/// A number pad has ten. The keyboards for kana and Hangul have about as many.
const FEWEST_CHARACTERS: usize = 9;
const PLAIN_KEYS: [&str; 6] = ["delete", "shift", "space", "more", "emoji", "dictation"];
/// The names of the kinds of return key, which stay English in every language.
const RETURN_KEYS: [&str; 12] = [
    "return",
    "go",
    "search",
    "send",
    "done",
    "next",
    "join",
    "route",
    "continue",
    "google",
    "yahoo",
    "emergency call",
];

pub(super) fn is_return_key(key: &Element<'_>) -> bool {
    key.is_called(&RETURN_KEYS)
}

/// The keys among the children of `parent`. A policy takes a key for harmless, so what is in doubt is left out.
pub(super) fn keys_among(tree: &Tree<'_>, parent: usize) -> Vec<usize> {
    let element = |index: &usize| &tree.elements[*index];
    let is_low = |index: &usize| element(index).bounds().top > tree.display.bottom / 3;
    let candidates = || tree.children(parent).filter(|index| tree.is_item(*index)).filter(is_low);
    let is_character = |index: &usize| element(index).label.chars().count() == 1;
    // A label of several words, such as "Delete event" under a calendar's days, is the app's own.
    let is_backspace = |key: &Element<'_>| key.given_name() == "delete" && !key.label.trim().contains(' ');
    let has_backspace = candidates().any(|index| is_backspace(element(&index)));
    let characters: Vec<usize> = candidates().filter(is_character).collect();
    let area = hull(characters.iter().map(|index| element(index).bounds()));
    let Some(area) = area.filter(|_| has_backspace && characters.len() >= FEWEST_CHARACTERS) else { return Vec::new() };
    let is_key = |index: &usize| {
        let key = element(index);
        let is_level = (0..area.height() * 3 / 2).contains(&(i64::from(key.bounds().center().1) - i64::from(area.top)));
        let is_known = !key.given_name().is_empty() && (key.is_called(&PLAIN_KEYS) || is_return_key(key));
        is_character(index) || is_known && is_level && key.bounds().width() < tree.display.width() * 2 / 3
    };
    candidates().filter(is_key).collect()
}
