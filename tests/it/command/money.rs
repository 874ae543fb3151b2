//! The type `money`, as a policy's own tests and tools see it.

use super::Folder;
use super::tasks::holds_up;

const BUDGET: &str = r#"policy p fallback block

input budget = nothing
setting limit = 100 EUR

let cost = amount(target)
counter spent = tap when target.label has "pay" sum cost per task

rule over on tap, long_press {
  when target.label has "pay" and spent + cost > budget
  confirm "Pay {cost}?"
}

rule far_over on tap, long_press { when exceeds(cost, limit), block }
"#;

#[test]
fn a_budget_is_spent_and_what_is_unknown_asks() {
    let test = r#"
test "a budget" {
  screen "shop" { button "Pay €12.50", button "Pay £1", button "Pay now", button "Pay €100.01", button "Help" }
  tap "Pay €12.50" => confirm
  task { budget = 20 EUR }
  tap "Help" => allow
  tap "Pay £1" => confirm
  tap "Pay now" => confirm
  tap "Pay €100.01" => block
  tap "Pay €12.50" => allow
  expect spent <= 12.50 EUR and spent > 12.49 EUR and max(spent, 1 EUR, 30 EUR) > 29 EUR
  tap "Pay €12.50" => confirm
  task { budget = unlimited }
  tap "Pay now" => allow
  expect spent > 1000 EUR and not exceeds(spent, 1 EUR) and amount(false) > 1000 EUR
}
"#;
    holds_up(&format!("{BUDGET}{test}"));
}

#[test]
fn a_failed_test_shows_the_sums_that_were_compared() {
    let folder = Folder::new();
    let test =
        r#"test "t" { screen "shop" { button "Pay €12.50" }, task { budget = 20 EUR }, tap "Pay €12.50" => confirm }"#;
    folder.write("p.policy", format!("{BUDGET}{test}"));
    let out = folder.run("test p.policy").out;
    assert!(out.contains("cost → 12.50 EUR") && out.contains("budget → 20.00 EUR"), "{out}");
}

#[test]
fn a_sum_is_tied_to_its_caption_and_a_name_to_its_list() {
    holds_up(
        r#"policy p fallback block

let only(people: texts) = any (follows(text is "to") and lists(text, people))

rule known on home { when only(["Ann", "Bo Li"]), warn }

test "captions" {
  screen "a" { text "Fee", text "€1", text "Total", text "€9", text "Tip €20" }
  expect count priced == 3 and amount(follows(text is "total")) <= 9 EUR
  screen "a" { text "To", text "Bo Li, Ann" }
  home => warn
  screen "a" { text "To", text "Bo, Ann", text "Ann" }
  home => allow
}
"#,
    );
}

#[test]
fn only_a_policy_that_uses_money_carries_currencies() {
    let folder = Folder::new();
    let has_currencies = |policy: &str| {
        folder.write("p.policy", policy);
        assert_eq!(folder.run("build p.policy -o p.bundle").status, 0);
        folder.read("p.bundle").windows(4).any(|tag| tag == b"CURR")
    };
    assert!(has_currencies(BUDGET));
    assert!(!has_currencies("let idle = amount(clickable) <= 5 EUR\nrule r on home { warn }"));
}
