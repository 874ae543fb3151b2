//! What differs between two captures: `dynamic` nodes, and what a scroll brought.

use std::collections::BTreeSet;

use policyc::runtime::{Flag, Node, Screen};

use super::nodes::{self, Address, Kinds};

/// What a node says by itself. What was typed into it is the user's doing.
fn wording(node: Node<'_>) -> (&str, &str) {
    (if node.has(Flag::Editable) { "" } else { node.text() }, node.description())
}

/// All that a tap could change. What changes by itself counts by its flags and its typed text alone.
pub fn steady_state(screen: &Screen, dynamic: &BTreeSet<Address>) -> String {
    let state = |node: Node<'_>| {
        let (address, flags) =
            (nodes::address(screen, node), Vec::from_iter(Flag::ALL.iter().map(|flag| node.has(*flag))));
        let look = (!dynamic.contains(&address)).then(|| (wording(node), node.bounds()));
        format!("{:?}", (address, flags, look, node.has(Flag::Editable).then(|| node.text())))
    };
    nodes::shown(screen).map(state).collect()
}

/// The nodes of `after` that are new, or that say something else, lie elsewhere or are ticked otherwise.
pub fn changed(before: &Screen, after: &Screen) -> BTreeSet<Address> {
    let is_as_before = |node: &Node<'_>| {
        nodes::shown(before).any(|old| {
            (wording(old), old.bounds(), old.has(Flag::Checked))
                == (wording(*node), node.bounds(), node.has(Flag::Checked))
                && nodes::address(before, old) == nodes::address(after, *node)
        })
    };
    nodes::shown(after).filter(|node| !is_as_before(node)).map(|node| nodes::address(after, node)).collect()
}

/// How many nodes of a list the capture before did not have anywhere in it, leaving out those that change by themselves.
pub fn new_nodes(list: &Kinds, before: &Screen, after: &Screen, dynamic: &BTreeSet<Address>) -> i64 {
    if !after.nodes().any(|node| nodes::kinds(node) == *list) {
        return 1;
    }
    let is_new = |node: &Node<'_>| {
        nodes::ancestors(*node).any(|ancestor| nodes::kinds(ancestor) == *list)
            && !dynamic.contains(&nodes::address(after, *node))
            && !nodes::shown(before)
                .any(|old| wording(old) == wording(*node) && nodes::kinds(old) == nodes::kinds(*node))
    };
    nodes::shown(after).filter(is_new).count() as i64
}
