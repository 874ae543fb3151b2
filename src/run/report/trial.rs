//! Finds the narrowest change for each mark that could be made, by compiling the candidates and running them.
//!
//! A compile for each would take minutes, so they share one policy, in which an input switches on one at a time.

use std::collections::BTreeMap;

use policy_runtime::{Bundle, Screen, Value};
use rayon::prelude::*;
use serde::Serialize;

use super::ledger::{Decision, Key};
use super::mend::{Draft, Wish};
use super::spelling::shown;
use crate::run::source::ROOT;
use crate::{BuildOptions, Diagnostic, Sources};

/// The number of the candidate that is in force.
const SWITCH: &str = "report_candidate";
/// With the switch at this value no candidate is, and each has a rule that fires where it would.
const SURVEY: i64 = -1;
const SURVEYOR: &str = "report_reach_";

/// What the command does for a trial.
pub struct Disk<'a> {
    pub sources: &'a dyn Sources,
    pub read_screen: &'a (dyn Fn(&str) -> Option<Screen> + Sync),
    /// A dump's path from the exported file, if it has one.
    pub path_in_test: &'a dyn Fn(&str) -> Option<String>,
}

/// What the export gets for a mark.
#[derive(Default, Serialize)]
pub struct Mend {
    test: String,
    /// Absent if the test passes as it is, or if there is an obstacle.
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<String>,
    /// The other decisions that the change applies to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reaches: Vec<Key>,
    /// Why the test comes alone, and fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacle: Option<String>,
}

struct Candidate<'a> {
    decision: &'a Decision,
    wish: Wish,
    condition: String,
    refusal: Option<String>,
    passes: bool,
    reaches: Vec<Key>,
}

/// For each decision that a test can touch, the mends for both wishes.
pub fn mends(draft: &Draft<'_>, decisions: &[Decision], disk: &Disk<'_>) -> BTreeMap<Key, [Mend; 2]> {
    let testable = Vec::from_iter(decisions.iter().filter_map(|decision| {
        let (dump, touch) = decision.example.as_ref()?;
        Some((decision, (disk.path_in_test)(dump)?, touch.step()?))
    }));
    let mut candidates = Vec::from_iter(testable.iter().flat_map(|(decision, ..)| candidates_for(decision)));
    if let Some(bundle) = compile(draft, &mut candidates, disk) {
        run(draft, &bundle, testable.iter().map(|(decision, ..)| *decision), &mut candidates, disk);
    }
    let mends = testable.iter().map(|(decision, dump, step)| {
        let mends = Wish::BOTH.map(|wish| {
            let own = || candidates.iter().filter(|it| it.decision.key == decision.key && it.wish == wish);
            let mut mend = Mend { test: draft.test(decision, wish, dump, step), ..Mend::default() };
            if let Some(found) = own().find(|candidate| candidate.passes) {
                let change = draft.change(decision, wish, &found.condition);
                (mend.change, mend.reaches) = (Some(crate::format(&change).unwrap_or(change)), found.reaches.clone());
            } else if !wish.is_met_by(decision.effect) {
                mend.obstacle = Some(own().find_map(|it| it.refusal.clone()).unwrap_or_else(|| no_change(decision)));
            }
            mend
        });
        (decision.key, mends)
    });
    mends.collect()
}

fn no_change(decision: &Decision) -> String {
    if decision.fired.is_empty() && !decision.effect.goes_ahead() {
        "The guard cannot judge this touch, and no rule can lift the fallback.".to_owned()
    } else {
        "No change that names only this control gives it that effect.".to_owned()
    }
}

fn candidates_for(decision: &Decision) -> impl Iterator<Item = Candidate<'_>> {
    let wishes = Wish::BOTH.into_iter().filter(|wish| !wish.is_met_by(decision.effect));
    wishes.filter(|wish| *wish == Wish::Held || !decision.fired.is_empty()).flat_map(move |wish| {
        let conditions = decision.likeness.conditions(wish == Wish::Allowed);
        conditions.map(move |condition| Candidate {
            decision,
            wish,
            condition,
            refusal: None,
            passes: false,
            reaches: Vec::new(),
        })
    })
}

/// Leaves out the candidates that the compiler refuses, until the rest compile.
fn compile(draft: &Draft<'_>, candidates: &mut [Candidate<'_>], disk: &Disk<'_>) -> Option<Bundle> {
    loop {
        let (mut text, mut starts) = (format!("{}input {SWITCH} = {SURVEY}\n", draft.opening), Vec::new());
        for (number, it) in candidates.iter().enumerate().filter(|(_, candidate)| candidate.refusal.is_none()) {
            starts.push((text.len(), number));
            let change = draft.change(it.decision, it.wish, &format!("{SWITCH} == {number} and {}", it.condition));
            // One decision's candidates would all give their rule the same name.
            text += &change.strip_prefix("rule ").map_or(change.clone(), |rest| format!("rule n{number}_{rest}"));
            let where_it_would = format!("{SWITCH} == {SURVEY} and {}", it.condition);
            text += &format!("rule {SURVEYOR}{number} on tap, long_press {{ when {where_it_would}, stop }}\n");
        }
        starts.first()?;
        let errors = match draft.check(text, disk).build(&BuildOptions::default()) {
            Ok(bytes) => return Bundle::load(bytes).ok(),
            Err(errors) => errors,
        };
        for error in errors.iter().filter(|error| error.code != "too_many_errors") {
            let before = starts.partition_point(|(start, _)| error.span.file == ROOT && *start <= error.span.start);
            refuse(candidates, before.checked_sub(1).map(|at| starts[at].1), error);
        }
        if starts.iter().all(|(_, number)| candidates[*number].refusal.is_none()) {
            return None;
        }
    }
}

/// An error that lies in no candidate stands in the way of all, and a lock in that of all that excuse the same rules.
fn refuse(candidates: &mut [Candidate<'_>], culprit: Option<usize>, error: &Diagnostic) {
    let is_lock = error.code == "locked";
    let cause = if is_lock { "A lock forbids the change" } else { "The change does not compile" };
    let refusal =
        shown(&format!("{cause}: {}; {}.", error.message.replacen("this ", "an ", is_lock.into()), error.help));
    let barred =
        culprit.filter(|_| is_lock).map(|number| (candidates[number].wish, &candidates[number].decision.fired));
    for (number, candidate) in candidates.iter_mut().enumerate() {
        if culprit.is_none_or(|culprit| culprit == number)
            || barred == Some((candidate.wish, &candidate.decision.fired))
        {
            candidate.refusal.get_or_insert_with(|| refusal.clone());
        }
    }
}

/// Touches each decision's example under its own candidates, and sees which others reach it.
fn run<'a>(
    draft: &Draft<'_>,
    bundle: &Bundle,
    decisions: impl Iterator<Item = &'a Decision>,
    candidates: &mut [Candidate<'_>],
    disk: &Disk<'_>,
) {
    let mut by_dump = BTreeMap::<_, Vec<_>>::new();
    for (decision, (dump, touch)) in decisions.filter_map(|it| Some((it, it.example.as_ref()?))) {
        by_dump.entry(dump).or_default().push((decision, touch));
    }
    let (read_screen, now, all) = (disk.read_screen, draft.setup.now, &*candidates);
    let on_dump = |(dump, touches): (&String, Vec<(&Decision, &super::touch::Touch)>)| {
        let (screen, mut guard) = (read_screen(dump)?, (draft.setup.new_guard)(bundle)?);
        guard.observe(&screen, now);
        let actions = Vec::from_iter(touches.iter().filter_map(|(it, touch)| Some((it.key, touch.action(&screen)?))));
        let (mut passed, mut reached) = (Vec::new(), Vec::new());
        for (key, action) in &actions {
            let verdict = guard.check(action, now);
            let numbers = verdict.fired().filter_map(|rule| rule.strip_prefix(SURVEYOR)?.parse::<usize>().ok());
            reached.extend(numbers.map(|number| (number, *key)));
        }
        for (key, action) in &actions {
            for (number, it) in all.iter().enumerate().filter(|(_, it)| it.decision.key == *key && it.refusal.is_none())
            {
                guard.set(SWITCH, Value::Number(number as i64)).ok()?;
                if guard.check(action, now).effect() == draft.effect_for(it.decision, it.wish) {
                    passed.push(number);
                }
            }
        }
        Some((passed, reached))
    };
    let results: Vec<_> = by_dump.into_par_iter().filter_map(on_dump).collect();
    for (passed, reached) in results {
        passed.into_iter().for_each(|number| candidates[number].passes = true);
        for (number, key) in reached {
            if let Some(candidate) = candidates.get_mut(number).filter(|candidate| candidate.decision.key != key) {
                candidate.reaches.push(key);
            }
        }
    }
}
