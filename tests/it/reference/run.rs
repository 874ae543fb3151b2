//! A run: what each step does to the history.

use std::collections::{BTreeMap, BTreeSet};

use policyc::program::{Fact, Program};
use policyc::runtime::{Direction, Effect, Event, Node};

use super::change;
use super::counts::Counts;
use super::evaluate::Question;
use super::generate::{Act, Capture, Step, Trace};
use super::judge::Ruling;
use super::nodes::{self, Address, Kinds};
use super::readings::{Reading, Readings};
use super::task::Task;
use super::text::Matching;
use super::windows::View;

pub const START: i64 = 1_800_000_000_000;
pub const DAY: i64 = 86_400_000;

/// A scroll whose result has yet to be seen.
struct Scrolled {
    list: Kinds,
    direction: Direction,
    /// What a scroll loads may come one capture late.
    is_late: bool,
}

pub struct Run<'a> {
    pub program: &'a Program,
    pub trace: &'a Trace,
    /// The host's time, and the time of the last event.
    pub clock: i64,
    pub now: i64,
    pub elapsed: i64,
    pub showing: Option<&'a Capture>,
    pub stale: bool,
    /// The pages.
    pub arrivals: Vec<usize>,
    pub counts: Counts,
    pub task: Task,
    /// How many have begun.
    pub tasks: usize,
    /// The last action, if one was performed since the last capture.
    acted: Option<Option<Event>>,
    scrolled: Option<Scrolled>,
    dynamic: BTreeSet<Address>,
    /// The states of this page in which taps were made.
    tapped_in: Vec<String>,
    /// By page, list and direction.
    brought: BTreeMap<(usize, Kinds, usize), i64>,
    tried: BTreeSet<(usize, Address)>,
    /// What each field has been given, the latest last.
    fields: Vec<(Option<(usize, Address)>, String)>,
}

impl<'a> Run<'a> {
    pub fn new(program: &'a Program, trace: &'a Trace) -> Self {
        Self {
            program,
            trace,
            clock: START,
            now: START,
            elapsed: 0,
            showing: None,
            stale: false,
            arrivals: vec![],
            counts: Counts::default(),
            task: Task::default(),
            tasks: 0,
            acted: None,
            scrolled: None,
            dynamic: BTreeSet::new(),
            tapped_in: Vec::new(),
            brought: BTreeMap::new(),
            tried: BTreeSet::new(),
            fields: vec![],
        }
    }

    pub fn matching(&self) -> Matching<'a> {
        Matching { program: self.program, locales: self.trace.locales }
    }

    pub fn capture(&self) -> &'a Capture {
        self.showing.unwrap_or(&self.trace.nothing)
    }

    pub fn is_fresh(&self) -> bool {
        self.showing.is_some() && !self.stale
    }

    /// The verdict of a step, if it has one.
    pub fn step(&mut self, step: &Step) -> Option<Ruling> {
        if matches!(step, Step::Show(_) | Step::Act(_) | Step::Away) {
            let passed = (self.clock - self.now).max(0);
            (self.now, self.elapsed) = (self.clock, self.elapsed + passed);
            self.counts.running.clone().into_iter().for_each(|timer| self.add(timer, passed));
        }
        match step {
            Step::Show(capture) => return Some(self.observe(&self.trace.captures[*capture])),
            Step::Act(act) => return Some(self.act(act)),
            Step::Pass(time) => self.clock += time,
            Step::Task(inputs) => (self.task, self.tasks) = (Task::begin(inputs), self.tasks + 1),
            Step::Away => {
                self.count(&self.due(&[], &[(Reading { event: Some(Event::Away), target: None }, None)], None, false));
                self.forget_screen();
            }
            Step::Restart => {
                self.forget_screen();
                self.fields.clear();
                self.task.restart();
            }
        }
        None
    }

    /// How a node of the present capture is known in later ones.
    fn key(&self, node: Option<usize>) -> Option<(usize, Address)> {
        let Capture { page, screen, .. } = self.showing?;
        Some((*page, nodes::address(screen, screen.node(node?)?)))
    }

    pub fn has_tried(&self, node: Node<'_>) -> bool {
        !self.tried.is_empty() && self.key(Some(node.index())).is_some_and(|key| self.tried.contains(&key))
    }

    pub fn is_dynamic(&self, node: Node<'_>) -> bool {
        !self.dynamic.is_empty() && self.dynamic.contains(&nodes::address(&self.capture().screen, node))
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
            Fact::Partial => self.capture().is_partial.into(),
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

    pub fn question<'q>(&'q self, reading: Reading, view: View<'q>, act: Option<&'q Act>) -> Question<'q> {
        let Reading { event, target } = reading;
        let text = act.map_or("", |act| &act.text);
        let typed = || {
            let piece = if act.is_some_and(|act| act.event == Some(Event::Type)) { text } else { "" };
            [format!("{}{piece}", self.field(target).map_or("", |field| &self.fields[field].1)), piece.into()]
        };
        Question {
            run: self,
            known: Default::default(),
            capture: self.capture(),
            view,
            event,
            direction: act.and_then(|act| act.direction),
            target,
            typed: if matches!(event, Some(Event::Type | Event::Submit)) { typed() } else { Default::default() },
            argument: if event.is_none_or(Event::has_argument) { text } else { "" },
        }
    }

    /// Notes what changed by itself since the capture before, and what a scroll brought.
    fn compare_with(&mut self, before: &Capture, after: &Capture) {
        let is_same_page = before.page == after.page;
        self.dynamic.retain(|address| {
            is_same_page && nodes::shown(&after.screen).any(|node| nodes::address(&after.screen, node) == *address)
        });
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

    fn observe(&mut self, capture: &'a Capture) -> Ruling {
        let tapped = self.showing.filter(|_| self.acted == Some(Some(Event::Tap)));
        self.tapped_in.extend(tapped.map(|before| change::steady_state(&before.screen, &self.dynamic)));
        if let Some(before) = self.showing {
            self.compare_with(before, capture);
        }
        let has_moved = self.arrivals.last() != Some(&capture.page);
        if has_moved {
            self.tapped_in.clear();
        }
        let led_nowhere = || {
            let state = change::steady_state(&capture.screen, &self.dynamic);
            let times_before = self.tapped_in.iter().rev().take(12).filter(|earlier| **earlier == state).count();
            self.tapped_in.last() == Some(&state) || times_before >= 2
        };
        let is_visit = has_moved || tapped.is_some() && led_nowhere();
        self.arrivals.extend(is_visit.then_some(capture.page));
        (self.showing, self.stale, self.acted) = (Some(capture), false, None);

        let events = if is_visit { &[Some(Event::Visit), Some(Event::Screen)][..] } else { &[Some(Event::Screen)] };
        let in_view = |view| events.iter().map(move |event| (Reading { event: *event, target: None }, view));
        let due = self.due(&[], &capture.views().into_iter().flat_map(in_view).collect::<Vec<_>>(), None, false);
        let mut task = self.task.clone();
        capture.views().into_iter().for_each(|view| task.remember(&self.question(Reading::default(), view, None)));
        self.task = task;
        self.count(&due);
        self.counts.running = due.timers;
        self.judge_capture(events)
    }

    /// Judges an action, again with its ticket if the host asks so, and then takes note of it.
    fn act(&mut self, act: &Act) -> Ruling {
        let readings = self.readings(act);
        let ruling = self.judge_action(act, &readings, false);
        let with_ticket =
            (act.says_yes && ruling.answer.effect == Effect::Confirm).then(|| self.judge_action(act, &readings, true));
        if act.performed {
            self.perform(act, &readings, &ruling);
        }
        with_ticket.unwrap_or(ruling)
    }

    fn perform(&mut self, act: &Act, readings: &Readings, ruling: &Ruling) {
        let (events, capture) = (act.events(), self.capture());
        let target = ruling.answer.target.filter(|_| act.event.is_some_and(Event::has_target));
        let certain: Vec<_> = events.iter().map(|event| Reading { event: *event, target }).collect();
        let in_views =
            |it: Reading| [None].into_iter().chain(capture.own_view(it.target).map(Some)).map(move |view| (it, view));
        let possible: Vec<_> = readings.all().flat_map(in_views).collect();
        self.count(&self.due(&certain, &possible, Some(act), ruling.answer.fallback.is_some()));

        ruling.remembered.iter().for_each(|yes| self.approve(yes.clone(), false));
        if ruling.answer.effect == Effect::Confirm {
            ruling.asked.iter().for_each(|yes| self.approve(yes.clone(), true));
        }
        let key = self.key(target);
        self.tried.extend(key.clone());
        if act.event == Some(Event::Type) {
            let (known, earlier) = self.field(target).map(|field| self.fields.remove(field)).unwrap_or_default();
            self.fields.push((key.clone().or(known), earlier + &act.text));
            self.task.note_typed(&act.text);
        }
        if let Some(field) = self.field(target).filter(|_| events.contains(&Some(Event::Submit))) {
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
        self.counts.running.clear();
        self.dynamic.clear();
        self.tapped_in.clear();
    }
}

pub fn concerns(events: &[Event], event: Option<Event>) -> bool {
    event.map_or(events.iter().filter(|event| event.is_action()).count() == 14, |event| events.contains(&event))
}
