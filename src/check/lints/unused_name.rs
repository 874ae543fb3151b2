//! A declaration that nothing uses.

use std::collections::HashSet;

use super::Lint;
use super::support::{Context, declared_name, edits};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Span;
use crate::syntax::ast::{Item, ItemKind, SetKind};

pub const LINT: Lint = Lint {
    name: "unused_name",
    summary: "A declaration that nothing uses.",
    explanation: "A set without a tier does nothing until a condition reads it. In use as they stand are\n\
        rules, screens, whatever has a tier or is exported, and counters and timers with a `///`\n\
        comment, since hosts see those in the guard's status. In a library or an imported file, only\n\
        names that start with `_` are checked.",
    example: r#"keywords refunds { "refund", "chargeback" }"#,
    mended: r#"keywords refunds: high { "refund", "chargeback" }"#,
    check,
};

fn check(context: &Context<'_>) {
    // Adding to a name, setting it or translating it does not read it.
    let reads = |place: Span| match context.item_at(place).map(|item| &item.kind) {
        Some(ItemKind::Extend { name, .. } | ItemKind::Assign { name, .. }) => place.start >= name.span.end,
        other => other.is_some(),
    };
    let used: HashSet<_> =
        context.checked.references.iter().filter(|(place, _)| reads(*place)).map(|(_, name)| *name).collect();
    let mentioned: HashSet<_> = context.checked.references.iter().map(|(_, name)| *name).collect();
    for (file, tree) in context.own_trees() {
        let is_whole_policy = file == 0 && context.program.name.is_some();
        for item in tree.items.iter().filter(|item| !acts_by_itself(item)) {
            let Some(name) = declared_name(item).filter(|name| !used.contains(&name.span)) else { continue };
            if is_whole_policy || name.value.starts_with('_') {
                let warning =
                    Diagnostic::warning(LINT.name, name.span, format!("`{}` is never used", name.value), help(item));
                context.report(match mentioned.contains(&name.span) {
                    true => warning,
                    false => warning.with_fix("remove it", with_docs(context.text(file), item.span), ""),
                });
            }
        }
    }
}

fn acts_by_itself(item: &Item) -> bool {
    let is_tiered = |tier: &Option<crate::syntax::ast::Name>| tier.as_ref().is_some_and(|tier| tier.value != "none");
    match &item.kind {
        ItemKind::Set(set) => is_tiered(&set.tier),
        ItemKind::Element { export, tier, .. } => *export || is_tiered(tier),
        ItemKind::Let { export, .. } => *export,
        ItemKind::Counter { .. } | ItemKind::Timer { .. } => !item.doc.is_empty(),
        ItemKind::Pattern { .. } | ItemKind::Remember { .. } | ItemKind::Value { .. } => false,
        _ => true,
    }
}

fn help(item: &Item) -> &'static str {
    match &item.kind {
        ItemKind::Set(set) if set.kind != SetKind::Sites => {
            "give it a tier, which puts it in force for `risk`; or read it in a condition"
        }
        ItemKind::Element { .. } | ItemKind::Let { .. } => {
            "read it in a condition, `export` it for hosts, or remove it"
        }
        ItemKind::Counter { .. } | ItemKind::Timer { .. } => {
            "read it in a condition; if it is for the guard's status, describe it in a `///` comment"
        }
        _ => "read it in a condition, or remove it",
    }
}

/// The declaration's lines with the `///` lines above, which would otherwise pass to the next.
fn with_docs(text: &str, item: Span) -> Span {
    let lines = edits::with_emptied_line(text, item);
    if lines == item {
        return item;
    }
    let docs = text[..lines.start].split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with("///"));
    Span { start: lines.start - docs.map(str::len).sum::<usize>(), ..lines }
}
