//! Loading a bundle, and what it says of itself.

use policyc::json;
use policyc::runtime::Bundle;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Failure, failing};

#[derive(Deserialize)]
pub struct Trust {
    keys: Vec<[u8; 32]>,
    min_serial: u64,
    now: i64,
}

pub fn load(bytes: &[u8], trust: Option<Trust>) -> Result<Bundle, Failure> {
    match trust {
        Some(Trust { keys, min_serial, now }) => Bundle::load_verified(bytes, &keys, min_serial, now),
        None => Bundle::load(bytes),
    }
    .map_err(failing("BundleError"))
}

pub fn describe(bundle: &Bundle) -> Value {
    let rules = bundle.rules().map(|rule| {
        json!({
            "name": rule.name,
            "doc": rule.doc,
            "effect": rule.effect.name(),
            "locked": rule.locked,
            "events": Value::from_iter(rule.events.iter().map(|event| event.name())),
            "tags": rule.tags,
        })
    });
    let values = bundle.values().map(|value| {
        json!({
            "name": value.name,
            "doc": value.doc,
            "isInput": value.is_input,
            "locked": value.locked,
            "type": value.type_name,
            "default": json::value(&value.default),
        })
    });
    json!({
        "name": bundle.name(),
        "serial": bundle.serial(),
        "expires": bundle.expires(),
        "fallback": bundle.fallback().name(),
        "locales": Value::from_iter(bundle.locales()),
        "rules": Value::from_iter(rules),
        "values": Value::from_iter(values),
    })
}
