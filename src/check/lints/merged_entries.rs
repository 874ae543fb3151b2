//! Two entries that curly quotes have made one.

use super::Lint;
use super::support::{Context, shown};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "merged_entries",
    summary: "Two entries that curly quotes have made one.",
    explanation: "Only a straight quote ends a string. Where a word processor has curled the quotes between\n\
        two entries, they are read as one phrase, which no screen shows.",
    example: r#"keywords payments: critical { "pay”, “buy" }"#,
    mended: r#"keywords payments: critical { "pay", "buy" }"#,
    check,
};

const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];

fn check(context: &Context<'_>) {
    for (_, entry) in context.own_entries() {
        let pieces: Vec<_> = entry.text.split(CURLY_QUOTES).collect();
        if pieces.windows(3).any(|pieces| pieces[1].trim() == ",") {
            let message = format!("{} is one entry, since curly quotes do not end a string", shown(entry));
            context.report(Diagnostic::warning(LINT.name, entry.span, message, "use straight quotes, `\"`"));
        }
    }
}
