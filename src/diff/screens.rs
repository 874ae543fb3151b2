//! The verdicts that differ between two versions on a recorded screen.

use std::collections::HashMap;

use policy_runtime::{Bounds, Effect, Node, Verdict};
use serde_json::{Value, json};

use super::{NEW, OLD};
use crate::run::scan::Scanned;
use crate::run::secrets::mask;
use crate::run::text::{Style, printable, shorten};

/// A control, or the screen itself, whose effect changes.
pub(crate) struct Shift {
    file: String,
    control: Option<Control>,
    /// Old, then new: the effect and the rule that gave it.
    outcomes: [(Effect, Option<String>); 2],
}

struct Control {
    node: usize,
    label: String,
    bounds: Bounds,
}

impl Shift {
    /// `scans` are of one screen, by the old version and the new.
    pub fn all(scans: &[Scanned; 2]) -> Vec<Self> {
        let [old, new] = scans;
        let control = |node: usize| {
            let found = old.screen.node(node)?;
            // Either version may know a secret that the other does not.
            let label = mask(&mask(Node::label(found), &old.guard), &new.guard);
            Some(Control { node, label: shorten(label.trim()), bounds: found.bounds() })
        };
        let shift = |node: Option<usize>, verdicts: [&Verdict; 2]| {
            (verdicts[OLD].effect() != verdicts[NEW].effect()).then(|| Self {
                file: old.file.clone(),
                control: node.and_then(control),
                outcomes: verdicts.map(|verdict| (verdict.effect(), verdict.rule().map(str::to_owned))),
            })
        };
        let after: HashMap<_, _> = new.scan.controls.iter().map(|control| (control.node, &control.verdict)).collect();
        let controls =
            old.scan.controls.iter().filter_map(|it| shift(Some(it.node), [&it.verdict, after.get(&it.node)?]));
        shift(None, [&old.verdict, &new.verdict]).into_iter().chain(controls).collect()
    }

    pub fn is_looser(&self) -> bool {
        self.outcomes[NEW].0 < self.outcomes[OLD].0
    }

    pub fn draw(&self, style: Style) -> String {
        let what = self.control.as_ref().map_or("the screen".to_owned(), |Control { label, bounds, .. }| {
            let (x, y) = bounds.center();
            if label.is_empty() { format!("no label at {x},{y}") } else { format!("“{label}” at {x},{y}") }
        });
        let [old, new] = self.outcomes.each_ref().map(|(effect, rule)| {
            style.effect(*effect, 0) + &rule.as_ref().map(|rule| format!(" by {rule}")).unwrap_or_default()
        });
        format!("{}: {}: {old} -> {new}\n", printable(&self.file), printable(&what))
    }

    pub fn to_json(&self) -> Value {
        let [old, new] = self.outcomes.each_ref().map(|(effect, rule)| json!({"effect": effect.name(), "rule": rule}));
        let target = self.control.as_ref().map(|Control { node, label, bounds }| {
            json!({"node": node, "label": label, "bounds": [bounds.left, bounds.top, bounds.right, bounds.bottom]})
        });
        json!({"file": self.file, "target": target, "old": old, "new": new})
    }
}
