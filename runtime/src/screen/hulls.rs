//! Finds the nodes at a point without looking at each, so that a point for every control of a huge screen is cheap.

use alloc::vec::Vec;

use super::{Bounds, Node, NodeRecord, Tree};

/// How many neighbours in document order share a hull, at each level.
const RUNS: [usize; 2] = [512, 16];
/// Up to this many nodes are looked at one by one.
const FEW: usize = 64;

/// For each level, the rectangle around each run of nodes.
pub(crate) type Hulls = [Vec<Bounds>; 2];

pub(super) fn of(nodes: &[NodeRecord]) -> Hulls {
    if nodes.len() <= FEW {
        return Hulls::default();
    }
    let hull = |run: &[NodeRecord]| {
        run.iter().filter(|node| node.on_screen).map(|node| node.bounds).reduce(Bounds::joined).unwrap_or_default()
    };
    RUNS.map(|len| nodes.chunks(len).map(hull).collect())
}

impl Tree {
    /// Visits the nodes that are drawn at a point of a display, in document order, until one fails.
    ///
    /// Given the number of a word, `among` says which of its 64 nodes to look at.
    #[inline(always)]
    pub fn all_under(
        &self,
        (x, y): (i32, i32),
        display: u32,
        among: impl Fn(usize) -> i64,
        mut passes: impl FnMut(Node<'_>) -> bool,
    ) -> bool {
        let mut word = 0;
        while let Some(nodes @ [_, ..]) = self.nodes.get(64 * word..) {
            let (mut bits, words) = if self.nodes.len() > FEW { self.near(x, y, word) } else { (!0, 1) };
            let nodes = nodes.get(..64).unwrap_or(nodes);
            bits &= among(word);
            while let Some(node) = nodes.get(bits.trailing_zeros() as usize) {
                let is_there = node.bounds.contains(x, y) && node.on_screen && node.display == display;
                if is_there
                    && !passes(Node { tree: self, record: node, index: 64 * word + bits.trailing_zeros() as usize })
                {
                    return false;
                }
                bits &= bits.wrapping_sub(1);
            }
            word += words;
        }
        true
    }

    /// The nodes of a word whose hulls hold a point, and how many words further on the next such may be.
    #[inline(never)]
    fn near(&self, x: i32, y: i32, word: usize) -> (i64, usize) {
        let ([large, small], [large_run, small_run]) = (&self.hulls, RUNS);
        if large.get(64 * word / large_run).is_some_and(|hull| !hull.contains(x, y)) {
            return (0, large_run / 64 - word % (large_run / 64));
        }
        let hulls = small.iter().skip(64 * word / small_run).take(64 / small_run).enumerate();
        let runs = hulls.filter(|(_, hull)| hull.contains(x, y));
        (runs.fold(0, |bits, (run, _)| bits | ((1 << small_run) - 1) << (run * small_run)), 1)
    }
}
