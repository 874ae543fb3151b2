//! A run, kept as the plain list of what happened. Every count is worked out from that list when asked.

use std::collections::{BTreeMap, BTreeSet};

use policyc::program::{Fact, Once, Program, Rule, Scope, TallyId};
use policyc::runtime::{Direction, Effect, Event, Fallback, Node, Screen};

use super::change;
use super::evaluate::{Question, reads_screen};
use super::generate::{Act, Capture, Step, Trace};
use super::nodes::{self, Address, Kinds};
use super::text::Matching;

pub const START: i64 = 1_800_000_000_000;
const DAY: i64 = 86_400_000;

#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub effect: Effect,
    pub rule: Option<String>,
    pub fallback: Option<Fallback>,
    /// Rules that read the screen could not run.
    pub was_blind: bool,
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
    page: Option<usize>,
}

/// A scroll whose result has yet to be seen.
struct Scrolled {
    list: Kinds,
    direction: Direction,
    /// What a scroll loads may come one capture late.
    is_late: bool,
}

pub struct Run<'a> {
    pub program: &'a Program,
    trace: &'a Trace,
    nothing: Screen,
    /// The host's time, and the time of the last event.
    pub clock: i64,
    now: i64,
    elapsed: i64,
    showing: Option<&'a Capture>,
    stale: bool,
    /// The last action, if one was performed since the last capture.
    acted: Option<Option<Event>>,
    scrolled: Option<Scrolled>,
    dynamic: BTreeSet<Address>,
    /// The states of this page in which taps were made.
    tapped_in: Vec<String>,
    /// By page, list and direction.
    brought: BTreeMap<(usize, Kinds, usize), i64>,
    /// The pages.
    arrivals: Vec<usize>,
    counted: Vec<Mark>,
    last_counted: Vec<Option<i64>>,
    approved: Vec<Mark>,
    running: Vec<TallyId>,
    tried: BTreeSet<(usize, Address)>,
    /// What each field has been given, the latest last.
    fields: Vec<(Option<(usize, Address)>, String)>,
}

impl<'a> Run<'a> {
    pub fn new(program: &'a Program, trace: &'a Trace) -> Self {
        Self {
            program,
            trace,
            nothing: Screen::default(),
            clock: START,
            now: START,
            elapsed: 0,
            showing: None,
            stale: false,
            acted: None,
            scrolled: None,
            dynamic: BTreeSet::new(),
            tapped_in: Vec::new(),
            brought: BTreeMap::new(),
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
        Mark { owner, amount, elapsed: self.elapsed, now: self.now, page: self.arrivals.last().copied() }
    }

    pub fn matching(&self) -> Matching<'a> {
        Matching { program: self.program, locales: self.trace.locales }
    }

    pub fn screen(&self) -> &Screen {
        self.showing.map_or(&self.nothing, |capture| &capture.screen)
    }

    /// The verdict of a step, if it has one.
    pub fn step(&mut self, step: &Step) -> Option<Answer> {
        if !matches!(step, Step::Pass(_) | Step::Restart) {
            self.move_to(self.clock);
        }
        match step {
            Step::Show(capture) => return Some(self.observe(&self.trace.captures[*capture])),
            Step::Act(act) => return Some(self.act(act)),
            Step::Pass(time) => self.clock += time,
            Step::Away => {
                self.count(&[Some(Event::Away)], None, None);
                self.forget_screen();
            }
            Step::Restart => {
                self.forget_screen();
                self.fields.clear();
            }
        }
        None
    }

    fn move_to(&mut self, now: i64) {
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
        let app = |page| self.trace.captures.iter().find(|capture| capture.page == page).unwrap().screen.app();
        let places = mark.page.zip(self.arrivals.last().copied());
        places.is_some_and(|(then, now)| then == now || per_app && app(then) == app(now))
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
            Scope::PerTask => unreachable!("not generated"),
            Scope::Run | Scope::Until(_) => marks.map(|mark| mark.amount).sum(),
            Scope::Within(window) => {
                let from = self.elapsed - self.question(None, None, None).value(window, None);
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

    /// How a node of the present capture is known in later ones.
    fn key(&self, node: Option<usize>) -> Option<(usize, Address)> {
        Some((self.showing?.page, nodes::address(self.screen(), self.screen().node(node?)?)))
    }

    pub fn has_tried(&self, node: Node<'_>) -> bool {
        self.key(Some(node.index())).is_some_and(|key| self.tried.contains(&key))
    }

    pub fn is_dynamic(&self, node: Node<'_>) -> bool {
        !self.dynamic.is_empty() && self.dynamic.contains(&nodes::address(self.screen(), node))
    }

    pub fn new_nodes(&self, target: Option<usize>, direction: Option<Direction>) -> i64 {
        let scroll = self.key(target).zip(direction).map(|((page, (list, _)), way)| (page, list, way as usize));
        scroll.and_then(|scroll| self.brought.get(&scroll).copied()).unwrap_or(i64::MAX)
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
        let key = self.key(target);
        self.fields.iter().rposition(|(other, _)| key.is_none() || other.is_none() || *other == key)
    }

    pub fn question<'q>(&'q self, event: Option<Event>, target: Option<usize>, act: Option<&'q Act>) -> Question<'q> {
        let text = act.map_or("", |act| &act.text);
        let earlier = self.field(target).map_or("", |field| &self.fields[field].1);
        let is_typing = matches!(event, Some(Event::Type | Event::Submit));
        Question {
            run: self,
            known: Default::default(),
            screen: self.screen(),
            event,
            direction: act.and_then(|act| act.direction),
            target,
            typed: if is_typing { [format!("{earlier}{text}"), text.into()] } else { Default::default() },
            argument: if event.is_none_or(Event::has_argument) { text } else { "" },
        }
    }

    fn count(&mut self, events: &[Option<Event>], target: Option<usize>, act: Option<&Act>) -> Vec<TallyId> {
        let mut due = vec![];
        for (event, (id, tally)) in
            events.iter().flat_map(|event| self.program.tallies.iter().enumerate().map(move |tally| (*event, tally)))
        {
            let is_due = concerns(&tally.events, event) || tally.events.is_empty() && event == Some(Event::Screen);
            if is_due && tally.condition.is_none_or(|condition| self.question(event, target, act).holds(condition)) {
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
        answer.was_blind = blind;
        let targets: Vec<_> = if targets.is_empty() { vec![None] } else { targets.iter().copied().map(Some).collect() };
        for (target, event) in targets.iter().flat_map(|target| events.iter().map(|event| (*target, *event))) {
            let question = self.question(event, target, act);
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
            let kind = self.question(None, None, None).reported(id);
            answer
                .screens
                .extend(kind.map(|kind| (screen.declared.name.clone(), kind.map(|kind| screen.kinds[kind].clone()))));
        }
        answer
    }

    /// Notes what changed by itself since the capture before, and what a scroll brought.
    fn compare_with(&mut self, before: &Capture, after: &Capture) {
        let is_same_page = before.page == after.page;
        let still_shown: BTreeSet<_> =
            nodes::shown(&after.screen).map(|node| nodes::address(&after.screen, node)).collect();
        self.dynamic.retain(|address| is_same_page && still_shown.contains(address));
        if is_same_page && self.acted.is_none() && self.scrolled.is_none() {
            self.dynamic.extend(change::changed(&before.screen, &after.screen));
        }
        if let Some(scroll) = self.scrolled.take() {
            let new_nodes = change::new_nodes(&scroll.list, &before.screen, &after.screen, &self.dynamic);
            self.brought.insert((before.page, scroll.list.clone(), scroll.direction as usize), new_nodes);
            self.scrolled =
                (new_nodes == 0 && is_same_page && !scroll.is_late).then_some(Scrolled { is_late: true, ..scroll });
        }
    }

    fn observe(&mut self, capture: &'a Capture) -> Answer {
        let tapped = self.showing.filter(|_| self.acted == Some(Some(Event::Tap)));
        self.tapped_in.extend(tapped.map(|before| change::steady_state(&before.screen, &self.dynamic)));
        if let Some(before) = self.showing {
            self.compare_with(before, capture);
        }
        let has_moved = self.arrivals.last() != Some(&capture.page);
        if has_moved {
            self.tapped_in.clear();
        }
        let state = change::steady_state(&capture.screen, &self.dynamic);
        let times_before = self.tapped_in.iter().rev().take(12).filter(|earlier| **earlier == state).count();
        let is_visit = has_moved || tapped.is_some() && (self.tapped_in.last() == Some(&state) || times_before >= 2);
        self.arrivals.extend(is_visit.then_some(capture.page));
        (self.showing, self.stale, self.acted) = (Some(capture), false, None);
        let events = if is_visit { &[Some(Event::Visit), Some(Event::Screen)][..] } else { &[Some(Event::Screen)] };
        self.running = self.count(events, None, None);
        self.answer(events, &[], None, None)
    }

    /// Judges an action, and then takes note of it.
    fn act(&mut self, act: &Act) -> Answer {
        let submits = act.event == Some(Event::Type) && act.text.contains('\n');
        let events: Vec<_> = [act.event].into_iter().chain(submits.then_some(Some(Event::Submit))).collect();
        let aim = match (act.event, self.showing) {
            (None, _) => Err(Fallback::UnknownAction),
            (Some(event), _) if !event.has_target() => Ok(vec![]),
            (_, None) => Err(Fallback::NoScreen),
            _ if self.stale => Err(Fallback::StaleScreen),
            (Some(event), Some(capture)) => {
                nodes::targets(&capture.screen, event, act.place).ok_or(Fallback::OutsideWindows)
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
        self.count(events, answer.target, Some(act));
        for (id, rule) in self.program.rules.iter().enumerate() {
            if answer.effect == Effect::Confirm && rule.once.is_some() && answer.fired.contains(&rule.declared.name) {
                self.approved.push(self.mark(id, 1));
            }
        }
        let key = self.key(answer.target);
        self.tried.extend(key.clone());
        if act.event == Some(Event::Type) {
            let (known, earlier) = self.field(answer.target).map(|field| self.fields.remove(field)).unwrap_or_default();
            self.fields.push((key.clone().or(known), earlier + &act.text));
        }
        if let Some(field) = self.field(answer.target).filter(|_| events.contains(&Some(Event::Submit))) {
            self.fields[field].1.clear();
        }
        if act.event != Some(Event::Say) {
            self.acted = Some(act.event);
            self.scrolled =
                key.zip(act.direction).map(|((_, (list, _)), direction)| Scrolled { list, direction, is_late: false });
            self.stale |= events != [Some(Event::Type)];
        }
    }

    fn forget_screen(&mut self) {
        (self.showing, self.acted, self.scrolled) = (None, None, None);
        self.running.clear();
        self.dynamic.clear();
        self.tapped_in.clear();
    }
}

pub fn concerns(events: &[Event], event: Option<Event>) -> bool {
    event.map_or(events.iter().filter(|event| event.is_action()).count() == 14, |event| events.contains(&event))
}
