//! Screens as a device exports them: what is left of their words, and that the verdicts stay.

use std::collections::BTreeMap;
use std::fs;

use policyc::runtime::{Bundle, Guard, Screen};
use serde_json::{Value, json};

fn guard(policy: &str) -> Guard {
    let checked = policyc::check(policy, &BTreeMap::new());
    Guard::new(&Bundle::load(checked.build(&Default::default()).unwrap()).unwrap())
}

fn exported(guard: &Guard, screen: &Screen) -> Screen {
    let mut export = guard.export();
    export.screen(screen);
    policyc::read_screen(export.finish().as_bytes()).unwrap()
}

fn screen(nodes: &[Value]) -> Screen {
    let placed = nodes.iter().zip(0..).map(|(node, row)| {
        let mut node = node.clone();
        node["bounds"] = json!([0, row * 100, 1080, row * 100 + 100]);
        node
    });
    let window = json!({"bounds": [0, 0, 1080, 2400], "children": Value::from_iter(placed)});
    policyc::read_screen(json!({"app": "com.android.chrome", "windows": [window]}).to_string().as_bytes()).unwrap()
}

#[test]
fn only_the_words_that_the_policy_needs_are_left() {
    let nodes = [
        json!({"text": "Ada Byron sent you a reel"}),
        json!({"text": "ADA: my biopsy is on 12/03, code 482913 🙂"}),
        json!({"description": "我的活检结果 \"ok\"\\\n"}),
        json!({"text": "https://www.instagram.com/ada/reel/Cx9?s=77", "editable": true}),
        json!({"text": "m.youtube.com/shorts/abc", "visible": false}),
        json!({"text": "clinic.example/results"}),
        json!({"text": "tiktok.com", "editable": true, "focused": true}),
        json!({"text": "I have not sent you the money", "editable": true}),
        json!({"text": "sent you", "password": true}),
        json!({"id": "com.android.chrome:id/toolbar"}),
        json!({"id": "ADDRESSBAR_URL_BOX"}),
        json!({"id": "chat_with_Ada"}),
    ];
    let masked = exported(&guard("std.focus"), &screen(&nodes));
    let lines = nodes
        .iter()
        .zip(masked.nodes().skip(1))
        .map(|(before, after)| format!("{before}\n  {:?}\n", [after.text(), after.description(), after.id()].concat()));
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn a_text_of_many_keywords_is_masked_all_the_same() {
    let text = "Delete Byron. ".repeat(2_000);
    let masked = exported(&guard("std.crawler"), &screen(&[json!({"text": text, "clickable": true})]));
    assert!(!masked.node(1).unwrap().text().contains("Byron"));
}

#[test]
fn an_exported_screen_gets_the_verdicts_of_the_real_one() {
    let verdicts = |guard: &mut Guard, screen: &Screen| {
        guard.reset();
        let on_screen = guard.observe(screen, 0);
        let on_controls = guard.scan(0).controls.into_iter().map(|control| control.verdict);
        let all = on_controls.chain([on_screen]);
        all.map(|verdict| (verdict.effect(), verdict.rule().map(str::to_owned))).collect::<Vec<_>>()
    };
    for name in ["assistant", "crawler", "focus"] {
        let (mut guard, mut fired) = (guard(&format!("std.{name}")), 0);
        let trace =
            fs::read_to_string(format!("{}/tests/conformance/{name}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for (line, number) in trace.lines().zip(1..) {
            let Some(dump) = serde_json::from_str::<Value>(line).unwrap().get("screen").cloned() else { continue };
            let real = policyc::read_screen(dump.to_string().as_bytes()).unwrap();
            let (masked, wanted) = (exported(&guard, &real), verdicts(&mut guard, &real));
            assert_eq!(verdicts(&mut guard, &masked), wanted, "{name}.jsonl:{number}");
            fired += wanted.iter().filter(|(_, rule)| rule.is_some()).count();
        }
        assert!(fired > 0, "{name}");
    }
}
