//! Keywords with alternatives, such as `"(place|confirm) order"`.

use std::collections::BTreeMap;

use policyc::Checked;

fn check(entries: &str) -> Checked {
    let text = format!("keywords set: high {{ {entries} }}");
    let mut checked = policyc::check("a.policy", &BTreeMap::from([("a.policy".to_owned(), text)]));
    checked.lint();
    checked
}

fn spellings(entry: &str) -> Vec<String> {
    let checked = check(&format!("\"{entry}\""));
    checked.program().unwrap().sets[0].entries.iter().map(|entry| entry.text.clone()).collect()
}

#[test]
fn an_entry_stands_for_every_choice_of_every_group() {
    assert_eq!(spellings("(a|b) ... (c|d*)"), ["a ... c", "a ... d*", "b ... c", "b ... d*"]);
    assert_eq!(spellings("zahl(e|en)"), ["zahle", "zahlen"]);
    assert_eq!(spellings("pay (|the) bill"), ["pay bill", "pay the bill"]);
}

#[test]
fn brackets_and_bars_alone_are_only_text() {
    for entry in ["pay (beta)", "total (excl*", "a | b", "(a) | (b)"] {
        assert_eq!(spellings(entry), [entry]);
    }
    assert_eq!(spellings("(new) (a|b)"), ["(new) a", "(new) b"]);
}

#[test]
fn a_spelling_that_cannot_match_and_too_many_spellings_are_one_error_each() {
    let codes = |entry: &str| Vec::from_iter(check(entry).diagnostics().iter().map(|found| found.code));
    assert_eq!(codes("\"(|pay|)\""), ["bad_keyword"]);
    assert_eq!(codes(&format!("\"{}\"", "(a|b)".repeat(8))), [""; 0]);
    assert_eq!(codes(&format!("\"{}\"", "(a|b)".repeat(9))), ["limit"]);
}

#[test]
fn a_lint_about_one_spelling_offers_no_fix_that_would_remove_the_others() {
    let checked = check("\"pay\", \"(pay|buy)\"");
    let [warning] = checked.diagnostics() else { panic!("{:?}", checked.diagnostics()) };
    assert_eq!((warning.code, warning.fix.is_none()), ("duplicate_entry", true));
}
