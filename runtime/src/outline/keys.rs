//! The hashes by which a node is known again in another capture.

use alloc::vec::Vec;

use super::{Dynamic, foreign_roots, is_list, kind, text_hash};
use crate::hash::{hash, mix};
use crate::screen::{Bounds, NodeRecord, Tree};
use crate::{Direction, Flag};

/// Only this many windows are told apart by their order.
const MOST_TWINS: usize = 64;

#[derive(Clone, Copy, Default)]
struct NodeKeys {
    /// The classes and ids from the window down to the node.
    path: u64,
    /// The path, with each node's place among its siblings.
    identity: u64,
    /// Its text, unless typed, and its description.
    wording: u64,
    /// Its wording, bounds and state.
    look: u64,
    children: u32,
    /// How many of the app's windows beneath its own have the same kind of root, and so the same identities.
    twin: u8,
    in_list: bool,
    /// In a window of another package.
    foreign: bool,
    shown: bool,
}

#[derive(Default)]
pub struct Keys {
    nodes: Vec<NodeKeys>,
    names: Vec<u64>,
    sorted: Vec<(u64, u64, bool)>,
    app: u64,
    /// Every node's place, state and text.
    pub(super) content: u64,
}

impl NodeKeys {
    /// Its identity among the nodes of all windows. Absent unless the app shows it.
    #[inline(always)]
    fn place(&self) -> Option<u64> {
        (self.shown && !self.foreign).then_some(self.identity.wrapping_add(self.twin.into()))
    }

    /// Fills in what the node shows. `text` is the hash of its text.
    #[inline(always)]
    fn describe(&mut self, tree: &Tree, node: &NodeRecord, text: u64) {
        let pair = |a: i32, b: i32| u64::from(a as u32) << 32 | u64::from(b as u32);
        let Bounds { left, top, right, bottom } = node.bounds;
        let untyped = if node.has(Flag::Editable) { 0 } else { text };
        self.wording = untyped ^ text_hash(tree, node.description).rotate_left(1);
        let state = self.wording ^ u64::from(node.has(Flag::Checked));
        self.look = mix(mix(state, pair(left, top)), pair(right, bottom));
    }
}

impl Keys {
    /// Replaces the contents.
    pub(super) fn trace(&mut self, tree: &Tree, app: u64) {
        self.names.clear();
        self.names.extend(tree.names.iter().map(|name| hash(tree.bytes(*name))));
        self.nodes.clear();
        self.nodes.reserve(tree.nodes.len());
        let is_foreign = foreign_roots(tree);
        let (mut content, mut end_of_list) = (0, 0);
        for (index, node) in tree.nodes.iter().enumerate() {
            let kind = kind(tree, node, self.names.get(node.class as usize).copied().unwrap_or(0));
            let mut keys = NodeKeys { shown: node.on_screen, in_list: index < end_of_list, ..NodeKeys::default() };
            (keys.path, keys.identity, keys.foreign) = match self.nodes.get_mut(usize::from(node.parent)) {
                Some(parent) => {
                    (parent.children, keys.twin) = (parent.children + 1, parent.twin);
                    (mix(parent.path, kind), mix(parent.identity ^ u64::from(parent.children), kind), parent.foreign)
                }
                None => {
                    let beneath = tree.windows.iter().take(MOST_TWINS).filter_map(|it| self.nodes.get(it.nodes.start));
                    keys.twin = beneath.filter(|root| root.identity == kind && !root.foreign).count() as u8;
                    (kind, kind, is_foreign(node))
                }
            };
            if !keys.in_list && is_list(tree, index, node) {
                end_of_list = node.end.into();
            }
            if keys.shown && !keys.foreign {
                let text = text_hash(tree, node.text);
                keys.describe(tree, node, text);
                content = mix(content ^ keys.identity ^ u64::from(node.flags), keys.look ^ text.rotate_left(2));
            }
            self.nodes.push(keys);
        }
        (self.app, self.content) = (app, content);
    }

    /// Takes over the marks of `before`, and with `compares` also marks what differs from it.
    pub(super) fn mark_dynamic(&mut self, (before, earlier): (&Self, &Dynamic), compares: bool, marks: &mut Dynamic) {
        self.sorted.clear();
        let entry = |(index, keys): (usize, &NodeKeys)| Some((keys.place()?, keys.look, earlier.has(index)));
        for (index, keys) in self.nodes.iter().enumerate() {
            let Some(place) = keys.place() else { continue };
            // Most nodes are still at their old number.
            let at_number = before.nodes.get(index).and_then(|keys| entry((index, keys)));
            let found = at_number.filter(|(known, ..)| *known == place).or_else(|| {
                if self.sorted.is_empty() {
                    self.sorted.extend(before.nodes.iter().enumerate().filter_map(entry));
                    self.sorted.sort_unstable();
                }
                let at = self.sorted.binary_search_by_key(&place, |(known, ..)| *known);
                self.sorted.get(at.ok()?).copied()
            });
            if found.map_or(compares, |(_, look, was_dynamic)| was_dynamic || compares && look != keys.look) {
                marks.add(index);
            }
        }
    }

    pub(super) fn steady_state(&self, tree: &Tree, dynamic: &Dynamic, fingerprint: u64) -> u64 {
        let nodes = self.nodes.iter().zip(&tree.nodes).enumerate();
        nodes.filter(|(_, (keys, _))| keys.shown && !keys.foreign).fold(fingerprint, |state, (index, (keys, node))| {
            let look = if dynamic.has(index) { 0 } else { keys.look };
            let typed = if node.has(Flag::Editable) { text_hash(tree, node.text) } else { 0 };
            mix(mix(state ^ keys.identity, u64::from(node.flags)), look ^ typed.rotate_left(2))
        })
    }

    pub(super) fn count_new(&mut self, tree: &Tree, dynamic: &Dynamic, before: &Self, path: u64) -> u32 {
        let content = |keys: &NodeKeys| (keys.path, keys.wording, false);
        self.sorted.clear();
        self.sorted.extend(before.nodes.iter().filter(|keys| keys.shown).map(content));
        self.sorted.sort_unstable();
        let (mut end, mut count) = (0, 0);
        for (index, (keys, node)) in self.nodes.iter().zip(&tree.nodes).enumerate() {
            if index < end {
                count +=
                    u32::from(keys.shown && !dynamic.has(index) && self.sorted.binary_search(&content(keys)).is_err());
            } else if keys.path == path {
                end = node.end.into();
            }
        }
        // A list that is gone has been replaced by something new.
        if end == 0 { 1 } else { count }
    }

    pub fn path(&self, node: usize) -> Option<u64> {
        self.nodes.get(node).map(|keys| keys.path)
    }

    pub(super) fn identity(&self, node: usize) -> Option<u64> {
        self.nodes.get(node).map(|keys| keys.identity)
    }

    /// Knows a field again, whatever has been typed into it.
    pub fn field_key(&self, node: usize) -> Option<u64> {
        Some(mix(self.app, self.identity(node)?))
    }

    pub fn scroll_key(&self, node: usize, direction: Direction) -> Option<u32> {
        Some(mix(self.path(node)?, direction as u64) as u32)
    }

    /// Knows a control again on its screen: by its place, or in a list, where places shift, by its label and its row's.
    pub fn control_key(&self, tree: &Tree, index: usize) -> u32 {
        let (Some(keys), Some(node)) = (self.nodes.get(index), tree.node(index)) else { return 0 };
        let label = if keys.in_list && node.has(Flag::Clickable) { node.label() } else { "" };
        if label.is_empty() {
            return mix(keys.identity, if keys.in_list { keys.wording } else { 0 }) as u32;
        }
        // A row's title lies just before the buttons in it.
        let row = node.parent().filter(|row| !row.has(Flag::Scrollable)).map_or(index, |row| row.index());
        let title = self.nodes.get(row..index).unwrap_or_default().iter().take(8).find(|keys| keys.wording != 0);
        mix(mix(keys.path, hash(label.as_bytes())), title.map_or(0, |keys| keys.wording)) as u32
    }
}
