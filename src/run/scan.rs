//! Every control's verdict on recorded screens.

use policy_runtime::{Control, Effect, Guard, Node, Scan, Screen, Verdict};
use serde_json::{Value, json};

use super::changes::{Changes, Drift};
use super::secrets::{mask, mask_json, mask_own};
use super::text::{Style, count, list, printable, shorten};
use super::{explain, extent};
use crate::mask::secrets;

/// What stands for a secret, as in a guard's own messages.
pub const HIDDEN: &str = "•••";
/// A shorter secret would be found inside ordinary words.
const SHORTEST_SECRET: usize = 4;

/// One screen, judged with no history.
pub struct Scanned {
    pub file: String,
    pub screen: Screen,
    /// Of the `screen` and `visit` rules.
    pub verdict: Verdict,
    pub scan: Scan,
    pub guard: Guard,
    /// With `--against`, all that is to be shown.
    pub changes: Option<Changes>,
    pub main_display: u32,
    /// The texts that only their place on this screen marks as secret.
    secrets: Vec<String>,
}

impl Scanned {
    pub fn new(file: String, screen: Screen, mut guard: Guard, now: i64) -> Self {
        let verdict = guard.observe(&screen, now);
        let secrets = secrets::on_screen(&screen).into_iter().map(|secret| secret.trim().to_owned());
        let secrets = secrets.filter(|secret| secret.chars().count() >= SHORTEST_SECRET).collect();
        let (scan, main_display) = (guard.scan(now), extent::main_display(&screen));
        Self { file, verdict, scan, main_display, screen, guard, changes: None, secrets }
    }

    /// A text of this screen without its secrets.
    pub fn mask(&self, text: &str) -> String {
        let masked = self.changes.iter().fold(mask(text, &self.guard), |text, changes| mask_own(&text, &changes.old));
        self.secrets.iter().fold(masked, |text, secret| text.replace(secret, HIDDEN))
    }

    /// What reports may call a node.
    pub fn label(&self, node: usize) -> String {
        shorten(self.mask(self.screen.node(node).map_or("", Node::label)).trim())
    }

    /// The display that an action on this node must name, if it is not the main one.
    pub fn other_display(&self, node: usize) -> Option<u32> {
        self.screen.node(node).map(Node::display).filter(|display| *display != self.main_display)
    }

    /// The controls to show, each with the old policy's verdict if there is one.
    pub fn listed(&self) -> Vec<(&Control, Option<&Verdict>)> {
        match &self.changes {
            Some(changes) => changes.controls.iter().map(|(control, was)| (control, Some(was))).collect(),
            None => self.scan.controls.iter().map(|control| (control, None)).collect(),
        }
    }

    /// The old policy's verdict on the screen itself, if its effect was another.
    pub fn was(&self) -> Option<&Verdict> {
        self.changes.as_ref()?.screen.as_ref()
    }

    /// Whether `--against` leaves it out.
    pub fn is_unchanged(&self) -> bool {
        self.changes.as_ref().is_some_and(Changes::is_empty)
    }

    /// A line for the screen and one for each control; without `all`, only for those that are not plainly allowed.
    pub fn draw(&self, all: bool, style: Style) -> String {
        let from = |was: Option<&Verdict>| was.map(|was| format!("{} → ", style.effect(was.effect(), 7)));
        let mut out = String::new();
        if self.was().is_some() || self.changes.is_none() && self.verdict.effect() != Effect::Allow {
            let headline = explain::headline(&self.verdict, &self.guard, style);
            out += &format!("  the screen: {}{headline}\n", from(self.was()).unwrap_or_default());
        }
        for (control, was) in self.listed() {
            if all || was.is_some() || control.verdict.effect() != Effect::Allow {
                let point = control.point.map_or_else(|| "no point".to_owned(), |(x, y)| format!("{x},{y}"));
                let effect = from(was).unwrap_or_default() + &style.effect(control.verdict.effect(), 7);
                out += &format!("  {effect} {point:<9} {}\n", printable(&self.describe(control, was)));
            }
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

    fn describe(&self, control: &Control, was: Option<&Verdict>) -> String {
        let label = self.label(control.node);
        let mut line = if label.is_empty() { "no label".to_owned() } else { format!("“{label}”") };
        line.extend(self.other_display(control.node).map(|display| format!(" on display {display}")));
        match was {
            Some(was) if control.verdict.effect() == Effect::Allow => format!("{line}, no longer{}", cause(was)),
            _ => line + &cause(&control.verdict),
        }
    }

    pub fn to_json(&self) -> Value {
        let masked = |verdict: &Verdict| {
            let mut json = crate::json::verdict(verdict);
            mask_json(&mut json, |text| self.mask(text));
            json
        };
        let mut entry = json!({"file": self.file, "app": self.screen.app(), "verdict": masked(&self.verdict)});
        let (listed, mut shown) = (self.listed(), self.scan.clone());
        shown.controls = listed.iter().map(|(control, _)| (*control).clone()).collect();
        if let (Value::Object(entry), Value::Object(scan)) = (&mut entry, crate::json::scan(&shown)) {
            entry.extend(scan);
        }
        entry["exhausted"] = self.scan.is_exhausted().into();
        if self.screen.is_partial() {
            entry["partial"] = true.into();
        }
        if let Some(was) = self.was() {
            entry["was"] = masked(was);
        }
        for (json, (control, was)) in entry["controls"].as_array_mut().into_iter().flatten().zip(listed) {
            if let Some(display) = self.other_display(control.node) {
                json["display"] = display.into();
            }
            mask_json(&mut json["verdict"], |text| self.mask(text));
            if let Some(was) = was {
                json["was"] = masked(was);
            }
        }
        entry
    }
}

/// ` by ask_first: “pay” in the text of node 9`
fn cause(verdict: &Verdict) -> String {
    let mut text = match (verdict.rule(), verdict.fallback()) {
        (Some(rule), _) => format!(" by {rule}"),
        (None, Some(cause)) => format!(" by the fallback, as {}", explain::fallback(cause)),
        (None, None) => String::new(),
    };
    text.extend(verdict.evidence().next().map(|found| format!(": {}", explain::evidence(&found))));
    text
}

#[derive(Default)]
pub struct Totals {
    pub screens: usize,
    /// JSON files in the folders that are no screens.
    pub other_files: usize,
    /// How many controls have each effect.
    controls: [usize; Effect::ALL.len()],
    /// With `--against`.
    pub drift: Option<Drift>,
}

impl Totals {
    pub fn add(&mut self, scanned: &Scanned) {
        self.screens += 1;
        scanned.scan.controls.iter().for_each(|control| self.controls[control.verdict.effect() as usize] += 1);
        if let Some(changes) = &scanned.changes {
            self.drift.get_or_insert_default().add(changes, &scanned.verdict);
        }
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
        out.extend(self.drift.as_ref().map(Drift::draw));
        out
    }

    pub fn to_json(&self) -> Value {
        let controls: usize = self.controls.iter().sum();
        let effects = Value::from_iter(self.by_effect());
        let mut totals =
            json!({"screens": self.screens, "controls": controls, "effects": effects, "other_files": self.other_files});
        if let Some(drift) = &self.drift {
            totals["changed"] = json!(drift);
        }
        totals
    }
}
