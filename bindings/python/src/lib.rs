//! `policyc._native`: the compiler, the readers and the evaluator, as plainly as Python can take them.
//! The package in `python/` gives them their public shape.

mod act;
mod bundle;
mod calls;
mod compile;
mod gate;
mod guard;
mod masker;
mod screen;
mod value;

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(policyc, Error, PyException, "The base of every error that policyc raises.");
pyo3::create_exception!(policyc, BundleError, Error, "A bundle is damaged, too new or not trusted.");
pyo3::create_exception!(policyc, ScreenError, Error, "A dump cannot be read.");
pyo3::create_exception!(policyc, SettingError, Error, "A value is unknown, of the wrong type or locked.");
pyo3::create_exception!(policyc, StateError, Error, "Saved state cannot be restored.");

fn unknown(kind: &str, name: &str) -> PyErr {
    PyValueError::new_err(format!("unknown {kind} `{name}`"))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        BundleError, Error, ScreenError, SettingError, StateError,
        bundle::Bundle,
        calls::{
            beneath_alert, beyond_ios_list, drag, in_sequence, key, shell, stroke, webdriver_keys, webdriver_sequence,
            xcuitest_call, xcuitest_only_looks,
        },
        compile::{build, diagnose, format},
        gate::{Attempt, Decision, Gate, Question, advice},
        guard::{Guard, Verdict},
        masker::Masker,
        screen::Screen,
        value::is_value,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const SLOP: i32 = policyc::gate::calls::gestures::SLOP;
    #[pymodule_export]
    const LONG_PRESS_MS: u32 = policyc::gate::calls::gestures::LONG_PRESS_MS;
    #[pymodule_export]
    const XCUITEST_ELEMENT_KEYS: [&str; 4] = policyc::gate::calls::xcuitest::ELEMENT_KEYS;
}
