//! The types of parameters, and which arguments fit them.

use std::rc::Rc;

use policy_runtime::Tier;

use super::{Choice, Term};
use crate::check::built_ins::types::TYPES;
use crate::check::checker::Checker;
use crate::check::program::*;
use crate::check::sets::kind_name;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Name, SetKind};

/// What a parameter takes.
#[derive(Clone, PartialEq)]
pub enum Takes {
    Value(Type),
    Set(SetKind),
    Pattern,
    Element,
}

/// Each type that a parameter can have, with its name.
pub fn parameter_types() -> Vec<(&'static str, Takes)> {
    let sets = [SetKind::Keywords, SetKind::Ids, SetKind::Apps, SetKind::Sites];
    let mut types = vec![("element", Takes::Element), ("pattern", Takes::Pattern)];
    types.extend(sets.map(|kind| (kind_name(kind), Takes::Set(kind))));
    // As the type of a parameter, `apps` takes both a set and a list.
    let values = TYPES.iter().filter(|row| sets.iter().all(|kind| kind_name(*kind) != row.name));
    types.extend(values.map(|row| (row.name, Takes::Value(row.value_type.clone()))));
    types
}

impl Takes {
    fn noun(&self) -> String {
        match self {
            Self::Value(value_type) => value_type.noun(),
            Self::Set(kind) => format!("a set of {}", kind_name(*kind)),
            Self::Pattern => "a pattern".to_owned(),
            Self::Element => "an element".to_owned(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn parameter_type(&mut self, name: &Name) -> Option<Takes> {
        let types = parameter_types();
        let choices: Vec<_> = types.iter().map(|(name, takes)| (*name, takes)).collect();
        self.one_of(name, "a type", &choices).cloned()
    }

    pub(super) fn argument(&mut self, expr: &ast::Expr, parameter: &Name, takes: &Takes) -> Option<Term> {
        let term = match takes {
            Takes::Value(value_type) => self.term_like(expr, value_type)?,
            _ => self.term(expr)?,
        };
        if self.fits(&term, takes) {
            return Some(if let Takes::Set(kind) = takes { self.gather(term, *kind, expr.span) } else { term });
        }
        let message = format!("expected {}, found {}", takes.noun(), self.describe_term(&term));
        let help = format!("give {} for `{}`", takes.noun(), parameter.value);
        self.report(
            Diagnostic::error("type_mismatch", expr.span, message, help).with_note(parameter.span, "the parameter"),
        )
    }

    fn fits(&self, term: &Term, takes: &Takes) -> bool {
        match (term, takes) {
            (_, Takes::Element) => self.as_nodes(term).is_some(),
            (Term::Choice(choice), _) => self.fits(&choice.then, takes) && self.fits(&choice.otherwise, takes),
            (Term::List(items), Takes::Set(_) | Takes::Pattern | Takes::Value(Type::Texts)) => {
                items.iter().all(|item| self.fits(item, takes))
            }
            (Term::Value(id), Takes::Value(wanted)) => self.type_of(*id) == wanted,
            (Term::Set(id), Takes::Set(kind)) => self.program.sets[*id].kind == *kind,
            (Term::Subject(Subject::Value(id)), _) => match (&self.program.values[*id].value_type, takes) {
                (Type::Text | Type::Texts, Takes::Set(SetKind::Keywords) | Takes::Value(Type::Texts)) => true,
                (Type::Apps, Takes::Set(SetKind::Apps)) | (Type::Sites, Takes::Set(SetKind::Sites)) => true,
                (own, Takes::Value(wanted)) => own == wanted,
                _ => false,
            },
            (Term::Pattern(_), Takes::Pattern)
            | (Term::Literal(_), Takes::Set(_) | Takes::Value(Type::Text | Type::Texts))
            | (Term::Subject(_) | Term::NodeText(..), Takes::Value(Type::Text)) => true,
            _ => false,
        }
    }

    /// Turns the strings of an argument into a set, so that they match as the parameter's kind of set does.
    fn gather(&mut self, term: Term, kind: SetKind, span: Span) -> Term {
        match term {
            Term::Literal(text) => Term::Set(self.inline_set(kind, &[&text], span)),
            Term::List(items) => {
                let (mut strings, mut rest) = (Vec::new(), Vec::new());
                for item in items.iter() {
                    match item {
                        Term::Literal(text) => strings.push(&**text),
                        other => rest.push(other.clone()),
                    }
                }
                if !strings.is_empty() {
                    rest.push(Term::Set(self.inline_set(kind, &strings, span)));
                }
                if let [only] = &rest[..] { only.clone() } else { Term::List(rest.into()) }
            }
            Term::Choice(choice) => {
                let then = self.gather(choice.then.clone(), kind, span);
                let otherwise = self.gather(choice.otherwise.clone(), kind, span);
                Term::Choice(Rc::new(Choice { then, otherwise, ..*choice }))
            }
            other => other,
        }
    }

    /// An argument that allows all that some argument of its type does. It has no name, and a tier.
    pub(super) fn stand_in(&mut self, takes: &Takes, span: Span) -> Term {
        let declared = Declared { name: String::new(), doc: String::new(), span };
        let program = &mut self.program;
        match takes {
            Takes::Value(value_type) if value_type.holds_texts() => {
                let (value_type, default) = (value_type.clone(), Literal::Texts(Vec::new()));
                program.values.push(Value {
                    declared,
                    is_input: true,
                    value_type,
                    default,
                    may_rise: true,
                    may_fall: true,
                    offer: None,
                });
                Term::Subject(Subject::Value(program.values.len() - 1))
            }
            Takes::Value(value_type) => Term::Value(self.push(ExprKind::Constant(0), value_type.clone(), span)),
            &Takes::Set(kind) => {
                program.sets.push(Set { declared, kind, tier: Tier::Low, entries: Vec::new(), includes: Vec::new() });
                Term::Set(program.sets.len() - 1)
            }
            Takes::Pattern => {
                program.patterns.push(Pattern { declared, regex: String::new(), regex_span: span, check: None });
                Term::Pattern(program.patterns.len() - 1)
            }
            Takes::Element => {
                let (id, condition) = (program.elements.len(), program.exprs.len());
                program.elements.push(Element { declared, tier: Tier::Low, export: false, condition });
                Term::Value(self.test(ExprKind::Element(id), span))
            }
        }
    }

    pub(super) fn is_stand_in(&self, subject: Subject) -> bool {
        matches!(subject, Subject::Value(id) if self.program.values[id].declared.name.is_empty())
    }
}
