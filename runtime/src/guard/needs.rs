//! How much of a tree a host has to fetch. Reading a node is a call to another process, and most verdicts rest on few.
//!
//! The bundle's operations run on the nodes that the host has so far. A pass forwards finds the results that no further
//! node could change, and a pass backwards from the rest finds what they are waiting for.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::Guard;
use super::rules::event_bit;
use crate::bundle::Tables;
use crate::layout::{Code, ENTRY_EXCEPT, Fact, Measure, Op, Quote, ScopeKind, SetKind, Shape, Subject};
use crate::machine::{Context, Registers};
use crate::screen::Tree;
use crate::text::glob::id_name;
use crate::{Event, Flag, Screen};

/// What a host has yet to fetch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Needs {
    /// Nothing: no other node can change a verdict, a reported screen or a count.
    Nothing,
    /// Every node with one of these ids, each a name or a whole `package:id/name`. Then ask again.
    Ids(Vec<String>),
    /// Every node that the user can see.
    Shown,
    /// Every node.
    All,
}

/// What is certain of an operation, whatever else the tree holds.
#[derive(Clone, Copy, Default)]
struct Known {
    /// Its register is right: for a mask or a column, at the nodes that were fetched.
    exact: bool,
    /// It is false, or holds for no node.
    void: bool,
    /// It holds only for nodes with ids that the policy spells out.
    anchored: bool,
    /// Those ids have all been looked up.
    covered: bool,
    /// And one of them was found.
    found: bool,
}

// What is wanted of an operation: its result, or all the nodes that it holds for.
const RESULT: u8 = 1;
const NODES: u8 = 2;

struct Survey<'a> {
    tables: &'a Tables<'a>,
    tree: &'a Tree,
    registers: &'a Registers,
    looked_up: &'a [&'a str],
    event: Event,
    known: Vec<Known>,
}

impl Guard {
    /// Says what `fetched` lacks for `event`: [`Event::Screen`] before it is observed, or an action's before that is
    /// recorded on it.
    ///
    /// `fetched` has the root of each window and any other nodes, which may hang from the root if their parents are
    /// not known. `looked_up` lists the ids that the host has searched for.
    ///
    /// A search may be blind to some nodes, as Android's is to those of Compose. So where a condition names ids and
    /// none of them was found, the tree has to be walked. For a `not any` it is enough that some other id was found.
    pub fn needs(&self, fetched: &Screen, looked_up: &[&str], event: Event, now: i64) -> Needs {
        let (tables, tree) = (self.bundle.tables(), &*fetched.0);
        if tree.views().nth(1).is_some() || !tables.memories.is_empty() || !tables.sums.is_empty() {
            return Needs::All;
        }
        let mut machine = self.buffers.lock().scratch.machine.sibling();
        let present = self.state.context(tables, self.state.moment(now));
        let context = Context { tree, event: Some(event), ..present };
        machine.analyse(&context, None);
        (0..tables.code.len() as u32).for_each(|op| machine.need(&context, op));

        let mut survey = Survey { tables, tree, registers: &machine.registers, looked_up, event, known: Vec::new() };
        for (index, op) in tables.code.iter().enumerate() {
            survey.known.push(survey.know(index, op).unwrap_or_default());
        }
        survey.needs()
    }
}

impl Survey<'_> {
    fn of(&self, op: u32) -> Known {
        self.known.get(op as usize).copied().unwrap_or_default()
    }

    fn is_true(&self, op: u32) -> bool {
        self.of(op).exact && self.registers.shape(op as usize) == Shape::Scalar && self.registers.get(op as usize) != 0
    }

    fn know(&self, index: usize, op: &Op) -> Option<Known> {
        let code = Code::from_code(op.code)?;
        let (a, b) = (self.of(op.a.get()), self.of(op.b.get()));
        let is_scalar = op.shape == Shape::Scalar as u8;
        let mut known = match code {
            Code::And => Known {
                exact: a.exact && b.exact,
                void: a.void || b.void,
                anchored: a.anchored || b.anchored,
                covered: a.covered || b.covered,
                found: a.found || b.found,
            },
            Code::Or => Known {
                exact: a.exact && b.exact || self.is_true(op.a.get()) || self.is_true(op.b.get()),
                void: a.void && b.void,
                anchored: a.anchored && b.anchored,
                covered: a.covered && b.covered,
                found: a.covered && b.covered && (a.found || b.found),
            },
            Code::Element | Code::Spread => a,
            Code::Not => Known { exact: a.exact || self.is_searched(op.a.get()), ..Known::default() },
            Code::Any | Code::Count | Code::Largest => {
                let has_witness = code == Code::Any && self.registers.get(index) != 0;
                let exact = (a.found || has_witness) && op.operands().all(|operand| self.of(operand).exact);
                Known { exact, void: a.void, ..Known::default() }
            }
            Code::Inside | Code::Holds | Code::Beside | Code::AtTarget => Known { void: a.void, ..Known::default() },
            Code::Select if a.exact && is_scalar => {
                Known { exact: self.of(self.chosen(op)?).exact, ..Known::default() }
            }
            _ => {
                let exact = self.is_local(op) && self.is_steady(op) && op.operands().all(|it| self.of(it).exact);
                match (self.ids(op), op.operands().next()) {
                    (Some(ids), _) => {
                        let covered = ids.iter().all(|id| self.looked_up.contains(id));
                        Known {
                            exact,
                            void: false,
                            anchored: true,
                            covered,
                            found: covered && self.has_node_with(&ids),
                        }
                    }
                    // A test of some nodes' text holds for no others.
                    (_, Some(among)) if matches!(code, Code::Pattern | Code::InValue) && self.is_local(op) => {
                        Known { exact, ..self.of(among) }
                    }
                    _ => Known { exact, ..Known::default() },
                }
            }
        };
        known.void |= is_scalar && known.exact && self.registers.get(index) == 0;
        Some(if known.void {
            Known { exact: true, void: true, anchored: true, covered: true, found: false }
        } else {
            known
        })
    }

    /// Whether it is an `any` whose ids have been looked up, by a search that has found these or others.
    fn is_searched(&self, op: u32) -> bool {
        let any = self.tables.code.get(op as usize).filter(|op| op.code == Code::Any as u8);
        any.map(|any| self.of(any.a.get())).is_some_and(|nodes| nodes.exact && nodes.covered)
            && self.has_node_with(self.looked_up)
    }

    /// A hidden node counts, since it shows as well as any that a search sees these ids.
    fn has_node_with(&self, ids: &[&str]) -> bool {
        let mut fetched = self.tree.nodes.iter().map(|node| self.tree.str(node.id));
        fetched.any(|id| ids.contains(&id) || ids.contains(&id_name(id)))
    }

    /// The branch that a `Select` takes, if that is certain.
    fn chosen(&self, op: &Op) -> Option<u32> {
        let is_select = op.code == Code::Select as u8;
        let branches = [(self.is_true(op.a.get()), op.b), (self.of(op.a.get()).void, op.c)];
        branches.into_iter().find(|(is_taken, _)| is_select && *is_taken).map(|(_, branch)| branch.get())
    }

    /// Whether it reads nothing of the tree but its operands and, for a mask or a column, the node itself.
    fn is_local(&self, op: &Op) -> bool {
        let Some(code) = Code::from_code(op.code) else { return false };
        match code {
            Code::Constant | Code::Value | Code::Empty | Code::AppTier | Code::Tally | Code::Since => true,
            Code::Not | Code::And | Code::Or | Code::Binary | Code::Select | Code::Spread | Code::Element => true,
            Code::Match | Code::Pattern | Code::InValue => op.x != Subject::Label as u8,
            // A node gets these two from its ancestors and its window.
            Code::Flag => op.x != Flag::Popup as u8 && op.x != Flag::Keyboard as u8,
            Code::Measure => op.x != Measure::FromTop as u8,
            Code::Fact => op.x <= Fact::Direction as u8 || op.x == Fact::Partial as u8,
            _ => false,
        }
    }

    /// Whether what it reads beside the tree is the same now as when it will be run.
    fn is_steady(&self, op: &Op) -> bool {
        match Code::from_code(op.code) {
            // Observing moves tallies before the rules read them.
            Some(Code::Tally) => self.event.is_action(),
            // A tap may be a `submit` too, but a scroll is nothing else.
            Some(Code::Fact) => op.x == Fact::Event as u8 && self.event == Event::Scroll,
            Some(Code::Since) => false,
            Some(Code::Match | Code::Pattern | Code::InValue) => {
                !matches!(Subject::from_code(op.x), Some(Subject::Typed | Subject::Argument | Subject::Commands))
            }
            _ => true,
        }
    }

    /// The ids that a `Match` holds for, if it names them all without a wildcard.
    fn ids(&self, op: &Op) -> Option<Vec<&str>> {
        let (tables, set) = (self.tables, op.a.get());
        let is_of_ids = op.code == Code::Match as u8 && [Subject::Id as u8, Subject::HiddenId as u8].contains(&op.x);
        tables.sets.get(set as usize).filter(|set| is_of_ids && set.kind == SetKind::Ids as u8)?;
        let mut ids = Vec::new();
        for entry in (0..tables.globs.len()).filter_map(|number| tables.globs.entry(number)) {
            let includers = tables.sets.get(usize::from(entry.set))?.includers;
            let is_member = set == entry.set.into() || tables.rows(includers).any(|[outer, _]| outer == set);
            if is_member && entry.flags & ENTRY_EXCEPT == 0 {
                ids.push(core::str::from_utf8(entry.tail).ok().filter(|id| !id.contains('*'))?);
            }
        }
        Some(ids)
    }

    fn needs(&self) -> Needs {
        let tallied = match self.event {
            Event::Screen | Event::Visit | Event::Away => event_bit(Some(Event::Screen)) | event_bit(Some(Event::Away)),
            Event::Scroll => event_bit(Some(Event::Scroll)),
            _ => !event_bit(Some(Event::Screen)),
        };
        match self.trace(tallied, !self.event.is_action()) {
            (Some(ids), _) if ids.is_empty() => Needs::Nothing,
            (Some(ids), _) => Needs::Ids(ids),
            // A walked tree is not asked about again, so it has to serve every event.
            _ if self.event.is_action() || self.trace(!0, true).1 => Needs::All,
            _ => Needs::Shown,
        }
    }

    /// Follows what the tallies on some events wait for, and with `is_capture` all that reads a capture. Gives the ids
    /// that are missing, unless more is, and whether hidden nodes are read.
    fn trace(&self, tallied: u32, is_capture: bool) -> (Option<Vec<String>>, bool) {
        let mut wanted = vec![0; self.known.len()];
        let want =
            |wanted: &mut [u8], op: u32, what: u8| wanted.get_mut(op as usize).into_iter().for_each(|it| *it |= what);
        let mut needs_tree = self.roots(tallied, is_capture, &mut |op| want(&mut wanted, op, RESULT | NODES));
        let (mut ids, mut reads_hidden) = (Vec::<String>::new(), false);
        for (index, op) in self.tables.code.iter().enumerate().rev() {
            let (known, what) = (self.of(index as u32), wanted.get(index).copied().unwrap_or(0));
            let is_scalar = op.shape == Shape::Scalar as u8;
            if what == 0 || known.void || is_scalar && known.exact {
                continue;
            }
            let code = Code::from_code(op.code);
            let is_over_nodes = matches!(code, Some(Code::Any | Code::Count | Code::Largest));
            needs_tree |= !(is_over_nodes || self.is_local(op));
            reads_hidden |=
                code == Some(Code::Match) && [Subject::HiddenText as u8, Subject::HiddenId as u8].contains(&op.x);
            if code == Some(Code::Rank) {
                self.tables.ranked(op).for_each(|operand| want(&mut wanted, operand as u32, RESULT));
            }
            match self.chosen(op) {
                Some(branch) => want(&mut wanted, branch, RESULT),
                None => op.operands().for_each(|operand| want(&mut wanted, operand, RESULT)),
            }
            if is_over_nodes {
                want(&mut wanted, op.a.get(), NODES);
            }
            if what & NODES == 0 || is_scalar || known.found {
                continue;
            }
            // If its ids were looked up in vain, they may be where a search does not see them.
            needs_tree |= !known.anchored || known.covered;
            for id in self.ids(op).unwrap_or_default() {
                if !self.looked_up.contains(&id) && !ids.iter().any(|known| known == id) {
                    ids.push(id.into());
                }
            }
            let anchors = op.operands().filter(|operand| self.of(*operand).anchored && !self.of(*operand).covered);
            anchors.take(if code == Some(Code::Or) { 2 } else { 1 }).for_each(|it| want(&mut wanted, it, NODES));
        }
        (Some(ids).filter(|_| !needs_tree), reads_hidden)
    }

    /// Visits the operations whose results are used. Says whether anything else rests on the whole tree.
    fn roots(&self, tallied: u32, is_capture: bool, want: &mut dyn FnMut(u32)) -> bool {
        let (tables, per_screen) = (self.tables, ScopeKind::PerScreen as u8);
        let (on_screen, on_visit) = (event_bit(Some(Event::Screen)), event_bit(Some(Event::Visit)));
        let mut needs_tree = false;
        for tally in tables.tallies {
            needs_tree |= tally.scope == per_screen || (tally.events.get() | tally.until.get()) & on_visit != 0;
            if tally.events.get() & tallied != 0 || tally.is_timer() && is_capture {
                want(tally.condition.get());
                want(tally.within.get());
            }
        }
        if !is_capture {
            return needs_tree;
        }
        for (rule, number) in tables.rules.iter().zip(0..).filter(|(rule, _)| !self.of(rule.when.get()).void) {
            // Any action may be checked against this capture, and its verdict names the target.
            needs_tree |= rule.events != on_screen || rule.once != ScopeKind::Run as u8;
            [rule.when, rule.unless, rule.wait].iter().for_each(|op| want(op.get()));
            let quotes = tables.rows(rule.quotes).map(|[kind, operand, _, _, _]| (kind as u8, operand));
            let abouts = tables.abouts.iter().filter(|about| about.rule == number);
            for (kind, operand) in quotes.chain(abouts.map(|about| (about.kind, about.operand.get()))) {
                // The others quote whichever node comes first.
                needs_tree |= kind != Quote::Number as u8 && kind != Quote::Text as u8;
                if kind == Quote::Number as u8 || kind == Quote::NodeText as u8 {
                    want(operand);
                }
            }
        }
        tables
            .screens
            .iter()
            .flat_map(|screen| [screen.holds, screen.score, screen.kind])
            .for_each(|op| want(op.get()));
        tables.exports.iter().for_each(|export| want(export.op.get()));
        needs_tree
    }
}
