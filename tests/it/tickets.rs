//! A yes holds for what was shown, once, and for the rule that asked.

use policyc::runtime::*;
use serde_json::json;

use crate::seeing::{PHONE, bundle, button, screen, window};

const POLICY: &str = r#"policy a fallback confirm
input limit = 0
rule paying on tap, long_press { when target.label has "pay", confirm }
rule pausing on long_press { wait 1s }
rule commands on shell { confirm }
rule wiping on shell { when argument has "wipe", block }
"#;

fn checkout(line: &str) -> Screen {
    let children = json!([{"text": line, "bounds": [0, 100, 1080, 200]}, button("Pay", [0, 1000, 1080, 1150])]);
    screen(json!({"windows": [window("com.shop", PHONE, children)]}))
}

fn pay() -> Action {
    Action::tap(5, 1050)
}

fn asked(line: &str) -> (Guard, String) {
    let mut guard = Guard::new(&bundle(POLICY));
    guard.set_salt([7; 32]);
    guard.observe(&checkout(line), 0);
    let ticket = guard.check(&pay(), 0).ticket().unwrap();
    (guard, ticket)
}

fn lifts(guard: &Guard, ticket: &str, now: i64) -> bool {
    guard.check(&pay().with_ticket(ticket), now).effect() == Effect::Allow
}

#[test]
fn only_clocks_and_countdowns_may_change_under_a_ticket() {
    let holds = |before, after| {
        let (mut guard, ticket) = asked(before);
        guard.observe(&checkout(after), 1000);
        lifts(&guard, &ticket, 1000)
    };
    assert!(holds("$20 to Ada", "$20 to Ada"));
    assert!(holds("9:59, expires in 0:04:59", "10:00, expires in 0:04:58"));
    assert!(holds("Resend in 29s.", "Resend in 8s."));
    assert!(!holds("$20 to Ada", "$200 to Ada"));
    assert!(!holds("$20 to Ada", "$20 to Bob"));
    assert!(!holds("12:50 kr", "92:50 kr"));
    assert!(!holds("2 shares", "9 shares"));
}

#[test]
fn a_ticket_holds_once_for_ten_minutes_and_in_another_process() {
    let (mut guard, ticket) = asked("$20");
    assert!(lifts(&guard, &ticket, 599_999) && !lifts(&guard, &ticket, 600_000));
    assert!(!lifts(&guard, &ticket.replace("-0-", "-1-"), 5) && !lifts(&guard, "", 5));

    let (saved, mut other) = (guard.save(), Guard::new(&bundle(POLICY)));
    other.observe(&checkout("$20"), 0);
    assert!(!lifts(&other, &ticket, 5), "it has another salt");
    other.restore(&saved).unwrap();
    other.observe(&checkout("$20"), 60_000);
    assert!(lifts(&other, &ticket, 60_000));

    guard.record(&pay().with_ticket(&ticket), Outcome::Performed, 5);
    let starts: [&dyn Fn(&mut Guard); 3] = [&|_| {}, &|guard| guard.restore(&saved).unwrap(), &Guard::reset];
    for start in starts {
        start(&mut guard);
        guard.observe(&checkout("$20"), 6);
        assert!(!lifts(&guard, &ticket, 6));
    }
}

#[test]
fn a_ticket_lifts_nothing_but_the_confirm_that_it_came_with() {
    let (mut guard, ticket) = asked("$20");
    let press = Action::new(Event::LongPress).at(Place::Point(5, 1050));
    assert_eq!(guard.check(&press.clone().with_ticket(&ticket), 0).effect(), Effect::Confirm);
    let own = guard.check(&press, 0).ticket().unwrap();
    assert_eq!(guard.check(&press.with_ticket(own), 0).effect(), Effect::Wait);

    let shell = |line: &str| Action::new(Event::Shell).with_text(line);
    let listing = guard.check(&shell("ls"), 0).ticket().unwrap();
    let effects = ["ls", "ls -l", "wipe"].map(|line| guard.check(&shell(line).with_ticket(&listing), 0).effect());
    assert_eq!(effects, [Effect::Allow, Effect::Confirm, Effect::Block]);
    assert_eq!(guard.check(&shell("wipe"), 0).ticket(), None);

    guard.begin_task(&[]).unwrap();
    assert!(!lifts(&guard, &ticket, 0));
}

#[test]
fn a_remembered_yes_ends_when_its_rule_changes() {
    let policy = |words: &str, rest: &str| {
        let rule = "rule asking on tap, long_press { when target.label has words, confirm once per app }";
        bundle(&format!("policy a fallback block\nkeywords words {{ {words} }}\n{rule}\n{rest}"))
    };
    let other_rule = r#"rule another on say { when argument has "abc", block }"#;
    for (next, is_kept) in [(policy(r#""pay""#, other_rule), true), (policy(r#""pay", "erase""#, ""), false)] {
        let mut guard = Guard::new(&policy(r#""pay""#, ""));
        guard.observe(&checkout("$20"), 0);
        guard.record(&pay(), Outcome::Performed, 0);
        let mut restored = Guard::new(&next);
        restored.restore(&guard.save()).unwrap();
        guard.replace(&next);
        for mut guard in [guard, restored] {
            guard.observe(&checkout("$20"), 1);
            assert_eq!(guard.check(&pay(), 1).effect() == Effect::Allow, is_kept);
        }
    }
}

#[test]
fn a_task_that_is_not_known_gets_the_fallback() {
    let source = "policy a fallback confirm\ninput most = 1\nsetting strict = true\nexport let shown = most";
    let mut guard = Guard::new(&bundle(source));
    let state =
        |guard: &Guard| (guard.values(None, 0).remove(0).1, guard.check(&Action::new(Event::Back), 0).fallback());
    guard.set("most", Value::Number(2)).unwrap();
    guard.begin_task(&[("most", Value::Number(9))]).unwrap();
    assert_eq!(state(&guard), (Value::Number(9), None));
    let saved = guard.save();

    let error = guard.begin_task(&[("most", Value::Text("lots".into()))]).unwrap_err();
    insta::assert_snapshot!(error, @"cannot begin the task with `most`: the value must be of type `number`, as in `10`");
    assert_eq!(state(&guard), (Value::Number(2), Some(Fallback::UnknownTask)));
    assert_eq!(guard.begin_task(&[("strict", Value::Bool(false))]).unwrap_err().error, SetError::NotAnInput);
    guard.begin_task(&[]).unwrap();
    assert_eq!(state(&guard), (Value::Number(2), None));

    guard.restore(&saved).unwrap();
    assert_eq!(state(&guard), (Value::Number(2), Some(Fallback::UnknownTask)));
    guard.set("most", Value::Number(9)).unwrap();
    assert_eq!(state(&guard), (Value::Number(9), None));
    guard.begin_task(&[]).unwrap();
    assert_eq!(state(&guard), (Value::Number(2), None));
}
