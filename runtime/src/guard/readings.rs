//! All that one action may turn out to be: Enter is a `submit` however it is pressed, and may land in several places.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::State;
use super::rules::event_bit;
use crate::bundle::Tables;
use crate::layout::RULE_READS_SCREEN;
use crate::screen::Aim;
use crate::screen::platform::{KeyPress, key_press};
use crate::{Action, Event, Fallback, Flag, Place};

/// An event, and the node that it lands on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reading {
    pub event: Option<Event>,
    pub target: Option<usize>,
}

/// It is filled in place, so that its buffers serve every question.
#[derive(Default)]
pub struct Readings {
    /// The action as the host gave it, on each node that takes it. The most likely comes first.
    pub plain: Vec<Reading>,
    /// What it may also be. These count where they give a stronger verdict.
    pub other: Vec<Reading>,
    /// Why the action cannot be judged in full.
    pub cause: Option<Fallback>,
    /// How many nodes lie at its point.
    pub nodes_seen: usize,
    aim: Aim,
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

impl State {
    /// Replaces the contents of `readings`.
    pub(super) fn read(&self, tables: &Tables<'_>, action: &Action, readings: &mut Readings) {
        let Readings { plain, other, aim, .. } = readings;
        plain.clear();
        other.clear();
        aim.clear();
        let lost =
            action.event.filter(|event| event.has_target()).and_then(|it| self.aim(it, action.place, action, aim));
        let (event, also) = (action.event, action.events().nth(1));
        let add = |target, readings: &mut Vec<Reading>| {
            readings.push(Reading { event, target });
            if let Some(event) = also {
                readings.push(Reading { event, target });
            }
        };
        aim.likely.iter().for_each(|node| add(Some(usize::from(*node)), plain));
        aim.possible.iter().for_each(|node| add(Some(usize::from(*node)), other));
        if aim.likely.is_empty() {
            add(None, plain);
        }
        readings.nodes_seen = aim.under.len();

        let is_touch = matches!(event, Some(Event::Tap | Event::LongPress));
        let cause = match is_touch {
            true if self.taps_action_key(action, aim) => self.add_focus(readings, action, KeyPress::Enter),
            true => lost,
            false => self.add_keys(readings, action, lost),
        };
        readings.cause = match event {
            None => Some(Fallback::UnknownAction),
            Some(_) if !is_touch && !needs_screen(tables, action) => None,
            Some(_) => cause.or(self.screen.is_partial().then_some(Fallback::PartialScreen)),
        };
    }

    /// Fills an empty `aim` with where an event lands, or says why that is not known.
    #[inline(never)]
    fn aim(&self, event: Event, place: Place, action: &Action, aim: &mut Aim) -> Option<Fallback> {
        let tree = &self.screen.0;
        let lost = match self.obstacle {
            Some(obstacle) => obstacle,
            None if tree.aim(event, place, action.display, aim).is_none() => Fallback::OutsideWindows,
            // Tools give an empty tree, or only the bars and the keyboard, when their capture fails.
            None if place == Place::Unspecified && !tree.shows_an_app() => Fallback::NoScreen,
            None => return None,
        };
        aim.clear();
        Some(lost)
    }

    #[inline(always)]
    fn taps_action_key(&self, action: &Action, aim: &Aim) -> bool {
        let tree = &self.screen.0;
        let is_action_key = |node: &u16| {
            let key = tree.node((*node).into()).filter(|node| node.has(Flag::Keyboard));
            key.is_some_and(|key| tree.presses_action_key(key, action.place))
        };
        aim.likely.iter().any(is_action_key) || aim.possible.iter().any(is_action_key)
    }

    /// Adds what the keys of an action may set off. Returns why it cannot be judged, which so far is `lost`.
    #[inline(never)]
    fn add_keys(&self, readings: &mut Readings, action: &Action, lost: Option<Fallback>) -> Option<Fallback> {
        if action.presses_enter() && action.text.contains('\t') && lost.is_none() {
            self.add_every_control(readings);
        }
        match action.key_press() {
            Some(press) => return self.add_focus(readings, action, press),
            None if action.presses_enter() => self.add_presses(readings),
            None => {}
        }
        lost
    }

    /// Adds what a key does to whatever has the focus.
    #[inline(never)]
    fn add_focus(&self, readings: &mut Readings, action: &Action, press: KeyPress) -> Option<Fallback> {
        let Readings { other, aim, .. } = readings;
        aim.clear();
        let lost = self.aim(Event::Submit, Place::Unspecified, action, aim);
        if press == KeyPress::Enter {
            let nodes = aim.likely.iter().chain(&aim.possible).map(|node| Some(usize::from(*node)));
            let fields = aim.likely.is_empty().then_some(None).into_iter().chain(nodes);
            other.extend(fields.map(|target| Reading { event: Some(Event::Submit), target }));
        }
        self.add_presses(readings);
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
    fn add_presses(&self, Readings { other, aim, .. }: &mut Readings) {
        let nodes = aim.likely.iter().chain(&aim.possible).filter_map(|node| self.screen.node((*node).into()));
        let controls = nodes.filter(|node| node.has(Flag::Clickable) && !node.has(Flag::Editable));
        other.extend(controls.map(|node| Reading { event: Some(Event::Tap), target: Some(node.index()) }));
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
