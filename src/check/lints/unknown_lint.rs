//! An `allow` comment that names no lint.

use super::support::Context;
use super::{LINTS, Lint};
use crate::check::suggest::{nearest, suggesting};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "unknown_lint",
    summary: "An `allow` comment that names no lint.",
    explanation: "The comment allows nothing. Errors cannot be allowed.",
    example: "// allow(always_fire): no commands at all
rule no_shell on shell { block }",
    mended: "// allow(always_fires): no commands at all
rule no_shell on shell { block }",
    check,
};

fn check(context: &Context<'_>) {
    for (name, span) in
        context.allowed.names.iter().filter(|(name, span)| context.owns(span.file) && Lint::named(name).is_none())
    {
        let message = format!("there is no lint called `{}`", name.escape_debug());
        let warning = Diagnostic::warning(LINT.name, *span, message, "`policyc check --explain all` lists them");
        context.report(suggesting(warning, *span, nearest(name, LINTS.iter().map(|lint| lint.name))));
    }
}
