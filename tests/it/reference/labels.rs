//! Which texts name which nodes, by the table in the language's reference.

use policyc::runtime::{Flag, Node, Screen};

use super::nodes::{self, ancestors, is_control, is_small};

/// The kind of control that holds a text.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Button,
    Other,
    Row,
}

pub struct Label {
    pub text: String,
    /// The text that it is, or is a line or a sentence of.
    pub whole: String,
    /// It also names what its node lies in.
    names_control: bool,
}

pub fn words(text: &str) -> f64 {
    let ideographs = text.matches(['删', '除']).count() as f64;
    text.replace(['删', '除'], " ").split_whitespace().count() as f64 + ideographs / 2.0
}

/// The nearest clickable node, from the node itself upwards.
fn control_of(node: Node<'_>) -> Option<Node<'_>> {
    [node].into_iter().chain(ancestors(node)).find(|node| node.has(Flag::Clickable))
}

fn holder(screen: &Screen, control: Node<'_>) -> Option<Holder> {
    let has_role = |node: Node<'_>| node.class().ends_with("Button");
    let is_button = has_role(control) || nodes::children(screen, control).any(|it| !is_control(it) && has_role(it));
    let is_row = !is_small(control) || ancestors(control).any(|node| node.has(Flag::Scrollable));
    match (is_button, is_row) {
        _ if control.has(Flag::Editable) => None,
        (true, false) => Some(Holder::Button),
        (false, true) => Some(Holder::Row),
        _ => Some(Holder::Other),
    }
}

/// Whether a text inside a control is short enough to name it. One outside any control is measured as a row's is.
fn is_short_enough(text: &str, holder: Option<Holder>, is_later: bool) -> bool {
    let is_question = text.trim_end().ends_with('?');
    match (holder, is_later) {
        (Some(Holder::Button), _) => true,
        (Some(Holder::Other), false) => words(text) <= if is_question { 8.0 } else { 16.0 },
        (Some(Holder::Other), true) => words(text) <= 8.0 && !is_question,
        (_, false) => words(text) <= 8.0,
        (_, true) => words(text) <= 4.0 && !is_question,
    }
}

fn first_three_words(text: &str) -> &str {
    let mut starts = text.match_indices([' ', '删', '除']).map(|(end, _)| &text[..end]);
    starts.find(|start| words(start) >= 3.0).unwrap_or_default()
}

/// The labels among a node's own texts.
fn labels_in(screen: &Screen, node: Node<'_>, holder: Option<Holder>) -> Vec<Label> {
    let (is_clickable, control) = (node.has(Flag::Clickable), control_of(node).map(Node::index));
    let mut before = nodes::shown(screen).take_while(|other| other.index() < node.index());
    let is_later = !is_clickable
        && control.is_some()
        && before
            .any(|it| !it.has(Flag::Clickable) && !it.text().is_empty() && control_of(it).map(Node::index) == control);
    let mut labels = vec![];
    for text in nodes::own_texts(node) {
        let is_own_label = words(text) <= 16.0 || holder == Some(Holder::Button);
        let names_control = !is_clickable && is_short_enough(text, holder, is_later);
        let label = |part: &str, names_control| Label { text: part.to_owned(), whole: text.to_owned(), names_control };
        labels.extend(is_own_label.then(|| label(text, names_control)));

        let lines = text.replace("? ", "?\n");
        let parts: Vec<_> = lines.lines().map(str::trim).filter(|part| !part.is_empty()).collect();
        let is_too_long = if is_clickable { !is_own_label } else { !names_control };
        let is_summary = holder == Some(Holder::Row) && is_later;
        if holder.is_none() || is_summary || parts.len() == 1 && !is_too_long {
            continue;
        }
        for (position, part) in parts.into_iter().enumerate() {
            let is_later = is_later || position > 0;
            let name = match holder {
                _ if is_short_enough(part, holder, is_later) => part,
                _ if is_later || part.ends_with('?') => continue,
                Some(Holder::Other) => part,
                _ => first_three_words(part),
            };
            labels.push(label(name, !is_clickable));
        }
    }
    labels
}

/// The nodes of a family whose texts count for its head: those that no clickable node in between keeps for itself.
fn open_family<'a>(screen: &'a Screen, head: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let inner = screen.nodes().filter(move |node| nodes::is_inside(*node, head));
    inner.filter(move |node| control_of(*node).is_none_or(|control| control.index() <= head.index()))
}

/// The nodes in the run of siblings that are drawn on a control.
fn drawn_on<'a>(screen: &'a Screen, control: Node<'a>) -> Vec<Node<'a>> {
    let siblings: Vec<_> = control.parent().into_iter().flat_map(|parent| nodes::children(screen, parent)).collect();
    let lies_on = |node: &&Node<'_>| {
        let (x, y) = node.bounds().center();
        !is_control(**node) && control.bounds().contains(x, y) && node.bounds().area() <= control.bounds().area()
    };
    let before = siblings.iter().rev().filter(|node| node.index() < control.index()).take_while(lies_on);
    let after = siblings.iter().filter(|node| node.index() > control.index()).take_while(lies_on);
    let mut drawn: Vec<_> =
        before.chain(after).flat_map(|it| [*it].into_iter().chain(open_family(screen, *it))).collect();
    drawn.sort_by_key(|node| node.index());
    drawn
}

/// For each node, its labels in document order. Absent if a text is drawn on two controls, which is left open.
pub fn of(screen: &Screen) -> Option<Vec<Vec<Label>>> {
    let mut holders: Vec<_> = screen.nodes().map(|node| holder(screen, control_of(node)?)).collect();
    let labels = |node: Node<'_>, others: &[Node<'_>], holders: &[Option<Holder>]| -> Vec<Label> {
        let of_node =
            |node: Node<'_>| if node.on_screen() { labels_in(screen, node, holders[node.index()]) } else { vec![] };
        let inner = open_family(screen, node).flat_map(of_node).chain(others.iter().flat_map(|it| of_node(*it)));
        of_node(node).into_iter().chain(inner.filter(|label| label.names_control)).collect()
    };
    let mut drawn = vec![vec![]; holders.len()];
    for control in screen.nodes().filter(|it| it.has(Flag::Clickable) && !it.has(Flag::Editable) && is_small(*it)) {
        if labels(control, &[], &holders).is_empty() {
            for node in drawn_on(screen, control) {
                drawn.iter().flatten().all(|taken: &Node<'_>| taken.index() != node.index()).then_some(())?;
                holders[node.index()] = holders[node.index()].or(holders[control.index()]);
                drawn[control.index()].push(node);
            }
        }
    }
    Some(screen.nodes().map(|node| labels(node, &drawn[node.index()], &holders)).collect())
}
