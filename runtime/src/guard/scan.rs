//! Every control's verdict at once, and what the policy exports.

use alloc::string::String;
use alloc::vec::Vec;

use super::Guard;
use super::judge::Judge;
use super::readings::Reading;
use super::rules::event_bit;
use super::views::View;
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
        let (tables, scratch) = (&bundle.tables(), &mut *self.scratch.lock());
        let mut judge = Judge::new(bundle, tables, state, scratch, state.moment(now));
        let (context, count) = (judge.context, state.screen.nodes().len());
        let mut budget = POINT_BUDGET.0 * count + POINT_BUDGET.1;

        let mut controls = Vec::with_capacity(context.tree.shown().filter(|(_, node)| node.is_control()).count());
        let mut next_dynamic = None;
        for node in state.screen.nodes().filter(|node| node.on_screen()) {
            let Some((verdict, point)) = judge.listing(node, &mut budget) else { continue };
            if state.outline.has_dynamic() && next_dynamic.is_none_or(|next| next < node.index()) {
                let later = (node.index()..count).find(|node| state.outline.is_dynamic(*node));
                next_dynamic = Some(later.unwrap_or(usize::MAX));
            }
            let dynamic = next_dynamic.is_some_and(|next| next < node.record.end.into());
            controls.push(Control {
                node: node.index(),
                verdict,
                point,
                tried: context.is_tried(node.index()),
                dynamic,
            });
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
        let (tables, scratch) = (&self.bundle.tables(), &mut *self.scratch.lock());
        let mut judge = Judge::new(&self.bundle, tables, &self.state, scratch, self.state.moment(now));
        let Some(action) = action else { return judge.exported_values(&Action::default(), ON_SCREEN, None) };
        let ruling = judge.rule_on(action, &self.state.readings(tables, action));
        judge.exported_values(action, ruling.reading, ruling.view)
    }
}

const ON_SCREEN: Reading = Reading { event: Some(Event::Screen), target: None };

impl Judge<'_> {
    /// The verdict and the point that a scan gives for a node, if it lists the node.
    fn listing(&mut self, node: Node<'_>, budget: &mut usize) -> Option<(Verdict, Option<(i32, i32)>)> {
        if !node.record.is_control() {
            let may_be_held = self.state.obstacle.is_none()
                && node.may_take_taps()
                && self.may_be_held(node)
                && !self.verdict_on(Event::Tap, node).effect.goes_ahead();
            let (point, verdict) = may_be_held.then(|| self.point_on(node, budget))??;
            // Under a fallback every tap is held, which says nothing about this node.
            let is_held =
                verdict.fired.iter().filter_map(|rule| verdict.record(*rule)).any(|it| !it.effect().goes_ahead());
            return is_held.then_some((verdict, Some(point)));
        }
        let tap = if self.state.obstacle.is_none() { self.point_on(node, budget) } else { None };
        let takes_taps = node.has(Flag::Clickable) || node.has(Flag::Editable);
        let long_press = (!takes_taps).then(|| self.verdict_on(Event::LongPress, node));
        Some(match (tap, long_press) {
            (Some((point, tap)), Some(long_press)) if tap.effect == long_press.effect => (long_press, Some(point)),
            (Some((point, tap)), long_press) if long_press.as_ref().is_none_or(|it| it.effect < tap.effect) => {
                (tap, Some(point))
            }
            (_, long_press) => (long_press.unwrap_or_else(|| self.verdict_on(Event::Tap, node)), None),
        })
    }

    /// False for most nodes, on which no rule fires. That is quicker to find out than a verdict.
    fn may_be_held(&mut self, node: Node<'_>) -> bool {
        let Self { state, context: Context { tree, .. }, .. } = *self;
        let is_plain = !node.has(Flag::Keyboard) && tree.own_view(Some(node.index())).is_none();
        let may_fall_back = tree.is_partial || state.task.is_unknown() || self.bundle.expires().is_some();
        if !is_plain || may_fall_back {
            return true;
        }
        let tap = Action::new(Event::Tap);
        let (machine, context) = self.aimed(&tap, Reading { event: tap.event, target: Some(node.index()) }, None);
        let mut on_taps = context.tables.rules.iter().filter(|rule| rule.events.get() & event_bit(tap.event) != 0);
        on_taps.any(|rule| machine.value(&context, rule.when) != 0)
    }

    fn verdict_on(&mut self, event: Event, node: Node<'_>) -> Verdict {
        let action = Action::new(event).at(Place::Node(node.index()));
        let mut verdict = self.rule_on(&action, &self.state.readings(self.context.tables, &action)).verdict;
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
