//! The nodes of each sort as bits, so that a question need not look at every node to find them.

use tinyvec::TinyVec;

use super::Tree;
use crate::Flag;

/// A bit for each of 64 nodes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sorts {
    pub shown: i64,
    pub controls: i64,
    /// They have a text, a description or a hint.
    pub worded: i64,
    /// A tap on them may be more than that: they are keys, or of an app with a view of its own.
    pub special: i64,
    /// They are in a window above the lowest.
    pub raised: i64,
}

pub(super) type AllSorts = TinyVec<[Sorts; 2]>;

/// Fills in the tree's `sorts` and `flags`.
pub(super) fn note(tree: &mut Tree) {
    let (mut all, mut flags) = (AllSorts::new(), 0);
    for nodes in tree.nodes.chunks(64) {
        let mut sorts = Sorts::default();
        for node in nodes.iter().rev() {
            sorts.shown = sorts.shown << 1 | i64::from(node.on_screen);
            sorts.controls = sorts.controls << 1 | i64::from(node.is_control());
            let is_wordless = node.text.is_empty() && node.description.is_empty() && node.hint.is_empty();
            sorts.worded = sorts.worded << 1 | i64::from(!is_wordless);
            flags |= node.flags;
        }
        if tree.windows.len() > 1 || tree.has_views || flags >> Flag::Keyboard as u16 & 1 == 1 {
            for (bit, node) in nodes.iter().enumerate() {
                sorts.special |= i64::from(node.has(Flag::Keyboard) || tree.has_own_view(node.owner)) << bit;
                sorts.raised |= i64::from(node.window > 0) << bit;
            }
        }
        all.push(sorts);
    }
    (tree.sorts, tree.flags) = (all, flags);
}
