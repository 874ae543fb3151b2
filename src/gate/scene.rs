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

        let asked: Vec<Node<'a>> = nodes("asked").filter(is_near).collect();
        let mark = asked.iter().position(|node| words(*node).contains(QUESTION_MARKS));
        let mut question = match (mark, dialog) {
            // A dialog's title may come before its question.
            (Some(mark), Some(_)) => asked[mark.saturating_sub(1)..=mark].to_vec(),
            (None, Some(_)) => asked.iter().copied().take(2).collect(),
            (Some(mark), None) if !asked[mark].has(Flag::Popup) => vec![asked[mark]],
            _ => Vec::new(),
        };
        // "Are you sure?" says nothing without the line that tells what is at stake.
        let weighty: Vec<Node<'a>> = nodes("weighty").filter(is_near).collect();
        let is_chosen = |node: &Node<'a>| question.iter().any(|chosen| chosen.index() == node.index());
        if dialog.is_some() && !weighty.iter().any(is_chosen) {
            let after = asked.get(mark.map_or(usize::MAX, |mark| mark + 1)).filter(|_| question.len() == 1);
            question.extend(weighty.first().or(after));
        }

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
