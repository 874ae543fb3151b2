//! A guard and its verdicts.

use policyc::json;
use policyc::runtime::{self, Outcome, SetError};
use pyo3::prelude::*;

use crate::act::{Act, Scores};
use crate::bundle::Bundle;
use crate::screen::Screen;
use crate::value::{self, Given, Named, Value};
use crate::{ScreenError, SettingError, StateError};

/// Most callers read only the effect, so the rest is converted on demand.
#[pyclass(frozen, module = "policyc._native")]
pub struct Verdict(runtime::Verdict);

#[pymethods]
impl Verdict {
    /// The effect's place in the order of strength, which is cheaper to pass than a new string.
    fn strength(&self) -> u8 {
        self.0.effect() as u8
    }

    fn json(&self) -> String {
        json::verdict(&self.0).to_string()
    }
}

/// The controls (node, verdict, tried, dynamic, point), the exported elements and the exported values.
type ScanRows = (Vec<(usize, Verdict, bool, bool, Option<(i32, i32)>)>, Vec<(String, Vec<usize>)>, Named, bool);

#[pyclass(module = "policyc._native")]
pub struct Guard(pub runtime::Guard);

#[pymethods]
impl Guard {
    #[new]
    fn new(bundle: &Bundle, salt: [u8; 32]) -> Self {
        let mut guard = runtime::Guard::new(&bundle.0);
        guard.set_salt(salt);
        Self(guard)
    }

    fn observe(&mut self, screen: &Screen, now: i64) -> Verdict {
        Verdict(self.0.observe(&screen.0, now))
    }

    fn check(&self, act: Act, scores: Scores, ticket: &str, now: i64) -> Verdict {
        Verdict(self.0.check(&act.0.action(&scores).with_ticket(ticket), now))
    }

    fn record(&mut self, act: Act, scores: Scores, performed: bool, now: i64) {
        self.0.record(&act.0.action(&scores), if performed { Outcome::Performed } else { Outcome::Skipped }, now);
    }

    fn scan(&self, now: i64) -> ScanRows {
        let scan = self.0.scan(now);
        let exhausted = scan.is_exhausted();
        let controls = scan.controls.into_iter();
        (
            controls
                .map(|control| (control.node, Verdict(control.verdict), control.tried, control.dynamic, control.point))
                .collect(),
            scan.elements.iter().map(|element| (element.name().to_owned(), element.nodes().to_vec())).collect(),
            value::named(scan.values),
            exhausted,
        )
    }

    fn values(&self, act: Option<Act>, now: i64) -> Named {
        value::named(self.0.values(act.map(|act| act.0.action(&[])).as_ref(), now))
    }

    fn status(&self) -> String {
        json::status(&self.0.status()).to_string()
    }

    fn set(&mut self, name: &str, value: Value) -> PyResult<()> {
        self.0.set(name, value.into()).map_err(|error| SettingError::new_err(format!("cannot set `{name}`: {error}")))
    }

    fn begin_task(&mut self, values: Given) -> PyResult<()> {
        let values = value::given(values);
        let values: Vec<_> = values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        self.0.begin_task(&values).map_err(|error| SettingError::new_err(error.to_string()))
    }

    /// What to say of a value that is of no type at all.
    fn valid_form(&self, name: &str) -> String {
        // No type takes both a boolean and a list, and a guard's error names the one that it wants.
        let mut scratch = runtime::Guard::new(self.0.bundle());
        let mut wrong = [runtime::Value::Bool(false), runtime::Value::Texts(Vec::new())].into_iter();
        let is_telling = |error: &SetError| *error != SetError::Locked;
        wrong
            .find_map(|value| scratch.set(name, value).err().filter(is_telling))
            .map(|error| error.to_string())
            .unwrap_or_default()
    }

    fn fail_task(&mut self) {
        self.0.fail_task();
    }

    fn set_locales(&mut self, locales: Vec<String>) {
        self.0.set_locales(&locales);
    }

    fn set_utc_offset(&mut self, minutes: i32) {
        self.0.set_utc_offset(minutes);
    }

    fn away(&mut self, now: i64) {
        self.0.away(now);
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn replace(&mut self, bundle: &Bundle) {
        self.0.replace(&bundle.0);
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn restore(&mut self, state: &[u8]) -> PyResult<()> {
        self.0.restore(state).map_err(|error| StateError::new_err(error.to_string()))
    }

    fn redact(&self, dump: &[u8]) -> PyResult<String> {
        policyc::mask::redact(dump, self.0.bundle()).map_err(|error| ScreenError::new_err(error.to_string()))
    }
}
