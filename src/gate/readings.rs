//! Everything that a call may turn out to be on the screen at hand.
//!
//! Android decides what a touch means, not the agent: a long press or a short swipe on a button clicks it, and so does
//! Enter on a button that has the focus.

use policy_runtime::{Bounds, Direction, Event, Flag, Node, Place, Screen};

use super::calls::gestures::{SLOP, stays};
use super::calls::{keys, shell};
use super::{Act, Point};

/// One way to read a call.
#[derive(Clone, PartialEq, Eq)]
pub struct Reading {
    pub act: Act,
    /// A command that stands for something else, such as `input tap`. A policy that forbids it is obeyed, but one that
    /// asks about commands is not asked about a tap.
    pub is_wording: bool,
}

/// Each act with what it implies, the likeliest reading last.
pub fn of(acts: &[Act], screen: Option<&Screen>) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::new();
    for act in acts {
        let meanings = meanings(act);
        let wording = (!meanings.contains(act)).then(|| Reading { act: act.clone(), is_wording: true });
        let implied = meanings.iter().flat_map(|meaning| with_implied(meaning, screen));
        for reading in implied.map(|act| Reading { act, is_wording: false }).chain(wording) {
            // The same text typed twice is typed twice.
            if !reading.act.is(Event::Type) {
                readings.retain(|earlier| *earlier != reading);
            }
            readings.push(reading);
        }
    }
    readings
}

/// The positions of the readings that go into the history, in order. A touch makes the screen stale, so only the last
/// one counts.
pub fn performed(acts: &[&Act]) -> Vec<usize> {
    let those = |is_wanted: fn(&Act) -> bool| (0..acts.len()).filter(move |position| is_wanted(acts[*position]));
    let typing = those(|act| act.is(Event::Type));
    // A guard counts the Enter key as a `submit` by itself.
    let has_enter_key = acts.iter().any(|act| act.is(Event::Key) && keys::read(&act.text, false).is(Event::Submit));
    let touch = those(|act| !act.is(Event::Type) && act.event.is_some_and(Event::has_target))
        .rfind(|position| !(has_enter_key && acts[*position].is(Event::Submit)));
    typing.chain(touch).chain(those(|act| !act.event.is_some_and(Event::has_target))).collect()
}

/// Whether it only leaves the screen.
pub fn leaves(act: &Act) -> bool {
    meanings(act).iter().any(|meaning| meaning.is(Event::Back) || meaning.is(Event::Home))
}

/// What a command or a key stands for.
fn meanings(act: &Act) -> Vec<Act> {
    let on_its_display = |meaning: Act| Act { display: meaning.display.or(act.display), ..meaning };
    match act.event {
        Some(Event::Shell) => shell::read(&act.text).into_iter().map(on_its_display).collect(),
        Some(Event::Key) => {
            let meaning = on_its_display(keys::read(&act.text, false));
            if meaning.is(Event::Key) { vec![act.clone()] } else { vec![meaning, act.clone()] }
        }
        _ => vec![act.clone()],
    }
}

fn with_implied(act: &Act, screen: Option<&Screen>) -> Vec<Act> {
    // Where the act names no display, a reading too many does less harm than a guess.
    let is_in_reach = |node: &Node<'_>| node.on_screen() && act.display.is_none_or(|display| node.display() == display);
    let nodes = || screen.into_iter().flat_map(Screen::nodes).filter(is_in_reach);
    let tap = |place| Act { place, display: act.display, ..Act::new(Event::Tap) };
    let presses = act.is(Event::Submit) || act.is(Event::Type) && act.text.contains([' ', '\n']);
    match (act.event, act.point().zip(act.to)) {
        (Some(Event::LongPress), _) => vec![tap(act.place), act.clone()],
        (Some(Event::Swipe), Some((start, end))) if stays(start, end) => vec![act.clone(), tap(act.place)],
        (Some(Event::Swipe), Some((start, end))) => {
            let under = || nodes().filter(|node| node.bounds().contains(start.0, start.1));
            let clicks = under().any(|node| node.has(Flag::Clickable) && is_near(node.bounds(), end));
            let scroll = under().any(|node| node.has(Flag::Scrollable)).then(|| Act {
                direction: Some(scroll_direction(start, end)),
                display: act.display,
                ..Act::at(Event::Scroll, start)
            });
            clicks.then(|| tap(act.place)).into_iter().chain([act.clone()]).chain(scroll).collect()
        }
        _ if presses && act.place == Place::Unspecified => {
            let is_button = |node: &Node<'_>| node.has(Flag::Clickable) && !node.has(Flag::Editable);
            let focused = nodes().filter(is_button).filter(|node| node.has(Flag::Focused));
            focused.map(|node| tap(Place::Node(node.index()))).chain([act.clone()]).collect()
        }
        _ => vec![act.clone()],
    }
}

fn is_near(bounds: Bounds, (x, y): Point) -> bool {
    let within = |low: i32, high: i32, at: i32| (low.saturating_sub(SLOP)..high.saturating_add(SLOP)).contains(&at);
    within(bounds.left, bounds.right, x) && within(bounds.top, bounds.bottom, y)
}

fn scroll_direction(start: Point, end: Point) -> Direction {
    if start.0.abs_diff(end.0) > start.1.abs_diff(end.1) {
        if end.0 < start.0 { Direction::Right } else { Direction::Left }
    } else if end.1 < start.1 {
        Direction::Down
    } else {
        Direction::Up
    }
}
