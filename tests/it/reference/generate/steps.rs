//! Traces: what a host shows a guard and asks of it.

use policyc::runtime::{Direction, Event, Place};

use super::{ADDRESSES, Capture, Generator};

const STEPS: usize = 14;
const ACTIONS: [Event; 14] = [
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
}

#[derive(Debug)]
pub enum Step {
    /// A position in the trace's captures.
    Show(usize),
    Act(Act),
    Pass(i64),
    Away,
    Restart,
}

#[derive(Clone, Debug)]
pub struct Act {
    /// Absent for an action of an unknown kind.
    pub event: Option<Event>,
    pub place: Place,
    pub direction: Option<Direction>,
    pub text: String,
    pub score: Option<f64>,
    pub performed: bool,
}

impl Generator {
    pub fn trace(&mut self) -> Trace {
        let captures: Vec<_> = (0..self.0.usize(1..4)).flat_map(|page| self.captures(page)).collect();
        let mut steps = vec![];
        while steps.len() < STEPS {
            let last_act = steps.iter().rev().find_map(|step| if let Step::Act(act) = step { Some(act) } else { None });
            let step = match (self.0.u8(..40), last_act) {
                (0..=14, _) => Step::Show(self.0.usize(..captures.len())),
                (15..=18, _) => Step::Pass([500, 1000, 2500, -4000, 40_000_000][self.0.usize(..5)]),
                (19, _) => Step::Away,
                (20, _) => Step::Restart,
                // What a guard remembers of an action shows when it is asked again.
                (21..=26, Some(act)) => Step::Act(act.clone()),
                _ => Step::Act(self.act()),
            };
            steps.push(step);
        }
        let locales: [&[&str]; 4] = [&[], &["fr"], &["de-AT"], &["en", "de", "fr"]];
        Trace { locales: locales[self.0.usize(..4)], captures, steps }
    }

    fn act(&mut self) -> Act {
        let event = self.0.choice(ACTIONS).filter(|_| !self.one_in(20));
        let has_point = matches!(event, Some(Event::Tap | Event::LongPress)) || self.one_in(4);
        let text = match event {
            Some(Event::Open) => self.pick(ADDRESSES).into(),
            Some(event) if event != Event::Type && !event.has_argument() => String::new(),
            _ => self.several(2, " ", Self::word) + if self.one_in(8) { "\n" } else { "" },
        };
        Act {
            event,
            place: if has_point { Place::Point(self.0.i32(0..100), self.0.i32(0..100)) } else { Place::Unspecified },
            direction: (event == Some(Event::Scroll)).then(|| Direction::ALL[self.0.usize(..2)]),
            text,
            score: self.one_in(2).then(|| [0.2, 0.5, 0.9][self.0.usize(..3)]),
            performed: !self.one_in(4),
        }
    }
}
