//! One capture of the display: a tree of nodes, stored flat in document order.

mod builder;
mod hit;
mod label;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub use builder::{NodeSpec, ScreenBuilder};
pub(crate) use hit::Candidates;
pub(crate) use label::Reach;

use crate::Flag;

/// A rectangle in pixels. The right and bottom edges are outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the four edges")]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    /// Inverted corners are kept as they are, and make the rectangle empty.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// Zero if inverted.
    pub fn width(self) -> i64 {
        (i64::from(self.right) - i64::from(self.left)).max(0)
    }

    /// Zero if inverted.
    pub fn height(self) -> i64 {
        (i64::from(self.bottom) - i64::from(self.top)).max(0)
    }

    /// In square pixels.
    pub fn area(self) -> i64 {
        self.width().saturating_mul(self.height())
    }

    /// Whether the point lies inside.
    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// The middle, as `(x, y)`.
    pub fn center(self) -> (i32, i32) {
        let middle = |low: i32, high: i32| ((i64::from(low) + i64::from(high)) / 2) as i32;
        (middle(self.left, self.right), middle(self.top, self.bottom))
    }

    pub(crate) fn clipped(self, to: Self) -> Self {
        Self::new(self.left.max(to.left), self.top.max(to.top), self.right.min(to.right), self.bottom.min(to.bottom))
    }
}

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

#[derive(Default)]
pub(crate) struct Tree {
    pub text: String,
    pub nodes: Vec<NodeRecord>,
    /// The distinct classes and packages, so that each is matched once.
    pub names: Vec<TextRange>,
    pub app: TextRange,
    pub activity: TextRange,
    /// As the host gave it, or else the extent of the windows.
    pub display: Bounds,
    pub display_known: bool,
    pub windows_ordered: bool,
    pub exceeded: Option<ScreenLimit>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Node numbers fit `u16`, as a screen has at most 50,000.
pub(crate) const NO_NODE: u16 = u16::MAX;

pub(crate) struct NodeRecord {
    pub bounds: Bounds,
    pub text: TextRange,
    pub description: TextRange,
    pub hint: TextRange,
    pub id: TextRange,
    pub class: u32,
    pub package: u32,
    pub drawing_order: u32,
    pub rows: u32,
    pub parent: u16,
    /// The first node that is not a descendant.
    pub end: u16,
    pub depth: u16,
    pub flags: u16,
    pub on_screen: bool,
    /// An earlier node already names the control that this one belongs to.
    pub secondary: bool,
}

impl NodeRecord {
    pub fn has(&self, flag: Flag) -> bool {
        self.flags >> flag as u16 & 1 == 1
    }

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

    pub fn windows(&self) -> impl Iterator<Item = (usize, &NodeRecord)> {
        let window = |index: usize| Some((index, self.nodes.get(index)?));
        core::iter::successors(window(0), move |(_, before)| window(before.end.into()))
    }

    #[inline]
    pub fn str(&self, range: TextRange) -> &str {
        self.text.get(range.start as usize..range.end as usize).unwrap_or_default()
    }

    pub fn name(&self, index: u32) -> &str {
        self.names.get(index as usize).map_or("", |range| self.str(*range))
    }

    pub fn node(&self, index: usize) -> Option<Node<'_>> {
        Some(Node { tree: self, record: self.nodes.get(index)?, index })
    }

    /// The nodes that are on the screen, with their numbers.
    pub fn shown(&self) -> impl DoubleEndedIterator<Item = (usize, &NodeRecord)> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.on_screen)
    }
}

impl Screen {
    /// Starts a screen of the app with this package name.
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

/// One node of a [`Screen`]. Absent texts are empty.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    pub(crate) record: &'a NodeRecord,
    index: usize,
}

impl<'a> Node<'a> {
    /// Its position in document order, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// Absent for a window.
    pub fn parent(self) -> Option<Node<'a>> {
        self.tree.node(self.record.parent.into())
    }

    /// A window's is 0.
    pub fn depth(self) -> usize {
        self.record.depth.into()
    }

    /// For an editable node this is what the user typed: keep it out of logs and reports.
    pub fn text(self) -> &'a str {
        self.tree.str(self.record.text)
    }

    /// The content description.
    pub fn description(self) -> &'a str {
        self.tree.str(self.record.description)
    }

    /// What an empty field shows.
    pub fn hint(self) -> &'a str {
        self.tree.str(self.record.hint)
    }

    /// The resource id, with its package prefix if it has one.
    pub fn id(self) -> &'a str {
        self.tree.str(self.record.id)
    }

    /// The widget's class name.
    pub fn class(self) -> &'a str {
        self.tree.name(self.record.class)
    }

    /// The package that drew it.
    pub fn package(self) -> &'a str {
        self.tree.name(self.record.package)
    }

    /// As the host gave them.
    pub fn bounds(self) -> Bounds {
        self.record.bounds
    }

    /// Whether the flag is set.
    pub fn has(self, flag: Flag) -> bool {
        self.record.has(flag)
    }

    /// Whether it is visible, has an area and lies on the display. Policies see no other nodes.
    pub fn on_screen(self) -> bool {
        self.record.on_screen
    }

    /// Its place among its siblings from 1, the highest on top; 0 if unknown.
    pub fn drawing_order(self) -> u32 {
        self.record.drawing_order
    }

    /// How many items a list says it has; 0 if unknown.
    pub fn rows(self) -> u32 {
        self.record.rows
    }
}
