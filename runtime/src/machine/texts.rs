//! The one pass over a screen's text, which fills every `Match` register, and the tests that are not sets.

use alloc::string::String;
use alloc::vec::Vec;

use super::progress::Progress;
use super::steps::KNOWN;
use super::{Context, Machine, Registers};
use crate::bundle::Tables;
use crate::layout::{Code, ENTRY_WHOLE, Likeness, NONE, Op, SUBJECTS_HAVE_WHOLE, SetKind, Subject, ValueKind};
use crate::screen::{Node, Reach};
use crate::text::matcher::{Matcher, Membership, style_of};
use crate::text::pattern::{Automaton, PlainTexts};
use crate::text::{glob, names, site, words};
use crate::{Flag, Tier};

pub const OWN_TEXTS: [Subject; 3] = [Subject::Text, Subject::Description, Subject::Hint];

/// A set that some text is in.
#[derive(Clone, Copy)]
pub struct Finding {
    pub subject: Subject,
    /// The node, or the setting or input.
    pub owner: usize,
    pub reach: Reach,
    /// It is in one line or sentence of the text, which counts for the label alone.
    pub is_part: bool,
    pub member: Membership,
}

/// What the passes found, kept for evidence.
#[derive(Default)]
pub struct Findings {
    /// In document order.
    pub in_nodes: Vec<Finding>,
    /// The capture's, then the action's.
    pub elsewhere: Vec<Finding>,
    capture_len: usize,
    /// The sets of each distinct class and package, as a range of `name_members` once it is known.
    names: Vec<[Option<(u32, u32)>; 2]>,
    name_members: Vec<Membership>,
    plain: PlainTexts,
}

impl Finding {
    fn new(subject: Subject, owner: usize, member: Membership) -> Self {
        Self { subject, owner, reach: Reach::Nowhere, is_part: false, member }
    }

    /// Whether it makes a `Match` hold, for some node if the subject is the label.
    #[inline]
    pub fn satisfies(&self, op: &Op) -> bool {
        let is_subject = match self.subject {
            Subject::Value => op.x == Subject::Value as u8 && op.b.get() as usize == self.owner,
            _ if op.x == Subject::Label as u8 => self.reach > Reach::Nowhere,
            subject => op.x == subject as u8 && !self.is_part,
        };
        is_subject && op.a.get() == u32::from(self.member.set) && (op.y == 0 || self.member.whole)
    }
}

impl Findings {
    /// The tier of the most specific glob that fits the app, the higher in a tie.
    pub fn app_tier(&self, tables: &Tables<'_>, only: u32) -> Option<(Tier, Membership)> {
        let fitting = self.elsewhere.iter().filter(|found| found.subject == Subject::App).filter_map(|found| {
            let set = tables.sets.get(usize::from(found.member.set))?;
            let counts =
                set.kind == SetKind::Apps as u8 && set.tier != 0 && [NONE, found.member.set.into()].contains(&only);
            let glob = tables.entry(set, found.member.entry)?.tail;
            let letters = glob.iter().filter(|byte| **byte != b'*').count();
            counts.then_some((letters, letters == glob.len(), set.tier(), found.member))
        });
        fitting.max().map(|(_, _, tier, member)| (tier, member))
    }
}

impl Registers {
    fn mark(&mut self, progress: &mut Progress, context: &Context<'_>, found: &Finding) {
        let tables = context.tables;
        let Some(set) = tables.sets.get(usize::from(found.member.set)) else { return };
        for index in tables.list(set.matches) {
            match tables.code.get(index).filter(|op| found.satisfies(op)) {
                Some(op) if op.x == Subject::Label as u8 => self.mark_label(context, index, found.owner, found.reach),
                Some(_) => self.put(index, found.owner, 1),
                None => continue,
            }
            progress.set(index, KNOWN);
        }
    }

    /// A text labels its node. If it reaches so far, it also labels the ancestors up to the nearest clickable one, and
    /// a nameless control that it is drawn on.
    fn mark_label(&mut self, context: &Context<'_>, index: usize, node: usize, reach: Reach) {
        self.put(index, node, 1);
        let Some(node) = context.tree.node(node).filter(|_| reach == Reach::Ancestors) else { return };
        let ancestors = core::iter::successors(node.parent(), |it| it.parent().filter(|_| !it.has(Flag::Clickable)));
        for control in ancestors.chain(context.tree.node(node.record.drawn_on.into())) {
            self.put(index, control.index(), control.on_screen().into());
        }
    }
}

fn is_whole_label(tables: &Tables<'_>, member: Membership) -> bool {
    tables.sets.get(usize::from(member.set)).is_some_and(|set| set.kind == SetKind::Keywords as u8)
        && tables.words.entry(member.entry as usize).is_some_and(|entry| entry.flags & ENTRY_WHOLE != 0)
}

impl Machine {
    pub(super) fn match_capture(&mut self, context: &Context<'_>) {
        let Self { registers, matcher, texts, progress, .. } = self;
        let (tables, tree) = (context.tables, context.tree);
        let asked = tables.meta.subjects.iter().fold(0, |all, bits| all | bits.get());
        let own_texts = if asked >> Subject::Label as u16 & 1 == 1 { (2 << Subject::Hint as u16) - 1 } else { 0 };
        let is_asked = |subject: Subject| (asked | own_texts) >> subject as u16 & 1 == 1;
        let Findings { in_nodes, elsewhere, names, name_members, plain, .. } = texts;
        plain.clear();
        in_nodes.clear();
        elsewhere.clear();
        names.clear();
        names.resize(tree.names.len(), [None; 2]);
        name_members.clear();

        let name_subjects = [(0, Subject::Class), (1, Subject::Package)];
        let name_subjects = name_subjects
            .get(usize::from(!is_asked(Subject::Class))..1 + usize::from(is_asked(Subject::Package)))
            .unwrap_or_default();
        let reads_hidden = is_asked(Subject::HiddenText) || is_asked(Subject::HiddenId);
        for (owner, record) in tree.nodes.iter().enumerate().filter(|(_, record)| record.on_screen || reads_hidden) {
            if !record.on_screen {
                let subjects = [Subject::HiddenText, Subject::HiddenText, Subject::HiddenId];
                let fields = subjects.into_iter().zip([record.text, record.description, record.id]);
                for (subject, range) in fields.filter(|(_, range)| !range.is_empty()) {
                    let members = matcher.sets_on_screen(tables, subject, tree.str(range)).iter();
                    in_nodes.extend(members.map(|&member| Finding::new(subject, owner, member)));
                }
                continue;
            }
            let fields = [
                (Subject::Text, record.text),
                (Subject::Description, record.description),
                (Subject::Hint, record.hint),
                (Subject::Id, record.id),
            ];
            for &(subject, range) in &fields {
                if range.is_empty() || !is_asked(subject) {
                    continue;
                }
                let text = tree.str(range);
                let is_typed = subject == Subject::Text && record.has(Flag::Editable);
                let members = if is_typed {
                    matcher.sets(tables, subject, text)
                } else {
                    matcher.sets_on_screen(tables, subject, text)
                };
                // A whole label may be one line of a text in which nothing is found.
                if members.is_empty() && asked & SUBJECTS_HAVE_WHOLE == 0 {
                    continue;
                }
                let is_label = subject != Subject::Id && !is_typed;
                let reach = if is_label && !members.is_empty() { record.reach(text) } else { Reach::Nowhere };
                let of_whole = in_nodes.len()..in_nodes.len() + members.len();
                in_nodes
                    .extend(members.iter().map(|&member| Finding { reach, ..Finding::new(subject, owner, member) }));
                for (part, reach) in record.labels_within(if is_label { text } else { "" }) {
                    for &member in matcher.sets_on_screen(tables, subject, part) {
                        // Cutting a text must not free a word from its exception.
                        let key = |it: Membership| (it.set, it.entry);
                        let whole = in_nodes.get(of_whole.clone()).unwrap_or_default();
                        if whole.binary_search_by_key(&key(member), |found| key(found.member)).is_ok()
                            || is_whole_label(tables, member)
                        {
                            in_nodes.push(Finding { subject, owner, reach, is_part: true, member });
                        }
                    }
                }
            }
            for &(kind, subject) in name_subjects {
                let name = if subject == Subject::Class { record.class } else { record.package };
                let Some(known) = names.get_mut(name as usize).and_then(|known| known.get_mut(kind)) else { continue };
                let (start, end) = *known.get_or_insert_with(|| {
                    let start = name_members.len() as u32;
                    name_members.extend_from_slice(matcher.sets_on_screen(tables, subject, tree.name(name)));
                    (start, name_members.len() as u32)
                });
                for &member in name_members.get(start as usize..end as usize).unwrap_or_default() {
                    in_nodes.push(Finding::new(subject, owner, member));
                }
            }
        }

        let values = context.values.iter().enumerate().filter(|_| is_asked(Subject::Value));
        let values =
            values.flat_map(|(owner, slot)| slot.texts.iter().map(move |text| (Subject::Value, owner, text.as_str())));
        let activity = Some((Subject::Activity, 0, tree.str(tree.activity))).filter(|_| !tree.activity.is_empty());
        for (subject, owner, text) in [(Subject::App, 0, tree.str(tree.app))].into_iter().chain(activity).chain(values)
        {
            let members = matcher.sets_on_screen(tables, subject, text);
            elsewhere.extend(members.iter().map(|&member| Finding::new(subject, owner, member)));
        }
        // Entries of one set often match together, and mark the same.
        let key = |it: &Finding| (it.member.set, it.member.whole, it.owner, it.subject, it.reach, it.is_part);
        for findings in [&*in_nodes, &*elsewhere] {
            let mut last = None;
            for found in findings {
                if last.replace(key(found)) != last {
                    registers.mark(progress, context, found);
                }
            }
        }
        texts.capture_len = texts.elsewhere.len();
    }

    /// Matches what the action types, or its argument.
    pub(super) fn match_action(&mut self, context: &Context<'_>) {
        let Self { registers, matcher, texts, progress, .. } = self;
        let tables = context.tables;
        if tables.meta.action_matches.len == 0 {
            return;
        }
        tables.list(tables.meta.action_matches).for_each(|op| registers.clear(op));
        texts.elsewhere.truncate(texts.capture_len);
        let ([all, piece], [argument, _]) = (context.typed, context.argument);
        let given = [
            (Subject::Typed, all, true),
            (Subject::Typed, piece, false),
            (Subject::Argument, argument, true),
            (Subject::Commands, context.commands, true),
        ];
        for (subject, text, is_all) in given.into_iter().filter(|(_, text, _)| !text.is_empty()) {
            for member in matcher.sets(tables, subject, text) {
                let member = Membership { whole: member.whole && is_all, ..*member };
                let found = Finding::new(subject, 0, member);
                registers.mark(progress, context, &found);
                texts.elsewhere.push(found);
            }
        }
    }

    /// A `Pattern` or an `InValue` on a field of each node.
    pub(super) fn test_nodes(&mut self, context: &Context<'_>, index: usize, op: &Op) {
        self.registers.clear(index);
        if op.code == Code::Pattern as u8 && op.x <= Subject::Description as u8 {
            self.try_pattern(context, index, op);
            return;
        }
        let Self { registers, matcher, .. } = self;
        let mut visit = |registers: &mut Registers, number: usize| {
            let Some(node) = context.tree.node(number) else { return };
            if op.x != Subject::Label as u8 {
                return registers.put(index, number, test(matcher, context, op, field(node, op.x)).is_some().into());
            }
            for text in node.own_texts() {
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
        self.texts.plain.of(&context.tables.fold, 2 * node.index() + subject as usize, field(node, subject as u8))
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
                    let plain =
                        self.texts.plain.of(&tables.fold, 2 * (word * 64 + bit) + usize::from(op.x), tree.str(text));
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
