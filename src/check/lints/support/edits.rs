//! The edits behind fixes. They suit policies and packs alike.

use super::Context;
use crate::check::program::Entry;
use crate::diagnostic::{Diagnostic, Span};

const BLANKS: [char; 2] = [' ', '\t'];

/// A string as a policy or a pack writes it.
pub fn quoted(text: &str) -> String {
    let spell = |character: char| match character {
        '"' | '\\' | '\n' | '\t' | '\r' => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}

/// Adds the fix that writes `mended` in the entry's place, if there is something to write.
pub fn replacing(warning: Diagnostic, entry: &Entry, mended: Option<String>) -> Diagnostic {
    match mended.filter(|mended| !mended.is_empty() && *mended != entry.text) {
        Some(mended) => warning.with_fix(format!("write `{}`", quoted(&mended)), entry.span, quoted(&mended)),
        None => warning,
    }
}

/// Adds the fix that takes an entry out of its list, with its comma or its `except`.
pub fn removing(warning: Diagnostic, context: &Context<'_>, entry: &Entry) -> Diagnostic {
    let text = context.text(entry.span.file);
    let (before, after) = (text[..entry.span.start].trim_end_matches(BLANKS), &text[entry.span.end..]);
    let offset = |rest: &str| text.len() - rest.len();
    let range = if let Some(rest) = after.trim_start_matches(BLANKS).strip_prefix(',') {
        entry.span.start..offset(rest.trim_start_matches(BLANKS))
    } else if let Some(kept) = before.strip_suffix(',') {
        kept.len()..entry.span.end
    } else if let Some(kept) = before.strip_suffix("except") {
        // Without its `except`, an exception on the next line would become a keyword.
        match after.trim_start() {
            rest if rest.starts_with('"') => entry.span.start..offset(rest),
            rest if rest.starts_with('}') || rest.starts_with("except") => {
                kept.trim_end_matches([' ', '\t', ',']).len()..entry.span.end
            }
            _ => return warning,
        }
    } else {
        entry.span.start..entry.span.end
    };
    warning.with_fix("remove it", with_emptied_line(text, Span::new(entry.span.file, range)), "")
}

/// Widens a span to its whole lines, if nothing else is on them.
pub fn with_emptied_line(text: &str, span: Span) -> Span {
    let before = text[..span.start].trim_end_matches(BLANKS);
    let after = text[span.end..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
    match after.filter(|_| before.is_empty() || before.ends_with('\n')) {
        Some(after) => Span::new(span.file, before.len()..text.len() - after.len()),
        None => span,
    }
}
