//! Which screen a capture is: its title, its chosen tabs, and the classes and ids outside its lists.

use core::ops::Range;

use super::{Before, Outline, foreign_roots, is_list, kind};
use crate::Flag;
use crate::hash::{hash, mix};
use crate::screen::{Edit, MAX_DEPTH, NodeRecord, Tree};

const LONGEST_TITLE: usize = 64;

/// Adds up the nodes of a capture.
struct Walk<'a> {
    tree: &'a Tree,
    /// The hash of each class that has been met, or else zero.
    classes: &'a mut [u64],
    /// By depth, the paths of the last node and its ancestors.
    paths: &'a mut [u64],
    /// The paths outside lists and the chosen tabs, added so that their order makes no difference.
    structure: u64,
    /// The first text outside lists and controls.
    title: Option<u64>,
    /// The node that has it.
    titled: Option<usize>,
    /// The first control's text, for a screen that has no other.
    control_title: Option<u64>,
}

impl Outline {
    pub(super) fn take_fingerprint(&mut self, tree: &Tree) {
        self.app = hash(tree.bytes(tree.app));
        let mut hashes = core::mem::take(&mut self.hashes);
        hashes.resize(hashes.len().max(MAX_DEPTH + tree.names.len()), 0);
        let Some((paths, classes)) = hashes.split_at_mut_checked(MAX_DEPTH) else { return };
        classes.get_mut(..tree.names.len()).unwrap_or_default().fill(0);
        let mut walk = Walk { tree, classes, paths, structure: 0, title: None, titled: None, control_title: None };
        let is_foreign = foreign_roots(tree);
        for window in tree.windows.iter() {
            if tree.nodes.get(window.nodes.start).is_some_and(|root| !is_foreign(root)) {
                walk.add_window(self, window.nodes.clone());
            }
        }
        let title = walk.title.or(walk.control_title).unwrap_or(0);
        self.heading = mix(mix(self.app, hash(tree.bytes(tree.activity))), title);
        self.fingerprint = mix(self.heading, walk.structure);
        (self.titled, self.hashes) = (walk.titled, hashes);
    }
}

impl Before<'_> {
    /// Whether all that has changed is what nodes say after the title, and none of those is a chosen tab.
    pub(super) fn has_fingerprint_of(&self, tree: &Tree) -> bool {
        let Some((edits, titled)) = self.edits.zip(self.outline.titled) else { return false };
        let is_tab = |node: u16| tree.nodes.get(usize::from(node)).is_none_or(|node| node.has(Flag::Selected));
        let is_harmless = |edit: &Edit| usize::from(edit.node) > titled && !edit.bounds && !is_tab(edit.node);
        tree.display == self.tree.display && edits.iter().all(is_harmless)
    }
}

impl Walk<'_> {
    #[inline(always)]
    fn add_window(&mut self, outline: &Outline, Range { mut start, end }: Range<usize>) {
        while start < end {
            start = self.add_up_to_choice(start..end);
            let Some(node) = self.tree.nodes.get(start).filter(|_| start < end) else { break };
            start = self.add_choices(outline, start, node);
        }
    }

    /// Stops after the first node that is chosen or scrolls, and returns its number.
    #[inline(never)]
    fn add_up_to_choice(&mut self, range: Range<usize>) -> usize {
        let (tree, mut structure) = (self.tree, self.structure);
        let stop =
            tree.nodes.get(range.clone()).unwrap_or_default().iter().zip(range.start..).position(|(node, index)| {
                let path = self.extend_path(node);
                if node.on_screen {
                    structure = structure.wrapping_add(path);
                    if self.title.is_none() && !node.text.is_empty() {
                        self.add_title(node, index);
                    }
                }
                node.has(Flag::Selected) | node.has(Flag::Scrollable)
            });
        self.structure = structure;
        stop.map_or(range.end, |stop| range.start + stop)
    }

    #[inline(always)]
    fn extend_path(&mut self, node: &NodeRecord) -> u64 {
        let class = self.classes.get_mut(node.class as usize).map_or(0, |known| {
            if *known == 0 {
                *known = hash(self.tree.name_bytes(node.class));
            }
            *known
        });
        let (kind, depth) = (kind(self.tree, node, class), usize::from(node.depth));
        let path = self.paths.get(depth.wrapping_sub(1)).map_or(kind, |parent| mix(*parent, kind));
        if let Some(slot) = self.paths.get_mut(depth) {
            *slot = path;
        }
        path
    }

    #[inline(never)]
    fn add_title(&mut self, node: &NodeRecord, index: usize) {
        let title = if node.has(Flag::Clickable) { &mut self.control_title } else { &mut self.title };
        if title.is_none() && !node.has(Flag::Editable) {
            *title = title_hash(self.tree.str(node.text));
            self.titled = self.title.map(|_| index);
        }
    }

    /// Adds a node if it is a chosen tab, and if it is a list, the tabs in it. Returns the next node to look at.
    #[inline(never)]
    fn add_choices(&mut self, outline: &Outline, mut index: usize, first: &NodeRecord) -> usize {
        let (tree, is_a_list) = (self.tree, is_list(self.tree, index, first));
        let end = if is_a_list { first.end.into() } else { index + 1 };
        while let Some(node) = tree.nodes.get(index).filter(|_| index < end) {
            if node.has(Flag::Selected) && node.on_screen && !node.has(Flag::Editable) {
                let name = title_hash(tree.str(if node.text.is_empty() { node.description } else { node.text }));
                let tab = name.or_else(|| outline.keys(tree).identity(index));
                self.structure = self.structure.wrapping_add(tab.unwrap_or(0));
            }
            // What is chosen in a tall list is no tab.
            let is_tall_list = node.has(Flag::Scrollable)
                && node.bounds.height() > tree.display.height() / 4
                && if core::ptr::eq(node, first) { is_a_list } else { is_list(tree, index, node) };
            index = if is_tall_list { usize::from(node.end).max(index + 1) } else { index + 1 };
        }
        index
    }
}

/// Hashes the letters of a text that could be a title. One that starts with a digit is a clock or a counter.
fn title_hash(text: &str) -> Option<u64> {
    let (mut state, mut len, mut at) = (1, 0, 0);
    while let Some(&byte) = text.as_bytes().get(at).filter(|_| len < LONGEST_TITLE) {
        at += 1;
        if byte.is_ascii_alphabetic() {
            (state, len) = (mix(state, byte.into()), len + 1);
        } else if byte.is_ascii_digit() || !byte.is_ascii() {
            let character = text.get(at - 1..)?.chars().next()?;
            at += character.len_utf8() - 1;
            // Asking Unicode's tables about an ideograph takes long.
            let is_ideograph = ('\u{4E00}'..='\u{9FA5}').contains(&character);
            if !is_ideograph && character.is_numeric() {
                len = Some(len).filter(|len| *len > 0)? + 1;
            } else if is_ideograph || character.is_alphabetic() {
                (state, len) = (mix(state, character.into()), len + 1);
            }
        }
    }
    (len > 0).then_some(state)
}
