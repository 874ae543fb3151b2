//! One side of a comparison, with its source for quoting.

use std::collections::{BTreeMap, HashMap};

use super::{NEW, OLD};
use crate::ast::Item;
use crate::check::analysis::order::At;
use crate::diagnostic::Span;
use crate::program::{Declared, ExprId, ExprKind, Literal, Program, Value};
use crate::{Checked, emit};

pub(super) struct Version<'a> {
    pub program: &'a Program,
    pub side: usize,
    pub rules_read_screen: Vec<bool>,
    /// The name of the first `let` that stands for each expression.
    pub let_names: HashMap<ExprId, &'a str>,
    checked: &'a Checked,
}

impl<'a> Version<'a> {
    pub fn new(checked: &'a Checked, side: usize) -> Option<Self> {
        let program = checked.program()?;
        let let_names = program.lets.iter().rev().map(|it| (it.value, it.declared.name.as_str())).collect();
        Some(Self { program, side, rules_read_screen: emit::rules_read_screen(program), let_names, checked })
    }

    pub fn at(&self, id: usize) -> At {
        At { side: self.side, id }
    }

    /// The source on one line, without its comments.
    pub fn quote(&self, span: Span) -> String {
        let text = &self.checked.files[span.file].text;
        let comments = self.checked.trees.get(span.file).map_or(&[][..], |(_, tree)| &tree.comments);
        let comments = &comments[comments.partition_point(|comment| comment.span.start < span.start)..];
        let (mut words, mut from) = (Vec::new(), span.start);
        let gaps = comments.iter().map(|comment| comment.span).take_while(|comment| comment.end <= span.end);
        for gap in gaps.chain([Span::new(span.file, span.end..span.end)]) {
            words.extend(text.get(from..gap.start).unwrap_or_default().split_whitespace());
            from = gap.end;
        }
        words.join(" ")
    }

    /// A literal or a setting that is a number, with its value.
    pub fn number(&self, id: ExprId) -> String {
        match self.program.exprs[id].kind {
            ExprKind::Value(value) => match &self.program.values[value] {
                Value { declared, default: Literal::Number(number), .. } => format!("{number} (`{}`)", declared.name),
                Value { declared, .. } => format!("`{}`", declared.name),
            },
            _ => self.quote(self.program.exprs[id].span),
        }
    }

    /// The declaration that holds a span.
    pub fn item(&self, span: Span) -> Option<&'a Item> {
        let items = &self.checked.trees.get(span.file)?.1.items;
        items.get(items.partition_point(|item| item.span.end <= span.start))
    }

    /// The declaration of `name`, from just after it.
    pub fn quote_body(&self, name: Span) -> String {
        self.quote(Span::new(name.file, name.end..self.item(name).map_or(name.end, |item| item.span.end)))
    }
}

/// The named declarations of one list in both versions, by name: their positions, old and new.
pub(super) fn pair<'a, T: 'a>(
    versions: &[Version<'a>; 2],
    list: impl Fn(&'a Program) -> &'a Vec<T>,
    declared: impl Fn(&'a T) -> &'a Declared,
) -> BTreeMap<&'a str, [Option<usize>; 2]> {
    let mut pairs: BTreeMap<_, [_; 2]> = BTreeMap::new();
    for side in [OLD, NEW] {
        let names = list(versions[side].program).iter().map(|item| declared(item).name.as_str());
        for (id, name) in names.enumerate().filter(|(_, name)| !name.is_empty()) {
            pairs.entry(name).or_default()[side] = Some(id);
        }
    }
    pairs
}

/// "`a` becomes `b`", with only the words around the difference where they are long.
pub(super) fn becomes(old: &str, new: &str) -> String {
    const CONTEXT: usize = 4;
    let [old, new] = [old, new].map(|text| text.split(' ').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let shown = |words: &[&str]| {
        let (from, to) = (start.saturating_sub(CONTEXT), words.len() - end.saturating_sub(CONTEXT));
        let (before, after) = (if from > 0 { "… " } else { "" }, if to < words.len() { " …" } else { "" });
        format!("`{before}{}{after}`", words[from..to].join(" "))
    };
    format!("{} becomes {}", shown(&old), shown(&new))
}

/// The first few of `items`, and how many more there are.
pub(super) fn some_of(items: &[String]) -> String {
    const MOST_SHOWN: usize = 12;
    match items.split_at_checked(MOST_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
