//! Turns elements into the nodes and windows of a screen.

use std::borrow::Cow;

use policy_runtime::Flag;

use super::element::{Element, Role, TYPE_PREFIX};
use super::overlays::{Layer, Overlays};
use super::tree::{Tree, hull};
use super::{keyboard, touchable};
use crate::dumps::fields::RawNode;

/// The nodes of each window, from bottom to top: the page, the popups, and the keyboard.
pub(super) fn by_window<'t>(tree: &'t Tree<'_>, overlays: &Overlays) -> Vec<Vec<RawNode<'t>>> {
    let holders = controls_around(tree, overlays);
    let twins = touchable::twins(tree, overlays, &Vec::from_iter(holders.iter().map(Option::is_some)));
    let mut windows = vec![Vec::new(); overlays.popups + 1];
    let (mut keys, mut depths) = (Vec::new(), Vec::with_capacity(twins.len()));
    for (index, element) in tree.elements.iter().enumerate() {
        let (layer, parent) = (overlays.layers[index], tree.parents[index]);
        let is_inside = index > 0 && overlays.layers[parent] == layer;
        depths.push(if is_inside { depths[parent] + 1 } else { usize::from(layer == Layer::Keyboard) });
        let mut node = RawNode { depth: depths[index], ..node(element) };
        // A row that is on show has nothing but its texts to be known by.
        node.hidden &= element.takes_taps() || !holders[index].is_some_and(|it| tree.elements[it].label.is_empty());
        let window = match layer {
            Layer::Page => &mut windows[0],
            Layer::Popup(number) => &mut windows[number + 1],
            Layer::Keyboard => &mut keys,
        };
        match layer {
            Layer::Keyboard if tree.is_item(index) => make_key(&mut node, element),
            Layer::Keyboard => {}
            _ => node.set(Flag::Popup, !is_inside && (layer != Layer::Page || overlays.page_is_alert)),
        }
        let inner = || RawNode { depth: node.depth + 1, hidden: false, ..node.clone() };
        let twin = twins[index].map(|bounds| clickable(RawNode { bounds, ..inner() }));
        let field = element.may_be_field().then(|| as_field(inner(), element));
        window.extend([node].into_iter().chain(twin).chain(field));
    }
    if !keys.is_empty() {
        let frame = hull(keys.iter().filter(|key| key.is_shown()).map(|key| key.bounds));
        let mut root = RawNode { bounds: frame.unwrap_or_default(), ..RawNode::default() };
        root.set(Flag::Keyboard, true);
        windows.extend([vec![root], keys]);
    }
    windows
}

/// For each element, the visible control that it is a part of.
fn controls_around(tree: &Tree<'_>, overlays: &Overlays) -> Vec<Option<usize>> {
    let mut holders = vec![None; tree.elements.len()];
    for (index, parent) in tree.parents.iter().copied().enumerate().skip(1) {
        let holder = &tree.elements[parent];
        holders[index] = match holder.role() {
            _ if overlays.layers[index] != overlays.layers[parent] => None,
            Role::Control | Role::Switch => (!holder.invisible).then_some(parent),
            _ => holders[parent],
        };
    }
    holders
}

fn node<'t>(element: &'t Element<'_>) -> RawNode<'t> {
    let role = element.role();
    let mut node = RawNode { id: element.id().into(), hidden: element.invisible, ..RawNode::default() };
    if !element.kind.is_empty() {
        node.class = format!("{TYPE_PREFIX}{}", element.kind).into();
    }
    element.frame.into_iter().for_each(|frame| node.set_bounds(frame));
    // What may have been typed must not pass for a name.
    let says_more = !(element.value == element.label || element.has_state() || element.may_be_field());
    let (label, value) = (Cow::from(&*element.label), Cow::from(if says_more { &*element.value } else { "" }));
    (node.text, node.description) = match (role, &*element.kind) {
        (Role::Open, "Image") | (Role::List | Role::Popup | Role::Frame | Role::Keyboard, _) => (value, label),
        _ => (label, value),
    };
    let is_on = element.has_state() && element.value == "1";
    // Without a type, a switch is known by its value alone.
    let is_switch = role == Role::Switch || element.kind.is_empty() && element.has_state();
    node.set(Flag::Enabled, !element.disabled);
    node.set(Flag::Clickable, element.takes_taps());
    node.set(Flag::LongClickable, element.takes_taps());
    node.set(Flag::Scrollable, role == Role::List);
    node.set(Flag::Checkable, is_switch);
    node.set(Flag::Checked, element.checked || is_switch && is_on);
    node.set(Flag::Selected, element.selected || !is_switch && role == Role::Control && is_on);
    if role == Role::Field { as_field(node, element) } else { node }
}

fn clickable(mut node: RawNode<'_>) -> RawNode<'_> {
    node.set(Flag::Clickable, true);
    node.set(Flag::LongClickable, true);
    node
}

/// Only a field's focus is the keyboard's. Elsewhere it would keep Enter from being judged in the fields.
fn as_field<'t>(mut node: RawNode<'t>, element: &'t Element<'_>) -> RawNode<'t> {
    (node.text, node.description, node.hint) =
        (Cow::from(&*element.value), Cow::from(&*element.label), Cow::from(&*element.placeholder));
    node.set(Flag::Editable, true);
    node.set(Flag::Password, element.is_secure());
    node.set(Flag::Focused, element.focused);
    clickable(node)
}

/// The runtime and the policies know the action key by the ending of its id, as Android's keyboards have it.
fn make_key(node: &mut RawNode<'_>, element: &Element<'_>) {
    node.set(Flag::Clickable, true);
    if keyboard::is_return_key(element) {
        node.id = format!("{}_ime_action", if node.id.is_empty() { &element.label } else { &node.id }).into();
    }
}
