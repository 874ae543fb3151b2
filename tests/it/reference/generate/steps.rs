//! Traces: what a host shows a guard and asks of it.

use policyc::runtime::{Direction, Event, Place};

use super::{ADDRESSES, Capture, Generator};

const STEPS: usize = 16;
const KEYS: &[&str] = &["ENTER", "66", "KEYCODE_SPACE", "A"];
const ACTIONS: [Event; 18] = [
    Event::Tap,
    Event::Swipe,
    Event::Key,
    Event::Key,
    Event::Tap,
    Event::Tap,
    Event::Tap,
    Event::LongPress,
    Event::Type,
    Event::Type,
    Event::Submit,
    Event::Scroll,
    Event::Scroll,
    Event::Scroll,
    Event::Back,
    Event::Open,
    Event::Shell,
    Event::Say,
];

pub struct Trace {
    pub locales: &'static [&'static str],
    pub captures: Vec<Capture>,
    pub steps: Vec<Step>,
    /// What a guard has before its first capture.
    pub nothing: Capture,
}

/// A task's inputs, by name, as a host gives them.
pub type Inputs = Vec<(&'static str, Vec<&'static str>)>;

#[derive(Debug)]
pub enum Step {
    /// A position in the trace's captures.
    Show(usize),
    Act(Act),
    Pass(i64),
    Task(Inputs),
    Away,
    Restart,
}

#[derive(Clone, Debug)]
pub struct Act {
    /// Absent for an action of an unknown kind.
    pub event: Option<Event>,
    pub place: Place,
    pub display: u32,
    pub direction: Option<Direction>,
    pub text: String,
    pub score: Option<f64>,
    /// The host answers a `confirm` by asking again with its ticket.
    pub says_yes: bool,
    pub performed: bool,
}

impl Generator {
    pub fn trace(&mut self) -> Trace {
        let captures: Vec<_> = (0..self.0.usize(1..4)).flat_map(|page| self.captures(page)).collect();
        let mut steps = vec![];
        while steps.len() < STEPS {
            let last_act = steps.iter().rev().find_map(|step| if let Step::Act(act) = step { Some(act) } else { None });
            let showing = steps.iter().rev().find_map(|step| if let Step::Show(it) = step { Some(*it) } else { None });
            let is_stale = matches!(steps.last(), Some(Step::Act(Act { performed: true, .. })));
            let step = match (self.0.u8(..40), last_act, showing) {
                (0..=19, _, Some(capture)) if is_stale => Step::Show(capture),
                (0..=9, ..) | (10..=29, _, None) => Step::Show(self.0.usize(..captures.len())),
                (10..=12, ..) => Step::Pass([500, 1000, 2500, -4000, 40_000_000][self.0.usize(..5)]),
                (13 | 14, ..) => Step::Task(self.inputs()),
                (15, ..) => Step::Away,
                (16, ..) => Step::Restart,
                // What a guard remembers of an action shows when it is asked again.
                (17..=25, Some(act), _) => Step::Act(act.clone()),
                _ => Step::Act(self.act(&captures[showing.unwrap_or(0)])),
            };
            steps.push(step);
        }
        let locales: [&[&str]; 4] = [&[], &["fr"], &["de-AT"], &["en", "de", "fr"]];
        Trace { locales: locales[self.0.usize(..4)], captures, steps, nothing: Capture::default() }
    }

    fn inputs(&mut self) -> Inputs {
        let mut inputs = vec![
            ("budget", vec![self.pick(&["10 EUR", "20 EUR", "20 USD", "unlimited", "nothing", "lots"])]),
            ("wanted", vec![self.pick(&["com.shop", "com.*", "org.bank"])]),
            ("places", vec![self.pick(&["*.bank.com", "www.Bank.com/pay", "evil.io"])]),
            ("phrases", vec![self.pick(&["pay", "ok"]), "now"]),
        ];
        inputs.retain(|_| self.one_in(2));
        inputs
    }

    /// Mostly on some node, or on the keyboard's corner.
    fn place(&mut self, capture: &Capture) -> Place {
        match (self.0.u8(..8), self.0.choice(capture.screen.nodes())) {
            (0 | 1, Some(node)) => Place::Node(node.index()),
            (2..=4, Some(node)) => Place::Point(node.bounds().center().0, node.bounds().center().1),
            (5, _) => Place::Point(self.0.i32(75..100), self.0.i32(80..100)),
            _ => Place::Point(self.0.i32(0..100), self.0.i32(0..100)),
        }
    }

    fn act(&mut self, capture: &Capture) -> Act {
        let event = self.0.choice(ACTIONS).filter(|_| !self.one_in(20));
        let has_point = matches!(event, Some(Event::Tap | Event::LongPress | Event::Swipe)) || self.one_in(4);
        let text = match event {
            Some(Event::Key) => self.pick(KEYS).into(),
            Some(Event::Open) => self.pick(ADDRESSES).into(),
            Some(event) if event != Event::Type && !event.has_argument() => String::new(),
            _ if self.one_in(4) => self.pick(&["4242", "42 43", "42-42 ok"]).into(),
            _ => self.several(2, " ", Self::word) + if self.one_in(8) { "\n" } else { "" },
        };
        Act {
            event,
            place: if has_point { self.place(capture) } else { Place::Unspecified },
            display: self.one_in(if capture.windows.iter().any(|it| it.display == 1) { 2 } else { 30 }).into(),
            direction: (event == Some(Event::Scroll)).then(|| Direction::ALL[self.0.usize(..2)]),
            text,
            score: self.one_in(2).then(|| [0.2, 0.5, 0.9][self.0.usize(..3)]),
            says_yes: self.one_in(4),
            performed: !self.one_in(4),
        }
    }
}
