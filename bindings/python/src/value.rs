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
}

impl From<Value> for runtime::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
            Value::Texts(texts) => Self::Texts(texts),
        }
    }
}

/// `None` for a kind of value that is newer than this package.
pub fn to_python(value: runtime::Value) -> Option<Value> {
    match value {
        runtime::Value::Bool(flag) => Some(Value::Bool(flag)),
        runtime::Value::Number(number) => Some(Value::Number(number)),
        runtime::Value::Text(text) => Some(Value::Text(text)),
        runtime::Value::Texts(texts) => Some(Value::Texts(texts)),
        _ => None,
    }
}

pub type Named = Vec<(String, Option<Value>)>;

pub fn named(values: Vec<(String, runtime::Value)>) -> Named {
    values.into_iter().map(|(name, value)| (name, to_python(value))).collect()
}
