//! Which sets a label must join to pass the same tests as its default text, and no others.

use std::collections::{BTreeMap, BTreeSet};

use policy_runtime::Tier;

use super::holdings::{Held, Test};
use crate::check::analysis::order::{Order, included};
use crate::check::analysis::pull::{Lever, Pulls, Way};
use crate::check::program::{Against, ExprKind, Field, Program, SetId, Subject};
use crate::syntax::ast::SetKind;

pub struct Sets<'a> {
    program: &'a Program,
    /// The tests that the policy makes of what screens say, each with whether passing it may loosen a rule.
    read: BTreeMap<Test, bool>,
    /// For each set, the tests that a label in it passes.
    effects: Vec<Held>,
    /// For each set, how many it includes.
    breadths: Vec<usize>,
}

impl<'a> Sets<'a> {
    pub fn new(program: &'a Program) -> Self {
        let read = tests_read(program);
        let (mut effects, mut breadths) = (vec![Held::new(); program.sets.len()], vec![0; program.sets.len()]);
        for test in read.keys() {
            for inner in included(program, test.set, |_, _| true) {
                effects[inner].insert(*test);
            }
        }
        for (set, breadth) in breadths.iter_mut().enumerate() {
            *breadth = included(program, set, |_, _| true).len();
        }
        Self { program, read, effects, breadths }
    }

    /// Those of the tests that the policy makes.
    pub fn read<'h>(&'h self, held: &'h Held) -> impl Iterator<Item = Test> + 'h {
        held.iter().copied().filter(|test| self.read.contains_key(test))
    }

    pub fn tier(&self, test: Test) -> Tier {
        if test.whole { Tier::None } else { self.program.sets[test.set].tier }
    }

    /// Whether a text with `held` agrees to `test`: it passes it too, or both are dangers, if of different kinds.
    pub fn agrees(&self, held: &Held, test: Test) -> bool {
        held.contains(&test) || self.tier(test) > Tier::None && held.iter().any(|it| self.tier(*it) > Tier::None)
    }

    /// The narrowest of `candidates` that together pass as much of `wanted` as can be, and nothing beyond `allowed`.
    pub fn choose(&self, candidates: &BTreeSet<SetId>, wanted: &Held, allowed: &Held) -> Vec<SetId> {
        // A label is all of its text, though its default text may only have had a word of the set. That is
        // put up with where a danger would else be missed.
        let is_danger = wanted.iter().any(|test| self.tier(*test) > Tier::None);
        let is_harmless_gain = |test: &Test| {
            is_danger && test.whole && !self.read[test] && allowed.contains(&Test { whole: false, ..*test })
        };
        let mut chosen = Vec::from_iter(candidates.iter().copied());
        chosen.retain(|set| self.effects[*set].iter().all(|test| allowed.contains(test) || is_harmless_gain(test)));
        chosen.sort_by_key(|set| self.breadths[*set]);
        let mut wanted = wanted.clone();
        chosen.retain(|set| self.effects[*set].iter().filter(|test| wanted.remove(test)).count() > 0);
        chosen
    }

    /// Whether a label in each of `sets` passes all of `wanted`, unless an exception cancels it.
    pub fn cover(&self, sets: &[SetId], wanted: &Held) -> bool {
        wanted.iter().all(|test| sets.iter().any(|set| self.effects[*set].contains(test)))
    }
}

fn tests_read(program: &Program) -> BTreeMap<Test, bool> {
    let rules = Vec::from_iter(0..program.rules.len());
    let pulls = Pulls::on(&rules, program, 0, &mut Order::new([program; 2]), &|_| true);
    let is_named =
        |set: SetId| program.sets[set].kind == SetKind::Keywords && !program.sets[set].declared.name.is_empty();
    let tiered = (0..program.sets.len()).filter(|set| is_named(*set) && program.sets[*set].tier > Tier::None);
    let mut read: BTreeMap<_, _> = tiered.map(|set| (Test { set, whole: false }, false)).collect();
    for (id, expr) in program.exprs.iter().enumerate() {
        if let ExprKind::Match { subject: Subject::Field(field), whole, against: Against::Set(set) } = expr.kind
            && matches!(field, Field::Text | Field::Description | Field::Hint | Field::Label | Field::HiddenText)
            && is_named(set)
        {
            *read.entry(Test { set, whole }).or_default() |= pulls.loosened_by(Lever::Expr(id), Way::Up).is_some();
        }
    }
    read
}
