//! Settings, inputs and exported values, to and from Python's own types.

use policyc::runtime;
use pyo3::prelude::*;

/// `bool` comes first, since Python's is an `int` too.
#[derive(FromPyObject, IntoPyObject)]
pub enum Value {
    Bool(bool),
    Number(i64),
    Text(String),
    Texts(Vec<String>),
    Sum(Sum),
}

/// A sum of money, as JSON has it.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Sum {
    amount: String,
    currency: String,
}

impl From<Value> for runtime::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
            Value::Texts(texts) => Self::Texts(texts),
            Value::Sum(Sum { amount, currency }) => Self::Text(format!("{amount} {currency}")),
        }
    }
}

/// `None` for a sum that is unknown.
pub fn to_python(value: runtime::Value) -> Option<Value> {
    match value {
        runtime::Value::Bool(flag) => Some(Value::Bool(flag)),
        runtime::Value::Number(number) => Some(Value::Number(number)),
        runtime::Value::Text(text) => Some(Value::Text(text)),
        runtime::Value::Texts(texts) => Some(Value::Texts(texts)),
        runtime::Value::Money { amount, currency } => Some(Value::Sum(Sum { amount, currency })),
        _ => None,
    }
}

/// Whether any type of a policy could take it.
#[pyfunction]
pub fn is_value(value: &Bound<'_, PyAny>) -> bool {
    value.extract::<Value>().is_ok()
}

pub type Given = Vec<(String, Value)>;

pub fn given(values: Given) -> Vec<(String, runtime::Value)> {
    values.into_iter().map(|(name, value)| (name, value.into())).collect()
}

pub type Named = Vec<(String, Option<Value>)>;

pub fn named(values: Vec<(String, runtime::Value)>) -> Named {
    values.into_iter().map(|(name, value)| (name, to_python(value))).collect()
}
