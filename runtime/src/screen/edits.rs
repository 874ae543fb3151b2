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

impl NodeRecord {
    /// What decides whether its texts are matched, and which controls they name.
    #[inline(always)]
    fn has_role_of(&self, other: &Self) -> bool {
        let role =
            |it: &Self| (it.flags, it.parent, it.drawn_on, it.class, it.package, it.on_screen, it.secondary, it.holder);
        role(self) == role(other)
    }
}

impl Tree {
    /// Absent unless it differs from `last` in no more than what nodes say and where they are. `edits` is a buffer.
    pub fn edits_since<'a>(&self, last: &Self, edits: &'a mut Vec<Edit>) -> Option<&'a [Edit]> {
        let differ =
            |own: TextRange, its: TextRange| !(own.is_empty() && its.is_empty()) && self.bytes(own) != last.bytes(its);
        if (self.nodes.len(), self.names.len()) != (last.nodes.len(), last.names.len()) {
            return None;
        }
        edits.clear();
        for ((own, its), node) in self.nodes.iter().zip(&last.nodes).zip(0..) {
            if !own.has_role_of(its) || differ(own.id, its.id) {
                return None;
            }
            let (text, description) = (differ(own.text, its.text), differ(own.description, its.description));
            let (hint, bounds) = (differ(own.hint, its.hint), own.bounds != its.bounds);
            if text | description | hint | bounds {
                edits.push(Edit { node, text, description, hint, bounds });
            }
        }
        let has_other_names = self.names.iter().zip(&last.names).any(|(own, its)| differ(*own, *its));
        (!has_other_names && !differ(self.app, last.app) && !differ(self.activity, last.activity)).then_some(edits)
    }
}
