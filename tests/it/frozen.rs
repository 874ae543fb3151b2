//! A bundle and a saved state in format 1, which every later version must load to the same verdicts.

use std::fs;
use std::path::Path;

use policyc::run::replay::{Replay, TraceReader};
use policyc::runtime::{Bundle, Guard};
use serde_json::Value;

fn read(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/format-1").join(name)).unwrap()
}

fn guard() -> Guard {
    let hex = String::from_utf8(read("signer.pub")).unwrap();
    let key = std::array::from_fn(|index| u8::from_str_radix(&hex[2 * index..][..2], 16).unwrap());
    let bundle = Bundle::load_verified(read("language.bundle"), &[key], 7, 0).unwrap();
    assert_eq!(bundle.format_version(), 1);
    Guard::new(&bundle)
}

/// The lines of the trace whose verdict has changed. A field that verdicts have gained since is no change.
fn changed_lines(guard: Guard, name: &str) -> Vec<usize> {
    let (trace, expected) = (read(&format!("{name}.jsonl")), read(&format!("{name}.expected")));
    let mut expected = serde_json::Deserializer::from_slice(&expected).into_iter::<Value>();
    let mut replay = Replay::new(guard, 0);
    let mut changed = Vec::new();
    for event in TraceReader::new(&trace[..]) {
        let (line, event) = event.unwrap();
        let verdict = policyc::json::verdict(&replay.step(&event, |_| Err("screens are inline".into())).unwrap());
        let expected = expected.next().unwrap().unwrap();
        if expected.as_object().unwrap().iter().any(|(field, value)| verdict[field] != *value) {
            changed.push(line);
        }
    }
    assert!(expected.next().is_none());
    changed
}

#[test]
fn a_format_1_bundle_gives_the_same_verdicts() {
    assert_eq!(changed_lines(guard(), "fresh"), [0; 0]);
}

#[test]
fn a_format_1_state_gives_the_same_verdicts() {
    let mut restored = guard();
    restored.restore(&read("language.state")).unwrap();
    assert_eq!(changed_lines(restored, "restored"), [0; 0]);
    assert!(changed_lines(guard(), "restored").len() >= 5, "the verdicts must depend on the state");
}
