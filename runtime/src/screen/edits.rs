//! Tells a capture that has the nodes of the last one, as when a clock ticks or a bar grows.

use alloc::vec::Vec;

use super::{NodeRecord, TextRange, Tree};

/// A node that is not as it was.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub node: u16,
    pub text: bool,
    pub description: bool,
    pub hint: bool,
    pub bounds: bool,
}

/// Buffers for comparing captures.
#[derive(Default)]
pub(crate) struct Edits {
    found: Vec<Edit>,
    /// For each class and package, its number in the last capture, once it has been compared.
    earlier_names: Vec<Option<u32>>,
}

impl NodeRecord {
    /// What decides whether its texts are matched, and which controls they name.
    #[inline(always)]
    fn has_role_of(&self, other: &Self) -> bool {
        let role = |it: &Self| (it.flags, it.parent, it.drawn_on, it.on_screen, it.secondary, it.holder);
        role(self) == role(other)
    }
}

impl Edits {
    /// Absent unless `tree` differs from `last` in no more than what nodes say and where they are.
    pub fn between(&mut self, last: &Tree, tree: &Tree) -> Option<&[Edit]> {
        let differ =
            |own: TextRange, its: TextRange| !(own.is_empty() && its.is_empty()) && tree.bytes(own) != last.bytes(its);
        if tree.nodes.len() != last.nodes.len() || differ(tree.app, last.app) || differ(tree.activity, last.activity) {
            return None;
        }
        self.found.clear();
        self.earlier_names.clear();
        self.earlier_names.resize(tree.names.len(), None);
        let mut is_same_name = |own: u32, its: u32| match self.earlier_names.get_mut(own as usize) {
            Some(unknown @ None) => {
                *unknown = Some(its);
                tree.name_bytes(own) == last.name_bytes(its)
            }
            known => known.is_some_and(|known| *known == Some(its)),
        };
        for ((own, its), node) in tree.nodes.iter().zip(&last.nodes).zip(0..) {
            let is_same_kind = is_same_name(own.class, its.class) && is_same_name(own.package, its.package);
            if !is_same_kind || !own.has_role_of(its) || differ(own.id, its.id) {
                return None;
            }
            let (text, description) = (differ(own.text, its.text), differ(own.description, its.description));
            let (hint, bounds) = (differ(own.hint, its.hint), own.bounds != its.bounds);
            if text | description | hint | bounds {
                self.found.push(Edit { node, text, description, hint, bounds });
            }
        }
        Some(&self.found)
    }
}
