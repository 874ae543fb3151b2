//! Takes secrets and typed text out of whatever leaves the process: traces, audit lines, reports and prompts.
//!
//! Masking must not hide what a verdict rests on. An agent that searches for "delete" has not made the Delete button a
//! secret, so an echo stays readable where it is the app's own wording.

mod echoes;
mod letters;
pub(crate) mod phrases;
mod redact;
pub(crate) mod secrets;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use policy_runtime::layout::hash;
use policy_runtime::{Action, Bundle, Event, Flag, Guard, Node, Screen, Tier};
pub use redact::redact;

use crate::helper_policies::SCENE;
use echoes::Echoes;
use letters::{LETTER, joined, surroundings, weight};
use phrases::Phrases;

/// Stands for a secret.
pub const SECRET: &str = "[secret]";
/// Stands for something that was typed.
pub const TYPED: &str = "[typed]";

/// The size of a name or a label. Anything longer is running text.
const MOST_WEIGHT: usize = 30 * LETTER;
const MOST_WORDS: usize = 4;
const MOST_WORDINGS: usize = 16_384;

static SHIPPED_KEYWORDS: LazyLock<Phrases<Tier>> = LazyLock::new(|| Phrases::of_keywords(&SCENE));

/// Remembers what a run has typed, and masks texts with that in mind.
pub struct Masker {
    policy: Bundle,
    keywords: OnceLock<Phrases<Tier>>,
    typed: Echoes,
    /// Passwords and codes. No reader is shown these.
    secrets: Echoes,
    /// What has been typed a key at a time since the last other action.
    keystrokes: String,
    /// For the hash of each control's or dialog's text, how many texts had been typed when it was first seen.
    wordings: BTreeMap<u64, u64>,
}

impl Masker {
    /// The policy gives further patterns for secrets, and the words that have to stay readable.
    pub fn new(policy: &Bundle) -> Self {
        Self {
            policy: policy.clone(),
            keywords: OnceLock::new(),
            typed: Echoes::default(),
            secrets: Echoes::default(),
            keystrokes: String::new(),
            wordings: BTreeMap::new(),
        }
    }

    /// Goes on under a guard's present policy.
    pub fn follow(&mut self, policy: &Bundle) {
        if !std::ptr::eq(self.policy.as_bytes(), policy.as_bytes()) {
            (self.policy, self.keywords) = (policy.clone(), OnceLock::new());
        }
    }

    /// Remembers typed text, since a screen may show it again outside its field.
    pub fn note_typed(&mut self, text: &str, is_password: bool) {
        if text.chars().count() > 2 || self.keystrokes.len() > 256 {
            self.keystrokes.clear();
        }
        self.keystrokes.push_str(text);
        if is_password { &mut self.secrets } else { &mut self.typed }.remember(&self.keystrokes);
        if text.chars().count() > 2 {
            self.keystrokes.clear();
        }
    }

    /// Says that the next key starts another text.
    pub fn note_other_action(&mut self) {
        self.keystrokes.clear();
    }

    /// Remembers what the screen's fields hold, and how the app words its controls.
    pub fn note_screen(&mut self, screen: &Screen) {
        for secret in secrets::on_screen(screen) {
            self.secrets.remember(secret);
        }
        for field in screen.nodes().filter(|node| node.has(Flag::Editable) && !node.has(Flag::Password)) {
            self.typed.remember(field.text());
        }
        if self.wordings.len() > MOST_WORDINGS {
            self.wordings.clear();
        }
        for node in screen.nodes().filter(|node| !node.has(Flag::Editable)) {
            for text in [node.text(), node.description()] {
                if !text.is_empty() && (node.has(Flag::Popup) || is_label(text, node)) {
                    self.wordings.entry(hash(text.trim().as_bytes())).or_insert(self.typed.serial());
                }
            }
        }
    }

    /// The text without secrets and echoes.
    pub fn mask(&mut self, text: &str) -> String {
        let echoes = self.echoes(text);
        let hidden = echoes.into_iter().flat_map(|echo| self.without_keywords(text, echo)).collect();
        self.hide(text, hidden)
    }

    /// The same for a text of this node. The short label of a control that puts something at stake stays whole.
    pub fn mask_node(&mut self, text: &str, node: Node<'_>) -> String {
        let echoes = if is_short(text) && is_label(text, node) { self.echoes(text) } else { Vec::new() };
        let is_plain =
            |echo: &Range<usize>| !text[echo.clone()].contains(|each: char| each.is_numeric() || each == '@');
        let has_stake =
            || names_a_stake(text) || self.own_keywords().find(text).iter().any(|(_, tier)| *tier > Tier::None);
        if !echoes.is_empty() && echoes.iter().all(is_plain) && has_stake() {
            return self.hide(text, Vec::new());
        }
        self.mask(text)
    }

    /// For the person who is asked, and has to see the payee and the sum that the agent typed. Running text and
    /// whatever looks like a password are still left out.
    pub fn mask_for_person(&mut self, text: &str) -> String {
        let mut echoes = self.echoes(text);
        echoes.retain(|echo| is_private(&text[echo.clone()]));
        self.hide(text, echoes)
    }

    /// The text without secrets, but with its echoes.
    pub fn mask_secrets(&mut self, text: &str) -> String {
        self.hide(text, Vec::new())
    }

    /// Whether the whole text is one of the policy's keywords.
    pub(crate) fn is_keyword(&self, text: &str) -> bool {
        self.own_keywords().find(text).iter().any(|(range, _)| weight(&text[range.clone()]) == weight(text))
    }

    /// What was on a control before it was typed is no echo.
    fn echoes(&mut self, text: &str) -> Vec<Range<usize>> {
        let first_seen = self.wordings.get(&hash(text.trim().as_bytes())).copied();
        self.typed.find(text, first_seen.unwrap_or(u64::MAX))
    }

    fn own_keywords(&self) -> &Phrases<Tier> {
        self.keywords.get_or_init(|| Phrases::of_keywords(&self.policy))
    }

    /// A number is never left readable, although keywords such as `5*` match one.
    fn keywords_in(&self, text: &str) -> Vec<(Range<usize>, Tier)> {
        let mut found = [self.own_keywords().find(text), SHIPPED_KEYWORDS.find(text)].concat();
        found.retain(|(range, _)| !text[range.clone()].contains(char::is_numeric));
        found
    }

    /// The parts of a short echo that are not a policy's words. All of a long one.
    fn without_keywords(&self, text: &str, echo: Range<usize>) -> Vec<Range<usize>> {
        if is_private(&text[echo.clone()]) {
            return vec![echo];
        }
        let around = surroundings(text, &echo);
        let keywords = self.keywords_in(&text[around.clone()]).into_iter();
        let kept = keywords.map(|(range, _)| around.start + range.start..around.start + range.end).collect();
        let (mut parts, mut from) = (Vec::new(), echo.start);
        for keyword in joined(text, kept).into_iter().chain(Some(echo.end..echo.end)) {
            if let Some(part) = text.get(from..keyword.start.min(echo.end)).filter(|part| weight(part) > 0) {
                let start = from + part.len() - part.trim_start().len();
                parts.push(start..from + part.trim_end().len());
            }
            from = from.max(keyword.end);
        }
        parts
    }

    fn hide(&mut self, text: &str, echoes: Vec<Range<usize>>) -> String {
        let found = secrets::find(text, &self.policy).into_iter();
        let mut secrets: Vec<_> = found.map(|secret| without_punctuation(text, secret)).collect();
        secrets.extend(self.secrets.find(text, u64::MAX));
        let marked = |ranges: Vec<Range<usize>>, mark| ranges.into_iter().map(move |range| (range, mark));
        replace(text, marked(joined(text, secrets), SECRET).chain(marked(echoes, TYPED)).collect())
    }
}

/// The text with a mark in place of each range. Of ranges that overlap, only the first leaves its mark.
pub(crate) fn replace(text: &str, mut marks: Vec<(Range<usize>, &str)>) -> String {
    marks.sort_by_key(|(range, _)| range.start);
    let (mut replaced, mut from) = (String::new(), 0);
    for (range, mark) in marks {
        if let Some(before) = text.get(from..range.start) {
            replaced.extend([before, mark]);
        }
        from = from.max(range.end);
    }
    replaced + &text[from..]
}

/// A pattern finds whole words, and with them the quotation marks and the question mark of a message.
fn without_punctuation(text: &str, secret: Range<usize>) -> Range<usize> {
    let unopened = text[secret.clone()].trim_start_matches('“');
    let unmarked = unopened.trim_end_matches(['”', '?', '.', ',']);
    // A password may end in any of them, but a number or a quote does not.
    let is_sure = unmarked.ends_with(char::is_numeric) || unopened[unmarked.len()..].starts_with('”');
    let start = secret.end - unopened.len();
    start..start + if is_sure { unmarked.len() } else { unopened.len() }
}

/// A shipped keyword gets its tier from the sets that take it in, which only a guard works out.
fn names_a_stake(text: &str) -> bool {
    let verdict = Guard::new(&SCENE).check(&Action::new(Event::Say).with_text(text), 0);
    verdict.fired().any(|rule| rule == "at_stake")
}

/// Whether the text names the node's control, as a chat row's title does and its preview does not.
fn is_label(text: &str, node: Node<'_>) -> bool {
    let mut lineage = std::iter::successors(Some(node), |node| node.parent()).take(6);
    lineage.find(|node| node.has(Flag::Clickable)).is_some_and(|control| control.label() == text.trim())
}

/// Whether it could be a name or a label.
fn is_short(text: &str) -> bool {
    text.split_whitespace().nth(MOST_WORDS).is_none() && weight(text) <= MOST_WEIGHT
}

/// Running text, or something that looks like a password.
fn is_private(echo: &str) -> bool {
    let mixes = |word: &str| word.contains(char::is_numeric) && word.contains(|each: char| each.is_ascii_alphabetic());
    !is_short(echo) || echo.split_whitespace().any(mixes)
}
