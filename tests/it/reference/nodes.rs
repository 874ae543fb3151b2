//! Ancestry, and what kind of thing a node is, from their definitions.

use policyc::runtime::{Flag, Node, Screen};

pub fn shown(screen: &Screen) -> impl DoubleEndedIterator<Item = Node<'_>> {
    screen.nodes().filter(|node| node.on_screen())
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), |node| node.parent())
}

pub fn children<'a>(screen: &'a Screen, parent: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    screen.nodes().filter(move |node| node.parent().map(Node::index) == Some(parent.index()))
}

pub fn window(node: Node<'_>) -> Node<'_> {
    ancestors(node).last().unwrap_or(node)
}

pub fn is_inside(node: Node<'_>, ancestor: Node<'_>) -> bool {
    ancestors(node).any(|other| other.index() == ancestor.index())
}

pub fn is_beside(node: Node<'_>, other: Node<'_>) -> bool {
    let is_in_family = node.parent().is_some_and(|parent| is_inside(other, parent));
    is_in_family && other.index() != node.index() && !is_inside(other, node)
}

pub fn is_control(node: Node<'_>) -> bool {
    [Flag::Clickable, Flag::LongClickable, Flag::Editable].into_iter().any(|flag| node.has(flag))
}

/// No card or page. Every display is 100 by 100, so pixels are percent.
pub fn is_small(node: Node<'_>) -> bool {
    node.bounds().height() <= 25
}

/// Its text, description and hint, but not what was typed.
pub fn own_texts(node: Node<'_>) -> impl Iterator<Item = &str> {
    let text = if node.has(Flag::Editable) { "" } else { node.text() };
    [text, node.description(), node.hint()].into_iter().filter(|text| !text.is_empty())
}

pub fn has_words(node: Node<'_>) -> bool {
    own_texts(node).next().is_some()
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
        children(screen, screen.node(node.parent()?.index())?).position(|it| it.index() == node.index())
    };
    (kinds(node), [node].into_iter().chain(ancestors(node)).filter_map(place).collect())
}
