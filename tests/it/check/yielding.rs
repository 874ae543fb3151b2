//! A name that the language or a shipped file has gained since the first release yields to a user's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use policyc::ast::{Item, ItemKind, SetKind};
use policyc::built_ins::BUILT_INS;

use super::{check, project_files, report};

const RELEASED: &str = include_str!("../../../src/check/released.txt");

static SHIPPED: LazyLock<BTreeMap<String, Vec<Item>>> = LazyLock::new(|| {
    let files = project_files("policies", ".policy").into_iter();
    files.map(|(stem, text)| (format!("std.{stem}"), policyc::parse(0, &text).0.items)).collect()
});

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
    let (mut pending, mut seen) = (vec![file.to_owned()], BTreeSet::new());
    while let Some(next) = pending.pop() {
        for item in SHIPPED[&next].iter().filter(|_| !seen.contains(&next)) {
            match &item.kind {
                ItemKind::Use(path) => pending.push(format!("std.{}", path.value[1].value)),
                ItemKind::Rule(rule) => rules.push(rule.name.value.clone()),
                other => values.extend(other.name().map(|name| name.value.clone())),
            }
        }
        seen.insert(next);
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
    // Files that have grown, and one that is wholly new.
    for stem in ["assistant", "crawler_pro", "human_checks"] {
        let (values, rules) = gained(&format!("std.{stem}"));
        assert!(!values.is_empty());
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
        let checked = check(&text);
        let program = checked.program().unwrap();
        let declared = program.values.iter().map(|it| &it.declared).chain(program.rules.iter().map(|it| &it.declared));
        let mine = declared.filter(|it| checked.files()[it.span.file].name == "mine.policy").map(|it| &it.name);
        assert!(mine.eq(values.iter().chain(&rules)), "hosts must know the user's by their plain names");
    }
}

#[test]
fn a_pack_keeps_its_words_for_the_neighbour_that_they_were_written_for() {
    let is_set = |name: &String| {
        SHIPPED.values().flatten().any(
            |it| matches!(&it.kind, ItemKind::Set(set) if set.name.value == *name && set.kind == SetKind::Keywords),
        )
    };
    let name = gained("std.danger").0.into_iter().find(is_set).unwrap();
    let has_the_word = |neighbour: &str| {
        let pack = format!("[keywords.{name}]\nwords = [\"zèbre\"]");
        let checked = check(&format!("use std.danger\n--- other.policy\n{neighbour}\n--- locales/fr.toml\n{pack}"));
        checked.program().unwrap().sets.iter().flat_map(|set| &set.entries).any(|entry| entry.text == "zèbre")
    };
    assert!(has_the_word(""));
    assert!(!has_the_word(&format!("keywords {name} {{ \"zebra\" }}")));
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
