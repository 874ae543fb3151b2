//! Splits a message into its literal text and the `{values}` that it quotes.

use super::ast::{Message, MessagePart, Name, Path};
use super::grammar::{Builder, Built, Pair, Rule, error, excerpt, find};
use super::token::is_name;
use crate::diagnostic::{Diagnostic, Span};

const HELP: &str = "quote a value as in `{target.label}`, and write `{{` or `}}` for a brace itself";

/// Parses a message whose escapes are already undone, such as a locale pack's. `span` includes its quotes.
#[allow(clippy::result_large_err, reason = "the caller stores the diagnostic at once")]
pub fn parse_message(span: Span, text: &str) -> Result<Message, Diagnostic> {
    let verbatim = span.end - span.start == text.len() + 2;
    split(span, text, if verbatim { text } else { "" }).map_err(|error| *error)
}

impl Builder<'_> {
    pub fn message_in(&self, pair: &Pair) -> Built<Option<Message>> {
        let Some(string) = find(pair, Rule::string) else { return Ok(None) };
        let written = &string.as_str()[1..];
        let text = self.text(string)?;
        split(text.span, &text.value, written).map(Some)
    }
}

/// `written` is the source after the opening quote, in which each value is looked up to give it a span.
fn split(span: Span, text: &str, written: &str) -> Built<Message> {
    let (mut parts, mut literal, mut rest, mut searched) = (Vec::new(), String::new(), text, 0);
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = (&rest[at..=at], &rest[at + 1..]);
        literal.push_str(&rest[..at]);
        if let Some(after) = after.strip_prefix(brace) {
            literal.push_str(brace);
            rest = after;
            continue;
        }
        let Some((value, after)) = after.split_once('}').filter(|_| brace == "{") else {
            return Err(error("syntax", span, format!("a `{brace}` in this message has no partner"), HELP));
        };
        if !value.split('.').all(is_name) {
            let message = format!("{} does not name a value", excerpt(&format!("{{{value}}}")));
            return Err(error("syntax", span, message, HELP));
        }
        let found = written[searched..].find(&format!("{{{value}}}")).map(|at| searched + at + 1);
        searched = found.unwrap_or(written.len());
        if !literal.is_empty() {
            parts.push(MessagePart::Literal(std::mem::take(&mut literal)));
        }
        parts.push(MessagePart::Value(path(value, found.map(|at| span.start + 1 + at), span)));
        rest = after;
    }
    literal.push_str(rest);
    if !literal.is_empty() {
        parts.push(MessagePart::Literal(literal));
    }
    Ok(Message { value: parts, span })
}

fn path(text: &str, start: Option<usize>, message: Span) -> Path {
    let place =
        |from: usize, to: usize| start.map_or(message, |start| Span::new(message.file, start + from..start + to));
    let mut next = 0;
    let names = text.split('.').map(|name| {
        let span = place(next, next + name.len());
        next += name.len() + 1;
        Name { value: name.to_owned(), span }
    });
    Path { value: names.collect(), span: place(0, text.len()) }
}
