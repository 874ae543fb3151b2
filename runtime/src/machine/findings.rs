//! The one pass over a screen's text, and the sets that it finds each text in.

use alloc::vec::Vec;

use super::{Context, Machine};
use crate::bundle::Tables;
use crate::layout::{ENTRY_WHOLE, NONE, Op, SUBJECTS_HAVE_WHOLE, SetKind, Subject};
use crate::screen::{Edit, NodeRecord, Reach, TextRange, Tree};
use crate::text::lookups::{Lookups, Work};
use crate::text::matcher::{Matcher, Membership};
use crate::value::Slot;
use crate::{Flag, Tier};

/// Reading a node again moves the findings of all later ones, so with more to read it is done from the start.
const MOST_REREAD: usize = 8;

/// A set that some text is in.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    /// How many of those are the capture's.
    pub capture_len: usize,
    /// The sets of each distinct class and package, as a range of `name_members` once it is known.
    names: Vec<[Option<(u32, u32)>; 2]>,
    name_members: Vec<Membership>,
}

impl Finding {
    pub fn new(subject: Subject, owner: usize, member: Membership) -> Self {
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
    #[inline(always)]
    fn read_all(&mut self, values: &[Slot]) {
        let (tree, lookups) = (self.tree, self.lookups);
        self.findings.in_nodes.clear();
        self.findings.elsewhere.clear();
        for (word, sorts) in tree.sorts.iter().enumerate() {
            self.read_nodes(word, if lookups.reads_only_words { sorts.worded } else { !0 });
        }
        if lookups.reads(Subject::App) {
            self.read_elsewhere(Subject::App, 0, tree.str(tree.app));
        }
        if lookups.reads(Subject::Activity) && !tree.activity.is_empty() {
            self.read_elsewhere(Subject::Activity, 0, tree.str(tree.activity));
        }
        for (owner, slot) in values.iter().enumerate().filter(|_| lookups.reads(Subject::Value)) {
            slot.texts.iter().for_each(|text| self.read_elsewhere(Subject::Value, owner, text));
        }
        self.findings.capture_len = self.findings.elsewhere.len();
    }

    /// Replaces the findings of one node, and says whether they are others.
    #[inline(never)]
    fn read_again(&mut self, owner: usize) -> bool {
        let in_nodes = &self.findings.in_nodes;
        let [start, end] = [owner, owner + 1].map(|owner| in_nodes.partition_point(|found| found.owner < owner));
        let len = in_nodes.len();
        self.read_nodes(owner / 64, 1 << (owner % 64));
        let in_nodes = &mut self.findings.in_nodes;
        let is_same = in_nodes.get(start..end) == in_nodes.get(len..);
        if is_same {
            in_nodes.truncate(len);
        } else {
            // The later nodes' findings go behind the new ones, and all those move up over the old.
            let kept = in_nodes.len() - (end - start);
            in_nodes.extend_from_within(end..len);
            in_nodes.copy_within(len.., start);
            in_nodes.truncate(kept);
        }
        !is_same
    }

    /// Reads the nodes of one word that have a bit in `owners`.
    #[inline(never)]
    fn read_nodes(&mut self, word: usize, mut owners: i64) {
        let is_asked = |subject| self.lookups.reads(subject);
        let (text, description, hint) =
            (is_asked(Subject::Text), is_asked(Subject::Description), is_asked(Subject::Hint));
        let (id, reads_names, reads_hidden) =
            (is_asked(Subject::Id), self.lookups.reads_names, self.lookups.reads_hidden);
        while owners != 0 {
            let owner = 64 * word + owners.trailing_zeros() as usize;
            let Some(node) = self.tree.nodes.get(owner) else { break };
            owners &= owners.wrapping_sub(1);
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
            self.read(subject, self.lookups.of_subject(subject).work, owner, node, text);
        }
    }

    #[inline(always)]
    fn sift(&mut self, subject: Subject, owner: usize, node: &NodeRecord, text: TextRange) {
        let start = if subject == Subject::Id { node.id_name } else { text.start };
        let work =
            self.lookups.of_subject(subject).work_for(self.tree.text.as_bytes(), start as usize..text.end as usize);
        if work.has(Work::ANY) {
            self.read(subject, work, owner, node, text);
        }
    }

    #[inline(never)]
    fn read(&mut self, subject: Subject, work: Work, owner: usize, node: &NodeRecord, text: TextRange) {
        let (text, lookup) = (self.tree.str(text), self.lookups.of_subject(subject));
        let is_typed = subject == Subject::Text && node.has(Flag::Editable);
        let members = match text {
            "" => return,
            _ if is_typed => self.matcher.sets(self.tables, lookup, work, text),
            _ => self.matcher.sets_on_screen(self.tables, lookup, work, text),
        };
        let is_label = self.lookups.reads(Subject::Label) && subject <= Subject::Hint && !is_typed;
        let (of_whole, has_members) = (self.findings.in_nodes.len(), !members.is_empty());
        if has_members {
            let reach = if is_label { node.reach(text) } else { Reach::Nowhere };
            let found = members.iter().map(|&member| Finding { reach, ..Finding::new(subject, owner, member) });
            self.findings.in_nodes.extend(found);
        }
        // A whole label may be one line of a text in which nothing is found.
        if is_label
            && node.may_have_parts()
            && (has_members || self.tables.meta.subjects[0].get() & SUBJECTS_HAVE_WHOLE != 0)
        {
            self.read_parts(subject, owner, node, text, of_whole);
        }
    }

    /// The findings from `of_whole` on are those of the whole text.
    #[inline(never)]
    fn read_parts(&mut self, subject: Subject, owner: usize, node: &NodeRecord, text: &str, of_whole: usize) {
        let (in_nodes, lookup) = (&mut self.findings.in_nodes, self.lookups.of_subject(subject));
        let of_whole = of_whole..in_nodes.len();
        for (part, reach) in node.labels_within(text) {
            for &member in self.matcher.sets_on_screen(self.tables, lookup, lookup.work, part) {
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
    fn read_name(&mut self, subject: Subject, owner: usize, name: u32) {
        let known =
            self.findings.names.get(name as usize).and_then(|it| *it.get(usize::from(subject == Subject::Package))?);
        if self.lookups.reads(subject) && known.is_none_or(|(start, end)| start < end) {
            self.add_name(subject, owner, name as usize);
        }
    }

    #[inline(never)]
    fn add_name(&mut self, subject: Subject, owner: usize, name: usize) -> Option<()> {
        let (Findings { in_nodes, names, name_members, .. }, text) = (&mut *self.findings, *self.tree.names.get(name)?);
        let known = names.get_mut(name)?.get_mut(usize::from(subject == Subject::Package))?;
        let (start, end) = *known.get_or_insert_with(|| {
            let lookup = self.lookups.of_subject(subject);
            let work = lookup.work_for(self.tree.text.as_bytes(), text.start as usize..text.end as usize);
            let start = name_members.len() as u32;
            name_members.extend_from_slice(self.matcher.sets_on_screen(self.tables, lookup, work, self.tree.str(text)));
            (start, name_members.len() as u32)
        });
        let members = name_members.get(start as usize..end as usize)?;
        in_nodes.extend(members.iter().map(|&member| Finding::new(subject, owner, member)));
        None
    }

    /// Reads a text that belongs to no node.
    #[inline(never)]
    fn read_elsewhere(&mut self, subject: Subject, owner: usize, text: &str) {
        let lookup = self.lookups.of_subject(subject);
        let members = self.matcher.sets_on_screen(self.tables, lookup, lookup.work, text);
        self.findings.elsewhere.extend(members.iter().map(|&member| Finding::new(subject, owner, member)));
    }
}

impl Machine {
    /// Says whether the findings may be others than before. With `edits`, only the nodes that say something else are read.
    pub(super) fn find_matches(&mut self, context: &Context<'_>, edits: Option<&[Edit]>) -> bool {
        let Self { matcher, findings, progress, .. } = self;
        if progress.steps.lookups.reads_names {
            findings.name_members.clear();
            findings.names.clear();
            findings.names.resize(context.tree.names.len(), [None; 2]);
        }
        let mut pass =
            Pass { tables: context.tables, tree: context.tree, lookups: &progress.steps.lookups, matcher, findings };
        let reworded = edits.map(|edits| edits.iter().filter(|edit| edit.text | edit.description | edit.hint));
        match reworded.filter(|edits| edits.clone().nth(MOST_REREAD).is_none()) {
            Some(edits) => edits.fold(false, |differs, edit| pass.read_again(edit.node.into()) | differs),
            None => {
                pass.read_all(context.values);
                true
            }
        }
    }
}
