//! What a message may quote.

use policy_runtime::{Event, Flag};

use super::checker::Checker;
use super::lower::Term;
use super::names::words;
use super::program::*;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Path};

pub(super) fn private_text(span: Span) -> Diagnostic {
    let help = "messages reach logs and people, and this may be a secret; quote `{evidence.set}` or `{target.label}`";
    Diagnostic::error("private_text", span, "a message cannot quote what was typed, or an argument", help)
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
            Term::Value(value) if !self.per_node[value] => {
                self.quoted.push((value, path.span));
                Some(MessagePart::Value(value))
            }
            Term::Literal(text) => Some(MessagePart::Literal(text.value.clone())),
            Term::Subject(Subject::Typed | Subject::Argument) => self.report(private_text(path.span)),
            Term::Subject(subject) if !matches!(subject, Subject::Field(_)) => Some(MessagePart::Text(subject)),
            Term::NodeText(nodes, Field::Text) if self.is_always_editable(rule, nodes) => {
                self.report(private_text(path.span))
            }
            Term::NodeText(nodes, field) => {
                self.quoted.push((nodes, path.span));
                Some(MessagePart::NodeText(nodes, field))
            }
            _ => {
                let message = format!("`{}` is not one value that a message can show", words(&path.value).join("."));
                let help = "quote one such as `{target.label}`, `{app}`, `{evidence.word}`, a counter or a setting";
                self.error("bad_placeholder", path.span, message, help)
            }
        }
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
