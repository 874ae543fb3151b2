//! Finds a point at which a tap lands on a given node, however much of it is covered.

use alloc::vec::Vec;

use super::judge::Judge;
use super::readings::Readings;
use crate::{Action, Bounds, Node, Verdict};

/// How many places are tried for one node. Each failure rules out a whole rectangle.
const MOST_TRIES: usize = 96;

/// What is left of `whole` around `hole`.
fn around(whole: Bounds, hole: Bounds) -> impl Iterator<Item = Bounds> {
    let hole = hole.clipped(whole);
    let pieces = [
        Bounds { bottom: hole.top, ..whole },
        Bounds { top: hole.bottom, ..whole },
        Bounds { left: whole.left, right: hole.left, ..hole },
        Bounds { left: hole.right, right: whole.right, ..hole },
    ];
    pieces.into_iter().filter(|piece| piece.area() > 0)
}

/// The search for points on one screen.
pub struct Points<'a> {
    pub readings: &'a mut Readings,
    /// How many more nodes may be looked at. Only a screen of very many nodes in one place uses it up.
    pub budget: usize,
}

impl Judge<'_> {
    /// A point where the verdict on a tap has `node` for its target. The middle comes first.
    ///
    /// `verdict` is new, and becomes that of the tap if there is such a point.
    pub fn point_on(&mut self, node: Node<'_>, points: &mut Points<'_>, verdict: &mut Verdict) -> Option<(i32, i32)> {
        let Points { readings, budget } = points;
        let (mut piece, mut open) = (node.visible_bounds(), Vec::new());
        for _ in 0..MOST_TRIES {
            if *budget == 0 {
                break;
            }
            let (x, y) = piece.center();
            let tap = Action::tap(x, y).on_display(node.display());
            self.state.read(self.context.tables, &tap, readings);
            *budget = budget.saturating_sub(readings.nodes_seen);
            let mut target = readings.plain.first().and_then(|reading| reading.target);
            if target == Some(node.index()) || readings.all().any(|reading| reading.target == Some(node.index())) {
                self.rule_on(&tap, readings, verdict);
                target = verdict.target_node();
                if target == Some(node.index()) {
                    return Some((x, y));
                }
                *verdict = Verdict::allow(self.bundle);
            }
            let cover = target.and_then(|target| self.context.tree.node(target)).map(Node::bounds);
            open.extend(cover.filter(|cover| cover.contains(x, y)).into_iter().flat_map(|cover| around(piece, cover)));
            let (largest, _) = open.iter().enumerate().max_by_key(|(_, piece)| piece.area())?;
            piece = open.swap_remove(largest);
        }
        None
    }
}
