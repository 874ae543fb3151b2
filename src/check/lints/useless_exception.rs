//! An exception that cancels nothing.

use std::collections::HashSet;

use super::Lint;
use super::support::entries::{Item, SetEntries};
use super::support::{Context, edits, shown};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::SetKind;

pub const LINT: Lint = Lint {
    name: "useless_exception",
    summary: "An exception that cancels nothing.",
    explanation: "An exception cancels only a match that lies within its own words, so it must hold one of the\n\
        set's keywords: \"refund policy\", not \"policy\". A pack's `except` sees that pack's words\n\
        only. In a set of globs, it must match something that an entry does. Mind that every entry\n\
        after the word `except` is an exception, on later lines too.",
    example: r#"keywords refunds: high {
  "refund"
  except "policy"
}"#,
    mended: r#"keywords refunds: high {
  "refund"
  except "refund policy"
}"#,
    check,
};

/// A bound on the comparisons that no index serves. Past it, exceptions are taken to be of use.
const MAX_COMPARISONS: usize = 5_000_000;

fn check(context: &Context<'_>) {
    let mut comparisons_left = MAX_COMPARISONS;
    for entries in &context.entries.0 {
        let mut own =
            entries.exceptions.items.iter().filter(|item| context.owns_entry(entries.set, item.entry)).peekable();
        if own.peek().is_none() {
            continue;
        }
        let Some(family) = with_included(context, entries, &mut comparisons_left) else { return };
        for exception in own.filter(|exception| !is_of_use(exception, &family, &mut comparisons_left)) {
            let help = match (entries.set.kind, exception.entry.locale) {
                (SetKind::Keywords, Some(_)) if !exception.entry.local => {
                    "it must hold one of this pack's words; `local_except` also cancels those of others"
                }
                (SetKind::Keywords, _) => {
                    "it must hold one of the set's keywords; if it is meant as a keyword, move it before `except`"
                }
                _ => "no entry matches what it does; if it is meant as an entry, move it before `except`",
            };
            let message = format!("the exception {} cancels nothing", shown(exception.entry));
            context.report(edits::removing(
                Diagnostic::warning(LINT.name, exception.entry.span, message, help),
                context,
                exception.entry,
            ));
        }
    }
}

/// The set and all that it includes, however indirectly.
fn with_included<'c, 'a>(
    context: &'c Context<'a>,
    entries: &'c SetEntries<'a>,
    left: &mut usize,
) -> Option<Vec<&'c SetEntries<'a>>> {
    let (mut family, mut seen, mut next) = (vec![entries], HashSet::new(), 0);
    while let Some(includes) = family.get(next).map(|entries| &entries.set.includes) {
        *left = left.checked_sub(includes.len())?;
        family.extend(includes.iter().filter(|set| seen.insert(**set)).map(|set| &context.entries.0[*set]));
        next += 1;
    }
    Some(family)
}

fn is_of_use(exception: &Item<'_>, family: &[&SetEntries<'_>], left: &mut usize) -> bool {
    let cancels = |word: &Item<'_>| exception.applies_to(word) && exception.shape.may_cancel(&word.shape);
    let mut is_spent = |comparisons: usize| {
        *left = left.saturating_sub(comparisons);
        *left == 0
    };
    family.iter().any(|entries| {
        let candidates = entries.words.candidates(&exception.shape);
        is_spent(1) || !candidates.is_complete || candidates.items.into_iter().any(cancels)
    }) || exception.shape.has_wildcard()
        && family.iter().flat_map(|entries| &entries.words.items).any(|word| is_spent(1) || cancels(word))
}
