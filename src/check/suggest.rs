//! "Did you mean".

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::Name;

/// The candidate that `written` is most likely a slip for.
pub(super) fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    if written.len() > LONGEST_COMPARED {
        return None;
    }
    let lower = written.to_lowercase();
    let tolerance = (written.len() / 3).clamp(1, 3);
    let close =
        candidates.into_iter().filter(|name| *name != written && name.len().abs_diff(written.len()) <= tolerance);
    let (distance, name) = close.map(|name| (strsim::osa_distance(&lower, name), name)).min()?;
    (distance <= tolerance && distance < written.len()).then_some(name)
}

/// Puts a suggestion, if there is one, in place of a diagnostic's help, and offers it as a fix.
pub(super) fn suggesting(mut diagnostic: Diagnostic, span: Span, suggestion: Option<&str>) -> Diagnostic {
    let Some(name) = suggestion else { return diagnostic };
    diagnostic.help = format!("did you mean `{name}`?");
    diagnostic.with_fix(format!("change it to `{name}`"), span, name)
}

/// An error for a word that is none of a fixed few. `what` is a noun with its article.
pub(super) fn not_one_of(name: &Name, what: &str, choices: &[&str]) -> Diagnostic {
    let message = format!("`{}` is not {what}", name.value);
    let error = Diagnostic::error("unknown_name", name.span, message, format!("use {}", either(choices)));
    suggesting(error, name.span, nearest(&name.value, choices.iter().copied()))
}

/// "`a`, `b` or `c`"
pub(super) fn either(choices: &[impl AsRef<str>]) -> String {
    let quoted: Vec<_> = choices.iter().map(|choice| format!("`{}`", choice.as_ref())).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}
