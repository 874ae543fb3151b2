//! What a person has to know of a screen to answer a question about it. It is read with the shipped policies, so that
//! questions are as good under a user's own.

use policy_runtime::{Flag, Guard, Node, Scan, Screen};

use crate::helper_policies::SCENE;

const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];
const MOST_SUMS: usize = 3;

/// Texts from the screen, unmasked.
#[derive(Default)]
pub struct Scene<'a> {
    /// What the target answers.
    pub question: Vec<&'a str>,
    /// Whether that is in a dialog.
    pub is_dialog: bool,
    /// The texts that show a sum of money.
    pub sums: Vec<&'a str>,
}

impl<'a> Scene<'a> {
    pub fn around(target: Option<Node<'a>>, screen: &'a Screen) -> Self {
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

        let (near, far): (Vec<Node<'a>>, _) = nodes("sum").partition(is_near);
        let sums = if near.is_empty() { far } else { near };
        // A total comes after its items.
        let sums = sums[sums.len().saturating_sub(MOST_SUMS)..].iter().copied();
        Self {
            question: question.into_iter().map(words).collect(),
            is_dialog: dialog.is_some(),
            sums: sums.map(words).collect(),
        }
    }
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
