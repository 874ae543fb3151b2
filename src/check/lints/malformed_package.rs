//! A package name that no app can have.

use super::Lint;
use super::support::{Context, edits, shown};
use crate::check::program::{Field, Subject, Type};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::SetKind;

pub const LINT: Lint = Lint {
    name: "malformed_package",
    summary: "A package name that no app can have.",
    explanation: "A package is two or more words of ASCII letters, digits, `_` and `-`, joined by dots, as in\n\
        `com.whatsapp`. It is not the app's name, its store address or an activity. The only\n\
        wildcard is `*`.",
    example: r#"apps banks: high { "com.mybank.app/.Main" }"#,
    mended: r#"apps banks: high { "com.mybank.app" }"#,
    check,
};

fn check(context: &Context<'_>) {
    // A list written in a condition may also hold classes, activities or permissions.
    let tested = &context.glob_sets_for(Subject::App) | &context.glob_sets_for(Subject::Field(Field::Package));
    let sets = context.program.sets.iter().enumerate().filter(|(_, set)| set.kind == SetKind::Apps);
    let sets = sets.filter(|(id, set)| !set.declared.name.is_empty() || tested.contains(id));
    let in_sets = sets.flat_map(|(_, set)| set.entries.iter().filter(|entry| context.owns_entry(set, entry)));
    for entry in context.own_list_items(&Type::Apps).iter().chain(in_sets) {
        if let Some(help) = fault(&entry.text) {
            let warning =
                Diagnostic::warning(LINT.name, entry.span, format!("{} is not a package name", shown(entry)), help);
            context.report(edits::replacing(warning, entry, mended(&entry.text)));
        }
    }
}

fn fault(glob: &str) -> Option<&'static str> {
    // iOS's bundle ids may have hyphens, and parts that start with a digit.
    let is_word = |word: &str| word.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '*');
    if glob.contains('/') {
        Some("write the package alone, without an activity or an address")
    } else if !glob.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-*".contains(&byte)) {
        Some("a package has only ASCII letters, digits, `_`, `-` and dots, and the only wildcard is `*`")
    } else if !glob.split('.').all(is_word) {
        Some("each part between dots starts with a letter or a digit; `com.bank.*` covers all of a vendor's apps")
    } else if !glob.contains(['.', '*']) && glob != "android" {
        Some("write the package, as in `com.whatsapp`; `adb shell pm list packages` lists them")
    } else {
        None
    }
}

fn mended(glob: &str) -> Option<String> {
    let glob = glob.trim().trim_start_matches("package:");
    let package = glob.split_once("?id=").map_or(glob, |(_, rest)| rest).split(['/', '&']).next()?;
    let package = if package.ends_with('.') { format!("{package}*") } else { package.to_owned() };
    fault(&package).is_none().then_some(package)
}
