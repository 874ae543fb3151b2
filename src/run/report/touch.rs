//! A touch that gets a control's verdict, in a form that both `eval` and a test can repeat.

use policy_runtime::{Action, Control, Event, Place, Screen, Verdict};

use super::spelling::{literal, word};
use crate::run::find;
use crate::run::scan::Scanned;
use crate::run::text::shorten;

/// Looking for a label reads the whole screen, and is done for each covered control.
const MOST_NODES_TO_SEARCH: usize = 2000;

#[derive(Clone)]
pub struct Touch {
    event: Event,
    aim: Aim,
}

#[derive(Clone)]
enum Aim {
    /// With its display, if that is not the main one.
    Point((i32, i32), Option<u32>),
    Label(String),
}

impl Touch {
    /// Absent if no touch gets the listed verdict, as when the control is covered and has no label or id of its own.
    pub fn on(control: &Control, scanned: &Scanned, now: i64) -> Option<Self> {
        let (node, display) = (scanned.screen.node(control.node)?, scanned.other_display(control.node));
        let point = Aim::Point(control.point.unwrap_or(node.bounds().center()), display);
        let names = [node.label(), node.id().rsplit(":id/").next().unwrap_or_default()].into_iter().filter(|name| {
            // `eval` takes a label such as "12,5" for a point.
            let is_plain = name.contains(char::is_alphabetic) && shorten(scanned.mask(name).trim()) == *name;
            is_plain && scanned.screen.nodes().len() <= MOST_NODES_TO_SEARCH
        });
        let outcome = |verdict: &Verdict| {
            (verdict.effect(), verdict.rule().map(str::to_owned), verdict.target().map(|target| target.node))
        };
        let aims = [point].into_iter().chain(names.map(|name| Aim::Label(name.to_owned())));
        let touches = aims.flat_map(|aim| [Event::Tap, Event::LongPress].map(|event| Self { event, aim: aim.clone() }));
        let mut touches = touches.filter(|touch| {
            let verdict = touch.action(&scanned.screen).map(|action| scanned.guard.check(&action, now));
            verdict.is_some_and(|verdict| outcome(&verdict) == outcome(&control.verdict))
        });
        let first = touches.next()?;
        Some(if first.step().is_some() { first } else { touches.find(|it| it.step().is_some()).unwrap_or(first) })
    }

    pub fn action(&self, screen: &Screen) -> Option<Action> {
        let action = Action::new(self.event);
        Some(match &self.aim {
            Aim::Point((x, y), display) => {
                display.iter().fold(action.at(Place::Point(*x, *y)), |action, id| action.on_display(*id))
            }
            Aim::Label(label) => {
                let place = find::by_label(Some(screen), label, &action).ok()?;
                action.at(place)
            }
        })
    }

    /// For `eval`.
    pub fn flags(&self) -> String {
        let flag = self.event.name().replace('_', "-");
        let (place, display) = match &self.aim {
            Aim::Point((x, y), display) => (format!("{x},{y}"), *display),
            Aim::Label(label) => (label.clone(), None),
        };
        let joint = if place.starts_with('-') { '=' } else { ' ' };
        let display = display.map(|id| format!(" --display {id}")).unwrap_or_default();
        format!("--{flag}{joint}{}{display}", word(&place))
    }

    /// For a test, whose points are all on the main display.
    pub fn step(&self) -> Option<String> {
        match &self.aim {
            Aim::Point((x, y), display) => display.is_none().then(|| format!("{} {x}, {y}", self.event)),
            Aim::Label(label) => Some(format!("{} {}", self.event, literal(label))),
        }
    }
}
