//! Parses a file item by item, and finds its footing again after a mistake.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::ast::{File, Item, ItemKind, Name, Spanned};
use super::grammar::{Builder, Grammar, MAX_DEPTH, Pair, Rule, first, too_deep};
use super::mistake::Mistake;
use super::token::{Kind, Token, starts_declaration, tokenize};
use crate::diagnostic::{Diagnostic, FileId, Span};

const MAX_BYTES: usize = 8 << 20;
/// Far more than the most keywords need. A token of a dense expression costs some 400 bytes to parse.
const MAX_TOKENS: usize = 1_500_000;
const MAX_ERRORS: usize = 50;
const SPLIT_IT: &str = "split it into several files and `use` them";

/// Parses one file in linear time. A declaration with a mistake gives one error and an [`ItemKind::Broken`].
pub fn parse(file: FileId, text: &str) -> (File, Vec<Diagnostic>) {
    if text.len() > MAX_BYTES {
        let message = format!("this file is larger than the size limit of {} MiB", MAX_BYTES >> 20);
        return (File::default(), vec![Diagnostic::error("size_limit", Span::new(file, 0..0), message, SPLIT_IT)]);
    }
    let source = Source { file, text, tokens: tokenize(text) };
    if let Some(token) = source.tokens.iter().filter(|token| token.is_code()).nth(MAX_TOKENS) {
        let message = "this file is past the limit of 1,500,000 words, strings and signs";
        let error = Diagnostic::error("size_limit", source.span(token), message, SPLIT_IT);
        return (File::default(), vec![error]);
    }
    if let Some(bracket) = source.bracket_past_limit() {
        return (File::default(), vec![*too_deep(source.span(bracket))]);
    }
    let comments = source.tokens.iter().filter(|token| token.kind == Kind::Comment);
    let comments = comments.map(|comment| source.spanned(comment)).collect();
    let (mut items, mut errors, mut index) = (Vec::new(), Vec::new(), 0);
    while let Some(token) = source.tokens.get(index) {
        if !token.is_code() {
            index += 1;
        } else if errors.len() == MAX_ERRORS {
            let message = format!("stopped reading here, after {MAX_ERRORS} syntax errors");
            let help = "mend the errors above, and check that this file is a policy";
            errors.push(Diagnostic::error("error_limit", source.span(token), message, help));
            break;
        } else {
            let (item, next) = source.item(index, &mut errors);
            items.push(item);
            index = next;
        }
    }
    (File { items, comments }, errors)
}

struct Source<'a> {
    file: FileId,
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

/// The token at which the grammar gave up, and what it would have taken there.
struct Stuck {
    at: usize,
    wanted: Vec<Rule>,
}

impl<'a> Source<'a> {
    fn span(&self, token: &Token) -> Span {
        Span::new(self.file, token.start..token.end())
    }

    fn spanned(&self, token: &Token) -> Spanned<String> {
        Spanned { value: token.text.to_owned(), span: self.span(token) }
    }

    fn index_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end() <= offset)
    }

    fn bracket_past_limit(&self) -> Option<&Token<'a>> {
        let mut depth = 0_usize;
        self.tokens.iter().find(|token| {
            depth = (depth + usize::from(token.kind == Kind::Open)).saturating_sub((token.kind == Kind::Close).into());
            depth > MAX_DEPTH
        })
    }

    /// The item that starts at token `start`, and the token at which to go on.
    fn item(&self, start: usize, errors: &mut Vec<Diagnostic>) -> (Item, usize) {
        let offset = self.tokens[start].start;
        let (built, next) = match self.attempt(start, self.tokens.len()) {
            Ok(pair) => {
                let builder = Builder { file: self.file, offset, tokens: &self.tokens };
                (builder.declaration(first(&pair)), self.index_at(offset + pair.as_span().end()))
            }
            Err(stuck) => {
                let next = self.next_declaration(start, stuck.at);
                (Err(Box::new(self.explain(start, next, stuck))), next)
            }
        };
        let kind = built.unwrap_or_else(|error| {
            errors.push(*error);
            ItemKind::Broken { name: self.declared_name(start) }
        });
        let last = self.tokens[start..next].iter().rfind(|token| token.is_code() && token.text != ",");
        let span = Span::new(self.file, offset..last.map_or(offset, Token::end));
        (Item { doc: self.doc(start), kind, span }, next)
    }

    fn attempt(&self, start: usize, end: usize) -> Result<Pair<'a>, Stuck> {
        let offset = self.tokens[start].start;
        match Grammar::parse(Rule::item, &self.text[offset..self.tokens[end - 1].end()]) {
            Ok(mut pairs) => Ok(pairs.next().expect("an item is one pair")),
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                let wanted = match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => positives,
                    ErrorVariant::CustomError { .. } => Vec::new(),
                };
                Err(Stuck { at: self.index_at(offset + at), wanted })
            }
        }
    }

    fn explain(&self, start: usize, next: usize, stuck: Stuck) -> Diagnostic {
        // An unfinished declaration runs on into the next, but the mistake is where it should have ended.
        let stuck = if stuck.at < next { stuck } else { self.attempt(start, next).err().unwrap_or(stuck) };
        let tokens = &self.tokens[start..next];
        Mistake { file: self.file, tokens, at: stuck.at - start, wanted: &stuck.wanted }.explain()
    }

    /// The first declaration from the line of `stuck` on that is indented no deeper than the broken one.
    fn next_declaration(&self, start: usize, stuck: usize) -> usize {
        let line_start = |index: usize| self.tokens[..index].iter().rposition(|token| token.kind == Kind::LineEnd);
        let indent =
            |index: usize| self.tokens[index].start - line_start(index).map_or(0, |end| self.tokens[end].end());
        let (from, deepest) = (line_start(stuck).unwrap_or(0).max(start) + 1, indent(start));
        (from..self.tokens.len())
            .find(|&index| starts_declaration(&self.tokens, index) && indent(index) <= deepest)
            .unwrap_or(self.tokens.len())
    }

    fn declared_name(&self, start: usize) -> Option<Name> {
        let skipped = usize::from(self.tokens[start].text == "export");
        let [keyword, name, ..] = &self.tokens[start + skipped..] else { return None };
        let declares = !matches!(keyword.text, "policy" | "use" | "extend" | "set" | "lock" | "test");
        (declares && keyword.kind == Kind::Word && name.kind == Kind::Word).then(|| self.spanned(name))
    }

    /// The `///` lines among the comment lines directly above token `start`.
    fn doc(&self, start: usize) -> String {
        let mut lines = Vec::new();
        let mut above = &self.tokens[..start];
        while let [rest @ .., comment, Token { kind: Kind::LineEnd, .. }] = above
            && comment.kind == Kind::Comment
            && rest.last().is_none_or(|token| token.kind == Kind::LineEnd)
        {
            let line = comment.text.strip_prefix("///").filter(|line| !line.starts_with('/'));
            lines.extend(line.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()));
            above = rest;
        }
        lines.reverse();
        lines.join("\n")
    }
}
