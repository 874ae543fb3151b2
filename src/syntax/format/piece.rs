//! Tokens, each with what the grammar knows about its place.

use std::ops::Range;

use pest::Parser;

use crate::syntax::ast::File;
use crate::syntax::grammar::{Grammar, Pair, Rule};
use crate::syntax::token::{Kind, tokenize};

/// What a line may be split at, the preferred first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    Except,
    /// A comma between clauses, steps, nodes, signals or declarations, for which a line end can stand.
    Separator,
    /// The same between a set's entries.
    EntrySeparator,
    /// A comma in a list or a call.
    Comma,
    Braces,
    Suffix,
    Else,
    Then,
    Or,
    And,
    Brackets,
}

pub struct Piece<'a> {
    pub kind: Kind,
    pub text: &'a str,
    start: usize,
    /// No space comes before it.
    pub glued: bool,
    /// The steps of indentation that it gets at the start of a line, as it goes on with an earlier one.
    pub hang: usize,
    pub joint: Option<Joint>,
    /// For a bracket the index of the other, else its own.
    pub partner: usize,
}

/// `file` is the tree of `text`, without errors.
pub fn pieces<'a>(text: &'a str, file: &File) -> Vec<Piece<'a>> {
    let mut pieces = unmarked(text);
    for item in &file.items {
        let pairs = Grammar::parse(Rule::item, &text[item.span.start..item.span.end]).expect("it parsed before");
        for pair in pairs.flatten() {
            mark(&mut pieces, &pair, item.span.start);
        }
    }
    pieces
}

fn unmarked(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut open) = (Vec::<Piece>::new(), Vec::new());
    for (index, token) in tokenize(text).into_iter().enumerate() {
        let before = pieces.last().map_or("", |piece| piece.text);
        let glued = matches!((before, token.text), (_, "," | ":" | ")" | "]") | ("(" | "[", _) | ("{", "}"));
        let joint = match token.text {
            "," => Some(Joint::Separator),
            "{" => Some(Joint::Braces),
            "(" | "[" => Some(Joint::Brackets),
            _ => None,
        };
        let mut partner = index;
        if token.kind == Kind::Open {
            open.push(index);
        } else if token.kind == Kind::Close {
            partner = open.pop().unwrap_or(index);
            pieces[partner].partner = index;
        }
        let text = if token.kind == Kind::Comment { token.text.trim_end() } else { token.text };
        pieces.push(Piece { kind: token.kind, text, start: token.start, glued, hang: 0, joint, partner });
    }
    pieces
}

fn mark(pieces: &mut [Piece], pair: &Pair, offset: usize) {
    let index_of = |at: usize| pieces.partition_point(|piece| piece.start < offset + at);
    let (first, end) = (index_of(pair.as_span().start()), index_of(pair.as_span().end()));
    match pair.as_rule() {
        Rule::path | Rule::locale_tag | Rule::integer => {
            pieces[first + 1..end].iter_mut().for_each(|it| it.glued = true)
        }
        Rule::minus => pieces[first + 1].glued = true,
        Rule::attribute if end > first + 2 => pieces[first + 1..first + 3].iter_mut().for_each(|it| it.glued = true),
        Rule::events | Rule::tag | Rule::point | Rule::locale => mark_commas(pieces, first..end, None),
        Rule::list | Rule::arguments | Rule::parameters => {
            pieces[first].glued |= pair.as_rule() != Rule::list;
            mark_commas(pieces, first + 1..end, Some(Joint::Comma));
        }
        Rule::about => mark_commas(pieces, first..end, Some(Joint::Comma)),
        Rule::set | Rule::extend => {
            let body = pieces[end - 1].partner + 1..end;
            mark_commas(pieces, body, Some(Joint::EntrySeparator));
        }
        Rule::EXCEPT => pieces[first].joint = Some(Joint::Except),
        Rule::sum | Rule::scope | Rule::ELSE => pieces[first].joint = Some(Joint::Suffix),
        Rule::connective => {
            pieces[first].joint = Some(match pair.as_str() {
                "else" => Joint::Else,
                "then" => Joint::Then,
                "or" => Joint::Or,
                _ => Joint::And,
            });
        }
        Rule::expression | Rule::enclosed => {
            // An `and` under an `or` is set in, so that the layout agrees with the precedence.
            let own = outermost(pieces, first..end);
            let under_or = own.iter().any(|&index| pieces[index].text == "or");
            for index in own {
                pieces[index].hang += usize::from(under_or && pieces[index].text == "and");
            }
        }
        Rule::item | Rule::clause | Rule::step | Rule::signal | Rule::unless => {
            outermost(pieces, first + 1..end).into_iter().for_each(|index| pieces[index].hang = 1);
        }
        _ => {}
    }
}

fn mark_commas(pieces: &mut [Piece], range: Range<usize>, joint: Option<Joint>) {
    for index in outermost(pieces, range) {
        if pieces[index].text == "," {
            pieces[index].joint = joint;
        }
    }
}

/// The indices in `range`, less those after a bracket that opens there, up to its partner.
pub fn outermost(pieces: &[Piece], range: Range<usize>) -> Vec<usize> {
    let (mut found, mut index) = (Vec::new(), range.start);
    while index < range.end {
        found.push(index);
        let partner = pieces[index].partner;
        index = if range.contains(&partner) { partner.max(index) + 1 } else { index + 1 };
    }
    found
}
