//! Diagnostics with their lines and columns, as JSON and as GitHub annotations.

use serde_json::{Value, json};

use super::text::printable;
use crate::{Checked, Diagnostic, Severity, Span};

/// Lines and columns count from 1, columns in characters. The end is the first character outside.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    pub start: (usize, usize),
    pub end: (usize, usize),
}

/// A diagnostic that no longer needs its sources.
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub place: Place,
    pub notes: Vec<(Place, String)>,
    /// The edits of its fix.
    pub edits: Vec<(Place, String)>,
}

/// Turns spans into places.
pub struct Locator<'a> {
    checked: &'a Checked,
    line_starts: Vec<Vec<usize>>,
}

impl<'a> Locator<'a> {
    pub fn new(checked: &'a Checked) -> Self {
        let starts = checked.files().iter().map(|file| codespan_reporting::files::line_starts(&file.text).collect());
        Self { checked, line_starts: starts.collect() }
    }

    fn place(&self, span: Span) -> Place {
        let (file, starts) = (&self.checked.files()[span.file], &self.line_starts[span.file]);
        let position = |offset: usize| {
            let line = starts.partition_point(|start| *start <= offset);
            (line, file.text.get(starts[line - 1]..offset).map_or(0, |before| before.chars().count()) + 1)
        };
        Place { file: file.name.clone(), start: position(span.start), end: position(span.end) }
    }

    pub fn finding(&self, diagnostic: Diagnostic) -> Finding {
        let locate = |(span, text): &(Span, String)| (self.place(*span), text.clone());
        Finding {
            place: self.place(diagnostic.span),
            notes: diagnostic.notes.iter().map(locate).collect(),
            edits: diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(locate).collect(),
            diagnostic,
        }
    }
}

impl Place {
    fn json(&self) -> Value {
        let (start, end) = (self.start, self.end);
        json!({"file": self.file, "line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1})
    }

    /// The path with forward slashes and no leading `./`, as code hosts want it.
    pub fn portable_path(&self) -> String {
        self.file.replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned()
    }
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
    }

    /// `error` or `warning`, which JSON, SARIF and GitHub all spell alike.
    pub fn level(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    pub fn json(&self) -> Value {
        let with_text = |places: &[(Place, String)], key: &str| {
            let one = |(place, text): &(Place, String)| {
                let mut json = place.json();
                json[key] = json!(text);
                json
            };
            Value::from_iter(places.iter().map(one))
        };
        let Diagnostic { code, message, help, fix, .. } = &self.diagnostic;
        let mut json = self.place.json();
        json["severity"] = json!(self.level());
        json["code"] = json!(code);
        json["message"] = json!(message);
        json["help"] = json!(help);
        json["notes"] = with_text(&self.notes, "message");
        json["fix"] =
            json!(fix.as_ref().map(|fix| json!({"title": fix.title, "edits": with_text(&self.edits, "text")})));
        json
    }

    /// One workflow command, escaped so that nothing in a policy can end it or start another.
    pub fn annotation(&self) -> String {
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let Diagnostic { code, message, help, .. } = &self.diagnostic;
        let Place { start, end, .. } = self.place;
        let mut properties =
            format!("file={},line={},endLine={}", property(&self.place.portable_path()), start.0, end.0);
        // GitHub takes columns only within one line.
        if start.0 == end.0 {
            properties += &format!(",col={},endColumn={}", start.1, end.1);
        }
        format!("::{} {properties},title={code}::{}%0Ahelp: {}\n", self.level(), data(message), data(help))
    }
}
