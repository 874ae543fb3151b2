//! The one pass over a screen's text, which fills every `Match` register.

use alloc::vec::Vec;

use super::lookups::Lookups;
use super::progress::Progress;
use super::steps::KNOWN;
use super::{Context, Machine, Registers};
use crate::bundle::Tables;
use crate::layout::{ENTRY_WHOLE, NONE, Op, SUBJECTS_HAVE_WHOLE, SetKind, Style, Subject};
use crate::screen::{NodeRecord, Reach, TextRange, Tree};
use crate::text::matcher::{Manner, Matcher, Membership};
use crate::{Flag, Tier};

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
    pub(super) fn mark_label(&mut self, context: &Context<'_>, index: usize, node: usize, reach: Reach) {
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

/// Gathers the findings of one capture.
struct Pass<'a> {
    tables: &'a Tables<'a>,
    tree: &'a Tree,
    lookups: &'a Lookups,
    matcher: &'a mut Matcher,
    findings: &'a mut Findings,
}

impl Pass<'_> {
    fn read_nodes(&mut self) {
        let is_asked = |subject| self.lookups.manner(subject).is_asked();
        let [text, description, hint, id] = [Subject::Text, Subject::Description, Subject::Hint, Subject::Id].map(is_asked);
        let reads_names = is_asked(Subject::Class) || is_asked(Subject::Package);
        let reads_hidden = is_asked(Subject::HiddenText) || is_asked(Subject::HiddenId);
        self.findings.names.resize(if reads_names { self.tree.names.len() } else { 0 }, [None; 2]);
        for (owner, node) in self.tree.nodes.iter().enumerate() {
            if !node.on_screen {
                if reads_hidden {
                    self.read_hidden(owner, node);
                }
                continue;
            }
            if text && !node.text.is_empty() {
                self.sift(Subject::Text, owner, node, node.text);
            }
            if description && !node.description.is_empty() {
                self.sift(Subject::Description, owner, node, node.description);
            }
            if hint && !node.hint.is_empty() {
                self.sift(Subject::Hint, owner, node, node.hint);
            }
            if id && !node.id.is_empty() {
                self.sift(Subject::Id, owner, node, node.id);
            }
            if reads_names {
                self.read_name(Subject::Class, owner, node.class);
                self.read_name(Subject::Package, owner, node.package);
            }
        }
    }

    #[inline(never)]
    fn read_hidden(&mut self, owner: usize, node: &NodeRecord) {
        let subjects = [Subject::HiddenText, Subject::HiddenText, Subject::HiddenId];
        for (subject, text) in subjects.into_iter().zip([node.text, node.description, node.id]) {
            self.read(subject, self.lookups.manner(subject), owner, node, text);
        }
    }

    #[inline(always)]
    fn sift(&mut self, subject: Subject, owner: usize, node: &NodeRecord, text: TextRange) {
        let (sieve, start, style) = match subject {
            Subject::Id => (&self.lookups.id_sieve, node.id_name, Style::Name),
            _ => (&self.lookups.prose_sieve, text.start, Style::Prose),
        };
        let (mut manner, range) = (self.lookups.manner(subject), start as usize..text.end as usize);
        if sieve.as_ref().is_some_and(|sieve| !sieve.admits(self.tree.text.as_bytes(), range, style)) {
            manner = manner.without_words();
        }
        if manner.is_asked() {
            self.read(subject, manner, owner, node, text);
        }
    }

    #[inline(never)]
    fn read(&mut self, subject: Subject, manner: Manner, owner: usize, node: &NodeRecord, text: TextRange) {
        let text = self.tree.str(text);
        let is_typed = subject == Subject::Text && node.has(Flag::Editable);
        let members = match text {
            "" => return,
            _ if is_typed => self.matcher.sets(self.tables, manner, text),
            _ => self.matcher.sets_on_screen(self.tables, manner, text),
        };
        let is_label = self.lookups.reads_labels && subject <= Subject::Hint && !is_typed;
        let (of_whole, has_members) = (self.findings.in_nodes.len(), !members.is_empty());
        if has_members {
            let reach = if is_label { node.reach(text) } else { Reach::Nowhere };
            let found = members.iter().map(|&member| Finding { reach, ..Finding::new(subject, owner, member) });
            self.findings.in_nodes.extend(found);
        }
        // A whole label may be one line of a text in which nothing is found.
        if is_label && (has_members || self.tables.meta.subjects[0].get() & SUBJECTS_HAVE_WHOLE != 0) {
            self.read_parts(subject, owner, node, text, of_whole);
        }
    }

    /// The findings from `of_whole` on are those of the whole text.
    #[inline(never)]
    fn read_parts(&mut self, subject: Subject, owner: usize, node: &NodeRecord, text: &str, of_whole: usize) {
        let in_nodes = &mut self.findings.in_nodes;
        let of_whole = of_whole..in_nodes.len();
        for (part, reach) in node.labels_within(text) {
            for &member in self.matcher.sets_on_screen(self.tables, self.lookups.manner(subject), part) {
                // Cutting a text must not free a word from its exception.
                let key = |it: Membership| (it.set, it.entry);
                let whole = in_nodes.get(of_whole.clone()).unwrap_or_default();
                if whole.binary_search_by_key(&key(member), |found| key(found.member)).is_ok()
                    || is_whole_label(self.tables, member)
                {
                    in_nodes.push(Finding { subject, owner, reach, is_part: true, member });
                }
            }
        }
    }

    #[inline(always)]
    fn read_name(&mut self, subject: Subject, owner: usize, name: u32) -> Option<()> {
        let Findings { in_nodes, names, name_members, .. } = self.findings;
        let manner = Some(self.lookups.manner(subject)).filter(|manner| manner.is_asked())?;
        let known = names.get_mut(name as usize)?.get_mut(usize::from(subject == Subject::Package))?;
        let (start, end) = *known.get_or_insert_with(|| {
            let start = name_members.len() as u32;
            name_members.extend_from_slice(self.matcher.sets_on_screen(self.tables, manner, self.tree.name(name)));
            (start, name_members.len() as u32)
        });
        for &member in name_members.get(start as usize..end as usize)? {
            in_nodes.push(Finding::new(subject, owner, member));
        }
        None
    }

    /// Reads a text that belongs to no node.
    #[inline(never)]
    fn read_elsewhere(&mut self, subject: Subject, owner: usize, text: &str) {
        let members = self.matcher.sets_on_screen(self.tables, self.lookups.manner(subject), text);
        self.findings.elsewhere.extend(members.iter().map(|&member| Finding::new(subject, owner, member)));
    }
}

impl Machine {
    pub(super) fn match_capture(&mut self, context: &Context<'_>) {
        let Self { registers, matcher, findings, progress, .. } = self;
        let (tables, tree, lookups) = (context.tables, context.tree, &progress.steps.lookups);
        findings.in_nodes.clear();
        findings.elsewhere.clear();
        findings.names.clear();
        findings.name_members.clear();
        let mut pass = Pass { tables, tree, lookups, matcher, findings };
        pass.read_nodes();
        if lookups.manner(Subject::App).is_asked() {
            pass.read_elsewhere(Subject::App, 0, tree.str(tree.app));
        }
        if lookups.manner(Subject::Activity).is_asked() && !tree.activity.is_empty() {
            pass.read_elsewhere(Subject::Activity, 0, tree.str(tree.activity));
        }
        for (owner, slot) in context.values.iter().enumerate().filter(|_| lookups.manner(Subject::Value).is_asked()) {
            slot.texts.iter().for_each(|text| pass.read_elsewhere(Subject::Value, owner, text));
        }
        // Entries of one set often match together, and mark the same.
        let key = |it: &Finding| (it.member.set, it.member.whole, it.owner, it.subject, it.reach, it.is_part);
        for findings in [&findings.in_nodes, &findings.elsewhere] {
            let mut last = None;
            for found in findings {
                if last.replace(key(found)) != last {
                    registers.mark(progress, context, found);
                }
            }
        }
        findings.capture_len = findings.elsewhere.len();
    }

    /// Matches what the action types, or its argument.
    pub(super) fn match_action(&mut self, context: &Context<'_>) {
        let Self { registers, matcher, findings, progress, .. } = self;
        let tables = context.tables;
        if tables.meta.action_matches.len == 0 {
            return;
        }
        tables.list(tables.meta.action_matches).for_each(|op| registers.clear(op));
        findings.elsewhere.truncate(findings.capture_len);
        let ([all, piece], [argument, _]) = (context.typed, context.argument);
        let given = [
            (Subject::Typed, all, true),
            (Subject::Typed, piece, false),
            (Subject::Argument, argument, true),
            (Subject::Commands, context.commands, true),
        ];
        for (subject, text, is_all) in given.into_iter().filter(|(_, text, _)| !text.is_empty()) {
            for member in matcher.sets(tables, progress.steps.lookups.manner(subject), text) {
                let member = Membership { whole: member.whole && is_all, ..*member };
                let found = Finding::new(subject, 0, member);
                registers.mark(progress, context, &found);
                findings.elsewhere.push(found);
            }
        }
    }
}
