//! The verdicts that differ between two versions on a recorded screen.

use policy_runtime::{Bounds, Effect, Node, Verdict};
use serde_json::{Value, json};

use super::{NEW, OLD};
use crate::run::scan::Scanned;
use crate::run::text::{Style, printable};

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
    /// `new` has been compared with the old version.
    pub fn all(new: &Scanned) -> Vec<Self> {
        let shift = |node: Option<Node<'_>>, verdicts: [&Verdict; 2]| Self {
            file: new.file.clone(),
            control: node.map(|it| Control { node: it.index(), label: new.label(it.index()), bounds: it.bounds() }),
            outcomes: verdicts.map(|verdict| (verdict.effect(), verdict.rule().map(str::to_owned))),
        };
        let controls = new.listed().into_iter();
        let controls = controls.filter_map(|(it, was)| Some(shift(new.screen.node(it.node), [was?, &it.verdict])));
        new.was().map(|was| shift(None, [was, &new.verdict])).into_iter().chain(controls).collect()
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
