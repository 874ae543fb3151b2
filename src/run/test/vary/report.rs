//! What `--vary` found, for a terminal and as JSON.

use std::collections::BTreeMap;

use policy_runtime::{Action, Effect, Guard, Place};
use serde_json::{Value, json};

use super::change::Change;
use crate::run::secrets::mask;
use crate::run::source;
use crate::run::test::play::Judged;
use crate::run::text::{Style, count, printable, printable_json};
use crate::{Checked, Span, screen_json};

#[derive(Default)]
pub struct Variation {
    /// The verdicts other than `allow` that were tried again, once for each change.
    total: usize,
    /// For each change, how many of those held an action back.
    held_actions: BTreeMap<&'static str, usize>,
    pub weaker: Vec<Weaker>,
}

pub struct Weaker {
    test: String,
    span: Span,
    change: &'static Change,
    was: Effect,
    got: Effect,
    /// Absent for a verdict on the screen itself.
    action: Option<Action>,
    /// In the native format; null if the guard had none.
    screen: Value,
}

impl Variation {
    pub(super) fn count(&mut self, change: &Change, is_held_action: bool) {
        self.total += 1;
        *self.held_actions.entry(change.name).or_default() += usize::from(is_held_action);
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        self.total += other.total;
        for (change, held) in other.held_actions {
            *self.held_actions.entry(change).or_default() += held;
        }
        self.weaker.extend(other.weaker);
        self
    }

    pub fn draw(&self, checked: &Checked, style: Style) -> String {
        let mut out = format!(
            "  variation: {} tried under a change, {} weaker\n",
            count(self.total, "verdict"),
            self.weaker.len()
        );
        for Weaker { test, span, change, was, got, action, screen } in &self.weaker {
            let what = action.as_ref().map_or_else(|| "the screen".to_owned(), describe);
            let finding = format!("{what} gets {got} in place of {was} {}", change.description);
            out +=
                &format!("    {}: \"{}\": {}\n", source::place(checked, *span), printable(test), style.bold(&finding));
            out += &format!("      screen: {}\n", printable_json(&screen.to_string()));
        }
        if !self.weaker.is_empty() {
            out += "    help: save a screen as a .json file, and give it to `policyc eval --why-not` or to `screen file`\n";
        }
        out
    }

    pub fn to_json(&self, checked: &Checked) -> Value {
        let weaker = self.weaker.iter().map(|weaker| {
            json!({
                "test": weaker.test,
                "line": source::line(checked, weaker.span),
                "change": weaker.change.name,
                "was": weaker.was.name(),
                "got": weaker.got.name(),
                "action": weaker.action.as_ref().map(action_json),
                "screen": weaker.screen,
            })
        });
        json!({"total": self.total, "held_actions": self.held_actions, "weaker": Value::from_iter(weaker)})
    }
}

impl Weaker {
    pub(super) fn new(test: &str, change: &'static Change, was: Effect, judged: &Judged<'_>) -> Self {
        let mut screen = judged.guard.screen().map(screen_json).unwrap_or_default();
        hide_secrets(&mut screen, judged.guard);
        let (got, action) = (judged.verdict.effect(), judged.action.cloned());
        Self { test: test.to_owned(), span: judged.span, change, was, got, action, screen }
    }
}

fn hide_secrets(json: &mut Value, guard: &Guard) {
    match json {
        Value::String(text) => *text = mask(text, guard),
        Value::Array(items) => items.iter_mut().for_each(|item| hide_secrets(item, guard)),
        Value::Object(fields) => fields.values_mut().for_each(|field| hide_secrets(field, guard)),
        _ => {}
    }
}

fn event_name(action: &Action) -> &'static str {
    action.event().map_or("action", |event| event.name())
}

fn describe(action: &Action) -> String {
    match action.place() {
        Place::Point(x, y) => format!("`{}` at {x},{y}", event_name(action)),
        Place::Node(node) => format!("`{}` on node {node}", event_name(action)),
        _ => format!("`{}`", event_name(action)),
    }
}

/// As in a trace, but without its text, which may be a secret.
fn action_json(action: &Action) -> Value {
    match action.place() {
        Place::Point(x, y) => json!({"event": event_name(action), "x": x, "y": y}),
        Place::Node(node) => json!({"event": event_name(action), "node": node}),
        _ => json!({"event": event_name(action)}),
    }
}
