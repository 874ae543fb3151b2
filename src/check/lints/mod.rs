//! Warnings about policies that compile, but are unlikely to do what their author meant.
//!
//! Each lint is a file with its check, its wording and its `--explain` page. `support` holds what they share.

mod always_fires;
mod cancelled_entry;
mod conflicting_tiers;
mod covered_entry;
mod duplicate_entry;
mod duplicate_title;
mod empty_policy;
mod invisible_character;
mod lookalike_character;
mod malformed_class;
mod malformed_id;
mod malformed_package;
mod malformed_site;
mod merged_entries;
mod missing_long_press;
mod never_fires;
mod once_without_about;
mod shadowed_name;
mod support;
mod test_asserts_nothing;
mod unknown_lint;
mod unreachable_screen;
mod unused_name;
mod useless_exception;

use self::support::Context;
use super::Checked;

/// A lint, and the parts of its page.
pub struct Lint {
    pub name: &'static str,
    /// One line.
    pub summary: &'static str,
    /// Why it matters, and what to do.
    pub explanation: &'static str,
    /// Declarations that raise it.
    pub example: &'static str,
    /// The same, mended.
    pub mended: &'static str,
    check: fn(&Context<'_>),
}

pub const LINTS: &[Lint] = &[
    empty_policy::LINT,
    never_fires::LINT,
    always_fires::LINT,
    missing_long_press::LINT,
    once_without_about::LINT,
    unreachable_screen::LINT,
    duplicate_entry::LINT,
    covered_entry::LINT,
    cancelled_entry::LINT,
    conflicting_tiers::LINT,
    useless_exception::LINT,
    malformed_package::LINT,
    malformed_id::LINT,
    malformed_site::LINT,
    malformed_class::LINT,
    merged_entries::LINT,
    unused_name::LINT,
    shadowed_name::LINT,
    invisible_character::LINT,
    lookalike_character::LINT,
    test_asserts_nothing::LINT,
    duplicate_title::LINT,
    unknown_lint::LINT,
];

impl Lint {
    pub fn named(name: &str) -> Option<&'static Self> {
        LINTS.iter().find(|lint| lint.name == name)
    }

    /// What `policyc check --explain` prints, in Markdown.
    pub fn page(&self) -> String {
        let Self { name, summary, explanation, .. } = self;
        let indented = |code: &str| code.lines().map(|line| format!("    {line}\n")).collect::<String>();
        let (example, mended) = (indented(self.example), indented(self.mended));
        format!(
            "# {name}\n\n{summary}\n\n{explanation}\n\nThis raises it:\n\n{example}\nThis does not:\n\n{mended}\n\
             To allow it, write on or above the line or declaration:\n\n    // allow({name}): the reason\n"
        )
    }
}

impl Checked {
    /// Adds warnings about the root and the files of yours that it reads. A policy with errors gets none.
    pub fn lint(&mut self) {
        let Some(program) = self.program() else { return };
        let context = Context::new(self, program);
        for lint in LINTS {
            (lint.check)(&context);
        }
        let warnings = context.into_warnings();
        self.diagnostics.extend(warnings);
        self.diagnostics.sort_by(|a, b| (a.span, a.code, &a.message).cmp(&(b.span, b.code, &b.message)));
        self.diagnostics.dedup();
    }
}
