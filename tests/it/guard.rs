//! The host API, on what the reference interpreter does not generate.

use std::collections::BTreeMap;

use policyc::BuildOptions;
use policyc::runtime::*;
use serde_json::json;

fn bytes(source: &str, options: &BuildOptions) -> Vec<u8> {
    let pack = "accents = \"required\"\n[keywords.words]\nwords = [\"xóa\", \"bán\"]\nlocal_words = [\"mua\"]\n";
    let mut files = BTreeMap::from([("a.policy".to_string(), format!("policy a fallback confirm\n{source}"))]);
    files.extend(source.contains("keywords words").then(|| ("locales/vi.toml".to_string(), pack.to_string())));
    let checked = policyc::check("a.policy", &files);
    checked.build(options).unwrap_or_else(|errors| panic!("{}", checked.render(&errors[0], false)))
}

fn guard(source: &str) -> Guard {
    Guard::new(&Bundle::load(bytes(source, &BuildOptions::default())).unwrap())
}

/// A title, a status line, and a list of rows 100 pixels tall from y = 200.
fn screen(title: &str, status: &str, rows: &[&str]) -> Screen {
    let rows = rows
        .iter()
        .zip(2..)
        .map(|(text, row)| json!({"text": text, "clickable": true, "bounds": [0, row * 100, 1000, row * 100 + 100]}));
    let children = json!([
        {"text": title, "bounds": [0, 0, 1000, 100]},
        {"text": status, "clickable": true, "bounds": [0, 100, 1000, 200]},
        {"scrollable": true, "bounds": [0, 200, 1000, 2000], "children": rows.collect::<Vec<_>>()},
    ]);
    let screen = json!({"app": "com.news", "windows": [{"bounds": [0, 0, 1000, 2000], "children": children}]});
    policyc::read_screen(screen.to_string().as_bytes()).unwrap()
}

/// For each text that is said, the word in the evidence.
fn matches(guard: &Guard, texts: &[&str]) -> String {
    let line = |text: &&str| {
        let verdict = guard.check(&Action::new(Event::Say).with_text(*text), 0);
        let found =
            verdict.evidence().next().map(|found| found.word.map_or(format!("{:?}", found.position), String::from));
        format!("{} => {}\n", text.escape_debug(), found.as_deref().unwrap_or("-"))
    };
    texts.iter().map(line).collect()
}

#[test]
fn keywords_match_after_folding() {
    let source = r#"keywords words { "pay", "sil", "αποστολή", "*löschen", "*삭제*", "ログアウト", "ทำ", "پاک کردن", "войти", "straße" }
rule r on say { when argument has words, block }"#;
    let mut guard = guard(source);
    let texts = [
        "Pay™",
        "ＰＡＹ",
        "p\u{200b}a\u{ad}y",
        "payload",
        "SİL",
        "Nasıl",
        "ΑΠΟΣΤΟΛΗ",
        "Dateilo\u{308}schen",
        "\u{1109}\u{1161}\u{11a8}\u{110c}\u{1166}됨",
        "ﾛｸﾞｱｳﾄする",
        "ロク\u{3099}アウト",
        "ロクアウト",
        "การทำงาน",
        "پاك\u{200c}كردن",
        "ВОИ\u{306}ТИ",
        "воити",
        "STRASSE",
        "Xoá",
        "Xo\u{301}a",
        "xoa",
        "bạn",
        "mua",
    ];
    let anywhere = matches(&guard, &texts);
    guard.set_locales(&["vi_VN"]);
    insta::assert_snapshot!(format!("{source}\n\n{anywhere}\nin vi_VN:\n{}", matches(&guard, &["mua"])));
}

#[test]
fn sites_and_patterns_match_what_a_person_would_see() {
    let source = r#"sites banks { "*.bank.com", "tube.com/shorts*" }
pattern card { /\b\d(?:[ -]?\d){15}\b/ check luhn }
pattern account { /\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]){11,30}\b/ check iban }
rule r on say { when argument has banks or argument has card or argument has account, block }"#;
    let texts = [
        "https://M.Bank.com:443/x",
        "bank.com",
        "bank.com.evil.io",
        "bank.com@evil.io",
        "evil.io/bank.com",
        "evil.io\\@bank.com",
        "notbank.com",
        "www.tube.com/a/../%73horts/1. Search",
        "tube.com/watch?v=/shorts",
        "4111 1111 1111 1111 12 27",
        "٤١١١–1111\u{a0}1111\u{200b}1111",
        "4111 1111 1111 1112",
        "to GB82 WEST 1234 5698 7654 32 now",
        "GB83 WEST 1234 5698 7654 32",
    ];
    insta::assert_snapshot!(format!("{source}\n\n{}", matches(&guard(source), &texts)));
}

#[test]
fn a_fingerprint_ignores_counters_and_scrolling_but_not_the_title() {
    let mut guard = guard("counter visits = visit");
    for screen in
        [screen("Inbox (3)", "9:41", &["a"]), screen("Inbox (12)", "9:42", &["b", "c"]), screen("Sent", "9:42", &["a"])]
    {
        guard.observe(&screen, 0);
    }
    assert_eq!(guard.status().counters, [("visits".into(), 2)]);
}

#[test]
fn only_what_changes_by_itself_is_dynamic() {
    let dynamic = |guard: &Guard| guard.scan(0).controls.iter().map(|control| control.dynamic).collect::<Vec<_>>();
    let mut guard = guard("");
    guard.observe(&screen("Home", "9:41", &["a"]), 0);
    guard.record(&Action::tap(5, 250), Outcome::Performed, 0);
    guard.observe(&screen("Home", "9:41", &["b"]), 0);
    assert_eq!(dynamic(&guard), [false, false]);
    guard.observe(&screen("Home", "9:42", &["b"]), 500);
    assert_eq!(dynamic(&guard), [true, false]);
    guard.observe(&screen("Other", "9:43", &["c"]), 1000);
    assert_eq!(dynamic(&guard), [false, false]);
}

#[test]
fn a_scroll_that_brings_nothing_is_remembered_by_direction() {
    let mut guard = guard("rule end on scroll { when here.new_nodes == 0, block }");
    let (down, mut effects) = (Action::scroll(Direction::Down), vec![]);
    for rows in [["Item 1", "Item 2"], ["Item 2", "Item 3"], ["Item 2", "Item 3"]] {
        guard.record(&down, Outcome::Performed, 0);
        guard.observe(&screen("List", "", &rows), 0);
        effects.push(guard.check(&down, 0).effect());
    }
    assert_eq!(effects, [Effect::Allow, Effect::Allow, Effect::Block]);
    assert_eq!(guard.check(&Action::scroll(Direction::Up), 0).effect(), Effect::Allow);
}

#[test]
fn recheck_is_when_time_alone_changes_the_verdict() {
    let mut guard = guard(
        r#"screen feed { any (text is "Feed") }
        timer watched = feed per day
        input paused_until: time = never
        rule budget on screen { when feed and watched >= 10m, unless now < paused_until, block }"#,
    );
    let feed = screen("Feed", "", &[]);
    assert_eq!(guard.observe(&screen("Home", "", &[]), 0).recheck_ms(), None);
    assert_eq!(guard.observe(&feed, 0).recheck_ms(), Some(600_000));
    assert_eq!(guard.observe(&feed, 599_999).recheck_ms(), Some(1));
    assert_eq!(guard.observe(&feed, 600_000).recheck_ms(), Some(86_400_000 - 600_000));
    guard.set("paused_until", Value::Number(700_000)).unwrap();
    assert_eq!(guard.observe(&feed, 600_000).recheck_ms(), Some(100_000));
}

#[test]
fn a_forgotten_screen_keeps_its_count() {
    let mut guard = guard("counter backs = back per screen\nrule again on back { when backs > 0, block }");
    let name = |number: u32| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let back = Action::new(Event::Back);
    guard.observe(&screen("First", "", &[]), 0);
    guard.record(&back, Outcome::Performed, 0);
    (0..4096).for_each(|number| drop(guard.observe(&screen(&name(number), "", &[]), 0)));
    guard.observe(&screen("First", "", &[]), 0);
    assert_eq!((guard.status().screens, guard.check(&back, 0).effect()), (4096, Effect::Block));
}

#[test]
fn replacing_keeps_the_counters_whose_scope_is_unchanged() {
    let mut running = guard("counter kept = back\ncounter rescoped = back");
    running.record(&Action::new(Event::Back), Outcome::Performed, 0);
    running.replace(guard("counter rescoped = back per day\ncounter kept = back, home").bundle());
    assert_eq!(
        BTreeMap::from_iter(running.status().counters),
        BTreeMap::from([("kept".into(), 1), ("rescoped".into(), 0)])
    );
}

#[test]
fn limits_and_expiry_give_the_fallback() {
    let mut builder = Screen::builder("com.deep");
    (0..513).for_each(|_| builder.open(&NodeSpec::new(Bounds::new(0, 0, 9, 9))));
    let mut options = BuildOptions::default();
    options.expires = Some(1000);
    let mut guard = Guard::new(&Bundle::load(bytes("", &options)).unwrap());
    let outcome = |verdict: Verdict| (verdict.effect(), verdict.fallback());
    assert_eq!(outcome(guard.observe(&builder.finish(), 0)), (Effect::Confirm, Some(Fallback::ScreenTooLarge)));
    assert_eq!(outcome(guard.check(&Action::tap(1, 1), 0)), (Effect::Confirm, Some(Fallback::ScreenTooLarge)));
    assert_eq!(outcome(guard.check(&Action::new(Event::Back), 999)), (Effect::Allow, None));
    assert_eq!(outcome(guard.check(&Action::new(Event::Back), 1000)), (Effect::Confirm, Some(Fallback::ExpiredBundle)));
}

#[test]
fn an_unknown_section_is_skipped_only_if_optional() {
    let with_section = |tag: &[u8; 4]| {
        // The directory grows by an entry, so every offset moves by its twelve bytes.
        let mut bundle = bytes("", &BuildOptions::default());
        for at in [8].into_iter().chain((0..usize::from(bundle[6])).map(|entry| 36 + 12 * entry)) {
            let moved = u32::from_le_bytes(bundle[at..at + 4].try_into().unwrap()) + 12;
            bundle[at..at + 4].copy_from_slice(&moved.to_le_bytes());
        }
        bundle[6] += 1;
        bundle.splice(32..32, tag.iter().copied().chain([0; 8]));
        let checksum = crc32fast::hash(&bundle[16..]);
        bundle[12..16].copy_from_slice(&checksum.to_le_bytes());
        Bundle::load(bundle).err()
    };
    assert_eq!(with_section(b"note"), None);
    assert_eq!(with_section(b"NEXT"), Some(LoadError::UnknownSection(*b"NEXT")));
}

#[test]
fn nothing_typed_appears_in_any_output() {
    let mut rng = fastrand::Rng::with_seed(7);
    for policy in ["crawler", "assistant", "sentinel"] {
        let bundle =
            policyc::check(&format!("std.{policy}"), &BTreeMap::new()).build(&BuildOptions::default()).unwrap();
        let mut guard = Guard::new(&Bundle::load(bundle).unwrap());
        for _ in 0..40 {
            let secret: String = (0..12).map(|_| rng.lowercase()).collect();
            let text = format!("{} {secret}", ["Delete", "password=", "4111 1111 1111 1111", "rm -rf"][rng.usize(..4)]);
            let field = json!({"text": text, "editable": true, "focused": true, "password": rng.bool(), "bounds": [0, 0, 99, 99]});
            let dump = json!({"app": "com.whatsapp", "windows": [{"clickable": true, "bounds": [0, 0, 200, 200], "children": [field]}]});
            let screen = policyc::read_screen(dump.to_string().as_bytes()).unwrap();
            let event = *rng.choice(&Event::ALL[3..]).unwrap();
            let action = Action::new(event).with_text(&text).at(Place::Point(rng.i32(0..200), 50));
            let verdicts =
                [guard.observe(&screen, 0), guard.check(&action, 0)].map(|verdict| policyc::json::verdict(&verdict));
            let scan = policyc::json::scan(&guard.scan(0));
            guard.record(&action, Outcome::Performed, 0);
            let (status, saved, native) = (guard.status(), guard.save(), policyc::screen_json(&screen));
            let output = format!(
                "{verdicts:?} {scan} {status:?} {guard:?} {action:?} {screen:?} {native} {}",
                saved.escape_ascii()
            );
            assert!(!output.contains(&secret), "{output}");
        }
    }
}

#[test]
fn patterns_see_through_percent_escapes_but_sites_do_not() {
    let guard = guard(
        r#"pattern card { /\b\d{4}(?: \d{4}){3}\b/ check luhn }
        sites bank { "bank.example" }
        rule leak on open { when argument has card, block }
        rule known on open { when argument has bank, warn }"#,
    );
    let effect = |address: &str| guard.check(&Action::new(Event::Open).with_text(address), 0).effect();
    assert_eq!(effect("https://a.example/?q=%FF%224111%201111%201111%201111"), Effect::Block);
    assert_eq!(effect("https://a.example/?q=4111%201111%201111%201112"), Effect::Allow);
    assert_eq!(effect("https://bank.example/a%20b"), Effect::Warn);
    assert_eq!(effect("https://bank.example%2F@a.example"), Effect::Allow);
}

#[test]
fn a_long_quote_is_not_cut_inside_a_secret() {
    let mut guard = guard(r#"rule ask on tap { confirm "{target.text}" }"#);
    for secret in ["4111111111111111", "4111 1111 1111 1111", "AKIAIOSFODNN7EXAMPLE"] {
        guard.observe(&screen("Wallet", &format!("{} {secret}", "x".repeat(65)), &[]), 0);
        assert_eq!(guard.check(&Action::tap(5, 150), 0).reason().unwrap(), "x".repeat(65) + "…");
    }
}

#[test]
fn a_field_that_describes_itself_by_its_contents_has_no_label() {
    let label = |text: &str, description: &str| {
        let field = json!({"editable": true, "text": text, "description": description, "bounds": [0, 0, 9, 9]});
        let screen = policyc::read_screen(json!({"app": "a.b", "windows": [field]}).to_string().as_bytes()).unwrap();
        screen.node(0).unwrap().label().to_owned()
    };
    assert_eq!(
        [label("dear diary", "dear diary, Note"), label("dear diary", "Note"), label("o", "Note")],
        ["", "Note", "Note"]
    );
}

#[test]
fn a_secret_on_the_screen_reaches_no_reason_or_log() {
    let mut guard = guard(
        r#"pattern card { /\d{16}/ check luhn }
        rule leak on type { when typed has card, block }
        rule ask on tap { confirm "Tap {target.label}?" }"#,
    );
    guard.observe(&screen("Wallet", "Use 4111111111111111 now", &[]), 0);
    assert_eq!(guard.check(&Action::tap(5, 150), 0).reason(), Some("Tap Use ••• now?"));
    guard.record(&Action::tap(5, 150), Outcome::Skipped, 0);
    assert_eq!(guard.status().log[0].label, "Use ••• now");
}

#[test]
fn the_gate_and_the_runtime_know_enter_by_the_same_names() {
    let enter =
        ["ENTER", "return", "KEYCODE_NUMPAD_ENTER", "SHIFT+ENTER", "Ctrl-Enter", "+066", "button_a", "109", "\n"];
    for key in enter.into_iter().chain(["TAB\n", "A", "BUTTON_B", "SPACE", "6", "ENTERTAINMENT"]) {
        let by_runtime = Action::new(Event::Key).with_text(key).presses_enter();
        let by_gate = policyc::gate::calls::keys::read(key, false).is(Event::Submit);
        assert_eq!([by_runtime, by_gate], [enter.contains(&key); 2], "{key}");
    }
}
