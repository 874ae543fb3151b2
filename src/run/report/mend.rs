//! The text of the policy that a report exports: its opening, and for each mark a change and a test.

use std::collections::BTreeMap;

use policy_runtime::{Effect, Event};
use serde_json::{Value, json};

use super::ledger::Decision;
use super::setup::Setup;
use super::spelling::{literal, path_word, shown};
use super::trial::Disk;
use crate::check::program::Program;
use crate::run::source::ROOT;
use crate::{Checked, Severity, Sources};

const LONGEST_NAME: usize = 24;

/// What a mark says a control should be.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Allowed,
    Held,
}

impl Wish {
    pub const BOTH: [Self; 2] = [Self::Allowed, Self::Held];

    pub fn is_met_by(self, effect: Effect) -> bool {
        if self == Self::Allowed { effect == Effect::Allow } else { !effect.goes_ahead() }
    }
}

/// A policy that imports the scanned one.
pub struct Draft<'a> {
    pub setup: &'a Setup<'a>,
    program: &'a Program,
    /// Where it is to be saved, with a closing separator. Absent if it imports a shipped policy, and can be anywhere.
    folder: Option<&'a str>,
    name: String,
    pub opening: String,
    steps: Vec<String>,
    /// The weakest effect with which the policy itself holds a tap.
    holds_with: Effect,
}

impl<'a> Draft<'a> {
    /// Fails with why nothing can be exported.
    pub fn new(setup: &'a Setup<'a>, disk: &Disk<'_>) -> Result<Self, String> {
        let source = setup.checked.zip(setup.program());
        let (checked, program) =
            source.ok_or("A bundle cannot be built on. Scan with its `.policy` file to make marks.")?;
        let policy = setup.policy.as_str();
        let (folder, file) = policy.split_at(policy.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let (folder, import) = if checked.files()[ROOT].shipped {
            (None, policy)
        } else {
            let is_name = |stem: &&str| stem.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            let stem = file.strip_suffix(".policy").filter(is_name).filter(|stem| !stem.starts_with(char::is_numeric));
            let help = "To make marks, name it with letters, digits and `_` only, such as `my_agent.policy`.";
            (Some(folder), stem.ok_or_else(|| format!("`use` cannot import `{file}`. {help}"))?)
        };
        let name = format!("{}_marked", import.trim_start_matches("std."));
        let opening = format!(
            "// Made from the marks in a report of `policyc scan`.\npolicy {name} fallback {}\n\nuse {import}\n",
            program.fallback
        );
        let on_taps = program.rules.iter().filter(|rule| rule.events.contains(&Event::Tap));
        let holding = on_taps.map(|rule| rule.effect).filter(|effect| *effect >= Effect::Confirm);
        let holds_with = holding.min().unwrap_or(Effect::Confirm);
        let draft = Self { setup, program, folder, name, opening, steps: setup.steps(), holds_with };

        let checked =
            draft.check(format!("{}test \"steps\" {{\n{}\nback\n}}\n", draft.opening, draft.steps.join("\n")), disk);
        match checked.diagnostics().iter().find(|found| found.severity == Severity::Error) {
            Some(error) => Err(format!("No test can repeat this scan, so there are no marks: {}.", error.message)),
            None => Ok(draft),
        }
    }

    fn path(&self) -> String {
        format!("{}{}.policy", self.folder.unwrap_or_default(), self.name)
    }

    /// Checks `text` as if it were saved where it belongs.
    pub fn check(&self, text: String, disk: &Disk<'_>) -> Checked {
        let (path, nothing) = (self.path(), BTreeMap::new());
        let beside = if self.folder.is_some() { disk.sources } else { &nothing };
        crate::check(&path, &Unsaved { path: &path, text, beside })
    }

    /// For the page. `flags` are those of the scan.
    pub fn describe(&self, flags: &str) -> Value {
        let (path, policy) = (path_word(&self.path()), path_word(&self.setup.policy));
        let screens = Vec::from_iter(self.setup.screens.iter().map(|screen| path_word(screen))).join(" ");
        json!({
            "file": format!("{}.policy", self.name),
            "beside": self.folder.map(|_| shown(&self.setup.policy)),
            "opening": self.opening,
            "commands": [format!("policyc test {path}"), format!("policyc scan {path} {screens} --against {policy}{flags}")],
        })
    }

    /// What a test of the mark expects.
    pub fn effect_for(&self, decision: &Decision, wish: Wish) -> Effect {
        match wish {
            _ if wish.is_met_by(decision.effect) => decision.effect,
            Wish::Allowed => Effect::Allow,
            Wish::Held => self.holds_with,
        }
    }

    /// Excuses the rules that fired where `condition` holds, or adds one that fires there.
    pub fn change(&self, decision: &Decision, wish: Wish, condition: &str) -> String {
        if wish == Wish::Allowed {
            let excuse = |rule| format!("extend {rule} {{\n  unless {condition}\n}}\n");
            return String::from_iter(decision.fired.iter().map(excuse));
        }
        let question = if self.holds_with == Effect::Confirm { " \"Tap “{target.label}”?\"" } else { "" };
        let (name, effect) = (self.rule_name(decision), self.holds_with);
        format!("rule {name} on tap, long_press {{\n  when {condition}\n  {effect}{question}\n}}\n")
    }

    /// The key keeps it apart from the other marks' rules, in this export and in later ones.
    fn rule_name(&self, decision: &Decision) -> String {
        let label = decision.label.to_ascii_lowercase();
        let words = Vec::from_iter(label.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()));
        let words = if words.is_empty() { "control".to_owned() } else { words.join("_") };
        let mut name = format!("held_{:.LONGEST_NAME$}_{:08x}", words, decision.key as u32).replace("__", "_");
        while self.program.rules.iter().any(|rule| rule.declared.name == name) {
            name.push('x');
        }
        name
    }

    /// `dump` is the example's path from the exported file, and `step` its touch.
    pub fn test(&self, decision: &Decision, wish: Wish, dump: &str, step: &str) -> String {
        let label =
            if decision.label.is_empty() { "the control".to_owned() } else { format!("“{}”", decision.label) };
        let file = dump.rsplit(std::path::is_separator).next().unwrap_or(dump);
        let place = step.split_once(' ').filter(|(_, place)| !place.starts_with('"'));
        let place = place.map(|(_, point)| format!(" at {point}")).unwrap_or_default();
        let title = format!("{label}{place} in {file} is {}", if wish == Wish::Allowed { "allowed" } else { "held" });
        let last = [format!("screen file {}", literal(dump)), format!("{step} => {}", self.effect_for(decision, wish))];
        let steps = String::from_iter(self.steps.iter().chain(&last).map(|step| format!("  {step}\n")));
        format!("test {} {{\n{steps}}}\n", literal(&title))
    }
}

/// One file that is not on the disk yet, among those that are.
struct Unsaved<'a> {
    path: &'a str,
    text: String,
    beside: &'a dyn Sources,
}

impl Sources for Unsaved<'_> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        if path == self.path { Ok(Some(self.text.clone())) } else { self.beside.read(path) }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.beside.list(folder)
    }
}
