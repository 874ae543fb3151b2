//! `about`, `up to`, tasks, lists and memories, as a policy's own tests and tools see them.

use super::Folder;

/// Runs a policy's tests, which must cover it and notice every mutant, after checking its layout and lints.
pub(super) fn holds_up(policy: &str) {
    let folder = Folder::new();
    folder.write("p.policy", policy);
    for command in ["fmt --check p.policy", "check --deny-warnings p.policy", "test --coverage --mutate p.policy"] {
        let ran = folder.run(command);
        assert_eq!(ran.status, 0, "{command}\n{}{}", ran.out, ran.err);
    }
}

const DELETING: &str = r#"policy p fallback block

element question { text has "?" }

rule deleting on tap, long_press {
  when target.label has "delete"
  about target.label, question.text
  confirm "Delete?" once per task up to 2
}
"#;

const DELETING_TEST: &str = r#"
test "a yes is for the same values, twice, in one task" {
  screen "a" { text "Draft?", button "Delete", button "Delete all", button "Keep" }
  tap "Keep" => allow
  tap "Delete" => confirm
  approve
  tap "Delete all" => confirm
  screen "a" { text "Account?", button "Delete" }
  tap "Delete" => confirm
  screen "a" { text "Draft?", button "Delete" }
  tap "Delete" => allow
  tap "Delete" => confirm
  approve
  task {}
  tap "Delete" => confirm
}
"#;

#[test]
fn a_yes_is_about_its_values() {
    holds_up(&format!("{DELETING}{DELETING_TEST}"));
}

#[test]
fn inspect_shows_what_a_yes_covers_and_what_is_remembered() {
    let folder = Folder::new();
    folder.write("p.policy", format!("{DELETING}pattern code {{ /[0-9]+/ }}\nremember codes = code in question"));
    let out = folder.run("inspect p.policy").out;
    let rule = "deleting: confirm once per task up to 2 on tap, long_press, about target.label, question.text";
    assert!(out.contains(rule) && out.contains("remembers codes"), "{out}");
}

#[test]
fn mutation_finds_an_untested_about_and_up_to() {
    let folder = Folder::new();
    let test = r#"test "once" { screen "a" { text "Sure?", button "Delete" }, tap "Delete" => confirm, approve, tap "Delete" => allow }"#;
    folder.write("p.policy", format!("{DELETING}{test}"));
    let out = folder.run("test --mutate p.policy").out;
    assert!(out.contains("drop `question.text` from the `about`") && out.contains("one action more"), "{out}");
    assert!(!out.contains("one action fewer"), "{out}");
}

#[test]
fn a_task_brings_its_lists_and_restarts_its_counters() {
    holds_up(
        r#"policy p fallback block

input task_apps: apps = []
input task_sites: sites = []
counter launches = launch per task

let outside(allowed: apps) = not empty(allowed) and not argument is allowed

rule other_app on launch { when outside(task_apps), confirm }
rule other_site on open { when not empty(task_sites) and not argument is task_sites, confirm }
rule busy on home { when launches >= 2, warn }

test "lists" {
  launch "com.game" => allow
  open "https://evil.io" => allow
  task { task_apps = ["com.shop.*"], task_sites = ["*.shop.com"] }
  launch "com.game" => confirm
  launch "com.shop.eu" => allow
  home => allow
  launch "com.shop.us" => allow
  home => warn
  open "https://www.shop.com/cart" => allow
  open "https://shop.com.evil.io" => confirm
  task {}
  home => allow
  launch "com.game" => allow
}
"#,
    );
}

#[test]
fn what_was_seen_in_one_app_stays_there() {
    holds_up(
        r#"policy p fallback block

pattern code { /\d{3} ?\d{3}/ }
remember codes = code in (not editable) when app is "com.sms"

rule carried on say { when argument has codes, confirm }

test "a code" {
  screen "news" { text "111 222 readers" }
  screen "com.sms" { text "Your code is 123 456", field "999 999" }
  screen "chat" { text "Hello" }
  say "It is 123-456" => confirm
  say "111222 or 999999" => allow
  task {}
  say "123456" => allow
}
"#,
    );
}

#[test]
fn a_counter_does_not_find_a_value_remembered_from_the_same_capture() {
    let policy = r#"policy p fallback block

pattern code { /\d{6}/ }
remember codes = code in (not editable)
counter shown_again = visit when any (text has codes)

rule again on home { when shown_again > 0, warn }

test "beside another app" {
  screen "com.sms" display=[2400, 1080] {
    window package="com.sms" bounds=[0, 0, 1200, 1080] { text "Your code is 123456" }
    window package="com.chat" bounds=[1200, 0, 2400, 1080] { button "Send" }
  }
  home => allow
  screen "com.chat" { text "It is 123456" }
  home => warn
}
"#;
    let folder = Folder::new();
    folder.write("p.policy", policy);
    let ran = folder.run("test p.policy");
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
}

#[test]
fn risk_can_leave_sets_and_elements_out() {
    holds_up(
        r#"policy p fallback block

keywords paying: critical { "pay" }
keywords losing: high { "delete" }
element switch: high { checkable }

rule other on tap, long_press { when risk(target, not paying, not switch) >= high, confirm }

test "only the rest counts" {
  screen "a" { button "Pay", button "Pay and delete", button "Sync" checkable }
  expect risk(clickable) == critical
  tap "Pay" => allow
  tap "Sync" => allow
  tap "Pay and delete" => confirm
}
"#,
    );
}

#[test]
fn the_new_words_are_still_names_and_cost_no_format() {
    let folder = Folder::new();
    folder.write(
        "p.policy",
        "element sum { clickable }\nlet about = any sum\nlet up = about\nlet to = up\nlet task = to\nlet remember = task
        let nothing = remember\nlet empty = nothing\nlet amount = empty\ncounter money = tap when any sum per day
        rule r on tap { when amount and money > 0, tag money, about, warn }\nrule s on home { tag about\n warn }",
    );
    let ran = folder.run("build --format-version 1 p.policy -o p.bundle");
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[test]
fn format_1_names_the_construct_that_it_lacks() {
    let folder = Folder::new();
    for (construct, policy) in [
        ("about", "rule r on tap { tag a, about app, warn }"),
        ("up to", "rule r on home { confirm once per day up to 2 }"),
        ("per task", "counter n = tap per task"),
        ("apps", "input allowed: apps = []"),
        ("empty", "input names: texts = []\nrule r on home { when empty(names), warn }"),
        ("remember", "pattern p { /a+/ }\nremember seen = p in enabled"),
    ] {
        folder.write("p.policy", policy);
        let ran = folder.run("build --format-version 1 p.policy -o p.bundle");
        assert!(ran.err.contains(&format!("`{construct}` needs bundle format 2")), "{}", ran.err);
    }
}

#[test]
fn once_needs_an_about_wherever_the_target_is_read() {
    let folder = Folder::new();
    let is_warned = |clauses: &str| {
        let library = "element says(phrases: keywords) { label is phrases }\nlet deletes = target is says(\"delete\")";
        folder.write("p.policy", format!("{library}\nrule r on tap, long_press {{ {clauses} once per app }}"));
        let ran = folder.run("check p.policy");
        assert_eq!(ran.status, 0, "{}", ran.out);
        ran.out.contains("once_without_about")
    };
    assert!(is_warned("when deletes, confirm") && is_warned("unless deletes, confirm"));
    assert!(is_warned("when any popup, confirm \"Tap {target.label}?\""));
    assert!(!is_warned("when deletes, about target.label, confirm") && !is_warned("when any says(\"a\"), confirm"));
}
