//! What is a secret wherever it stands: the matches of `std.secrets` and of the policy's own patterns.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;
use policy_runtime::{Action, Bundle, Event, Flag, Guard, Node, Screen};

use super::letters::surroundings;
use crate::helper_policies::SECRETS;
use crate::shipped;

/// How many texts before and after a bare number may say that it is a code.
const NEIGHBOURS: usize = 2;

/// The shipped policies' other patterns. They find commands, addresses and figures, which must stay readable.
static NOT_FOR_SECRETS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    const OPENING: &str = "\npattern ";
    let files = shipped::POLICIES.iter().filter(|(stem, _)| !stem.starts_with("secrets"));
    let declarations =
        files.flat_map(|(_, text)| memmem::find_iter(text.as_bytes(), OPENING).map(|at| &text[at + OPENING.len()..]));
    declarations.filter_map(|declaration| declaration.split(' ').next()).collect()
});

thread_local! {
    static WORDS: Guard = Guard::new(&SECRETS);
}

/// The secrets in `text`, sorted by their starts. They may overlap.
pub fn find(text: &str, policy: &Bundle) -> Vec<Range<usize>> {
    let mut found = find_own(text, policy);
    found.extend(SECRETS.matching_words(text, |name| !matches!(name, "code_digits" | "private_key")));
    // The pattern for a key file finds only its first line.
    let key_file = SECRETS.matching_words(text, |name| name == "private_key");
    found.extend(key_file.first().map(|first_line| first_line.start..text.len()));
    found.extend(
        code_like_numbers(text).into_iter().filter(|number| speaks_of_a_code(&text[surroundings(text, number)])),
    );
    found.sort_by_key(|secret| secret.start);
    found
}

/// Only those that the policy's own patterns find.
pub fn find_own(text: &str, policy: &Bundle) -> Vec<Range<usize>> {
    policy.matching_words(text, |name| {
        name != "code_digits" && !NOT_FOR_SECRETS.contains(name.rsplit('.').next().unwrap_or(name))
    })
}

/// The texts that only their place on the screen marks as secret: passwords, and codes that stand by themselves.
pub fn on_screen(screen: &Screen) -> Vec<&str> {
    let has_words = |node: &Node<'_>| texts(*node).iter().any(|text| !text.is_empty());
    let nodes: Vec<Node<'_>> = screen.nodes().filter(has_words).collect();
    let mut secrets = Vec::new();
    for (position, node) in nodes.iter().enumerate() {
        if node.has(Flag::Password) && !node.text().is_empty() && !is_hint(node.text()) {
            secrets.push(node.text());
        }
        let near = &nodes[position.saturating_sub(NEIGHBOURS)..nodes.len().min(position + NEIGHBOURS + 1)];
        let is_announced = || near.iter().flat_map(|node| texts(*node)).any(speaks_of_a_code);
        secrets.extend(texts(*node).into_iter().filter(|text| is_bare_code(text) && is_announced()));
    }
    secrets
}

fn texts(node: Node<'_>) -> [&str; 3] {
    [node.text(), node.description(), node.hint()]
}

fn is_bare_code(text: &str) -> bool {
    text.chars().all(|character| character.is_numeric() || character.is_whitespace() || character == '-')
        && (4..=8).contains(&count_digits(text))
}

fn count_digits(text: &str) -> usize {
    text.chars().filter(|character| character.is_numeric()).count()
}

fn speaks_of_a_code(text: &str) -> bool {
    fires(text, "code")
}

/// Older dumps give an empty field's hint as its text. Taken for a password, it would hide "Forgot password".
fn is_hint(text: &str) -> bool {
    let is_phrase = text.trim_end_matches(['.', '…', ':', '*']).chars().all(|each| each.is_alphabetic() || each == ' ');
    is_phrase && !text.starts_with(char::is_lowercase) && fires(text, "password")
}

fn fires(text: &str, rule: &str) -> bool {
    let said = Action::new(Event::Say).with_text(text);
    !text.is_empty() && WORDS.with(|guard| guard.check(&said, 0).fired().any(|fired| fired == rule))
}

/// A pattern finds whole words, which in a script without spaces are whole sentences. Only their numbers are codes.
fn code_like_numbers(text: &str) -> Vec<Range<usize>> {
    let mut numbers = Vec::new();
    for words in SECRETS.matching_words(text, |name| name == "code_digits") {
        let mut start = words.start;
        let ends_number = |character: char| !(character.is_numeric() || character.is_whitespace() || character == '-');
        for piece in text[words].split_inclusive(ends_number) {
            let is_other = |character: char| !character.is_numeric();
            let first = start + piece.len() - piece.trim_start_matches(is_other).len();
            if count_digits(piece) >= 4 {
                numbers.push(first..start + piece.trim_end_matches(is_other).len());
            }
            start += piece.len();
        }
    }
    numbers
}
