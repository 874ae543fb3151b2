//! The TOML of a locale pack.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, FileId, Span};

pub(super) type Words = Vec<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Pack {
    pub accents: Accents,
    pub keywords: BTreeMap<Spanned<String>, Keywords>,
    pub messages: BTreeMap<Spanned<String>, Spanned<String>>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Accents {
    #[default]
    Optional,
    Required,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of `words`, `local_words`, `except` and `local_except`")]
pub(super) struct Keywords {
    pub words: Words,
    pub local_words: Words,
    pub labels: Words,
    pub local_labels: Words,
    pub except: Words,
    pub local_except: Words,
    /// Why this language needs no word for the set.
    pub not_needed: Option<Spanned<String>>,
}

impl Keywords {
    /// The error in a `not_needed` that gives no reason, or that the table's own words contradict.
    pub fn misplaced_reason(&self, file: FileId) -> Option<Diagnostic> {
        let reason = self.not_needed.as_ref()?;
        let (message, help) = if reason.get_ref().trim().is_empty() {
            ("`not_needed` gives no reason", "say why this language needs no word, or remove the line")
        } else if [&self.words, &self.local_words, &self.labels, &self.local_labels].iter().any(|it| !it.is_empty()) {
            ("this set has words, and says that it needs none", "remove `not_needed`")
        } else {
            return None;
        };
        Some(Diagnostic::error("bad_pack", Span::new(file, reason.span()), message, help))
    }
}

pub(super) fn invalid(file: FileId, text: &str, error: &toml::de::Error) -> Diagnostic {
    let span = Span::new(file, error.span().unwrap_or(0..0));
    let line_start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let help = if line.contains(['“', '”', '‘', '’']) && !line.contains('"') {
        "this line has curly quotes; put strings in straight ones, `\"`"
    } else if line.split('"').next().is_some_and(|key| key.contains('\u{a0}')) {
        "this line has a no-break space; type a plain one"
    } else {
        "a pack has `[keywords.SET]` tables with `words = [\"…\"]`, and `[messages]` with `RULE = \"…\"`"
    };
    let cause = error.message().lines().collect::<Vec<_>>().join("; ");
    Diagnostic::error("bad_pack", span, format!("this pack cannot be read: {cause}"), help)
}

/// The BCP 47 spelling of a pack's file stem: `pt_br` is `pt-BR`.
pub(crate) fn locale_tag(stem: &str) -> Option<String> {
    let mut parts = stem.split(['-', '_']);
    let language =
        parts.next().filter(|it| (2..=3).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_alphabetic()))?;
    let mut tag = language.to_ascii_lowercase();
    for part in parts {
        if !(2..=8).contains(&part.len()) || !part.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        let capitals = match part.len() {
            2 => 2,
            4 => 1,
            _ => 0,
        };
        let (head, tail) = part.split_at(capitals);
        tag = format!("{tag}-{}{}", head.to_ascii_uppercase(), tail.to_ascii_lowercase());
    }
    Some(tag)
}
