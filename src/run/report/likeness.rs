//! What makes a control the same one on another screen, written as a condition of the policy language.
//!
//! It is the app, the label, and the id or else the class; the control's place, where the label cannot be matched whole; and the words that
//! give it its meaning. So "OK" under one question is not "OK" under another.

use std::collections::HashMap;
use std::iter::successors;

use policy_runtime::{Flag, Node, Verdict};

use super::spelling::{literal, on_one_line};
use crate::run::extent;
use crate::run::scan::{HIDDEN, Scanned};

/// Below the limit for a keyword, also once it is folded.
const LONGEST_PHRASE: usize = 120;
/// Only the opening of a longer label may count as one.
const SHORT_LABEL: usize = 24;
/// A dialog's title and its question.
const TEXTS_OF_A_POPUP: usize = 2;
const MOST_CONTEXT: usize = 3;
/// What takes taps and is higher than this part of the display is a backdrop, and its texts are no labels.
const ROWS_IN_A_DISPLAY: i64 = 6;

pub struct Likeness {
    /// `app is …`, and what the screen must show.
    setting: Vec<String>,
    /// Conditions on a node, the narrowest first.
    nodes: Vec<String>,
}

impl Likeness {
    /// Conditions for a rule, the narrowest first. A rule that is to be excused may also fire on what the control holds.
    pub fn conditions(&self, with_parts: bool) -> impl Iterator<Item = String> {
        let parts = self.nodes.iter().filter(move |_| with_parts);
        let parts = parts.map(|node| format!("({node}) or not clickable and inside ({node})"));
        self.nodes.iter().cloned().chain(parts).map(|node| {
            let tests = [format!("target is ({node})")].into_iter().chain(self.setting.iter().cloned());
            Vec::from_iter(tests).join(" and ")
        })
    }
}

/// Describes the controls of one screen.
pub struct Describer<'a> {
    scanned: &'a Scanned,
    size: (i32, i32),
    /// The first texts of each popup, by its outermost node.
    popups: HashMap<usize, Vec<Node<'a>>>,
}

impl<'a> Describer<'a> {
    pub fn new(scanned: &'a Scanned) -> Self {
        Self { scanned, size: extent::measured_size(&scanned.screen, scanned.main_display), popups: HashMap::new() }
    }

    /// The texts that say what the control means: those of its dialog, and others that its verdict rests on.
    pub fn context(&mut self, control: Node<'a>, verdict: &Verdict) -> Vec<Node<'a>> {
        let (screen, size) = (&self.scanned.screen, self.size);
        let popup = lineage(control).take_while(|node| node.has(Flag::Popup)).last();
        let mut context = popup.map_or_else(Vec::new, |popup| {
            let inside = screen.nodes().skip(popup.index() + 1).take_while(|node| node.depth() > popup.depth());
            let is_row = |node: Node<'_>| {
                node.has(Flag::Clickable) && node.bounds().height() * ROWS_IN_A_DISPLAY <= size.0.max(size.1).into()
            };
            let texts = inside.filter(|node| prose(*node).is_some() && !lineage(*node).any(is_row));
            self.popups.entry(popup.index()).or_insert_with(|| texts.take(TEXTS_OF_A_POPUP).collect()).clone()
        });
        context.extend(verdict.evidence().filter_map(|found| screen.node(found.node?)));
        context.retain(|node| prose(*node).is_some() && lineage(*node).all(|up| up.index() != control.index()));
        context.sort_by_key(|node| node.index());
        context.dedup_by_key(|node| node.index());
        context.truncate(MOST_CONTEXT);
        context
    }

    pub fn likeness(&self, control: Node<'_>, context: &[Node<'_>]) -> Likeness {
        // Without an id, only the class tells a menu's "Delete" from the button that confirms it.
        let (id, class) = (self.equals("id", control.id()), self.equals("class", control.class()));
        let mut traits = Vec::from_iter(id.or(class));
        // A page's "Remove" is not that of a dialog, which may ask about anything.
        traits.push(if control.has(Flag::Popup) { "popup" } else { "not popup" }.to_owned());
        let app = self.scanned.screen.app();
        // In another app's window an action is judged under both apps, and the condition must hold under both.
        let is_foreign = !control.package().is_empty() && control.package() != app;
        traits.extend(self.equals("package", control.package()).filter(|_| is_foreign));
        let mut setting = Vec::from_iter(self.equals("app", app).filter(|_| !is_foreign));
        setting.extend(context.iter().filter_map(|node| {
            let (field, text) = prose(*node)?;
            Some(format!("any ({})", self.phrase(text)?.test(field)))
        }));

        let node = |label: Option<String>, is_whole: bool| {
            let tests = label.into_iter().chain(traits.iter().cloned()).chain((!is_whole).then(|| self.place(control)));
            Vec::from_iter(tests).join(" and ")
        };
        let Some(label) = self.phrase(control.label()) else {
            return Likeness { setting, nodes: vec![node(None, false)] };
        };
        let mut nodes = vec![node(Some(label.test("label")), label.is_whole)];
        if control.label().len() > SHORT_LABEL {
            let shows = format!("text has {0} or description has {0}", label.literal);
            nodes.push(node(Some(format!("({shows} or holds ({shows}))")), false));
        }
        Likeness { setting, nodes }
    }

    /// A glob has no way to spell `*` itself.
    fn equals(&self, field: &str, name: &str) -> Option<String> {
        let is_usable = !name.is_empty() && name.len() <= usize::from(u8::MAX) && !name.contains('*');
        (is_usable && self.scanned.mask(name) == name).then(|| format!("{field} is {}", literal(name)))
    }

    fn place(&self, control: Node<'_>) -> String {
        let share = |edge: i32, whole: i32| i64::from(edge.max(0)) * 100 / i64::from(whole.max(1));
        let other = self.scanned.other_display(control.index());
        let (width, height) = other.map_or(self.size, |display| extent::measured_size(&self.scanned.screen, display));
        let (left, top) = (share(control.bounds().left, width), share(control.bounds().top, height));
        format!("left == {left} and top == {top}")
    }

    /// The longest part of a text that holds no secret, and no sign that means something in a keyword.
    fn phrase(&self, text: &str) -> Option<Phrase> {
        let masked = on_one_line(&self.scanned.mask(text));
        let parted = masked.replace("...", "*").replace(HIDDEN, "*");
        let parts = Vec::from_iter(parted.split(['*', '|', '…']).filter(|part| part.contains(char::is_alphanumeric)));
        let longest = parts.iter().max_by_key(|part| part.len())?.trim();
        let is_short = longest.len() <= LONGEST_PHRASE;
        let end = (0..=LONGEST_PHRASE.min(longest.len())).rfind(|end| longest.is_char_boundary(*end))?;
        let kept = longest[..end].rsplit_once(' ').filter(|_| !is_short).map_or(&longest[..end], |(words, _)| words);
        Some(Phrase { literal: literal(kept), is_whole: is_short && parts.len() == 1 && !masked.contains(HIDDEN) })
    }
}

struct Phrase {
    literal: String,
    /// Whether it is all that the text says.
    is_whole: bool,
}

impl Phrase {
    fn test(&self, field: &str) -> String {
        format!("{field} {} {}", if self.is_whole { "is" } else { "has" }, self.literal)
    }
}

fn lineage(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    successors(Some(node), |node| node.parent())
}

/// What a node says, and in which field. Never what was typed.
pub fn prose(node: Node<'_>) -> Option<(&'static str, &str)> {
    let fields = [("text", node.text()), ("description", node.description())].into_iter();
    let mut fields = fields.filter(|_| node.on_screen() && !node.has(Flag::Editable) && !node.has(Flag::Password));
    fields.find(|(_, text)| text.contains(char::is_alphanumeric))
}
