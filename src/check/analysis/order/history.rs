//! Counters, timers, memories and weighted screens.

use super::{At, Claim, Order};
use crate::check::program::{Scope, Screen, Signal};

impl<'a> Order<'a> {
    /// Whether `a` counts all that `b` counts, and for as long.
    pub fn tally_at_least(&mut self, a: At, b: At) -> bool {
        if a.side == b.side {
            return a == b;
        }
        self.claim(Claim::Tally, a, b, |order, a, b| {
            let (x, y) = (&order.programs[a.side].tallies[a.id], &order.programs[b.side].tallies[b.id]);
            let lasts = match (&x.scope, &y.scope) {
                (Scope::Within(x), Scope::Within(y)) => order.at_least(a.to(*x), b.to(*y)),
                (x, y) => x == y,
            };
            let adds_as_much = match (x.sum, y.sum) {
                (Some(x), Some(y)) => order.at_least(a.to(x), b.to(y)),
                (x, y) => x == y,
            };
            lasts
                && adds_as_much
                && x.events.is_empty() == y.events.is_empty()
                && y.events.iter().all(|event| x.events.contains(event))
                && x.condition.is_none_or(|x| y.condition.is_some_and(|y| order.at_least(a.to(x), b.to(y))))
        })
    }

    /// Whether `a` remembers all that `b` does.
    pub fn memory_at_least(&mut self, a: At, b: At) -> bool {
        if a.side == b.side {
            return a == b;
        }
        self.claim(Claim::Memory, a, b, |order, a, b| {
            let (x, y) = (&order.programs[a.side].memories[a.id], &order.programs[b.side].memories[b.id]);
            order.same_pattern(a.to(x.pattern), b.to(y.pattern))
                && order.at_least(a.to(x.nodes), b.to(y.nodes))
                && x.when.is_none_or(|x| y.when.is_some_and(|y| order.at_least(a.to(x), b.to(y))))
        })
    }

    fn screen(&self, at: At) -> &'a Screen {
        &self.programs[at.side].screens[at.id]
    }

    pub fn screen_at_least(&mut self, a: At, b: At) -> bool {
        self.screen(a).needs <= self.screen(b).needs && self.score_at_least(a, b)
    }

    pub(super) fn score_at_least(&mut self, a: At, b: At) -> bool {
        a == b || self.claim(Claim::Score, a, b, |order, a, b| order.outweighs(a, b, 1) && order.outweighs(b, a, -1))
    }

    /// Whether each signal of `b` with this sign has one of its own in `a`, as heavy and as often.
    fn outweighs(&mut self, a: At, b: At, sign: i64) -> bool {
        let signed = |at| self.screen(at).signals.iter().filter(move |signal| signal.weight.signum() == sign);
        let (mut unused, needed): (Vec<&Signal>, Vec<_>) = (signed(a).rev().collect(), signed(b).collect());
        needed.into_iter().all(|signal| {
            let twin = unused.iter().rposition(|twin| {
                twin.weight.unsigned_abs() >= signal.weight.unsigned_abs()
                    && self.at_least(a.to(twin.condition), b.to(signal.condition))
            });
            twin.map(|twin| unused.remove(twin)).is_some()
        })
    }

    pub(super) fn kinds_agree(&mut self, a: At, b: At) -> bool {
        let (x, y) = (self.screen(a), self.screen(b));
        (x.needs, &x.kinds, x.signals.len()) == (y.needs, &y.kinds, y.signals.len())
            && x.signals.iter().zip(&y.signals).all(|(x, y)| {
                (x.weight, x.kind) == (y.weight, y.kind) && self.equal(a.to(x.condition), b.to(y.condition))
            })
    }
}
