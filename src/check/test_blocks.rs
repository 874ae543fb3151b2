//! The names and conditions in the root's `test` blocks.

use std::collections::BTreeSet;

use policy_runtime::{Direction, Event};

use super::checker::Checker;
use super::names::{Meaning, Space};
use super::program::{ExprId, Test, Type, Value, ValueId};
use super::suggest::not_one_of;
use crate::diagnostic::Span;
use crate::syntax::ast::{
    Argument, Binary, Expectation, Expr, ExprKind, InlineNode, ItemKind, Name, Path, Step, StepKind,
};

const NODE_KINDS: &[&str] = &["button", "text", "field", "image", "list", "group", "dialog", "window", "keyboard"];

/// Makes a path spell the name that the bundle uses.
fn respell(path: &mut Path, name: &str) {
    let span = path.span;
    path.value = name.split('.').map(|word| Name { value: word.to_owned(), span }).collect();
}

impl Checker<'_> {
    pub(super) fn check_tests(&mut self) {
        self.file = 0;
        let screens = self.program.screens.iter();
        let reportable =
            screens.flat_map(|screen| screen.kinds.iter().chain([&screen.declared.name])).cloned().collect();
        for item in &self.trees[0].1.items {
            let ItemKind::Test(test) = &item.kind else { continue };
            let mut test = Test { syntax: test.clone(), conditions: Vec::new() };
            self.check_steps(&mut test.syntax.steps, &mut test.conditions, &reportable);
            self.program.tests.push(test);
        }
    }

    fn check_steps(&mut self, steps: &mut [Step], conditions: &mut Vec<(Span, ExprId)>, reportable: &BTreeSet<String>) {
        for step in steps {
            match &mut step.kind {
                StepKind::Set { name, value } => drop(self.check_value(name, value)),
                StepKind::Task(values) => self.check_task(values),
                StepKind::Screen { nodes, .. } => self.check_nodes(nodes),
                StepKind::Action { event, argument, .. } => self.check_action(event, argument.as_ref()),
                StepKind::Expect(condition) => conditions.push((condition.span, self.condition(condition))),
                StepKind::Repeat { steps, .. } => self.check_steps(steps, conditions, reportable),
                StepKind::Judge(score) if !(0.0..=1.0).contains(&score.value) => {
                    self.complain("bad_step", score.span, "a judge's score lies between 0 and 1", "write `judge 0.7`");
                }
                _ => {}
            }
            if let Some(expectation) = &mut step.expect {
                self.check_expectation(&mut expectation.value, reportable);
            }
        }
    }

    fn check_value(&mut self, name: &mut Path, value: &Expr) -> Option<ValueId> {
        let id = self.resolve_value(name)?;
        respell(name, &self.program.values[id].declared.name);
        let value_type = self.program.values[id].value_type.clone();
        match &value.value {
            _ if value_type != Type::Time => drop(self.literal_of(value, &value_type)),
            ExprKind::Binary(Binary::Add | Binary::Subtract, time, offset) if is_now(time) => {
                self.literal_of(offset, &Type::Duration);
            }
            _ if is_now(value) => {}
            _ => drop(self.literal_of(value, &value_type)),
        }
        Some(id)
    }

    fn check_task(&mut self, values: &mut [(Path, Expr)]) {
        let mut given = BTreeSet::new();
        for (name, value) in values {
            let Some(id) = self.check_value(name, value) else { continue };
            let Value { declared, is_input, .. } = &self.program.values[id];
            if !is_input {
                let message = format!("`{}` is a setting, and a task takes inputs only", declared.name);
                self.complain("bad_step", name.span, message, "change it with a `set` step");
            } else if !given.insert(id) {
                self.complain("bad_step", name.span, format!("`{}` is given twice", declared.name), "remove one");
            }
        }
    }

    fn check_word(&mut self, word: &Name, what: &str, choices: &[&str]) {
        if !choices.contains(&word.value.as_str()) {
            self.report::<()>(not_one_of(word, what, choices));
        }
    }

    fn check_nodes(&mut self, nodes: &[InlineNode]) {
        for node in nodes {
            self.check_word(&node.kind, "a kind of node", NODE_KINDS);
            self.check_nodes(&node.children);
        }
    }

    fn check_action(&mut self, event: &Name, argument: Option<&Argument>) {
        let actions: Vec<_> = Event::ALL.iter().filter(|event| event.is_action()).map(|event| event.name()).collect();
        self.check_word(event, "an action", &actions);
        if let (Some(Event::Scroll), Some(Argument::Word(word))) = (Event::from_name(&event.value), argument) {
            self.check_word(word, "a direction", &Direction::ALL.iter().map(|it| it.name()).collect::<Vec<_>>());
        }
    }

    fn check_expectation(&mut self, expectation: &mut Expectation, reportable: &BTreeSet<String>) {
        self.effect(&expectation.effect);
        if let Some(path) = &mut expectation.by
            && let Some(Meaning::Rule(id)) = self.resolve(Space::Rules, path)
        {
            respell(path, &self.program.rules[id].declared.name);
        }
        let Some(name) = &expectation.reports else { return };
        let symbols = self.names.visible(0, Space::Values, &name.value);
        let screen = symbols.iter().find(|symbol| matches!(symbol.meaning, Meaning::Screen(_) | Meaning::Broken));
        if let Some(symbol) = screen {
            self.references.push((name.span, symbol.span));
        } else if !reportable.contains(&name.value) && !self.modules[0].incomplete && !self.has_enough_errors() {
            let choices: Vec<_> = reportable.iter().map(String::as_str).collect();
            let mut error = not_one_of(name, "a screen, or a kind of one", &choices);
            if choices.is_empty() {
                error.help = "this policy declares no `screen`; remove the `as`".to_owned();
            }
            self.report::<()>(error);
        }
    }
}

/// A test may set a time relative to its own clock, as in `now + 5m`.
fn is_now(expr: &Expr) -> bool {
    matches!(&expr.value, ExprKind::Path(path) if matches!(&path.value[..], [name] if name.value == "now"))
}
