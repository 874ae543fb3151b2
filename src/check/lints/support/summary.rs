//! What is known of each expression by itself: the values that it can take, and which others are written alike.

use std::collections::HashMap;

use policy_runtime::Tier;

use super::solver::{ANY, Range};
use crate::check::program::*;
use crate::syntax::ast::SetKind;

const DAY_MS: i64 = 86_400_000;
const NATURAL: Range = (0, i64::MAX);

/// Each expression's identity and range.
pub fn summarize(program: &Program) -> (Vec<usize>, Vec<Range>) {
    let tier_of = |is_wanted: fn(SetKind) -> bool| {
        program.sets.iter().filter(|set| is_wanted(set.kind)).map(|set| set.tier).max()
    };
    let of_elements = program.elements.iter().map(|element| element.tier).max();
    let mut summary = Summary {
        program,
        known: vec![None; program.exprs.len()],
        numbers: HashMap::new(),
        scores: program.screens.iter().map(score_range).collect(),
        top_of_apps: tier_of(|kind| kind == SetKind::Apps).unwrap_or_default(),
        top_of_words: tier_of(|kind| kind == SetKind::Keywords).unwrap_or_default(),
        top_of_nodes: tier_of(|kind| kind != SetKind::Apps).max(of_elements).unwrap_or_default(),
    };
    (0..program.exprs.len()).map(|expr| summary.of(expr)).unzip()
}

struct Summary<'a> {
    program: &'a Program,
    known: Vec<Option<(usize, Range)>>,
    /// Identities, by an expression's own part spelled out and the identities of its operands.
    numbers: HashMap<(String, Vec<usize>), usize>,
    scores: Vec<Range>,
    /// The highest tier that each kind of `risk` can give.
    top_of_apps: Tier,
    top_of_words: Tier,
    top_of_nodes: Tier,
}

impl Summary<'_> {
    /// Operands come before what uses them, so this seldom recurses, and never past `MAX_DEPTH`.
    fn of(&mut self, expr: ExprId) -> (usize, Range) {
        if let Some(known) = self.known[expr] {
            return known;
        }
        let (own, operands) = self.split(&self.program.exprs[expr].kind);
        let (identities, ranges): (Vec<_>, Vec<_>) = operands.into_iter().map(|operand| self.of(operand)).unzip();
        let next = self.numbers.len();
        let identity = *self.numbers.entry((own, identities)).or_insert(next);
        let range = self.range(&self.program.exprs[expr], &ranges);
        *self.known[expr].insert((identity, range))
    }

    fn split(&self, kind: &ExprKind) -> (String, Vec<ExprId>) {
        match kind {
            ExprKind::Not(a) => ("not".into(), vec![*a]),
            ExprKind::And(parts) => ("and".into(), parts.clone()),
            ExprKind::Or(parts) => ("or".into(), parts.clone()),
            ExprKind::Compare(comparison, a, b) => (format!("{comparison:?}"), vec![*a, *b]),
            ExprKind::Arithmetic(operator, a, b) => (format!("{operator:?}"), vec![*a, *b]),
            ExprKind::If(a, b, c) => ("if".into(), vec![*a, *b, *c]),
            ExprKind::Related(relation, a) => (format!("{relation:?}"), vec![*a]),
            ExprKind::Any(a) => ("any".into(), vec![*a]),
            ExprKind::Count(a) => ("count".into(), vec![*a]),
            ExprKind::Largest(a, b) => ("largest".into(), vec![*a, *b]),
            ExprKind::Risk { of: RiskOf::Nodes(a), only } => (format!("risk {only:?}"), vec![*a]),
            ExprKind::Risk { of: RiskOf::NodeText(a, field), only } => (format!("risk {field:?} {only:?}"), vec![*a]),
            ExprKind::Match { subject, whole, against: Against::Set(set) }
                if self.program.sets[*set].declared.name.is_empty() =>
            {
                let set = &self.program.sets[*set];
                let texts: Vec<_> = set.entries.iter().map(|entry| &entry.text).collect();
                (format!("{subject:?} {whole} {:?} {texts:?} {:?}", set.kind, set.includes), Vec::new())
            }
            leaf => (format!("{leaf:?}"), Vec::new()),
        }
    }

    fn range(&self, expr: &Expr, operands: &[Range]) -> Range {
        let up_to = |tier: Tier| (0, tier as i64);
        match (&expr.kind, operands) {
            (ExprKind::Constant(value), _) => (*value, *value),
            (ExprKind::If(..), [_, a, b]) => (a.0.min(b.0), a.1.max(b.1)),
            (ExprKind::Arithmetic(operator, ..), [a, b]) => match operator {
                Arithmetic::Max => (a.0.max(b.0), a.1.max(b.1)),
                Arithmetic::Min => (a.0.min(b.0), a.1.min(b.1)),
                _ if expr.value_type != Type::Number => ANY,
                Arithmetic::Add => (a.0.saturating_add(b.0), a.1.saturating_add(b.1)),
                Arithmetic::Subtract => (a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)),
            },
            (ExprKind::Largest(..), [_, value]) => (value.0.min(0), value.1.max(0)),
            (ExprKind::Screen(screen), _) => {
                let (score, needs) = (self.scores[*screen], self.program.screens[*screen].needs);
                (0, i64::from(score.1 >= needs))
            }
            (ExprKind::ScreenScore(screen), _) => self.scores[*screen],
            (ExprKind::Risk { only: Some(Tiered::Element(element)), .. }, _) => {
                up_to(self.program.elements[*element].tier)
            }
            (ExprKind::Risk { only: Some(Tiered::Set(set)), .. }, _) if self.program.sets[*set].includes.is_empty() => {
                up_to(self.program.sets[*set].tier)
            }
            (ExprKind::Risk { of: RiskOf::App, .. }, _) => up_to(self.top_of_apps),
            (ExprKind::Risk { of: RiskOf::Text(Subject::Typed | Subject::Argument), .. }, _) => {
                up_to(self.top_of_words)
            }
            (ExprKind::Risk { .. }, _) => up_to(self.top_of_nodes),
            (ExprKind::Measure(Measure::Rows | Measure::Words), _) => NATURAL,
            (ExprKind::Measure(_), _) => (0, 100),
            (ExprKind::Fact(Fact::Clock), _) => (0, DAY_MS - 1),
            (ExprKind::Fact(Fact::Visits | Fact::Repeats | Fact::NewNodes), _) => NATURAL,
            (ExprKind::Tally(_) | ExprKind::Since(_) | ExprKind::Count(_), _) => NATURAL,
            _ => match &expr.value_type {
                Type::Bool => (0, 1),
                Type::Tier => up_to(Tier::Critical),
                Type::Variants(variants) => (0, variants.len() as i64 - 1),
                _ => ANY,
            },
        }
    }
}

fn score_range(screen: &Screen) -> Range {
    let weights = screen.signals.iter().map(|signal| signal.weight);
    weights.fold((0, 0), |(low, high): Range, weight| {
        (low.saturating_add(weight.min(0)), high.saturating_add(weight.max(0)))
    })
}
