//! Finds the nodes at a point without looking at each, so that a point for every control of a huge screen is cheap.

use alloc::vec::Vec;

use super::{Bounds, NodeRecord, Tree};

/// How many neighbours in document order share a hull, at each level.
const RUNS: [usize; 2] = [512, 16];
/// Fewer nodes than this are looked at one by one.
const FEW: usize = 48;

/// For each level, the rectangle around each run of nodes.
pub(crate) type Hulls = [Vec<Bounds>; 2];

pub(super) fn of(nodes: &[NodeRecord]) -> Hulls {
    if nodes.len() < FEW {
        return Hulls::default();
    }
    let hull = |run: &[NodeRecord]| {
        run.iter().filter(|node| node.on_screen).map(|node| node.bounds).reduce(Bounds::joined).unwrap_or_default()
    };
    RUNS.map(|len| nodes.chunks(len).map(hull).collect())
}

impl Tree {
    /// Adds the nodes that are drawn at a point of a display, in document order.
    #[inline(never)]
    pub fn add_under(&self, x: i32, y: i32, display: u32, found: &mut Vec<u16>) {
        let [large, small] = &self.hulls;
        let misses = |hulls: &[Bounds], run: usize| hulls.get(run).is_some_and(|hull| !hull.contains(x, y));
        let (mut index, run) = (0, if small.is_empty() { FEW } else { RUNS[1] });
        while let Some(nodes @ [_, ..]) = self.nodes.get(index..self.nodes.len().min(index + run)) {
            if index % RUNS[0] == 0 && misses(large, index / RUNS[0]) {
                index += RUNS[0];
            } else if misses(small, index / RUNS[1]) {
                index += RUNS[1];
            } else {
                for node in nodes {
                    if node.bounds.contains(x, y) && node.on_screen && node.display == display {
                        found.push(index as u16);
                    }
                    index += 1;
                }
            }
        }
    }
}
