//! The masker by itself, for runs that are scored rather than guarded.

use policyc::gate::review::Step;
use policyc::mask;
use policyc::runtime::Event;
use pyo3::prelude::*;

use crate::act::Act;
use crate::gate::{StepRow, step_row};
use crate::guard::Guard;
use crate::screen::Screen;

#[pyclass(module = "policyc._native")]
pub struct Masker(mask::Masker);

#[pymethods]
impl Masker {
    #[new]
    fn new(guard: &Guard) -> Self {
        Self(mask::Masker::new(guard.0.bundle()))
    }

    fn note_act(&mut self, act: Act) {
        if act.0.is(Event::Type) { self.0.note_typed(&act.0.text, false) } else { self.0.note_other_action() }
    }

    fn note_screen(&mut self, screen: &Screen) {
        self.0.note_screen(&screen.0);
    }

    fn mask(&mut self, text: &str) -> String {
        self.0.mask(text)
    }

    fn step(&mut self, act: Act, target: Option<usize>, screen: Option<&Screen>) -> StepRow {
        step_row(Step::new(&act.0, target, screen.map(|screen| &screen.0), &mut self.0))
    }
}
