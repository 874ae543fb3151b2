//! Hashes that say which screen a capture is, which control a node is, and what changed since the last capture.

use alloc::vec::Vec;

use crate::hash::{hash, mix};
use crate::screen::{Bounds, NodeRecord, TextRange, Tree};
use crate::{Direction, Flag};

#[derive(Clone, Copy, Default)]
struct Keys {
    /// The classes and ids from the window down to the node.
    path: u64,
    /// The path, with each node's place among its siblings.
    identity: u64,
    /// Its text, unless typed, and its description.
    wording: u64,
    /// Its wording, bounds and state.
    look: u64,
    children: u32,
    /// The area of its largest scrollable descendant.
    inner_list: i64,
    in_list: bool,
    in_tall_list: bool,
    /// In a window of another package, such as the status bar or a keyboard.
    foreign: bool,
    shown: bool,
    dynamic: bool,
}

#[derive(Default)]
pub struct Outline {
    nodes: Vec<Keys>,
    names: Vec<u64>,
    sorted: Vec<(u64, u64, bool)>,
    has_dynamic: bool,
    windows: usize,
    pub app: u64,
    /// The app, the activity and the title.
    heading: u64,
    /// The heading and the structure outside lists.
    pub fingerprint: u64,
    /// Everything.
    pub whole: u64,
}

/// What the nodes of a capture add up to.
#[derive(Default)]
struct Summary {
    /// The paths outside lists and the chosen tabs, added so that their order makes no difference.
    structure: u64,
    /// Every node's place, state and text.
    content: u64,
    /// The first text outside lists and controls.
    title: Option<u64>,
    /// The first control's text, for a screen that has no other.
    control_title: Option<u64>,
}

impl Summary {
    fn add(&mut self, tree: &Tree, node: &NodeRecord, keys: &Keys, text: u64) {
        self.content = mix(self.content ^ keys.identity ^ u64::from(node.flags), keys.look ^ text.rotate_left(2));
        if !keys.in_list {
            self.structure = self.structure.wrapping_add(keys.path);
        }
        if node.has(Flag::Editable) {
            return;
        }
        let title = if node.has(Flag::Clickable) { &mut self.control_title } else { &mut self.title };
        if !keys.in_list && title.is_none() {
            *title = title_hash(tree.str(node.text));
        }
        // The chosen tab is part of the title.
        if node.has(Flag::Selected) && !keys.in_tall_list {
            let name = if node.text.is_empty() { node.description } else { node.text };
            self.structure = self.structure.wrapping_add(title_hash(tree.str(name)).unwrap_or(keys.identity));
        }
    }
}

impl Keys {
    /// Fills in what the node shows. `text` is the hash of its text.
    fn describe(&mut self, tree: &Tree, node: &NodeRecord, text: u64) {
        let pair = |a: i32, b: i32| u64::from(a as u32) << 32 | u64::from(b as u32);
        let Bounds { left, top, right, bottom } = node.bounds;
        let untyped = if node.has(Flag::Editable) { 0 } else { text };
        self.wording = untyped ^ text_hash(tree, node.description).rotate_left(1);
        let state = self.wording ^ u64::from(node.has(Flag::Checked));
        self.look = mix(mix(state, pair(left, top)), pair(right, bottom));
    }
}

fn text_hash(tree: &Tree, text: TextRange) -> u64 {
    if text.is_empty() { 0 } else { hash(tree.bytes(text)) }
}

impl Outline {
    /// Replaces the contents, in two passes over the nodes.
    pub fn trace(&mut self, tree: &Tree) {
        self.names.clear();
        self.names.extend(tree.names.iter().map(|name| hash(tree.bytes(*name))));
        self.nodes.clear();
        self.nodes.resize(tree.nodes.len(), Keys::default());
        self.measure_lists(tree);
        self.app = hash(tree.bytes(tree.app));
        self.has_dynamic = false;
        self.windows = tree.windows.len();

        let mut roots = tree.windows.iter().filter_map(|window| tree.nodes.get(window.nodes.start));
        let has_own_window = roots.any(|root| self.is_of_app(root));
        let mut summary = Summary::default();
        for (index, node) in tree.nodes.iter().enumerate() {
            let mut keys = self.place(tree, node, has_own_window);
            if node.on_screen && !keys.foreign {
                let text = text_hash(tree, node.text);
                keys.describe(tree, node, text);
                summary.add(tree, node, &keys, text);
            }
            if let Some(slot) = self.nodes.get_mut(index) {
                *slot = Keys { inner_list: slot.inner_list, ..keys };
            }
        }
        let title = summary.title.or(summary.control_title).unwrap_or(0);
        self.heading = mix(mix(self.app, hash(tree.bytes(tree.activity))), title);
        self.fingerprint = mix(self.heading, summary.structure);
        self.whole = mix(self.fingerprint, summary.content);
    }

    fn is_of_app(&self, node: &NodeRecord) -> bool {
        self.names.get(node.package as usize) == Some(&self.app)
    }

    /// The keys that say where a node stands, made from its parent's.
    fn place(&mut self, tree: &Tree, node: &NodeRecord, has_own_window: bool) -> Keys {
        let class = self.names.get(node.class as usize).copied().unwrap_or(0);
        let kind = text_hash(tree, node.id) ^ class.rotate_left(1);
        let (shown, is_of_app) = (node.on_screen, self.is_of_app(node));
        let above = usize::from(node.parent);
        let (Some(parent), Some(record)) = (self.nodes.get_mut(above), tree.nodes.get(above)) else {
            return Keys {
                path: kind,
                identity: kind,
                foreign: has_own_window && !is_of_app,
                shown,
                ..Keys::default()
            };
        };
        parent.children += 1;
        // A pager that is mostly another list is a frame, and what it holds is structure.
        let is_list = record.has(Flag::Scrollable) && parent.inner_list <= record.bounds.area() / 2;
        Keys {
            path: mix(parent.path, kind),
            identity: mix(parent.identity ^ u64::from(parent.children), kind),
            in_list: parent.in_list || is_list,
            in_tall_list: parent.in_tall_list || is_list && record.bounds.height() > tree.display.height() / 4,
            foreign: parent.foreign,
            shown,
            ..Keys::default()
        }
    }

    fn measure_lists(&mut self, tree: &Tree) {
        for (index, list) in tree.shown().filter(|(_, node)| node.has(Flag::Scrollable)) {
            let area = list.bounds.area();
            for ancestor in core::iter::successors(tree.parent(index), |node| tree.parent(*node)) {
                match self.nodes.get_mut(ancestor).filter(|keys| keys.inner_list < area) {
                    Some(keys) => keys.inner_list = area,
                    None => break,
                }
            }
        }
    }

    /// Marks what changed by itself since `before`, if `idle`, and keeps the marks made on this screen so far.
    pub fn mark_dynamic(&mut self, before: &Self, idle: bool) {
        let compares = idle && self.heading == before.heading && self.whole != before.whole;
        let inherits = before.has_dynamic && (compares || self.fingerprint == before.fingerprint);
        if !compares && !inherits {
            return;
        }
        self.sorted.clear();
        // In one window no two nodes have the same identity, and most are still at their old number.
        let is_one_window = before.windows == 1;
        for (index, keys) in self.nodes.iter_mut().enumerate().filter(|(_, keys)| keys.shown && !keys.foreign) {
            let entry = |keys: &Keys| (keys.identity, keys.look, keys.dynamic);
            let in_place =
                before.nodes.get(index).filter(|it| is_one_window && it.shown && it.identity == keys.identity);
            let earlier = in_place.map(entry).or_else(|| {
                if self.sorted.is_empty() {
                    self.sorted.extend(before.nodes.iter().filter(|keys| keys.shown).map(entry));
                    self.sorted.sort_unstable();
                }
                let at = self.sorted.binary_search_by_key(&keys.identity, |(identity, ..)| *identity);
                self.sorted.get(at.ok()?).copied()
            });
            keys.dynamic = match earlier {
                Some((_, look, was_dynamic)) => was_dynamic || compares && look != keys.look,
                None => compares,
            };
            self.has_dynamic |= keys.dynamic;
        }
    }

    /// Everything that a tap could change, so not the wording or the place of what changes by itself.
    pub fn steady_state(&self, tree: &Tree) -> u64 {
        let own_nodes = self.nodes.iter().zip(&tree.nodes).filter(|(keys, _)| keys.shown && !keys.foreign);
        own_nodes.fold(self.fingerprint, |state, (keys, node)| {
            let look = if keys.dynamic { 0 } else { keys.look };
            let typed = if node.has(Flag::Editable) { text_hash(tree, node.text) } else { 0 };
            mix(mix(state ^ keys.identity, u64::from(node.flags)), look ^ typed.rotate_left(2))
        })
    }

    pub fn has_dynamic(&self) -> bool {
        self.has_dynamic
    }

    pub fn is_dynamic(&self, node: usize) -> bool {
        self.nodes.get(node).is_some_and(|keys| keys.dynamic)
    }

    /// How many nodes in the list at `path` the capture before did not have, wherever they now lie.
    pub fn count_new(&mut self, tree: &Tree, before: &Self, path: u64) -> u32 {
        let content = |keys: &Keys| (keys.path, keys.wording, false);
        self.sorted.clear();
        self.sorted.extend(before.nodes.iter().filter(|keys| keys.shown).map(content));
        self.sorted.sort_unstable();
        let (mut end, mut count) = (0, 0);
        for (index, (keys, node)) in self.nodes.iter().zip(&tree.nodes).enumerate() {
            if index < end {
                count += u32::from(keys.shown && !keys.dynamic && self.sorted.binary_search(&content(keys)).is_err());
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

    /// Knows a field again, whatever has been typed into it.
    pub fn field_key(&self, node: usize) -> Option<u64> {
        self.nodes.get(node).map(|keys| mix(self.app, keys.identity))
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

/// Hashes the letters of a text that could be a title. One that starts with a digit is a clock or a counter.
fn title_hash(text: &str) -> Option<u64> {
    let mut content = text.chars().filter(|character| character.is_alphanumeric()).take(64).peekable();
    content.peek().filter(|first| !first.is_numeric())?;
    Some(content.filter(|character| !character.is_numeric()).fold(1, |state, letter| mix(state, letter.into())))
}
