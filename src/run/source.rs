//! Pointing back at what the author wrote.

use super::text::{printable, shorten};
use crate::diagnostic::FileId;
use crate::{Checked, Span};

/// The file that was named, as against those it imports.
pub const ROOT: FileId = 0;

pub fn text(checked: &Checked, span: Span) -> &str {
    checked.files().get(span.file).and_then(|file| file.text.get(span.start..span.end)).unwrap_or_default()
}

/// The text on one line, and short.
pub fn quote(checked: &Checked, span: Span) -> String {
    shorten(&printable(&text(checked, span).split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// From 1.
pub fn line(checked: &Checked, span: Span) -> usize {
    checked.line(span)
}

pub fn file(checked: &Checked, span: Span) -> &str {
    checked.files().get(span.file).map_or("", |file| &file.name)
}

/// `shop.policy:12`
pub fn place(checked: &Checked, span: Span) -> String {
    format!("{}:{}", printable(file(checked, span)), line(checked, span))
}
