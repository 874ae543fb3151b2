//! The state that the passes share, and their order.

use std::collections::HashMap;

use policy_runtime::{Effect, Event, Tier};

use super::imports::Module;
use super::lower::{Calls, LetBinding};
use super::names::{Meaning, Names};
use super::program::{ExprId, Program, SetId, ValueId};
use super::sources::Sources;
use super::suggest::not_one_of;
use crate::diagnostic::{Diagnostic, FileId, Files, Span};
use crate::syntax::ast::{self, ItemKind, Name};

/// Methods that return `None` have reported why, or rest on something that has.
pub(super) struct Checker<'a> {
    pub modules: &'a [Module],
    pub trees: &'a [(FileId, ast::File)],
    pub names: Names<'a>,
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    pub references: Vec<(Span, Span)>,
    /// The file whose names are in scope.
    pub file: FileId,
    pub lets: Vec<LetBinding<'a>>,
    /// The `let`s that the one being lowered turned out to need first.
    pub awaited_lets: Vec<usize>,
    pub calls: Calls<'a>,
    /// For each expression, whether it has a value for each node.
    pub per_node: Vec<bool>,
    /// How many entries all the sets hold.
    pub entry_count: usize,
    /// The first `set` of each setting.
    pub assigned: HashMap<ValueId, Span>,
    /// What files have changed in declarations, which locks may forbid.
    pub changes: Vec<Change>,
    /// Each `lock`, with the rule that it names; none for `lock all`.
    pub locks: Vec<(Span, Option<usize>)>,
    /// The expressions that messages quote, with their placeholders.
    pub quoted: Vec<(ExprId, Span)>,
}

pub(super) struct Change {
    pub kind: ChangeKind,
    pub span: Span,
    /// The file that makes it. For a pack, the files that it lies beside.
    pub authors: Vec<FileId>,
}

#[derive(Clone, Copy)]
pub(super) enum ChangeKind {
    /// A set, and a position in its entries.
    Entry(SetId, usize),
    /// A set, and a position in its includes.
    Include(SetId, usize),
    Unless(usize),
    /// A pack gives a rule its message in another language.
    Translation(usize),
    /// The new value may be above the declared one, or below it. Other texts are both.
    Setting {
        value: ValueId,
        rises: bool,
        falls: bool,
    },
}

/// How long the program's lists were, so that a trial can be undone.
pub(super) struct Mark {
    exprs: usize,
    sets: usize,
    patterns: usize,
    elements: usize,
    values: usize,
    exclusions: usize,
    entries: usize,
}

impl<'a> Checker<'a> {
    pub fn new(modules: &'a [Module], trees: &'a [(FileId, ast::File)]) -> Self {
        Self {
            modules,
            trees,
            names: Names::new(modules),
            program: Program::default(),
            diagnostics: Vec::new(),
            references: Vec::new(),
            file: 0,
            lets: Vec::new(),
            awaited_lets: Vec::new(),
            calls: Calls::default(),
            per_node: Vec::new(),
            entry_count: 0,
            assigned: HashMap::new(),
            changes: Vec::new(),
            locks: Vec::new(),
            quoted: Vec::new(),
        }
    }

    /// Packs are added to `files` as they are read.
    pub fn run(&mut self, sources: &dyn Sources, files: &mut Files) {
        let items = self.trees.iter().flat_map(|(_, tree)| &tree.items);
        let items: Vec<_> = items.map(|item| (item, self.declare(item))).collect();
        self.names.find_gained();
        self.lower_lets();
        for (item, meaning) in items {
            self.file = item.span.file;
            self.define(item, meaning);
        }
        self.apply_packs(sources, files);
        self.check_includes();
        self.settle_policy();
        self.settle_host_names();
        self.check_tests();
        self.finish_calls();
        self.check_flow();
        if self.diagnostics.is_empty() {
            self.enforce_locks();
        }
    }

    fn define(&mut self, item: &'a ast::Item, meaning: Option<Meaning>) {
        match (&item.kind, meaning) {
            (ItemKind::Set(set), Some(Meaning::Set(id))) => self.add_entries(id, &set.entries),
            (ItemKind::Element { body, .. }, Some(Meaning::Element(id))) => self.define_element(id, body),
            (ItemKind::Screen { body, .. }, Some(Meaning::Screen(id))) => self.define_screen(id, body),
            (ItemKind::Counter { when, sum, scope, .. }, Some(Meaning::Tally(id))) => {
                sum.iter().for_each(|sum| self.define_sum(id, sum));
                self.define_tally(id, when.as_ref(), scope.as_ref());
            }
            (ItemKind::Timer { condition, scope, .. }, Some(Meaning::Tally(id))) => {
                self.define_tally(id, Some(condition), scope.as_ref());
            }
            (ItemKind::Remember { pattern, nodes, when, .. }, Some(Meaning::Memory(id))) => {
                self.define_memory(id, pattern, nodes, when.as_ref());
            }
            (ItemKind::Rule(rule), Some(Meaning::Rule(id))) => self.define_rule(id, rule),
            (ItemKind::Extend { name, entries, unless }, _) => self.extend(name, entries, unless),
            (ItemKind::Assign { name, value }, _) => self.assign(name, value),
            (ItemKind::Lock(path), _) => self.lock(path),
            _ => {}
        }
    }

    pub fn mark(&self) -> Mark {
        let Program { exprs, sets, patterns, elements, values, exclusions, .. } = &self.program;
        Mark {
            exprs: exprs.len(),
            sets: sets.len(),
            patterns: patterns.len(),
            elements: elements.len(),
            values: values.len(),
            exclusions: exclusions.len(),
            entries: self.entry_count,
        }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.program.exprs.truncate(mark.exprs);
        self.per_node.truncate(mark.exprs);
        self.program.sets.truncate(mark.sets);
        self.program.patterns.truncate(mark.patterns);
        self.program.elements.truncate(mark.elements);
        self.program.values.truncate(mark.values);
        self.program.exclusions.truncate(mark.exclusions);
        self.entry_count = mark.entries;
    }

    pub fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        if !self.has_enough_errors() {
            self.diagnostics.push(self.calls.trace(diagnostic));
        }
        None
    }

    pub fn error<T>(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: &str) -> Option<T> {
        self.report(Diagnostic::error(code, span, message, help))
    }

    /// Reports an error that checking can go on from.
    pub fn complain(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: &str) {
        self.error::<()>(code, span, message, help);
    }

    pub fn has_enough_errors(&self) -> bool {
        self.diagnostics.len() > super::MAX_ERRORS
    }

    pub fn record_change(&mut self, kind: ChangeKind, span: Span) {
        self.changes.push(Change { kind, span, authors: vec![self.file] });
    }

    /// The choice that a word names. `what` is a noun with its article.
    pub fn one_of<T: Copy>(&mut self, name: &Name, what: &str, choices: &[(&str, T)]) -> Option<T> {
        match choices.iter().find(|(word, _)| *word == name.value) {
            Some((_, choice)) => Some(*choice),
            None => self.report(not_one_of(name, what, &choices.iter().map(|(word, _)| *word).collect::<Vec<_>>())),
        }
    }

    pub fn tier(&mut self, name: Option<&Name>) -> Tier {
        let tiers: Vec<_> = Tier::ALL.iter().map(|&tier| (tier.name(), tier)).collect();
        // A misspelt tier is still a tier, so that `risk` does not complain about it again.
        name.map_or(Tier::None, |name| self.one_of(name, "a tier", &tiers).unwrap_or(Tier::Low))
    }

    pub fn effect(&mut self, name: &Name) -> Option<Effect> {
        self.one_of(name, "an effect", &Effect::ALL.iter().map(|&effect| (effect.name(), effect)).collect::<Vec<_>>())
    }

    /// Sorted, with `action` spelled out.
    pub fn events(&mut self, names: &[Name]) -> Vec<Event> {
        let choices: Vec<_> =
            Event::ALL.iter().map(|&event| (event.name(), Some(event))).chain([("action", None)]).collect();
        let mut events = Vec::new();
        for name in names {
            match self.one_of(name, "an event", &choices) {
                Some(Some(event)) => events.push(event),
                _ => events.extend(Event::ALL.iter().filter(|event| event.is_action())),
            }
        }
        events.sort();
        events.dedup();
        events
    }
}
