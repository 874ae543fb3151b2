//! A lint that says that something never happens, or makes no difference, must be right by the reference.

use std::collections::BTreeMap;

use policyc::ast::SetKind;
use policyc::program::{Against, ExprKind, Program, Rule};
use policyc::runtime::Event;
use policyc::{Checked, Span};

use super::generate::{ADDRESSES, APPS, Generator, IDS, Step, WORDS};
use super::judge::Ruling;
use super::run::{Run, concerns};
use super::text::Matching;
use super::{check, seeds};

fn warnings<'a>(checked: &'a Checked, code: &'a str) -> impl Iterator<Item = Span> + 'a {
    checked.diagnostics().iter().filter(move |found| found.code == code).map(|found| found.span)
}

fn rules_with<'a>(checked: &'a Checked, code: &'a str) -> Vec<&'a Rule> {
    let rules = &checked.program().unwrap().rules;
    warnings(checked, code).map(|span| rules.iter().find(|rule| rule.declared.span == span).unwrap()).collect()
}

/// Whether a rule had its say on a step, with nothing but its conditions to hold it back.
fn was_asked(rule: &Rule, step: &Step, ruling: &Ruling) -> bool {
    let event = if let Step::Act(act) = step { act.event } else { Some(Event::Screen) };
    concerns(&rule.events, event) && !ruling.was_blind && rule.once.is_none() && rule.review.is_none()
}

#[test]
fn lints_on_conditions_are_never_wrong() {
    let mut found = [0; 3];
    for seed in seeds(12) {
        let mut generator = Generator::new(seed);
        let policy = generator.policy_of_short_rules(40);
        let mut checked = check(&policy);
        checked.lint();
        let [dead, constant] = ["never_fires", "always_fires"].map(|code| rules_with(&checked, code));
        let is_unreachable = warnings(&checked, "unreachable_screen").next().is_some();
        found = [found[0] + dead.len(), found[1] + constant.len(), found[2] + usize::from(is_unreachable)];
        // Only the rules in question are run, which keeps this quick.
        let rules = dead.iter().chain(&constant).copied().cloned().collect();
        let program = Program { rules, ..checked.program().unwrap().clone() };
        for _ in 0..8 {
            let trace = generator.trace();
            let mut run = Run::new(&program, &trace);
            for step in &trace.steps {
                let Some(ruling) = run.step(step) else { continue };
                let fires = |rule: &Rule| ruling.answer.fired.contains(&rule.declared.name);
                let misses = |rule: &Rule| was_asked(rule, step, &ruling) && !fires(rule);
                let wrong = dead.iter().find(|rule| fires(rule)).or(constant.iter().find(|rule| misses(rule)));
                assert_eq!(wrong.map(|rule| &rule.declared.name), None, "seed {seed}, {step:?}\n{policy}");
                assert!(!is_unreachable || ruling.answer.screens.is_empty(), "seed {seed}\n{policy}");
            }
        }
    }
    assert!(found[0] > 50 && found[1] > 5 && found[2] > 0, "{found:?}");
}

/// A text in which a keyword is found, with something for each gap and each wildcard.
fn text_with(generator: &mut Generator, keyword: &str) -> String {
    let fill = |generator: &mut Generator, piece: &str| match piece {
        "..." => (0..generator.0.usize(..4)).map(|_| generator.pick(WORDS)).collect::<Vec<_>>().join(" "),
        _ => {
            let start = if piece.starts_with('*') { generator.pick(&["", "re"]) } else { "" };
            let end = if piece.ends_with('*') { generator.pick(&["", "load"]) } else { "" };
            format!("{start}{}{end}", piece.trim_matches('*'))
        }
    };
    keyword.split(' ').map(|piece| fill(generator, piece)).collect::<Vec<_>>().join(" ")
}

/// Texts that could tell a set from the same without `entry`.
fn texts_for(generator: &mut Generator, program: &Program, kind: SetKind, entry: &str) -> Vec<String> {
    let fixed = match kind {
        SetKind::Ids => IDS,
        SetKind::Apps => APPS,
        SetKind::Sites => ADDRESSES,
        SetKind::Keywords => {
            let others: Vec<_> =
                program.sets.iter().filter(|set| set.kind == kind).flat_map(|set| &set.entries).collect();
            let text = |_| {
                let other = &generator.0.choice(&others).unwrap().text;
                let parts = [vec![entry], vec![other, entry], vec![entry, other]];
                text_with(&mut Generator::new(generator.0.u64(..)), &generator.0.choice(parts).unwrap().join(" "))
            };
            return (0..12).map(text).collect();
        }
    };
    fixed.iter().map(|text| text.to_string()).collect()
}

#[test]
fn an_entry_that_a_lint_calls_needless_changes_no_match() {
    const CODES: [&str; 4] = ["duplicate_entry", "covered_entry", "cancelled_entry", "useless_exception"];
    let mut found = BTreeMap::<_, usize>::new();
    for seed in seeds(25) {
        let mut generator = Generator::new(seed);
        let policy = generator.policy(1);
        let mut checked = check(&policy);
        checked.lint();
        let program = checked.program().unwrap();
        // `is` counts only where the policy uses it.
        let mut uses: Vec<_> = (0..program.sets.len()).map(|set| (set, false)).collect();
        uses.extend(program.exprs.iter().filter_map(|expr| match expr.kind {
            ExprKind::Match { whole: true, against: Against::Set(set), .. } => Some((set, true)),
            _ => None,
        }));
        uses.retain(|(set, _)| !program.sets[*set].declared.name.is_empty());
        for (code, span) in CODES.into_iter().flat_map(|code| warnings(&checked, code).map(move |span| (code, span))) {
            let mut entries =
                program.sets.iter().flat_map(|set| set.entries.iter().map(move |entry| (set.kind, entry)));
            let (kind, entry) = entries.find(|(_, entry)| entry.span == span).unwrap();
            let mut without = program.clone();
            without.sets.iter_mut().for_each(|set| set.entries.retain(|entry| entry.span != span));
            for text in texts_for(&mut generator, program, kind, &entry.text) {
                let locales: &[&str] = if generator.one_in(2) { &["fr", "de"] } else { &[] };
                for &(set, whole) in uses.iter().filter(|(set, _)| program.sets[*set].kind == kind) {
                    let [before, after] = [program, &without]
                        .map(|program| Matching { program, locales }.in_set(set, &text, false, whole));
                    assert_eq!(before, after, "seed {seed}: {code} on {:?}, in {text:?}\n{policy}", entry.text);
                }
            }
            *found.entry(code).or_default() += 1;
        }
    }
    assert!(CODES.iter().all(|code| found.get(code).is_some_and(|count| *count > 5)), "{found:?}");
}
