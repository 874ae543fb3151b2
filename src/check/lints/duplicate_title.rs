//! Two tests of one file with the same title.

use std::collections::HashMap;

use super::Lint;
use super::support::Context;
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "duplicate_title",
    summary: "Two tests of one file with the same title.",
    explanation: "Reports name a test by its title, so they cannot tell the two apart. Often one is a copy\n\
        whose title was never changed.",
    example: r#"test "commands" { shell "ls" => allow }
test "commands" { shell "pwd" => allow }"#,
    mended: r#"test "listing files" { shell "ls" => allow }
test "asking for the folder" { shell "pwd" => allow }"#,
    check,
};

fn check(context: &Context<'_>) {
    let mut firsts = HashMap::new();
    for (file, test) in context.own_tests() {
        let first = *firsts.entry((file, test.title.value.trim())).or_insert(test.title.span);
        if first != test.title.span {
            let (message, help) = ("another test has this title", "say in each title what sets that test apart");
            let warning = Diagnostic::warning(LINT.name, test.title.span, message, help);
            context.report(warning.with_note(first, "the other test"));
        }
    }
}
