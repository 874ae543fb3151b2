//! The generated parser, and what every part of the tree builder needs to read its output.

use super::ast::{Name, Path, Spanned};
use super::token::{Kind, Token};
use crate::diagnostic::{Diagnostic, FileId, Span};

/// How deep brackets and operators may nest. Every later pass recurses on the tree.
pub const MAX_DEPTH: usize = 128;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/policy.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Built<T> = Result<T, Box<Diagnostic>>;

/// Builds the tree of the one item that starts at `offset`.
pub struct Builder<'a> {
    pub file: FileId,
    pub offset: usize,
    pub tokens: &'a [Token<'a>],
}

impl Builder<'_> {
    /// The pair's span, less the blanks and comment that the parser passed while looking for more.
    pub fn span(&self, pair: &Pair) -> Span {
        let (start, end) = (self.offset + pair.as_span().start(), self.offset + pair.as_span().end());
        let before = &self.tokens[..self.tokens.partition_point(|token| token.start < end)];
        let code_end = before.iter().rfind(|token| token.is_code()).map_or(end, Token::end);
        Span::new(self.file, start..end.min(code_end))
    }

    pub fn spanned<T>(&self, pair: &Pair, value: T) -> Spanned<T> {
        Spanned { value, span: self.span(pair) }
    }

    /// The pair's text on one line, spaced in a way that does not depend on its layout.
    pub fn spelled(&self, pair: &Pair) -> String {
        let span = self.span(pair);
        let from = &self.tokens[self.tokens.partition_point(|token| token.start < span.start)..];
        let (mut text, mut is_after_word) = (String::new(), false);
        for token in from.iter().take_while(|token| token.start < span.end).filter(|token| token.is_code()) {
            let is_glued = matches!(token.text, "." | "," | ")" | "]") || token.text == "(" && is_after_word;
            if !(is_glued || text.is_empty() || text.ends_with(['.', '(', '['])) {
                text.push(' ');
            }
            text.push_str(token.text);
            is_after_word = token.kind == Kind::Word;
        }
        text
    }

    pub fn name(&self, pair: Pair) -> Name {
        self.spanned(&pair, pair.as_str().to_owned())
    }

    pub fn names(&self, pair: &Pair) -> Vec<Name> {
        all(pair, Rule::name).map(|name| self.name(name)).collect()
    }

    pub fn path(&self, pair: Pair) -> Path {
        self.spanned(&pair, self.names(&pair))
    }

    /// The name inside an optional part, such as `: high` or `once per app`.
    pub fn name_in(&self, pair: &Pair, part: Rule) -> Option<Name> {
        find(pair, part).map(|part| self.name(child(&part, Rule::name)))
    }
}

pub fn all<'a>(pair: &Pair<'a>, rule: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    pair.clone().into_inner().filter(move |inner| inner.as_rule() == rule)
}

pub fn find<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    all(pair, rule).next()
}

pub fn child<'a>(pair: &Pair<'a>, rule: Rule) -> Pair<'a> {
    find(pair, rule).expect("the grammar requires this part")
}

pub fn first<'a>(pair: &Pair<'a>) -> Pair<'a> {
    pair.clone().into_inner().next().expect("the grammar requires a part")
}

pub fn error(code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(code, span, message, help))
}

pub fn too_deep(span: Span) -> Box<Diagnostic> {
    let message = format!("this is nested deeper than the limit of {MAX_DEPTH} levels");
    error("nesting_limit", span, message, "move the inner part into a `let` or an `element` of its own")
}

/// The author's text as a message quotes it: short, and with nothing that a terminal would obey.
pub fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        shown.push('…');
    }
    format!("`{shown}`")
}
