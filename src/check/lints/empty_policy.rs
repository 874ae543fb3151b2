//! A file with nothing in it, which allows everything.

use super::Lint;
use super::support::Context;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::ItemKind;

pub const LINT: Lint = Lint {
    name: "empty_policy",
    summary: "A file with nothing in it, which allows everything.",
    explanation: "Whatever no rule holds back is allowed, so a file that was cut short, or a copy that failed,\n\
        would pass for a guard. It is raised if the file declares nothing and imports no rule. A\n\
        library may have no rules; `policyc build` warns of that.",
    example: "// The rules go here.",
    mended: "use std.assistant",
    check,
};

fn check(context: &Context<'_>) {
    let items = &context.checked.trees[0].1.items;
    let header = items.iter().find(|item| matches!(item.kind, ItemKind::Policy { .. }));
    let is_empty = items.iter().all(|item| match item.kind {
        ItemKind::Policy { .. } => true,
        // A library may do no more than gather others.
        ItemKind::Use(_) => header.is_some(),
        _ => false,
    });
    if is_empty && context.program.rules.is_empty() {
        let place = header.map_or(Span::new(0, 0..0), |header| header.span);
        let help =
            "write a rule, or import some, as with `use std.assistant`; if this is a copy, it may have been cut short";
        context.report(Diagnostic::warning(LINT.name, place, "this file has no rule, so it allows everything", help));
    }
}
