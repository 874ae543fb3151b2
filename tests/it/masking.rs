//! The masker: what it hides, what it leaves readable, and `redact` in each format.

use std::collections::BTreeMap;
use std::fs;

use policyc::mask::{Masker, redact};
use policyc::runtime::{Bundle, Screen};
use serde_json::{Value, json};

fn compile(policy: &str) -> Bundle {
    let sources = BTreeMap::from([("test.policy".to_owned(), policy.to_owned())]);
    Bundle::load(policyc::check("test.policy", &sources).build(&Default::default()).unwrap()).unwrap()
}

fn masker() -> Masker {
    Masker::new(&compile(r#"rule own on tap { when target.label has "frobnicate", block }"#))
}

fn screen(mut nodes: Value) -> Screen {
    for (row, node) in nodes.as_array_mut().unwrap().iter_mut().enumerate() {
        node["bounds"] = json!([0, row * 100, 1080, row * 100 + 100]);
    }
    let dump = json!({"app": "com.example", "windows": [{"bounds": [0, 0, 1080, 2400], "children": nodes}]});
    policyc::read_screen(dump.to_string().as_bytes()).unwrap()
}

fn after_typing(typed: &str, shown: &str) -> String {
    let mut masker = masker();
    masker.note_typed(typed, false);
    masker.mask(shown)
}

#[test]
fn an_echo_is_found_cut_short_or_regrouped() {
    let message = "Hi Dr Lee, my biopsy came back and I need to talk about it today";
    for (typed, shown, masked) in [
        (message, "You: Hi Dr Lee, my biopsy came back and I nee…", "You: [typed]…"),
        (message, "…opsy came back and I need to talk about it today", "…[typed]"),
        (message, "Draft: Hi Dr Le...", "Draft: [typed]..."),
        (message, "HI DR LEE,\nMY BIOPSY", "[typed]"),
        (message, "Talk to us today", "Talk to us today"),
        ("+15551234567", "Calling (555) 123-4567", "Calling ([typed]"),
        ("07700 900123", "+44 7700900123", "+44 [typed]"),
        ("Straße 12", "STRASSE 12, Bonn", "[typed], Bonn"),
        ("我的活检结果出来了需要谈谈", "你：我的活检结果…", "你：[typed]…"),
        ("Orla", "To Orla, not Orlando", "To [typed], not Orlando"),
        ("ab", "ab", "ab"),
    ] {
        assert_eq!(after_typing(typed, shown), masked);
    }
}

#[test]
fn text_typed_a_key_at_a_time_is_one_text() {
    let mut masker = masker();
    "zebra".chars().for_each(|key| masker.note_typed(&key.to_string(), false));
    assert_eq!(masker.mask("A zebra"), "A [typed]");
}

#[test]
fn a_typed_word_does_not_hide_what_a_verdict_rests_on() {
    assert_eq!(after_typing("delete", "Delete all photos?"), "Delete all photos?");
    assert_eq!(after_typing("löschen", "Alles LÖSCHEN"), "Alles LÖSCHEN");
    assert_eq!(after_typing("frobnicate", "Frobnicate it"), "Frobnicate it");
    assert_eq!(after_typing("delete biopsy", "Results for delete biopsy"), "Results for delete [typed]");

    let mut masker = masker();
    masker.note_screen(&screen(json!([{"text": "Zebra album", "clickable": true}])));
    masker.note_typed("zebra", false);
    let later = screen(json!([
        {"text": "Zebra album", "clickable": true},
        {"text": "Delete zebra", "clickable": true},
        {"text": "Zebra facts", "clickable": true},
        {"text": "Delete zebra now"},
    ]));
    masker.note_screen(&later);
    let masked: Vec<String> = later.nodes().skip(1).map(|node| masker.mask_node(node.text(), node)).collect();
    assert_eq!(masked, ["Zebra album", "Delete zebra", "[typed] facts", "Delete [typed] now"]);
}

#[test]
fn a_person_sees_the_payee_and_the_sum_but_no_message_or_password() {
    let mut masker = masker();
    for text in ["Example Lettings", "240", "hunter22", "my biopsy came back and I need to talk about it"] {
        masker.note_typed(text, false);
    }
    masker.note_typed("swordfish", true);
    assert_eq!(masker.mask_for_person("Pay $240.00 to Example Lettings"), "Pay $240.00 to Example Lettings");
    assert_eq!(masker.mask_for_person("Send my biopsy came back and I need to talk about…"), "Send [typed]…");
    assert_eq!(masker.mask_for_person("Save hunter22 or swordfish?"), "Save [typed] or [secret]?");
}

#[test]
fn the_first_text_of_a_long_run_is_still_known() {
    let (mut masker, mut random) = (masker(), fastrand::Rng::with_seed(7));
    let texts: Vec<String> = (0..600).map(|_| (0..20).map(|_| random.lowercase()).collect()).collect();
    for text in &texts {
        masker.note_typed(text, true);
        assert_eq!(masker.mask(&format!("You: {text}")), "You: [secret]");
    }
    assert!(texts.iter().all(|text| masker.mask(text) == "[secret]"));
}

#[test]
fn secrets_are_hidden_wherever_they_stand() {
    let header = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
    let mut masker = masker();
    for (shown, masked) in [
        (format!("Yours: {header}\nmadeUp\nlines").as_str(), "Yours: [secret]"),
        ("MIIEmadeUpKeyBodyThatStandsAlone", "[secret]"),
        ("To DE89 3704 0044 0532 0130 00 today", "To [secret] today"),
        ("To gb82west12345698765432", "To [secret]"),
        ("To DE88 3704 0044 0532 0130 00", "To DE88 3704 0044 0532 0130 00"),
        ("G-482913 is your verification code", "G-[secret] is your verification code"),
        ("Ihr Bestätigungscode: 482 913. Gültig 10 Minuten", "Ihr Bestätigungscode: [secret]. Gültig 10 Minuten"),
        ("您的验证码是482913，请勿泄露", "您的验证码是[secret]，请勿泄露"),
        ("Order 482913 costs $1250", "Order 482913 costs $1250"),
        ("Use code 4829 to pay $1250.00", "Use code [secret] to pay $1250.00"),
        ("ZIP code 94103", "ZIP code 94103"),
    ] {
        assert_eq!(masker.mask(shown), masked);
    }
    masker.note_screen(&screen(json!([{"text": "Password", "password": true}, {"text": "zebra", "password": true}])));
    assert_eq!(masker.mask("Forgot password zebra?"), "Forgot password [secret]?");
    masker.note_screen(&screen(json!([{"text": "Your verification code"}, {"text": "771 204"}])));
    assert_eq!(masker.mask("Copied 771204"), "Copied [secret]");
}

#[test]
fn a_policys_own_patterns_count_but_not_those_for_commands() {
    let policy = "use std.sentinel\npattern badge { /EMP-\\d+/ }\nrule badge on type { when typed has badge, block }";
    assert_eq!(Masker::new(&compile(policy)).mask("uninstall for EMP-77"), "uninstall for [secret]");
}

#[test]
fn redacting_changes_nothing_but_the_secret_in_any_format() {
    let (policy, mut changed) = (compile("rule any on shell { block }"), 0);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/dumps")).unwrap() {
        let Ok(dump) = fs::read_to_string(file.unwrap().path()) else { continue };
        let Ok(screen) = policyc::read_screen(dump.as_bytes()) else { continue };
        let is_plain = |text: &&str| text.len() > 2 && text.chars().all(|each| each.is_alphabetic() || each == ' ');
        let Some(label) = screen.nodes().map(|node| node.label()).find(is_plain) else { continue };
        let with = |text: &str| {
            let ends = [r#"""#, r#"\""#];
            ends.iter().fold(dump.clone(), |dump, end| {
                dump.replace(&format!("\"{label}{end}"), &format!("\"{label} {text}{end}"))
            })
        };
        let redacted = |dump: String| redact(dump.as_bytes(), &policy).unwrap();
        assert_eq!(redacted(with("4111 1111 1111 1111")), redacted(with("[secret]")));
        assert!(redacted(with("[secret]")).contains(&format!("{label} [secret]")), "{dump}");
        changed += 1;
    }
    assert!(changed >= 10, "{changed}");
}

#[test]
fn redacting_hides_passwords_and_codes_and_keeps_the_dump_readable() {
    let dump = r#"<hierarchy><node package="com.example" bounds="[0,0][1080,2400]">
        <node text="0" password="true" index="0" bounds="[0,0][1080,100]"/>
        <node text='Tom &amp; Jo&apos;s card: 4111&#160;1111 1111 1111' bounds="[0,100][1080,200]"/>
        <node text="Enter the code" bounds="[0,200][1080,300]"/>
        <node text="482913" class="android.widget.EditText" bounds="[0,300][1080,400]"/>
        <node text="green tea" class="android.widget.EditText" bounds="[0,400][1080,500]"/>
        </node></hierarchy>UI hierchary dumped to: /dev/tty"#;
    let policy = compile("rule any on shell { block }");
    let redacted = redact(dump.as_bytes(), &policy).unwrap();
    let screen = policyc::read_screen(redacted.as_bytes()).unwrap();
    let texts: Vec<&str> = screen.nodes().skip(1).map(|node| node.text()).collect();
    assert_eq!(texts, ["[secret]", "Tom & Jo's card: [secret]", "Enter the code", "[secret]", "green tea"]);
    assert!(redacted.contains(r#"index="0""#) && redacted.ends_with("/dev/tty"));
    assert!(redact(b"card 4111 1111 1111 1111", &policy).is_err());
}
