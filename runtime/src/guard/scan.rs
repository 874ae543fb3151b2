//! Every control's verdict at once, and what the policy exports.

use alloc::string::String;
use alloc::vec::Vec;

use super::judge::Inquiry;
use super::{Guard, Scratch};
use crate::bundle::PlanUse;
use crate::layout::{ExportRecord, Shape, Slice};
use crate::machine::{Context, Machine, ones};
use crate::{Action, Bundle, Event, Flag, Value, Verdict, value};

/// What a guard says about the whole of the last capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scan {
    /// Every clickable, long-clickable or editable node on the screen, in document order.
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
        let (tables, machine) = (&bundle.tables(), &mut self.scratch.lock().machine);
        let context = state.context(tables, state.moment(now));
        let inquiry = Inquiry { bundle, state, action: &Action::default(), blind: state.obstacle.is_some() };
        machine.match_action(&context);

        let nodes = || context.tree.shown().filter(|(_, node)| node.is_control());
        let mut controls = Vec::with_capacity(nodes().count());
        let (mut prepared, mut next_dynamic) = (None, None);
        for (node, record) in nodes() {
            let takes_taps = record.has(Flag::Clickable) || record.has(Flag::Editable);
            let event = Some(if takes_taps { Event::Tap } else { Event::LongPress });
            let (context, plan) =
                (Context { event, target: Some(node), ..context }, tables.plan(PlanUse::Rules, event));
            if core::mem::replace(&mut prepared, event) != event {
                machine.run(&context, plan.moment);
            }
            machine.run(&context, plan.target);
            let mut verdict = Verdict::allow(bundle);
            inquiry.decide(machine, &context, &mut verdict);
            inquiry.conclude(machine, &context, state.obstacle, &mut verdict);
            if state.outline.has_dynamic() && next_dynamic.is_none_or(|next| next < node) {
                let later = (node..context.tree.nodes.len()).find(|node| state.outline.is_dynamic(*node));
                next_dynamic = Some(later.unwrap_or(usize::MAX));
            }
            let dynamic = next_dynamic.is_some_and(|next| next < record.end.into());
            controls.push(Control { node, verdict, tried: context.is_tried(node), dynamic });
        }

        let values = self.exported_values(machine, &Context { event: Some(Event::Screen), ..context });
        let elements = tables.exports.iter().filter(|export| is_element(&context, export)).map(|export| {
            let nodes = ones(machine.registers.mask(export.op.get() as usize)).collect();
            Exported { bundle: bundle.clone(), name: export.name, nodes }
        });
        Scan { controls, elements: elements.collect(), values }
    }

    /// The policy's exported values, as they are for an action, or without one for the screen.
    pub fn values(&self, action: Option<&Action>, now: i64) -> Vec<(String, Value)> {
        let (state, tables, moment) = (&self.state, &self.bundle.tables(), self.state.moment(now));
        let scratch = &mut *self.scratch.lock();
        let target =
            action.and_then(|action| Some(state.judge(&self.bundle, tables, scratch, action, moment).target?.1));
        let Scratch { machine, typed } = scratch;
        let context = match action {
            Some(action) => state.action_context(tables, action, target, moment, typed),
            None => Context { event: Some(Event::Screen), ..state.context(tables, moment) },
        };
        machine.match_action(&context);
        self.exported_values(machine, &context)
    }

    fn exported_values(&self, machine: &mut Machine, context: &Context<'_>) -> Vec<(String, Value)> {
        let tables = context.tables;
        machine.run_plan(context, tables.export_plan());
        let values = tables.exports.iter().filter(|export| !is_element(context, export)).map(|export| {
            let number = machine.registers.get(export.op.get() as usize);
            (tables.str(export.name).into(), value::typed(&self.bundle, export.kind, export.variants, number))
        });
        values.collect()
    }
}

fn is_element(context: &Context<'_>, export: &ExportRecord) -> bool {
    context.tables.code.get(export.op.get() as usize).is_some_and(|op| op.shape == Shape::Mask as u8)
}
