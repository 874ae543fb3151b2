//! What a message or an `about` may quote.

use policy_runtime::{Event, Flag};

use super::built_ins::{self, Reads};
use super::checker::Checker;
use super::lower::Term;
use super::names::words;
use super::program::*;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Path};

/// Whether a text comes from the action, and so may be a secret.
pub(super) fn is_private(subject: Subject) -> bool {
    built_ins::of_text(subject).is_some_and(|row| row.reads == Reads::Action)
}

pub(super) fn private_text(span: Span) -> Diagnostic {
    let help = "verdicts reach logs and people, and this may be a secret; quote `target.label`, or `{evidence.set}` in a message";
    Diagnostic::error("private_text", span, "a verdict cannot quote what was typed, or an argument", help)
}

impl Checker<'_> {
    pub(super) fn message(&mut self, rule: usize, message: &ast::Message) -> Message {
        let parts = message.value.iter().filter_map(|part| match part {
            ast::MessagePart::Literal(text) => Some(MessagePart::Literal(text.clone())),
            ast::MessagePart::Value(path) => self.placeholder(rule, path),
        });
        parts.collect()
    }

    fn placeholder(&mut self, rule: usize, path: &Path) -> Option<MessagePart> {
        if let [first, member] = &path.value[..]
            && first.value == "evidence"
        {
            let parts = [("set", &MessagePart::EvidenceSet), ("word", &MessagePart::EvidenceWord)];
            return self.one_of(member, "a part of the evidence", &parts).cloned();
        }
        match self.path(path)? {
            Term::Literal(text) => Some(MessagePart::Literal(text.value.clone())),
            Term::NodeText(nodes, Field::Text) if self.is_always_editable(rule, nodes) => {
                self.report(private_text(path.span))
            }
            term => self.quote(&term, &words(&path.value).join("."), path.span),
        }
    }

    /// A field's text may be what a yes is about, although no verdict shows it.
    pub(super) fn about(&mut self, name: &str, written: &ast::Expr) -> Option<About> {
        let term = self.term(written)?;
        Some(About { name: name.to_owned(), value: self.quote(&term, name, written.span)?, span: written.span })
    }

    fn quote(&mut self, term: &Term, name: &str, span: Span) -> Option<MessagePart> {
        let part = match *term {
            Term::Value(value) if !self.per_node[value] => MessagePart::Value(value),
            Term::Subject(subject) if is_private(subject) => return self.report(private_text(span)),
            Term::Subject(subject) if !matches!(subject, Subject::Field(_)) => MessagePart::Text(subject),
            Term::NodeText(nodes, field) => MessagePart::NodeText(nodes, field),
            _ => {
                let message = format!("`{name}` is not one value that a verdict can show");
                let help = "name one such as `target.label`, `app`, a counter or a setting";
                return self.error("bad_placeholder", span, message, help);
            }
        };
        // A sum comes from the screen or the policy, whatever chooses between sums.
        let may_tell = |expr: &ExprId| self.program.exprs[*expr].value_type != Type::Money;
        self.quoted.extend(part.expr().filter(may_tell).map(|expr| (expr, span)));
        Some(part)
    }

    /// Where a node only may be editable, the evaluator leaves its text out.
    fn is_always_editable(&self, rule: usize, nodes: ExprId) -> bool {
        let program = &self.program;
        let on_fields = program.rules[rule].events.iter().all(|event| matches!(event, Event::Type | Event::Submit));
        let (mut pending, mut seen) = (vec![nodes], std::collections::HashSet::new());
        while let Some(next) = pending.pop() {
            match &program.exprs[next].kind {
                _ if !seen.insert(next) => {}
                ExprKind::Flag(Flag::Editable | Flag::Password) => return true,
                ExprKind::Target if on_fields => return true,
                ExprKind::And(all) => pending.extend(all),
                ExprKind::Element(id) => pending.push(program.elements[*id].condition),
                _ => {}
            }
        }
        false
    }
}
