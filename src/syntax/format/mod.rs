//! The formatter. It works on tokens, so every comment and every literal stays as it was written.
//!
//! The author's line breaks are kept. Spaces, indentation and braces are made regular, and a line that is
//! too long is split until it fits or cannot be split, which is why a second run finds nothing to do.

mod layout;
mod piece;
mod split;

use super::parse;
use crate::diagnostic::Diagnostic;

/// Lays a policy out in the standard style, 120 columns wide, with the line ends that it came with.
///
/// # Errors
///
/// The syntax errors, if there are any. Names and types are not checked.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let (file, errors) = parse(0, text);
    if !errors.is_empty() {
        return Err(errors);
    }
    let line_end = if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" };
    Ok(layout::write(&piece::pieces(text, &file), line_end))
}
