//! Groups pieces into lines, and writes the lines with their indentation.

use std::ops::Range;

use super::piece::{Joint, Piece};
use super::split::split;
use crate::syntax::token::Kind;

const WIDTH: usize = 120;
const INDENT: usize = 2;

/// A run of pieces, in which line ends are passed over.
#[derive(Clone)]
pub struct Line {
    pub range: Range<usize>,
    /// It goes on with a line of exceptions, and so repeats the word `except`.
    pub except: bool,
}

pub fn write(pieces: &[Piece], line_end: &str) -> String {
    let mut writer = Writer { pieces, line_end, text: String::new(), open: Vec::new(), comments: Vec::new() };
    let mut previous: Option<usize> = None;
    for range in lines(pieces) {
        let gap =
            previous.map_or(0, |last| pieces[last..range.start].iter().filter(|it| it.kind == Kind::LineEnd).count());
        let follows_bracket = previous.is_some_and(|last| pieces[last].kind == Kind::Open);
        previous = Some(range.end - 1);
        if gap > 1 && !follows_bracket && pieces[range.start].kind != Kind::Close {
            writer.comments.push("");
        }
        match &pieces[range.start] {
            Piece { kind: Kind::Comment, text, .. } => writer.comments.push(text),
            _ => writer.code(Line { range, except: false }),
        }
    }
    writer.flush_comments(0);
    writer.text
}

/// The author's lines. Braces that span lines open at the end of one, and close at the start of another.
fn lines(pieces: &[Piece]) -> Vec<Range<usize>> {
    let line_ends: Vec<usize> = (0..pieces.len()).filter(|&index| pieces[index].kind == Kind::LineEnd).collect();
    let line_of = |index: usize| line_ends.partition_point(|&end| end < index);
    let spans_lines = |index: usize| line_of(index) != line_of(pieces[index].partner);
    let mut lines: Vec<Range<usize>> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if piece.kind == Kind::LineEnd || is_spare_comma(pieces, index) {
            continue;
        }
        let continues = |line: &&mut Range<usize>| match (&pieces[line.end - 1], piece.text) {
            (last, _) if last.kind == Kind::Comment => false,
            (_, "{") => true,
            _ if line_of(line.end - 1) != line_of(index) => false,
            _ if piece.kind == Kind::Comment => true,
            (last, _) if last.text == "{" => !spans_lines(line.end - 1),
            (_, "}") => !spans_lines(index),
            _ => true,
        };
        match lines.last_mut().filter(continues) {
            Some(line) => line.end = index + 1,
            None => lines.push(index..index + 1),
        }
    }
    lines
}

/// Whether a comma stands beside a line end or a closing brace that would do its work.
fn is_spare_comma(pieces: &[Piece], index: usize) -> bool {
    let ends = |other: Option<&Piece>| other.is_none_or(|it| matches!(it.kind, Kind::LineEnd | Kind::Comment));
    matches!(pieces[index].joint, Some(Joint::Separator | Joint::EntrySeparator))
        && (ends(pieces.get(index + 1)) || ends(pieces.get(index - 1)) || pieces[index + 1].text == "}")
}

/// The pieces of a line that are written, each with the space before it.
pub fn spaced<'a>(pieces: &'a [Piece], range: Range<usize>) -> impl Iterator<Item = (&'static str, &'a Piece<'a>)> {
    let start = range.start;
    let written = range.filter(|&index| pieces[index].kind != Kind::LineEnd && !is_spare_comma(pieces, index));
    written.map(move |index| {
        let piece = &pieces[index];
        (if index == start || piece.glued && piece.kind != Kind::Comment { "" } else { " " }, piece)
    })
}

struct Writer<'a> {
    pieces: &'a [Piece<'a>],
    line_end: &'a str,
    text: String,
    /// For each open bracket, the indentation of the line that opened it.
    open: Vec<usize>,
    /// Comment lines and blank lines, which wait for the indentation of the code below them.
    comments: Vec<&'a str>,
}

impl Writer<'_> {
    fn code(&mut self, line: Line) {
        // A lint is allowed by a comment on its line or above it, so such a line has to stay whole.
        let trailing = self.pieces[line.range.end - 1].text;
        let pinned =
            self.comments.iter().chain([&trailing]).any(|text| text.starts_with("//") && text.contains("allow("));
        let mut pending = vec![line];
        while let Some(line) = pending.pop() {
            let (first, outer) = (&self.pieces[line.range.start], self.open.last().copied());
            let inner = outer.map_or(0, |indent| indent + INDENT);
            let indent = match first.kind {
                Kind::Close => outer.unwrap_or(0),
                _ if first.text == "{" => inner,
                _ => inner + first.hang * INDENT,
            };
            match split(self.pieces, &line, WIDTH.saturating_sub(indent)).filter(|_| !pinned) {
                Some(parts) => pending.extend(parts.into_iter().rev()),
                None => {
                    self.flush_comments(indent.max(inner));
                    self.line(&line, indent);
                }
            }
        }
    }

    fn line(&mut self, line: &Line, indent: usize) {
        self.text.push_str(&" ".repeat(indent));
        self.text.push_str(if line.except { "except " } else { "" });
        for (space, piece) in spaced(self.pieces, line.range.clone()) {
            self.text.extend([space, piece.text]);
            match piece.kind {
                Kind::Open => self.open.push(indent),
                Kind::Close => drop(self.open.pop()),
                _ => {}
            }
        }
        self.text.push_str(self.line_end);
    }

    fn flush_comments(&mut self, indent: usize) {
        for comment in self.comments.drain(..) {
            let indent = " ".repeat(if comment.is_empty() { 0 } else { indent });
            self.text.extend([&indent, comment, self.line_end]);
        }
    }
}
