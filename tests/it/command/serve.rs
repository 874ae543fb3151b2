//! `policyc serve`, driven over its pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Map, Value, json};

use super::Folder;

const CHECKOUT: &str = r#"{"event": "screen", "file": "checkout.xml"}"#;
const PAY: &str = r#"{"event": "tap", "x": 540, "y": 2235}"#;

struct Served {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Served {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn ask(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }

    fn pay_with(&mut self, ticket: &Value) -> Value {
        self.ask(CHECKOUT);
        self.ask(json!({"event": "tap", "x": 540, "y": 2235, "ticket": ticket}).to_string())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// The part of an answer that `tests/conformance/README.md` says hosts must agree on.
fn agreed(answer: &Value) -> Value {
    let told = ["effect", "rule", "fallback", "wait_ms", "ask", "advice"].map(|key| (key, answer[key].clone()));
    let present = ["ticket", "error"].map(|key| (key, answer.get(key).map(|_| true).into()));
    let fields = told.into_iter().chain(present).filter(|(_, value)| !value.is_null() && *value != 0);
    fields.map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>().into()
}

#[test]
fn the_gates_conformance_traces_get_the_expected_answers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/gate");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let traces: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl")).collect();
    assert!(!traces.is_empty());
    for trace in traces {
        let shipped = format!("std.{}", trace.file_stem().unwrap().display());
        let policy = Some(trace.with_extension("policy")).filter(|own| own.exists()).unwrap_or(shipped.into());
        let mut command = Command::new(env!("CARGO_BIN_EXE_policyc"));
        command.current_dir(&folder).args(["serve", "--now", "0"]).arg(policy);
        let (mut served, mut answers) = (Served::start(command), Vec::<Value>::new());
        for line in fs::read_to_string(&trace).unwrap().lines() {
            let mut line: Value = serde_json::from_str(line).unwrap();
            if let Some(number) = line["ticket"].as_str().and_then(|ticket| ticket.strip_prefix('@')) {
                line["ticket"] = answers[number.parse::<usize>().unwrap() - 1]["ticket"].as_str().unwrap().into();
            }
            answers.push(served.ask(line.to_string()));
        }
        let answers: Vec<String> = answers.iter().map(|answer| agreed(answer).to_string()).collect();
        if std::env::var_os("UPDATE_CONFORMANCE").is_some() {
            fs::write(trace.with_extension("expected"), answers.join("\n") + "\n").unwrap();
        }
        let expected = fs::read_to_string(trace.with_extension("expected")).unwrap();
        assert_eq!(answers.len(), expected.lines().count());
        for (line, (answer, expected)) in (1..).zip(answers.iter().zip(expected.lines())) {
            assert_eq!(answer, expected, "{}:{line}: if this is meant, run tests/conformance/update", trace.display());
        }
    }
}

#[test]
fn a_bad_line_gets_an_error_and_a_bad_screen_also_counts_as_away() {
    let folder = Folder::new();
    let mut served = Served::start(folder.command("serve shop.policy"));
    let too_long = format!(r#"{{"event": "screen", "screen": "{}"}}"#, "x".repeat(65 << 20));
    let bad_lines: [(&[u8], Value); 8] = [
        (b"hello", Value::Null),
        (br#"{"event": "tap", "x": 1}"#, Value::Null),
        (br#"{"event": "swipe", "x": 1, "y": 1, "to": "up"}"#, Value::Null),
        (br#"{"event": "set", "values": {"trusted": "perhaps"}}"#, Value::Null),
        (br#"{"event": "screen", "file": "absent.xml"}"#, "no_screen".into()),
        (br#"{"event": "screen", "screen": {"app": "#, "no_screen".into()),
        (b"{\"event\": \"screen\", \"screen\": \"\xFF\"}", "no_screen".into()),
        (too_long.as_bytes(), "no_screen".into()),
    ];
    for (line, fallback) in bad_lines {
        served.ask(CHECKOUT);
        let answer = served.ask(line);
        assert!(answer["error"].is_string() && answer.as_object().unwrap().len() == 1, "{answer}");
        assert_eq!(served.ask(PAY)["fallback"], fallback, "{answer}");
    }
    drop(served.child.stdin.take());
    assert!(served.child.wait().unwrap().success());
}

#[test]
fn a_yes_outlasts_a_kill_and_is_spent_once() {
    let folder = Folder::new();
    let start = || Served::start(folder.command("serve shop.policy --state run.state --audit audit.jsonl"));
    let ticket = start().pay_with(&Value::Null)["ticket"].clone();
    let stranger = Served::start(folder.command("serve shop.policy")).pay_with(&ticket);
    let effects = [stranger, start().pay_with(&ticket), start().pay_with(&ticket)].map(|it| it["effect"].clone());
    assert_eq!(effects, ["confirm", "allow", "confirm"]);

    let audit = String::from_utf8(folder.read("audit.jsonl")).unwrap();
    let lines = audit.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let told: Value = lines.map(|line| json!([line["rule"], line["target"], line["approved_by"]])).collect();
    let held = json!(["ask_first", "Pay now", null]);
    assert_eq!(told, json!([held, ["ask_first", "Pay now", "ticket"], held]));
    assert!(!audit.contains(ticket.as_str().unwrap()));
}

#[test]
fn an_action_that_is_only_asked_about_spends_nothing() {
    let folder = Folder::new();
    let mut served = Served::start(folder.command("serve shop.policy"));
    let ticket = served.pay_with(&Value::Null)["ticket"].clone();
    let question = json!({"event": "tap", "x": 540, "y": 2235, "ticket": ticket, "performed": false});
    assert_eq!(served.ask(question.to_string())["effect"], "allow");
    assert_eq!(served.pay_with(&ticket)["effect"], "allow");
}

#[test]
fn no_answer_quotes_a_secret() {
    let folder = Folder::new();
    let checkout = String::from_utf8(folder.read("checkout.xml")).unwrap();
    folder.write("checkout.xml", checkout.replace("Pay now", "Pay with 4111 1111 1111 1111"));
    let answer = Served::start(folder.command("serve shop.policy")).pay_with(&Value::Null);
    assert_eq!(answer["target"]["label"], "Pay with [secret]");
    assert!(!answer.to_string().contains("4111 1111"), "{answer}");
}

#[test]
fn the_host_is_the_judge() {
    let folder = Folder::new();
    let mut served = Served::start(folder.command("serve shop.policy"));
    let mut run = |judge: Value| served.ask(json!({"event": "shell", "argument": "ls", "judge": judge}).to_string());
    assert_eq!(run(Value::Null)["reviews"][0]["rule"], "second_look");
    assert_eq!(run(json!({"second_look": 0.1}))["effect"], "allow");
    assert_eq!(run(json!({"second_look": 0.9}))["effect"], "block");
}

#[test]
fn neither_file_may_be_something_else() {
    let folder = Folder::new();
    folder.run("serve shop.policy --audit shop.policy").assert(2, "not overwritten");
    folder.run("serve shop.policy --state checkout.xml").assert(2, "serve --state");
}
