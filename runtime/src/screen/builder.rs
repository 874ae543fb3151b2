//! Builds a screen from a walk over the host's tree, within the limits.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Bounds, NO_NODE, NodeRecord, Screen, ScreenLimit, TextRange, Tree, apps, holders, hulls, sorts, windows};
use crate::Flag;
use crate::text::glob::id_name;
use crate::text::sieve::SLACK;

const MAX_NODES: usize = 50_000;
pub(crate) const MAX_DEPTH: usize = 512;
const MAX_TEXT: usize = 8 << 20;
/// The first name is the app's, which may yet be worked out, so an empty class must not share it.
const NO_NAME: u32 = 1;
const INHERITED_FLAGS: u16 = 1 << Flag::Popup as u16 | 1 << Flag::Keyboard as u16;

/// What a host knows of one node. Start from `NodeSpec::new(bounds)` and set the rest.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct NodeSpec<'a> {
    /// In display pixels.
    pub bounds: Bounds,
    /// For a field that is showing its hint, leave this empty and set `hint`.
    pub text: &'a str,
    /// The content description. A field's is dropped if it repeats what was typed.
    pub description: &'a str,
    /// What an empty field shows.
    pub hint: &'a str,
    /// The resource id.
    pub id: &'a str,
    /// The widget's class name.
    pub class: &'a str,
    /// Left empty, it is the parent's, or for a window the screen's app.
    pub package: &'a str,
    /// The platform says that the user cannot see it.
    pub hidden: bool,
    /// Its place among its siblings from 1, the highest on top; 0 if unknown.
    pub drawing_order: u32,
    /// How many items a list says it has; 0 if unknown.
    pub rows: u32,
    /// For a window, the id of its display; 0 is Android's default one.
    pub display: u32,
    /// The host does not know whether it is a popup, so the builder tells by its place and its id.
    pub infer_popup: bool,
    flags: u16,
}

impl NodeSpec<'_> {
    /// A visible node with no text and no flag, not even `enabled`.
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, ..Self::default() }
    }

    /// Sets or clears a flag.
    pub fn set(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(1 << flag as u16) | u16::from(on) << flag as u16;
    }

    /// Whether the flag is set.
    pub fn has(&self, flag: Flag) -> bool {
        self.flags >> flag as u16 & 1 == 1
    }
}

/// Takes nodes in document order: `open` a node, add its children, `close` it.
///
/// Nodes at the top are windows, from bottom to top. Past a limit the builder takes no more,
/// and [`Screen::exceeded`] names the limit.
pub struct ScreenBuilder {
    tree: Tree,
    open: Vec<u16>,
    /// The latest name for each length modulo 64: classes repeat, and a miss only costs a copy.
    recent_names: [u32; 64],
    sorts_windows: bool,
}

impl ScreenBuilder {
    pub(super) fn new(app: &str) -> Self {
        let tree = Tree {
            text: alloc::string::String::with_capacity(2048),
            nodes: Vec::with_capacity(48),
            names: Vec::with_capacity(16),
            windows_ordered: true,
            ..Tree::default()
        };
        let mut builder =
            Self { tree, open: Vec::with_capacity(32), recent_names: [NO_NAME; 64], sorts_windows: false };
        builder.tree.app = builder.store(app);
        builder.tree.names.extend([builder.tree.app, TextRange::default()]);
        builder
    }

    /// Names the activity in the foreground.
    pub fn activity(&mut self, activity: &str) {
        self.tree.activity = self.store(activity);
    }

    /// Gives the display's size. Without it, the display reaches as far as the windows do.
    pub fn display(&mut self, width: i32, height: i32) {
        self.tree.display = Bounds::new(0, 0, width, height);
        self.tree.display_known = width > 0 && height > 0;
    }

    /// Says that the order of the windows is unknown, so that a tap is judged in each that it may reach.
    pub fn windows_unordered(&mut self) {
        self.tree.windows_ordered = false;
    }

    /// Says that the windows come in no particular order. They are stacked by their kinds, and the nodes renumbered.
    pub fn sort_windows(&mut self) {
        self.sorts_windows = true;
    }

    /// Says that the capture lost nodes. An action on it gets at least the policy's fallback.
    pub fn partial(&mut self) {
        self.tree.is_partial = true;
    }

    /// The limit that was passed, so that a reader can stop early.
    pub fn exceeded(&self) -> Option<ScreenLimit> {
        self.tree.exceeded
    }

    /// Says that the host gave up on a capture past this limit.
    #[doc(hidden)]
    pub fn exceed(&mut self, limit: ScreenLimit) {
        self.tree.exceeded = Some(limit);
    }

    /// Adds a node as the next child of the open one, and opens it.
    pub fn open(&mut self, spec: &NodeSpec<'_>) {
        if self.tree.nodes.len() >= MAX_NODES {
            self.tree.exceeded.get_or_insert(ScreenLimit::Nodes);
        } else if self.open.len() >= MAX_DEPTH {
            self.tree.exceeded.get_or_insert(ScreenLimit::Depth);
        }
        if self.tree.exceeded.is_some() {
            return;
        }
        let parent = self.open.last().copied().unwrap_or(NO_NODE);
        let above = self.tree.nodes.get(usize::from(parent));
        let (parent_package, parent_flags, display) =
            above.map_or((0, 0, spec.display), |node| (node.package, node.flags, node.display));
        let inherits_package =
            spec.package.is_empty() || spec.package.as_bytes() == self.tree.name_bytes(parent_package);
        // Some fields describe themselves by their contents. Shorter texts are found in a description by chance.
        let repeats_typed = spec.has(Flag::Editable) && spec.text.len() >= 4 && spec.description.contains(spec.text);
        let mut record = NodeRecord {
            bounds: spec.bounds,
            text: self.store(spec.text),
            description: self.store(if repeats_typed { "" } else { spec.description }),
            hint: self.store(spec.hint),
            id: self.store(spec.id),
            class: self.intern(spec.class),
            package: if inherits_package { parent_package } else { self.intern(spec.package) },
            drawing_order: spec.drawing_order,
            rows: spec.rows,
            parent,
            display,
            depth: self.open.len() as u16,
            flags: spec.flags | parent_flags & INHERITED_FLAGS,
            on_screen: !spec.hidden && spec.bounds.area() > 0,
            drawn_on: NO_NODE,
            infer_popup: spec.infer_popup,
            ..NodeRecord::default()
        };
        if !record.id.is_empty() {
            record.id_name = record.id.end.saturating_sub(id_name(spec.id).len() as u32);
        }
        self.open.push(self.tree.nodes.len() as u16);
        self.tree.nodes.push(record);
    }

    /// Ends the open node.
    pub fn close(&mut self) {
        let end = self.tree.nodes.len() as u16;
        if let Some(node) = self.open.pop().and_then(|index| self.tree.nodes.get_mut(usize::from(index))) {
            node.end = end;
        }
    }

    /// Closes whatever is open and hands over the screen.
    pub fn finish(mut self) -> Screen {
        while !self.open.is_empty() {
            self.close();
        }
        let mut tree = self.tree;
        if tree.exceeded.is_some() {
            tree.nodes.clear();
        }
        windows::find(&mut tree);
        if self.sorts_windows {
            windows::sort(&mut tree);
        }
        if tree.app.is_empty() {
            let package = windows::foreground(&tree).and_then(|package| tree.names.get(package as usize));
            tree.app = package.copied().unwrap_or_default();
            // The first name is that of the nodes which gave no package.
            tree.names.iter_mut().take(1).for_each(|name| *name = tree.app);
        }
        apps::assign(&mut tree);
        tree.nodes.iter_mut().zip(0..).for_each(|(node, index)| node.named_from = (index, node.end));
        sorts::note(&mut tree);
        holders::mark(&mut tree);
        tree.hulls = hulls::of(&tree.nodes);
        tree.text.push_str(core::str::from_utf8(&[0; SLACK]).unwrap_or_default());
        Screen(Arc::new(tree))
    }

    #[inline(always)]
    fn store(&mut self, text: &str) -> TextRange {
        if text.is_empty() { TextRange::default() } else { self.append(text) }
    }

    #[inline(never)]
    fn append(&mut self, text: &str) -> TextRange {
        let start = self.tree.text.len();
        if text.len() > MAX_TEXT - start {
            self.tree.exceeded.get_or_insert(ScreenLimit::Text);
            return TextRange::default();
        }
        self.tree.text.push_str(text);
        TextRange { start: start as u32, end: self.tree.text.len() as u32 }
    }

    fn intern(&mut self, name: &str) -> u32 {
        if name.is_empty() {
            return NO_NAME;
        }
        let slot = name.len() % self.recent_names.len();
        if let Some(&index) =
            self.recent_names.get(slot).filter(|index| self.tree.name_bytes(**index) == name.as_bytes())
        {
            return index;
        }
        let index = self.tree.names.len() as u32;
        let range = self.store(name);
        self.tree.names.push(range);
        if let Some(recent) = self.recent_names.get_mut(slot) {
            *recent = index;
        }
        index
    }
}
