use serde_json::json;

use super::{Folder, SHOP};

#[test]
fn verdicts_explain_themselves() {
    let transcript = Folder::new().transcript(&[
        "eval shop.policy checkout.xml",
        "eval shop.policy checkout.xml --tap 540,2235",
        "eval shop.policy checkout.xml --long-press pay~NOW --set trusted=true",
        "eval shop.policy checkout.xml --swipe Remove",
        "eval shop.policy checkout.xml --tap 5000,5000",
        "eval shop.policy checkout.xml --type 4111111111111111 --in Voucher~code",
        "eval shop.policy --launch com.game --now 22:30",
        "eval shop.policy --launch com.game --now 2030-06-01T21:30-02:00",
        "eval shop.policy --shell ls",
        "eval shop.policy --shell ls --judge 0.5",
        "eval shop.policy --shell ls --judge second_look=0.9 --judge 0.1",
        "eval shop.policy checkout.xml --tap Remove --why-not ask_first",
        "eval shop.policy checkout.xml --tap Pay~now --set trusted=true --why-not ask_first",
        "eval shop.policy checkout.xml --scroll down --why-not ask_first",
    ]);
    insta::assert_snapshot!(format!("{SHOP}\n{transcript}"));
}

#[test]
fn wrong_calls_name_the_remedy() {
    let transcript = Folder::new().transcript(&[
        "eval shop.policy checkout.xml --tap Pay~nov",
        "eval shop.policy checkout.xml --set trustd=true",
        "eval shop.policy checkout.xml --set trusted=maybe",
        "eval shop.policy checkout.xml --why-not ask_frist",
        "eval shop.policy --shell ls --judge nobody=0.5",
        "eval missing.policy checkout.xml",
        "eval assistant.policy checkout.xml",
        "eval checkout.xml shop.policy",
    ]);
    insta::assert_snapshot!(transcript);
    let folder = Folder::new();
    folder.run("eval std.nothing checkout.xml").assert(2, "std.assistant");
    folder.run("eval shop.policy checkout.xml --tap 1,1 --back").assert(2, "cannot be used with");
    folder.run("eval shop.policy checkout.xml --tap 1,1 --in 2,2").assert(2, "--type");
    folder.run("eval shop.policy --shell ls --judge 7").assert(2, "from 0 to 1");
}

#[test]
fn json_is_the_same_from_a_source_and_its_bundle() {
    let folder = Folder::new();
    folder.run("build shop.policy -o shop.bundle").assert(0, "5 rules");
    let [of_source, of_bundle] = ["policy", "bundle"]
        .map(|kind| folder.run(&format!("eval shop.{kind} checkout.xml --tap=540,2235 --format json")).json());
    assert_eq!(of_source, of_bundle);
    assert_eq!(
        of_source,
        json!({
            "effect": "confirm", "rule": "ask_first", "reason": "Tap “Pay now”?", "fallback": null,
            "fired": ["ask_first"], "excused": [], "tags": [], "wait_ms": 0, "recheck_ms": null, "reviews": [],
            "confidence": 1, "target": {"node": 27, "label": "Pay now", "bounds": [40, 2160, 1040, 2310]}, "screens": [],
            "evidence": [{"set": "money", "tier": "critical", "word": "pay", "source": "text", "node": 27, "locale": "en"}],
        })
    );
}

#[test]
fn every_action_has_a_flag() {
    let folder = Folder::new();
    let flags = [
        "tap=Apply",
        "long-press=Apply",
        "swipe=Apply",
        "type=-x",
        "submit",
        "scroll=up",
        "back",
        "home",
        "key=enter",
        "launch=a.b",
        "open=a.b",
        "shell=ls",
        "grant=a.b",
        "say=hi",
    ];
    let event = |flag: &str| flag.split('=').next().unwrap().replace('-', "_");
    let rules: String = flags.iter().map(|flag| format!("rule on_{0} on {0} {{ warn }}\n", event(flag))).collect();
    folder.write("all.policy", format!("policy all fallback block\n{rules}"));
    for flag in flags {
        let ran = folder.run(&format!("eval all.policy checkout.xml --{flag} --format json"));
        assert_eq!((ran.status, &ran.json()["fired"]), (0, &json!([format!("on_{}", event(flag))])));
    }
}

#[test]
fn screen_text_cannot_drive_the_terminal_or_leak_a_secret() {
    let folder = Folder::new();
    let button = json!({"text": "Pay \u{1b}[2J\u{9b}1m\r\n\u{202e}x 4111111111111111", "clickable": true, "bounds": [0, 0, 9, 9]});
    folder.write("odd.json", json!({"app": "a\u{1b}b", "windows": [button]}).to_string());
    for command in ["eval shop.policy odd.json --tap 1,1", "scan shop.policy odd.json"] {
        let out = folder.run(command).out;
        assert!(out.contains(r"Pay \u{1b}[2J\u{9b}1m\r\n\u{202e}x"), "{out}");
        assert!(!out.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}']), "{out}");
        for out in [out, folder.run(&format!("{command} --format json")).out] {
            assert!(!out.contains("41111111"), "{out}");
        }
    }
}

#[test]
fn a_price_is_no_secret_and_a_card_is_one_under_any_policy() {
    let folder = Folder::new();
    let button = json!({"text": "Pay €12 by 4111111111111111 now", "clickable": true, "bounds": [0, 0, 9, 9]});
    folder.write("pay.json", json!({"app": "a.b", "windows": [button]}).to_string());
    folder.run("eval std.assistant pay.json --tap 1,1").assert(1, "Tap “Pay €12 by ••• now”?");
}
