//! A class name without its package.

use super::Lint;
use super::support::{Context, edits, shown};
use crate::check::program::{Field, Subject};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "malformed_class",
    summary: "A class name without its package.",
    explanation: "Android reports a class in full, as `android.widget.Button`, and `is` compares all of it.\n\
        Write `*.Button`, or `class has \"button\"` to take in `ImageButton` and the like.",
    example: r#"export element buttons { class is "Button" }"#,
    mended: r#"export element buttons { class is "*.Button" }"#,
    check,
};

fn check(context: &Context<'_>) {
    for entry in context.own_globs_for(Subject::Field(Field::Class)).filter(|entry| !entry.text.contains(['.', '*'])) {
        let help = "a class has its package, as in `android.widget.Button`; `*.` stands for any";
        let warning =
            Diagnostic::warning(LINT.name, entry.span, format!("{} is not a whole class", shown(entry)), help);
        context.report(edits::replacing(warning, entry, Some(format!("*.{}", entry.text))));
    }
}
