//! Every rule's pulls at once. What rules share is walked once, and then only where it leads to a lever of interest.

use std::collections::{HashMap, HashSet};

use super::{Lever, Pulls, Walk, Way};
use crate::check::analysis::order::Order;
use crate::check::program::Program;

type Move = (Lever, Way);

pub(crate) struct Traces {
    /// For each rule, the moves that loosen it at first hand.
    starts: Vec<Vec<Move>>,
    /// For each move, those that could bring it about.
    causes: HashMap<Move, Vec<Move>>,
    /// The same two the other way round.
    started_by: HashMap<Move, Vec<usize>>,
    effects: HashMap<Move, Vec<Move>>,
}

/// The moves that `edges` lead to from `first`, with those.
fn closure(first: impl IntoIterator<Item = Move>, edges: &HashMap<Move, Vec<Move>>) -> HashSet<Move> {
    let (mut pending, mut seen) = (Vec::from_iter(first), HashSet::new());
    while let Some(next) = pending.pop() {
        if seen.insert(next) {
            pending.extend(edges.get(&next).into_iter().flatten());
        }
    }
    seen
}

fn either_way(levers: impl IntoIterator<Item = Lever>) -> impl Iterator<Item = Move> {
    levers.into_iter().flat_map(|lever| [(lever, Way::Up), (lever, Way::Down)])
}

impl Traces {
    /// `order` must hold `program` on `side`.
    pub fn new(program: &Program, side: usize, order: &mut Order) -> Self {
        let mut walk = Walk { program, side, order, counts: &|_| true, pending: Vec::new() };
        let (mut starts, mut started_by) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (id, rule) in program.rules.iter().enumerate() {
            walk.start(rule);
            walk.pending.iter().for_each(|start| started_by.entry(*start).or_default().push(id));
            starts.push(std::mem::take(&mut walk.pending));
        }
        let (mut pending, mut causes, mut effects) = (starts.concat(), HashMap::new(), HashMap::<_, Vec<_>>::new());
        while let Some(effect @ (lever, way)) = pending.pop() {
            causes.entry(effect).or_insert_with(|| {
                walk.follow(lever, way);
                walk.pending.iter().for_each(|cause| effects.entry(*cause).or_default().push(effect));
                pending.extend(&walk.pending);
                std::mem::take(&mut walk.pending)
            });
        }
        Self { starts, causes, started_by, effects }
    }

    /// The rules that the lever pulls on, some of them more than once.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `test --mutate` asks"))]
    pub fn rules_moved_by(&self, lever: Lever) -> Vec<usize> {
        let moved = closure(either_way([lever]), &self.effects);
        moved.iter().filter_map(|it| self.started_by.get(it)).flatten().copied().collect()
    }

    /// Forgets the paths that lead to none of these levers.
    pub fn keep_only(&mut self, levers: impl IntoIterator<Item = Lever>) {
        let kept = closure(either_way(levers), &self.effects);
        self.starts.iter_mut().chain(self.causes.values_mut()).for_each(|moves| moves.retain(|it| kept.contains(it)));
    }

    pub fn pulls_on(&self, rule: usize) -> Pulls {
        Pulls(closure(self.starts[rule].iter().copied(), &self.causes).into_iter().map(|it| (it, rule)).collect())
    }
}
