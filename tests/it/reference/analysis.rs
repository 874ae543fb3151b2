//! What locks, lints and `diff` take for granted, held to the reference: each expression's range, and which way each
//! operand moves its operation.

use std::collections::BTreeSet;

use policyc::analysis::operations::{Operation, Pull};
use policyc::analysis::ranges::{Range, Ranges};
use policyc::program::{ExprId, Program};
use policyc::runtime::Node;

use super::evaluate::Question;
use super::generate::{Generator, Step};
use super::run::Run;
use super::{check, nodes, seeds};

/// Calls `visit` before each action of some generated traces, with a way to ask about that action and a node.
fn at_each_action(seed: u64, mut visit: impl for<'q> FnMut(&Program, &Ranges, &dyn Fn() -> Question<'q>, Node<'q>)) {
    let mut generator = Generator::new(seed);
    let checked = check(&generator.policy(4));
    let program = checked.program().unwrap();
    let ranges = Ranges::new(program);
    for _ in 0..3 {
        let trace = generator.trace();
        let mut run = Run::new(program, &trace);
        for step in &trace.steps {
            let shown: Vec<_> = nodes::shown(run.screen()).collect();
            if let (Step::Act(act), Some(node)) = (step, generator.0.choice(shown)) {
                visit(program, &ranges, &|| run.question(act.event, Some(node.index()), Some(act)), node);
            }
            run.step(step);
        }
    }
}

#[test]
fn every_value_lies_in_its_range() {
    let mut bounded = 0;
    for seed in seeds(20) {
        at_each_action(seed, |program, ranges, ask, node| {
            let question = ask();
            for (id, expr) in program.exprs.iter().enumerate() {
                let (value, (least, most)) = (question.value(id, Some(node)), ranges.of(id));
                assert!((least..=most).contains(&value), "seed {seed}: {expr:?} is {value}, not {least} to {most}");
                bounded += usize::from(least < most && least > i64::MIN);
            }
        });
    }
    assert!(bounded > 1000, "{bounded}");
}

/// Small numbers, which meet, and the ends of the range, where sums saturate.
fn some_value(generator: &mut Generator, (least, most): Range) -> i64 {
    [least, most, -2, -1, 0, 1, 2, 3][generator.0.usize(..8)].clamp(least, most)
}

#[test]
fn each_operand_moves_its_operation_the_stated_way() {
    let (mut stated, mut witnessed) = (BTreeSet::new(), BTreeSet::new());
    for seed in seeds(12) {
        let mut generator = Generator::new(seed);
        at_each_action(seed, |program, ranges, ask, node| {
            for id in 0..program.exprs.len() {
                let Operation { operator, operands } = Operation::of(program, ranges, id);
                let Some(position) = generator.0.choice(0..operands.len()) else { continue };
                let (moved, pull) = operands[position];
                if pull == Pull::Both || operands.iter().filter(|(operand, _)| *operand == moved).count() > 1 {
                    continue;
                }
                // The operands are given made-up values at every node, and one of them is then raised here and there.
                let (before, after) = (ask(), ask());
                let places = before.screen.nodes().map(|node| Some(node.index())).chain([None]);
                for (place, operand) in places.flat_map(|place| operands.iter().map(move |it| (place, it.0))) {
                    let [one, other] = [(); 2].map(|()| some_value(&mut generator, ranges.of(operand)));
                    let key: (ExprId, _) = (operand, place);
                    before.known.borrow_mut().insert(key, one);
                    after.known.borrow_mut().insert(key, if operand == moved { one.max(other) } else { one });
                }
                let (before, after) = (before.value(id, Some(node)), after.value(id, Some(node)));
                let is_as_stated = if pull == Pull::With { after >= before } else { after <= before };
                assert!(is_as_stated, "seed {seed}: {operator:?} goes from {before} to {after}, by operand {position}");
                let name = format!("{operator:?}");
                let claim = (name.split([' ', ',']).next().unwrap().to_owned(), position.min(2));
                witnessed.extend((before != after).then(|| claim.clone()));
                stated.insert(claim);
            }
        });
    }
    // Else a claim would hold for want of any movement.
    assert!(witnessed.len() >= 25, "{witnessed:?}\nnever moved: {:?}", &stated - &witnessed);
}
