//! What the root file itself says, matched up with the checked program.

use crate::check::program::{ExprId, Program};
use crate::run::source::ROOT;
use crate::syntax::ast::{self, ExprKind, ItemKind, ScreenBody};
use crate::{Checked, Span};

/// A `when` or an `unless`, in a rule or an `extend`.
pub struct Clause {
    pub rule: usize,
    pub is_unless: bool,
    /// Its place among the rule's clauses of that kind.
    pub position: usize,
    pub condition: ExprId,
    pub span: Span,
}

impl Clause {
    pub fn keyword(&self) -> &'static str {
        if self.is_unless { "unless" } else { "when" }
    }
}

fn items(checked: &Checked) -> impl Iterator<Item = &ItemKind> {
    let root = checked.trees.iter().filter(|(file, _)| *file == ROOT);
    root.flat_map(|(_, tree)| &tree.items).map(|item| &item.kind)
}

pub fn clauses(checked: &Checked, program: &Program) -> Vec<Clause> {
    let mut written = Vec::new();
    for item in items(checked) {
        match item {
            ItemKind::Rule(rule) => {
                written.extend(conditions(rule).map(|(is_unless, expr)| (&rule.name, is_unless, expr)))
            }
            ItemKind::Extend { name, unless, .. } => {
                written.extend(
                    name.value.last().into_iter().flat_map(|name| unless.iter().map(move |expr| (name, true, expr))),
                );
            }
            _ => {}
        }
    }
    let locate = |(name, is_unless, expr): (&ast::Name, bool, &ast::Expr)| {
        let mut rules = program.rules.iter().enumerate().filter(|(_, rule)| is_called(&rule.declared.name, name));
        rules.find_map(|(index, rule)| {
            let conditions = if is_unless { &rule.unless } else { &rule.when };
            let position = conditions.iter().position(|condition| came_from(program, *condition, expr))?;
            Some(Clause { rule: index, is_unless, position, condition: conditions[position], span: expr.span })
        })
    };
    written.into_iter().filter_map(locate).collect()
}

fn conditions(rule: &ast::Rule) -> impl Iterator<Item = (bool, &ast::Expr)> {
    rule.clauses.iter().filter_map(|clause| match &clause.value {
        ast::Clause::When(condition) => Some((false, condition)),
        ast::Clause::Unless(condition) => Some((true, condition)),
        _ => None,
    })
}

fn is_called(declared: &str, name: &ast::Name) -> bool {
    declared.rsplit('.').next() == Some(&name.value)
}

/// A use of a `let` is the let's own expression, so it has the span of the declaration.
fn came_from(program: &Program, id: ExprId, written: &ast::Expr) -> bool {
    let span = program.exprs[id].span;
    let names_it = |name| program.lets.iter().any(|named| named.value == id && is_called(&named.declared.name, name));
    span.file == written.span.file && (written.span.start..written.span.end).contains(&span.start)
        || matches!(&written.value, ExprKind::Path(path) if path.value.last().is_some_and(names_it))
}

/// Every expression outside the tests, nested ones too.
pub fn expressions(checked: &Checked) -> Vec<&ast::Expr> {
    let mut found: Vec<&ast::Expr> = Vec::new();
    for item in items(checked) {
        match item {
            ItemKind::Element { body: expr, .. }
            | ItemKind::Screen { body: ScreenBody::Condition(expr), .. }
            | ItemKind::Let { value: expr, .. }
            | ItemKind::Timer { condition: expr, .. } => found.push(expr),
            ItemKind::Screen { body: ScreenBody::Weighted { signals, .. }, .. } => {
                found.extend(signals.iter().map(|signal| &signal.condition));
            }
            ItemKind::Counter { when, sum, .. } => found.extend(when.iter().chain(sum)),
            ItemKind::Remember { nodes, when, .. } => found.extend([nodes].into_iter().chain(when)),
            ItemKind::Extend { unless, .. } => found.extend(unless),
            ItemKind::Rule(rule) => found.extend(conditions(rule).map(|(_, condition)| condition)),
            _ => {}
        }
    }
    let mut next = 0;
    while let Some(expr) = found.get(next).copied() {
        match &expr.value {
            ExprKind::And(operands) | ExprKind::Or(operands) | ExprKind::Call { arguments: operands, .. } => {
                found.extend(operands);
            }
            ExprKind::Prefix(_, operand) => found.push(operand),
            ExprKind::Binary(_, left, right) => found.extend([&**left, &**right]),
            ExprKind::If { condition, then, otherwise } => found.extend([&**condition, &**then, &**otherwise]),
            _ => {}
        }
        next += 1;
    }
    found
}
