//! Imports, names, types, packs and locks.

pub mod generate;
mod limits;
mod locks;
mod meaning;
mod parameters;
mod yielding;

use std::collections::BTreeMap;
use std::fs;

use policyc::runtime::Bundle;
use policyc::{BuildOptions, Checked};

/// Files in one text: each starts at a line `--- PATH`, and what comes before those is `main.policy`.
pub fn files(text: &str) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut path = "main.policy";
    for line in text.lines() {
        match line.strip_prefix("--- ") {
            Some(next) => path = next,
            None => files.entry(path.to_owned()).or_insert_with(String::new).extend([line, "\n"]),
        }
    }
    files
}

pub fn check(text: &str) -> Checked {
    policyc::check("main.policy", &files(text))
}

pub fn report(checked: &Checked) -> String {
    checked.diagnostics().iter().map(|found| checked.render(found, false)).collect()
}

pub fn bundle(checked: &Checked) -> Bundle {
    assert!(!checked.has_errors(), "{}", report(checked));
    Bundle::load(checked.build(&BuildOptions::default()).unwrap()).unwrap()
}

/// The names and texts of the files of one extension in a folder of the project.
fn project_files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        let stem = entry.file_name().to_str()?.strip_suffix(extension)?.to_owned();
        Some((stem, fs::read_to_string(entry.path()).unwrap()))
    };
    entries.filter_map(read).collect()
}

#[test]
fn errors_have_a_place_a_cause_and_a_remedy() {
    insta::glob!("check/cases/*.in", |path| {
        let text = fs::read_to_string(path).unwrap();
        let checked = check(&text);
        assert!(checked.has_errors() && checked.program().is_none());
        assert!(checked.diagnostics().iter().all(|found| !found.help.is_empty()));
        insta::with_settings!({snapshot_path => "check/cases", prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!("errors", format!("{text}\n=== diagnostics ===\n{}", report(&checked)));
        });
    });
}

#[test]
fn suggested_fixes_mend_a_policy() {
    let mut text = "use std.danger\nkeywords refunds: hihg { refund }\n\
                    rule ask on tpa { when stak >= high or target.lable has refunds or direction is donw, confirm }\n"
        .to_owned();
    let checked = check(&text);
    for (span, replacement) in checked.diagnostics().iter().rev().flat_map(|found| &found.fix.as_ref().unwrap().edits) {
        text.replace_range(span.start..span.end, replacement);
    }
    assert_eq!(checked.diagnostics().len(), 6);
    assert_eq!(report(&check(&text)), "");
}

#[test]
fn shipped_policies_have_no_errors() {
    for (stem, _) in project_files("policies", ".policy") {
        bundle(&policyc::check(&format!("std.{stem}"), &BTreeMap::new()));
    }
}

/// A shipped pack's unknown names are passed over in silence, but a user's are reported.
#[test]
fn shipped_packs_name_only_real_sets_and_rules() {
    let policies = project_files("policies", ".policy");
    let unlocked = policies.iter().filter(|(_, text)| !text.contains("\nlock "));
    let mut text: String = unlocked.map(|(stem, _)| format!("use std.{stem}\n")).collect();
    for (tag, pack) in project_files("locales", ".toml") {
        text += &format!("--- locales/{tag}.toml\n{pack}\n# Not an exact copy, so it is read as the user's.\n");
    }
    assert_eq!(report(&check(&text)), "");
    assert!(report(&check(&format!("{text}[keywords.no_such_set]\n"))).contains("unknown_set"));
}

#[test]
fn control_characters_in_a_policy_do_not_reach_the_terminal() {
    let checked = check("keywords k { \"\u{1b}[2J\u{202e}\", nothing }");
    for color in [false, true] {
        let drawn: String = checked.diagnostics().iter().map(|found| checked.render(found, color)).collect();
        assert!(drawn.contains("[2J") && !drawn.contains("\u{1b}[2J") && !drawn.contains('\u{202e}'), "{drawn:?}");
    }
}
