//! Signs that a dump lacks something that a guard needs. Its screen is then partial, and does not pass for a whole one.

use policy_runtime::{Bounds, Flag};

use super::capture::Capture;
use super::document::Json;
use super::fields::RawNode;

fn has_words(node: &RawNode<'_>) -> bool {
    !(node.text.is_empty() && node.description.is_empty() && node.hint.is_empty())
}

/// Whether a policy could care about it, as it could not about a bare layout.
pub(super) fn matters(node: &RawNode<'_>) -> bool {
    has_words(node)
        || [Flag::Clickable, Flag::LongClickable, Flag::Editable, Flag::Password].iter().any(|flag| node.has(*flag))
}

/// Without bounds a node is nowhere, and no tap can land on it.
pub(super) fn lacks_bounds(node: &RawNode<'_>) -> bool {
    !node.states_bounds && node.bounds == Bounds::default() && !node.hidden && matters(node)
}

/// Whether a node says that it has children, and does not list them.
pub(super) fn lacks_children(node: Json<'_>) -> bool {
    let is_count = |member: &Json<'_>| matches!(member.key(), "childCount" | "child_count");
    node.get("children").is_none()
        && node.children().filter(is_count).any(|count| count.integer().is_ok_and(|count| count > 0))
}

/// For a format that gives the flags of every node. If this dump has lost them, a button is still known by its class,
/// but nothing tells whether a layout around a text takes taps.
pub(super) fn expect_flags(capture: &mut Capture<'_>) {
    if capture.nodes.iter().any(|node| node.states(Flag::Clickable)) {
        capture.nodes.iter_mut().for_each(|node| node.infer(Flag::Enabled));
    } else {
        capture.nodes.iter_mut().for_each(RawNode::infer_missing_flags);
        capture.partial |=
            capture.nodes.iter().any(|node| node.depth > 1 && has_words(node) && !node.has(Flag::Clickable));
    }
}
