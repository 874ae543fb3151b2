//! Reading a dump, and showing JavaScript what was read.

use policyc::json;
use policyc::runtime::{Flag, Screen};
use serde_json::{Value, json};

use crate::{Failure, failing};

pub fn read(dump: &[u8], is_partial: bool) -> Result<Screen, Failure> {
    let screen = policyc::read_screen_for_guard(dump).map_err(failing("ScreenError"))?;
    Ok(if is_partial { screen.to_partial() } else { screen })
}

pub fn describe(screen: &Screen) -> Value {
    let nodes = screen.nodes().map(|node| {
        json!({
            "index": node.index(),
            "parent": node.parent().map(|parent| parent.index()),
            "bounds": json::bounds(node.bounds()),
            "onScreen": node.on_screen(),
            "flags": Value::from_iter(Flag::ALL.iter().filter(|flag| node.has(**flag)).map(|flag| flag.name())),
            "text": node.text(),
            "description": node.description(),
            "hint": node.hint(),
            "id": node.id(),
            "class": node.class(),
            "package": node.package(),
            "label": node.label(),
        })
    });
    json!({"app": screen.app(), "partial": screen.is_partial(), "nodes": Value::from_iter(nodes)})
}
