//! One screen as the page gets it. What is empty is left out, as most verdicts are a bare `allow`.

use std::collections::{BTreeMap, HashSet};

use policy_runtime::{Action, Control, Effect, Event, Flag, Node, Place, Verdict};
use serde_json::{Value, json};

use super::ledger::{Decision, Key, key_of};
use super::likeness::{Describer, prose};
use super::spelling::{path_word, shown};
use super::touch::Touch;
use super::why::{Reason, Witness};
use super::{Report, html};
use crate::gate::scene::Scene;
use crate::json::bounds;
use crate::run::budget::{decided_by, deciding_words};
use crate::run::scan::Scanned;
use crate::run::text::{printable, shorten};
use crate::run::{explain, extent};

/// Nobody can read more on a drawing of a phone. Controls are never left out.
const MAX_TEXTS: usize = 300;
const MAX_EVIDENCE: usize = 12;
/// Finding a control's sum and recipients reads the whole screen again.
const MAX_SCENES: usize = 40;

pub struct Drawing {
    pub(super) record: String,
    pub(super) explanations: BTreeMap<Key, String>,
    pub(super) decisions: Vec<Decision>,
}

struct Painter<'a> {
    report: &'a Report<'a>,
    scanned: &'a Scanned,
    describer: Describer<'a>,
    witness: Witness<'a>,
    scenes_left: usize,
    drawing: Drawing,
}

impl Drawing {
    pub(super) fn new(report: &Report<'_>, scanned: &Scanned) -> Self {
        let mut painter = Painter {
            report,
            scanned,
            describer: Describer::new(scanned),
            witness: report.of_touches.watch(&report.setup, &scanned.screen),
            scenes_left: MAX_SCENES,
            drawing: Self { record: String::new(), explanations: BTreeMap::new(), decisions: Vec::new() },
        };
        let record = html::record("screen", &painter.screen());
        Self { record, ..painter.drawing }
    }
}

impl<'a> Painter<'a> {
    fn excerpt(&self, text: &str) -> String {
        shown(&shorten(self.scanned.mask(text).trim()))
    }

    fn screen(&mut self) -> Value {
        let (Report { setup, of_screens, flags, .. }, scanned) = (self.report, self.scanned);
        let Scanned { file, screen, verdict, .. } = scanned;
        let on_show = || screen.nodes().filter(|node| node.on_screen() && node.display() == scanned.main_display);
        let is_popup = |node: Node<'_>| node.has(Flag::Popup);
        let popups = on_show().filter(|node| is_popup(*node) && !node.parent().is_some_and(is_popup));
        let is_readable = |node: &Node<'_>| !node.has(Flag::Editable) && !node.has(Flag::Password);
        let texts = on_show().filter(|node| !node.text().trim().is_empty()).filter(is_readable).take(MAX_TEXTS);
        let texts = texts.map(|node| json!([node.index(), bounds(node.bounds()), self.excerpt(node.text())]));
        let texts = Value::from_iter(texts);

        let witness = of_screens.watch(setup, screen);
        let carriers = witness.carriers(verdict);
        let controls = scanned.listed().into_iter().filter_map(|(control, was)| self.control(control, was));
        let controls = Value::from_iter(controls);
        without_empty(json!({
            "file": printable(file),
            "app": self.excerpt(screen.app()),
            "size": extent::display_size(screen),
            "partial": screen.is_partial(),
            "reports": explain::screens(verdict),
            "command": format!("policyc eval {} {}{flags}", path_word(&setup.policy), path_word(file)),
            "verdict": self.verdict(verdict, scanned.was(), &witness.reasons(None, verdict), &carriers),
            "popups": Value::from_iter(popups.map(|node| json!([node.index(), bounds(node.bounds())]))),
            "texts": texts,
            "controls": controls,
        }))
    }

    fn control(&mut self, control: &Control, was: Option<&Verdict>) -> Option<Value> {
        let (scanned, verdict) = (self.scanned, &control.verdict);
        let node = scanned.screen.node(control.node)?;
        let touch = Touch::on(control, scanned, self.report.setup.now);
        let action = touch.as_ref().and_then(|touch| touch.action(&scanned.screen)).unwrap_or_else(|| {
            let is_pressed = node.has(Flag::LongClickable) && !node.has(Flag::Clickable) && !node.has(Flag::Editable);
            Action::new(if is_pressed { Event::LongPress } else { Event::Tap }).at(Place::Node(control.node))
        });
        let reasons = self.witness.reasons(Some(&action), verdict);
        let context = self.describer.context(node, verdict);
        let likeness = self.describer.likeness(node, &context);
        let (label, effect) = (self.excerpt(node.label()), verdict.effect());
        let fired = Vec::from_iter(verdict.fired().map(str::to_owned));
        let key = key_of(&(likeness.conditions(false).next(), effect.name(), &fired, was.map(|it| it.effect().name())));

        let drawn = without_empty(json!({
            "node": control.node,
            "bounds": bounds(node.bounds()),
            "label": label,
            "id": self.excerpt(node.id()),
            "display": scanned.other_display(control.node),
            "touch": touch.as_ref().map(Touch::flags),
            "decision": key,
            "context": Value::from_iter(context.iter().filter_map(|node| Some(self.excerpt(prose(*node)?.1)))),
            "stakes": self.stakes(&action, node, verdict),
            "verdict": self.verdict(verdict, was, &reasons, &[]),
        }));
        let example = touch.filter(|touch| touch.step().is_some()).map(|touch| (scanned.file.clone(), touch));
        let app = self.excerpt(scanned.screen.app());
        self.drawing.decisions.push(Decision { key, app, label, likeness, effect, fired, example });
        Some(drawn)
    }

    /// What a person who is asked would be told: the sum, and whom the action reaches. Each is a name and a text.
    fn stakes(&mut self, action: &Action, node: Node<'a>, verdict: &Verdict) -> Vec<(&'static str, String)> {
        if self.scenes_left == 0 || verdict.fired().chain(verdict.excused()).next().is_none() {
            return Vec::new();
        }
        self.scenes_left -= 1;
        let scene = Scene::around(action, Some(node), &self.scanned.screen);
        let mut stakes = Vec::new();
        if scene.pays {
            let cost = scene.cost.as_deref().map_or_else(|| "an unknown sum".to_owned(), shown);
            stakes.push(("Pays", if scene.is_recurring { format!("{cost}, and may repeat") } else { cost }));
            let sums = scene.sums.iter().filter(|_| scene.cost.is_none());
            stakes.extend(sums.map(|sum| ("Sums on show", self.excerpt(sum))));
        }
        stakes.extend(scene.recipients.iter().map(|name| ("Reaches", self.excerpt(name))));
        if scene.reaches_more && !scene.recipients.is_empty() {
            stakes.push(("Reaches", "perhaps others".to_owned()));
        }
        stakes
    }

    /// `carriers` are nodes that it rests on, besides those of its evidence.
    fn verdict(&mut self, verdict: &Verdict, was: Option<&Verdict>, reasons: &[Reason], carriers: &[usize]) -> Value {
        let why = key_of(&reasons);
        self.drawing.explanations.entry(why).or_insert_with(|| html::record("why", &(why, reasons)));
        if verdict.effect() == Effect::Allow && was.is_none() {
            return json!({"effect": Effect::Allow.name(), "why": why});
        }
        // A word that many languages share is found once for each.
        let evidence = || {
            let mut seen = HashSet::new();
            verdict.evidence().filter(move |it| seen.insert((it.set, it.word.clone(), it.node))).take(MAX_EVIDENCE)
        };
        let mut nodes = Vec::from_iter(evidence().filter_map(|found| found.node).chain(carriers.iter().copied()));
        nodes.sort_unstable();
        nodes.dedup();
        let nodes = nodes.into_iter().filter_map(|node| self.scanned.screen.node(node));
        let nodes = nodes.filter(|node| node.on_screen() && node.display() == self.scanned.main_display);
        let words = deciding_words(verdict).into_iter().map(|(word, set)| json!([shown(&word), set]));
        without_empty(json!({
            "effect": verdict.effect().name(),
            "why": why,
            "rule": decided_by(verdict),
            "fired": Value::from_iter(verdict.fired()),
            "reason": verdict.reason().map(|reason| shown(&self.scanned.mask(reason))),
            "fallback": verdict.fallback().map(explain::fallback),
            "words": Value::from_iter(words),
            "evidence": Value::from_iter(evidence().map(|found| shown(&explain::evidence(&found)))),
            "marked": Value::from_iter(nodes.take(MAX_EVIDENCE).map(|node| json!([node.index(), bounds(node.bounds())]))),
            "about": Value::from_iter(verdict.about().map(|about| json!([shown(about.name), self.excerpt(about.text)]))),
            "was": was.map(|was| json!({"effect": was.effect().name(), "rule": decided_by(was)})),
        }))
    }
}

fn without_empty(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        let is_empty = |field: &Value| field.is_null() || field == "" || field == false;
        fields.retain(|_, field| !is_empty(field) && field.as_array().is_none_or(|items| !items.is_empty()));
    }
    object
}
