//! What can be asked of one node.

use super::windows::Window;
use super::{Bounds, NodeRecord, NodeSpec, Tree};
use crate::Flag;

/// A node that is taller than this share of the display's long side is a page, a card or a backdrop.
const SMALL_PERCENT: i64 = 25;

/// One node of a [`Screen`]. Absent texts are empty.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree,
    pub(crate) record: &'a NodeRecord,
    pub(super) index: usize,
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

    /// The id of the display that it is on; 0 is Android's default one.
    pub fn display(self) -> u32 {
        self.record.display
    }

    /// What a builder takes to make the same node again, with all that was inferred stated.
    pub fn spec(self) -> NodeSpec<'a> {
        let mut spec = NodeSpec::new(self.bounds());
        [spec.text, spec.description, spec.hint] = [self.text(), self.description(), self.hint()];
        [spec.id, spec.class, spec.package] = [self.id(), self.class(), self.package()];
        [spec.drawing_order, spec.rows, spec.display] = [self.drawing_order(), self.rows(), self.display()];
        spec.hidden = !self.on_screen();
        Flag::ALL.iter().for_each(|flag| spec.set(*flag, self.has(*flag)));
        spec
    }

    pub(crate) fn number(self) -> u16 {
        self.index as u16
    }

    pub(crate) fn window(self) -> Option<&'a Window> {
        self.tree.windows.get(usize::from(self.record.window))
    }

    /// The part of it that lies on its display.
    #[inline(always)]
    pub(crate) fn visible_bounds(self) -> Bounds {
        self.window().map_or(self.bounds(), |window| self.bounds().clipped(window.display_bounds))
    }

    /// Whether it is of a control's height rather than a page's, however the display is turned.
    pub(crate) fn is_small(self) -> bool {
        self.window().is_some_and(|it| self.bounds().height() * 100 <= it.display_bounds.long_side() * SMALL_PERCENT)
    }

    pub(crate) fn is_leaf(self) -> bool {
        usize::from(self.record.end) == self.index + 1
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Node<'a>> {
        let first = self.tree.node(self.index + 1).filter(|_| !self.is_leaf());
        core::iter::successors(first, |child| child.next_sibling())
    }

    /// Windows are not each other's siblings.
    pub(crate) fn next_sibling(self) -> Option<Node<'a>> {
        self.tree
            .node(self.record.end.into())
            .filter(|next| self.depth() > 0 && next.record.parent == self.record.parent)
    }

    pub(crate) fn previous_sibling(self) -> Option<Node<'a>> {
        let lineage = core::iter::successors(self.tree.node(self.index.checked_sub(1)?), |node| node.parent());
        lineage.take_while(|node| node.depth() >= self.depth().max(1)).last()
    }
}
