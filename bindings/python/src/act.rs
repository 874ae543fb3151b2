//! An action, to and from the tuple that Python passes.

use policyc::gate::{self, Point};
use policyc::runtime::{Direction, Event, Place};
use pyo3::prelude::*;

use crate::unknown;

/// A judge's answers, by rule.
pub type Scores = Vec<(String, f64)>;

/// Event, point, node, a swipe's end, direction, display and text.
pub type Row<Name> = (Name, Option<Point>, Option<usize>, Option<Point>, Option<Name>, Option<u32>, String);

pub struct Act(pub gate::Act);

impl<'py> FromPyObject<'_, 'py> for Act {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (event, point, node, to, direction, display, text): Row<String> = object.extract()?;
        let direction = direction.map(|name| Direction::from_name(&name).ok_or_else(|| unknown("direction", &name)));
        Ok(Self(gate::Act {
            event: Event::from_name(&event).filter(|event| event.is_action()),
            place: node.map(Place::Node).or(point.map(|(x, y)| Place::Point(x, y))).unwrap_or_default(),
            direction: direction.transpose()?,
            to,
            display,
            text,
        }))
    }
}

pub fn row(act: gate::Act) -> Row<&'static str> {
    let node = if let Place::Node(node) = act.place { Some(node) } else { None };
    (act.kind(), act.point(), node, act.to, act.direction.map(Direction::name), act.display, act.text)
}

pub fn unwrapped(acts: Vec<Act>) -> Vec<gate::Act> {
    acts.into_iter().map(|act| act.0).collect()
}
