//! A second opinion: a naive interpreter of the checked program must agree with the runtime.
//!
//! It shares no matching code with the runtime. `REFERENCE_POLICIES` and `REFERENCE_SEED` choose the cases.

mod evaluate;
mod generate;
mod nodes;
mod run;
mod text;

use std::collections::BTreeMap;

use generate::{Act, Generator, Step};
use policyc::program::Program;
use policyc::runtime::{Action, Bundle, Effect, Event, Guard, Outcome, Screen, Verdict};
use run::{Answer, Run};

const TRACES: usize = 25;
const START: i64 = 1_800_000_000_000;

fn compile(declarations: &[String]) -> (Program, Bundle) {
    let source = declarations.join("\n");
    let checked =
        policyc::check("generated.policy", &BTreeMap::from([("generated.policy".to_string(), source.clone())]));
    let errors: String = checked.diagnostics().iter().map(|error| checked.render(error, false)).collect();
    let program = checked.program().unwrap_or_else(|| panic!("{source}\n{errors}")).clone();
    (program, Bundle::load(checked.build(&Default::default()).unwrap()).unwrap())
}

fn answer(verdict: &Verdict) -> Answer {
    Answer {
        effect: verdict.effect(),
        rule: verdict.rule().map(String::from),
        fallback: verdict.fallback(),
        fired: verdict.fired().map(String::from).collect(),
        excused: verdict.excused().map(String::from).collect(),
        wait_ms: verdict.wait_ms(),
        target: verdict.target().map(|target| target.node),
        screens: verdict.screens().map(|screen| (screen.name.into(), screen.kind.map(String::from))).collect(),
    }
}

fn action(act: &Act) -> Action {
    let action = match act.event {
        Some(Event::Scroll) => Action::scroll(act.direction),
        event => event.map_or(Action::unknown(), Action::new),
    };
    let scores = act.score.into_iter().flat_map(|score| (0..6).map(move |rule| (format!("r{rule}"), score)));
    scores.fold(action.at(act.place).with_text(&act.text), |action, (rule, score)| action.with_score(rule, score))
}

/// The verdict of a step, if it has one.
fn drive(guard: &mut Guard, step: &Step, screens: &[Screen], now: i64) -> Option<Verdict> {
    match step {
        Step::Show(screen) => return Some(guard.observe(&screens[*screen], now)),
        Step::Act(act) => {
            let verdict = guard.check(&action(act), now);
            guard.record(&action(act), if act.performed { Outcome::Performed } else { Outcome::Skipped }, now);
            return Some(verdict);
        }
        Step::Away => guard.away(now),
        Step::Pass(_) => {}
        Step::Restart => {
            let (before, saved) = (guard.status(), guard.save());
            *guard = Guard::new(guard.bundle());
            guard.restore(&saved).unwrap();
            let after = guard.status();
            assert_eq!(
                (before.counters, before.timers, before.rules, before.skipped),
                (after.counters, after.timers, after.rules, after.skipped)
            );
            assert_eq!(guard.save(), saved);
        }
    }
    None
}

#[test]
fn the_runtime_agrees_with_the_reference_in_any_order_of_declarations() {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (first, mut effects) = (number("REFERENCE_SEED", 0), BTreeMap::<Effect, u64>::new());
    for seed in first..first + number("REFERENCE_POLICIES", 20) {
        let mut generator = Generator(fastrand::Rng::with_seed(seed));
        let mut declarations = generator.declarations();
        let (program, bundle) = compile(&declarations);
        generator.0.shuffle(&mut declarations);
        let (_, shuffled) = compile(&declarations);
        for trace in 0..TRACES {
            let screens: Vec<_> = (0..generator.0.usize(1..4)).map(|number| generator.screen(number)).collect();
            let (mut guards, mut reference) =
                ([&bundle, &shuffled].map(Guard::new), Run::new(&program, &screens, START));
            let mut now = START;
            for position in 0..12 {
                let step = generator.step(screens.len());
                match step {
                    Step::Pass(time) => now += time,
                    Step::Restart => reference.restart(),
                    _ => reference.move_to(now),
                }
                let expected = match &step {
                    Step::Show(screen) => Some(reference.observe(*screen)),
                    Step::Act(act) => Some(reference.act(act)),
                    Step::Away => {
                        reference.away();
                        None
                    }
                    _ => None,
                };
                for guard in &mut guards {
                    let verdict = drive(guard, &step, &screens, now);
                    let case = || {
                        let screen = guard.screen().map(policyc::screen_json).unwrap_or_default();
                        format!(
                            "seed {seed}, trace {trace}, step {position}: {step:?}\n{}\n{screen}",
                            declarations.join("\n")
                        )
                    };
                    assert_eq!(verdict.as_ref().map(answer), expected, "{}", case());
                }
                expected.into_iter().for_each(|answer| *effects.entry(answer.effect).or_default() += 1);
            }
        }
    }
    println!("{} verdicts: {effects:?}", effects.values().sum::<u64>());
    assert_eq!(effects.len(), Effect::ALL.len(), "the cases never gave some effect: {effects:?}");
}
