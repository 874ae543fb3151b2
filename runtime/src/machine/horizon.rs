//! Works out how long a verdict holds if nothing happens but time passing.
//!
//! Every value moves at a steady rate for a while, so a comparison flips where two such lines cross.

use super::{Context, Machine};
use crate::layout::{Binary, Code, Fact, Op, Plan, RuleRecord, Shape};

const FOR_EVER: i64 = i64::MAX;
/// For conditions on nodes that read the time, whose lines are not followed.
const POLL: i64 = 1000;

/// A value changes by `rate` each millisecond, for `lasts` milliseconds.
#[derive(Clone, Copy)]
pub struct Trend {
    rate: i64,
    lasts: i64,
}

const STEADY: Trend = Trend { rate: 0, lasts: FOR_EVER };

/// When a difference that changes by `rate` first fails or passes `test` anew. The tests compare it with zero.
fn flips_after(difference: i64, rate: i64, test: impl Fn(i64) -> bool) -> i64 {
    let Some(crossing) = difference.checked_div(rate).and_then(i64::checked_neg) else { return FOR_EVER };
    let differs = |after: &i64| test(difference.saturating_add(rate.saturating_mul(*after))) != test(difference);
    [crossing, crossing.saturating_add(1)].into_iter().filter(|after| *after > 0).find(differs).unwrap_or(FOR_EVER)
}

impl Machine {
    /// Follows the operations of the plan for the event that was begun.
    pub fn follow_trends(&mut self, context: &Context<'_>, plan: &Plan) {
        // Only the operations of the plan ever move, and each is followed before it is read.
        self.trends.resize(context.tables.code.len(), STEADY);
        for index in context.tables.list(plan.moment).chain(context.tables.list(plan.target)) {
            let Some(op) = context.tables.code.get(index) else { continue };
            // An operand that cannot change the result now may do so later.
            op.operands().for_each(|operand| self.need(context, operand));
            let trend = self.trend(context, op).unwrap_or(STEADY);
            if let Some(slot) = self.trends.get_mut(index) {
                *slot = trend;
            }
        }
    }

    /// How long `when and not unless` keeps its value.
    pub fn firing_lasts(&mut self, context: &Context<'_>, rule: &RuleRecord) -> Option<i64> {
        let [when, unless] = [rule.when, rule.unless].map(|op| {
            self.need(context, op.get());
            self.state(op.get() as usize)
        });
        Some(both_last(when, (!unless.0, unless.1))).filter(|lasts| *lasts != FOR_EVER)
    }

    fn trend_of(&self, op: usize) -> Trend {
        self.trends.get(op).copied().unwrap_or(STEADY)
    }

    fn state(&self, op: usize) -> (bool, i64) {
        (self.registers.get(op) != 0, self.trend_of(op).lasts)
    }

    fn trend(&self, context: &Context<'_>, op: &Op) -> Option<Trend> {
        let (a, b, c) = (op.a.get() as usize, op.b.get() as usize, op.c.get() as usize);
        let until_midnight = context.moment.until_midnight();
        let negated = |(holds, lasts): (bool, i64)| (!holds, lasts);
        let (rate, lasts) = match Code::from_code(op.code).filter(|_| op.shape == Shape::Scalar as u8) {
            Some(Code::Fact) => match Fact::from_code(op.x)? {
                Fact::Now => (1, FOR_EVER),
                Fact::Clock => (1, until_midnight),
                Fact::Weekday => (0, until_midnight),
                _ => return None,
            },
            Some(Code::Since) => ((context.history.since(context.moment, a) != i64::MAX).into(), FOR_EVER),
            Some(Code::Tally) => {
                let reading = context.history.tally(context, a, &self.registers)?;
                (reading.rate, reading.lasts)
            }
            Some(Code::And) => (0, both_last(self.state(a), self.state(b))),
            Some(Code::Or) => (0, both_last(negated(self.state(a)), negated(self.state(b)))),
            Some(Code::Select) => {
                let chosen = self.trend_of(if self.state(a).0 { b } else { c });
                (chosen.rate, chosen.lasts.min(self.state(a).1))
            }
            Some(Code::Binary) => return Some(self.binary_trend(Binary::from_code(op.x)?, a, b)),
            _ => {
                let operands = op.operands().map(|operand| self.trend_of(operand as usize));
                (0, operands.map(|trend| if trend.rate == 0 { trend.lasts } else { trend.lasts.min(POLL) }).min()?)
            }
        };
        Some(Trend { rate, lasts })
    }

    fn binary_trend(&self, binary: Binary, a: usize, b: usize) -> Trend {
        let (left, right) = (self.trend_of(a), self.trend_of(b));
        let closing = left.rate.saturating_sub(right.rate);
        let difference = self.registers.get(a).checked_sub(self.registers.get(b));
        let flips = |test: &dyn Fn(i64) -> bool| {
            difference.map_or(FOR_EVER, |difference| flips_after(difference, closing, test))
        };
        let (rate, lasts) = match binary {
            Binary::Add => (left.rate.saturating_add(right.rate), FOR_EVER),
            Binary::Subtract => (closing, FOR_EVER),
            Binary::Max | Binary::Min => {
                let left_leads = (self.registers.get(a), left.rate) >= (self.registers.get(b), right.rate);
                let rate = if left_leads == (binary == Binary::Max) { left.rate } else { right.rate };
                (rate, flips(&|difference| (difference, closing) >= (0, 0)))
            }
            comparison => (0, flips(&|difference| comparison.apply(difference, 0) != 0)),
        };
        Trend { rate, lasts: lasts.min(left.lasts).min(right.lasts) }
    }
}

/// How long an `and` keeps its value: while both hold, or until the last that fails may hold.
fn both_last(a: (bool, i64), b: (bool, i64)) -> i64 {
    match (a, b) {
        ((true, a), (true, b)) => a.min(b),
        ((false, a), (false, b)) => a.max(b),
        ((false, lasts), _) | (_, (_, lasts)) => lasts,
    }
}
