//! The tests of a text that are not sets: patterns, the host's values, and what was remembered.

use alloc::string::String;

use super::{Context, Machine, Registers};
use crate::bundle::Tables;
use crate::layout::{Code, Likeness, NONE, Op, Subject, ValueKind};
use crate::screen::Node;
use crate::text::lookups::style_of;
use crate::text::matcher::Matcher;
use crate::text::pattern::{Automaton, has_digit};
use crate::text::{glob, names, site, words};

pub const OWN_TEXTS: [Subject; 3] = [Subject::Text, Subject::Description, Subject::Hint];

impl Machine {
    /// A `Pattern` or an `InValue` on a field of each node.
    pub(super) fn test_nodes(&mut self, context: &Context<'_>, index: usize, op: &Op) {
        self.registers.clear(index);
        if op.code == Code::Pattern as u8 && op.x <= Subject::Description as u8 {
            self.try_pattern(context, index, op);
            return;
        }
        let needs_digit = op.code == Code::Pattern as u8 && self.progress.steps.needs_digit(op.a.get());
        let Self { registers, matcher, .. } = self;
        let mut visit = |registers: &mut Registers, number: usize| {
            let Some(node) = context.tree.node(number) else { return };
            if op.x != Subject::Label as u8 {
                return registers.put(index, number, test(matcher, context, op, field(node, op.x)).is_some().into());
            }
            let may_pass =
                |text: &&str| !(text.is_empty() || needs_digit && text.is_ascii() && !has_digit(text.as_bytes()));
            for text in node.own_texts().into_iter().filter(may_pass) {
                let labels =
                    node.record.labels_in(text).filter(|(label, _)| test(matcher, context, op, label).is_some());
                if let Some(reach) = labels.map(|(_, reach)| reach).max() {
                    registers.mark_label(context, index, number, reach);
                }
            }
        };
        if op.c == NONE {
            context.tree.shown().for_each(|(node, _)| visit(registers, node));
        } else {
            registers.for_each_in(op.c.get() as usize, visit);
        }
    }

    pub fn automaton<'a>(&self, tables: &Tables<'a>, pattern: u32) -> Option<Automaton<'a>> {
        self.progress.steps.automaton(tables, pattern)
    }

    /// A node's text or description as patterns see it.
    pub fn plain_text<'a>(&'a mut self, context: &Context<'a>, node: Node<'a>, subject: Subject) -> &'a [u8] {
        self.plain.of(&context.tables.fold, 2 * node.index() + subject as usize, field(node, subject as u8))
    }

    /// The usual `Pattern`, on each node's text or description.
    fn try_pattern(&mut self, context: &Context<'_>, index: usize, op: &Op) -> Option<()> {
        let (tables, tree, registers) = (context.tables, context.tree, &mut self.registers);
        let automaton = self.progress.steps.automaton(tables, op.a.get())?;
        for (word, nodes) in tree.nodes.chunks(64).enumerate() {
            let among = if op.c == NONE { &registers.shown } else { registers.mask(op.c.get() as usize) };
            let (mut rest, mut passed) = (*among.get(word)?, 0);
            while let Some(node) = nodes.get(rest.trailing_zeros() as usize) {
                let bit = rest.trailing_zeros() as usize;
                rest &= rest.wrapping_sub(1);
                let text = if op.x == Subject::Text as u8 { node.text } else { node.description };
                if !text.is_empty() {
                    let plain = self.plain.of(&tables.fold, 2 * (word * 64 + bit) + usize::from(op.x), tree.str(text));
                    passed |= i64::from(automaton.find(plain, 0).is_some()) << bit;
                }
            }
            registers.set(registers.start(index) + word, passed);
        }
        Some(())
    }
}

/// One of a node's texts, by the code of its subject.
#[inline]
pub fn field(node: Node<'_>, subject: u8) -> &str {
    match Subject::from_code(subject) {
        Some(Subject::Text) => node.text(),
        Some(Subject::Description) => node.description(),
        Some(Subject::Hint) => node.hint(),
        Some(Subject::Id) => node.id(),
        Some(Subject::Class) => node.class(),
        Some(Subject::Package) => node.package(),
        Some(Subject::HiddenText | Subject::HiddenId) => "",
        _ => node.label(),
    }
}

impl<'a> Context<'a> {
    /// The texts that a `Pattern` or an `InValue` tests, when its subject belongs to no node.
    pub fn texts_of(&self, op: &Op) -> impl Iterator<Item = &'a str> + use<'a> {
        self.subject_texts(op.x, op.b.get() as usize, op.y != 0)
    }

    pub fn subject_texts(&self, subject: u8, value: usize, whole: bool) -> impl Iterator<Item = &'a str> + use<'a> {
        let forms = |[all, other]: [&'a str; 2]| [all, if whole { "" } else { other }];
        let (texts, list): ([&str; 2], &[String]) = match Subject::from_code(subject) {
            Some(Subject::App) => ([self.tree.str(self.tree.app), ""], &[]),
            Some(Subject::Activity) => ([self.tree.str(self.tree.activity), ""], &[]),
            Some(Subject::Typed) => (forms(self.typed), &[]),
            Some(Subject::Argument) => (forms(self.argument), &[]),
            Some(Subject::Commands) => ([self.commands, ""], &[]),
            _ => ([""; 2], self.values.get(value).map_or(&[], |slot| &slot.texts)),
        };
        texts.into_iter().chain(list.iter().map(String::as_str))
    }
}

/// Whether a text passes a `Pattern` or an `InValue`. For a pattern, how many characters in its match ends.
#[inline]
pub fn test(matcher: &mut Matcher, context: &Context<'_>, op: &Op, text: &str) -> Option<usize> {
    if text.is_empty() { None } else { test_text(matcher, context, op, text) }
}

fn test_text(matcher: &mut Matcher, context: &Context<'_>, op: &Op, text: &str) -> Option<usize> {
    let (tables, subject) = (context.tables, Subject::from_code(op.x)?);
    let name = if subject == Subject::Id { glob::id_name(text) } else { text };
    if op.code == Code::Pattern as u8 {
        let automaton = Automaton::read(tables, tables.patterns.get(op.a.get() as usize)?)?;
        let end = automaton.find_in(&tables.fold, name, &mut matcher.plain)?.end;
        let plain = if name.is_ascii() { name.as_bytes() } else { &matcher.plain };
        return Some(plain.iter().take(end).filter(|byte| *byte & 0xC0 != 0x80).count());
    }
    if op.code == Code::Remembered as u8 {
        let app = context.is_fresh.then(|| context.tree.str(context.tree.app));
        return context
            .kept
            .is_in(tables, tables.memories.get(op.a.get() as usize)?, text, subject == Subject::Typed, app)
            .then_some(0);
    }
    let slot = context.values.get(op.a.get() as usize).filter(|slot| !slot.texts.is_empty())?;
    let passes = match Likeness::from_code(op.y)? {
        _ if slot.is(ValueKind::Apps) => slot.phrases.iter().any(|app| glob::fits(app, text.as_bytes())),
        likeness if slot.is(ValueKind::Sites) => {
            site::holds_any(text, &slot.phrases, likeness != Likeness::Has, &mut matcher.plain)
        }
        Likeness::Lists => names::lists_only(text, slot, &tables.fold, &mut matcher.folded),
        Likeness::Identical => slot.texts.iter().any(|item| item == text || item == name),
        likeness => {
            matcher.folded.fold(&tables.fold, name, style_of(subject));
            slot.phrases.iter().any(|phrase| words::holds_phrase(&matcher.folded, phrase, likeness == Likeness::Is))
        }
    };
    passes.then_some(0)
}
