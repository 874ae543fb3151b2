//! Notes, for each text, what kind of control it sits in and where, since that decides whether it names the control.

use tinyvec::TinyVec;

use super::{Node, NodeRecord, Tree, platform};
use crate::Flag;

/// The kind of control that a node is, or lies in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Holder {
    /// No control, or a field.
    #[default]
    None,
    /// A row of a list, a card or a page: most of its text is about something else.
    Row,
    /// Anything else of a button's size.
    Plain,
    /// It says that it is a button, so all its text is about what it does.
    Button,
}

pub(super) fn mark(tree: &mut Tree) {
    // The clickable ancestors: where each ends, its kind, and whether a text has named it yet.
    let mut controls = TinyVec::<[(u16, Holder, bool); 16]>::new();
    for index in 0..tree.nodes.len() {
        while controls.last().is_some_and(|(end, ..)| usize::from(*end) <= index) {
            controls.pop();
        }
        let own = tree.node(index).filter(|node| node.has(Flag::Clickable)).map(kind_of);
        let Some(node) = tree.nodes.get_mut(index) else { break };
        if let Some(holder) = own {
            node.holder = holder;
            controls.push((node.end, holder, false));
        } else if let Some((_, holder, is_named)) = controls.last_mut() {
            (node.holder, node.secondary) = (*holder, *is_named);
            *is_named |= node.on_screen && !node.text.is_empty();
        }
    }
    for index in 0..tree.nodes.len() {
        let is_button = |node: &Node<'_>| node.has(Flag::Clickable) && !node.has(Flag::Editable) && node.is_small();
        let Some(control) = tree.node(index).filter(is_button) else { continue };
        let mut is_named = control.has_label();
        if !is_named {
            let neighbours = texts_drawn_on(control);
            let has_neighbours = neighbours != control.record.named_from;
            adopt(tree, index, neighbours);
            is_named = has_neighbours && tree.node(index).is_some_and(|control| control.has_label());
        }
        tree.nodes.get_mut(index).into_iter().for_each(|node| node.is_named_button = is_named);
    }
}

fn kind_of(control: Node<'_>) -> Holder {
    // Compose gives a button's role to an empty child.
    let has_role = |node: Node<'_>| platform::is_button(node.class());
    let is_button = has_role(control) || control.children().any(|child| !child.record.is_control() && has_role(child));
    match (is_button, !control.is_small() || is_row(control)) {
        _ if control.has(Flag::Editable) => Holder::None,
        (true, false) => Holder::Button,
        (true, true) | (false, false) => Holder::Plain,
        (false, true) => Holder::Row,
    }
}

/// Whether it, or a wrapper around it, is an item of a list or has a twin beside it on a page that scrolls.
fn is_row(control: Node<'_>) -> bool {
    let lineage = || core::iter::successors(Some(control), |node| node.parent());
    let Some(scroller) = lineage().skip(1).find(|node| node.has(Flag::Scrollable) || node.rows() > 0) else {
        return lineage().skip(1).take(2).any(|node| platform::holds_rows(node.class()));
    };
    let is_twin = |other: Node<'_>| other.has(Flag::Clickable) && other.class() == control.class();
    !platform::scrolls_a_page(scroller.class())
        || control.next_sibling().into_iter().chain(control.previous_sibling()).any(is_twin)
}

/// The siblings next to a control that are drawn on top of it, as a range of nodes that includes its own.
fn texts_drawn_on(control: Node<'_>) -> (u16, u16) {
    let lies_on = |node: &Node<'_>| {
        let (x, y) = node.bounds().center();
        !node.record.is_control() && control.bounds().contains(x, y) && node.bounds().area() <= control.bounds().area()
    };
    let before = core::iter::successors(control.previous_sibling(), |node| node.previous_sibling());
    let after = core::iter::successors(control.next_sibling(), |node| node.next_sibling());
    let (first, last) = (before.take_while(lies_on).last(), after.take_while(lies_on).last());
    (first.unwrap_or(control).number(), last.unwrap_or(control).record.end)
}

fn adopt(tree: &mut Tree, control: usize, (start, end): (u16, u16)) {
    let Some(record) = tree.nodes.get_mut(control) else { return };
    record.named_from = (start, end);
    let NodeRecord { holder, .. } = *record;
    let mut index = usize::from(start);
    while let Some(node) = tree.nodes.get_mut(index).filter(|_| index < end.into()) {
        if node.has(Flag::Clickable) {
            index = node.end.into();
            continue;
        }
        node.drawn_on = control as u16;
        if node.holder == Holder::None {
            node.holder = holder;
        }
        index += 1;
    }
}
