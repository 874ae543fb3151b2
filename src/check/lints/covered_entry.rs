//! An entry that adds nothing, since another in its set matches wherever it does.

use std::collections::HashSet;

use policy_runtime::Tier;

use super::Lint;
use super::support::entries::{Item, SetEntries};
use super::support::{Context, edits, shown};
use crate::check::program::{Against, ExprKind, Program};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::SetKind;

pub const LINT: Lint = Lint {
    name: "covered_entry",
    summary: "An entry that adds nothing, since another in its set matches wherever it does.",
    explanation: "Wherever \"refund order\" is found, so is \"refund\". A longer phrase is not reported where it\n\
        can make a difference: if the set is compared with `is`, or an exception can cancel the\n\
        shorter one. Nor are tiered `apps`, where the most specific glob gives the tier.",
    example: r#"keywords refunds: high { "refund*", "refunded", "refund order" }"#,
    mended: r#"keywords refunds: high { "refund*" }"#,
    check,
};

fn check(context: &Context<'_>) {
    let needs_phrases = sets_that_need_phrases(context.program);
    for entries in
        context.entries.0.iter().filter(|entries| entries.set.kind != SetKind::Apps || entries.set.tier == Tier::None)
    {
        let own = entries.words.items.iter().filter(|item| context.owns_entry(entries.set, item.entry));
        let excepted = std::cell::LazyCell::new(|| excepted(entries));
        for item in own {
            let covers = |wider: &&Item<'_>| {
                let is_never_cancelled = || excepted.as_ref().is_some_and(|spans| !spans.contains(&wider.entry.span));
                let is_in_it =
                    || !needs_phrases[entries.id] && wider.shape.is_found_in(&item.shape) && is_never_cancelled();
                // Across a gap, the wider one may end at an earlier word, where an exception cancels it.
                let takes_its_words = !item.shape.has_gap() && wider.shape.covers(&item.shape);
                wider.shape != item.shape
                    && !wider.entry.whole
                    && wider.goes_with(item)
                    && (takes_its_words || is_in_it())
                    && wider.has_accents_of(item)
            };
            if let Some(wider) = entries.words.candidates(&item.shape).items.into_iter().find(covers) {
                let message = format!("{} adds nothing to {}", shown(item.entry), shown(wider.entry));
                let warning =
                    Diagnostic::warning(LINT.name, item.entry.span, message, "remove it, or narrow the other");
                let warning = warning.with_note(wider.entry.span, "this matches wherever it does");
                context.report(edits::removing(warning, context, item.entry));
            }
        }
    }
}

/// The words that an exception names; `None` if there are too many to tell.
fn excepted(entries: &SetEntries<'_>) -> Option<HashSet<Span>> {
    let mut spans = HashSet::new();
    for exception in &entries.exceptions.items {
        let candidates = Some(entries.words.candidates(&exception.shape)).filter(|found| found.is_complete)?;
        let cancelled = candidates
            .items
            .into_iter()
            .filter(|word| exception.applies_to(word) && exception.shape.may_cancel(&word.shape));
        spans.extend(cancelled.map(|word| word.entry.span));
    }
    Some(spans)
}

/// For each set, whether it is compared with `is`, or is part of one that is or that has exceptions.
fn sets_that_need_phrases(program: &Program) -> Vec<bool> {
    let compared_whole = program.exprs.iter().filter_map(|expr| match expr.kind {
        ExprKind::Match { whole: true, against: Against::Set(set), .. } => Some(set),
        _ => None,
    });
    let with_exceptions = program.sets.iter().filter(|set| set.entries.iter().any(|entry| entry.except));
    let mut pending: Vec<_> =
        compared_whole.chain(with_exceptions.flat_map(|set| set.includes.iter().copied())).collect();
    let mut needs = vec![false; program.sets.len()];
    while let Some(set) = pending.pop() {
        if !std::mem::replace(&mut needs[set], true) {
            pending.extend(&program.sets[set].includes);
        }
    }
    needs
}
