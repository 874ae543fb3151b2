//! A run, kept as the plain list of what happened. Every count is worked out from that list when asked.

use std::collections::BTreeSet;

use policyc::program::{Fact, Once, Program, Rule, Scope, TallyId};
use policyc::runtime::{Effect, Event, Fallback, Screen};

use super::evaluate::{Question, reads_screen};
use super::generate::Act;
use super::nodes;

const DAY: i64 = 86_400_000;

#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub effect: Effect,
    pub rule: Option<String>,
    pub fallback: Option<Fallback>,
    pub fired: BTreeSet<String>,
    pub excused: BTreeSet<String>,
    pub wait_ms: i64,
    pub target: Option<usize>,
    pub screens: Vec<(String, Option<String>)>,
}

/// Something that a tally counted, or that a person approved.
#[derive(Clone, Copy)]
struct Mark {
    owner: usize,
    amount: i64,
    elapsed: i64,
    now: i64,
    screen: Option<usize>,
}

pub struct Run<'a> {
    pub program: &'a Program,
    screens: &'a [Screen],
    nothing: Screen,
    pub now: i64,
    elapsed: i64,
    showing: Option<usize>,
    stale: bool,
    tapped: bool,
    arrivals: Vec<usize>,
    counted: Vec<Mark>,
    last_counted: Vec<Option<i64>>,
    approved: Vec<Mark>,
    running: Vec<TallyId>,
    tried: BTreeSet<(usize, usize)>,
    /// What each field has been given, the latest last.
    fields: Vec<(Option<(usize, usize)>, String)>,
}

impl<'a> Run<'a> {
    pub fn new(program: &'a Program, screens: &'a [Screen], now: i64) -> Self {
        Self {
            program,
            screens,
            nothing: Screen::default(),
            now,
            elapsed: 0,
            showing: None,
            stale: false,
            tapped: false,
            arrivals: vec![],
            counted: vec![],
            last_counted: vec![None; program.tallies.len()],
            approved: vec![],
            running: vec![],
            tried: BTreeSet::new(),
            fields: vec![],
        }
    }

    fn mark(&self, owner: usize, amount: i64) -> Mark {
        Mark { owner, amount, elapsed: self.elapsed, now: self.now, screen: self.arrivals.last().copied() }
    }

    /// Moves to the time of the next event.
    pub fn move_to(&mut self, now: i64) {
        let passed = (now - self.now).max(0);
        (self.now, self.elapsed) = (now, self.elapsed + passed);
        for timer in self.running.clone() {
            self.add(timer, passed);
        }
    }

    fn add(&mut self, tally: TallyId, amount: i64) {
        self.counted.push(self.mark(tally, amount));
        self.last_counted[tally] = Some(self.elapsed);
    }

    fn same_place(&self, mark: &Mark, per_app: bool) -> bool {
        let places = mark.screen.zip(self.arrivals.last().copied());
        places.is_some_and(|(then, now)| then == now || per_app && self.screens[then].app() == self.screens[now].app())
    }

    /// The marks of the latest day so far: a clock that is put back starts no new day.
    fn of_today<'m>(&self, marks: impl Iterator<Item = &'m Mark> + Clone) -> Vec<(Mark, bool)> {
        let today = marks.clone().map(|mark| mark.now / DAY).chain([self.now / DAY]).max().unwrap();
        marks
            .skip_while(|mark| mark.now / DAY < today)
            .enumerate()
            .map(|(position, mark)| (*mark, position == 0))
            .collect()
    }

    pub fn tally(&self, id: TallyId) -> i64 {
        let (tally, marks) = (&self.program.tallies[id], self.counted.iter().filter(|mark| mark.owner == id));
        let is_timer = tally.events.is_empty();
        match tally.scope {
            Scope::Run | Scope::Until(_) => marks.map(|mark| mark.amount).sum(),
            Scope::Within(window) => {
                let from = self.elapsed - self.question(None, None, "").value(window, None);
                marks.map(|mark| mark.amount.min((mark.elapsed - from).max(0))).sum()
            }
            Scope::PerScreen | Scope::PerApp => {
                marks.filter(|mark| self.same_place(mark, tally.scope == Scope::PerApp)).map(|mark| mark.amount).sum()
            }
            Scope::PerDay => {
                let since_midnight = |(mark, is_first): (Mark, bool)| {
                    if is_first && is_timer { mark.amount.min(mark.now % DAY) } else { mark.amount }
                };
                self.of_today(marks).into_iter().map(since_midnight).sum()
            }
        }
    }

    pub fn since(&self, id: TallyId) -> i64 {
        self.last_counted[id].map_or(i64::MAX, |last| self.elapsed - last)
    }

    pub fn has_tried(&self, node: usize) -> bool {
        self.showing.is_some_and(|screen| self.tried.contains(&(screen, node)))
    }

    pub fn fact(&self, fact: Fact) -> i64 {
        let arrivals = &self.arrivals;
        let is_here = |screen: &&usize| Some(*screen) == arrivals.last();
        let discovery = (0..arrivals.len()).rfind(|at| !arrivals[..*at].contains(&arrivals[*at])).unwrap_or(0);
        match fact {
            Fact::Clock => self.now % DAY,
            Fact::Visits => arrivals.iter().filter(is_here).count() as i64,
            Fact::Repeats => arrivals.iter().skip(discovery + 1).filter(is_here).count() as i64,
            Fact::Loop => match arrivals[discovery..].iter().rev().skip(1).position(|screen| is_here(&screen)) {
                None => 0,
                Some(0) => 1,
                Some(1..=3) => 2,
                Some(_) => 3,
            },
            _ => unreachable!("not generated"),
        }
    }

    fn field(&self, target: Option<usize>) -> Option<usize> {
        let key = self.showing.zip(target);
        self.fields.iter().rposition(|(other, _)| key.is_none() || other.is_none() || *other == key)
    }

    fn question<'q>(&'q self, event: Option<Event>, target: Option<usize>, text: &'q str) -> Question<'q> {
        let earlier = self.field(target).map_or("", |field| &self.fields[field].1);
        let is_typing = matches!(event, Some(Event::Type | Event::Submit));
        Question {
            run: self,
            known: Default::default(),
            screen: self.showing.map_or(&self.nothing, |screen| &self.screens[screen]),
            event,
            target,
            typed: if is_typing { [format!("{earlier}{text}"), text.into()] } else { Default::default() },
            argument: if event.is_some_and(Event::has_argument) { text } else { "" },
        }
    }

    fn count(&mut self, events: &[Option<Event>], target: Option<usize>, text: &str) -> Vec<TallyId> {
        let mut due = vec![];
        for (event, (id, tally)) in
            events.iter().flat_map(|event| self.program.tallies.iter().enumerate().map(move |tally| (*event, tally)))
        {
            let is_due = concerns(&tally.events, event) || tally.events.is_empty() && event == Some(Event::Screen);
            if is_due && tally.condition.is_none_or(|condition| self.question(event, target, text).holds(condition)) {
                due.push(id);
            }
        }
        let tallies = &self.program.tallies;
        let ends =
            |scope: &Scope| matches!(scope, Scope::Until(until) if events.iter().any(|event| concerns(until, *event)));
        self.counted.retain(|mark| !ends(&tallies[mark.owner].scope));
        let (timers, counters): (Vec<_>, Vec<_>) = due.into_iter().partition(|id| tallies[*id].events.is_empty());
        counters.into_iter().for_each(|counter| self.add(counter, 1));
        timers
    }

    fn needs_screen(&self, rule: &Rule) -> bool {
        rule.when.iter().chain(&rule.unless).chain(&rule.wait).any(|id| reads_screen(self.program, *id))
    }

    fn is_approved(&self, rule: usize) -> bool {
        let own = |mark: &Mark| mark.owner == rule;
        match self.program.rules[rule].once {
            None => false,
            Some(Once::PerDay) => self.of_today(self.approved.iter()).iter().any(|(mark, _)| own(mark)),
            Some(once) => self.approved.iter().any(|mark| own(mark) && self.same_place(mark, once == Once::PerApp)),
        }
    }

    fn answer(
        &self,
        events: &[Option<Event>],
        targets: &[usize],
        cause: Option<Fallback>,
        act: Option<&Act>,
    ) -> Answer {
        let mut answer = Answer { fallback: cause, target: targets.first().copied(), ..Answer::default() };
        let blind = cause.is_some() && (self.stale || self.showing.is_none());
        let targets: Vec<_> = if targets.is_empty() { vec![None] } else { targets.iter().copied().map(Some).collect() };
        for (target, event) in targets.iter().flat_map(|target| events.iter().map(|event| (*target, *event))) {
            let question = self.question(event, target, act.map_or("", |act| &act.text));
            for (id, rule) in self.program.rules.iter().enumerate() {
                let name = rule.declared.name.clone();
                if !concerns(&rule.events, event)
                    || blind && self.needs_screen(rule)
                    || !rule.when.iter().all(|id| question.holds(*id))
                {
                    continue;
                } else if rule.unless.iter().any(|id| question.holds(*id)) || self.is_approved(id) {
                    answer.excused.insert(name);
                    continue;
                }
                let effect = match rule.review.zip(act.and_then(|act| act.score)) {
                    Some((review, score)) if score <= review.above => continue,
                    Some(_) => Effect::Block,
                    None => rule.effect,
                };
                answer.wait_ms = answer.wait_ms.max(rule.wait.map_or(0, |wait| question.value(wait, None)));
                if effect > answer.effect || effect == answer.effect && Some(&name) < answer.rule.as_ref() {
                    (answer.effect, answer.rule, answer.target) = (effect, Some(name.clone()), target);
                }
                answer.fired.insert(name);
            }
        }
        answer.excused = &answer.excused - &answer.fired;
        if cause.is_some() && self.program.fallback > answer.effect {
            (answer.effect, answer.rule) = (self.program.fallback, None);
        }
        for (id, screen) in self.program.screens.iter().enumerate().filter(|_| !blind && self.showing.is_some()) {
            let kind = self.question(None, None, "").reported(id);
            answer
                .screens
                .extend(kind.map(|kind| (screen.declared.name.clone(), kind.map(|kind| screen.kinds[kind].clone()))));
        }
        answer
    }

    pub fn observe(&mut self, screen: usize) -> Answer {
        let is_visit = self.arrivals.last() != Some(&screen) || self.tapped;
        self.arrivals.extend(is_visit.then_some(screen));
        (self.showing, self.stale, self.tapped) = (Some(screen), false, false);
        let events = if is_visit { &[Some(Event::Visit), Some(Event::Screen)][..] } else { &[Some(Event::Screen)] };
        self.running = self.count(events, None, "");
        self.answer(events, &[], None, None)
    }

    /// Judges an action, and then takes note of it.
    pub fn act(&mut self, act: &Act) -> Answer {
        let submits = act.event == Some(Event::Type) && act.text.contains('\n');
        let events: Vec<_> = [act.event].into_iter().chain(submits.then_some(Some(Event::Submit))).collect();
        let aim = match (act.event, self.showing) {
            (None, _) => Err(Fallback::UnknownAction),
            (Some(event), _) if !event.has_target() => Ok(vec![]),
            (_, None) => Err(Fallback::NoScreen),
            _ if self.stale => Err(Fallback::StaleScreen),
            (Some(event), Some(screen)) => {
                nodes::targets(&self.screens[screen], event, act.place).ok_or(Fallback::OutsideWindows)
            }
        };
        let mut asked =
            self.program.rules.iter().filter(|rule| events.iter().any(|event| concerns(&rule.events, *event)));
        let needs_screen = act.event != Some(Event::Type) || asked.any(|rule| self.needs_screen(rule));
        let answer = self.answer(
            &events,
            aim.as_deref().unwrap_or(&[]),
            aim.as_ref().err().copied().filter(|_| needs_screen),
            Some(act),
        );
        if act.performed {
            self.perform(act, &events, &answer);
        }
        answer
    }

    fn perform(&mut self, act: &Act, events: &[Option<Event>], answer: &Answer) {
        self.count(events, answer.target, &act.text);
        for (id, rule) in self.program.rules.iter().enumerate() {
            if answer.effect == Effect::Confirm && rule.once.is_some() && answer.fired.contains(&rule.declared.name) {
                self.approved.push(self.mark(id, 1));
            }
        }
        let key = self.showing.zip(answer.target);
        self.tried.extend(key);
        if act.event == Some(Event::Type) {
            let (known, earlier) = self.field(answer.target).map(|field| self.fields.remove(field)).unwrap_or_default();
            self.fields.push((key.or(known), earlier + &act.text));
        }
        if let Some(field) = self.field(answer.target).filter(|_| events.contains(&Some(Event::Submit))) {
            self.fields[field].1.clear();
        }
        if act.event != Some(Event::Say) {
            self.tapped = act.event == Some(Event::Tap) && self.showing.is_some();
            self.stale |= events != [Some(Event::Type)];
        }
    }

    pub fn away(&mut self) {
        self.count(&[Some(Event::Away)], None, "");
        (self.showing, self.tapped, self.running) = (None, false, vec![]);
    }

    /// What saving and restoring loses.
    pub fn restart(&mut self) {
        (self.showing, self.tapped, self.running, self.fields) = (None, false, vec![], vec![]);
    }
}

fn concerns(events: &[Event], event: Option<Event>) -> bool {
    event.map_or(events.iter().filter(|event| event.is_action()).count() == 14, |event| events.contains(&event))
}
