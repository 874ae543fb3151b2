//! Names in expressions, and what follows their dots.

use super::Term;
use super::built_in::{self, Attribute};
use crate::check::checker::Checker;
use crate::check::names::{Meaning, Space, Symbol, words};
use crate::check::program::*;
use crate::check::suggest::not_one_of;
use crate::diagnostic::Span;
use crate::syntax::ast::{Name, Path};

/// A longer run of words cannot be an import's path, and trying each of them would take quadratic time.
const LONGEST_QUALIFIED_NAME: usize = 32;

impl Checker<'_> {
    pub(in crate::check) fn path(&mut self, path: &Path) -> Option<Term> {
        let (mut term, used) = self.head(path)?;
        for member in &path.value[used..] {
            term = self.member(&term, member, path.span)?;
        }
        Some(term)
    }

    /// What a path starts with, and how many words that takes.
    fn head(&mut self, path: &Path) -> Option<(Term, usize)> {
        let words = words(&path.value);
        if let Some((argument, parameter)) = self.calls.argument(words[0]) {
            self.references.push((path.value[0].span, parameter));
            return Some((argument, 1));
        }
        let plain = self.names.visible(self.file, Space::Values, words[0]);
        // In `login.kind` the screen wins over the import of the same name, whatever that comes to declare.
        let is_member = |symbol: &Symbol| match (symbol.meaning, &words[1..]) {
            (Meaning::Screen(_), [member]) => ["kind", "score"].contains(member),
            (Meaning::Element(_), [member]) => built_in::attribute(member).is_some(),
            _ => false,
        };
        let longest = if plain.iter().any(is_member) { 1 } else { words.len().min(LONGEST_QUALIFIED_NAME) };
        for used in (1..=longest).rev() {
            let found = self.names.qualified(self.file, Space::Values, &words[..used]);
            if !found.is_empty() {
                let meaning = self.choose(&path.value[..used], &found)?;
                return Some((self.declared(meaning, path.span)?, used));
            }
        }
        if words[0] == "here" {
            let Some(member) = path.value.get(1) else {
                let help = "write `here.visits`, `here.repeats`, `here.loop` or `here.new_nodes`";
                return self.error("type_mismatch", path.span, "`here` is no value by itself", help);
            };
            let fact = self.one_of(member, "known about `here`", &built_in::HERE)?;
            return Some((self.fact(fact, path.span), 2));
        }
        if let Some(term) = self.built_in(words[0], path.span) {
            return Some((term, 1));
        }
        let qualifier = (1..longest).rev().find(|&end| !self.names.imports_called(self.file, &words[..end]).is_empty());
        let parameters = self.calls.parameter_names();
        let others: Vec<_> = parameters.iter().map(String::as_str).chain(built_in::names()).collect();
        self.unknown(Space::Values, &path.value[..=qualifier.unwrap_or(0)], &others)
    }

    fn declared(&mut self, meaning: Meaning, span: Span) -> Option<Term> {
        let (kind, value_type) = match meaning {
            Meaning::Set(id) => return Some(Term::Set(id)),
            Meaning::Pattern(id) => return Some(Term::Pattern(id)),
            Meaning::Let(id) => return self.let_value(id),
            Meaning::Template(id) => return self.miscalled(id, 0, span),
            Meaning::Element(id) => (ExprKind::Element(id), Type::Bool),
            Meaning::Screen(id) => (ExprKind::Screen(id), Type::Bool),
            Meaning::Tally(id) if self.program.tallies[id].events.is_empty() => (ExprKind::Tally(id), Type::Duration),
            Meaning::Tally(id) => (ExprKind::Tally(id), Type::Number),
            Meaning::Value(id) => match &self.program.values[id].value_type {
                Type::Text | Type::Texts => return Some(Term::Subject(Subject::Value(id))),
                value_type => (ExprKind::Value(id), value_type.clone()),
            },
            Meaning::Rule(_) | Meaning::Broken => return None,
        };
        Some(Term::Value(self.push(kind, value_type, span)))
    }

    pub(super) fn fact(&mut self, fact: Fact, span: Span) -> Term {
        Term::Value(self.push(ExprKind::Fact(fact), built_in::fact_type(fact), span))
    }

    fn built_in(&mut self, name: &str, span: Span) -> Option<Term> {
        if let Some(attribute) = built_in::attribute(name) {
            return Some(self.own_attribute(attribute, span));
        }
        if let Some(fact) = built_in::fact(name) {
            return Some(self.fact(fact, span));
        }
        if let Some((value_type, number)) = built_in::constant(name) {
            return Some(Term::Value(self.push(ExprKind::Constant(number), value_type, span)));
        }
        match name {
            "self" => Some(Term::This),
            "target" => Some(Term::Value(self.test(ExprKind::Target, span))),
            _ => built_in::subject(name).map(Term::Subject),
        }
    }

    fn own_attribute(&mut self, attribute: Attribute, span: Span) -> Term {
        match attribute {
            Attribute::Text(field) => Term::Subject(Subject::Field(field)),
            Attribute::Flag(kind) => Term::Value(self.test(kind, span)),
            Attribute::Measure(measure) => Term::Value(self.push(ExprKind::Measure(measure), Type::Number, span)),
        }
    }

    fn member(&mut self, owner: &Term, member: &Name, span: Span) -> Option<Term> {
        if let Term::Value(id) = owner
            && let ExprKind::Screen(screen) = self.program.exprs[*id].kind
        {
            let is_kind = self.one_of(member, "known about a screen", &[("kind", true), ("score", false)])?;
            if !is_kind {
                return Some(Term::Value(self.push(ExprKind::ScreenScore(screen), Type::Number, span)));
            }
            let kinds = ["none".to_owned()].into_iter().chain(self.program.screens[screen].kinds.clone());
            return Some(Term::Value(self.push(ExprKind::ScreenKind(screen), Type::Variants(kinds.collect()), span)));
        }
        let nodes = self.as_nodes(owner);
        if nodes.is_none() && !matches!(owner, Term::This) {
            let message = format!("{} has no `{}`", self.describe_term(owner), member.value);
            return self.error("unknown_name", member.span, message, "only elements, screens and `here` have parts");
        }
        let Some(attribute) = built_in::attribute(&member.value) else {
            return self.report(not_one_of(member, "an attribute of a node", &built_in::attribute_names()));
        };
        let Some(nodes) = nodes else { return Some(self.own_attribute(attribute, span)) };
        Some(match attribute {
            Attribute::Text(field) => Term::NodeText(nodes, field),
            Attribute::Flag(kind) => {
                let flag = self.test(kind, span);
                Term::Value(self.any_with(nodes, flag, span))
            }
            Attribute::Measure(measure) => {
                let measure = self.push(ExprKind::Measure(measure), Type::Number, span);
                Term::Value(self.push(ExprKind::Largest(nodes, measure), Type::Number, span))
            }
        })
    }

    /// A single word where a variant is foreseen. The variant wins over any declaration of its name.
    pub(super) fn variant(&mut self, path: &Path, variants: &[String]) -> Option<Term> {
        let word = &path.value[0];
        if let Some(position) = variants.iter().position(|variant| *variant == word.value) {
            let constant = ExprKind::Constant(position as i64);
            return Some(Term::Value(self.push(constant, Type::Variants(variants.to_vec()), path.span)));
        }
        if self.is_known(&word.value) {
            return self.path(path);
        }
        let choices: Vec<_> = variants.iter().map(String::as_str).collect();
        self.report(not_one_of(word, "a value that this can have", &choices))
    }

    pub(super) fn is_known(&self, name: &str) -> bool {
        self.calls.argument(name).is_some()
            || !self.names.visible(self.file, Space::Values, name).is_empty()
            || built_in::names().contains(&name)
    }
}
