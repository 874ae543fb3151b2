//! An entry that its set already has.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use super::Lint;
use super::support::{Context, edits, shown};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "duplicate_entry",
    summary: "An entry that its set already has.",
    explanation: "Keywords are compared as they are matched, so case, optional accents and hyphens make no\n\
        difference. A pack's words are compared with that pack's.",
    example: r#"keywords leaving: high { "Sign-out", "sign out" }"#,
    mended: r#"keywords leaving: high { "sign out" }"#,
    check,
};

fn check(context: &Context<'_>) {
    for (set, index) in context.entries.0.iter().flat_map(|set| [(set.set, &set.words), (set.set, &set.exceptions)]) {
        // The one to keep comes first: what is always in force, then what the author cannot change.
        let mut items: Vec<_> = index.items.iter().collect();
        items.sort_by_key(|item| (item.entry.local, context.owns(item.entry.span.file)));
        let mut firsts = HashMap::new();
        for item in items {
            // A local exception reaches further than the pack's others, and less often.
            match firsts.entry((item.identity(), item.entry.locale, item.entry.except && item.entry.local)) {
                Slot::Vacant(slot) => {
                    slot.insert(item.entry);
                }
                Slot::Occupied(first) if context.owns_entry(set, item.entry) => {
                    let message = format!("{} is in the set already", shown(item.entry));
                    let warning = Diagnostic::warning(LINT.name, item.entry.span, message, "remove one of the two");
                    context.report(edits::removing(
                        warning.with_note(first.get().span, "the same entry"),
                        context,
                        item.entry,
                    ));
                }
                Slot::Occupied(_) => {}
            }
        }
    }
}
