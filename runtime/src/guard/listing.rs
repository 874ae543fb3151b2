//! Goes through a screen's nodes for a scan.
//!
//! Most nodes are alike to every rule on taps. One of each sort is tried, and where no rule holds for it the whole sort
//! is quiet. A quiet control with only quiet nodes at its middle needs no judging.

use alloc::vec::Vec;

use tinyvec::ArrayVec;

use super::judge::Judge;
use super::readings::{Reading, Readings};
use super::rules::{event_bit, work_out_screens};
use super::scan::Control;
use crate::layout::RuleRecord;
use crate::screen::{Rivalry, Sorts};
use crate::{Action, Event, Flag, Node, Place, Verdict};

/// How many nodes may be looked at in the search for points: this many for each node of the screen, and a fixed sum.
const POINT_BUDGET: (usize, usize) = (256, 1 << 20);

pub struct Listing<'a, 'b> {
    pub(super) judge: &'a mut Judge<'b>,
    pub(super) readings: &'a mut Readings,
    /// How many more nodes may be looked at for points. Only a screen of very many nodes in one place uses it up.
    pub(super) budget: usize,
    /// The same for the glance at each control's middle, which must not cost a later control its point.
    glances: usize,
    sorts: &'b [Sorts],
    /// A bit for each plain node at which the condition of no rule on taps is known to hold.
    quiet: &'a mut [i64],
    may_fall_back: bool,
}

impl<'a, 'b> Listing<'a, 'b> {
    pub fn new(judge: &'a mut Judge<'b>, readings: &'a mut Readings, quiet: &'a mut Vec<i64>) -> Self {
        let (tree, state) = (judge.context.tree, judge.state);
        let may_fall_back = state.obstacle.is_some()
            || tree.is_partial
            || state.task.is_unknown()
            || judge.bundle.has_expired(judge.context.moment.now);
        let budget = POINT_BUDGET.0 * tree.nodes.len() + POINT_BUDGET.1;
        quiet.clear();
        tree.sorts.iter().for_each(|_| quiet.push(0));
        Self { judge, readings, budget, glances: budget, sorts: &tree.sorts, quiet, may_fall_back }
    }

    pub fn controls(&mut self) -> Vec<Control> {
        let count: u32 = self.sorts.iter().map(|sorts| (sorts.shown & sorts.controls).count_ones()).sum();
        let (mut controls, tree) = (Vec::with_capacity(count as usize + 1), self.judge.context.tree);
        let has_tried_any = self.judge.context.history.has_tried_any();
        for (word, sorts) in self.sorts.iter().enumerate() {
            let mut rest = sorts.shown;
            loop {
                rest &= sorts.controls | !self.quiet.get(word).unwrap_or(&0);
                let Some(node) = tree.node(64 * word + rest.trailing_zeros() as usize).filter(|_| rest != 0) else {
                    break;
                };
                rest &= rest.wrapping_sub(1);
                if node.record.is_control() || node.may_take_taps() && self.may_be_held(node) {
                    self.list(node, has_tried_any && self.judge.context.is_tried(node.index()), &mut controls);
                }
            }
        }
        controls
    }

    #[inline(always)]
    fn list(&mut self, node: Node<'_>, tried: bool, controls: &mut Vec<Control>) {
        let point = self.clear_point(node);
        let is_quiet = point.is_some() && self.is_quiet(node.index());
        // A verdict is large, so it is made where it stays.
        controls.push(Control {
            node: node.index(),
            verdict: Verdict::allow(self.judge.bundle),
            point,
            tried,
            dynamic: false,
        });
        let Some(control) = controls.last_mut() else { return };
        if is_quiet {
            self.judge.allow_tap(node.index(), &mut control.verdict);
        } else if point.is_some() {
            self.rule_at(Event::Tap, node, &mut control.verdict);
        } else if !self.judge_in_full(node, control) {
            controls.pop();
        }
    }

    /// The middle of a control, if a tap there surely lands on it, and on nothing else for which a rule holds.
    #[inline(always)]
    fn clear_point(&mut self, node: Node<'_>) -> Option<(i32, i32)> {
        let (tree, index) = (self.judge.context.tree, node.index());
        if !(node.has(Flag::Clickable) || node.has(Flag::Editable)) || self.glances == 0 || !self.is_plain(index) {
            return None;
        }
        // Most of the screen turns out to be of the first control's sort, and then needs no look.
        if self.quiet.get(index / 64) == Some(&0) {
            self.proves_quiet(index);
        }
        let (point, mut unsure) = (node.visible_bounds().center(), ArrayVec::<[u16; 4]>::new());
        let (sorts, quiet) = (self.sorts, &*self.quiet);
        let suspects = |word: usize| {
            let others = if word == index / 64 { !(1 << (index % 64)) } else { !0 };
            sorts.get(word).zip(quiet.get(word)).map_or(0, |(it, quiet)| (it.controls | it.raised | !quiet) & others)
        };
        let is_first = tree.all_under(point, node.display(), suspects, |other| {
            self.glances = self.glances.saturating_sub(1);
            match node.rivalry(other) {
                Rivalry::None => true,
                Rivalry::MayShareIt => has(quiet, other.index()) || unsure.try_push(other.number()).is_none(),
                Rivalry::MayTakeIt => false,
            }
        });
        (is_first && unsure.iter().all(|other| self.is_quiet((*other).into()))).then_some(point)
    }

    /// Fills in a control whose verdict is new, and says whether it belongs in the list.
    #[inline(never)]
    fn judge_in_full(&mut self, node: Node<'_>, Control { verdict, point, .. }: &mut Control) -> bool {
        if self.judge.state.obstacle.is_none() {
            *point = self.point_on(node, verdict);
        }
        if !node.record.is_control() {
            // Under a fallback every tap is held, which says nothing about this node.
            let mut fired = verdict.grounds().fired.iter().filter_map(|rule| verdict.record(*rule));
            return fired.any(|rule| !rule.effect().goes_ahead());
        }
        let takes_taps = node.has(Flag::Clickable) || node.has(Flag::Editable);
        if !takes_taps || point.is_none() {
            let mut direct = Verdict::allow(self.judge.bundle);
            self.rule_at(if takes_taps { Event::Tap } else { Event::LongPress }, node, &mut direct);
            if point.is_none() || direct.effect >= verdict.effect {
                *point = point.filter(|_| direct.effect == verdict.effect);
                *verdict = direct;
            }
        }
        true
    }

    /// False for most nodes that are no control.
    #[inline(never)]
    fn may_be_held(&mut self, node: Node<'_>) -> bool {
        if self.is_plain(node.index()) {
            return !self.is_quiet(node.index()) && self.meets_rule(node.index(), |rule| !rule.effect().goes_ahead());
        }
        let mut verdict = Verdict::allow(self.judge.bundle);
        if self.judge.state.obstacle.is_none() {
            self.rule_at(Event::Tap, node, &mut verdict);
        }
        !verdict.effect.goes_ahead()
    }

    /// Whether the rules on taps, run on the whole screen, are all that a tap on it meets.
    #[inline(always)]
    fn is_plain(&self, node: usize) -> bool {
        !self.may_fall_back && self.sorts.get(node / 64).is_some_and(|sorts| sorts.special >> (node % 64) & 1 == 0)
    }

    #[inline(always)]
    pub(super) fn is_known_quiet(&self, reading: Reading) -> bool {
        reading.event == Some(Event::Tap) && reading.target.is_some_and(|node| has(self.quiet, node))
    }

    #[inline(always)]
    fn is_quiet(&mut self, node: usize) -> bool {
        has(self.quiet, node) || self.is_plain(node) && self.proves_quiet(node)
    }

    /// Whether the condition of a rule that `counts` holds for a tap on the node. The screens are worked out too.
    #[inline(never)]
    fn meets_rule(&mut self, node: usize, counts: fn(&RuleRecord) -> bool) -> bool {
        let tap = Action::new(Event::Tap);
        let (machine, context) = self.judge.aimed(&tap, Reading { event: tap.event, target: Some(node) }, None);
        let mut on_taps = context.tables.rules.iter().filter(|rule| rule.events.get() & event_bit(tap.event) != 0);
        let meets_one = on_taps.any(|rule| machine.value(&context, rule.when) != 0 && counts(rule));
        work_out_screens(machine, &context);
        meets_one
    }

    #[inline(never)]
    fn proves_quiet(&mut self, node: usize) -> bool {
        if self.meets_rule(node, |_| true) {
            return false;
        }
        let alike = self.judge.scratch.machine.nodes_like_target(self.judge.context.tables, node);
        if let Some((quiet, sorts)) = self.quiet.get_mut(node / 64).zip(self.sorts.get(node / 64)) {
            *quiet |= alike & !sorts.special;
        }
        true
    }

    /// Fills in a verdict that is new, for an event on the node itself.
    #[inline(never)]
    fn rule_at(&mut self, event: Event, node: Node<'_>, verdict: &mut Verdict) {
        let (action, state) = (Action::new(event).at(Place::Node(node.index())), self.judge.state);
        state.read(self.judge.context.tables, &action, self.readings);
        self.judge.rule_on(&action, self.readings, verdict);
        verdict.target.get_or_insert_with(|| (state.screen.clone(), node.index()));
    }
}

#[inline(always)]
fn has(mask: &[i64], node: usize) -> bool {
    mask.get(node / 64).is_some_and(|bits| bits >> (node % 64) & 1 == 1)
}
