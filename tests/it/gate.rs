//! The gate's state machine: what calls are read as, and what a ticket lifts.

use std::collections::BTreeMap;

use policyc::gate::calls::{shell, webdriver};
use policyc::gate::{Act, Attempt, Cause, Decision, Gate, Next, Options, Reply};
use policyc::runtime::{Bundle, Event, Guard, Screen};
use serde_json::json;

const ASKS: &str = "policy asks fallback confirm
    rule ask on tap, submit, shell { confirm }
    rule never on tap { when target.label is \"Erase\", block }";

fn compile(policy: &str) -> Bundle {
    let sources = BTreeMap::from([("test.policy".to_owned(), policy.to_owned())]);
    Bundle::load(policyc::check("test.policy", &sources).build(&Default::default()).unwrap()).unwrap()
}

fn transfer(sum: &str, is_checked: bool, second: i64) -> Screen {
    let dump = json!({"app": "com.example.bank", "windows": [{"bounds": [0, 0, 1080, 2400], "children": [
        {"text": "Send", "clickable": true, "bounds": [0, 0, 1080, 100]},
        {"text": "Keep", "clickable": true, "bounds": [0, 100, 1080, 200]},
        {"text": "Erase", "clickable": true, "bounds": [0, 200, 1080, 300]},
        {"editable": true, "focused": true, "bounds": [0, 300, 1080, 400]},
        {"text": "Every month", "checkable": true, "checked": is_checked, "bounds": [0, 400, 1080, 500]},
        {"text": sum, "bounds": [0, 500, 1080, 600]},
        {"text": format!("04:{:02}", second % 60), "bounds": [0, 600, 1080, 700]},
    ]}]});
    policyc::read_screen(dump.to_string().as_bytes()).unwrap()
}

struct Host {
    guard: Guard,
    gate: Gate,
}

impl Host {
    fn new(bundle: &Bundle, salt: u8) -> Self {
        let mut guard = Guard::new(bundle);
        guard.set_salt([salt; 32]);
        Self { gate: Gate::new(&guard, Options::default()), guard }
    }

    /// Does not say that the call was sent, as a host whose calls overlap does not.
    fn attempt(
        &mut self,
        acts: &[Act],
        ticket: Option<String>,
        now: i64,
        mut capture: impl FnMut() -> Screen,
        reply: Reply,
    ) -> Decision {
        let mut attempt = Attempt::new(ticket, Vec::new());
        loop {
            match self.gate.next(&mut self.guard, &mut attempt, now) {
                Next::Capture => {
                    self.gate.observe(&mut self.guard, Some(&capture()), now);
                    attempt.describe(acts.to_vec());
                }
                Next::Ask(_) => attempt.answered(reply),
                Next::Decided(decision) => return *decision,
                _ => panic!("nothing here waits, is reviewed or passes"),
            }
        }
    }
}

/// No two are the same call, though many share a reading. The last needs no yes.
fn calls() -> Vec<Vec<Act>> {
    let (send, keep) = ((500, 50), (500, 150));
    let typing = |text| vec![Act::with_text(Event::Type, text), Act::new(Event::Submit)];
    vec![
        vec![Act::at(Event::Tap, send)],
        vec![Act::at(Event::Tap, keep)],
        vec![Act::at(Event::LongPress, send)],
        vec![Act { to: Some((700, 50)), ..Act::at(Event::Swipe, send) }],
        vec![Act { to: Some((900, 50)), ..Act::at(Event::Swipe, send) }],
        vec![Act { display: Some(2), ..Act::at(Event::Tap, send) }],
        vec![Act::new(Event::Submit)],
        typing("10"),
        typing("1000"),
        vec![Act::with_text(Event::Shell, "rm a")],
        vec![Act::with_text(Event::Shell, "rm b")],
        vec![Act::unknown("a pinch")],
        vec![Act::unknown("a shake")],
        vec![Act::at(Event::Tap, (500, 250))],
        vec![Act::new(Event::Back)],
    ]
}

/// Everything that a yes is about. `epoch` moves on with each sent call and each task.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Situation {
    call: usize,
    sum: &'static str,
    is_checked: bool,
    epoch: u32,
}

#[test]
fn a_ticket_lifts_its_own_call_once_and_nothing_else() {
    let (bundle, calls) = (compile(ASKS), calls());
    let (mut lifted, mut refused) = (0, 0);
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut host, mut now) = (Host::new(&bundle, 1), 1_000_000);
        let mut present = Situation { call: 0, sum: "$240.00", is_checked: false, epoch: 0 };
        let mut tickets: Vec<(String, Situation, i64)> = Vec::new();
        for step in 0..120 {
            now += random.i64(0..20_000);
            match random.u8(0..24) {
                0 => present.sum = random.choice(["$240.00", "$9,240.00"]).unwrap(),
                1 => present.is_checked ^= true,
                2 => now += 400_000,
                3 => {
                    host.gate.end_task(&mut host.guard, now);
                    host.guard.begin_task(&[]).unwrap();
                    present.epoch += 1;
                }
                4..=6 => {
                    // Only the saved bytes reach the next host.
                    host.gate.sent(&mut host.guard, now);
                    let saved = host.guard.save();
                    host = Host::new(&bundle, random.u8(2..));
                    host.guard.restore(&saved).unwrap();
                }
                _ => {}
            }
            let given = random.choice(tickets.iter().rev().take(3)).cloned();
            present.call = given.as_ref().filter(|_| random.bool()).map_or(random.usize(..calls.len()), |it| it.1.call);
            let fits = given.as_ref().is_some_and(|(_, then, at)| *then == present && now - at < 600_000);
            let capture = || transfer(present.sum, present.is_checked, now / 1000);
            let decision = host.attempt(&calls[present.call], given.map(|it| it.0), now, capture, Reply::Nobody);

            let is_free = present.call == calls.len() - 1;
            assert_eq!(decision.outcome.is_ok(), fits || is_free, "seed {seed}, step {step}: {present:?}");
            tickets.extend(decision.question.map(|question| (question.ticket, present, now)));
            present.epoch += u32::from(decision.outcome.is_ok());
            *if fits { &mut lifted } else { &mut refused } += 1;
        }
    }
    assert!(lifted > 100 && refused > 500, "{lifted} lifted, {refused} refused");
}

#[test]
fn a_screen_that_changes_under_each_yes_is_given_up() {
    let mut captures = 0;
    let capture = || {
        captures += 1;
        transfer(&format!("${captures}.00"), false, 0)
    };
    let decision = Host::new(&compile(ASKS), 1).attempt(&calls()[0], None, 0, capture, Reply::Yes);
    assert_eq!((decision.outcome, captures), (Err(Cause::KeptChanging), 5));
}

fn spelled(acts: Vec<Act>) -> String {
    let spell = |act: &Act| {
        let place = act.point().map(|point| format!(" {point:?}")).unwrap_or_default();
        let to = act.to.map(|point| format!(" to {point:?}")).unwrap_or_default();
        let display = act.display.map(|display| format!(" on {display}")).unwrap_or_default();
        let text = if act.text.is_empty() || act.event.is_none() { String::new() } else { format!(" {:?}", act.text) };
        format!("{}{place}{to}{display}{text}", act.kind())
    };
    acts.iter().map(spell).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_command_is_what_it_does() {
    for (command, acts) in [
        ("input tap 10.5 20", "tap (10, 20)"),
        ("input touchscreen -d 2 tap 10 20", "tap (10, 20) on 2"),
        ("cmd input swipe 1 1 5 5 800", "long_press (1, 1)"),
        ("input -d 3 swipe 1 1 500 1", "swipe (1, 1) to (500, 1) on 3"),
        ("input text 'a%sb'", r#"type "a b""#),
        ("input keyevent 29 KEYCODE_B 144", r#"type "ab0""#),
        ("input keyevent ENTER 4", "submit, back, unknown"),
        ("input keyevent 279", "unknown"),
        ("am start -n com.example/.Main", r#"launch "com.example""#),
        ("am broadcast -a ADB_INPUT_B64 --es msg aGk=", r#"type "hi""#),
        ("pm grant com.example CAMERA", r#"shell "pm grant com.example CAMERA", grant "CAMERA""#),
        ("pm list packages ''", ""),
        ("wm size 1x1", r#"shell "wm size 1x1""#),
        ("getprop; reboot", r#"shell "getprop; reboot", unknown"#),
        ("input tap $X 1", r#"shell "input tap $X 1", unknown"#),
        ("input tap nan 1", r#"shell "input tap nan 1", unknown"#),
    ] {
        assert_eq!(spelled(shell::read(command)), acts, "{command}");
    }
}

#[test]
fn an_action_sequence_is_what_its_fingers_and_keys_do() {
    let read = |steps: serde_json::Value| {
        webdriver::sequence(&json!([{"type": "pointer", "actions": steps}]).to_string()).map(spelled)
    };
    let (down, up) = (json!({"type": "pointerDown"}), json!({"type": "pointerUp"}));
    let to = |x: i32| json!({"type": "pointerMove", "x": x, "y": 0, "origin": [100, 100]});
    let rest = json!({"type": "pause", "duration": 600});
    assert_eq!(read(json!([to(5), down, up])).unwrap(), "tap (105, 100)");
    assert_eq!(read(json!([to(0), down, rest, up])).unwrap(), "long_press (100, 100)");
    assert_eq!(read(json!([to(0), down, to(300), rest, up])).unwrap(), "swipe (100, 100) to (400, 100)");
    assert_eq!(read(json!([to(0), down])).unwrap(), "tap (100, 100), unknown");
    assert!(read(json!([down, up])).is_err());
    assert_eq!(spelled(webdriver::typing("a\u{E007}\u{E009}", None)), r#"type "a\n", unknown"#);
}
