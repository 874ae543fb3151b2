//! One entry in two sets of different tiers.

use std::collections::HashMap;

use policy_runtime::Tier;

use super::Lint;
use super::support::{Context, shown};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "conflicting_tiers",
    summary: "One entry in two sets of different tiers.",
    explanation: "`risk` takes the higher tier, so the lower entry misleads. Repeating an imported word in a\n\
        higher tier is the way to raise it, and is not reported. To lower one, cancel it with\n\
        `extend` and `except`.",
    example: r#"keywords refunds: high { "refund" }
keywords paperwork: low { "refund", "invoice" }"#,
    mended: r#"keywords refunds: high { "refund" }
keywords paperwork: low { "invoice" }"#,
    check,
};

fn check(context: &Context<'_>) {
    let mut tiered: Vec<_> = context.entries.0.iter().filter(|entries| entries.set.tier > Tier::None).collect();
    tiered.sort_by_key(|entries| std::cmp::Reverse(entries.set.tier));
    let mut highest = HashMap::new();
    for entries in tiered {
        let set = entries.set;
        // A whole label, such as "Save and send", may rightly be in several sets.
        for word in entries.words.items.iter().filter(|word| !word.entry.whole) {
            let exceptions = entries.exceptions.candidates(&word.shape).items;
            if exceptions
                .iter()
                .any(|exception| exception.entry.locale.is_none() && exception.shape.covers(&word.shape))
            {
                continue;
            }
            let (higher, first) = *highest.entry((set.kind, word.entry.locale, word.identity())).or_insert((set, word));
            // The root may raise the tier of a library's word.
            let is_raised = first.entry.span.file == 0 && word.entry.span.file != 0;
            if higher.tier > set.tier && first.goes_with(word) && !is_raised && context.owns_entry(set, word.entry) {
                let message = format!(
                    "{} is `{}` here, but `{}` in `{}`",
                    shown(word.entry),
                    set.tier,
                    higher.tier,
                    higher.declared.name
                );
                let warning = Diagnostic::warning(
                    LINT.name,
                    word.entry.span,
                    message,
                    "the higher tier wins; keep it in one set",
                );
                context.report(warning.with_note(first.entry.span, format!("`{}` here", higher.tier)));
            }
        }
    }
}
