//! Names in expressions, and what follows their dots.

use super::Term;
use crate::check::built_ins::{self, BUILT_INS, BuiltIn, Kind};
use crate::check::checker::Checker;
use crate::check::names::{Meaning, Space, Symbol, words};
use crate::check::program::*;
use crate::check::released;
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
        // In `login.kind` the screen wins over the import of the same name, whatever that comes to declare. But
        // neither a newer screen or element nor a newer attribute takes a name from an import.
        let names_an_import = || !self.names.qualified(self.file, Space::Values, &words).is_empty();
        let is_member = |symbol: &Symbol| match (symbol.meaning, &words[1..]) {
            _ if self.names.yields(self.file, symbol.span) && names_an_import() => false,
            (Meaning::Screen(_), [member]) => ["kind", "score"].contains(member),
            (Meaning::Element(_), [member]) => {
                built_ins::attribute(member).is_some() && (released::was_built_in(member) || !names_an_import())
            }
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
            let facts = BUILT_INS.iter().filter(|row| matches!(row.kind, Kind::Here(_)));
            let row =
                self.one_of(member, "known about `here`", &facts.map(|row| (row.name, row)).collect::<Vec<_>>())?;
            return Some((self.built_in(row, path.span)?, 2));
        }
        if let Some(term) = built_ins::named(words[0]).and_then(|row| self.built_in(row, path.span)) {
            return Some((term, 1));
        }
        let qualifier = (1..longest).rev().find(|&end| !self.names.imports_called(self.file, &words[..end]).is_empty());
        let parameters = self.calls.parameter_names();
        let others: Vec<_> = parameters
            .iter()
            .map(String::as_str)
            .chain(built_ins::names(BuiltIn::stands_alone))
            .chain(["true", "false"])
            .collect();
        self.unknown(Space::Values, &path.value[..=qualifier.unwrap_or(0)], &others)
    }

    fn declared(&mut self, meaning: Meaning, span: Span) -> Option<Term> {
        let (kind, value_type) = match meaning {
            Meaning::Set(id) => return Some(Term::Set(id)),
            Meaning::Pattern(id) => return Some(Term::Pattern(id)),
            Meaning::Memory(id) => return Some(Term::Memory(id)),
            Meaning::Let(id) => return self.let_value(id),
            Meaning::Template(id) => return self.miscalled(id, 0, span),
            Meaning::Element(id) => (ExprKind::Element(id), Type::Bool),
            Meaning::Screen(id) => (ExprKind::Screen(id), Type::Bool),
            Meaning::Tally(id) if self.program.tallies[id].events.is_empty() => (ExprKind::Tally(id), Type::Duration),
            Meaning::Tally(id) if self.program.tallies[id].sum.is_some() => (ExprKind::Tally(id), Type::Money),
            Meaning::Tally(id) => (ExprKind::Tally(id), Type::Number),
            Meaning::Value(id) => match &self.program.values[id].value_type {
                value_type if value_type.holds_texts() => return Some(Term::Subject(Subject::Value(id))),
                value_type => (ExprKind::Value(id), value_type.clone()),
            },
            Meaning::Rule(_) | Meaning::Broken => return None,
        };
        Some(Term::Value(self.push(kind, value_type, span)))
    }

    /// Absent for a word that needs operands.
    fn built_in(&mut self, row: &BuiltIn, span: Span) -> Option<Term> {
        let kind = match &row.kind {
            Kind::Text { subject, .. } => return Some(Term::Subject(*subject)),
            Kind::Owner => return Some(Term::This),
            Kind::Value(kind) | Kind::OfNode(kind) => kind.clone(),
            Kind::Here(fact) => ExprKind::Fact(*fact),
            _ => return None,
        };
        Some(Term::Value(self.push(kind, row.value_type.clone()?, span)))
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
        let Some(attribute) = built_ins::attribute(&member.value) else {
            return self.report(not_one_of(member, "an attribute of a node", &built_ins::names(BuiltIn::is_attribute)));
        };
        Some(match (nodes, self.built_in(attribute, span)?) {
            (Some(nodes), Term::Subject(Subject::Field(field))) => Term::NodeText(nodes, field),
            (Some(nodes), Term::Value(flag)) if *self.type_of(flag) == Type::Bool => {
                Term::Value(self.any_with(nodes, flag, span))
            }
            (Some(nodes), Term::Value(measure)) => {
                Term::Value(self.push(ExprKind::Largest(nodes, measure), Type::Number, span))
            }
            (_, own) => own,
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
            || built_ins::named(name).is_some_and(BuiltIn::stands_alone)
    }
}
