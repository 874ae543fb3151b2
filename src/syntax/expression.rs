//! Orders a flat run of operands and operators by precedence, and refuses a tree that grows too tall.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::ast::{Binary, Expr, ExprKind, Prefix};
use super::grammar::{Builder, Built, MAX_DEPTH, Pair, Rule, all, error, first, too_deep};
use crate::diagnostic::Span;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Loosest,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Prefix,
}

/// An expression, with the number of operators on its longest branch.
struct Tree {
    expr: Expr,
    height: usize,
}

impl Tree {
    fn new(value: ExprKind, span: Span, height: usize) -> Built<Self> {
        if height > MAX_DEPTH { Err(too_deep(span)) } else { Ok(Self { expr: Expr { value, span }, height }) }
    }
}

impl Builder<'_> {
    pub fn expression(&self, pair: Pair) -> Built<Expr> {
        Run::whole(self, pair, 0).map(|tree| tree.expr)
    }
}

struct Run<'a> {
    builder: &'a Builder<'a>,
    parts: Peekable<Pairs<'a, Rule>>,
}

impl<'a> Run<'a> {
    fn whole(builder: &'a Builder<'a>, pair: Pair<'a>, depth: usize) -> Built<Tree> {
        let mut run = Run { builder, parts: pair.into_inner().peekable() };
        let tree = run.tighter_than(Level::Loosest, depth)?;
        let Some(stray) = run.parts.next() else { return Ok(tree) };
        let message = format!("this `{}` has no `if`", stray.as_str());
        Err(error("syntax", builder.span(&stray), message, "write `if CONDITION then VALUE else VALUE`"))
    }

    fn next(&mut self) -> Pair<'a> {
        self.parts.next().expect("the grammar puts an operand after every operator")
    }

    fn next_level(&mut self) -> Level {
        match self.parts.peek().map(Pair::as_str) {
            None | Some("then" | "else") => Level::Loosest,
            Some("or") => Level::Or,
            Some("and") => Level::And,
            Some("+" | "-") => Level::Sum,
            Some(_) => Level::Comparison,
        }
    }

    fn tighter_than(&mut self, floor: Level, depth: usize) -> Built<Tree> {
        let mut left = self.operand(depth)?;
        loop {
            left = match self.next_level() {
                level if level <= floor => return Ok(left),
                level @ (Level::Or | Level::And) => self.chain(left, level, depth)?,
                level => self.binary(left, level, depth)?,
            };
        }
    }

    fn chain(&mut self, first: Tree, level: Level, depth: usize) -> Built<Tree> {
        let (mut span, mut height, mut operands) = (first.expr.span, first.height, vec![first.expr]);
        while self.next_level() == level {
            self.next();
            let operand = self.tighter_than(level, depth + 1)?;
            (span.end, height) = (operand.expr.span.end, height.max(operand.height));
            operands.push(operand.expr);
        }
        Tree::new(if level == Level::Or { ExprKind::Or(operands) } else { ExprKind::And(operands) }, span, height + 1)
    }

    fn binary(&mut self, left: Tree, level: Level, depth: usize) -> Built<Tree> {
        let word = self.next().as_str();
        let operator = binary_operator(word);
        if matches!(operator, Binary::Is | Binary::Has)
            && let Some(not) = self.parts.next_if(|part| part.as_rule() == Rule::NOT)
        {
            let help = format!("put `not` first: `not X {word} Y`");
            return Err(error("syntax", self.builder.span(&not), format!("`not` cannot follow `{word}`"), help));
        }
        let right = self.tighter_than(level, depth + 1)?;
        if level == Level::Comparison && self.next_level() == level {
            let second = self.next();
            let help = "join two comparisons with `and`, as in `1 < n and n < 5`";
            return Err(error("syntax", self.builder.span(&second), "comparisons cannot be chained", help));
        }
        let span = Span { end: right.expr.span.end, ..left.expr.span };
        let height = left.height.max(right.height) + 1;
        Tree::new(ExprKind::Binary(operator, Box::new(left.expr), Box::new(right.expr)), span, height)
    }

    fn operand(&mut self, depth: usize) -> Built<Tree> {
        let part = self.next();
        let span = self.builder.span(&part);
        if depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        match part.as_rule() {
            Rule::IF => self.conditional(span, depth + 1),
            Rule::NOT | Rule::minus | Rule::prefix_word => {
                self.prefixed(prefix_operator(part.as_str()), span, depth + 1)
            }
            Rule::group => {
                // The span takes in the parentheses, so that the text under any span is a whole expression.
                Run::whole(self.builder, first(&part), depth + 1)
                    .and_then(|it| Tree::new(it.expr.value, span, it.height))
            }
            Rule::list => self.enclosed(&part, span, depth + 1, ExprKind::List),
            Rule::path => self.path_or_call(part, depth),
            _ => Tree::new(self.builder.literal(part)?, span, 0),
        }
    }

    fn prefixed(&mut self, operator: Prefix, start: Span, depth: usize) -> Built<Tree> {
        let operand = self.tighter_than(if operator == Prefix::Not { Level::Not } else { Level::Prefix }, depth)?;
        let span = Span { end: operand.expr.span.end, ..start };
        match (operator, &operand.expr.value) {
            (Prefix::Minus, ExprKind::Number(number)) => Tree::new(ExprKind::Number(-number), span, 0),
            _ => Tree::new(ExprKind::Prefix(operator, Box::new(operand.expr)), span, operand.height + 1),
        }
    }

    fn conditional(&mut self, start: Span, depth: usize) -> Built<Tree> {
        let condition = self.tighter_than(Level::Loosest, depth)?;
        let then = self.branch("then", start, depth)?;
        let otherwise = self.branch("else", start, depth)?;
        let span = Span { end: otherwise.expr.span.end, ..start };
        let height = condition.height.max(then.height).max(otherwise.height) + 1;
        let [condition, then, otherwise] = [condition, then, otherwise].map(|tree| Box::new(tree.expr));
        Tree::new(ExprKind::If { condition, then, otherwise }, span, height)
    }

    fn branch(&mut self, word: &str, start: Span, depth: usize) -> Built<Tree> {
        if self.parts.next_if(|part| part.as_str() == word).is_none() {
            let message = format!("this `if` has no `{word}`");
            return Err(error("syntax", start, message, "write `if CONDITION then VALUE else VALUE`"));
        }
        self.tighter_than(Level::Loosest, depth)
    }

    fn path_or_call(&mut self, part: Pair, depth: usize) -> Built<Tree> {
        let path = self.builder.path(part);
        let start = path.span;
        let Some(arguments) = self.parts.next_if(|part| part.as_rule() == Rule::arguments) else {
            return Tree::new(ExprKind::Path(path), start, 0);
        };
        let span = Span { end: self.builder.span(&arguments).end, ..start };
        self.enclosed(&arguments, span, depth + 1, |arguments| ExprKind::Call { function: path, arguments })
    }

    fn enclosed(&self, pair: &Pair, span: Span, depth: usize, wrap: impl FnOnce(Vec<Expr>) -> ExprKind) -> Built<Tree> {
        let (mut items, mut height) = (Vec::new(), 0);
        for item in all(pair, Rule::enclosed) {
            let tree = Run::whole(self.builder, item, depth)?;
            height = height.max(tree.height);
            items.push(tree.expr);
        }
        Tree::new(wrap(items), span, height + 1)
    }
}

fn binary_operator(word: &str) -> Binary {
    match word {
        "has" => Binary::Has,
        "is" => Binary::Is,
        "==" => Binary::Equal,
        "!=" => Binary::NotEqual,
        "<" => Binary::Less,
        "<=" => Binary::LessOrEqual,
        ">" => Binary::Greater,
        ">=" => Binary::GreaterOrEqual,
        "+" => Binary::Add,
        _ => Binary::Subtract,
    }
}

fn prefix_operator(word: &str) -> Prefix {
    match word {
        "not" => Prefix::Not,
        "any" => Prefix::Any,
        "count" => Prefix::Count,
        "inside" => Prefix::Inside,
        "holds" => Prefix::Holds,
        "beside" => Prefix::Beside,
        "since" => Prefix::Since,
        _ => Prefix::Minus,
    }
}
