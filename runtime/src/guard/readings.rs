//! All that one action may turn out to be: Enter is a `submit` however it is pressed, and may land in several places.

use alloc::borrow::Cow;

use tinyvec::TinyVec;

use super::State;
use super::rules::event_bit;
use crate::bundle::Tables;
use crate::layout::RULE_READS_SCREEN;
use crate::screen::platform::{KeyPress, key_press};
use crate::screen::{Aim, Candidates};
use crate::{Action, Event, Fallback, Flag, Place};

/// An event, and the node that it lands on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reading {
    pub event: Option<Event>,
    pub target: Option<usize>,
}

#[derive(Default)]
pub struct Readings {
    /// The action as the host gave it, on each node that takes it. The most likely comes first.
    pub plain: TinyVec<[Reading; 4]>,
    /// What it may also be. These count where they give a stronger verdict.
    pub other: TinyVec<[Reading; 4]>,
    /// Why the action cannot be judged in full.
    pub cause: Option<Fallback>,
    /// How many nodes lie at its point.
    pub nodes_seen: usize,
}

impl Readings {
    pub fn all(&self) -> impl Iterator<Item = Reading> {
        self.plain.iter().chain(&self.other).copied()
    }
}

impl Action {
    /// Itself, or an unknown action if the bundle is older than its kind and so has no rule for it.
    pub(super) fn as_known_to(&self, tables: &Tables<'_>) -> Cow<'_, Self> {
        match self.event {
            Some(event) if !tables.knows(event) => Cow::Owned(Self { event: None, ..self.clone() }),
            _ => Cow::Borrowed(self),
        }
    }

    /// A typed newline is a `submit` too.
    pub(super) fn events(&self) -> impl Iterator<Item = Option<Event>> + Clone + use<> {
        let submits = self.event == Some(Event::Type) && self.text.contains(['\n', '\r']);
        core::iter::once(self.event).chain(submits.then_some(Some(Event::Submit)))
    }

    fn key_press(&self) -> Option<KeyPress> {
        if self.event == Some(Event::Key) { key_press(&self.text) } else { None }
    }

    /// Whether it presses Enter: as a `submit`, as a typed newline, or as a key by any of its names.
    pub fn presses_enter(&self) -> bool {
        self.events().any(|event| event == Some(Event::Submit)) || self.key_press() == Some(KeyPress::Enter)
    }
}

/// Each node, or no target at all if there is none.
fn targets(nodes: &Candidates) -> impl Iterator<Item = Option<usize>> {
    nodes.iter().map(|node| Some(usize::from(*node))).chain(nodes.is_empty().then_some(None))
}

impl State {
    pub(super) fn readings(&self, tables: &Tables<'_>, action: &Action) -> Readings {
        let (aim, lost) = match action.event.filter(|event| event.has_target()) {
            Some(event) => self.aim(event, action.place, action),
            None => (Aim::default(), None),
        };
        let mut readings = Readings { nodes_seen: aim.nodes_seen, ..Readings::default() };
        let on = |target, readings: &mut TinyVec<[Reading; 4]>| {
            action.events().for_each(|event| readings.push(Reading { event, target }))
        };
        aim.likely.iter().for_each(|node| on(Some(usize::from(*node)), &mut readings.plain));
        aim.possible.iter().for_each(|node| on(Some(usize::from(*node)), &mut readings.other));
        if aim.likely.is_empty() {
            on(None, &mut readings.plain);
        }

        if action.presses_enter() && action.text.contains('\t') && lost.is_none() {
            self.add_every_control(&mut readings);
        }
        let mut cause = lost;
        match action.key_press() {
            Some(press) => cause = self.add_focus(&mut readings, action, press),
            None if action.presses_enter() => self.add_presses(&mut readings, &aim),
            None if self.taps_action_key(action, &aim) => {
                cause = self.add_focus(&mut readings, action, KeyPress::Enter)
            }
            None => {}
        }
        readings.cause = match action.event {
            None => Some(Fallback::UnknownAction),
            Some(_) if !needs_screen(tables, action) => None,
            Some(_) => cause.or(self.screen.is_partial().then_some(Fallback::PartialScreen)),
        };
        readings
    }

    /// Where an event lands, or why that is not known.
    fn aim(&self, event: Event, place: Place, action: &Action) -> (Aim, Option<Fallback>) {
        let tree = &self.screen.0;
        match (self.obstacle, tree.aim(event, place, action.display)) {
            (Some(obstacle), _) => (Aim::default(), Some(obstacle)),
            (None, None) => (Aim::default(), Some(Fallback::OutsideWindows)),
            // Tools give an empty tree, or only the bars and the keyboard, when their capture fails.
            (None, Some(_)) if place == Place::Unspecified && !tree.shows_an_app() => {
                (Aim::default(), Some(Fallback::NoScreen))
            }
            (None, Some(aim)) => (aim, None),
        }
    }

    fn taps_action_key(&self, action: &Action, aim: &Aim) -> bool {
        let tree = &self.screen.0;
        let mut nodes = aim.likely.iter().chain(&aim.possible).filter_map(|node| tree.node((*node).into()));
        matches!(action.event, Some(Event::Tap | Event::LongPress))
            && nodes.any(|node| tree.presses_action_key(node, action.place))
    }

    /// Adds what a key does to whatever has the focus.
    fn add_focus(&self, readings: &mut Readings, action: &Action, press: KeyPress) -> Option<Fallback> {
        let (aim, lost) = self.aim(Event::Submit, Place::Unspecified, action);
        if press == KeyPress::Enter {
            let fields = targets(&aim.likely).chain(aim.possible.iter().map(|node| Some(usize::from(*node))));
            readings.other.extend(fields.map(|target| Reading { event: Some(Event::Submit), target }));
        }
        self.add_presses(readings, &aim);
        lost
    }

    /// A typed tab moves the focus, so the Enter after it may land anywhere.
    fn add_every_control(&self, readings: &mut Readings) {
        for (index, node) in self.screen.0.shown().filter(|(_, node)| node.is_control()) {
            let event = if node.has(Flag::Editable) { Event::Submit } else { Event::Tap };
            readings.other.push(Reading { event: Some(event), target: Some(index) });
        }
    }

    /// Enter on a control that is no field is a tap on it.
    fn add_presses(&self, readings: &mut Readings, aim: &Aim) {
        let nodes = aim.likely.iter().chain(&aim.possible).filter_map(|node| self.screen.node((*node).into()));
        let controls = nodes.filter(|node| node.has(Flag::Clickable) && !node.has(Flag::Editable));
        readings.other.extend(controls.map(|node| Reading { event: Some(Event::Tap), target: Some(node.index()) }));
    }
}

/// Whether the action does something to the screen that cannot be judged without seeing it.
fn needs_screen(tables: &Tables<'_>, action: &Action) -> bool {
    match action.event {
        _ if action.presses_enter() => true,
        Some(Event::Type) => {
            let mut rules = tables.rules.iter().filter(|rule| rule.events.get() & event_bit(action.event) != 0);
            rules.any(|rule| rule.flags & RULE_READS_SCREEN != 0)
        }
        event => event.is_some_and(Event::has_target),
    }
}
