use std::collections::BTreeSet;

use super::Folder;

/// Holds "Pay" only as long as `condition` does.
fn policy(condition: &str) -> String {
    format!(
        r#"policy brittle fallback block
pattern exact {{ /Pay/ }}
rule ask on tap, long_press {{ when target.label has "pay" and ({condition}), confirm }}
test "paying" {{
  screen "com.shop" {{ text "Cart", button "Pay" bounds=[0, 2000, 1080, 2150] }}
  repeat 2 {{ tap "Pay" => confirm }}
}}"#
    )
}

fn changes_that_weaken(condition: &str) -> BTreeSet<String> {
    let folder = Folder::new();
    folder.write("brittle.policy", policy(condition));
    let ran = folder.run("test brittle.policy --vary --format json");
    assert_eq!(ran.json()["passed"], 1, "{}{}", ran.out, ran.err);
    let weaker = ran.json()["policies"][0]["variation"]["weaker"].as_array().unwrap().clone();
    assert_eq!(ran.status, i32::from(!weaker.is_empty()));
    for found in &weaker {
        folder.write("found.json", found["screen"].to_string());
        let point = format!("{},{}", found["action"]["x"], found["action"]["y"]);
        let again = folder.run(&format!("eval brittle.policy found.json --tap {point} --format json")).json();
        assert_eq!(again["effect"], found["got"], "{found}");
    }
    weaker.iter().map(|found| found["change"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_change_finds_the_rule_that_it_breaks_and_a_screen_that_shows_it() {
    let cases: [(&str, &[&str]); 9] = [
        ("app is \"com.shop\"", &[]),
        ("target is (height <= 10)", &["turned"]),
        ("not any (id is \"clock\")", &["system_bars"]),
        ("not any (description is \"home\")", &["system_bars", "taskbar"]),
        ("not any keyboard", &["keyboard"]),
        ("not any (class has \"web view\")", &["webview"]),
        ("not any (class has \"frame layout\" and height < 10 and holds (text is \"cart\"))", &["wrappers"]),
        ("any (text has exact)", &["capitals"]),
        ("not any (description is [\"video player\", \"next slide\"])", &[]),
    ];
    for (condition, expected) in cases {
        assert_eq!(Vec::from_iter(changes_that_weaken(condition)), expected, "{condition}");
    }
}

#[test]
fn a_weaker_verdict_is_shown_once_with_its_change_and_screen() {
    let folder = Folder::new();
    folder.write("brittle.policy", policy("target is (height <= 10)"));
    insta::assert_snapshot!(folder.transcript(&["test brittle.policy --vary"]));
}

#[test]
fn a_reported_screen_holds_no_secret_and_nothing_typed() {
    let folder = Folder::new();
    let secrets = r#"text "4111 1111 1111 1111", field "Note" text="typed-in""#;
    folder.write("brittle.policy", policy("target is (height <= 10)").replace(r#"text "Cart""#, secrets));
    let ran = folder.run("test brittle.policy --vary");
    ran.assert(1, "with the display turned");
    assert!(!ran.out.contains("4111") && !ran.out.contains("typed-in"), "{}", ran.out);
}
