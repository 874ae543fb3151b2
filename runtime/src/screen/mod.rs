//! One capture of the display: a tree of nodes, stored flat in document order.

mod apps;
mod bounds;
mod builder;
mod edits;
mod hit;
mod holders;
mod hulls;
mod keys;
mod label;
mod node;
pub(crate) mod platform;
mod sorts;
mod windows;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

pub use bounds::Bounds;
pub(crate) use builder::MAX_DEPTH;
pub use builder::{NodeSpec, ScreenBuilder};
pub(crate) use edits::{Edit, Edits};
pub(crate) use hit::{Aim, Rivalry};
pub(crate) use label::Reach;
pub use node::Node;
pub(crate) use sorts::Sorts;
use tinyvec::TinyVec;
pub(crate) use windows::Window;

use crate::Flag;

/// A limit that a screen went past. A guard answers such a screen with the policy's fallback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScreenLimit {
    /// More than 50,000 nodes.
    Nodes,
    /// More than 512 levels.
    Depth,
    /// More than 8 MiB of text.
    Text,
}

impl core::fmt::Display for ScreenLimit {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(match self {
            Self::Nodes => "the screen is past the limit of 50,000 nodes",
            Self::Depth => "the screen is past the limit of 512 levels deep",
            Self::Text => "the screen is past the limit of 8 MiB of text",
        })
    }
}

impl core::error::Error for ScreenLimit {}

/// A capture of the display. Cloning it copies nothing.
#[derive(Clone, Default)]
pub struct Screen(pub(crate) Arc<Tree>);

#[derive(Clone, Default)]
pub(crate) struct Tree {
    pub text: String,
    pub nodes: Vec<NodeRecord>,
    /// The distinct classes and packages, so that each is matched once.
    pub names: Vec<TextRange>,
    pub app: TextRange,
    pub activity: TextRange,
    /// The main display, as the host gave it, or else the extent of its windows.
    pub display: Bounds,
    pub display_known: bool,
    pub main_display: u32,
    pub windows: TinyVec<[Window; 4]>,
    pub windows_ordered: bool,
    pub owners: TinyVec<[apps::Owner; 4]>,
    /// Some owner has a view of its own.
    pub has_views: bool,
    pub sorts: sorts::AllSorts,
    /// The flags that some node has.
    pub flags: u16,
    pub hulls: hulls::Hulls,
    pub is_partial: bool,
    pub exceeded: Option<ScreenLimit>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Node numbers fit `u16`, as a screen has at most 50,000.
pub(crate) const NO_NODE: u16 = u16::MAX;

#[derive(Clone, Copy, Default)]
pub(crate) struct NodeRecord {
    pub bounds: Bounds,
    pub text: TextRange,
    pub description: TextRange,
    pub hint: TextRange,
    pub id: TextRange,
    /// Where the part of its id starts that follows `:id/`.
    pub id_name: u32,
    pub class: u32,
    pub package: u32,
    pub drawing_order: u32,
    pub rows: u32,
    pub display: u32,
    pub window: u16,
    /// A position in the tree's `owners`.
    pub owner: u8,
    pub parent: u16,
    /// The first node that is not a descendant.
    pub end: u16,
    pub depth: u16,
    pub flags: u16,
    pub on_screen: bool,
    /// An earlier node already names the control that this one belongs to.
    pub secondary: bool,
    /// It is small and clickable, is no field, and has a label.
    pub is_named_button: bool,
    pub holder: holders::Holder,
    /// The nodes that may name it: its own, and for a nameless control the siblings that are drawn on it.
    pub named_from: (u16, u16),
    /// The nameless control that it is drawn on, or `NO_NODE`.
    pub drawn_on: u16,
    pub infer_popup: bool,
}

impl NodeRecord {
    #[inline(always)]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags >> flag as u16 & 1 == 1
    }

    #[inline(always)]
    pub fn is_control(&self) -> bool {
        self.has(Flag::Clickable) || self.has(Flag::LongClickable) || self.has(Flag::Editable)
    }
}

impl Tree {
    #[inline]
    pub fn bytes(&self, range: TextRange) -> &[u8] {
        self.text.as_bytes().get(range.start as usize..range.end as usize).unwrap_or_default()
    }

    #[inline]
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.nodes.get(node).map(|node| node.parent).filter(|parent| *parent != NO_NODE).map(usize::from)
    }

    fn mark(&mut self, nodes: Range<usize>, flag: Flag) {
        self.nodes.get_mut(nodes).unwrap_or_default().iter_mut().for_each(|node| node.flags |= 1 << flag as u16);
    }

    #[inline]
    pub fn str(&self, range: TextRange) -> &str {
        self.text.get(range.start as usize..range.end as usize).unwrap_or_default()
    }

    pub fn name(&self, index: u32) -> &str {
        self.names.get(index as usize).map_or("", |range| self.str(*range))
    }

    #[inline(always)]
    pub fn name_bytes(&self, index: u32) -> &[u8] {
        self.names.get(index as usize).map_or(&[], |range| self.bytes(*range))
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> Option<Node<'_>> {
        Some(Node { tree: self, record: self.nodes.get(index)?, index })
    }

    /// The nodes that are on the screen, with their numbers.
    pub fn shown(&self) -> impl DoubleEndedIterator<Item = (usize, &NodeRecord)> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.on_screen)
    }
}

impl Screen {
    /// Starts a screen of the app with this package name. Left empty, it is worked out from the windows.
    pub fn builder(app: &str) -> ScreenBuilder {
        ScreenBuilder::new(app)
    }

    /// The package in the foreground.
    pub fn app(&self) -> &str {
        self.0.str(self.0.app)
    }

    /// Empty where the host does not tell.
    pub fn activity(&self) -> &str {
        self.0.str(self.0.activity)
    }

    /// Width and height, if the host gave them.
    pub fn display(&self) -> Option<(i32, i32)> {
        self.0.display_known.then_some((self.0.display.right, self.0.display.bottom))
    }

    /// Whether the windows are known to go from bottom to top.
    pub fn windows_ordered(&self) -> bool {
        self.0.windows_ordered
    }

    /// Whether the capture is known to have lost nodes.
    pub fn is_partial(&self) -> bool {
        self.0.is_partial
    }

    /// The same capture, known to have lost nodes.
    #[must_use]
    pub fn to_partial(&self) -> Self {
        Self(Arc::new(Tree { is_partial: true, ..Tree::clone(&self.0) }))
    }

    /// Every node in document order, hidden ones too.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator {
        self.0.nodes.iter().enumerate().map(|(index, record)| Node { tree: &self.0, record, index })
    }

    /// The node that verdicts call by this number.
    pub fn node(&self, index: usize) -> Option<Node<'_>> {
        self.0.node(index)
    }

    /// The limit that the screen went past, in which case it holds no nodes.
    pub fn exceeded(&self) -> Option<ScreenLimit> {
        self.0.exceeded
    }
}

/// Leaves the text out, since some of it was typed.
impl core::fmt::Debug for Screen {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Screen").field("app", &self.app()).field("nodes", &self.0.nodes.len()).finish()
    }
}
