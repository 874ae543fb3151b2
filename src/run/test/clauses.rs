//! What the root file itself says, matched up with the checked program.

use std::collections::{BTreeMap, HashMap};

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
    // Each clause of the program, by where it starts and by the name of the `let` that it may be.
    let mut by_place = BTreeMap::<_, Vec<(usize, usize)>>::new();
    let mut by_let: HashMap<(&str, bool, &str), (usize, usize)> = HashMap::new();
    let mut let_names: HashMap<ExprId, Vec<&str>> = HashMap::new();
    program.lets.iter().for_each(|named| let_names.entry(named.value).or_default().push(plain(&named.declared.name)));
    for (index, rule) in program.rules.iter().enumerate() {
        for (is_unless, conditions) in [(false, &rule.when), (true, &rule.unless)] {
            for (position, condition) in conditions.iter().enumerate() {
                let (name, span) = (plain(&rule.declared.name), program.exprs[*condition].span);
                by_place.entry((name, is_unless, span.file, span.start)).or_default().push((index, position));
                for let_name in let_names.get(condition).into_iter().flatten() {
                    by_let.entry((name, is_unless, let_name)).or_insert((index, position));
                }
            }
        }
    }
    let locate = |(name, is_unless, expr): (&ast::Name, bool, &ast::Expr)| {
        let place = |offset| (name.value.as_str(), is_unless, expr.span.file, offset);
        let within = by_place.range(place(expr.span.start)..place(expr.span.end)).flat_map(|(_, clauses)| clauses);
        // A use of a `let` is the let's own expression, so it has the span of the declaration.
        let used = if let ExprKind::Path(path) = &expr.value { path.value.last() } else { None };
        let named = used.and_then(|used| by_let.get(&(name.value.as_str(), is_unless, used.value.as_str())));
        let (rule, position) = *within.chain(named).min()?;
        let conditions = if is_unless { &program.rules[rule].unless } else { &program.rules[rule].when };
        Some(Clause { rule, is_unless, position, condition: conditions[position], span: expr.span })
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

/// A name without the file that tells it from its namesakes.
fn plain(declared: &str) -> &str {
    declared.rsplit('.').next().unwrap_or(declared)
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
