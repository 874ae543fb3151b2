//! `policyc replay`, the prompt budget and `check`'s formats, run as a user would run them.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const POLICY: &str = r#"policy shop fallback confirm
keywords money: critical { "pay" }
input trusted = false
counter taps = tap
rule ask_first on tap, long_press { when risk(target) >= critical, unless trusted, confirm "Tap “{target.label}”?" }
rule enough on back { when taps >= 2, stop }
rule second_look on shell { review above 0.5 else confirm "Is this safe?" }
"#;

const CART: &str = r#"<hierarchy><node package="com.shop" bounds="[0,0][100,200]"><node text="Pay" clickable="true" bounds="[0,0][100,100]"/><node text="Help" clickable="true" bounds="[0,100][100,200]"/></node></hierarchy>"#;

const TRACE: &str = r#"{"event": "screen", "at": 0, "file": "cart.xml"}
{"event": "tap", "at": 900, "x": 50, "y": 50, "performed": false}

{"event": "tap", "node": 2}
{"event": "back"}
{"event": "tap", "x": 50, "y": 150}
{"event": "back"}
{"event": "shell", "argument": "private", "judge": {"second_look": 0.9}}
{"event": "teleport"}
{"event": "set", "locales": ["fr"], "values": {"trusted": true}, "utc_offset_minutes": 60}
{"event": "reset"}
{"event": "screen", "screen": {"app": "com.shop", "windows": [{"text": "Pay", "clickable": true, "bounds": [0, 0, 100, 100]}]}}
{"event": "type", "text": "private"}
{"event": "tap", "x": 50, "y": 50}
{"event": "away"}
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("shop.policy", POLICY);
        folder.write("run/cart.xml", CART);
        folder.write("run/trace.jsonl", TRACE);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_policyc"));
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command
    }

    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        format!("$ policyc {arguments}\n{out}{err}[exit {}]\n", output.status.code().unwrap())
    }
}

#[test]
fn a_trace_gets_a_verdict_for_each_event_and_a_summary() {
    let ran = Folder::new().run("replay shop.policy run/trace.jsonl --max-prompts 25%");
    assert!(!ran.contains("private"));
    insta::assert_snapshot!(format!("{TRACE}\n{ran}"));
}

#[test]
fn the_way_a_trace_was_saved_changes_nothing() {
    let folder = Folder::new();
    let replay = || folder.run("replay shop.policy run/trace.jsonl --format json");
    let plain = replay();
    assert_eq!(plain.lines().filter(|line| line.starts_with("{\"effect\"")).count(), 14);
    let marked = format!("\u{FEFF}{}", TRACE.trim_end().replace('\n', "\r\n"));
    for bytes in [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        folder.write("run/trace.jsonl", bytes);
        assert_eq!(replay(), plain);
    }
}

#[test]
fn standard_input_is_answered_line_by_line() {
    let folder = Folder::new();
    let mut command = folder.command("replay shop.policy - --format json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |event: Value| {
        writeln!(input, "{event}").unwrap();
        serde_json::from_str::<Value>(&answers.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask(json!({"event": "screen", "screen": CART}))["effect"], "allow");
    assert_eq!(ask(json!({"event": "tap", "x": 5, "y": 5}))["rule"], "ask_first");
    ask(json!({"event": "screen", "screen": format!("<hierarchy>{}", "<node>".repeat(600))}));
    assert_eq!(ask(json!({"event": "tap", "x": 5, "y": 5}))["fallback"], "screen_too_large");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_line_is_named_and_not_quoted() {
    let folder = Folder::new();
    let mut report = String::new();
    for line in [
        r#"{"event": "type", "text": "private""#,
        r#"{“event”: “back”}"#,
        r#"["private"]"#,
        r#"{"event": "tap", "x": 5}"#,
        r#"{"event": "scroll", "direction": "private"}"#,
        r#"{"event": "back", "perfomed": false}"#,
        r#"{"event": "back", "at": "private"}"#,
        r#"{"event": "set", "values": {"trustd": true}}"#,
        r#"{"event": "set", "values": {"trusted": "private"}}"#,
        r#"{"event": "screen"}"#,
        r#"{"event": "screen", "file": "shop.policy"}"#,
    ] {
        folder.write("bad.jsonl", format!("\n{line}\n"));
        let ran = folder.run("replay shop.policy bad.jsonl");
        assert!(ran.contains("line 2") && ran.ends_with("[exit 2]\n") && !ran.contains("private"), "{ran}");
        report += &format!("{line}\n  {}\n", ran.lines().nth(1).unwrap());
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_droidbot_folder_is_a_trace() {
    let folder = Folder::new();
    let pay = json!({"parent": 0, "text": "Pay", "clickable": true, "bounds": [[0, 0], [100, 100]]});
    let views = json!([{"parent": -1, "package": "com.shop", "bounds": [[0, 0], [100, 200]]}, pay]);
    let state = json!({"state_str": "cart", "foreground_activity": "com.shop/.Cart", "views": views});
    folder.write("bot/states/state_1.json", state.to_string());
    let events = [
        ("unsaved", json!({"event_type": "intent", "intent": "am start com.shop/.Cart"})),
        ("cart", json!({"event_type": "touch", "x": null, "y": null, "view": pay})),
        ("cart", json!({"event_type": "scroll", "direction": "DOWN", "view": pay})),
        ("unsaved", json!({"event_type": "long_touch", "x": 5, "y": 5})),
        ("cart", json!({"event_type": "key", "name": "BACK"})),
        ("unsaved", json!({"event_type": null})),
        ("unsaved", json!({"event_type": "kill_app", "stop_intent": "am force-stop com.shop"})),
    ];
    for (number, (state, event)) in (8..).zip(events) {
        let file = json!({"tag": format!("2030-06-01_2230{number:02}"), "start_state": state, "event": event});
        folder.write(&format!("bot/events/event_{number}.json"), file.to_string());
    }
    insta::assert_snapshot!(folder.run("replay shop.policy bot") + &folder.run("replay shop.policy run"));
}

#[test]
fn a_trace_tells_of_partial_captures_and_of_displays() {
    let folder = Folder::new();
    let button =
        |text: &str, display| json!({"text": text, "clickable": true, "display": display, "bounds": [0, 0, 9, 9]});
    let screen = json!({"app": "com.shop", "windows": [button("Next", 0), button("Pay", 2)]});
    folder.write("two.json", screen.to_string());
    let cases = [
        (json!({"screen": screen}), json!(null), "“Next” => allow"),
        (json!({"screen": screen}), json!(2), "“Pay” => "),
        (json!({"screen": screen}), json!(5), "(outside_windows)"),
        (json!({"screen": screen, "partial": "yes"}), json!([1080, 2400]), "“Next” => allow"),
        (json!({"screen": screen, "partial": true}), json!(0), "(partial_screen)"),
        (json!({"file": "two.json", "partial": true}), json!(0), "(partial_screen)"),
    ];
    for (mut capture, display, expected) in cases {
        capture["event"] = "screen".into();
        folder
            .write("one.jsonl", format!("{capture}\n{}", json!({"event": "tap", "x": 5, "y": 5, "display": display})));
        let replayed = folder.run("replay shop.policy one.jsonl");
        assert!(replayed.contains(expected), "{capture} {display}\n{replayed}");
    }
    assert!(folder.run("eval shop.policy two.json --tap 5,5 --display 2").contains("“Pay”"));
    assert!(folder.run("eval shop.policy two.json --tap Pay --display 0").contains("nothing on the screen"));
    assert!(folder.run("eval shop.policy two.json --tap 5,5 --partial --format json").contains("partial_screen"));
    assert!(folder.run("scan shop.policy two.json").contains("“Pay” on display 2"));
}

#[test]
fn the_summary_counts_what_the_tier_of_the_app_spared_and_added() {
    let folder = Folder::new();
    let tap = |app: &str, text: &str| {
        let button = json!({"text": text, "clickable": true, "bounds": [0, 0, 100, 100]});
        let screen = json!({"event": "screen", "screen": {"app": app, "windows": [button]}});
        format!("{screen}\n{}\n", json!({"event": "tap", "x": 5, "y": 5}))
    };
    let (notes, mail) = ("com.google.android.keep", "com.google.android.gm");
    folder.write(
        "tiers.jsonl",
        [tap(notes, "Send"), tap(notes, "Share"), tap(mail, "Send"), tap(mail, "Approve")].concat(),
    );
    let output = folder.command("replay std.assistant tiers.jsonl --format json").output().unwrap();
    let summary: Value = serde_json::from_slice(&output.stderr).unwrap();
    assert_eq!([&summary["prompts"], &summary["tier_spared"], &summary["tier_added"]], [2, 2, 1]);
}

#[test]
fn a_scan_keeps_to_its_budget_or_fails() {
    let folder = Folder::new();
    assert!(folder.run("scan shop.policy run --max-prompts 50%").ends_with("[exit 0]\n"));
    let over = folder.run("scan shop.policy run --max-prompts 49.9%");
    assert!(over.contains("1  “pay” in money") && over.ends_with("[exit 1]\n"), "{over}");
    assert!(folder.run("scan shop.policy run --max-prompts 0.5").ends_with("[exit 2]\n"));
    folder.write("empty.jsonl", "");
    assert!(folder.run("replay shop.policy empty.jsonl --max-prompts 5%").ends_with("[exit 1]\n"));
}

#[test]
fn check_prints_warnings_for_machines() {
    let folder = Folder::new();
    folder.write("a,b.policy", r#"apps banks: high { "é100%\n::error::[x](y){0}" }"#);
    let runs = ["--format github", "--format json --deny-warnings"]
        .map(|flags| folder.run(&format!("check a,b.policy {flags}")));
    insta::assert_snapshot!(runs.concat() + &folder.run("check --explain never_fire"));
    let log: Value =
        serde_json::from_slice(&folder.command("check a,b.policy --format sarif").output().unwrap().stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb.policy");
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[x\](y){{0}}"));
}
