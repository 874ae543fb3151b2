//! What locks, lints and `diff` take for granted, held to the reference: each expression's range, and which way each
//! operand moves its operation.

use std::collections::BTreeSet;

use policyc::analysis::operations::{Operation, Pull, is_limit};
use policyc::analysis::ranges::Ranges;
use policyc::program::{ExprId, Program, Type};
use policyc::runtime::Node;

use super::evaluate::Question;
use super::generate::{Generator, Step};
use super::money::{self, Money};
use super::readings::Reading;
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
            let shown: Vec<_> = nodes::shown(&run.capture().screen).collect();
            if let (Step::Act(act), Some(node)) = (step, generator.0.choice(shown)) {
                visit(
                    program,
                    &ranges,
                    &|| run.question(Reading { event: act.event, target: Some(node.index()) }, None, Some(act)),
                    node,
                );
            }
            run.step(step);
        }
    }
}

#[test]
fn every_value_lies_in_its_range() {
    let mut bounded = 0;
    for seed in seeds(10) {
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

const LIMITS: [Money; 6] = [
    money::NOTHING,
    Money::whole(5, "EUR"),
    Money::whole(9, "EUR"),
    Money::whole(5, "USD"),
    Money::whole(14, "USD"),
    Money::Unlimited,
];

/// For money, more is to be within fewer limits. One limit is more than another if that one is within it.
fn is_at_least(program: &Program, id: ExprId, a: i64, b: i64) -> bool {
    let sums = || (Money::unpack(a), Money::unpack(b));
    match program.exprs[id].value_type {
        Type::Money if is_limit(program, id) => sums().1.is_at_most(sums().0),
        Type::Money => {
            let limits = (0..30).flat_map(|known| ["EUR", "USD"].map(|currency| Money::whole(known, currency)));
            limits.into_iter().all(|limit| !sums().0.is_at_most(limit) || sums().1.is_at_most(limit))
        }
        _ => a >= b,
    }
}

/// Small numbers, which meet, and the ends of the range, where sums saturate.
fn some_value(generator: &mut Generator, program: &Program, ranges: &Ranges, id: ExprId) -> i64 {
    let (least, most) = ranges.of(id);
    let mut limit = || generator.0.choice(LIMITS).unwrap();
    match program.exprs[id].value_type {
        Type::Money if is_limit(program, id) => limit().pack(),
        Type::Money => {
            [limit(), limit().plus(limit()), Money::whole(5, "$"), money::UNKNOWN][generator.0.usize(..4)].pack()
        }
        Type::Apps | Type::Sites => generator.0.i64(0..3),
        _ => [least, most, -2, -1, 0, 1, 2, 3][generator.0.usize(..8)].clamp(least, most),
    }
}

#[test]
fn each_operand_moves_its_operation_the_stated_way() {
    let (mut stated, mut witnessed) = (BTreeSet::new(), BTreeSet::new());
    for seed in seeds(8) {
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
                let places = before.capture.screen.nodes().map(|node| Some(node.index())).chain([None]);
                for (place, operand) in places.flat_map(|place| operands.iter().map(move |it| (place, it.0))) {
                    let [one, other] = [(); 2].map(|()| some_value(&mut generator, program, ranges, operand));
                    let key: (ExprId, _) = (operand, place);
                    before.known.borrow_mut().insert(key, one);
                    after.known.borrow_mut().insert(
                        key,
                        if operand == moved && is_at_least(program, operand, other, one) { other } else { one },
                    );
                }
                let (before, after) = (before.value(id, Some(node)), after.value(id, Some(node)));
                let (more, less) = if pull == Pull::With { (after, before) } else { (before, after) };
                let is_as_stated = is_at_least(program, id, more, less);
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
