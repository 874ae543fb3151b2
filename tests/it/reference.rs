//! A second opinion: a naive interpreter of the checked program must agree with the runtime.
//!
//! It shares no matching code with the runtime. `REFERENCE_POLICIES` and `REFERENCE_SEED` choose the cases.

mod aim;
mod analysis;
mod change;
mod counts;
mod diff;
mod evaluate;
mod generate;
mod judge;
mod labels;
mod lints;
mod money;
mod nodes;
mod readings;
mod run;
mod sites;
mod task;
mod text;
mod windows;

use std::collections::BTreeMap;

use generate::{Act, Generator, Policy, Step, Trace};
use judge::Answer;
use policyc::Checked;
use policyc::runtime::{Action, Bundle, Effect, Guard, Outcome, Value, Verdict};
use run::Run;

const TRACES: usize = 12;

fn seeds(quick: u64) -> std::ops::Range<u64> {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let first = number("REFERENCE_SEED", 0);
    first..first + number("REFERENCE_POLICIES", quick)
}

fn check(policy: &Policy) -> Checked {
    let checked = policyc::check(Policy::PATH, &policy.files());
    let errors: String = checked.diagnostics().iter().map(|error| checked.render(error, false)).collect();
    assert!(!checked.has_errors(), "{policy}\n{errors}");
    checked
}

fn bundle(checked: &Checked) -> Bundle {
    Bundle::load(checked.build(&Default::default()).unwrap()).unwrap()
}

fn new_guard(bundle: &Bundle, trace: &Trace) -> Guard {
    let mut guard = Guard::new(bundle);
    guard.set_locales(trace.locales);
    guard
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
    let plain = act.event.map_or(Action::unknown(), Action::new);
    let action = act.direction.map_or(plain, Action::scroll);
    let scores = act.score.into_iter().flat_map(|score| (0..16).map(move |rule| (format!("r{rule}"), score)));
    scores.fold(action.at(act.place).on_display(act.display).with_text(&act.text), |action, (rule, score)| {
        action.with_score(rule, score)
    })
}

/// The verdict of a step, if it has one.
fn drive(guard: &mut Guard, step: &Step, trace: &Trace, now: i64) -> Option<Verdict> {
    match step {
        Step::Show(capture) => return Some(guard.observe(&trace.captures[*capture].screen, now)),
        Step::Act(act) => {
            let mut verdict = guard.check(&action(act), now);
            if let Some(ticket) = verdict.ticket().filter(|_| act.says_yes) {
                verdict = guard.check(&action(act).with_ticket(ticket), now);
            }
            guard.record(&action(act), if act.performed { Outcome::Performed } else { Outcome::Skipped }, now);
            return Some(verdict);
        }
        Step::Task(inputs) => {
            let value = |name: &str, texts: &[&str]| match name {
                "budget" => Value::Text(texts[0].into()),
                _ => Value::Texts(texts.iter().map(|text| text.to_string()).collect()),
            };
            // An invalid value shows in the verdicts that follow.
            guard.begin_task(&inputs.iter().map(|(name, texts)| (*name, value(name, texts))).collect::<Vec<_>>()).ok();
        }
        Step::Away => guard.away(now),
        Step::Pass(_) => {}
        Step::Restart => {
            let (before, saved) = (guard.status(), guard.save());
            *guard = new_guard(guard.bundle(), trace);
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
    let mut effects = BTreeMap::<Effect, u64>::new();
    for seed in seeds(20) {
        let mut generator = Generator::new(seed);
        let mut policy = generator.policy(2 + seed as usize % 12);
        let checked = check(&policy);
        generator.0.shuffle(&mut policy.declarations);
        let bundles = [bundle(&checked), bundle(&check(&policy))];
        for number in 0..TRACES {
            let trace = generator.trace();
            let mut guards = bundles.each_ref().map(|bundle| new_guard(bundle, &trace));
            let mut reference = Run::new(checked.program().unwrap(), &trace);
            for (position, step) in trace.steps.iter().enumerate() {
                let expected = reference.step(step).map(|ruling| ruling.answer);
                for guard in &mut guards {
                    let verdict = drive(guard, step, &trace, reference.clock);
                    let case = || {
                        let screen = guard.screen().map(policyc::screen_json).unwrap_or_default();
                        let steps = &trace.steps[..=position];
                        format!("seed {seed}, trace {number}, {:?}: {steps:?}\n{policy}\n{screen}", trace.locales)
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
