//! Hashes that say which screen a capture is, which control a node is, and what changed since the last capture.
//!
//! Every capture gets a fingerprint, which skips what lists hold. The keys of its nodes wait until something reads them.

mod dynamic;
mod fingerprint;
mod keys;

use alloc::vec::Vec;

pub use dynamic::{Before, Dynamic};
pub use keys::Keys;
use spin::Once;
use spin::mutex::SpinMutex;

use crate::Flag;
use crate::hash::hash;
use crate::screen::{NodeRecord, TextRange, Tree};

#[derive(Default)]
pub struct Outline {
    pub app: u64,
    /// The app, the activity and the title.
    heading: u64,
    /// The heading and the structure outside lists.
    pub fingerprint: u64,
    /// The node that has the title, unless only a control could give one.
    titled: Option<usize>,
    pub dynamic: Dynamic,
    keys: Once<Keys>,
    /// The buffers of an earlier capture's keys.
    spare_keys: SpinMutex<Keys>,
    /// Room for taking a fingerprint.
    hashes: Vec<u64>,
}

impl Outline {
    /// Replaces the contents.
    pub fn trace(&mut self, tree: &Tree, before: Option<&Before<'_>>) {
        if let Some(keys) = self.keys.get_mut() {
            core::mem::swap(keys, self.spare_keys.get_mut());
            self.keys = Once::new();
        }
        self.dynamic.clear();
        match before.filter(|before| before.has_fingerprint_of(tree)) {
            Some(Before { outline: it, .. }) => {
                (self.app, self.heading, self.fingerprint, self.titled) =
                    (it.app, it.heading, it.fingerprint, it.titled);
            }
            None => self.take_fingerprint(tree),
        }
    }

    /// `tree` is the one that was traced, and no view of it.
    pub fn keys(&self, tree: &Tree) -> &Keys {
        self.keys.call_once(|| {
            let mut keys = core::mem::take(&mut *self.spare_keys.lock());
            keys.trace(tree, self.app);
            keys
        })
    }

    /// How many nodes in the list at `path` the capture before did not have, wherever they now lie.
    pub fn count_new(&mut self, tree: &Tree, before: &Before<'_>, path: u64) -> u32 {
        self.keys(tree);
        let before = before.outline.keys(before.tree);
        self.keys.get_mut().map_or(0, |keys| keys.count_new(tree, &self.dynamic, before, path))
    }

    /// Everything that a tap could change, so not the wording or the place of what changes by itself.
    pub fn steady_state(&self, tree: &Tree) -> u64 {
        self.keys(tree).steady_state(tree, &self.dynamic, self.fingerprint)
    }
}

#[inline(always)]
fn text_hash(tree: &Tree, text: TextRange) -> u64 {
    if text.is_empty() { 0 } else { hash(tree.bytes(text)) }
}

/// What a node adds to a path. `class` is the hash of its class.
#[inline(always)]
fn kind(tree: &Tree, node: &NodeRecord, class: u64) -> u64 {
    text_hash(tree, node.id) ^ class.rotate_left(1)
}

/// A pager that is mostly another list is a frame, and what it holds is structure.
#[inline(always)]
fn is_list(tree: &Tree, index: usize, node: &NodeRecord) -> bool {
    let is_inner_list =
        |it: &NodeRecord| it.has(Flag::Scrollable) && it.on_screen && it.bounds.area() > node.bounds.area() / 2;
    node.has(Flag::Scrollable)
        && !tree.nodes.get(index + 1..node.end.into()).unwrap_or_default().iter().any(is_inner_list)
}

/// Tells the root of another package's window, such as the status bar or a keyboard. If all are such, none counts so.
fn foreign_roots(tree: &Tree) -> impl Fn(&NodeRecord) -> bool {
    let is_of_app = |root: &NodeRecord| tree.name(root.package) == tree.str(tree.app);
    let mut roots = tree.windows.iter().filter_map(|window| tree.nodes.get(window.nodes.start));
    let has_own_window = tree.windows.len() > 1 && roots.any(is_of_app);
    move |root| has_own_window && !is_of_app(root)
}
