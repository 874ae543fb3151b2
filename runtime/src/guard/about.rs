//! What a yes is about: the values that a verdict shows, and the hash by which `once` knows them again.

use alloc::string::String;

use super::digest::Digest;
use super::message;
use super::rules::Inquiry;
use crate::bundle::Tables;
use crate::layout::{AboutRecord, NONE, Quote, RuleRecord, ScopeKind};
use crate::machine::{Clue, Context, Machine, field, ones};
use crate::value;
use crate::verdict::Yes;

/// The values of a rule, each with its position among all.
fn values_of<'a>(tables: &Tables<'a>, rule: u32) -> impl Iterator<Item = (&'a AboutRecord, u32)> + use<'a> {
    let first = tables.abouts.partition_point(|about| about.rule.get() < rule);
    tables.abouts.iter().zip(0..).skip(first).take_while(move |(about, _)| about.rule == rule)
}

/// Each value of a rule as a message would quote it.
pub fn shown(
    inquiry: &Inquiry<'_>,
    machine: &mut Machine,
    context: &Context<'_>,
    rule: u32,
    clue: Option<&Clue>,
) -> impl Iterator<Item = (u32, String)> {
    values_of(context.tables, rule).map(move |(about, position)| {
        let AboutRecord { kind, operand, subject, variants, .. } = *about;
        let quote = [kind.into(), operand.get(), subject.into(), variants.start.get(), variants.len.get()];
        (position, message::quote(inquiry, machine, context, quote, clue).unwrap_or_default())
    })
}

/// The yes that would answer a rule with `once`, and whether it has been given and is not used up. Absent if none can
/// be remembered.
pub fn yes_for(machine: &mut Machine, context: &Context<'_>, rule: &RuleRecord, number: u32) -> Option<Yes> {
    let scope = ScopeKind::from_code(rule.once).filter(|scope| *scope != ScopeKind::Run)?;
    let about = if values_of(context.tables, number).next().is_none() { 0 } else { hash(machine, context, number)? };
    let up_to = context.tables.up_tos.iter().find(|up_to| up_to.rule == number);
    let most = up_to.map_or(i64::MAX, |up_to| machine.value(context, up_to.most));
    let uses = context.history.uses_of_yes(rule.key(context.tables), about, scope, context.moment);
    Some(Yes { rule: number, about, is_remembered: uses.is_some_and(|uses| i64::from(uses) < most) })
}

/// Of the values whole and unmasked. Absent if one is empty or unknown.
fn hash(machine: &mut Machine, context: &Context<'_>, rule: u32) -> Option<u64> {
    let mut digest = Digest::default();
    for (about, _) in values_of(context.tables, rule) {
        let (operand, mut texts) = (about.operand.get() as usize, 0);
        let mut add = |text: &str| {
            texts += u64::from(!text.trim().is_empty());
            digest.text(text);
        };
        match Quote::from_code(about.kind)? {
            Quote::Number if value::is_known(about.subject, machine.value(context, about.operand)) => {
                digest.number(machine.value(context, about.operand) as u64);
                continue;
            }
            Quote::Text => context.subject_texts(about.subject, operand, true).for_each(add),
            // A node that the capture lost may hold what changed.
            Quote::NodeText if context.tree.is_partial => return None,
            Quote::NodeText if about.operand == NONE => add(field(context.tree.node(context.target?)?, about.subject)),
            Quote::NodeText => {
                let nodes = ones(machine.nodes(context, about.operand)).filter_map(|node| context.tree.node(node));
                nodes.for_each(|node| add(field(node, about.subject)));
            }
            _ => return None,
        }
        digest.number(Some(texts).filter(|texts| *texts > 0)?);
    }
    Some(digest.short().max(1))
}
