//! `let`s and elements with parameters.

use policyc::BuildOptions;

use super::meaning::holds_on_tap;
use super::{bundle, check, report};

const LIBRARY: &str = "--- lib.policy
element says(phrases: keywords) { label is phrases or id has phrases }
let crowded(kind: element, most: number) = count kind > most
let _floor = 2
let raised(n: number) = n + _floor";

#[test]
fn a_call_builds_the_same_bundle_as_its_body_written_out() {
    let build = |condition: &str| {
        let text = format!("use lib\nkeywords k {{ \"pay\" }}\nrule r on tap {{ when {condition}, warn }}\n{LIBRARY}");
        check(&text).build(&BuildOptions::default()).unwrap()
    };
    assert_eq!(build("target is says(k)"), build("target is (label is k or id has k)"));
    assert_ne!(build("target is says(k)"), build("target is (label is k)"));
}

#[test]
fn a_body_reads_the_names_of_its_own_file_and_an_argument_those_of_the_caller() {
    let files = format!("use lib\nlet _floor = 10\nlet n = 100\n{LIBRARY}");
    assert!(holds_on_tap("raised(_floor) == 12 and lib.raised(raised(n)) == 104", &files));
    assert!(holds_on_tap("crowded(says(\"pay\"), 0) and not crowded(says([\"pay\", \"buy\"]), 1)", &files));
}

#[test]
fn strings_match_as_the_parameters_kind_of_set() {
    let lets = "let in_apps(which: apps) = app has which\nlet in_words(which: keywords) = app has which";
    assert!(holds_on_tap("in_apps(\"com.S*\") and not in_apps(\"shop\") and in_words(\"shop\")", lets));
}

#[test]
fn texts_patterns_and_elements_are_arguments() {
    let lets = "let within_list(what: text, list: texts) = what is list\nsetting names = [\"Rembourser\"]
        pattern verb { /er$/ }\nlet fits(kind: element, shape: pattern) = kind.text has shape
        element anywhere(on: bool) { on }\nlet day_is(day: weekday) = weekday is day";
    assert!(holds_on_tap("within_list(target.label, names) and not within_list(app, [\"a\", \"b\"])", lets));
    assert!(holds_on_tap("fits(target, verb) and any anywhere(true) and day_is(thursday)", lets));
}

#[test]
fn only_parameters_hide_a_built_in_function() {
    assert!(holds_on_tap("max(1, max) == 3 and min(5) == 6", "let max = 3\nlet min(n: number) = n + 1"));
}

#[test]
fn a_declaration_that_nobody_calls_leaves_no_trace() {
    let rule = "rule r on tap { when risk(target) >= low, warn }\n";
    let idle = "let f(a: keywords, b: element, c: texts, d: pattern) = risk(b, a) > risk(target, b) or any (hidden_text has c) or c has d";
    let build = |text: &str| check(text).build(&BuildOptions::default()).unwrap();
    assert_eq!(build(&format!("{rule}{idle}")), build(rule));
}

#[test]
fn calls_that_multiply_or_nest_too_far_are_refused() {
    let chain = |length: usize, step: &str| {
        let steps =
            (0..length).map(|n| format!("let f{}(x: number) = {}\n", n + 1, step.replace('@', &format!("f{n}"))));
        format!("let f0(x: number) = x\n{}export let result = f{length}(1)", steps.collect::<String>())
    };
    let refusal = report(&check(&chain(60, "@(x + 1) + @(x + 2)")));
    assert!(refusal.contains("limit of 250,000 operations") && refusal.contains("f60(1)"), "{refusal}");
    assert_eq!(refusal.matches("error[").count(), 1);
    assert!(report(&check(&chain(5000, "@(x)"))).contains("limit of 256 levels"));
    bundle(&check(&chain(10, "@(x + 1) + @(x + 2)")));
    bundle(&check(&chain(250, "@(x)")));
}

#[test]
fn locks_see_through_calls() {
    let locked = format!(
        "--- base.policy\nuse lib\nsetting most = 3\nkeywords k {{ \"pay\" }}
        rule r on tap {{ when crowded(says(k), most), block }}\nlock all\n{LIBRARY}"
    );
    let is_refused = |change: &str| report(&check(&format!("use base\n{change}\n{locked}"))).contains("locked");
    assert!(is_refused("set most = 4") && is_refused("extend k { except \"pay later\" }"));
    assert!(!is_refused("set most = 2") && !is_refused("extend k { \"buy\" }"));
}

#[test]
fn the_formatter_spaces_parameters_as_it_does_arguments() {
    let formatted = policyc::format("let crowded ( kind :element,most : number )=count kind>most\n").unwrap();
    assert_eq!(formatted, "let crowded(kind: element, most: number) = count kind > most\n");
}
