//! A resource id that no node is likely to have.

use super::Lint;
use super::support::{Context, edits, shown};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::SetKind;

pub const LINT: Lint = Lint {
    name: "malformed_id",
    summary: "A resource id that no node is likely to have.",
    explanation: "Write an id as its name, `pay_button`, or in full, `com.shop:id/pay_button`. The forms of\n\
        layouts and code, `@+id/pay_button` and `R.id.pay_button`, never appear on a screen. The\n\
        only wildcard is `*`. A Compose test tag can be any text; allow the lint for one that has\n\
        spaces or slashes.",
    example: r#"ids payments: critical { "@+id/pay_button" }"#,
    mended: r#"ids payments: critical { "pay_button" }"#,
    check,
};

const SOURCE_PREFIXES: [&str; 6] = ["@+id/", "@id/", "R.id.", ":id/", "id/", "@"];

fn check(context: &Context<'_>) {
    for (_, entry) in context.own_entries().filter(|(set, _)| set.kind == SetKind::Ids) {
        if let Some(help) = fault(&entry.text) {
            let warning =
                Diagnostic::warning(LINT.name, entry.span, format!("{} is not a resource id", shown(entry)), help);
            context.report(edits::replacing(warning, entry, mended(&entry.text)));
        }
    }
}

fn fault(glob: &str) -> Option<&'static str> {
    let name = glob.split_once(":id/").map_or(glob, |(_, name)| name);
    if SOURCE_PREFIXES.iter().any(|prefix| glob.starts_with(prefix)) || name.is_empty() || name.contains('/') {
        Some("write the name alone, as in `pay_button`, or in full, as in `com.shop:id/pay_button`")
    } else if glob.contains(char::is_whitespace) {
        Some("an id has no spaces")
    } else if name.contains(".*") || glob.contains(['^', '[', '|', '?', '\\', '(']) || name.ends_with('$') {
        Some("this is a glob and not a pattern; the only wildcard is `*`")
    } else {
        None
    }
}

fn mended(glob: &str) -> Option<String> {
    let glob = glob.trim();
    let name = SOURCE_PREFIXES.iter().find_map(|prefix| glob.strip_prefix(prefix)).unwrap_or(glob).replace(".*", "*");
    fault(&name).is_none().then_some(name)
}
