//! Finds a point at which a tap lands on a given node, however much of it is covered.

use tinyvec::TinyVec;

use super::judge::Judge;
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

impl Judge<'_> {
    /// A point where the verdict on a tap has `node` for its target, and that verdict. The middle comes first.
    ///
    /// `budget` is how many more nodes may be looked at. Only a screen of very many nodes in one place uses it up.
    pub fn point_on(&mut self, node: Node<'_>, budget: &mut usize) -> Option<((i32, i32), Verdict)> {
        let mut open = TinyVec::<[Bounds; 16]>::new();
        open.push(node.bounds().clipped(node.window()?.display_bounds));
        for _ in 0..MOST_TRIES {
            let (largest, _) = open.iter().enumerate().max_by_key(|(_, piece)| piece.area()).filter(|_| *budget > 0)?;
            let piece = open.swap_remove(largest);
            let (x, y) = piece.center();
            let tap = Action::tap(x, y).on_display(node.display());
            let readings = self.state.readings(self.context.tables, &tap);
            *budget = budget.saturating_sub(readings.nodes_seen);
            let mut target = readings.plain.first().and_then(|reading| reading.target);
            if readings.all().any(|reading| reading.target == Some(node.index())) {
                let verdict = self.rule_on(&tap, &readings).verdict;
                target = verdict.target_node();
                if target == Some(node.index()) {
                    return Some(((x, y), verdict));
                }
            }
            let cover = target.and_then(|target| self.context.tree.node(target)).map(Node::bounds);
            open.extend(cover.filter(|cover| cover.contains(x, y)).into_iter().flat_map(|cover| around(piece, cover)));
        }
        None
    }
}
