//! Finds a point at which a tap lands on a given node, however much of it is covered.

use alloc::vec::Vec;

use super::listing::Listing;
use crate::{Action, Bounds, Node, Verdict};

/// How many places are tried for one node. Each failure rules out a whole rectangle.
const MOST_TRIES: usize = 96;

/// Adds what is left of `whole` around `hole`.
fn add_around(whole: Bounds, hole: Bounds, open: &mut Vec<Bounds>) {
    let hole = hole.clipped(whole);
    let pieces = [
        Bounds { bottom: hole.top, ..whole },
        Bounds { top: hole.bottom, ..whole },
        Bounds { left: whole.left, right: hole.left, ..hole },
        Bounds { left: hole.right, right: whole.right, ..hole },
    ];
    for piece in pieces.iter().filter(|piece| piece.left < piece.right && piece.top < piece.bottom) {
        open.push(*piece);
    }
}

impl Listing<'_, '_> {
    /// A point where the verdict on a tap has `node` for its target. The middle comes first.
    ///
    /// `verdict` is new, and becomes that of the tap if there is such a point.
    pub(super) fn point_on(&mut self, node: Node<'_>, verdict: &mut Verdict) -> Option<(i32, i32)> {
        let (mut piece, mut open, index) = (node.visible_bounds(), Vec::new(), Some(node.index()));
        for _ in 0..MOST_TRIES {
            if self.budget == 0 {
                break;
            }
            let (x, y) = piece.center();
            let tap = Action::tap(x, y).on_display(node.display());
            self.judge.state.read(self.judge.context.tables, &tap, self.readings);
            self.budget = self.budget.saturating_sub(self.readings.nodes_seen);
            let mut target = self.readings.plain.first().and_then(|reading| reading.target);
            if target == index && self.readings.all().all(|reading| self.is_known_quiet(reading)) {
                self.judge.allow_tap(node.index(), verdict);
                return Some((x, y));
            } else if self.readings.all().any(|reading| reading.target == index) {
                self.judge.rule_on(&tap, self.readings, verdict);
                target = verdict.target_node();
                if target == index {
                    return Some((x, y));
                }
                *verdict = Verdict::allow(self.judge.bundle);
            }
            let cover = target.and_then(|target| self.judge.context.tree.node(target)).map(Node::bounds);
            if let Some(cover) = cover.filter(|cover| cover.contains(x, y)) {
                add_around(piece, cover, &mut open);
            }
            let (largest, _) = open.iter().enumerate().max_by_key(|(_, piece)| piece.area())?;
            piece = open.swap_remove(largest);
        }
        None
    }
}
