//! Draws a diagnostic beside its source.

use std::ops::Range;

use codespan_reporting::diagnostic as drawn;
use codespan_reporting::files::{self, Error};
use codespan_reporting::term::{self, termcolor::Buffer};

use super::{Diagnostic, FileId, Severity, SourceFile, Span};

/// A longer line is generated text, and would bury the message.
const LONGEST_LINE_SHOWN: usize = 1000;

/// Where each file's lines start.
#[derive(Debug)]
pub(crate) struct Lines(Vec<Vec<usize>>);

impl Lines {
    pub(crate) fn of(files: &[SourceFile]) -> Self {
        Self(files.iter().map(|file| files::line_starts(&file.text).collect()).collect())
    }

    /// From 1.
    pub(crate) fn number(&self, span: Span) -> usize {
        self.0.get(span.file).map_or(1, |starts| starts.partition_point(|start| *start <= span.start))
    }
}

struct Shelf<'a> {
    files: &'a [SourceFile],
    lines: &'a Lines,
}

impl<'a> files::Files<'a> for Shelf<'a> {
    type FileId = FileId;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, file: FileId) -> Result<String, Error> {
        Ok(printable(&self.files.get(file).ok_or(Error::FileMissing)?.name, &[]))
    }

    fn source(&'a self, file: FileId) -> Result<&'a str, Error> {
        Ok(&self.files.get(file).ok_or(Error::FileMissing)?.text)
    }

    fn line_index(&'a self, file: FileId, offset: usize) -> Result<usize, Error> {
        let starts = self.lines.0.get(file).ok_or(Error::FileMissing)?;
        Ok(starts.partition_point(|&start| start <= offset).saturating_sub(1))
    }

    fn line_range(&'a self, file: FileId, line: usize) -> Result<Range<usize>, Error> {
        let starts = self.lines.0.get(file).ok_or(Error::FileMissing)?;
        let end = self.source(file)?.len();
        Ok(starts.get(line).copied().unwrap_or(end)..starts.get(line + 1).copied().unwrap_or(end))
    }
}

impl Shelf<'_> {
    /// The span, widened to whole characters. Absent if there is no text to show.
    fn range(&self, span: Span) -> Option<Range<usize>> {
        let text = &self.files.get(span.file).filter(|file| !file.text.is_empty())?.text;
        let start = (0..=span.start.min(text.len())).rfind(|&at| text.is_char_boundary(at))?;
        let end = (span.end.clamp(start, text.len())..=text.len()).find(|&at| text.is_char_boundary(at))?;
        Some(start..end)
    }

    fn lines_around(&self, span: Span) -> impl Iterator<Item = &str> {
        use files::Files;
        let line = |offset| self.line_index(span.file, offset).unwrap_or(0);
        let lines = line(span.start).saturating_sub(1)..=line(span.end) + 1;
        lines.filter_map(move |line| self.source(span.file).ok()?.get(self.line_range(span.file, line).ok()?))
    }
}

/// Replaces what a terminal would obey rather than show.
fn printable(text: &str, kept: &[char]) -> String {
    let is_command = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_command(c) && !kept.contains(&c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

impl Diagnostic {
    pub(crate) fn render(&self, files: &[SourceFile], lines: &Lines, color: bool) -> String {
        let shelf = Shelf { files, lines };
        let severity = match self.severity {
            Severity::Warning => drawn::Severity::Warning,
            Severity::Error => drawn::Severity::Error,
        };
        let primary = shelf.range(self.span).map(|range| drawn::Label::primary(self.span.file, range));
        let secondary = self.notes.iter().filter_map(|(span, note)| {
            Some(drawn::Label::secondary(span.file, shelf.range(*span)?).with_message(printable(note, &[])))
        });
        let help = (!self.help.is_empty()).then(|| format!("help: {}", printable(&self.help, &[])));
        let picture = drawn::Diagnostic::new(severity)
            .with_code(self.code)
            .with_message(printable(&self.message, &[]))
            .with_labels(primary.into_iter().chain(secondary).collect())
            .with_notes(help.into_iter().collect());

        let spans = self.notes.iter().map(|(span, _)| *span).chain([self.span]);
        let shown: Vec<_> = spans.flat_map(|span| shelf.lines_around(span)).collect();
        let is_long = shown.iter().any(|line| line.len() > LONGEST_LINE_SHOWN);
        let display_style = if is_long { term::DisplayStyle::Medium } else { term::DisplayStyle::Rich };
        // An escape in the source could not be told from those of the colours.
        let color = color && (is_long || !shown.iter().any(|line| line.contains('\u{1b}')));
        let mut buffer = if color { Buffer::ansi() } else { Buffer::no_color() };
        let config = term::Config { display_style, ..term::Config::default() };
        match term::emit_to_write_style(&mut buffer, &config, &shelf, &picture) {
            Ok(()) => {
                printable(&String::from_utf8_lossy(buffer.as_slice()), if color { &['\n', '\u{1b}'] } else { &['\n'] })
            }
            Err(_) => printable(&format!("{}: {}\n", self.code, self.message), &['\n']),
        }
    }
}
