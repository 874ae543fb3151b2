//! Finds the nodes at a point without looking at each, so that a point for every control of a huge screen is cheap.

use alloc::vec::Vec;

use super::{Bounds, Candidates, NodeRecord, Tree};

/// How many neighbours in document order share a hull, at each level.
const RUNS: [usize; 2] = [1024, 32];
/// Fewer nodes than this are looked at one by one.
const FEW: usize = 256;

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
    /// The nodes that are drawn at a point of a display, in document order.
    pub fn under(&self, x: i32, y: i32, display: u32) -> Candidates {
        let (mut found, mut index) = (Candidates::new(), 0);
        while let Some(node) = self.nodes.get(index) {
            let misses = |(len, hulls): &(usize, &Vec<Bounds>)| {
                index % len == 0 && hulls.get(index / len).is_some_and(|hull| !hull.contains(x, y))
            };
            if self.nodes.len() >= FEW {
                if let Some((len, _)) = RUNS.into_iter().zip(&self.hulls).find(misses) {
                    index += len;
                    continue;
                }
            }
            if node.bounds.contains(x, y) && node.on_screen && node.display == display {
                found.push(index as u16);
            }
            index += 1;
        }
        found
    }
}
