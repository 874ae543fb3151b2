//! A name that the language or a shipped file has gained since the first release yields to a user's.

use std::collections::BTreeMap;

use policyc::ast::ItemKind;
use policyc::built_ins::BUILT_INS;

use super::{bundle, check, project_files, report};

const RELEASED: &str = include_str!("../../../src/check/released.txt");

/// For the built-in names (`""`) and each shipped file: its values, and its rules.
fn released() -> BTreeMap<&'static str, (Vec<&'static str>, Vec<&'static str>)> {
    let block = |text: &'static str| {
        let (file, names) = if text.starts_with("std.") { text.split_once('\n').unwrap() } else { ("", text) };
        let (values, rules) = names.split_once("rules:").unwrap_or((names, ""));
        (file, (values.split_whitespace().collect(), rules.split_whitespace().collect()))
    };
    RELEASED.split("\n\n").skip(1).map(block).collect()
}

fn warnings(text: &str, code: &str) -> Vec<String> {
    let mut checked = check(text);
    assert!(!checked.has_errors(), "{}", report(&checked));
    checked.lint();
    checked.diagnostics().iter().filter(|found| found.code == code).map(|found| found.message.clone()).collect()
}

/// The public values and rules that a shipped file brings now, and did not then.
fn gained(file: &str) -> (Vec<String>, Vec<String>) {
    let (old_values, old_rules) = released().remove(file).unwrap_or_default();
    let (mut values, mut rules) = (Vec::new(), Vec::new());
    let checked = policyc::check(file, &BTreeMap::new());
    let policies = checked.files().iter().filter(|source| !source.name.ends_with(".toml"));
    for item in policies.flat_map(|source| policyc::parse(0, &source.text).0.items) {
        match item.kind {
            ItemKind::Rule(rule) => rules.push(rule.name.value),
            other => values.extend(other.name().map(|name| name.value.clone())),
        }
    }
    for (names, old) in [(&mut values, old_values), (&mut rules, old_rules)] {
        names.retain(|name| !name.starts_with('_') && !old.contains(&name.as_str()));
        names.sort();
        names.dedup();
    }
    (values, rules)
}

#[test]
fn every_released_name_is_still_there() {
    for (file, (values, rules)) in released().into_iter().skip(1) {
        let is_public = |name: &&&str| !name.starts_with('_');
        let values = values.iter().filter(is_public).map(|name| format!("let _{name} = {name}\n"));
        let rules = rules.iter().filter(is_public).map(|name| format!("lock {name}\n"));
        assert_eq!(report(&check(&format!("use {file}\n{}", values.chain(rules).collect::<String>()))), "");
    }
}

#[test]
fn every_gained_name_yields_to_an_imported_one() {
    for (stem, _) in project_files("policies", ".policy") {
        let (values, rules) = gained(&format!("std.{stem}"));
        if values.is_empty() && rules.is_empty() {
            continue;
        }
        let (mut main, mut library) = (format!("use std.{stem}\nuse mine\n"), format!("use std.{stem}\n"));
        for name in &values {
            main += &format!("set {name} = 2\n");
            library += &format!("setting {name} = 1\n");
        }
        for name in &rules {
            main += &format!("extend {name} {{ unless clock > 12:00 }}\n");
            library += &format!("rule {name} on home {{ warn }}\n");
        }
        let text = format!("{main}--- mine.policy\n{library}");
        assert_eq!(warnings(&text, "shadowed_name"), [""; 0]);
        let bundle = bundle(&check(&text));
        assert!(values.iter().all(|name| bundle.values().any(|value| value.name == name)), "std.{stem}");
        assert!(rules.iter().all(|name| bundle.rules().any(|rule| rule.name == name)), "std.{stem}");
    }
}

#[test]
fn a_released_name_still_clashes() {
    let files = "use std.danger\nuse mine\nlet x = stake\n--- mine.policy\nlet stake = 1";
    assert!(report(&check(files)).contains("ambiguous_name"));
    assert_eq!(warnings("use std.danger\nlet stake = 1\nlet area = 2", "shadowed_name").len(), 2);
}

#[test]
fn a_gained_built_in_yields_without_a_word() {
    let old = &released()[""].0;
    let gained = BUILT_INS.iter().filter(|row| row.is_a_word() && !old.contains(&row.name));
    let text: String = gained.map(|row| format!("let {0} = 1\nlet _{0} = ({0}) + 1\n", row.name)).collect();
    assert_eq!(warnings(&text, "shadowed_name"), [""; 0]);
}

/// An import's name comes before a built-in one, so it would change what users' policies mean.
#[test]
fn no_shipped_file_gains_the_name_of_a_built_in() {
    let built_in = &released()[""].0;
    for (stem, _) in project_files("policies", ".policy") {
        let (values, _) = gained(&format!("std.{stem}"));
        assert!(!values.iter().any(|name| built_in.contains(&name.as_str())), "std.{stem}: {values:?}");
    }
}
