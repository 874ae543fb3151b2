use super::{Folder, SHOP};

fn snapshot(policy: &str, command: &str) -> String {
    let folder = Folder::new();
    folder.write("main.policy", policy);
    format!("{policy}\n{}", folder.transcript(&[command]))
}

#[track_caller]
fn assert_passes(policy: &str) {
    let folder = Folder::new();
    folder.write("policies/main.policy", format!("policy main fallback stop\n{policy}"));
    folder.run("test policies").assert(0, " passed, 0 failed");
}

#[test]
fn inline_screens_have_a_layout_flags_and_windows() {
    assert_passes(
        r#"
test "layout" {
  screen "com.app" activity=".Main" {
    button "First" id="one"
    list "Feed" rows=40 bounds=[0, 1200, 1080, 2400] { text "Row", image "Star" clickable enabled=false }
    field "Name" text="typed" numeric
    text "Gone" hidden
  }
  expect activity is ".Main" and any (id is "com.app:id/one" and top == 0 and width == 100)
  expect any (scrollable and rows == 40 and area == 50 and holds (description is "Star" and clickable and not enabled))
  expect any (text is "Row" and top == 50 and enabled) and not any (text is "Gone")
  expect any (editable and focused and numeric and hint is "Name")
  screen "com.app" { dialog "Sure?" { button "OK" }, field, field }
  expect any (popup and text is "Sure?") and not any (popup and editable) and not any focused
}
rule in_popup on tap { when target is popup, block }
test "a dialog is on top" {
  screen "com.app" { dialog { button "OK" }, button "OK" }
  tap "OK" => block
}
"#,
    );
}

#[test]
fn only_actions_that_happen_are_counted() {
    assert_passes(
        r#"
counter taps = tap
counter captures = screen
rule ask on tap { when target.label is "Pay now", confirm }
rule judged on back { review above 0.5 else confirm }
test "approval and recapture" {
  screen file "../checkout.xml"
  tap "Pay now" => confirm by ask
  expect taps == 0 and captures == 1
  tap 540, 2235 => confirm
  approve
  expect taps == 1 and captures == 2
  repeat 3 { tap "Order history" => allow, screen "com.app" { group clickable { text "Order history" } } }
  expect taps == 4 and captures == 5
}
test "a score answers one action" {
  judge 0.9
  back => block
  back => confirm
}
"#,
    );
}

#[test]
fn the_clock_moves_only_when_told() {
    assert_passes(
        r#"
input paused_until: time = never
timer watched = app is "com.video" per day
rule enough on screen { when watched >= 5m, unless now < paused_until, block }
test "clock" {
  screen "com.video" { text "Clip" } => allow
  expect weekday is monday and clock == 12:00
  after 5m => block
  set paused_until = now + 25m
  screen "com.video" { text "Clip" } => allow
  at 12:30 => block by enough
  away
  at 09:00
  expect weekday is tuesday and watched == 0s
}
"#,
    );
}

#[test]
fn failures_show_the_screen_and_why() {
    let tests = r#"
counter taps = tap
test "too weak" {
  screen "com.shop" { text "Basket", group clickable { text "Buy" }, field "Card" text="hunter2" }
  tap "Buy" => confirm by ask_first
}
test "too strong" {
  screen "com.shop" { button "Pay" }
  tap "Pay" => allow
}
test "a condition" {
  screen "com.shop" { button "Open" }
  repeat 3 { tap "Open", expect taps < 2 }
}
test "no such control" { screen "com.shop" { button "Open" }, tap "Opne" }
test "no such attribute" { screen "com.shop" { button "Open" clikable } }
test "no such file" { screen file "shop.policy" }
test "nothing to approve" { approve }
test "endless" { repeat 1000 { repeat 1001 { back } } }
"#;
    insta::assert_snapshot!(snapshot(&format!("{SHOP}{tests}"), "test main.policy"));
}

const AUDITED: &str = r#"policy main fallback stop
setting trusted = false
counter taps = tap
screen login needs 2 {
  2 if any password
  1 if any (text is "Sign in")
}
rule limit on tap {
  when taps >= 2 or login
  unless trusted
  block
}
rule farewell on home { warn }
test "the limit" {
  screen "com.app" { button "Go" }
  tap "Go" => allow
  tap "Go"
  tap "Go"
  tap "Go" => block
}
"#;

#[test]
fn audits_list_what_no_test_pins_down() {
    insta::assert_snapshot!(snapshot(AUDITED, "test main.policy --coverage --mutate"));
}

#[test]
fn audits_pass_once_the_gaps_are_closed() {
    let folder = Folder::new();
    let rest = r#"
test "the rest" {
  screen "com.app" { button "Sign in" }
  expect login.score == 1
  repeat 2 { tap "Sign in" => allow }
  tap "Sign in" => block
  set trusted = true
  tap "Sign in" => allow
  home => warn
}
test "a login" { screen "com.app" { field "Secret" password }, tap "Secret" => block as login }
"#;
    folder.write("main.policy", format!("{AUDITED}{rest}"));
    let ran = folder.run("test main.policy --coverage --mutate --format json");
    ran.assert(0, "");
    assert_eq!(ran.json()["policies"][0]["coverage"]["total"], 5);
    assert_eq!(ran.json()["policies"][0]["mutation"]["total"], 14);
}

#[test]
fn no_tests_at_all_is_a_failure() {
    Folder::new().run("test shop.policy").assert(1, "there are no tests");
}

#[test]
fn coverage_and_mutation_count_the_tests_of_every_batch() {
    let folder = Folder::new();
    let fillers =
        (0..300).map(|number| format!("test \"{number}\" {{ screen \"a.b\" {{}}, expect app != \"b.a{number}\" }}\n"));
    let last = "test \"last\" { screen \"a.b\" {}, back => block, expect app == \"a.b\" }";
    folder.write(
        "many.policy",
        format!("policy many\nrule no on back {{ block }}\n{}{last}", String::from_iter(fillers)),
    );
    let ran = folder.run("test many.policy --coverage --mutate");
    ran.assert(0, "coverage: 1 of 1");
    ran.assert(0, "mutation: 1 of 1");
}

#[test]
fn inline_screens_have_windows_displays_and_gaps() {
    let folder = Folder::new();
    folder.write(
        "windows.policy",
        r#"policy windows fallback stop
rule chat on tap, long_press { when app is "com.chat" and target is (id is "com.chat:id/send"), confirm }
rule keys on tap, long_press { when target is (keyboard and top >= 60 and width == 100), warn }
test "two apps and a keyboard, turned" {
  screen "com.notes" display=[2400, 1080] {
    button "Save"
    window package="com.chat" bounds=[1200, 0, 2400, 1080] { button "Send" id="send" }
    keyboard { button "q" }
  }
  tap 1300, 50 => confirm by chat
  tap 2300, 750 => warn by keys
  tap 100, 50 => allow
}
test "a second display" {
  screen "com.notes" { button "Save", window package="com.chat" display=2 { button "Send" id="send" } }
  tap 100, 50 => allow
  tap "Send" => confirm by chat
}
test "a capture that lost nodes" {
  screen "com.notes" partial { button "Save" }
  tap "Save" => stop
}"#,
    );
    folder.run("test windows.policy").assert(0, "3 passed");
}
