//! Lints: what each reports, what it leaves alone, its fix, and allowing it in place.

use std::collections::BTreeMap;

use policyc::lints::LINTS;
use policyc::runtime::Verdict;
use policyc::{Checked, Diagnostic};

use crate::check::generate::{Dice, POLICY, Trace, cases};

const HEADER: &str = "policy test fallback block\n";

fn lint_files(files: &[(&str, &str)]) -> Checked {
    let sources: BTreeMap<_, _> = files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
    let mut checked = policyc::check(files[0].0, &sources);
    assert!(!checked.has_errors(), "{}\n{}", files[0].1, drawn(&checked));
    checked.lint();
    checked
}

fn lint(body: &str) -> Checked {
    lint_files(&[("test.policy", &format!("{HEADER}{body}"))])
}

fn codes(checked: &Checked) -> Vec<&str> {
    checked.diagnostics().iter().map(|found| found.code).collect()
}

fn drawn(checked: &Checked) -> String {
    checked.diagnostics().iter().map(|found| checked.render(found, false)).collect()
}

/// The file that the warning is in, with its fix applied.
fn fixed(checked: &Checked, warning: &Diagnostic) -> Option<String> {
    let mut text = checked.files()[warning.span.file].text.to_string();
    let mut edits = warning.fix.clone()?.edits;
    edits.sort();
    for (span, replacement) in edits.iter().rev() {
        text.replace_range(span.start..span.end, replacement);
    }
    Some(text)
}

#[test]
fn each_page_shows_what_it_says() {
    let mut report = String::new();
    for page in LINTS {
        let checked = lint(page.example);
        let warning = checked.diagnostics().iter().find(|found| found.code == page.name).expect(page.name);
        // Line numbers in shipped files move with their word lists.
        let mut shown = warning.clone();
        shown.notes.retain(|(span, _)| span.file == 0);
        report += &checked.render(&shown, false);
        if let Some(text) = fixed(&checked, warning) {
            // Taking out an example's only declaration leaves an empty file.
            let left = lint_files(&[("test.policy", &text)]);
            let left = codes(&left).into_iter().filter(|code| *code != "empty_policy").count();
            assert!(left < checked.diagnostics().len(), "{text}");
            report += &format!("fixed:\n{}\n\n", &text[HEADER.len()..]);
        }
        assert_eq!(drawn(&lint(page.mended)), "");
        assert!(include_str!("../../docs/lints.md").contains(&format!("| `{}` |", page.name)), "{}", page.name);
    }
    insta::assert_snapshot!(report);
}

#[test]
fn dead_and_constant_conditions_are_found() {
    let declarations = "export let read = limit > 0 and any field\nsetting limit = 3\nelement field { editable }\n";
    for (events, clauses, expected) in [
        ("screen", "when any field, unless any field", Some("never_fires")),
        ("screen", "when any (clickable and not clickable)", Some("never_fires")),
        ("screen", r#"when app is "com.a" and app is ["com.b", "org.*"]"#, Some("never_fires")),
        ("screen", "when clock > 22:00 and clock < 06:00", Some("never_fires")),
        ("screen", "when any (area > 100)", Some("never_fires")),
        ("screen", "when limit > limit", Some("never_fires")),
        ("screen", "when (limit == 1 or limit == 2) and limit != 1 and limit != 2", Some("never_fires")),
        ("tap", "when risk(target) >= high", Some("never_fires")),
        ("tap, swipe", "when event is back", Some("never_fires")),
        ("screen", "when clock > 06:00 or clock < 22:00", Some("always_fires")),
        ("screen", "when any field or not any field", Some("always_fires")),
        ("screen", "when count field >= 0", Some("always_fires")),
        ("screen", "when clock > 22:00 or clock < 06:00", None),
        ("screen", "when limit > 5", None),
        ("screen", "when any clickable and any (not clickable)", None),
        ("screen", "when any (clickable and inside (not clickable))", None),
        ("screen", r#"when app is "com.a.*" and app is "*.b""#, None),
        ("screen", "when limit >= 2 and limit <= 2", None),
        ("action", "when event is back", None),
        ("tap", "when amount(target) > unlimited", Some("never_fires")),
        ("tap", "when amount(target) > 20 EUR, when amount(target) <= 10 EUR", Some("never_fires")),
        ("tap", "when exceeds(amount(target), 20 EUR), unless amount(target) > 20 EUR", Some("never_fires")),
        ("tap", "when amount(target) > 20 EUR, when amount(target) <= 10 USD", None),
        ("tap", "when amount(target) > amount(target)", None),
        ("action", "when not (event is action)", None),
        ("tap, back", "when not (event is action)", Some("never_fires")),
    ] {
        let checked = lint(&format!("{declarations}rule r on {events} {{ {clauses}, warn }}"));
        assert_eq!(codes(&checked), Vec::from_iter(expected), "{clauses}");
    }
}

#[test]
fn entries_are_compared_as_they_match() {
    for (kind, entries, expected) in [
        ("keywords", r#""Café", "cafe""#, Some("duplicate_entry")),
        ("keywords", r#""删除", "删除全部""#, Some("covered_entry")),
        ("keywords", r#""*löschen", "Endlöschen""#, Some("covered_entry")),
        ("keywords", r#""add ... cart", "add to my cart""#, Some("covered_entry")),
        ("keywords", r#""add ... cart", "add one two three four cart""#, None),
        ("keywords", r#""add cart", "add ... cart""#, Some("covered_entry")),
        ("keywords", r#""pay", "payment", "repay""#, None),
        ("keywords", r#""clear", "clear ... history", except "clear ... search""#, None),
        ("keywords", r#""clear search", except "clear ... search""#, Some("cancelled_entry")),
        ("keywords", r#""clear", "clear my search", except "clear ... search""#, None),
        ("keywords", r#""filters", "reset", except "reset ... filter*""#, None),
        ("keywords", r#""filters", except "air filter*""#, None),
        ("keywords", r#""删除", except "已删除""#, None),
        ("keywords", r#""pay now", except "pay""#, Some("useless_exception")),
        ("keywords", r#""add ... cart", except "add 删除全部 cart""#, None),
        ("keywords", r#""add ... payload", except "add ... pay*""#, None),
        ("keywords", r#""add ... pay*", "add ... payload", except "add pay""#, None),
        ("keywords", r#""SMS-код", "удалить""#, None),
        ("keywords", "\"уд\u{61}лить\"", Some("lookalike_character")),
        ("keywords", "\"می\u{200C}خرم\", \"❤\u{FE0F}\"", None),
        ("ids", r#""pay_*", "com.a:id/pay_now""#, Some("covered_entry")),
        ("ids", r#""com.a:id/pay", "com.b:id/pay""#, None),
        ("ids", r#""pay_*", except "*_later""#, None),
        ("ids", r#""pay_*", except "buy_*""#, Some("useless_exception")),
        ("ids", r#""*:id/ok", "ok*""#, Some("covered_entry")),
        ("ids", r#""*:id/ok*", "ok""#, None),
        ("ids", r#""pay_.*""#, Some("malformed_id")),
        ("apps", r#""com.a.*", "com.a.b", "android""#, None),
        ("apps", r#""WhatsApp""#, Some("malformed_package")),
        ("apps", r#""com.8-ball.Game""#, None),
        ("apps", r#""com.a.b", except "com.a.*""#, Some("cancelled_entry")),
    ] {
        let checked = lint(&format!("{kind} s: high {{ {entries} }}"));
        assert_eq!(codes(&checked), Vec::from_iter(expected), "{entries}");
    }
    let sites = |entries| lint(&format!("sites s {{ {entries} }}\nrule r on open {{ when argument is s, block }}"));
    assert_eq!(codes(&sites(r#""*.bank.com", "bank.com/pay""#)), ["covered_entry"]);
    assert_eq!(codes(&sites(r#""bank.com", "WWW.Bank.com""#)), ["duplicate_entry"]);
    assert!(codes(&sites(r#""*.bank.com", "mybank.com", except "bank.com/help*""#)).is_empty());
    assert!(codes(&lint(r#"export element yes { label is ["yes", "yes please"] }"#)).is_empty());
}

#[test]
fn a_test_needs_an_assertion_and_a_title_of_its_own() {
    for (tests, expected) in [
        (r#"test "a" { }"#, Some("test_asserts_nothing")),
        (r#"test "a" { repeat 2 { back } }"#, Some("test_asserts_nothing")),
        (r#"test "a" { repeat 2 { back => allow } }"#, None),
        (r#"test "a" { expect here.visits == 0 }"#, None),
        ("test \"a\" { back => allow }\ntest \"a \" { home => allow }", Some("duplicate_title")),
    ] {
        assert_eq!(codes(&lint(tests)), Vec::from_iter(expected), "{tests}");
    }
    let test = r#"test "a" { back => allow }"#;
    assert_eq!(drawn(&lint_files(&[("a.policy", &format!("use b\n{test}")), ("b.policy", test)])), "");
}

#[test]
fn removing_an_exception_never_turns_another_into_a_keyword() {
    for (before, after) in [
        ("except \"x\"\n  \"pay later\"\n}", "except \"pay later\"\n}"),
        ("except \"x\", \"pay later\"\n}", "except \"pay later\"\n}"),
        ("except \"pay later\", \"x\"\n}", "except \"pay later\"\n}"),
        ("except \"x\"\n  except \"pay later\"\n}", "except \"pay later\"\n}"),
    ] {
        let start = "keywords s: high {\n  \"pay\"\n  ";
        let checked = lint(&format!("{start}{before}"));
        assert_eq!(fixed(&checked, &checked.diagnostics()[0]).unwrap(), format!("{HEADER}{start}{after}"));
    }
}

#[test]
fn a_comment_allows_a_lint_on_its_line_or_declaration_only() {
    let checked = lint(
        r#"// allow(duplicate_entry, unused_name): all of it
/// Documented.
keywords a {
  "one"
  "one"
}
keywords b: high {
  "two", "two" // allow(duplicate_entry): this line
  // allow(duplicate_entry): the next line
  "two"
  "TWO" // allow(covered_entry): another lint
  "// allow(duplicate_entry)", "Two"
}"#,
    );
    let text = &checked.files()[0].text;
    let reported: Vec<_> = checked.diagnostics().iter().map(|found| &text[found.span.start..found.span.end]).collect();
    assert_eq!(reported, ["\"TWO\"", "\"Two\""]);
}

#[test]
fn libraries_and_packs_are_linted_but_not_what_is_shipped() {
    let checked = lint_files(&[
        (
            "test.policy",
            "policy test fallback block\nuse std.crawler_pro\nuse words\nextend scroll_limit { unless true }\nextend delete_item { \"Delete\", except \"purge\" }\nkeywords raised: critical { \"send\" }",
        ),
        (
            "words.policy",
            "keywords public { \"a\" }\nkeywords _private { \"b\" }\nkeywords refunds: high { \"refund\" }",
        ),
        (
            "locales/fr.toml",
            "[keywords.refunds]\nwords = [\n  \"rembourser\",\n  \"Rembourser\",\n]\n# allow(useless_exception): kept\nexcept = [\n  \"autre\",\n]\n",
        ),
    ]);
    let file = |found: &Diagnostic| checked.files()[found.span.file].name.as_str();
    let found: Vec<_> = checked.diagnostics().iter().map(|found| (file(found), found.code)).collect();
    let expected = [
        ("test.policy", "never_fires"),
        ("test.policy", "duplicate_entry"),
        ("words.policy", "unused_name"),
        ("locales/fr.toml", "duplicate_entry"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_shipped_policies_and_packs_are_clean() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/policies")).unwrap();
    let names = folder.filter_map(|entry| Some(entry.ok()?.file_name().to_str()?.strip_suffix(".policy")?.to_owned()));
    let names: Vec<_> = names.collect();
    assert!(names.len() >= 5);
    for name in names {
        assert_eq!(drawn(&lint_files(&[(&format!("std.{name}"), "")])), "");
    }
}

#[test]
fn dead_rules_never_fire_and_needless_entries_change_no_verdict() {
    let (mut dead_rules, mut removals) = (0, 0);
    for seed in 0..cases(40) {
        let dice = Dice::new(seed);
        let (text, trace) = (dice.fill(&[POLICY], 2), Trace::new(dice.at(900)));
        let mut checked = crate::check::check(&text);
        if checked.has_errors() {
            continue;
        }
        checked.lint();
        let bundle = crate::check::bundle(&checked);
        for warning in checked.diagnostics() {
            let file = &checked.files()[warning.span.file].text;
            if warning.code == "never_fires" {
                let [verdicts, _] = trace.verdicts(&bundle, &bundle, &[]);
                let name = &file[warning.span.start..warning.span.end];
                assert!(verdicts.iter().flat_map(|verdict| verdict.fired()).all(|rule| rule != name), "{name}\n{text}");
                dead_rules += 1;
            } else if ["duplicate_entry", "covered_entry", "useless_exception"].contains(&warning.code)
                && let Some(mended) = fixed(&checked, warning)
            {
                let mended = crate::check::bundle(&crate::check::check(&text.replace(&**file, &mended)));
                let effects = |verdicts: Vec<Verdict>| verdicts.iter().map(Verdict::effect).collect::<Vec<_>>();
                let [before, after] = trace.verdicts(&bundle, &mended, &[]).map(effects);
                assert_eq!(before, after, "{}\n{text}", checked.render(warning, false));
                removals += 1;
            }
        }
    }
    assert!(dead_rules > 0 && removals > 0, "{dead_rules} {removals}");
}

#[test]
fn an_address_glob_belongs_in_a_set_of_sites() {
    assert_eq!(
        codes(&lint(r#"rule r on open { when argument is "https://bank.example/*", block }"#)),
        ["malformed_site"]
    );
    assert_eq!(drawn(&lint(r#"rule r on open { when argument is "https://bank.example/pay", block }"#)), "");
}

#[test]
fn a_file_with_nothing_in_it_is_reported_but_not_a_library() {
    for text in ["", "\u{feff}\r\n", "// later\n", "policy p fallback block", "policy p fallback block\nuse std.apps"] {
        assert_eq!(codes(&lint_files(&[("p.policy", text)])), ["empty_policy"], "{text:?}");
    }
    for text in ["use std.apps", "keywords mine { \"a\" }", "policy p fallback block\nuse std.assistant"] {
        assert_eq!(drawn(&lint_files(&[("p.policy", text)])), "");
    }
}

#[test]
fn lists_of_apps_and_sites_are_linted_as_sets_are() {
    let library = "setting shops: apps = [\"com.a.*\"]\ninput places: sites = [\"bank.com\", \"https://b.com\"]";
    let checked = lint_files(&[("a.policy", "use b\nset shops = [\"com.b\", \"WhatsApp\"]"), ("b.policy", library)]);
    assert_eq!(codes(&checked), ["malformed_package", "malformed_site"]);
}
