//! Bundles and saved state of each format, which every later version must load to the same verdicts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use policyc::run::replay::{Replay, TraceReader};
use policyc::runtime::layout::*;
use policyc::runtime::{Attribute, Bundle, Effect, Event, Flag, Guard};
use serde_json::Value;

use crate::wire::records;

fn read(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)).unwrap()
}

fn signed_guard() -> Guard {
    let hex = String::from_utf8(read("format-1/signer.pub")).unwrap();
    let key = std::array::from_fn(|index| u8::from_str_radix(&hex[2 * index..][..2], 16).unwrap());
    let bundle = Bundle::load_verified(read("format-1/language.bundle"), &[key], 7, 0).unwrap();
    assert_eq!(bundle.format_version(), 1);
    Guard::new(&bundle)
}

fn guard(name: &str) -> Guard {
    Guard::new(&Bundle::load(read(&format!("{name}.bundle"))).unwrap())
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
fn format_1_bundles_give_the_same_verdicts() {
    assert_eq!(changed_lines(signed_guard(), "format-1/fresh"), [0; 0]);
    assert_eq!(changed_lines(guard("format-1/everything/everything"), "format-1/everything/fresh"), [0; 0]);
    for name in ["assistant", "crawler", "focus"].map(|name| format!("format-1/shipped/{name}")) {
        assert_eq!(changed_lines(guard(&name), &name), [0; 0], "{name}");
    }
}

#[test]
fn format_2_bundles_give_the_same_verdicts() {
    for (bundle, trace) in [("everything", "fresh"), ("small/small", "small/small"), ("bare", "bare"), ("task", "task")]
    {
        let (bundle, trace) = (&format!("format-2/{bundle}"), &format!("format-2/{trace}"));
        assert_eq!(guard(bundle).bundle().format_version(), 2);
        assert_eq!(changed_lines(guard(bundle), trace), [0; 0], "{bundle}");
    }
}

#[test]
fn saved_states_give_the_same_verdicts() {
    let states = [("format-1", "language"), ("format-1/everything", "everything"), ("format-2", "everything")];
    for (folder, name) in states {
        let (stem, trace) = (format!("{folder}/{name}"), format!("{folder}/restored"));
        let mut restored = guard(&stem);
        restored.restore(&read(&format!("{stem}.state"))).unwrap();
        assert_eq!(changed_lines(restored, &trace), [0; 0], "{name}");
        assert!(changed_lines(guard(&stem), &trace).len() >= 5, "the verdicts must depend on the state");
    }
}

#[test]
fn a_frozen_bundle_uses_every_code_of_each_format() {
    assert_uses_every_code("format-1/everything/everything.bundle", 1);
    assert_uses_every_code("format-2/everything.bundle", 2);
}

fn assert_uses_every_code(name: &str, format: u16) {
    let bytes = read(name);
    let bundle = Bundle::load(&bytes[..]).unwrap();
    let ops: &[Op] = records(&bytes, Section::Code);
    let rules: &[RuleRecord] = records(&bytes, Section::Rules);
    let tallies: &[TallyRecord] = records(&bytes, Section::Tallies);
    let details = |codes: &[Code]| -> BTreeSet<u8> {
        ops.iter().filter(|op| codes.iter().any(|code| *code as u8 == op.code)).map(|op| op.x).collect()
    };
    let events = rules.iter().map(|rule| rule.events.get()).chain(tallies.iter().map(|tally| tally.events.get()));
    let events = events.fold(0, |all, bits| all | bits);
    let used: [(&[WireCode], BTreeSet<u8>); 15] = [
        (Code::CODES, ops.iter().map(|op| op.code).collect()),
        (Shape::CODES, ops.iter().map(|op| op.shape).collect()),
        (Binary::CODES, details(&[Code::Binary])),
        (MoneyOp::CODES, details(&[Code::Money])),
        (Fact::CODES, details(&[Code::Fact])),
        (Measure::CODES, details(&[Code::Measure])),
        (Flag::CODES, details(&[Code::Flag])),
        (Subject::CODES, details(&[Code::Match, Code::Pattern, Code::InValue])),
        (Likeness::CODES, ops.iter().filter(|op| op.code == Code::InValue as u8).map(|op| op.y).collect()),
        (Event::CODES, (0..32).filter(|code| events >> code & 1 == 1).collect()),
        (Effect::CODES, rules.iter().map(|rule| rule.effect).chain([Effect::Allow as u8]).collect()),
        (ScopeKind::CODES, tallies.iter().map(|tally| tally.scope).collect()),
        (ValueKind::CODES, records::<ValueRecord>(&bytes, Section::Values).iter().map(|value| value.kind).collect()),
        (Checksum::CODES, records::<PatternRecord>(&bytes, Section::Patterns).iter().map(|it| it.check).collect()),
        (Attribute::CODES, Attribute::ALL.iter().filter(|it| bundle.reads(**it)).map(|it| *it as u8).collect()),
    ];
    for (table, used) in used {
        let unused = table.iter().filter(|(_, code, since)| since.format == format && !used.contains(code));
        assert_eq!(unused.map(|(name, ..)| *name).collect::<Vec<_>>(), [""; 0]);
    }
}
