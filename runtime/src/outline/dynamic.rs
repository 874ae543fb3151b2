//! Which nodes change by themselves, such as clocks and progress bars.

use alloc::vec::Vec;

use super::{Outline, foreign_roots};
use crate::Flag;
use crate::screen::{Edit, Tree};

/// A mark for each node; empty if none changes.
#[derive(Default)]
pub struct Dynamic(Vec<bool>);

impl Dynamic {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn has(&self, node: usize) -> bool {
        self.0.get(node) == Some(&true)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn add(&mut self, node: usize) {
        self.0.resize(self.0.len().max(node + 1), false);
        self.0.get_mut(node).into_iter().for_each(|mark| *mark = true);
    }
}

/// The capture before this one.
pub struct Before<'a> {
    pub outline: &'a Outline,
    pub tree: &'a Tree,
    /// All that has changed since, if the nodes are the same.
    pub edits: Option<&'a [Edit]>,
}

impl Outline {
    /// Marks what has changed, if the host was `idle`, and keeps the marks made on this screen so far.
    pub fn mark_dynamic(&mut self, tree: &Tree, before: &Before<'_>, idle: bool) {
        let (earlier, is_same_screen) = (&before.outline.dynamic, self.fingerprint == before.outline.fingerprint);
        let compares = idle && self.heading == before.outline.heading;
        if !compares && (!is_same_screen || earlier.is_empty()) {
            return;
        }
        let Some(edits) = before.edits else {
            let mut marks = core::mem::take(&mut self.dynamic);
            let (keys, its_keys) = (self.keys(tree), before.outline.keys(before.tree));
            let compares = compares && !(is_same_screen && keys.content == its_keys.content);
            if let Some(keys) = self.keys.get_mut().filter(|_| compares || !earlier.is_empty()) {
                keys.mark_dynamic((its_keys, earlier), compares, &mut marks);
            }
            self.dynamic = marks;
            return;
        };
        self.dynamic.0.clone_from(&earlier.0);
        let is_foreign = foreign_roots(tree);
        for edit in edits.iter().filter(|_| compares) {
            let Some(node) = tree.node(edit.node.into()).filter(|node| node.on_screen()) else { continue };
            let root = node.window().and_then(|window| tree.nodes.get(window.nodes.start));
            let looks_other = edit.text && !node.has(Flag::Editable) || edit.description || edit.bounds;
            if looks_other && !root.is_some_and(&is_foreign) {
                self.dynamic.add(node.index());
            }
        }
    }
}
