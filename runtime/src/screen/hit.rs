//! Which nodes an action may land on.

use tinyvec::TinyVec;

use super::{NodeRecord, Tree};
use crate::{Event, Flag, Place};

/// The most likely first.
pub type Candidates = TinyVec<[u16; 8]>;

impl Tree {
    /// Absent if the place is in no window. Empty if the action has no target.
    pub fn candidates(&self, event: Event, place: Place) -> Option<Candidates> {
        let only = |node: Option<(usize, &NodeRecord)>| node.map(|(index, _)| index as u16).into_iter().collect();
        let with = |flag: Flag| self.shown().filter(move |(_, node)| node.has(flag));
        match (place, event) {
            (Place::Node(index), _) => Some(only(Some((index, self.nodes.get(index).filter(|node| node.on_screen)?)))),
            (Place::Point(x, y), _) => self.at_point(event, x, y),
            (_, Event::Type | Event::Submit) => {
                Some(only(with(Flag::Focused).max_by_key(|(_, node)| node.has(Flag::Editable))))
            }
            (_, Event::Scroll) => Some(only(with(Flag::Scrollable).max_by_key(|(_, node)| node.bounds.area()))),
            _ => Some(Candidates::new()),
        }
    }

    fn at_point(&self, event: Event, x: i32, y: i32) -> Option<Candidates> {
        let takes = |node: &NodeRecord| match event {
            Event::Scroll => node.has(Flag::Scrollable),
            Event::LongPress => node.is_control(),
            _ => node.has(Flag::Clickable) || node.has(Flag::Editable),
        };
        let mut candidates = Candidates::new();
        for (root, window) in self.windows() {
            let nodes = self.nodes.iter().enumerate().take(window.end.into()).skip(root);
            let under = nodes.filter(|(_, node)| node.on_screen && node.bounds.contains(x, y));
            let mut found = Candidates::new();
            for (index, node) in under.clone().rev().filter(|(_, node)| takes(node)) {
                // A descendant takes the touch first. Of two that merely overlap either may, as dumps seldom tell.
                if found.last().is_none_or(|later| *later >= node.end && !self.covers(usize::from(*later), index)) {
                    found.push(index as u16);
                }
            }
            if found.is_empty() {
                found.extend(
                    under.max_by_key(|(_, node)| (node.is_labelled(), node.depth)).map(|(index, _)| index as u16),
                );
            }
            if self.windows_ordered && !found.is_empty() {
                candidates.clear();
            }
            candidates.extend(found.into_iter().rev());
        }
        candidates.reverse();
        (!candidates.is_empty()).then_some(candidates)
    }

    /// Whether document order and drawing order agree that `later` is on top. Either alone can be wrong.
    fn covers(&self, later: usize, earlier: usize) -> bool {
        let lineage = |node: usize| core::iter::successors(self.node(node), |node| node.parent());
        let Some(upper) = lineage(later).take_while(|node| node.index() > earlier).last() else { return false };
        let lower = lineage(earlier).find(|node| node.record.parent == upper.record.parent);
        lower.is_some_and(|lower| (1..upper.drawing_order()).contains(&lower.drawing_order()))
    }
}
