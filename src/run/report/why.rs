//! Why each rule fired or did not, in words. The values come from the one evaluator, through a probed copy of the policy.

use std::collections::{BTreeSet, HashMap};

use policy_runtime::{Action, Bundle, Event, Guard, RuleInfo, Screen, Verdict};
use serde::Serialize;

use super::setup::Setup;
use super::spelling::shown;
use crate::Checked;
use crate::check::program::{Declared, Element, ExprId, ExprKind, Program, Rule, Type};
use crate::run::probe::{self, Readings};
use crate::run::why_not::{operands, show};
use crate::run::{explain, source};

/// More would bury the one that matters. `eval --why-not` has them all.
const MAX_FACTS: usize = 8;

#[derive(Hash, Serialize)]
pub struct Reason {
    rule: String,
    /// `fired`, `excused` or `silent`.
    outcome: &'static str,
    doc: String,
    /// Sentences, with the policy's own text in backticks.
    facts: Vec<String>,
    /// The names in them that have a comment, each with it.
    terms: BTreeSet<(String, String)>,
}

/// Explains the rules on some events.
pub struct Explainer<'a> {
    rules: Vec<RuleInfo<'a>>,
    /// Absent for a bundle, which has no clauses left.
    clauses: Option<(Clauses<'a>, Bundle)>,
}

struct Clauses<'a> {
    checked: &'a Checked,
    program: &'a Program,
    names: HashMap<ExprId, &'a Declared>,
}

/// An explainer that has seen a screen.
pub struct Witness<'a> {
    explainer: &'a Explainer<'a>,
    probed: Option<(&'a Clauses<'a>, Guard)>,
    now: i64,
}

impl<'a> Explainer<'a> {
    pub fn new(setup: &Setup<'a>, events: &[Event]) -> Self {
        let is_on = |own: &[Event]| own.iter().any(|event| events.contains(event));
        let rules = Vec::from_iter(setup.bundle.rules().filter(|rule| is_on(&rule.events)));
        let source = setup.checked.zip(setup.program()).filter(|_| !rules.is_empty());
        let clauses = source.and_then(|(checked, program)| {
            let names = program.lets.iter().rev().map(|named| (named.value, &named.declared)).collect();
            let clauses = Clauses { checked, program, names };
            let rules = program.rules.iter().filter(|rule| is_on(&rule.events));
            let bundle = clauses.probe(rules, events.contains(&Event::Screen))?;
            Some((clauses, bundle))
        });
        Self { rules, clauses }
    }

    pub fn watch(&'a self, setup: &Setup<'_>, screen: &Screen) -> Witness<'a> {
        let probed = self.clauses.as_ref().and_then(|(clauses, bundle)| {
            let mut guard = (setup.new_guard)(bundle)?;
            guard.observe(screen, setup.now);
            Some((clauses, guard))
        });
        Witness { explainer: self, probed, now: setup.now }
    }
}

impl Witness<'_> {
    /// One for each rule on the action's event, or without an action for each rule on the screen.
    pub fn reasons(&self, action: Option<&Action>, verdict: &Verdict) -> Vec<Reason> {
        let read = self.probed.as_ref().map(|(clauses, guard)| (clauses, Readings::take(guard, action, self.now)));
        let event = action.and_then(Action::event);
        let rules = self.explainer.rules.iter().filter(|rule| event.is_none_or(|event| rule.events.contains(&event)));
        let reason = |info: &RuleInfo<'_>| {
            let fired = verdict.fired().any(|name| name == info.name);
            let excused = verdict.excused().any(|name| name == info.name);
            let outcome = [("fired", fired), ("excused", excused)].into_iter().find(|(_, is)| *is);
            let mut reason = Reason {
                rule: info.name.to_owned(),
                outcome: outcome.map_or("silent", |(outcome, _)| outcome),
                doc: shown(info.doc),
                facts: Vec::new(),
                terms: BTreeSet::new(),
            };
            if let Some((clauses, readings)) = &read
                && let Some(rule) = clauses.rule(info.name)
            {
                clauses.account(rule, fired, verdict, readings, &mut reason);
            }
            reason
        };
        rules.map(reason).collect()
    }

    /// The nodes that made the rules on a screen fire. Evidence has only those in which a word was found.
    pub fn carriers(&self, verdict: &Verdict) -> Vec<usize> {
        let Some((clauses, guard)) = self.probed.as_ref().filter(|_| verdict.rule().is_some()) else {
            return Vec::new();
        };
        let readings = Readings::take(guard, None, self.now);
        let fired = verdict.fired().filter_map(|name| clauses.rule(name));
        let held = reach(fired.flat_map(|rule| rule.when.clone()), |id| {
            let mut parts = clauses.parts(id);
            match clauses.program.exprs[id].kind {
                ExprKind::If(condition, then, otherwise) => {
                    parts = vec![if readings.holds(condition) { then } else { otherwise }]
                }
                ExprKind::Not(_) => parts.clear(),
                _ => {}
            }
            parts.retain(|part| readings.holds(*part));
            parts
        });
        let elements = guard.scan(self.now).elements;
        let is_held =
            |name: &str| name.strip_prefix('#').and_then(|id| id.parse().ok()).is_some_and(|id| held.contains(&id));
        elements.iter().filter(|element| is_held(element.name())).flat_map(|element| element.nodes().to_vec()).collect()
    }
}

/// `roots`, and all that `next` leads to from them.
fn reach(roots: impl IntoIterator<Item = ExprId>, next: impl Fn(ExprId) -> Vec<ExprId>) -> BTreeSet<ExprId> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(next(id));
        }
    }
    found
}

impl Clauses<'_> {
    fn rule(&self, name: &str) -> Option<&Rule> {
        self.program.rules.iter().find(|rule| rule.declared.name == name)
    }

    /// `with_nodes` goes down through every name, and exports the nodes of each `any` as an element.
    fn probe<'r>(&self, rules: impl Iterator<Item = &'r Rule>, with_nodes: bool) -> Option<Bundle> {
        let roots = rules.flat_map(|rule| rule.when.iter().chain(&rule.unless).copied());
        let conditions =
            reach(roots, |id| if with_nodes || self.is_compound(id) { self.parts(id) } else { Vec::new() });
        let mut program = self.program.clone();
        for &id in conditions.iter().filter(|_| with_nodes) {
            if let ExprKind::Any(condition) = program.exprs[id].kind {
                let declared = Declared { name: format!("#{id}"), doc: String::new(), span: program.exprs[id].span };
                program.elements.push(Element { declared, tier: Default::default(), export: true, condition });
            }
        }
        let quantities = Vec::from_iter(conditions.iter().flat_map(|id| self.quantities(*id)));
        probe::compile(program, conditions.into_iter().chain(quantities)).ok()
    }

    /// The conditions that a condition is made of.
    fn parts(&self, id: ExprId) -> Vec<ExprId> {
        match &self.program.exprs[id].kind {
            kind @ (ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_) | ExprKind::If(..)) => operands(kind),
            ExprKind::Screen(screen) => {
                let signals = self.program.screens[*screen].signals.iter().filter(|signal| signal.weight > 0);
                signals.map(|signal| signal.condition).collect()
            }
            _ => Vec::new(),
        }
    }

    fn commented(&self, id: ExprId) -> Option<&Declared> {
        self.names.get(&id).copied().filter(|name| !name.doc.is_empty())
    }

    /// Whether its parts say more than it does. A library's commented name is the word that the author knows, and parts
    /// that the compiler made up have no text of their own.
    fn is_compound(&self, id: ExprId) -> bool {
        let (expr, parts) = (&self.program.exprs[id], self.parts(id));
        let is_known = self.commented(id).is_some_and(|name| name.span.file != source::ROOT);
        let is_written = !parts.is_empty() && parts.iter().all(|part| self.program.exprs[*part].span != expr.span);
        is_written && !is_known && !matches!(expr.kind, ExprKind::Screen(_))
    }

    /// What a comparison compares.
    fn quantities(&self, id: ExprId) -> Vec<ExprId> {
        let mut found = match self.program.exprs[id].kind {
            // `A > B` on money is the negation of a comparison that nobody wrote.
            ExprKind::Not(inner) => operands(&self.program.exprs[inner].kind),
            ref kind => operands(kind),
        };
        found.retain(|operand| {
            let operand = &self.program.exprs[*operand];
            let is_written = operand.span != self.program.exprs[id].span;
            is_written
                && !matches!(operand.kind, ExprKind::Constant(_))
                && !matches!(operand.value_type, Type::Bool | Type::Time)
        });
        found
    }

    fn account(&self, rule: &Rule, fired: bool, verdict: &Verdict, readings: &Readings, reason: &mut Reason) {
        let fails = rule.when.iter().find(|clause| !readings.holds(**clause));
        let excuses = rule.unless.iter().find(|clause| readings.holds(**clause));
        let roots = if fired { rule.when.clone() } else { Vec::from_iter(fails.or(excuses).copied()) };
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(roots.iter().rev().copied()));
        while let Some(id) = pending.pop().filter(|_| reason.facts.len() < MAX_FACTS) {
            if !seen.insert(id) {
                continue;
            }
            let (is_compound, has_comment) = (self.is_compound(id), self.commented(id).is_some());
            if has_comment || !is_compound {
                let fact = self.fact(id, readings, &mut reason.terms);
                reason.facts.extend(Some(fact).filter(|fact| !reason.facts.contains(fact)));
            }
            // Its comment says enough about a name that does not hold, unless it is all that there is.
            if is_compound && (!has_comment || readings.holds(id) || roots.contains(&id)) {
                pending.extend(self.deciding_parts(id, readings).into_iter().rev());
            }
        }
        if reason.facts.is_empty() {
            reason.facts.push(match verdict.fallback() {
                _ if fired => "it has no condition".to_owned(),
                Some(cause) => explain::fallback(cause).to_owned(),
                None if rule.review.is_some() => "it waits for a judge's score, and a scan has no judge".to_owned(),
                None => "it has nothing to wait for, or this is no new visit".to_owned(),
            });
        }
    }

    /// One part is enough to make an `and` false or an `or` true. Otherwise it takes them all.
    fn deciding_parts(&self, id: ExprId, readings: &Readings) -> Vec<ExprId> {
        let holds = readings.holds(id);
        let first_alike =
            |parts: &[ExprId]| Vec::from_iter(parts.iter().copied().find(|it| readings.holds(*it) == holds));
        match &self.program.exprs[id].kind {
            ExprKind::And(parts) if !holds => first_alike(parts),
            ExprKind::Or(parts) if holds => first_alike(parts),
            &ExprKind::If(condition, then, otherwise) => {
                let branch = if readings.holds(condition) { then } else { otherwise };
                let is_fixed = matches!(self.program.exprs[branch].kind, ExprKind::Constant(_));
                vec![if is_fixed { condition } else { branch }]
            }
            _ => self.parts(id),
        }
    }

    /// "`stake >= high` is false, as `stake` is none"
    fn fact(&self, id: ExprId, readings: &Readings, terms: &mut BTreeSet<(String, String)>) -> String {
        let mut state = |id: ExprId| {
            let expr = &self.program.exprs[id];
            let declared = match expr.kind {
                ExprKind::Value(value) => Some(&self.program.values[value].declared),
                ExprKind::Screen(screen) => Some(&self.program.screens[screen].declared),
                ExprKind::Tally(tally) => Some(&self.program.tallies[tally].declared),
                _ => self.names.get(&id).copied(),
            };
            // A private name means less to a reader than what it stands for.
            let declared = declared.filter(|declared| !declared.name.starts_with('_') || expr.value_type != Type::Bool);
            terms.extend(declared.filter(|it| !it.doc.is_empty()).map(|it| (it.name.clone(), shown(&it.doc))));
            let text = declared.map_or_else(|| source::quote(self.checked, expr.span), |it| it.name.clone());
            let value = readings.get(id).map_or_else(|| "unknown".to_owned(), |value| show(value, &expr.value_type));
            format!("`{text}` is {}", shown(&value))
        };
        let (whole, quantities) = (state(id), Vec::from_iter(self.quantities(id).into_iter().map(state)));
        if quantities.is_empty() { whole } else { format!("{whole}, as {}", quantities.join(" and ")) }
    }
}
