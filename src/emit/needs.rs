//! What a host has to watch and fetch for a policy, so that it can leave the rest.

use std::collections::BTreeSet;

use policy_runtime::layout::{Code, Likeness, Subject};
use policy_runtime::{Attribute, Event};

use super::graph::{Graph, Node};
use super::records::Roots;
use super::schedule::Schedule;
use crate::check::built_ins::{self, FINGERPRINT, LABEL};
use crate::check::program::{self, MessagePart, Once, Program, Scope, SetId, Type};
use crate::syntax::ast::SetKind;

/// The package globs outside which no rule fires and no tally counts, if there are such.
pub fn apps(program: &Program, graph: &Graph, roots: &Roots) -> Option<BTreeSet<String>> {
    // For each operation: the sets of apps outside which it is false.
    let mut confined: Vec<Option<BTreeSet<SetId>>> = Vec::new();
    for (node, id) in graph.nodes.iter().zip(0..) {
        let operands = node.operands.iter().map(|operand| confined[*operand as usize].as_ref());
        let is_apps = || program.sets[node.a as SetId].kind == SetKind::Apps;
        confined.push(match node.code {
            Code::Constant if graph.as_constant(id) == Some(0) => Some(BTreeSet::new()),
            Code::Match if node.x == Subject::App as u8 && is_apps() => Some(BTreeSet::from([node.a as SetId])),
            Code::And | Code::Spread | Code::Any | Code::AtTarget => {
                operands.flatten().min_by_key(|sets| sets.len()).cloned()
            }
            Code::Or => operands.collect::<Option<Vec<_>>>().map(|all| all.into_iter().flatten().copied().collect()),
            _ => None,
        });
    }
    let counted = program.tallies.iter().zip(&roots.tallies).filter(|(tally, _)| tally.events != [Event::Away]);
    let conditions = roots.rules.iter().map(|rule| rule.when).chain(counted.map(|(_, ops)| ops.condition));
    let conditions = conditions.chain(roots.memories.iter().map(|ops| ops.when));
    let confined = conditions.map(|condition| confined[condition as usize].as_ref()).collect::<Option<Vec<_>>>()?;

    let (mut pending, mut seen): (Vec<SetId>, _) = (confined.into_iter().flatten().copied().collect(), BTreeSet::new());
    while let Some(set) = pending.pop() {
        if seen.insert(set) {
            pending.extend(&program.sets[set].includes);
        }
    }
    let entries = seen.into_iter().flat_map(|set| &program.sets[set].entries);
    Some(entries.filter(|entry| !entry.except).map(|entry| entry.text.clone()).collect())
}

/// Whether a guard has to read, compute or show a sum.
pub fn money(program: &Program, schedule: &Schedule<'_>) -> bool {
    let about = program.rules.iter().flat_map(|rule| &rule.about).map(|about| &about.value);
    let translations = program.rules.iter().flat_map(|rule| &rule.translations).map(|(_, message)| message);
    let messages = program.rules.iter().filter_map(|rule| rule.message.as_ref()).chain(translations);
    let exported = program.lets.iter().filter(|named| named.export).map(|named| named.value);
    let mut shown = messages.flatten().chain(about).filter_map(MessagePart::expr).chain(exported);
    schedule.nodes().any(|node| matches!(node.code, Code::Sums | Code::Money))
        || shown.any(|expr| program.exprs[expr].value_type == Type::Money)
        || program.values.iter().any(|value| value.value_type == Type::Money)
        || program.tallies.iter().any(|tally| tally.sum.is_some())
}

/// Whether a guard folds texts that no keyword tells of: a host's phrases, or the names of currencies.
pub fn whole_fold_table(program: &Program, schedule: &Schedule<'_>) -> bool {
    schedule.nodes().any(|node| match node.code {
        Code::InValue => {
            node.y != Likeness::Identical as u8
                && !matches!(program.values[node.a as usize].value_type, Type::Apps | Type::Sites)
        }
        code => code == Code::Sums,
    })
}

/// A bit for each attribute on which a verdict can depend.
pub fn attributes(program: &Program, schedule: &Schedule<'_>) -> u16 {
    let read = schedule.nodes().filter_map(Node::built_in).flat_map(|row| row.fetches);
    let on_visits = |events: &[Event]| events.contains(&Event::Visit);
    let tells_screens_apart =
        program.rules.iter().any(|rule| on_visits(&rule.events) || rule.once == Some(Once::PerScreen))
            || program.tallies.iter().any(|tally| match &tally.scope {
                Scope::Until(events) => on_visits(events) || on_visits(&tally.events),
                scope => *scope == Scope::PerScreen || on_visits(&tally.events),
            });
    // A verdict names its target. Classes tell a button's label from a row's text, and packages one app from another.
    let has_targets = program.rules.iter().flat_map(|rule| &rule.events).any(|event| event.has_target());
    let quoted = program.rules.iter().flat_map(|rule| &rule.about).filter_map(|about| match about.value {
        MessagePart::NodeText(_, field) => built_ins::of_text(program::Subject::Field(field)),
        _ => None,
    });
    let read = read.chain(quoted.flat_map(|row| row.fetches));
    let extras = [
        (!program.memories.is_empty(), LABEL),
        (tells_screens_apart, FINGERPRINT),
        (has_targets, LABEL),
        (has_targets, &[Attribute::Id, Attribute::Class, Attribute::Package]),
    ];
    let extras = extras.into_iter().filter(|(needed, _)| *needed).flat_map(|(_, attributes)| attributes);
    read.chain(extras).fold(0, |bits, attribute| bits | 1 << *attribute as u16)
}
