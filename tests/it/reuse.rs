//! A guard keeps matches between captures and results between questions. Neither may show in a verdict.

use std::collections::BTreeMap;

use policyc::runtime::*;

pub fn guard(source: &str) -> Guard {
    let mut files = BTreeMap::from([("a.policy".to_string(), format!("policy a fallback confirm\n{source}"))]);
    let pack = ("locales/vi.toml".to_string(), "[keywords.words]\nlocal_words = [\"mua\"]\n".to_string());
    files.extend(source.contains("keywords words").then_some(pack));
    let checked = policyc::check("a.policy", &files);
    let bytes =
        checked.build(&Default::default()).unwrap_or_else(|errors| panic!("{}", checked.render(&errors[0], false)));
    Guard::new(&Bundle::load(bytes).unwrap())
}

/// A column of buttons, each with a text and an id.
pub fn buttons(rows: &[(impl AsRef<str>, &str)]) -> Screen {
    let mut builder = Screen::builder("com.example");
    builder.open(&NodeSpec::new(Bounds::new(0, 0, 1000, 100 * rows.len() as i32)));
    for ((text, id), row) in rows.iter().zip(0..) {
        let mut node = NodeSpec::new(Bounds::new(0, 100 * row, 1000, 100 * row + 100));
        (node.text, node.id) = (text.as_ref(), id);
        node.set(Flag::Clickable, true);
        builder.open(&node);
        builder.close();
    }
    builder.finish()
}

fn blocked(guard: &Guard) -> Vec<bool> {
    guard.scan(0).controls.iter().map(|control| control.verdict.effect() == Effect::Block).collect()
}

const WORDS: &str = r#"keywords words { "pay" }
rule r on tap { when target is (text has words or id has words), block }"#;

#[test]
fn one_string_is_matched_apart_as_a_text_and_as_an_id() {
    let mut guard = guard(WORDS);
    guard.observe(&buttons(&[("payNow", ""), ("Go", "payNow"), ("payNow", "")]), 0);
    assert_eq!(blocked(&guard), [false, true, false]);
}

#[test]
fn a_text_is_matched_again_under_other_locales() {
    let (mut guard, screen) = (guard(WORDS), buttons(&[("mua", "")]));
    for (locale, is_blocked) in [("en", false), ("vi", true), ("en", false)] {
        guard.set_locales(&[locale]);
        guard.observe(&screen, 0);
        assert_eq!(blocked(&guard), [is_blocked], "{locale}");
    }
}

#[test]
fn more_texts_than_are_kept_are_all_judged() {
    let (mut guard, mut rng) = (guard(WORDS), fastrand::Rng::with_seed(19));
    for _ in 0..40 {
        let text = |_| {
            let filler = "x ".repeat([0, 0, 0, 40, 3000][rng.usize(..5)] * usize::from(rng.u8(..8) == 0));
            format!("{filler}{} {}", ["Pay", "Payload", "Open"][rng.usize(..3)], rng.u32(..400))
        };
        let rows: Vec<_> = (0..70).map(text).map(|text| (text, "")).collect();
        guard.observe(&buttons(&rows), 0);
        assert_eq!(blocked(&guard), rows.iter().map(|(text, _)| text.contains("Pay ")).collect::<Vec<_>>());
    }
}

#[test]
fn a_result_that_was_never_asked_for_is_not_taken_from_the_last_capture() {
    let mut guard = guard(
        r#"keywords words { "pay" }
pattern price { /\d/ }
rule r on tap { when target is (text has words) and any (text has price), block }"#,
    );
    for (rows, is_blocked) in
        [(["Pay", "5"], true), (["Pay", "five"], false), (["Go", "5"], false), (["Pay", "6"], true)]
    {
        guard.observe(&buttons(&rows.map(|text| (text, ""))), 0);
        assert_eq!(blocked(&guard), [is_blocked, false], "{rows:?}");
    }
}
