//! Finds the nodes at a point without looking at each, so that a point for every control of a huge screen is cheap.

use alloc::vec::Vec;

use super::{Bounds, Node, NodeRecord, Tree};

/// How many neighbours in document order share a hull, at each level.
const RUNS: [usize; 3] = [512, 64, 16];
/// Up to this many nodes are looked at one by one.
const FEW: usize = 64;

/// Joined to any rectangle, it gives that rectangle.
const NOWHERE: Bounds = Bounds::new(i32::MAX, i32::MAX, i32::MIN, i32::MIN);

/// For each level, the rectangle around each run of nodes.
pub(crate) type Hulls = [Vec<Bounds>; 3];

pub(super) fn of(nodes: &[NodeRecord]) -> Hulls {
    if nodes.len() <= FEW {
        return Hulls::default();
    }
    let hull = |run: &[NodeRecord]| {
        run.iter().filter(|node| node.on_screen).map(|node| node.bounds).fold(NOWHERE, Bounds::joined)
    };
    let small: Vec<Bounds> = nodes.chunks(RUNS[2]).map(hull).collect();
    let around =
        |len: usize| small.chunks(len / RUNS[2]).map(|run| run.iter().copied().fold(NOWHERE, Bounds::joined)).collect();
    [around(RUNS[0]), around(RUNS[1]), small]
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
        let mut next = 0;
        while 64 * next < self.nodes.len() {
            let (word, mut bits) = if self.nodes.len() > FEW { self.next_near(x, y, next) } else { (0, !0) };
            let nodes = self.nodes.get(64 * word..).unwrap_or_default();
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
            next = word + 1;
        }
        true
    }

    /// The next word with nodes whose hulls hold a point, or one past the last, and those nodes.
    #[inline(never)]
    fn next_near(&self, x: i32, y: i32, mut word: usize) -> (usize, i64) {
        let ([large, words, small], [large_run, _, small_run]) = (&self.hulls, RUNS);
        while words.get(word).is_some_and(|hull| !hull.contains(x, y)) {
            let misses_all = large.get(64 * word / large_run).is_some_and(|hull| !hull.contains(x, y));
            word = if misses_all { (word + 1).next_multiple_of(large_run / 64) } else { word + 1 };
        }
        let hulls = small.iter().skip(64 * word / small_run).take(64 / small_run).enumerate();
        let runs = hulls.filter(|(_, hull)| hull.contains(x, y));
        (word, runs.fold(0, |bits, (run, _)| bits | ((1 << small_run) - 1) << (run * small_run)))
    }
}
