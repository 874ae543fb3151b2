//! What a finger's path amounts to.

use policy_runtime::Event;

use crate::gate::{Act, Point};

/// Android's touch slop is 8 dp; this is that on the densest displays.
pub const SLOP: i32 = 32;
pub const LONG_PRESS_MS: u32 = 400;

/// Whether Android takes a finger that moves between these points to have stayed where it was.
pub fn stays(start: Point, end: Point) -> bool {
    (f64::from(start.0) - f64::from(end.0)).hypot(f64::from(start.1) - f64::from(end.1)) <= SLOP.into()
}

/// A finger that goes down, rests for `held_ms`, and comes up.
pub fn stroke(start: Point, end: Point, held_ms: f64) -> Vec<Act> {
    match (stays(start, end), held_ms >= LONG_PRESS_MS.into()) {
        (true, true) => vec![Act::at(Event::LongPress, start)],
        (true, false) => vec![Act::at(Event::Tap, start)],
        (false, true) => drag(start, end),
        (false, false) => vec![swipe(start, end)],
    }
}

/// Dropping something on "Uninstall" is as good as tapping that.
pub fn drag(start: Point, end: Point) -> Vec<Act> {
    vec![Act::at(Event::Tap, end), Act::at(Event::LongPress, start), swipe(start, end)]
}

/// The parts of one call. Those after a touch land on a screen that nobody has seen, unless they repeat it.
pub fn in_sequence(parts: &[Vec<Act>]) -> Vec<Act> {
    let mut acts = parts.concat();
    let changes_screen = parts.iter().rev().skip(1).flatten().any(|act| !act.is(Event::Type));
    if changes_screen && parts.iter().any(|part| *part != parts[0]) {
        acts.push(Act::unknown("several gestures in one call; send them one at a time"));
    }
    acts
}

fn swipe(start: Point, end: Point) -> Act {
    Act { to: Some(end), ..Act::at(Event::Swipe, start) }
}
