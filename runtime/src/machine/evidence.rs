//! Finds out why a condition holds, by walking its operations back to the matches that carry it.

use alloc::vec::Vec;
use core::ops::Range;

use super::texts::{self, OWN_TEXTS};
use super::{Context, Machine};
use crate::layout::{Binary, Code, Op, Shape, Subject};
use crate::screen::{Node, Reach};
use crate::text::matcher::Membership;
use crate::{Flag, Source};

/// The most pieces of evidence that one condition gives.
const MOST_CLUES: usize = 16;
/// How many nodes, and how many findings, are looked through for one label.
const MOST_LOOKS: usize = 256;

/// A piece of evidence, as positions in the bundle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Clue {
    pub what: Matched,
    pub source: Source,
    pub node: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matched {
    Entry { set: u16, entry: u32 },
    Element { set: u32 },
    Pattern { pattern: u32, end: usize },
    Value { value: u32 },
    Memory { memory: u32 },
}

impl From<Membership> for Matched {
    fn from(member: Membership) -> Self {
        Self::Entry { set: member.set, entry: member.entry }
    }
}

#[derive(Default)]
pub struct Walk {
    /// Operations yet to explain, each for a node.
    pending: Vec<(usize, usize)>,
    /// For each operation, the last walk and node that it was explained for.
    seen: Vec<(u64, usize)>,
    number: u64,
}

impl Machine {
    /// Adds the matches on which the operation's value rests.
    pub fn explain(&mut self, context: &Context<'_>, root: usize, clues: &mut Vec<Clue>) {
        let code = context.tables.code;
        self.walk.seen.resize(code.len(), (0, 0));
        self.walk.number += 1;
        self.walk.pending.clear();
        self.walk.pending.push((root, 0));
        let most = clues.len() + MOST_CLUES;
        // An operation may be explained for a few nodes; this keeps the walk linear all the same.
        for _ in 0..8 * code.len() {
            let Some((index, node)) = self.walk.pending.pop().filter(|_| clues.len() < most) else { break };
            let (Some(op), Some(seen)) = (code.get(index), self.walk.seen.get_mut(index)) else { continue };
            let visit = (self.walk.number, if op.shape == Shape::Scalar as u8 { 0 } else { node });
            if core::mem::replace(seen, visit) != visit {
                self.step(context, index, op, node, &mut |clue| {
                    if clues.len() < most && !clues.contains(&clue) {
                        clues.push(clue);
                    }
                });
            }
        }
    }

    fn step(
        &mut self,
        context: &Context<'_>,
        index: usize,
        op: &Op,
        node: usize,
        add: &mut impl FnMut(Clue),
    ) -> Option<()> {
        let (a, b, c) = (op.a.get() as usize, op.b.get() as usize, op.c.get() as usize);
        let (registers, tree) = (&self.registers, context.tree);
        let mut follow = |operand: usize, node: usize| {
            if registers.at(operand, node) != 0 {
                self.walk.pending.push((operand, node));
            }
        };
        let subtree = |node: usize| Some(node + 1..usize::from(tree.nodes.get(node)?.end));
        match Code::from_code(op.code)? {
            Code::Binary if op.x == Binary::Less as u8 || op.x == Binary::LessOrEqual as u8 => follow(b, node),
            Code::And | Code::Or | Code::Binary => [b, a].into_iter().for_each(|operand| follow(operand, node)),
            Code::Select => [a, if registers.at(a, node) != 0 { b } else { c }]
                .into_iter()
                .for_each(|operand| follow(operand, node)),
            Code::Spread => follow(a, node),
            Code::Rank => context.tables.ranked(op).for_each(|operand| follow(operand, node)),
            Code::AtTarget => follow(a, context.target?),
            Code::Any => follow(a, registers.witness(index)),
            Code::Largest => follow(b, registers.witness(index)),
            Code::Count => follow(a, registers.first(a, 0..usize::MAX)?),
            Code::Inside => {
                let mut ancestors = core::iter::successors(tree.parent(node), |node| tree.parent(*node));
                follow(a, ancestors.find(|ancestor| registers.at(a, *ancestor) != 0)?);
            }
            Code::Holds => follow(a, registers.first(a, subtree(node)?)?),
            Code::Beside => {
                let family = subtree(tree.parent(node)?)?;
                follow(
                    a,
                    registers.first(a, family.start..node).or(registers.first(a, subtree(node)?.end..family.end))?,
                );
            }
            Code::Element => {
                follow(a, node);
                add(Clue { what: Matched::Element { set: op.b.get() }, source: Source::Element, node: Some(node) });
            }
            Code::AppTier => {
                let (_, member) = self.findings.app_tier(context.tables, op.a.get())?;
                add(Clue { what: member.into(), source: Source::App, node: None });
            }
            Code::Match => self.matches(context, op, node, add),
            Code::Pattern | Code::InValue | Code::Remembered => add(self.passed_test(context, op, node)?),
            _ => {}
        }
        Some(())
    }

    /// The findings that make a `Match` hold for a node.
    fn matches(&self, context: &Context<'_>, op: &Op, node: usize, add: &mut impl FnMut(Clue)) {
        if !Subject::from_code(op.x).is_some_and(Subject::is_of_node) {
            for found in self.findings.elsewhere.iter().filter(|found| found.satisfies(op)).take(MOST_CLUES) {
                add(Clue { what: found.member.into(), source: source_of(found.subject), node: None });
            }
            return;
        }
        let owners = if op.x == Subject::Label as u8 { namers(context, node) } else { node..node + 1 };
        // Findings are in document order, so those of these nodes lie together.
        let all = &self.findings.in_nodes;
        let [start, end] = [owners.start, owners.end].map(|owner| all.partition_point(|found| found.owner < owner));
        for found in all.get(start..end).unwrap_or_default().iter().take(MOST_LOOKS) {
            if found.satisfies(op) && reaches(context, found.owner, found.reach, node) {
                add(clue_at(context, found.member.into(), found.subject, found.owner, node));
            }
        }
    }

    /// The text that passes a `Pattern` or an `InValue`. These leave no findings, so it is looked for again.
    fn passed_test(&mut self, context: &Context<'_>, op: &Op, node: usize) -> Option<Clue> {
        match Subject::from_code(op.x)? {
            Subject::Label => self.passed_label(context, op, node),
            subject if subject.is_of_node() => {
                let what = self.test(context, op, texts::field(context.tree.node(node)?, op.x))?;
                Some(clue_at(context, what, subject, node, node))
            }
            subject => {
                let what = context.texts_of(op).find_map(|text| self.test(context, op, text))?;
                Some(Clue { what, source: source_of(subject), node: None })
            }
        }
    }

    fn passed_label(&mut self, context: &Context<'_>, op: &Op, control: usize) -> Option<Clue> {
        let owners = namers(context, control).take(MOST_LOOKS).filter_map(|owner| context.tree.node(owner));
        for owner in owners.filter(|owner| owner.on_screen()) {
            for (subject, text) in OWN_TEXTS.into_iter().zip(owner.own_texts()) {
                let mut labels =
                    owner.record.labels_in(text).filter(|it| reaches(context, owner.index(), it.1, control));
                if let Some(what) = labels.find_map(|(label, _)| self.test(context, op, label)) {
                    return Some(clue_at(context, what, subject, owner.index(), control));
                }
            }
        }
        None
    }

    fn test(&mut self, context: &Context<'_>, op: &Op, text: &str) -> Option<Matched> {
        let end = texts::test(&mut self.matcher, context, op, text)?;
        Some(match Code::from_code(op.code)? {
            Code::Pattern => Matched::Pattern { pattern: op.a.get(), end },
            Code::Remembered => Matched::Memory { memory: op.a.get() },
            _ => Matched::Value { value: op.a.get() },
        })
    }
}

/// The nodes whose texts may be in a control's label.
fn namers(context: &Context<'_>, control: usize) -> Range<usize> {
    context.tree.nodes.get(control).map_or(0..0, |node| node.named_from.0.into()..node.named_from.1.into())
}

/// Whether a text of `owner`, one of the control's namers, counts for it.
fn reaches(context: &Context<'_>, owner: usize, reach: Reach, control: usize) -> bool {
    let lineage = core::iter::successors(context.tree.node(owner), |node| node.parent());
    let is_drawn_on = context.tree.nodes.get(owner).is_some_and(|node| usize::from(node.drawn_on) == control);
    let mut between = lineage.take_while(|node| node.index() != control);
    owner == control || reach == Reach::Ancestors && (is_drawn_on || !between.any(|node| node.has(Flag::Clickable)))
}

fn clue_at(context: &Context<'_>, what: Matched, subject: Subject, owner: usize, control: usize) -> Clue {
    let in_popup = |node: usize| context.tree.node(node).is_some_and(|node: Node<'_>| node.has(Flag::Popup));
    let source = match context.target {
        Some(target) if target != control && in_popup(target) && in_popup(owner) => Source::Dialog,
        _ if owner != control => Source::Child,
        _ => source_of(subject),
    };
    Clue { what, source, node: Some(owner) }
}

fn source_of(subject: Subject) -> Source {
    match subject {
        Subject::Text | Subject::HiddenText | Subject::Label => Source::Text,
        Subject::Description => Source::Description,
        Subject::Hint => Source::Hint,
        Subject::Id | Subject::HiddenId => Source::Id,
        Subject::Class => Source::Class,
        Subject::Package => Source::Package,
        Subject::App => Source::App,
        Subject::Activity => Source::Activity,
        Subject::Typed => Source::Typed,
        Subject::Argument | Subject::Commands => Source::Argument,
        Subject::Value => Source::Value,
    }
}
