//! Gives every declaration its place in the program, and fills in elements, screens, tallies and memories.

use policy_runtime::Effect;

use super::checker::Checker;
use super::lower::{LetBinding, Term};
use super::names::{Meaning, Space};
use super::program::*;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, ItemKind, Name, ScreenBody, Spanned};

/// A score then never saturates, so it does not depend on the order of its signals.
const MAX_WEIGHT: u64 = 1_000_000;

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl<'a> Checker<'a> {
    /// Records all that other declarations need to know of this one. Bodies come later, in any order.
    pub(super) fn declare(&mut self, item: &'a ast::Item) -> Option<Meaning> {
        let declared = |name: &Name| Declared { name: name.value.clone(), doc: item.doc.clone(), span: name.span };
        let (name, meaning) = match &item.kind {
            ItemKind::Set(set) => (&set.name, Meaning::Set(self.declare_set(declared(&set.name), set))),
            ItemKind::Pattern { name, regex, check } => {
                (name, Meaning::Pattern(self.declare_pattern(declared(name), regex, check.as_ref())))
            }
            ItemKind::Element { name, parameters, body, .. } | ItemKind::Let { name, parameters, value: body, .. }
                if !parameters.is_empty() =>
            {
                let is_element = matches!(item.kind, ItemKind::Element { .. });
                (name, Meaning::Template(self.declare_template(declared(name), is_element, parameters, body)))
            }
            ItemKind::Element { export, name, tier, .. } => {
                let tier = self.tier(tier.as_ref());
                let element = Element { declared: declared(name), tier, export: *export, condition: 0 };
                (name, Meaning::Element(push(&mut self.program.elements, element)))
            }
            ItemKind::Screen { name, body } => {
                let screen = Screen { declared: declared(name), needs: 1, signals: Vec::new(), kinds: kinds(body) };
                (name, Meaning::Screen(push(&mut self.program.screens, screen)))
            }
            ItemKind::Let { export, name, value, .. } => {
                (name, Meaning::Let(push(&mut self.lets, LetBinding::new(declared(name), *export, value))))
            }
            ItemKind::Counter { name, events, sum, .. } => {
                (name, self.declare_tally(declared(name), events, sum.is_some()))
            }
            ItemKind::Timer { name, .. } => (name, self.declare_tally(declared(name), &[], false)),
            ItemKind::Remember { name, .. } => {
                let memory = Memory { declared: declared(name), pattern: 0, nodes: 0, when: None };
                (name, Meaning::Memory(push(&mut self.program.memories, memory)))
            }
            ItemKind::Value { is_input, name, type_name, default, offer } => {
                let value = self.declare_value(declared(name), *is_input, type_name.as_ref(), default);
                if let (Some(value), Some(ends)) = (value, offer) {
                    self.program.values[value].offer = self.offered_range(value, ends);
                }
                (name, value.map_or(Meaning::Broken, Meaning::Value))
            }
            ItemKind::Rule(rule) => (&rule.name, Meaning::Rule(self.declare_rule(declared(&rule.name), rule))),
            ItemKind::Broken { name: Some(name) } => {
                // It may have been of either space, and a clash with it is not worth a second error.
                self.names.declare(Space::Values, name, Meaning::Broken).ok();
                self.names.declare(Space::Rules, name, Meaning::Broken).ok();
                return None;
            }
            _ => return None,
        };
        let space = if matches!(meaning, Meaning::Rule(_)) { Space::Rules } else { Space::Values };
        if let Err(earlier) = self.names.declare(space, name, meaning)
            && earlier.meaning != Meaning::Broken
        {
            let message = format!("`{}` is declared twice in this file", name.value);
            let error = Diagnostic::error("duplicate_name", name.span, message, "rename or remove one of them");
            self.report::<()>(error.with_note(earlier.span, "first declared here"));
        }
        Some(meaning)
    }

    fn declare_tally(&mut self, declared: Declared, events: &[Name], adds_up: bool) -> Meaning {
        let tally = Tally {
            declared,
            events: self.events(events),
            condition: None,
            sum: adds_up.then_some(0),
            scope: Scope::Run,
        };
        Meaning::Tally(push(&mut self.program.tallies, tally))
    }

    pub(super) fn define_element(&mut self, id: ElementId, body: &ast::Expr) {
        let condition = self.typed(body, &Type::Bool);
        self.program.elements[id].condition = self.or_false(condition, body.span);
    }

    pub(super) fn define_screen(&mut self, id: ScreenId, body: &ScreenBody) {
        match body {
            ScreenBody::Condition(body) => {
                let signal = Signal { weight: 1, condition: self.condition(body), kind: None, span: body.span };
                self.program.screens[id].signals.push(signal);
            }
            ScreenBody::Weighted { needs, signals } => {
                self.program.screens[id].needs = needs.value;
                for signal in signals {
                    if let Some(kind) = signal.kind.as_ref().filter(|kind| kind.value == "none") {
                        let help = "`none` is the kind when no signal gives one; leave out `as none`";
                        self.complain("reserved_name", kind.span, "a kind cannot be called `none`", help);
                    }
                    if signal.weight.value.unsigned_abs() > MAX_WEIGHT {
                        let message = "this weight is past the limit of 1,000,000 either way";
                        self.complain("limit", signal.weight.span, message, "scale the weights and `needs` down");
                    }
                    let condition = self.condition(&signal.condition);
                    let screen = &mut self.program.screens[id];
                    let kind = signal.kind.as_ref().and_then(|kind| screen.kinds.binary_search(&kind.value).ok());
                    screen.signals.push(Signal { weight: signal.weight.value, condition, kind, span: signal.span });
                }
            }
        }
    }

    pub(super) fn define_tally(&mut self, id: TallyId, when: Option<&ast::Expr>, scope: Option<&Spanned<ast::Scope>>) {
        self.program.tallies[id].condition = when.map(|when| self.condition(when));
        self.program.tallies[id].scope = scope.and_then(|scope| self.scope(&scope.value)).unwrap_or(Scope::Run);
    }

    pub(super) fn define_sum(&mut self, id: TallyId, written: &ast::Expr) {
        let sum = self.single(written, &Type::Money);
        self.program.tallies[id].sum = Some(self.or_false(sum, written.span));
    }

    pub(super) fn define_memory(
        &mut self,
        id: MemoryId,
        pattern: &ast::Path,
        nodes: &ast::Expr,
        when: Option<&ast::Expr>,
    ) {
        match self.path(pattern) {
            Some(Term::Pattern(pattern)) => self.program.memories[id].pattern = pattern,
            Some(other) => {
                let message = format!("expected a pattern, found {}", self.describe_term(&other));
                self.complain("type_mismatch", pattern.span, message, "declare one, as in `pattern code { /\\d{6}/ }`");
            }
            None => {}
        }
        let condition = self.nodes(nodes);
        self.program.memories[id].nodes = self.or_false(condition, nodes.span);
        self.program.memories[id].when = when.map(|when| self.condition(when));
    }

    fn scope(&mut self, scope: &ast::Scope) -> Option<Scope> {
        match scope {
            ast::Scope::Until(events) => Some(Scope::Until(self.events(events))),
            ast::Scope::Per(name) => {
                let choices = [
                    ("screen", &Scope::PerScreen),
                    ("app", &Scope::PerApp),
                    ("day", &Scope::PerDay),
                    ("task", &Scope::PerTask),
                ];
                self.one_of(name, "a scope", &choices).cloned()
            }
            ast::Scope::Within(window) => {
                let id = self.typed(window, &Type::Duration)?;
                if let ExprKind::Constant(1..) | ExprKind::Value(_) = self.program.exprs[id].kind {
                    return Some(Scope::Within(id));
                }
                let message = "`within` takes a fixed duration above zero, or a setting";
                self.error("bad_scope", window.span, message, "write one such as `within 30s`")
            }
        }
    }

    /// The root's name, and its fallback unless a locked file's is stronger.
    pub(super) fn settle_policy(&mut self) {
        let locked_files = self.mark_locked_rules();
        let mut fallbacks = Vec::new();
        for (file, tree) in self.trees {
            let mut lines = tree.items.iter().filter_map(|item| match &item.kind {
                ItemKind::Policy { name, fallback } => Some((name, fallback)),
                _ => None,
            });
            let Some((name, fallback)) = lines.next() else { continue };
            for (again, _) in lines {
                let error =
                    Diagnostic::error("duplicate_name", again.span, "a file has one `policy` line", "remove one");
                self.report::<()>(error.with_note(name.span, "the first is here"));
            }
            let fallback = fallback.as_ref().and_then(|name| self.fallback(name)).unwrap_or(DEFAULT_FALLBACK);
            if *file == 0 {
                self.program.name = Some(name.value.clone());
            }
            if *file == 0 || locked_files[*file] {
                fallbacks.push(fallback);
            }
        }
        self.program.fallback = fallbacks.into_iter().max().unwrap_or(DEFAULT_FALLBACK);
    }

    fn fallback(&mut self, name: &Name) -> Option<Effect> {
        let effects = Effect::ALL.iter().filter(|effect| **effect != Effect::Wait);
        self.one_of(name, "an effect to fall back on", &effects.map(|&it| (it.name(), it)).collect::<Vec<_>>())
    }
}

/// A guard that cannot judge, and was not told what to do then, fails closed.
const DEFAULT_FALLBACK: Effect = Effect::Block;

fn kinds(body: &ScreenBody) -> Vec<String> {
    let ScreenBody::Weighted { signals, .. } = body else { return Vec::new() };
    let mut kinds: Vec<_> = signals.iter().filter_map(|signal| Some(signal.kind.as_ref()?.value.clone())).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}
