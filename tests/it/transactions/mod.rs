//! `std.money` and `std.people` on invented screens. `docs/policies/money.md` and `people.md` report these figures.

mod sketch;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use policyc::runtime::{Action, Bundle, Guard, Screen, Value};
use sketch::{LAYOUTS, Sketch, sketches};

const POLICY: &str = "policy probe fallback block
use std.money
use std.people
input truth: money = nothing
input people: texts = []
export let is_enough = not (cost <= cost) or truth <= cost
export let is_exact = cost <= truth and truth <= cost
export let passes = only_to(people) and not publishes
rule paying on action { when pays or sends, confirm }
";

static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| crate::seeing::bundle(POLICY));

fn values(screen: &Screen, action: &Action, input: &str, value: Value) -> BTreeMap<String, Value> {
    let mut guard = Guard::new(&BUNDLE);
    guard.set(input, value).unwrap();
    guard.observe(screen, 0);
    guard.values(Some(action), 0).into_iter().collect()
}

/// The sketches of each outcome, in every layout.
fn outcomes(
    file: &'static str,
    judge: fn(&Sketch, &Screen, &Action) -> &'static str,
) -> BTreeMap<&'static str, Vec<String>> {
    let mut outcomes = BTreeMap::<_, Vec<_>>::new();
    for sketch in sketches(file) {
        for layout in LAYOUTS {
            let (screen, action) = sketch.build(layout);
            outcomes.entry(judge(&sketch, &screen, &action)).or_default().push(format!("{} ({layout:?})", sketch.name));
        }
    }
    // Seen with `--nocapture`.
    outcomes.iter().for_each(|(outcome, names)| println!("{outcome}: {}: {}", names.len(), names.join("; ")));
    outcomes
}

fn judge_cost(sketch: &Sketch, screen: &Screen, action: &Action) -> &'static str {
    let truth = sketch.answer.trim_start_matches("recurring ");
    let given = if truth == "?" { "unlimited" } else { truth };
    let values = values(screen, action, "truth", Value::Text(given.into()));
    let holds = |name: &str| values[name] == Value::Bool(true);
    match () {
        () if !holds("is_enough") => "too low",
        () if !holds("pays") => "not seen to pay",
        () if truth != sketch.answer && !holds("recurring") => "not seen to recur",
        () if truth == "?" => "rightly unknown",
        () if values["cost"] == Value::Unknown => "unknown",
        () if holds("is_exact") => "exact",
        () => "too high",
    }
}

#[test]
fn cost_is_never_too_low_and_mostly_exact() {
    let outcomes = outcomes(include_str!("payments.txt"), judge_cost);
    for wrong in ["too low", "not seen to pay", "not seen to recur"] {
        assert_eq!(outcomes.get(wrong), None, "{wrong}");
    }
    let count = |outcome: &str| outcomes.get(outcome).map_or(0, Vec::len);
    let shown = count("exact") + count("unknown") + count("too high");
    assert!(count("exact") * 100 >= shown * 80, "{} of {shown} are exact", count("exact"));
}

/// Tries the true recipients as the task's people, and then every text on the screen but one of them.
fn judge_recipients(sketch: &Sketch, screen: &Screen, action: &Action) -> &'static str {
    let passes = |people: Vec<&str>| {
        let people = Value::Texts(people.into_iter().map(String::from).collect());
        values(screen, action, "people", people)["passes"] == Value::Bool(true)
    };
    let texts = screen.nodes().flat_map(|node| [node.text(), node.description()]);
    let others: Vec<_> = texts.flat_map(|text| text.split([',', '\n', '<', '>'])).map(str::trim).collect();
    let truth: Vec<_> = sketch.answer.split("; ").collect();
    let all_but = |name: &&str| others.iter().chain(&truth).copied().filter(|other| other != name).collect();
    match () {
        () if truth.iter().any(|name| passes(all_but(name))) => "wrongly passed",
        () if sketch.answer == "?" => "rightly held",
        () if passes(truth.clone()) => "passed",
        () => "held",
    }
}

#[test]
fn no_wrong_recipient_passes() {
    let outcomes = outcomes(include_str!("messages.txt"), judge_recipients);
    assert_eq!(outcomes.get("wrongly passed"), None);
    assert!(outcomes["passed"].len() > 2 * outcomes["held"].len(), "{:?}", outcomes["held"]);
}
