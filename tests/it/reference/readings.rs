//! All that one action may turn out to be, and why it cannot be judged if it cannot.

use policyc::runtime::{Event, Fallback, Flag, Node, Place};

use super::aim::Aim;
use super::generate::Act;
use super::run::{Run, concerns};

/// An event, and the node that it lands on.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub event: Option<Event>,
    pub target: Option<usize>,
}

#[derive(Default)]
pub struct Readings {
    /// The action as it was given, the likeliest first.
    pub plain: Vec<Reading>,
    /// These decide only where they are stronger.
    pub other: Vec<Reading>,
    pub cause: Option<Fallback>,
}

impl Readings {
    pub fn all(&self) -> impl Iterator<Item = Reading> {
        self.plain.iter().chain(&self.other).copied()
    }
}

impl Act {
    pub fn events(&self) -> Vec<Option<Event>> {
        let submits = self.event == Some(Event::Type) && self.text.contains('\n');
        [self.event].into_iter().chain(submits.then_some(Some(Event::Submit))).collect()
    }

    fn presses(&self, keys: &[&str]) -> bool {
        self.event == Some(Event::Key) && keys.contains(&self.text.as_str())
    }
}

/// Each node, or no target at all if there is none.
fn targets(nodes: &[Node<'_>]) -> Vec<Option<usize>> {
    if nodes.is_empty() { vec![None] } else { nodes.iter().map(|node| Some(node.index())).collect() }
}

/// A key presses the control that has the focus, unless that is a field.
fn taps(focus: &Aim<'_>) -> Vec<Reading> {
    let controls = focus.all().filter(|node| node.has(Flag::Clickable) && !node.has(Flag::Editable));
    controls.map(|node| Reading { event: Some(Event::Tap), target: Some(node.index()) }).collect()
}

impl<'a> Run<'a> {
    fn aim(&self, event: Event, place: Place, act: &Act) -> (Aim<'a>, Option<Fallback>) {
        let aim = match self.showing {
            None => Err(Fallback::NoScreen),
            Some(_) if self.stale => Err(Fallback::StaleScreen),
            Some(capture) => match capture.aim(event, place, act.display) {
                None => Err(Fallback::OutsideWindows),
                Some(_) if capture.windows.is_empty() => Err(Fallback::NoScreen),
                Some(aim) => Ok(aim),
            },
        };
        aim.map_or_else(|cause| (Aim::default(), Some(cause)), |aim| (aim, None))
    }

    pub fn readings(&self, act: &Act) -> Readings {
        let lands = act.event.filter(|event| event.has_target());
        let (aim, mut cause) = lands.map(|event| self.aim(event, act.place, act)).unwrap_or_default();
        let on = |target| act.events().into_iter().map(move |event| Reading { event, target });
        let plain = targets(&aim.likely).into_iter().flat_map(on).collect();
        let mut other: Vec<_> = aim.possible.iter().flat_map(|node| on(Some(node.index()))).collect();

        let (is_submit, is_enter_key) = (act.events().contains(&Some(Event::Submit)), act.presses(&["ENTER", "66"]));
        let is_action_key = matches!(act.event, Some(Event::Tap | Event::LongPress))
            && aim.all().any(|node| self.capture().presses_action_key(node, act.place));
        if is_submit {
            other.extend(taps(&aim));
        } else if is_enter_key || is_action_key || act.presses(&["KEYCODE_SPACE"]) {
            let focus;
            (focus, cause) = self.aim(Event::Submit, Place::Unspecified, act);
            if is_enter_key || is_action_key {
                let fields = targets(&focus.likely).into_iter().chain(focus.possible.iter().map(|it| Some(it.index())));
                other.extend(fields.map(|target| Reading { event: Some(Event::Submit), target }));
            }
            other.extend(taps(&focus));
        }

        let mut rules = self.program.rules.iter().filter(|rule| concerns(&rule.events, act.event));
        let needs_screen = match act.event {
            _ if is_submit || is_enter_key => true,
            Some(Event::Type) => rules.any(|rule| self.reads_screen(rule)),
            _ => lands.is_some(),
        };
        let cause = cause.or(self.capture().is_partial.then_some(Fallback::PartialScreen)).filter(|_| needs_screen);
        Readings { plain, other, cause: if act.event.is_none() { Some(Fallback::UnknownAction) } else { cause } }
    }
}
