//! The values that each expression can take, whatever the screens, actions, times, settings and inputs.

use policy_runtime::Tier;
use policy_runtime::layout::Sum;

use super::operations::is_whole_number;
use crate::check::built_ins;
use crate::check::program::*;
use crate::syntax::ast::SetKind;

/// The least and the most. Both ends are inside.
pub type Range = (i64, i64);

pub(super) const ANY: Range = (i64::MIN, i64::MAX);
const NATURAL: Range = (0, i64::MAX);
/// What `event` is for an action of an unknown kind.
pub(super) const UNKNOWN_EVENT: i64 = -1;

/// A range for each expression of a program. It means nothing for a type that is not a whole number.
pub struct Ranges {
    known: Vec<Range>,
    scores: Vec<Range>,
    /// The highest tier that each kind of `risk` can give.
    top_of_apps: Tier,
    top_of_words: Tier,
    top_of_nodes: Tier,
}

impl Ranges {
    pub fn new(program: &Program) -> Self {
        let top_of = |kind| program.sets.iter().filter(|set| set.kind == kind).map(|set| set.tier).max();
        let top_of_elements = program.elements.iter().map(|element| element.tier).max();
        let mut ranges = Self {
            known: Vec::with_capacity(program.exprs.len()),
            scores: program.screens.iter().map(score_range).collect(),
            top_of_apps: top_of(SetKind::Apps).unwrap_or_default(),
            top_of_words: top_of(SetKind::Keywords).unwrap_or_default(),
            top_of_nodes: top_of(SetKind::Keywords).max(top_of(SetKind::Ids)).max(top_of_elements).unwrap_or_default(),
        };
        // Operands come before what uses them.
        for expr in &program.exprs {
            ranges.known.push(ranges.work_out(program, expr));
        }
        ranges
    }

    pub fn of(&self, id: ExprId) -> Range {
        self.known[id]
    }

    fn work_out(&self, program: &Program, expr: &Expr) -> Range {
        let is = |id: ExprId, sum: Sum| program.exprs[id].kind == ExprKind::Constant(sum.bits());
        match expr.kind {
            _ if !is_whole_number(&expr.value_type) => ANY,
            ExprKind::Constant(value) => (value, value),
            ExprKind::Call(Function::AtMost, ref sums) if is(sums[1], Sum::UNLIMITED) => (1, 1),
            ExprKind::Call(Function::Exceeds, ref sums) if is(sums[1], Sum::UNLIMITED) || is(sums[0], Sum::NOTHING) => {
                (0, 0)
            }
            ExprKind::If(_, a, b) => {
                let (a, b) = (self.of(a), self.of(b));
                (a.0.min(b.0), a.1.max(b.1))
            }
            ExprKind::Arithmetic(operator, a, b) => arithmetic(operator, self.of(a), self.of(b)),
            ExprKind::Largest(_, value) => (self.of(value).0.min(0), self.of(value).1.max(0)),
            ExprKind::Screen(screen) => (0, i64::from(self.scores[screen].1 >= program.screens[screen].needs)),
            ExprKind::ScreenScore(screen) => self.scores[screen],
            ExprKind::Risk { of, only } => (0, self.top_of_risk(program, of, only) as i64),
            ExprKind::Tally(_) => NATURAL,
            _ => built_ins::of(&expr.kind).map_or_else(|| expr.value_type.range(), |row| row.range),
        }
    }

    fn top_of_risk(&self, program: &Program, of: RiskOf, only: Option<Tiered>) -> Tier {
        match (of, only.filter(|only| !matches!(only, Tiered::AllBut(_)))) {
            (_, Some(Tiered::Element(element))) => program.elements[element].tier,
            (_, Some(Tiered::Set(set))) => program.sets[set].tier,
            (RiskOf::App, _) => self.top_of_apps,
            (RiskOf::Text(_) | RiskOf::NodeText(..), _) => self.top_of_words,
            (RiskOf::This | RiskOf::Nodes(_), _) => self.top_of_nodes,
        }
    }
}

fn arithmetic(operator: Arithmetic, a: Range, b: Range) -> Range {
    match operator {
        Arithmetic::Max => (a.0.max(b.0), a.1.max(b.1)),
        Arithmetic::Min => (a.0.min(b.0), a.1.min(b.1)),
        Arithmetic::Add => (a.0.saturating_add(b.0), a.1.saturating_add(b.1)),
        Arithmetic::Subtract => (a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)),
    }
}

fn score_range(screen: &Screen) -> Range {
    let weights = screen.signals.iter().map(|signal| signal.weight);
    weights.fold((0, 0), |(low, high): Range, weight| {
        (low.saturating_add(weight.min(0)), high.saturating_add(weight.max(0)))
    })
}
