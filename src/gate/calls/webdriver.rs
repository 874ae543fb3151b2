//! WebDriver's action sequences and key strings.

use policy_runtime::{Event, Place};
use serde::Deserialize;

use super::gestures::{in_sequence, stays, stroke};
use crate::gate::{Act, Point};

/// One input source of an `actions` command.
#[derive(Deserialize)]
struct Source {
    r#type: String,
    actions: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    r#type: String,
    value: Option<String>,
    duration: Option<f64>,
    x: Option<f64>,
    y: Option<f64>,
    origin: Option<Origin>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Origin {
    Named(String),
    /// The middle of an element, which only the host can look up.
    Element(Point),
}

/// A string of keys, sent to the element at a point or else to the focus.
pub fn typing(keys: &str, point: Option<Point>) -> Vec<Act> {
    let place = point.map_or(Place::Unspecified, |(x, y)| Place::Point(x, y));
    let (mut text, mut has_control_keys) = (String::new(), false);
    // WebDriver writes keys that have no character in the private use area.
    for key in keys.chars() {
        match key {
            '\u{E006}' | '\u{E007}' => text.push('\n'),
            '\u{E00D}' => text.push(' '),
            '\u{E003}' => {}
            '\u{E000}'..='\u{E05D}' => has_control_keys = true,
            _ => text.push(key),
        }
    }
    let then = if has_control_keys {
        Some(Act::unknown("text mixed with control keys"))
    } else {
        // The UiAutomator2 server presses Enter for a text that ends in a backslash and an n.
        text.ends_with("\\n").then(|| Act { place, ..Act::new(Event::Submit) })
    };
    [Act { place, ..Act::with_text(Event::Type, text) }].into_iter().chain(then).collect()
}

/// What the JSON list of one `actions` command's sources does. An `origin` that is an element is given as `[x, y]`.
pub fn sequence(sources: &str) -> Result<Vec<Act>, &'static str> {
    let sources: Vec<Source> = serde_json::from_str(sources).map_err(|_| "a malformed action sequence")?;
    let mut parts = Vec::new();
    for Source { r#type, actions: steps } in sources {
        match r#type.as_str() {
            "pointer" => parts.extend(strokes(&steps)?),
            "key" => {
                let pressed = steps.iter().filter(|step| step.r#type == "keyDown").map(|step| step.value.as_deref());
                let keys = pressed.collect::<Option<String>>().ok_or("a key without a value")?;
                parts.extend((!keys.is_empty()).then(|| typing(&keys, None)));
            }
            _ if steps.iter().all(|step| step.r#type == "pause") => {}
            _ => parts.push(vec![Act::unknown("input from a source other than fingers and keys")]),
        }
    }
    // Sources run side by side, so keys may come after a touch that is listed later.
    parts.sort_by_key(|part| part[0].is(Event::Type));
    Ok(in_sequence(&parts))
}

fn strokes(steps: &[Step]) -> Result<Vec<Vec<Act>>, &'static str> {
    let mut strokes = Vec::new();
    let (mut at, mut start) = (None, None);
    let (mut held_ms, mut is_resting) = (0.0, false);
    for step in steps {
        match (step.r#type.as_str(), at, start) {
            ("pointerMove", ..) => {
                let to = destination(step, at)?;
                is_resting &= start.is_some_and(|start| stays(start, to));
                at = Some(to);
            }
            ("pointerDown", Some(_), None) => (start, held_ms, is_resting) = (at, 0.0, true),
            ("pointerUp", Some(end), Some(from)) => {
                strokes.push(stroke(from, end, held_ms));
                (start, is_resting) = (None, false);
            }
            ("pause", ..) => {}
            _ => return Err("a touch whose place was set by an earlier command"),
        }
        if is_resting {
            held_ms += step.duration.unwrap_or(0.0);
        }
    }
    if let Some(start) = start {
        strokes.push(vec![Act::at(Event::Tap, start), Act::unknown("a finger that is left on the screen")]);
    }
    Ok(strokes)
}

fn destination(step: &Step, at: Option<Point>) -> Result<Point, &'static str> {
    let base = match &step.origin {
        None => (0, 0),
        Some(Origin::Element(middle)) => *middle,
        Some(Origin::Named(name)) if name == "viewport" => (0, 0),
        Some(Origin::Named(name)) if name == "pointer" => {
            at.ok_or("a move from a place that was set by an earlier command")?
        }
        Some(Origin::Named(_)) => return Err("a move from an unknown place"),
    };
    let moved = |from: i32, by: Option<f64>| (f64::from(from) + by.unwrap_or(0.0)) as i32;
    Ok((moved(base.0, step.x), moved(base.1, step.y)))
}
