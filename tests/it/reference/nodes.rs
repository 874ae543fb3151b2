//! Ancestry, labels and hit-testing, from their definitions.

use policyc::runtime::{Event, Flag, Node, Place, Screen};

pub fn shown(screen: &Screen) -> impl DoubleEndedIterator<Item = Node<'_>> {
    screen.nodes().filter(|node| node.on_screen())
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), |node| node.parent())
}

/// The class and id of a node and of each of its ancestors.
pub type Kinds = Vec<(String, String)>;
/// How a node is known again in another capture: its kinds, and its place among its siblings at each level.
pub type Address = (Kinds, Vec<usize>);

pub fn kinds(node: Node<'_>) -> Kinds {
    [node].into_iter().chain(ancestors(node)).map(|node| (node.class().into(), node.id().into())).collect()
}

pub fn address(screen: &Screen, node: Node<'_>) -> Address {
    let place = |node: Node<'_>| {
        let parent = Some(node.parent()?.index());
        Some(screen.nodes().take(node.index()).filter(|other| other.parent().map(Node::index) == parent).count())
    };
    (kinds(node), [node].into_iter().chain(ancestors(node)).filter_map(place).collect())
}

pub fn is_inside(node: Node<'_>, ancestor: Node<'_>) -> bool {
    ancestors(node).any(|other| other.index() == ancestor.index())
}

pub fn is_beside(node: Node<'_>, other: Node<'_>) -> bool {
    let is_in_family = node.parent().is_some_and(|parent| is_inside(other, parent));
    is_in_family && other.index() != node.index() && !is_inside(other, node)
}

fn own_texts(node: Node<'_>) -> impl Iterator<Item = &str> {
    [if node.has(Flag::Editable) { "" } else { node.text() }, node.description(), node.hint()]
        .into_iter()
        .filter(|text| !text.is_empty())
}

fn words(text: &str) -> f64 {
    let ideographs = text.matches(['删', '除']).count() as f64;
    text.replace(['删', '除'], " ").split_whitespace().count() as f64 + ideographs / 2.0
}

fn control_of(node: Node<'_>) -> Option<usize> {
    ancestors(node).find(|ancestor| ancestor.has(Flag::Clickable)).map(Node::index)
}

pub fn labels<'a>(screen: &'a Screen, node: Node<'a>) -> Vec<&'a str> {
    let mut labels: Vec<_> = own_texts(node).filter(|text| words(text) <= 16.0).collect();
    for inner in shown(screen).filter(|inner| is_inside(*inner, node) && !inner.has(Flag::Clickable)) {
        if control_of(inner).is_some_and(|control| control > node.index()) {
            continue;
        }
        let names_control = |other: Node<'_>| {
            !other.has(Flag::Clickable) && !other.text().is_empty() && control_of(other) == control_of(inner)
        };
        let is_later = control_of(inner).is_some()
            && shown(screen).take_while(|other| other.index() < inner.index()).any(names_control);
        labels.extend(
            own_texts(inner)
                .filter(|text| if is_later { words(text) <= 4.0 && !text.ends_with('?') } else { words(text) <= 8.0 }),
        );
    }
    labels
}

/// The nodes that an action may land on, the topmost first; absent outside every window.
pub fn targets(screen: &Screen, event: Event, place: Place) -> Option<Vec<usize>> {
    let with = |flag| shown(screen).filter(move |node| node.has(flag));
    let Place::Point(x, y) = place else {
        let node = match event {
            Event::Scroll => with(Flag::Scrollable).max_by_key(|node| node.bounds().area()),
            _ => with(Flag::Focused).max_by_key(|node| node.has(Flag::Editable)),
        };
        return Some(node.map(Node::index).into_iter().collect());
    };
    let under = || shown(screen).filter(|node| node.bounds().contains(x, y));
    let takes = |node: &Node<'_>| match event {
        Event::Scroll => node.has(Flag::Scrollable),
        _ => {
            node.has(Flag::Clickable)
                || node.has(Flag::Editable)
                || event == Event::LongPress && node.has(Flag::LongClickable)
        }
    };
    let innermost = under().filter(takes).filter(|node| !under().filter(takes).any(|inner| is_inside(inner, *node)));
    let controls: Vec<_> = innermost.rev().map(Node::index).collect();
    let deepest = under().max_by_key(|node| (own_texts(*node).next().is_some(), node.depth()))?;
    Some(if controls.is_empty() { vec![deepest.index()] } else { controls })
}
