//! What a bundle tells a settings page.

use std::collections::BTreeMap;

use policyc::BuildOptions;
use policyc::runtime::layout::{Section, ValueKind, ValueRecord};
use policyc::runtime::{Bundle, Guard, SetError, Value};

const LIBRARY: &str = r#"
setting most = 10 offer -5 to 100
setting pause = 1m offer 0s to 5m
setting free = 3
setting bedtime = 22:00
setting careful = true
setting floor = medium
setting day = monday
setting names = ["Ada"]
counter taps = tap
rule slow on tap, long_press { when careful and taps >= most and risk(target) >= floor and target.label has names, block }
rule rest on launch { when clock >= bedtime and weekday == day and since taps > pause and taps > free, block }
"#;

fn build(source: &str, format_version: Option<u16>) -> Result<Vec<u8>, String> {
    let files = [("a.policy", format!("policy a fallback block\n{source}")), ("library.policy", LIBRARY.to_owned())];
    let mut options = BuildOptions::default();
    options.format_version = format_version;
    let checked = policyc::check("a.policy", &BTreeMap::from(files.map(|(name, text)| (name.to_owned(), text))));
    checked.build(&options).map_err(|errors| errors[0].message.clone())
}

fn ranges(source: &str) -> String {
    let bundle = Bundle::load(build(source, Some(1)).unwrap()).unwrap();
    let lines = bundle.values().map(|value| {
        let [min, max] =
            [value.min, value.max].map(|end| end.map(|end| policyc::json::value(&end)).unwrap_or_default());
        let fixed = if value.fixed { " fixed" } else { "" };
        format!("{} {min}..{max}{fixed} {}", value.name, value.choices.join(" ")).trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_range_comes_from_the_type_and_the_offer() {
    insta::assert_snapshot!(ranges("use library\nset pause = 10m"), @r#"
    most -5..100
    pause 0..600000
    free null..null
    bedtime 0..86340000
    careful false..true
    floor "none".."critical" none low medium high critical
    day "monday".."sunday" monday tuesday wednesday thursday friday saturday sunday
    names null..null
    "#);
}

#[test]
fn a_lock_narrows_a_range_to_what_a_guard_takes() {
    let source = "use library\nlock all";
    insta::assert_snapshot!(ranges(source), @r#"
    most -5..10
    pause 0..60000
    free null..3
    bedtime 0..79200000
    careful true..true fixed
    floor "none".."medium" none low medium
    day "monday".."monday" fixed monday
    names null..null fixed
    "#);
    let bundle = Bundle::load(build(source, None).unwrap()).unwrap();
    for value in bundle.values() {
        for end in [value.min, value.max].into_iter().flatten() {
            assert_eq!(Guard::new(&bundle).set(value.name, end), Ok(()), "{}", value.name);
        }
    }
}

#[test]
fn an_offer_must_fit_its_setting() {
    for (source, error) in [
        ("setting a = 5 offer 6 to 9", "does not hold the default"),
        ("setting a = 5 offer 9 to 1", "does not hold the default"),
        ("setting a = true offer false to true", "has no range to offer"),
        ("setting a = 5 offer 1s to 9s", "expected a number"),
        ("setting a = 5 offer 1", "`to`"),
    ] {
        let found = build(source, None).unwrap_err();
        assert!(found.contains(error), "{source}: {found}");
    }
    assert_eq!(build("setting offer = 5 offer 1 to 9\nrule r on tap { when offer > 1, block }", Some(1)).err(), None);
}

#[test]
fn own_sites_are_sites_in_format_1_until_a_policy_relies_on_them() {
    let bytes = build("use std.focus", Some(1)).unwrap();
    assert!(
        crate::wire::records::<ValueRecord>(&bytes, Section::Values).iter().all(|it| it.kind != ValueKind::Sites as u8)
    );
    let mut guard = Guard::new(&Bundle::load(bytes).unwrap());
    assert_eq!(guard.set("own_sites", Value::Text("not a site".into())), Err(SetError::WrongType("sites")));

    for reliance in ["set own_sites = [\"example.com\"]", "rule r on open { when argument is own_sites, block }"] {
        let error = build(&format!("use std.focus\n{reliance}"), Some(1)).unwrap_err();
        assert!(error.contains("needs bundle format 2"), "{reliance}: {error}");
    }
}
