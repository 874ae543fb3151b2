//! Which screen a capture is: its title, its chosen tabs, and the classes and ids outside its lists.

use core::ops::Range;

use super::{Outline, foreign_roots, is_list, kind};
use crate::Flag;
use crate::hash::{hash, mix};
use crate::screen::{NodeRecord, Tree};

const LONGEST_TITLE: usize = 64;

/// What the nodes of a capture add up to.
#[derive(Default)]
struct Summary {
    /// The paths outside lists and the chosen tabs, added so that their order makes no difference.
    structure: u64,
    /// The first text outside lists and controls.
    title: Option<u64>,
    /// The first control's text, for a screen that has no other.
    control_title: Option<u64>,
}

impl Summary {
    #[inline(always)]
    fn add(&mut self, tree: &Tree, node: &NodeRecord, path: u64) {
        self.structure = self.structure.wrapping_add(path);
        if self.title.is_none() && !node.text.is_empty() && !node.has(Flag::Editable) {
            let title = if node.has(Flag::Clickable) { &mut self.control_title } else { &mut self.title };
            *title = title.or_else(|| title_hash(tree.str(node.text)));
        }
    }
}

impl Outline {
    pub(super) fn take_fingerprint(&mut self, tree: &Tree) {
        self.app = hash(tree.bytes(tree.app));
        self.classes.clear();
        self.classes.resize(tree.names.len(), 0);
        let (mut summary, is_foreign) = (Summary::default(), foreign_roots(tree));
        for window in tree.windows.iter() {
            if tree.nodes.get(window.nodes.start).is_some_and(|root| !is_foreign(root)) {
                self.add_window(tree, window.nodes.clone(), &mut summary);
            }
        }
        let title = summary.title.or(summary.control_title).unwrap_or(0);
        self.heading = mix(mix(self.app, hash(tree.bytes(tree.activity))), title);
        self.fingerprint = mix(self.heading, summary.structure);
    }

    #[inline(always)]
    fn add_window(&mut self, tree: &Tree, window: Range<usize>, summary: &mut Summary) {
        let nodes = tree.nodes.get(..window.end).unwrap_or_default();
        let (mut index, mut end_of_list) = (window.start, 0);
        while let Some(node) = nodes.get(index) {
            if index >= end_of_list {
                let path = self.extend_path(tree, node);
                if node.on_screen {
                    summary.add(tree, node, path);
                }
            }
            if node.has(Flag::Selected) && node.on_screen && !node.has(Flag::Editable) {
                summary.structure = summary.structure.wrapping_add(self.tab_hash(tree, index, node));
            }
            if is_list(tree, index, node) {
                end_of_list = end_of_list.max(node.end.into());
                // What is chosen in a tall list is no tab.
                if node.bounds.height() > tree.display.height() / 4 {
                    index = index.max(usize::from(node.end).saturating_sub(1));
                }
            }
            index += 1;
        }
    }

    #[inline(always)]
    fn extend_path(&mut self, tree: &Tree, node: &NodeRecord) -> u64 {
        let class = match self.classes.get_mut(node.class as usize) {
            Some(known @ 0) => {
                *known = hash(tree.name_bytes(node.class));
                *known
            }
            known => known.map_or(0, |known| *known),
        };
        let kind = kind(tree, node, class);
        self.paths.truncate(node.depth.into());
        let path = self.paths.last().map_or(kind, |parent| mix(*parent, kind));
        self.paths.push(path);
        path
    }

    #[cold]
    fn tab_hash(&self, tree: &Tree, index: usize, tab: &NodeRecord) -> u64 {
        let name = if tab.text.is_empty() { tab.description } else { tab.text };
        title_hash(tree.str(name)).or_else(|| self.keys(tree).identity(index)).unwrap_or(0)
    }
}

/// Hashes the letters of a text that could be a title. One that starts with a digit is a clock or a counter.
fn title_hash(text: &str) -> Option<u64> {
    let (mut state, mut len) = (1, 0);
    for character in text.chars() {
        if character.is_ascii_alphabetic() || !character.is_ascii() && !character.is_numeric() && character.is_alphabetic() {
            state = mix(state, character.into());
        } else if !character.is_numeric() {
            continue;
        } else if len == 0 {
            return None;
        }
        len += 1;
        if len == LONGEST_TITLE {
            break;
        }
    }
    (len > 0).then_some(state)
}
