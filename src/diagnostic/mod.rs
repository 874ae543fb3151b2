//! What the compiler tells an author: plain data, drawn elsewhere.

mod render;

pub(crate) use render::Lines;

/// A position in [`crate::Checked::files`].
pub type FileId = usize;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub(crate) fn new(file: FileId, range: std::ops::Range<usize>) -> Self {
        Self { file, start: range.start, end: range.end }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    Warning,
    Error,
}

/// An error or a lint. Messages are one line, in lower case, with the author's text in backticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// A readable name, such as `unknown_name`.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    /// Other places that explain it.
    pub notes: Vec<(Span, String)>,
    /// The remedy.
    pub help: String,
    pub fix: Option<Fix>,
}

/// Edits that mend a diagnostic.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    pub(crate) fn error(code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self { severity: Severity::Error, code, message, span, notes: Vec::new(), help, fix: None }
    }

    pub(crate) fn warning(code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message, help) }
    }

    pub(crate) fn with_note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }

    pub(crate) fn with_fix(mut self, title: impl Into<String>, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix { title: title.into(), edits: vec![(span, replacement.into())] });
        self
    }
}

/// The files that one compilation read, policies and packs alike.
pub type Files = Vec<SourceFile>;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceFile {
    /// A path as the caller gave it, or `std.NAME` and `std/locales/TAG.toml` for what is shipped.
    pub name: String,
    pub text: std::borrow::Cow<'static, str>,
    pub shipped: bool,
}
