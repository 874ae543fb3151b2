//! Counters, timers and yeses. Each is worked out, when asked, from the plain list of what happened.

use policyc::program::{Once, Scope, TallyId};
use policyc::runtime::Event;

use super::generate::Act;
use super::judge::Yes;
use super::money::{self, Money};
use super::readings::Reading;
use super::run::{DAY, Run, concerns};
use super::windows::View;

/// When and where something happened.
#[derive(Clone, Copy)]
pub struct Mark {
    elapsed: i64,
    now: i64,
    page: Option<usize>,
    task: usize,
}

#[derive(Default)]
pub struct Counts {
    /// Each with its amount.
    counted: Vec<(TallyId, Mark, i64)>,
    last_counted: Vec<(TallyId, i64)>,
    /// Each action that went ahead on a yes, and whether the yes was new.
    approved: Vec<(Yes, Mark, bool)>,
    pub running: Vec<TallyId>,
}

impl Run<'_> {
    fn mark(&self) -> Mark {
        Mark { elapsed: self.elapsed, now: self.now, page: self.arrivals.last().copied(), task: self.tasks }
    }

    pub fn add(&mut self, tally: TallyId, amount: i64) {
        self.counts.counted.push((tally, self.mark(), amount));
        self.counts.last_counted.push((tally, self.elapsed));
    }

    pub fn approve(&mut self, yes: Yes, is_new: bool) {
        self.counts.approved.push((yes, self.mark(), is_new));
    }

    fn is_in_scope(&self, mark: &Mark, scope: &Scope) -> bool {
        let app = |page| self.trace.captures.iter().find(|capture| capture.page == page).unwrap().screen.app();
        let pages = mark.page.zip(self.arrivals.last().copied());
        match *scope {
            Scope::Run | Scope::Until(_) => true,
            Scope::Within(window) => mark.elapsed > self.elapsed - self.constant(window),
            Scope::PerScreen => pages.is_some_and(|(then, now)| then == now),
            Scope::PerApp => pages.is_some_and(|(then, now)| app(then) == app(now)),
            // The generator never puts the clock back past midnight.
            Scope::PerDay => mark.now / DAY == self.now / DAY,
            Scope::PerTask => mark.task == self.tasks,
        }
    }

    fn constant(&self, id: usize) -> i64 {
        self.question(Reading::default(), None, None).value(id, None)
    }

    pub fn tally(&self, id: TallyId) -> i64 {
        let tally = &self.program.tallies[id];
        let marks = self.counts.counted.iter().filter(|it| it.0 == id && self.is_in_scope(&it.1, &tally.scope));
        if tally.sum.is_some() {
            return marks.map(|(.., amount)| Money::unpack(*amount)).fold(money::NOTHING, Money::plus).pack();
        }
        // A timer's first stretch may have begun before its scope did.
        let inside = |(position, &(_, mark, amount)): (usize, &(TallyId, Mark, i64))| match tally.scope {
            Scope::Within(window) if tally.events.is_empty() => {
                amount.min(mark.elapsed - self.elapsed + self.constant(window))
            }
            Scope::PerDay if tally.events.is_empty() && position == 0 => amount.min(mark.now % DAY),
            _ => amount,
        };
        marks.enumerate().map(inside).sum()
    }

    pub fn since(&self, id: TallyId) -> i64 {
        let last = self.counts.last_counted.iter().rfind(|(tally, _)| *tally == id);
        last.map_or(i64::MAX, |(_, then)| self.elapsed - then)
    }

    /// How many actions the latest such yes has allowed; 0 if there is none in its scope.
    pub fn uses_of(&self, yes: &Yes) -> i64 {
        let scope = match self.program.rules[yes.0].once.unwrap() {
            Once::PerApp => Scope::PerApp,
            Once::PerScreen => Scope::PerScreen,
            Once::PerDay => Scope::PerDay,
            Once::PerTask => Scope::PerTask,
        };
        let uses =
            self.counts.approved.iter().filter(|(other, mark, _)| other == yes && self.is_in_scope(mark, &scope));
        uses.rev().position(|(.., is_new)| *is_new).map_or(0, |later| later as i64 + 1)
    }

    /// Each of `certain` counts by itself. `possible` adds one at most, and only to a counter that none of those moved.
    /// A counter of money adds the largest sum among `possible`.
    pub fn due(
        &self,
        certain: &[Reading],
        possible: &[(Reading, View<'_>)],
        act: Option<&Act>,
        fell_back: bool,
    ) -> Due {
        let mut due = Due { events: possible.iter().map(|(reading, _)| reading.event).collect(), ..Due::default() };
        for (id, tally) in self.program.tallies.iter().enumerate() {
            let is_timer = tally.events.is_empty();
            let is_asked =
                |it: Reading| concerns(&tally.events, it.event) || is_timer && it.event == Some(Event::Screen);
            let counts = |reading: Reading, view| {
                is_asked(reading) && tally.condition.is_none_or(|it| self.question(reading, view, act).holds(it))
            };
            let mut counting = possible.iter().filter(|(reading, view)| counts(*reading, *view));
            if let Some(sum) = tally.sum {
                let sums =
                    counting.map(|(reading, view)| Money::unpack(self.question(*reading, *view, act).value(sum, None)));
                let unknown = (fell_back && possible.iter().any(|it| is_asked(it.0))).then_some(money::UNKNOWN);
                due.amounts.extend(sums.chain(unknown).reduce(Money::max).map(|sum| (id, sum.pack())));
            } else if counting.next().is_some() {
                let times = certain.iter().filter(|reading| counts(**reading, None)).count().max(1);
                if is_timer { due.timers.push(id) } else { due.amounts.push((id, times as i64)) }
            }
        }
        due
    }

    pub fn count(&mut self, due: &Due) {
        let tallies = &self.program.tallies;
        let ends =
            |it: &Scope| matches!(it, Scope::Until(until) if due.events.iter().any(|event| concerns(until, *event)));
        self.counts.counted.retain(|(tally, ..)| !ends(&tallies[*tally].scope));
        due.amounts.iter().for_each(|(tally, amount)| self.add(*tally, *amount));
    }
}

/// What an event does to the tallies. All of it is worked out before any of them changes.
#[derive(Default)]
pub struct Due {
    events: Vec<Option<Event>>,
    amounts: Vec<(TallyId, i64)>,
    pub timers: Vec<TallyId>,
}
