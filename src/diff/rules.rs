//! Two versions of one rule.

use std::collections::{BTreeMap, HashMap, HashSet};

use policy_runtime::{Effect, Event};

use super::declarations::Edits;
use super::version::{Version, becomes};
use super::{Change, Finding, Pull, approvals};
use crate::ast::{Clause, ItemKind};
use crate::check::analysis::order::Order;
use crate::check::analysis::pull::{Lever, Pulls, Traces};
use crate::program::*;

pub(super) struct Side<'v, 'a> {
    pub version: &'v Version<'a>,
    pub rule: &'a Rule,
    pulls: Pulls,
    /// If so, it cannot run when the guard falls back.
    reads_screen: bool,
}

impl<'v, 'a> Side<'v, 'a> {
    pub fn new(version: &'v Version<'a>, id: usize, traces: &Traces) -> Self {
        let pulls = traces.pulls_on(id);
        let rule = &version.program.rules[id];
        Self { version, rule, pulls, reads_screen: version.rules_read_screen[id] }
    }

    /// All that must hold (`true`) or must not (`false`) for the rule to fire.
    fn demands(&self) -> Vec<(ExprId, bool)> {
        let when = self.rule.when.iter().map(|&id| (id, true));
        let mut pending: Vec<_> = when.chain(self.rule.unless.iter().map(|&id| (id, false))).collect();
        let (mut demands, mut seen) = (Vec::new(), HashSet::new());
        while let Some((id, holds)) = pending.pop() {
            match (&self.version.program.exprs[id].kind, holds) {
                _ if !seen.insert((id, holds)) => {}
                (ExprKind::Constant(value), _) if (*value != 0) == holds => {}
                (ExprKind::Not(inner), _) => pending.push((*inner, !holds)),
                (ExprKind::And(all), true) | (ExprKind::Or(all), false) => {
                    pending.extend(all.iter().map(|&id| (id, holds)))
                }
                (ExprKind::And(all) | ExprKind::Or(all), _) if all.len() == 1 => pending.push((all[0], holds)),
                _ => demands.push((id, holds)),
            }
        }
        demands
    }

    /// Whether this one's conditions are met whenever the other's are.
    pub fn fires_whenever(&self, other: &Self, order: &mut Order) -> bool {
        let (given, mut next) = (other.demands(), 0);
        self.demands().into_iter().all(|(demand, holds)| {
            // Clauses mostly keep their order, so the search goes on where the last one ended.
            let found = (next..given.len()).chain(0..next).filter(|at| given[*at].1 == holds).find(|at| {
                let (demand, fact) = (self.version.at(demand), other.version.at(given[*at].0));
                if holds { order.at_least(demand, fact) } else { order.at_least(fact, demand) }
            });
            found.inspect(|at| next = at + 1).is_some()
        })
    }

    /// A clause that is just a `let` is quoted by that name, since its expression lies in the `let`.
    fn clauses(&self, clauses: &[ExprId]) -> Vec<(String, ExprId)> {
        let program = self.version.program;
        let quote = |id: ExprId| match self.version.let_names.get(&id) {
            Some(name) => (*name).to_owned(),
            None => self.version.quote(program.exprs[id].span),
        };
        clauses.iter().map(|&id| (quote(id), id)).collect()
    }

    /// The settings and inputs that it depends on, by name: at least those that have changed their kind.
    fn values(&self) -> HashMap<&'a str, &'a Value> {
        let values = self.pulls.levers().filter_map(|lever| if let Lever::Value(id) = lever { Some(id) } else { None });
        values.map(|id| &self.version.program.values[id]).map(|value| (value.declared.name.as_str(), value)).collect()
    }

    /// Its own message, and those of the packs by their tags.
    fn wordings(&self) -> BTreeMap<Option<&'a str>, &'a Message> {
        let locales = &self.version.program.locales;
        let translations = self.rule.translations.iter().map(|(locale, text)| (Some(locales[*locale].as_str()), text));
        self.rule.message.iter().map(|text| (None, text)).chain(translations).collect()
    }

    fn message(&self) -> Option<String> {
        let ItemKind::Rule(rule) = &self.version.item(self.rule.declared.span)?.kind else { return None };
        let message = rule.clauses.iter().find_map(|clause| match &clause.value {
            Clause::Effect(effect) => effect.message.as_ref(),
            Clause::Review { question, .. } => question.as_ref(),
            _ => None,
        });
        Some(self.version.quote(message?.span))
    }
}

/// A rule that only one version has.
pub(super) fn alone(side: &Side, pull: Pull, text: &str, edits: &mut Edits) -> Finding {
    edits.reaching(&[(side.version.side, &side.pulls)]);
    Finding::new(pull == Pull::Tighter, vec![pull.because(text)])
}

pub(super) fn compare(old: &Side, new: &Side, edits: &mut Edits, order: &mut Order) -> Finding {
    let mut terms = Vec::new();
    events(old.rule, new.rule, &mut terms);
    effects(old, new, &mut terms);
    if old.rule.locked != new.rule.locked {
        let text = if new.rule.locked { "it is now locked" } else { "it is no longer locked" };
        terms.push(Pull::new(old.rule.locked, new.rule.locked).because(text));
    }
    terms.extend(question(old, new, order));
    kinds_of_values(old, new, &mut terms);
    let strongest = if old.rule.review.is_some() { old.rule.effect.max(Effect::Block) } else { old.rule.effect };
    if new.reads_screen && !old.reads_screen && strongest > new.version.program.fallback {
        terms.push(Pull::Looser.because("it now reads the screen, so without one only the weaker fallback is left"));
    }
    approvals::compare(old, new, order, &mut terms);
    let waits = old.rule.wait.zip(new.rule.wait).map(|(a, b)| (old.version.at(a), new.version.at(b)));
    let is_proved = terms.iter().all(|change| change.pull >= Pull::Tighter)
        && waits.is_none_or(|(old, new)| order.at_least(new, old))
        && new.fires_whenever(old, order);

    let mut changes = terms;
    clauses("when", [(old, &old.rule.when[..]), (new, &new.rule.when)], order, &mut changes);
    clauses("unless", [(old, &old.rule.unless[..]), (new, &new.rule.unless)], order, &mut changes);
    if waits.is_some() {
        clauses("wait", [(old, old.rule.wait.as_slice()), (new, new.rule.wait.as_slice())], order, &mut changes);
    }
    if old.rule.tags != new.rule.tags {
        changes.push(Pull::Neither.because(format!(
            "its tags go from [{}] to [{}]",
            old.rule.tags.join(", "),
            new.rule.tags.join(", ")
        )));
    }
    changes.extend(edits.reaching(&[(old.version.side, &old.pulls), (new.version.side, &new.pulls)]));
    if !is_proved && changes.iter().all(|change| change.pull >= Pull::Tighter) {
        changes.push(Pull::Either.because("something that it uses has changed in a way that could not be compared"));
    }
    Finding::new(is_proved, changes)
}

fn events(old: &Rule, new: &Rule, changes: &mut Vec<Change>) {
    for (from, without, pull, how) in [(old, new, Pull::Looser, "no longer"), (new, old, Pull::Tighter, "now also")] {
        let events = from.events.iter().filter(|event| !without.events.contains(event));
        let events: Vec<_> = events.map(|event: &Event| format!("`{event}`")).collect();
        if !events.is_empty() {
            changes.push(pull.because(format!("it is {how} on {}", events.join(", "))));
        }
    }
}

fn effects(old_side: &Side, new_side: &Side, changes: &mut Vec<Change>) {
    let (old, new) = (old_side.rule, new_side.rule);
    let is_reviewed = old.review.is_some() && new.review.is_some();
    if old.effect != new.effect {
        let which = if is_reviewed { "with no judge, its effect" } else { "its effect" };
        let text = format!("{which} goes from `{}` to `{}`", old.effect, new.effect);
        changes.push(Pull::new(new.effect < old.effect, new.effect > old.effect).because(text));
    }
    match (old.review, new.review) {
        (None, Some(_)) => changes.push(Pull::Looser.because("a judge can now let it pass")),
        (Some(_), None) if new.effect >= Effect::Block => {
            changes.push(Pull::Tighter.because("a judge can no longer let it pass"))
        }
        (Some(_), None) => changes.push(Pull::Looser.because("a judge can no longer make it block")),
        (Some(old), Some(new)) => {
            if old.above != new.above {
                let text = format!("the judge's threshold goes from {} to {}", old.above, new.above);
                changes.push(Pull::new(new.above > old.above, new.above < old.above).because(text));
            }
            if old.steps != new.steps {
                changes.push(
                    Pull::Either
                        .because(format!("the steps that the judge sees go from {} to {}", old.steps, new.steps)),
                );
            }
        }
        (None, None) => {}
    }
    if !is_reviewed && old_side.message() != new_side.message() {
        changes.push(Pull::Neither.because("its message is different"));
    }
}

/// The judge must be asked the same in every language, down to what the question quotes.
fn question(old: &Side, new: &Side, order: &mut Order) -> Option<Change> {
    old.rule.review.and(new.rule.review)?;
    let [before, after] = [old, new].map(Side::wordings);
    let quotes_evidence = |part: &MessagePart| matches!(part, MessagePart::EvidenceSet | MessagePart::EvidenceWord);
    let mut languages = before.keys().chain(after.keys());
    let language = languages.find(|language| {
        let (Some(x), Some(y)) = (before.get(*language), after.get(*language)) else { return true };
        x.len() != y.len()
            || x.iter().zip(*y).any(|(x, y)| !order.same_part((old.version.at(0), x), (new.version.at(0), y)))
            || x.iter().any(quotes_evidence) && !old.fires_whenever(new, order)
    })?;
    let place = language.map(|tag| format!(" in `{tag}`")).unwrap_or_default();
    Some(Pull::Either.because(format!("the judge's question is different{place}")))
}

/// A lock holds a setting, but trusts the host with an input.
fn kinds_of_values(old: &Side, new: &Side, changes: &mut Vec<Change>) {
    let before = old.values();
    for (name, value) in new.values() {
        match (before.get(name).map(|value| value.is_input), value.is_input) {
            (Some(false), true) if old.rule.locked => {
                changes.push(Pull::Looser.because(format!("`{name}` is now an input, which the lock does not hold")))
            }
            (Some(false), true) => changes.push(Pull::Neither.because(format!("`{name}` is now an input"))),
            (Some(true), false) => changes.push(Pull::Neither.because(format!("`{name}` is now a setting"))),
            _ => {}
        }
    }
}

/// Describes the clauses of one keyword that are written differently, pairing them in order.
fn clauses(keyword: &str, sides: [(&Side, &[ExprId]); 2], order: &mut Order, changes: &mut Vec<Change>) {
    let [before, after] = sides.map(|(side, clauses)| side.clauses(clauses));
    let [before_texts, after_texts] = [&before, &after].map(|all| all.iter().map(|it| &it.0).collect::<HashSet<_>>());
    let mut lost = before.iter().filter(|(text, _)| !after_texts.contains(text));
    let mut gained = after.iter().filter(|(text, _)| !before_texts.contains(text));
    loop {
        changes.push(match (lost.next(), gained.next()) {
            (None, None) => return,
            (Some((text, _)), None) => Pull::Tighter.because(format!("it loses `{keyword} {text}`")),
            (None, Some((text, _))) => Pull::Looser.because(format!("it gains `{keyword} {text}`")),
            (Some((old_text, old)), Some((new_text, new))) => {
                let (old, new) = (sides[0].0.version.at(*old), sides[1].0.version.at(*new));
                let (falls, rises) = (!order.at_least(new, old), !order.at_least(old, new));
                let pull = if keyword == "unless" { Pull::new(rises, falls) } else { Pull::new(falls, rises) };
                pull.because(becomes(&format!("{keyword} {old_text}"), &format!("{keyword} {new_text}")))
            }
        });
    }
}
