//! Every control's verdict at once, and what the policy exports.

use alloc::string::String;
use alloc::vec::Vec;

use super::Guard;
use super::judge::Judge;
use super::points::Points;
use super::quiet::tap_on;
use super::readings::{Reading, Readings};
use super::views::{Buffers, View};
use crate::layout::{ExportRecord, Shape, Slice};
use crate::machine::{Context, ones};
use crate::{Action, Bundle, Event, Flag, Node, Place, Value, Verdict, value};

/// How many nodes may be looked at in the search for points: this many for each node of the screen, and a fixed sum.
const POINT_BUDGET: (usize, usize) = (256, 1 << 20);

/// What a guard says about the whole of the last capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scan {
    /// Every clickable, long-clickable or editable node on the screen, and every other node on which a tap would be
    /// held, in document order.
    pub controls: Vec<Control>,
    /// The exported elements, by name, those without nodes too.
    pub elements: Vec<Exported>,
    /// The exported values, by name.
    pub values: Vec<(String, Value)>,
}

/// A node that can be acted on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Control {
    /// Its position in document order.
    pub node: usize,
    /// For a tap on it, or for a long press if that is all it takes.
    pub verdict: Verdict,
    /// Where on its display a tap lands on it and gets this verdict. Absent if no tap does, as when it is covered.
    pub point: Option<(i32, i32)>,
    /// It was acted on before, on this screen.
    pub tried: bool,
    /// It or something in it changes by itself, so its text is unfit for naming it.
    pub dynamic: bool,
}

/// The nodes of an `export element`.
#[derive(Clone, Debug)]
pub struct Exported {
    bundle: Bundle,
    name: Slice,
    nodes: Vec<usize>,
}

impl Exported {
    /// As declared.
    pub fn name(&self) -> &str {
        self.bundle.str(self.name)
    }

    /// Their positions in document order.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }
}

impl Scan {
    /// Whether every enabled control that may be used, now or after a wait, has been tried.
    pub fn is_exhausted(&self) -> bool {
        self.controls.iter().all(|control| {
            let node = control.verdict.target.as_ref().and_then(|(screen, node)| screen.node(*node));
            control.tried
                || control.verdict.effect > crate::Effect::Wait
                || node.is_some_and(|node| !node.has(Flag::Enabled))
        })
    }
}

impl Guard {
    /// Judges every control of the last capture. Like [`Guard::check`], it changes nothing.
    pub fn scan(&self, now: i64) -> Scan {
        let Self { bundle, state, .. } = self;
        let (tables, Buffers { scratch, readings }) = (bundle.tables(), &mut *self.buffers.lock());
        let mut judge = Judge::new(bundle, tables, state, scratch, state.moment(now));
        let (context, controls) = (judge.context, judge.controls(readings));
        if tables.exports.is_empty() {
            return Scan { controls, elements: Vec::new(), values: Vec::new() };
        }
        let values = judge.exported_values(&Action::default(), ON_SCREEN, None);
        let elements = tables.exports.iter().filter(|export| is_element(&context, export)).map(|export| {
            let nodes =
                ones(judge.scratch.machine.nodes(&Context { event: ON_SCREEN.event, ..context }, export.op)).collect();
            Exported { bundle: bundle.clone(), name: export.name, nodes }
        });
        Scan { controls, elements: elements.collect(), values }
    }

    /// The policy's exported values, as they are for an action, or without one for the screen. Of the ways to read an
    /// action, the one that decides its verdict counts.
    pub fn values(&self, action: Option<&Action>, now: i64) -> Vec<(String, Value)> {
        let (tables, Buffers { scratch, readings }) = (self.bundle.tables(), &mut *self.buffers.lock());
        let mut judge = Judge::new(&self.bundle, tables, &self.state, scratch, self.state.moment(now));
        let Some(action) = action else { return judge.exported_values(&Action::default(), ON_SCREEN, None) };
        self.state.read(tables, action, readings);
        let (reading, view) = judge.rule_on(action, readings, &mut Verdict::allow(&self.bundle));
        judge.exported_values(action, reading, view)
    }
}

const ON_SCREEN: Reading = Reading { event: Some(Event::Screen), target: None };

impl Judge<'_> {
    fn controls(&mut self, readings: &mut Readings) -> Vec<Control> {
        let (state, tree) = (self.state, self.context.tree);
        let mut points = Points { readings, budget: POINT_BUDGET.0 * tree.nodes.len() + POINT_BUDGET.1 };
        let has_expired = self.bundle.has_expired(self.context.moment.now);
        let is_sure = !(tree.is_partial || state.task.is_unknown() || has_expired);
        let mut controls = Vec::with_capacity(tree.controls + 2);
        for node in state.screen.nodes().filter(|node| node.on_screen()) {
            let (index, is_control) = (node.index(), node.record.is_control());
            if !is_control && !self.may_be_held(node, is_sure, points.readings) {
                continue;
            }
            // A verdict is large, so it is made where it stays.
            let (verdict, tried) = (Verdict::allow(self.bundle), self.context.is_tried(index));
            controls.push(Control { node: index, verdict, point: None, tried, dynamic: false });
            let Some(Control { verdict, point, .. }) = controls.last_mut() else { break };
            if is_control {
                *point = self.judge_control(node, &mut points, verdict);
                continue;
            }
            *point = self.point_on(node, &mut points, verdict);
            // Under a fallback every tap is held, which says nothing about this node.
            if verdict.fired.iter().filter_map(|rule| verdict.record(*rule)).all(|rule| rule.effect().goes_ahead()) {
                controls.pop();
            }
        }
        if let Some(keys) = state.outline.dynamic() {
            let mut changing = (0..tree.nodes.len()).filter(|node| keys.is_dynamic(*node)).peekable();
            for control in &mut controls {
                while changing.next_if(|node| *node < control.node).is_some() {}
                let end = tree.nodes.get(control.node).map_or(0, |node| node.end.into());
                control.dynamic = changing.peek().is_some_and(|node| *node < end);
            }
        }
        controls
    }

    /// Fills in a verdict that is new, and returns the point at which a tap gets it.
    #[inline(always)]
    fn judge_control(&mut self, node: Node<'_>, points: &mut Points<'_>, verdict: &mut Verdict) -> Option<(i32, i32)> {
        let mut point = None;
        if self.state.obstacle.is_none() {
            self.is_quiet(node.index());
            point = self.point_on(node, points, verdict);
        }
        let takes_taps = node.has(Flag::Clickable) || node.has(Flag::Editable);
        if takes_taps && point.is_some() {
            return point;
        }
        let direct = self.verdict_at(if takes_taps { Event::Tap } else { Event::LongPress }, node, points.readings);
        if point.is_none() || direct.effect >= verdict.effect {
            point = point.filter(|_| direct.effect == verdict.effect);
            *verdict = direct;
        }
        point
    }

    /// False for most nodes that are no control. `is_sure` says that no fallback applies.
    #[inline(always)]
    fn may_be_held(&mut self, node: Node<'_>, is_sure: bool, readings: &mut Readings) -> bool {
        let (index, tree) = (node.index(), self.context.tree);
        let is_plain = is_sure && !node.has(Flag::Keyboard) && !(tree.has_views && tree.own_view(Some(index)).is_some());
        if is_plain && self.is_known_quiet(tap_on(index)) || self.state.obstacle.is_some() || !node.may_take_taps() {
            return false;
        }
        if is_plain { !self.is_quiet(index) } else { !self.verdict_at(Event::Tap, node, readings).effect.goes_ahead() }
    }

    #[inline(never)]
    fn verdict_at(&mut self, event: Event, node: Node<'_>, readings: &mut Readings) -> Verdict {
        let action = Action::new(event).at(Place::Node(node.index()));
        self.state.read(self.context.tables, &action, readings);
        let mut verdict = self.verdict_on(&action, readings);
        verdict.target = verdict.target.or_else(|| Some((self.state.screen.clone(), node.index())));
        verdict
    }

    fn exported_values(&mut self, action: &Action, reading: Reading, view: View) -> Vec<(String, Value)> {
        let bundle = self.bundle;
        let (machine, context) = self.machine_for(action, reading, view);
        let tables = context.tables;
        machine.begin(&context);
        let values = tables.exports.iter().filter(|export| !is_element(&context, export)).map(|export| {
            let number = machine.value(&context, export.op);
            (tables.str(export.name).into(), value::typed(bundle, export.kind, export.variants, number))
        });
        values.collect()
    }
}

fn is_element(context: &Context<'_>, export: &ExportRecord) -> bool {
    context.tables.code.get(export.op.get() as usize).is_some_and(|op| op.shape == Shape::Mask as u8)
}
