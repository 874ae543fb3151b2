//! Every control's verdict on recorded screens.

use policy_runtime::{Effect, Guard, Node, Scan, Screen, Verdict};
use serde_json::{Value, json};

use super::secrets::{excerpt, mask, mask_json};
use super::text::{Style, count, list, printable};
use super::{explain, extent};

/// One screen, judged with no history.
pub struct Scanned {
    pub file: String,
    pub screen: Screen,
    /// Of the `screen` and `visit` rules.
    pub verdict: Verdict,
    pub scan: Scan,
    pub guard: Guard,
    main_display: u32,
}

impl Scanned {
    pub fn new(file: String, screen: Screen, mut guard: Guard, now: i64) -> Self {
        let verdict = guard.observe(&screen, now);
        Self { file, verdict, scan: guard.scan(now), main_display: extent::main_display(&screen), screen, guard }
    }

    /// What reports may call a node.
    pub fn label(&self, node: usize) -> String {
        excerpt(self.screen.node(node).map_or("", Node::label), &self.guard)
    }

    /// The display that an action on this node must name, if it is not the main one.
    pub fn other_display(&self, node: usize) -> Option<u32> {
        self.screen.node(node).map(Node::display).filter(|display| *display != self.main_display)
    }

    /// A line for the screen and one for each control; without `all`, only for those that are not plainly allowed.
    pub fn draw(&self, all: bool, style: Style) -> String {
        let mut out = String::new();
        if self.verdict.effect() != Effect::Allow {
            out += &format!("  the screen: {}\n", explain::headline(&self.verdict, &self.guard, style));
        }
        for control in self.scan.controls.iter().filter(|control| all || control.verdict.effect() != Effect::Allow) {
            let (verdict, label) = (&control.verdict, self.label(control.node));
            let point = control.point.map_or_else(|| "no point".to_owned(), |(x, y)| format!("{x},{y}"));
            let mut line = if label.is_empty() { "no label".to_owned() } else { format!("“{label}”") };
            line.extend(self.other_display(control.node).map(|display| format!(" on display {display}")));
            line.extend(verdict.rule().map(|rule| format!(" by {rule}")));
            line.extend(
                verdict
                    .fallback()
                    .map(|cause| format!(" by the fallback, as {}", explain::fallback(cause)))
                    .filter(|_| verdict.rule().is_none()),
            );
            line.extend(verdict.evidence().next().map(|found| format!(": {}", explain::evidence(&found))));
            out += &format!("  {} {point:<9} {}\n", style.effect(verdict.effect(), 7), printable(&line));
        }
        let screens = explain::screens(&self.verdict);
        if out.is_empty() && screens.is_empty() && !all && !self.screen.is_partial() {
            return out;
        }
        let partial = if self.screen.is_partial() { "partial" } else { "" };
        let facts = [self.screen.app(), partial, &screens, &count(self.scan.controls.len(), "control")];
        let facts = list(facts.into_iter().filter(|fact| !fact.is_empty()));
        format!("{}: {}\n{out}", style.bold(&printable(&self.file)), printable(&facts))
    }

    pub fn to_json(&self) -> Value {
        let mut entry =
            json!({"file": self.file, "app": self.screen.app(), "verdict": crate::json::verdict(&self.verdict)});
        if let (Value::Object(entry), Value::Object(scan)) = (&mut entry, crate::json::scan(&self.scan)) {
            entry.extend(scan);
        }
        mask_json(&mut entry["verdict"], |text| mask(text, &self.guard));
        if self.screen.is_partial() {
            entry["partial"] = true.into();
        }
        for (control, listed) in entry["controls"].as_array_mut().into_iter().flatten().zip(&self.scan.controls) {
            if let Some(display) = self.other_display(listed.node) {
                control["display"] = display.into();
            }
            mask_json(&mut control["verdict"], |text| mask(text, &self.guard));
        }
        entry
    }
}

#[derive(Default)]
pub struct Totals {
    pub screens: usize,
    /// JSON files in the folders that are no screens.
    pub other_files: usize,
    /// How many controls have each effect.
    controls: [usize; Effect::ALL.len()],
}

impl Totals {
    pub fn add(&mut self, scanned: &Scanned) {
        self.screens += 1;
        scanned.scan.controls.iter().for_each(|control| self.controls[control.verdict.effect() as usize] += 1);
    }

    fn by_effect(&self) -> impl Iterator<Item = (&'static str, usize)> {
        Effect::ALL.iter().map(|effect| effect.name()).zip(self.controls)
    }

    pub fn draw(&self) -> String {
        let effects = self.by_effect().filter(|(_, controls)| *controls > 0);
        let effects = list(effects.map(|(effect, controls)| format!("{controls} {effect}")));
        let (screens, controls) = (count(self.screens, "screen"), count(self.controls.iter().sum(), "control"));
        let mut out = format!("{screens}, {controls}{}{effects}\n", if effects.is_empty() { "" } else { ": " });
        if self.other_files > 0 {
            out += &format!("passed over {} with no screen in a known format\n", count(self.other_files, "JSON file"));
        }
        out
    }

    pub fn to_json(&self) -> Value {
        let controls: usize = self.controls.iter().sum();
        json!({"screens": self.screens, "controls": controls, "effects": Value::from_iter(self.by_effect()), "other_files": self.other_files})
    }
}
