//! What names and expressions come to mean, seen through verdicts.

use policyc::runtime::{Action, Effect, Event, Guard};

use super::{bundle, check};

const SCREEN: &str = r#"{"app": "com.Shop", "windows": [{"bounds": [0, 0, 900, 1800], "children": [
    {"text": "Rembourser", "id": "com.Shop:id/pay_now", "clickable": true, "bounds": [0, 0, 900, 180]}]}]}"#;

fn guard(policy: &str) -> Guard {
    let mut guard = Guard::new(&bundle(&check(policy)));
    guard.observe(&policyc::read_screen(SCREEN.as_bytes()).unwrap(), 0);
    guard
}

/// `rest` is more declarations, and more files.
fn holds(condition: &str, action: &Action, rest: &str) -> bool {
    guard(&format!("rule probe on action {{ when {condition}, block }}\n{rest}")).check(action, 0).effect()
        == Effect::Block
}

pub fn holds_on_tap(condition: &str, rest: &str) -> bool {
    holds(condition, &Action::tap(9, 9), rest)
}

#[test]
fn own_names_shadow_others_and_rebind_nothing() {
    let files = "use a\nlet n = 1\nlet area = 7\n--- a.policy\nuse lib.b\nlet n = 2\nlet from_a = n\n\
                 --- lib/b.policy\nlet n = 3\nlet deep = 4";
    assert!(holds_on_tap("n == 1 and from_a == 2 and a.n == 2 and b.n == 3 and lib.b.n == 3 and deep == 4", files));
    assert!(holds_on_tap("area == 7 and target.area == 10", files));
}

#[test]
fn imports_clash_only_where_the_name_is_used() {
    let files = "use a\nuse b\n--- a.policy\nsetting n = 1\n--- b.policy\nsetting n = 2";
    assert!(holds_on_tap("a.n + b.n == 3", files));
    let names: Vec<_> = bundle(&check(files)).values().map(|value| value.name.to_owned()).collect();
    assert_eq!(names, ["a.n", "b.n"]);
}

#[test]
fn a_screen_and_its_file_may_share_a_name() {
    let files = "use form\n--- form.policy\nlet kind = 5\nlet size = 6\nscreen form needs 2 { 2 if true as pin }";
    assert!(holds_on_tap("form.kind is pin and form.form.score == 2 and form.size == 6", files));
}

#[test]
fn a_variant_wins_over_a_declaration() {
    assert!(holds("back", &Action::new(Event::Back), "let back = event is back"));
    assert!(holds_on_tap("event is [home, tap] and event is action and event != back", ""));
}

#[test]
fn lets_stand_for_texts_and_nodes() {
    let lets = "let name = if event is tap then target.label else app\nlet wide = clickable and width > 50";
    assert!(holds_on_tap(
        "name == \"rembourser\" and target is wide and wide.id is \"pay_*\" and not target.tried",
        lets
    ));
    assert!(holds("name has \"shop\"", &Action::new(Event::Back), lets));
}

#[test]
fn identifiers_are_compared_unfolded() {
    assert!(holds_on_tap("app is \"com.Shop\" and not app is \"com.shop\" and app has \"SHOP\"", ""));
    let with = |event, text: &str| holds("argument is \"go_home\"", &Action::new(event).with_text(text), "");
    assert_eq!(
        [with(Event::Launch, "go_home"), with(Event::Launch, "GO HOME"), with(Event::Key, "GO HOME")],
        [true, false, true]
    );
}

#[test]
fn shipped_packs_bind_only_to_shipped_sets() {
    let say = Action::new(Event::Say).with_text("supprimer");
    assert!(holds("argument has destructive", &say, "use std.danger"));
    assert!(!holds("argument has destructive", &say, "use std.danger\nkeywords destructive { \"x\" }"));
}

#[test]
fn packs_of_one_language_merge() {
    let policy = "use std.danger\nrule ask on tap { when target.label has destructive, confirm \"Tap?\" }\n\
                  --- locales/FR.TOML\n\u{feff}[keywords.destructive]\nwords = [\"rembourser\"]\n\
                  [messages]\nask = \"Toucher {target.label} ?\"";
    let mut guard = guard(policy);
    guard.set_locales(&["fr-CA"]);
    assert_eq!(guard.check(&Action::tap(9, 9), 0).reason(), Some("Toucher Rembourser ?"));
    assert_eq!(guard.bundle().locales().filter(|tag| tag.eq_ignore_ascii_case("fr")).count(), 1);
}

#[test]
fn a_rule_with_no_when_always_fires() {
    assert_eq!(guard("rule all on tap { warn }").check(&Action::tap(9, 9), 0).effect(), Effect::Warn);
}
