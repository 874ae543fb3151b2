//! `policyc diff`.

use std::fs;
use std::path::Path;
use std::process::Command;

use policyc::diff::{Diff, Status};

use crate::check::generate::{Dice, POLICY, Trace, cases, first_miss};
use crate::check::{bundle, check, files};

/// Runs the command on the files in `text`, and gives its status and output.
fn diff(text: &str, arguments: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files(text) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_policyc"));
    let output = command.current_dir(&folder).arg("diff").args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn changes_are_told_in_plain_words() {
    insta::glob!("diff/*.in", |path| {
        let text = fs::read_to_string(path).unwrap();
        let screens: &[_] = if text.contains("--- screens/") { &["--screens", "screens"] } else { &[] };
        let [forwards, backwards] = [["old.policy", "new.policy"], ["new.policy", "old.policy"]].map(|versions| {
            let (status, output) = diff(&text, &[&versions, screens].concat());
            format!("=== {} exits {status} ===\n{output}", versions.join(" to "))
        });
        insta::with_settings!({snapshot_path => "diff", prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!("report", format!("{text}\n{forwards}\n{backwards}"));
        });
    });
}

#[test]
fn json_has_rules_and_controls() {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/diff/screens.in")).unwrap();
    let (status, output) = diff(&text, &["old.policy", "new.policy", "--screens", "screens", "--format", "json"]);
    let json: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &json["status"], &json["rules"][0]["name"]), (1, &"looser".into(), &"ask".into()));
    let change = &json["screens"]["changes"][0];
    assert_eq!(
        [&change["target"]["label"], &change["old"]["effect"], &change["new"]["effect"]],
        ["Refund", "confirm", "allow"]
    );
}

#[test]
fn a_shipped_policy_is_not_looser_than_itself_or_with_more_words() {
    for name in ["std.assistant", "std.crawler", "std.focus", "std.sentinel"] {
        assert_eq!(diff("", &[name, name]).0, 0, "{name}");
    }
    let more =
        "use std.crawler\nextend destructive { \"obliterate\" }\nids wires: high { \"wire_*\" }\nset max_scrolls = 3";
    assert_eq!(diff(more, &["std.crawler", "main.policy"]).0, 0);
    assert_eq!(diff(more, &["main.policy", "std.crawler"]).0, 1);
}

/// The status from the first text to the second. Each may be several files.
fn status(old: &str, new: &str) -> Status {
    Diff::between(&check(old), &check(new)).unwrap().status()
}

#[test]
fn entries_are_compared_as_they_match() {
    let words = |entries: &str| {
        format!("keywords k: high {{ {entries} }}\nrule r on tap {{ when risk(target) >= high, block }}")
    };
    let sites = |entries: &str| format!("sites s {{ {entries} }}\nrule r on open {{ when argument is s, block }}");
    let inline = |entries: &str| format!("rule r on tap {{ unless target.label is [{entries}], block }}");
    let list =
        |entries: &str| format!("setting names = [{entries}]\nrule r on tap {{ when target.label has names, block }}");
    let apps = |entries: &str| format!("setting names = [{entries}]\nrule r on tap {{ when app is names, block }}");
    let pack = |entries: &str| {
        format!("{}\n--- locales/vi.toml\naccents = \"required\"\n[keywords.k]\nwords = [{entries}]", words(""))
    };
    type Source<'a> = &'a dyn Fn(&str) -> String;
    let cases: [(Source<'_>, _, _, _); 12] = [
        (&words, r#""Café", "ＰＡＹ  now", "sign_out""#, r#""cafe", "pay now", "Sign-Out""#, Status::NotLooser),
        (&words, r#""add … cart", except "ADD to cart""#, r#""Add ... cart", except "add to-cart""#, Status::NotLooser),
        (&words, r#""delete", "delet*""#, r#""delet*""#, Status::NotLooser),
        (&words, r#""delet*""#, r#""delete""#, Status::Looser),
        (&words, r#""sign out""#, r#""signout""#, Status::Looser),
        (&sites, r#""WWW.Bank.com", "a.com/pay""#, r#""bank.com", "a.com""#, Status::NotLooser),
        (&sites, r#""*.bank.com""#, r#""bank.com""#, Status::Looser),
        (&inline, r#""OK""#, r#""ok""#, Status::NotLooser),
        (&list, r#""Pay""#, r#""pay""#, Status::NotLooser),
        (&apps, r#""com.Bank""#, r#""com.bank""#, Status::Unproven),
        (&pack, r#""Bán""#, r#""bán""#, Status::NotLooser),
        (&pack, r#""bán""#, r#""bạn""#, Status::Looser),
    ];
    for (policy, old, new, expected) in cases {
        assert_eq!(status(&policy(old), &policy(new)), expected, "{old} to {new}");
    }
}

#[test]
fn a_locked_setting_may_not_become_an_input() {
    for (value, rest) in [
        ("most = 5", "counter taps = tap\nlet over = taps > most\nrule r on tap { when over, block }"),
        ("exempt = [\"com.a\"]", "rule r on tap { unless app is exempt, block }"),
        ("ask = \"Risky?\"", "rule r on tap { review above 0.5 \"{ask}\" }"),
    ] {
        let policy = |kind: &str, lock: &str| format!("{kind} {value}\n{rest}\n{lock}");
        let (old, new) = (policy("setting", "lock all"), policy("input", "lock all"));
        assert_eq!((status(&old, &new), status(&new, &old)), (Status::Looser, Status::NotLooser), "{rest}");
        assert_eq!(status(&policy("setting", ""), &policy("input", "")), Status::NotLooser, "{rest}");
    }
}

#[test]
fn an_input_that_cannot_be_compared_never_passes() {
    let text =
        "rule r on tap { block }\n--- broken.policy\nrule r on tap { when x, block }\n--- screens/a.xml\nnonsense";
    assert_eq!(diff(text, &["main.policy", "broken.policy"]).0, 1);
    assert_eq!(diff(text, &["missing.policy", "main.policy"]).0, 2);
    assert_eq!(diff(text, &["main.policy", "main.policy", "--screens", "screens"]).0, 2);
}

#[test]
fn not_looser_is_never_wrong() {
    let (mut proved_after_changes, mut witnessed) = (0, 0);
    for seed in 0..cases(20) {
        let dice = Dice::new(seed);
        let (old_text, trace) = (dice.fill(&[POLICY], 2), Trace::new(dice.at(900)));
        let old = check(&old_text);
        let old_bundle = bundle(&old);
        assert_eq!(Diff::between(&old, &check(&old_text)).unwrap().status(), Status::NotLooser, "{old_text}");
        for variant in 0..5 {
            let new_text = dice.varied(variant).fill(&[POLICY], 2);
            let new = check(&new_text);
            let versions = [(&old, &old_bundle, &old_text), (&new, &bundle(&new), &new_text)];
            for [(from, from_bundle, from_text), (to, to_bundle, to_text)] in [versions, [versions[1], versions[0]]] {
                let [before, after] = &trace.verdicts(from_bundle, to_bundle, &[]);
                let diff = Diff::between(from, to).unwrap();
                let context = || format!("seed {seed}:\n{from_text}\n=== becomes ===\n{to_text}\n{diff:#?}");
                for (rule, finding) in &diff.rules {
                    let miss = first_miss(rule, before, after);
                    if finding.status == Status::NotLooser {
                        assert_eq!(miss, None, "`{rule}`, {}", context());
                        proved_after_changes += usize::from(first_miss(rule, after, before).is_some());
                    }
                    witnessed += usize::from(miss.is_some());
                }
                for (before, after) in before.iter().zip(after).filter(|_| diff.status() == Status::NotLooser) {
                    assert!(after.effect() >= before.effect(), "{}", context());
                }
            }
        }
    }
    // Else the property would hold for want of proofs, or of traces that could refute one.
    assert!(proved_after_changes > 5 && witnessed > 10, "{proved_after_changes}, {witnessed}");
}
