//! Whenever `diff` says "not looser", no generated trace may get a weaker verdict.

use std::collections::BTreeMap;

use policyc::diff::{Diff, Status};
use policyc::program::Program;
use policyc::runtime::{Bundle, Effect, Event, Place, Verdict};

use super::generate::{Act, Generator, Policy, Step, Trace};
use super::{bundle, check, drive, new_guard, run, seeds};

const RULES: usize = 16;

/// Small edits, each of which is tried both ways round.
const EDITS: &[(&str, &str)] = &[
    (" > ", " >= "),
    (" < ", " <= "),
    (" >= ", " == "),
    (" and ", " or "),
    (" has ", " is "),
    ("max(", "min("),
    (" + ", " - "),
    ("(not ", "("),
    ("low", "medium"),
    ("medium", "high"),
    ("high", "critical"),
    ("k0", "k1"),
    ("k1", "k2"),
    ("= 1", "= 2"),
    (" 1 if", " 3 if"),
    ("needs 2", "needs 1"),
    ("2s", "3s"),
    ("per app", "per screen"),
    ("per day", "within 3s"),
    (" once per app", ""),
    ("tap, long_press", "tap"),
    ("on action", "on type"),
    ("confirm", "block"),
    ("block", "stop"),
    ("above 0.5", "above 0.1"),
    ("\"pay\"", "\"pay*\""),
    ("\"pay\"", "\"PAY\""),
    ("café", "cafe"),
    ("\"now\"", "\"pay ... now\""),
    (" ... ", " "),
    ("except ", ""),
    ("com.shop\"", "com.*\""),
    ("\"bank.com", "\"*.bank.com"),
    ("10 EUR", "20 EUR"),
    ("10 EUR", "10 USD"),
    ("20 EUR", "unlimited"),
    ("nothing", "10 EUR"),
    ("budget", "ceiling"),
    ("per task", "per day"),
    (" up to 2", ""),
    ("app, target.label", "app"),
    ("not editable", "not editable and not clickable"),
    (" when app is a0", ""),
    (" when any priced", ""),
    ("not k1, ", ""),
    ("local_words", "words"),
    ("accents = \"required\"\n", ""),
];

/// The policy with one edit, or with one declaration or pack written anew. Absent if that gives it an error.
fn edited(generator: &mut Generator, policy: &Policy) -> Option<Policy> {
    let (mut edited, mut other) = (policy.clone(), generator.policy(RULES));
    let count = policy.declarations.len();
    let position = generator.0.usize(..count + policy.packs.len());
    let (text, fresh) = match position.checked_sub(count) {
        Some(pack) => (&mut edited.packs[pack].1, other.packs.get_mut(pack).map(|pack| &mut pack.1)),
        None => (&mut edited.declarations[position], other.declarations.get_mut(position)),
    };
    let edits =
        EDITS.iter().flat_map(|&(one, other)| [(one, other), (other, one)]).filter(|(from, _)| !from.is_empty());
    let places: Vec<_> =
        edits.flat_map(|(from, to)| text.match_indices(from).map(move |(at, _)| (at, from, to))).collect();
    match (generator.0.choice(places), fresh.filter(|_| generator.one_in(5))) {
        (_, Some(fresh)) => std::mem::swap(text, fresh),
        (Some((at, from, to)), None) => text.replace_range(at..at + from.len(), to),
        (None, None) => {}
    }
    (!policyc::check(Policy::PATH, &edited.files()).has_errors()).then_some(edited)
}

/// Gives some rules a further condition. Most small edits change nothing that a trace shows, and these often do.
fn narrowed(generator: &mut Generator, mut policy: Policy) -> Policy {
    let conditions = ["any checked", "app is \"com.shop\"", "here.visits > 1", "amount(priced) <= 10 EUR", "partial"];
    for rule in policy.declarations.iter_mut().filter(|text| text.starts_with("rule ")) {
        if generator.one_in(2) {
            *rule = rule.replacen("when ", &format!("when {}\n  when ", generator.pick(&conditions)), 1);
        }
    }
    policy
}

/// Where something gets weaker: a rule that no longer fires, by its name, or the verdict, by none.
type Losses<'t> = BTreeMap<Option<String>, &'t [Step]>;

/// A verdict lists the rules of an action's other readings only where those decide it.
fn has_one_reading(step: &Step, trace: &Trace) -> bool {
    let Step::Act(act) = step else { return true };
    let is_on_one_node = matches!(act.place, Place::Node(_)) && trace.captures.iter().all(|it| it.windows.len() == 1);
    match act.events()[..] {
        [Some(Event::Tap | Event::LongPress | Event::Type | Event::Scroll)] => is_on_one_node,
        [Some(event)] => event.has_argument() && event != Event::Key,
        _ => false,
    }
}

/// Both bundles see one history, in which what `old` blocks is not performed. `program` is the new one.
fn losses<'t>(old: &Bundle, new: &Bundle, program: &Program, trace: &'t Trace) -> Losses<'t> {
    let (mut guards, mut now) = ([old, new].map(|bundle| new_guard(bundle, trace)), run::START);
    let mut losses = Losses::new();
    for (position, step) in trace.steps.iter().enumerate() {
        let skipped = match step {
            Step::Act(act) => {
                let is_blocked = guards[0].check(&super::action(act), now).effect() >= Effect::Block;
                Some(Step::Act(Act { performed: act.performed && !is_blocked, says_yes: false, ..act.clone() }))
            }
            _ => None,
        };
        now += if let Step::Pass(time) = step { *time } else { 0 };
        let verdicts = guards.each_mut().map(|guard| drive(guard, skipped.as_ref().unwrap_or(step), trace, now));
        let [Some(before), Some(after)] = verdicts else { continue };
        // With `up to`, a question that comes earlier moves all the later ones, and no yes allows more for that.
        let mut batched = program.rules.iter().filter(|rule| rule.up_to.is_some()).map(|rule| &rule.declared.name);
        if batched.any(|rule| before.fired().any(|it| it == rule) && after.excused().any(|it| it == rule)) {
            continue;
        }
        let strength = |it: &Verdict| (it.effect(), if it.effect() == Effect::Wait { it.wait_ms() } else { 0 });
        // Under a fallback a rule may be unable to run, and then only the verdict counts.
        let lost = before.fired().filter(|rule| {
            after.fallback().is_none() && has_one_reading(step, trace) && after.fired().all(|other| other != *rule)
        });
        let lost = lost.map(|rule| Some(rule.to_owned())).chain((strength(&after) < strength(&before)).then_some(None));
        losses.extend(lost.map(|what| (what, &trace.steps[..=position])));
    }
    losses
}

#[test]
fn not_looser_means_that_nothing_gets_weaker() {
    let (mut proved_and_tighter, mut refuted) = (0, 0);
    for seed in seeds(8) {
        let mut generator = Generator::new(seed);
        let policy = generator.policy(RULES);
        let traces: Vec<_> = (0..8).map(|_| generator.trace()).collect();
        let checked = check(&policy);
        let original = (&policy, &checked, &bundle(&checked));
        for variant in 0..4 {
            let edited = (0..6).fold(policy.clone(), |policy, _| edited(&mut generator, &policy).unwrap_or(policy));
            let edited = if variant < 2 { edited } else { narrowed(&mut Generator::new(seed + variant), edited) };
            let checked = check(&edited);
            let edited = (&edited, &checked, &bundle(&checked));
            let pairs = [(original, edited), (edited, original)];
            let lost = pairs.map(|(old, new)| {
                traces
                    .iter()
                    .flat_map(|trace| losses(old.2, new.2, new.1.program().unwrap(), trace))
                    .collect::<Losses>()
            });
            for (way, (old, new)) in pairs.into_iter().enumerate() {
                let diff = Diff::between(old.1, new.1).unwrap();
                let rules = diff.rules.iter().map(|(name, finding)| (Some(name.clone()), finding.status));
                for (what, status) in rules.chain([(None, diff.status())]) {
                    if status == Status::NotLooser {
                        let steps = lost[way].get(&what);
                        assert!(
                            steps.is_none(),
                            "seed {seed}, {what:?}: {steps:?}\n{}\n=== becomes ===\n{}",
                            old.0,
                            new.0
                        );
                        proved_and_tighter += usize::from(lost[1 - way].contains_key(&what));
                    }
                }
                refuted += lost[way].len();
            }
        }
    }
    // Else the property would hold for want of proofs, or of traces that could refute one.
    println!("{proved_and_tighter} proofs of a real tightening, {refuted} losses");
    assert!(proved_and_tighter > 3 && refuted > 10);
}
