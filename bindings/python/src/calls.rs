//! What the calls of agents' libraries do.

use policyc::gate::calls::{self, gestures, ios_list, webdriver, xcuitest};
use policyc::gate::{self, Point};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::act::{Act, Row, row, unwrapped};
use crate::screen::Screen;

type Rows = Vec<Row<&'static str>>;

fn rows(acts: Vec<gate::Act>) -> Rows {
    acts.into_iter().map(row).collect()
}

#[pyfunction]
pub fn stroke(start: Point, end: Point, held_ms: f64) -> Rows {
    rows(gestures::stroke(start, end, held_ms))
}

#[pyfunction]
pub fn drag(start: Point, end: Point) -> Rows {
    rows(gestures::drag(start, end))
}

#[pyfunction]
pub fn in_sequence(parts: Vec<Vec<Act>>) -> Rows {
    rows(gestures::in_sequence(&parts.into_iter().map(unwrapped).collect::<Vec<_>>()))
}

#[pyfunction]
pub fn key(key: &str, is_modified: bool) -> Row<&'static str> {
    row(calls::keys::read(key, is_modified))
}

#[pyfunction]
pub fn shell(command: &str) -> Rows {
    rows(calls::shell::read(command))
}

#[pyfunction]
pub fn webdriver_keys(keys: &str, point: Option<Point>) -> Rows {
    rows(webdriver::typing(keys, point))
}

#[pyfunction]
pub fn webdriver_sequence(sources: &str) -> PyResult<Rows> {
    webdriver::sequence(sources).map(rows).map_err(PyValueError::new_err)
}

#[pyfunction]
pub fn xcuitest_only_looks(name: &str, options: &str) -> bool {
    xcuitest::only_looks(name, options)
}

#[pyfunction]
pub fn xcuitest_call(name: &str, options: &str, screen: Option<&Screen>) -> Rows {
    rows(xcuitest::read(name, options, screen.map(|screen| &screen.0)))
}

#[pyfunction]
pub fn beneath_alert(acts: Vec<Act>, screen: Option<&Screen>) -> Rows {
    rows(xcuitest::beneath_alert(unwrapped(acts), screen.map(|screen| &screen.0)))
}

#[pyfunction]
pub fn beyond_ios_list(acts: Vec<Act>, screen: &Screen) -> Rows {
    rows(ios_list::beyond(unwrapped(acts), &screen.0))
}
