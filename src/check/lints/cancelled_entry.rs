//! An entry that can never match, since an exception cancels every match of it.

use super::Lint;
use super::support::entries::Item;
use super::support::{Context, shown};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "cancelled_entry",
    summary: "An entry that can never match, since an exception cancels every match of it.",
    explanation: "An exception is for a longer, harmless phrase around a keyword. One that is the keyword\n\
        itself switches the keyword off. Mind that every entry after the word `except` is an\n\
        exception, on later lines too. Switching off an imported word with `extend` is not reported.",
    example: r#"keywords refunds: high {
  "refund", "chargeback"
  except "refund*"
}"#,
    mended: r#"keywords refunds: high {
  "refund", "chargeback"
  except "refund policy"
}"#,
    check,
};

fn check(context: &Context<'_>) {
    for entries in context.entries.0.iter().filter(|entries| !entries.exceptions.items.is_empty()) {
        for word in entries.words.items.iter().filter(|word| context.owns_entry(entries.set, word.entry)) {
            let cancels = |exception: &&Item<'_>| {
                let is_always_on = exception.entry.locale.is_none() || exception.goes_with(word);
                // Another file of the author's may switch off a library's word on purpose.
                let is_override = exception.entry.span.file != word.entry.span.file
                    && word.entry.span.file == entries.set.declared.span.file;
                // Across a gap, a wider exception may end at an earlier word than the entry does.
                let ends_alike = !word.shape.has_gap() || exception.shape == word.shape;
                is_always_on
                    && !is_override
                    && ends_alike
                    && exception.shape.covers(&word.shape)
                    && exception.has_accents_of(word)
            };
            if let Some(exception) = entries.exceptions.candidates(&word.shape).items.into_iter().find(cancels) {
                let message = format!("{} can never match", shown(word.entry));
                let warning =
                    Diagnostic::warning(LINT.name, word.entry.span, message, "narrow the exception, or remove both");
                context.report(warning.with_note(exception.entry.span, "this cancels every match of it"));
            }
        }
    }
}
