//! Tells a keyboard's action key, which is Enter by another name, from its other keys.

use super::{Node, Tree, platform};
use crate::{Flag, Place};

/// The action key is within this share of the keyboard's width from its right edge.
const CORNER_PERCENT: i64 = 20;

impl Tree {
    /// Whether a tap at `place`, which lands on `node` of a keyboard, presses the action key.
    #[inline(never)]
    pub fn presses_action_key(&self, node: Node<'_>, place: Place) -> bool {
        if platform::is_delete_key(node.id(), node.label()) {
            return false;
        }
        let is_named = |key: Node<'_>| key.is_small() && platform::is_action_key(key.id(), key.label());
        if is_named(node) {
            return true;
        }
        let lineage = core::iter::successors(Some(node), |node| node.parent());
        let Some(keyboard) = lineage.take_while(|node| node.has(Flag::Keyboard)).last() else { return false };
        let keys = || {
            let nodes = (keyboard.index()..keyboard.record.end.into()).filter_map(|index| self.node(index));
            nodes.filter(|key| key.on_screen() && key.record.is_labelled() && key.is_small())
        };
        // In a language or a keyboard that names it otherwise, it is known by its place: last in the space bar's row.
        let (x, y) = if let Place::Point(x, y) = place { (x, y) } else { node.bounds().center() };
        let frame = keyboard.bounds();
        let last_row = match keys().max_by_key(|key| key.bounds().width()) {
            Some(space_bar) => i64::from(space_bar.bounds().top),
            None => i64::from(frame.bottom) - frame.height().min(frame.short_side()) / 3,
        };
        let is_at_edge = (i64::from(frame.right) - i64::from(x)) * 100 <= frame.width() * CORNER_PERCENT;
        let is_character = node.label().chars().count() == 1 && node.label().is_ascii();
        is_at_edge
            && i64::from(y) >= last_row
            && !is_character
            && !keys().any(|key| is_named(key) && key.bounds().bottom > y)
    }
}
