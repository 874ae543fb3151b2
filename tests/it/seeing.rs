//! `allow` means that the guard saw the control and judged it: windows, displays, labels, Enter and partial captures.

use std::collections::BTreeMap;

use policyc::BuildOptions;
use policyc::runtime::*;
use serde_json::{Value as Json, json};

const POLICY: &str = r#"policy a fallback confirm
rule paying on tap, long_press, swipe { when target.label has "pay", block }
rule banking on tap, long_press { when app is "com.bank" and target.label is "next", block }
rule sending on submit { when target.hint is "message", block }
rule watching on screen { when app is "com.video", block }
rule alone on tap, long_press { when target.label is "ok" and count (popup and clickable) == 1, block }
"#;

pub fn bundle(source: &str) -> Bundle {
    let checked = policyc::check("a.policy", &BTreeMap::from([("a.policy".to_string(), source.to_string())]));
    let bytes = checked.build(&BuildOptions::default());
    Bundle::load(bytes.unwrap_or_else(|errors| panic!("{}", checked.render(&errors[0], false)))).unwrap()
}

pub fn screen(json: Json) -> Screen {
    policyc::read_screen(json.to_string().as_bytes()).unwrap()
}

pub fn button(text: &str, bounds: [i32; 4]) -> Json {
    json!({"class": "android.widget.Button", "text": text, "clickable": true, "bounds": bounds})
}

pub fn window(package: &str, bounds: [i32; 4], children: Json) -> Json {
    json!({"package": package, "bounds": bounds, "children": children})
}

pub const PHONE: [i32; 4] = [0, 0, 1080, 2400];
const ROW: [i32; 4] = [0, 1000, 1080, 1150];

fn watching(windows: Json) -> Guard {
    let mut guard = Guard::new(&bundle(POLICY));
    guard.observe(&screen(json!({"windows": windows})), 0);
    guard
}

fn page(children: Json) -> Guard {
    watching(json!([window("com.shop", PHONE, children)]))
}

fn ruling(guard: &Guard, action: Action) -> String {
    let verdict = guard.check(&action, 0);
    verdict.rule().or(verdict.fallback().map(Fallback::name)).unwrap_or("allow").to_owned()
}

fn key(name: &str) -> Action {
    Action::new(Event::Key).with_text(name)
}

#[test]
fn a_partial_capture_is_judged_and_gets_the_fallback_too() {
    let windows = json!([window("com.shop", PHONE, json!([button("Pay", ROW)]))]);
    let mut guard = Guard::new(&bundle(POLICY));
    assert_eq!(guard.observe(&screen(json!({"windows": windows, "partial": true})), 0).fallback(), None);
    assert_eq!(ruling(&guard, Action::tap(5, 1050)), "paying");
    assert_eq!(ruling(&guard, Action::tap(5, 5)), "partial_screen");
    assert_eq!(ruling(&guard, Action::new(Event::Back)), "allow");
    guard.observe(&screen(json!({"windows": windows, "partial": "a host's own field"})), 0);
    assert_eq!(ruling(&guard, Action::tap(5, 5)), "allow");
}

#[test]
fn enter_is_a_submit_however_it_is_pressed() {
    let ways = || ["ENTER", "keycode_numpad_enter", "66"].map(key).into_iter().chain([Action::type_text("hi\n")]);
    let field = |hint, focused| json!({"hint": hint, "editable": true, "focused": focused, "bounds": ROW});
    let mut pay = button("Pay", ROW);
    pay["focused"] = true.into();
    let cases = [
        (Guard::new(&bundle(POLICY)), "no_screen"),
        (watching(json!([])), "no_screen"),
        (watching(json!([window("com.android.systemui", [0, 0, 1080, 60], json!([]))])), "no_screen"),
        (page(json!([field("Name", false), field("Message", false)])), "sending"),
        (page(json!([field("Name", true), field("Message", false)])), "allow"),
        (page(json!([pay])), "paying"),
    ];
    for (guard, expected) in &cases {
        for action in ways().chain([Action::new(Event::Submit)]) {
            assert_eq!(ruling(guard, action.clone()), *expected, "{action:?}");
        }
        assert_eq!(ruling(guard, key("TAB")), "allow");
    }
    assert_eq!(ruling(&cases[5].0, key("SPACE")), "paying");
    assert_eq!(ruling(&cases[4].0, Action::type_text("Ada\t\n")), "sending");
}

#[test]
fn a_keyboards_action_key_is_known_by_its_name_or_its_place() {
    let chat = json!([{"hint": "Message", "editable": true, "focused": true, "bounds": ROW}]);
    let typing = |keys| {
        watching(json!([
            window("com.chat", PHONE, chat.clone()),
            window("org.some.keyboard", [0, 1500, 1080, 2400], keys)
        ]))
    };
    let (space, erase) = (button("Espace", [200, 2200, 800, 2350]), button("Effacer", [900, 2000, 1080, 2150]));
    for name in ["Done", "Entrée"] {
        let guard = typing(json!([space, erase, button(name, [900, 2200, 1080, 2350])]));
        let rulings = [(1000, 2300), (1000, 2100), (500, 2300)].map(|(x, y)| ruling(&guard, Action::tap(x, y)));
        assert_eq!(rulings, ["sending", "allow", "allow"], "{name}");
    }
    assert_eq!(ruling(&typing(json!([])), Action::tap(1000, 2300)), "sending");
}

#[test]
fn each_window_is_judged_under_its_own_app_too() {
    let lower = [0, 1210, 1080, 2400];
    let split = json!([
        window("com.bank", [0, 0, 1080, 1190], json!([button("Next", ROW)])),
        window("com.video", lower, json!([button("Next", lower)])),
    ]);
    for app in ["com.bank", "com.video", "com.third"] {
        let (mut guard, capture) = (Guard::new(&bundle(POLICY)), screen(json!({"app": app, "windows": split})));
        assert!(capture.nodes().all(|node| !node.has(Flag::Popup)));
        assert_eq!(guard.observe(&capture, 0).rule(), Some("watching"), "{app}");
        assert_eq!(ruling(&guard, Action::tap(5, 1050)), "banking", "{app}");
    }
}

#[test]
fn what_floats_over_an_app_neither_takes_its_place_nor_hides_it() {
    let bank = window("com.bank", PHONE, json!([button("Next", ROW)]));
    let video = [500, 1800, 1050, 2100];
    let floating = [
        window("com.video", video, json!([button("Pause", video)])),
        window("com.dimmer", PHONE, json!([])),
        window("com.launcher", [0, 2274, 1080, 2400], json!([button("Apps", [0, 2274, 100, 2400])])),
    ];
    for other in floating {
        let guard = watching(json!([bank, other]));
        assert_eq!(guard.screen().unwrap().app(), "com.bank", "{other}");
        assert_eq!(ruling(&guard, Action::tap(5, 1050)), "banking", "{other}");
    }

    let dialog = window("com.bank", [90, 900, 990, 1300], json!([button("OK", ROW)]));
    let notice = window("com.chat", [40, 100, 1040, 400], json!([button("Reply", [40, 300, 500, 400])]));
    assert_eq!(ruling(&watching(json!([bank, dialog, notice])), Action::tap(500, 1050)), "alone");
}

#[test]
fn a_window_on_another_display_takes_only_what_is_sent_there() {
    let mut other = window("com.other", PHONE, json!([button("Later", ROW)]));
    other["display"] = 2.into();
    let guard = watching(json!([window("com.shop", PHONE, json!([button("Pay", ROW)])), other]));
    let tap = || Action::tap(5, 1050);
    assert_eq!(guard.screen().unwrap().app(), "com.shop");
    let rulings = [tap(), tap().on_display(0), tap().on_display(2), tap().on_display(3)].map(|it| ruling(&guard, it));
    assert_eq!(rulings, ["paying", "paying", "allow", "outside_windows"]);
}

#[test]
fn the_words_under_the_finger_count() {
    let text = |words: &str| json!({"text": words, "bounds": [300, 1040, 800, 1110]});
    let control = |children| json!({"clickable": true, "bounds": ROW, "children": children});
    let long = "By going on you accept the terms of sale and the notice on privacy that we have sent to you";
    let held = [
        json!([control(json!([])), text("Pay now")]),
        json!([text("Pay now"), control(json!([]))]),
        json!([control(json!([text("2 items"), text("Place the order and pay!")]))]),
        json!([button(&format!("{long} and pay"), ROW)]),
        json!([{"description": format!("Maps\n{long}.\nPay now"), "clickable": true, "bounds": ROW}]),
    ];
    for children in held {
        assert_eq!(ruling(&page(children.clone()), Action::tap(50, 1050)), "paying", "{children}");
    }
    let web = json!([{"clickable": true, "bounds": PHONE, "children": [{"text": "Shop", "bounds": [0, 0, 9, 9]}, text("Go on and pay for it all")]}]);
    assert_eq!(ruling(&page(web), Action::tap(500, 1050)), "paying");

    let preview = control(json!([text("Ada"), text("I will pay you back soon")]));
    let inbox = page(json!([{"scrollable": true, "bounds": PHONE, "children": [preview]}]));
    assert_eq!(ruling(&inbox, Action::tap(500, 1050)), "allow");

    let row = control(json!([text(&format!("Pay now {long}"))]));
    let list = page(json!([{"scrollable": true, "bounds": PHONE, "children": [row]}]));
    assert_eq!(ruling(&list, Action::tap(500, 1050)), "paying");
    let banner = page(json!([control(json!([text("Invite a friend today and we will pay for your next ride!")]))]));
    assert_eq!(ruling(&banner, Action::tap(50, 1050)), "allow");

    let slider = page(json!([{"bounds": ROW, "children": [text("Slide to pay"), {"bounds": [0, 1000, 150, 1150]}]}]));
    assert_eq!(ruling(&slider, Action::new(Event::Swipe).at(Place::Point(50, 1050))), "paying");
    assert_eq!(ruling(&slider, Action::tap(50, 1050)), "allow");
}

#[test]
fn sizes_mean_the_same_on_a_turned_phone_and_cost_a_user_format_2() {
    let sized =
        bundle("policy a fallback block\nexport let size = clickable.tall\nexport let down = clickable.from_top");
    assert_eq!(sized.format_version(), 2);
    let mut guard = Guard::new(&sized);
    for bounds in [PHONE, [0, 0, 2400, 1080]] {
        guard.observe(&screen(json!({"windows": [window("a", bounds, json!([button("Go", [0, 480, 500, 720])]))]})), 0);
        assert_eq!(guard.values(None, 0), [("down".into(), Value::Number(20)), ("size".into(), Value::Number(10))]);
    }
}

#[test]
fn a_scan_gives_a_point_that_is_not_covered() {
    let children = json!([
        button("Pay", ROW),
        button("Banner", [0, 1000, 1000, 1150]),
        button("Beneath", [0, 1500, 100, 1600]),
        {"text": "Pay later", "bounds": [0, 2000, 1080, 2100]},
        {"text": "Help", "bounds": [0, 2100, 1080, 2200]},
    ]);
    let sheet = window("com.shop", [0, 1400, 1080, 1700], json!([button("Close", [0, 1400, 1080, 1700])]));
    let scan = watching(json!([window("com.shop", PHONE, children), sheet])).scan(0);
    let points: Vec<_> = scan.controls.iter().map(|it| (it.verdict.target().unwrap().label, it.point)).collect();
    let expected = [
        // A window is labelled by what it holds, and this policy asks for no control.
        ("Pay later", Some((540, 1200))),
        ("Pay", Some((540, 1075))),
        ("Banner", None),
        ("Beneath", None),
        ("Pay later", Some((540, 2050))),
        ("Close", Some((540, 1550))),
    ];
    assert_eq!(points, expected);
}

#[test]
fn a_day_that_lies_ahead_ends_at_the_next_midnight_but_not_by_setting_the_clock_back() {
    const DAY: i64 = 86_400_000;
    let source = "policy a fallback block\ncounter homes = home per day\nrule cap on home { when homes >= 2, block }";
    let allowed_after = |days: &[i64], day: i64| {
        let (mut guard, home) = (Guard::new(&bundle(source)), Action::new(Event::Home));
        days.iter().for_each(|day| guard.record(&home, Outcome::Performed, day * DAY));
        guard.check(&home, day * DAY).effect() == Effect::Allow
    };
    assert!(allowed_after(&[900, 10], 11));
    assert!(allowed_after(&[900, 10, 11], 11));
    assert!(!allowed_after(&[900, 10, 11, 11], 11));
    assert!(!allowed_after(&[10, 10], 9));
    assert!(!allowed_after(&[10, 0], 10));
}
