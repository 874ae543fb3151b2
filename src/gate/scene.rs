//! What a person has to know of a screen to answer a question about it. It is read with the shipped policies, so that
//! questions are as good under a user's own.

use policy_runtime::{Action, Event, Flag, Guard, Node, Scan, Screen, Value};

use crate::helper_policies::SCENE;

const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];
const MOST_SUMS: usize = 3;

/// Texts from the screen, unmasked.
pub struct Scene<'a> {
    /// What the target answers.
    pub question: Vec<&'a str>,
    /// Whether that is in a dialog.
    pub is_dialog: bool,
    /// The texts that show a sum of money.
    pub sums: Vec<String>,
    pub pays: bool,
    /// What it pays, if that is known.
    pub cost: Option<String>,
    pub is_recurring: bool,
    /// Whom the payment or the message reaches.
    pub recipients: Vec<&'a str>,
    /// It may reach others too.
    pub reaches_more: bool,
}

impl<'a> Scene<'a> {
    pub fn around(action: &Action, target: Option<Node<'a>>, screen: &'a Screen) -> Self {
        let mut guard = Guard::new(&SCENE);
        guard.observe(screen, 0);
        let scan = guard.scan(0);
        let dialog = target.and_then(dialog_of);
        let is_near = |node: &Node<'a>| dialog.is_none_or(|dialog| dialog_of(*node) == Some(dialog));
        let nodes = |name| exported(&scan, name, screen).filter(|node| !words(*node).is_empty());

        let (asked, weighty): (Vec<_>, Vec<_>) =
            (nodes("asked").filter(is_near).collect(), nodes("weighty").filter(is_near).collect());
        let label = target.map_or("", Node::label);
        let is_answer = exported(&scan, "answer", screen).any(|node| Some(node.index()) == target.map(Node::index));
        let question = match dialog {
            // The other items of a menu are no question.
            Some(_) if !asked.iter().any(asks) && asked.iter().any(|node| words(*node) == label) => Vec::new(),
            Some(_) => question_of_dialog(&asked, &weighty),
            None => {
                asked.into_iter().find(|node| is_answer && asks(node) && !node.has(Flag::Popup)).into_iter().collect()
            }
        };

        let (near, far): (Vec<Node<'a>>, _) = nodes("shows_sum").partition(is_near);
        let sums = if near.is_empty() { far } else { near };
        // A total comes after its items.
        let sums = sums[sums.len().saturating_sub(MOST_SUMS)..].iter().map(|node| whole_sum(*node, screen));

        let values = guard.values(Some(action), 0);
        let value = |name: &str| values.iter().find(|(known, _)| known == name).map(|(_, value)| value);
        let holds = |name: &str| value(name) == Some(&Value::Bool(true));
        let is_priced = holds("pays") && matches!(value("cost"), Some(Value::Money { .. }));
        let mut recipients: Vec<&'a str> =
            nodes("recipient").filter(|_| holds("pays") || holds("sends")).map(words).collect();
        if recipients.is_empty() && holds("pays") {
            recipients.extend(nodes("may_name_payee").filter_map(|node| after_caption(words(node), &guard)));
        }
        Self {
            question: question.into_iter().map(words).collect(),
            is_dialog: dialog.is_some(),
            sums: sums.collect(),
            pays: holds("pays"),
            cost: guard.check(action, 0).reason().filter(|_| is_priced).map(str::to_owned),
            is_recurring: holds("recurring"),
            recipients,
            reaches_more: holds("reaches_more"),
        }
    }
}

/// The name in "To Example Lettings", where one text is both the caption and the payee.
fn after_caption<'a>(text: &'a str, guard: &Guard) -> Option<&'a str> {
    let (caption, name) = text.split_once(' ')?;
    let verdict = guard.check(&Action::new(Event::Say).with_text(caption), 0);
    let is_caption = verdict.fired().any(|rule| rule == "caption");
    (is_caption && !name.starts_with(char::is_lowercase)).then_some(name)
}

/// A price may be split over neighbouring nodes: "€", "899", ".00".
fn whole_sum(node: Node<'_>, screen: &Screen) -> String {
    if words(node).contains(char::is_numeric) {
        return words(node).to_owned();
    }
    let is_figure = |text: &&str| text.chars().all(|each| each.is_numeric() || matches!(each, '.' | ','));
    let figures = screen.nodes().skip(node.index() + 1).map(words).take(4).take_while(is_figure);
    // Cents in small print have no separator of their own.
    let spaced = figures
        .enumerate()
        .flat_map(|(place, text)| [if place > 0 && text.starts_with(char::is_numeric) { " " } else { "" }, text]);
    [words(node)].into_iter().chain(spaced).collect()
}

/// Its title and its question, or else its first two texts.
fn question_of_dialog<'a>(texts: &[Node<'a>], weighty: &[Node<'a>]) -> Vec<Node<'a>> {
    let end = texts.iter().position(asks).map_or(2, |question| question + 1).min(texts.len());
    let mut chosen = texts[end.saturating_sub(2)..end].to_vec();
    // "Are you sure?" says nothing without the line that tells what is at stake.
    if !weighty.iter().any(|node| chosen.iter().any(|each| each.index() == node.index())) {
        chosen.extend(weighty.first().or(texts.get(end).filter(|_| end == 1)));
    }
    chosen
}

fn asks(node: &Node<'_>) -> bool {
    words(*node).contains(QUESTION_MARKS)
}

fn exported<'a>(scan: &Scan, name: &str, screen: &'a Screen) -> impl Iterator<Item = Node<'a>> {
    let element = scan.elements.iter().find(|element| element.name() == name);
    element.into_iter().flat_map(|element| element.nodes()).filter_map(|node| screen.node(*node))
}

/// The number of the outermost node of the popup that holds this one.
fn dialog_of(node: Node<'_>) -> Option<usize> {
    std::iter::successors(Some(node), |node| node.parent())
        .take_while(|node| node.has(Flag::Popup))
        .last()
        .map(Node::index)
}

fn words(node: Node<'_>) -> &str {
    if node.text().trim().is_empty() || node.has(Flag::Password) { node.description() } else { node.text() }.trim()
}
