//! Bundles keep to their sizes, and what is left out of them or packed changes no match.

use std::collections::BTreeMap;

use fastrand::Rng;
use policyc::BuildOptions;
use policyc::runtime::layout::{FORMAT_VERSION, PatternRecord, Section};
use policyc::runtime::{Action, Bounds, Bundle, Event, Guard, NodeSpec, Screen};

use crate::wire::records;

fn build(root: &str, source: &str, locale: Option<&str>, format: u16) -> Bundle {
    let mut options = BuildOptions::default();
    (options.locales, options.format_version) = (locale.map(|tag| vec![tag.into()]), Some(format));
    let checked = policyc::check(root, &BTreeMap::from([("a.policy".to_owned(), source.to_owned())]));
    Bundle::load(checked.build(&options).unwrap()).unwrap()
}

fn own(source: &str, format: u16) -> Bundle {
    build("a.policy", source, None, format)
}

#[test]
fn a_bundle_with_no_keyword_is_within_8_kb() {
    let source = r#"policy a fallback block
        apps banks { "com.bank.*", "*.wallet" }
        ids senders { "send_button", "*_submit" }
        pattern card { /\d(?:[ -]?\d){12,18}/ check luhn }
        counter taps = tap
        rule no_banks on action { when app is banks, block "Not in {app}" }
        rule sending on tap, long_press { when target.id is senders and taps > 3, confirm }
        rule cards on type { when typed has card, block }"#;
    let size = own(source, FORMAT_VERSION).as_bytes().len();
    assert!(size <= 8_000, "{size} bytes");
}

#[test]
fn the_sentinel_with_one_language_is_within_250_kb() {
    let size = build("std.sentinel", "", Some("th"), FORMAT_VERSION).as_bytes().len();
    assert!(size <= 250_000, "{size} bytes");
}

#[test]
fn packed_patterns_judge_as_plain_ones() {
    let [plain, packed] = [1, 2].map(|format| build("std.sentinel", "", Some("de"), format));
    assert!(records::<PatternRecord>(packed.as_bytes(), Section::Patterns).len() > 20);
    assert!(records::<u8>(packed.as_bytes(), Section::Rows).len() < plain.as_bytes().len() / 4);
    let guards = [plain, packed].map(|bundle| Guard::new(&bundle));
    // The policies' own tests quote what their patterns are for.
    let sources = [include_str!("../../policies/sentinel.policy"), include_str!("../../policies/secrets.policy")];
    let mut stopped = 0;
    for text in sources.iter().flat_map(|source| source.split('"')) {
        for event in [Event::Shell, Event::Say] {
            let verdicts = guards.each_ref().map(|guard| guard.check(&Action::new(event).with_text(text), 0));
            let [plain, packed] = verdicts.each_ref().map(|it| (it.effect(), Vec::from_iter(it.fired())));
            assert_eq!(plain, packed, "{text}");
            stopped += usize::from(!plain.1.is_empty());
        }
    }
    assert!(stopped > 20, "only {stopped} texts fired a rule");
}

/// For each exported element, the texts that it holds.
fn found(bundle: &Bundle, texts: &[String]) -> Vec<Vec<usize>> {
    let mut screen = Screen::builder("com.example");
    for text in texts {
        let mut node = NodeSpec::new(Bounds::new(0, 0, 100, 100));
        node.text = text;
        screen.open(&node);
        screen.close();
    }
    let mut guard = Guard::new(bundle);
    guard.observe(&screen.finish(), 0);
    guard.scan(0).elements.iter().map(|element| element.nodes().to_vec()).collect()
}

/// Each character takes a turn at each `_`. Those that fold to themselves in long runs are sampled.
fn framed(frame: &str) -> Vec<String> {
    let mut rng = Rng::with_seed(1);
    let dense = ('\u{80}'..'\u{3400}').chain('\u{A000}'..'\u{AC00}').chain('\u{F900}'..='\u{FFFF}');
    let characters = dense.chain('\u{1D400}'..'\u{1D800}').chain('\u{1E900}'..'\u{1F300}');
    let characters = characters.chain((0..500).map(|_| rng.char('\u{3400}'..)));
    characters.map(|it| frame.replace('_', &it.to_string())).collect()
}

/// A host's phrase may be in any script, so a policy that reads one gets the whole fold table.
fn assert_matches_as_with_the_whole_table(elements: &str, format: u16, frames: &[&str]) {
    let whole = format!("{elements}\ninput phrase: text = \"\"\nexport let said = argument has phrase");
    let (part, whole) = (own(elements, format), own(&whole, format));
    assert!(part.as_bytes().len() + 10_000 < whole.as_bytes().len());
    for frame in frames {
        let texts = framed(frame);
        let expected = found(&whole, &texts);
        assert!(expected.iter().any(|nodes| !nodes.is_empty()), "nothing matches {frame}");
        for (ours, expected) in found(&part, &texts).iter().zip(&expected) {
            let differs =
                ours.iter().chain(expected).find(|it| ours.binary_search(it).and(expected.binary_search(it)).is_err());
            assert_eq!(differs.map(|node| &texts[*node]), None);
        }
    }
}

#[test]
fn a_part_of_the_fold_table_finds_the_same_keywords() {
    let elements = r#"export element letter { text has ["a", "ss", "й", "σ", "が", "가", "1"] }
        export element alone { text is "x" }
        export element near { text has "x ... y" }
        export element joined { text has "x *z" }"#;
    let far = format!("x {}z", "_".repeat(43));
    assert_matches_as_with_the_whole_table(
        elements,
        1,
        &["_", "x_", "_\u{200C}a", "_\u{3099}", "x _____________ y", &far],
    );
}

#[test]
fn a_part_of_the_fold_table_finds_the_same_patterns() {
    let elements = r"pattern digit { /x\dy/ }
        pattern parted { /x[ -]y/ }
        pattern touching { /xy|xAy|xéy/ }
        export element digits { text has digit }
        export element parts { text has parted }
        export element touches { text has touching }";
    for format in [1, FORMAT_VERSION] {
        assert_matches_as_with_the_whole_table(elements, format, &["x_y"]);
    }
}
