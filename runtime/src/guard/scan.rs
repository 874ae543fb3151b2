//! Every control's verdict at once, and what the policy exports.

use alloc::string::String;
use alloc::vec::Vec;

use super::Guard;
use super::judge::Judge;
use super::listing::Listing;
use super::readings::Reading;
use super::views::{Buffers, View};
use crate::layout::{ExportRecord, Shape, Slice};
use crate::machine::{Context, ones};
use crate::outline::Dynamic;
use crate::screen::Tree;
use crate::{Action, Bundle, Event, Flag, Value, Verdict, value};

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
        let (tables, Buffers { scratch, readings, quiet, .. }) = (bundle.tables(), &mut *self.buffers.lock());
        let mut judge = Judge::new(bundle, tables, state, scratch, state.moment(now));
        let mut controls = Listing::new(&mut judge, readings, quiet).controls();
        if !state.outline.dynamic.is_empty() {
            mark_dynamic(&mut controls, &state.outline.dynamic, &state.screen.0);
        }
        if tables.exports.is_empty() {
            return Scan { controls, elements: Vec::new(), values: Vec::new() };
        }
        let (context, values) = (judge.context, judge.exported_values(&Action::default(), ON_SCREEN, None));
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
        let (tables, Buffers { scratch, readings, .. }) = (self.bundle.tables(), &mut *self.buffers.lock());
        let mut judge = Judge::new(&self.bundle, tables, &self.state, scratch, self.state.moment(now));
        let Some(action) = action else { return judge.exported_values(&Action::default(), ON_SCREEN, None) };
        self.state.read(tables, action, readings);
        let (reading, view) = judge.rule_on(action, readings, &mut Verdict::allow(&self.bundle));
        judge.exported_values(action, reading, view)
    }
}

const ON_SCREEN: Reading = Reading { event: Some(Event::Screen), target: None };

impl Judge<'_> {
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

fn mark_dynamic(controls: &mut [Control], dynamic: &Dynamic, tree: &Tree) {
    let mut changing = (0..tree.nodes.len()).filter(|node| dynamic.has(*node)).peekable();
    for control in controls {
        while changing.next_if(|node| *node < control.node).is_some() {}
        let end = tree.nodes.get(control.node).map_or(0, |node| node.end.into());
        control.dynamic = changing.peek().is_some_and(|node| *node < end);
    }
}

fn is_element(context: &Context<'_>, export: &ExportRecord) -> bool {
    context.tables.code.get(export.op.get() as usize).is_some_and(|op| op.shape == Shape::Mask as u8)
}
