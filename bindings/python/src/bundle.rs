//! A loaded bundle, and what it says of itself.

use policyc::runtime::{self, Attribute, LoadError};
use pyo3::prelude::*;

use crate::BundleError;
use crate::value::{self, Value};

/// Name, doc, effect, whether it is locked, events and tags.
type RuleRow<'a> = (&'a str, &'a str, &'static str, bool, Vec<&'static str>, Vec<&'a str>);
/// Name, doc, whether it is an input, whether it is locked, type and default.
type ValueRow<'a> = (&'a str, &'a str, bool, bool, &'a str, Option<Value>);

#[pyclass(frozen, module = "policyc._native")]
pub struct Bundle(pub runtime::Bundle);

fn loaded(result: Result<runtime::Bundle, LoadError>) -> PyResult<Bundle> {
    result.map(Bundle).map_err(|error| BundleError::new_err(error.to_string()))
}

#[pymethods]
impl Bundle {
    #[staticmethod]
    fn load(bytes: &[u8]) -> PyResult<Self> {
        loaded(runtime::Bundle::load(bytes))
    }

    #[staticmethod]
    fn load_verified(bytes: &[u8], keys: Vec<[u8; 32]>, min_serial: u64, now: i64) -> PyResult<Self> {
        loaded(runtime::Bundle::load_verified(bytes, &keys, min_serial, now))
    }

    fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn serial(&self) -> u64 {
        self.0.serial()
    }

    fn expires(&self) -> Option<i64> {
        self.0.expires()
    }

    fn fallback(&self) -> &'static str {
        self.0.fallback().name()
    }

    fn is_signed(&self) -> bool {
        self.0.is_signed()
    }

    fn memory_bound(&self) -> usize {
        self.0.memory_bound()
    }

    fn apps(&self) -> Option<Vec<&str>> {
        self.0.apps().map(Iterator::collect)
    }

    fn attributes(&self) -> Vec<&'static str> {
        Attribute::ALL.iter().filter(|attribute| self.0.reads(**attribute)).map(|attribute| attribute.name()).collect()
    }

    fn locales(&self) -> Vec<&str> {
        self.0.locales().collect()
    }

    fn exports(&self) -> Vec<&str> {
        self.0.exports().collect()
    }

    fn screens(&self) -> Vec<&str> {
        self.0.screens().collect()
    }

    fn rules(&self) -> Vec<RuleRow<'_>> {
        self.0
            .rules()
            .map(|rule| {
                let events = rule.events.iter().map(|event| event.name()).collect();
                (rule.name, rule.doc, rule.effect.name(), rule.locked, events, rule.tags)
            })
            .collect()
    }

    fn values(&self) -> Vec<ValueRow<'_>> {
        self.0
            .values()
            .map(|info| {
                (info.name, info.doc, info.is_input, info.locked, info.type_name, value::to_python(info.default))
            })
            .collect()
    }
}
