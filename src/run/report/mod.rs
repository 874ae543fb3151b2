//! `scan --html`: one page that needs no other file.
//!
//! Screen text reaches the page only as JSON data, and the script sets it only as text.

use policy_runtime::{Effect, Flag, Guard, Node, Verdict};
use serde_json::{Value, json};

use super::scan::Scanned;
use super::secrets::{excerpt, mask};
use super::{explain, extent};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// Nobody can read more on a drawing of a phone. Controls are never left out.
const MAX_TEXTS: usize = 300;

#[derive(Default)]
pub struct Report {
    screens: Vec<Value>,
}

impl Report {
    pub fn add(&mut self, scanned: &Scanned) {
        let Scanned { file, screen, verdict, scan, guard, .. } = scanned;
        let main = extent::main_display(screen);
        let shown = || screen.nodes().filter(|node| node.on_screen() && node.display() == main);
        let popups =
            shown().filter(|node| node.has(Flag::Popup) && node.parent().is_none_or(|up| !up.has(Flag::Popup)));
        let popups = popups.map(|node| shape("popup", node, String::new()));
        let texts = shown().filter(|node| !node.text().trim().is_empty() && !node.has(Flag::Editable));
        let texts = texts.take(MAX_TEXTS).map(|node| shape("text", node, excerpt(node.text(), guard)));
        let controls = scan.controls.iter().filter_map(|control| {
            let node = screen.node(control.node)?;
            let mut shape = shape("control", node, scanned.label(control.node));
            shape["id"] = excerpt(node.id(), guard).into();
            shape["display"] = json!(scanned.other_display(control.node));
            shape["point"] = json!(control.point);
            shape["verdict"] = summary(&control.verdict, guard);
            Some(shape)
        });
        let mut shapes: Vec<Value> = popups.chain(controls).chain(texts).collect();
        shapes.sort_by_key(|shape| shape["node"].as_u64());

        self.screens.push(json!({
            "file": file,
            "app": excerpt(screen.app(), guard),
            "size": extent::display_size(screen),
            "reports": explain::screens(verdict),
            "verdict": summary(verdict, guard),
            "shapes": shapes,
        }));
    }

    /// `errors` are about the files that could not be read.
    pub fn finish(self, policy: &str, errors: &[String]) -> String {
        let effects = Value::from_iter(Effect::ALL.iter().map(|effect| effect.name()));
        let data = json!({"policy": policy, "effects": effects, "screens": self.screens, "errors": errors});
        // Without a `<`, no text can close the script element or open a comment.
        let data = data.to_string().replace('<', "\\u003c");
        PAGE.replace("{{style}}", STYLE).replace("{{script}}", SCRIPT).replace("{{data}}", &data)
    }
}

fn shape(kind: &str, node: Node<'_>, text: String) -> Value {
    json!({"kind": kind, "node": node.index(), "bounds": crate::json::bounds(node.bounds()), "text": text})
}

/// Leaves out what is empty, as most verdicts are a bare `allow`.
fn summary(verdict: &Verdict, guard: &Guard) -> Value {
    let evidence = verdict.evidence().map(|found| {
        json!({"word": found.word, "set": found.set, "source": found.source.name(), "text": explain::evidence(&found)})
    });
    let mut summary = json!({
        "effect": verdict.effect().name(),
        "rule": verdict.rule(),
        "reason": verdict.reason().map(|reason| mask(reason, guard)),
        "fallback": verdict.fallback().map(explain::fallback),
        "fired": Value::from_iter(verdict.fired()),
        "excused": Value::from_iter(verdict.excused()),
        "evidence": Value::from_iter(evidence),
    });
    if let Value::Object(fields) = &mut summary {
        fields.retain(|_, field| !field.is_null() && field.as_array().is_none_or(|items| !items.is_empty()));
    }
    summary
}
