//! Reads a well-formed screen in the native format.

use policy_runtime::{Bounds, Flag, NodeSpec, Screen, ScreenBuilder};
use serde_json::Value as Json;

pub fn screen(screen: &Json) -> Screen {
    let mut builder = Screen::builder(text(&screen["app"]));
    builder.activity(text(&screen["activity"]));
    builder.display(int(&screen["display"][0]), int(&screen["display"][1]));
    if screen["partial"] == true {
        builder.partial();
    }
    if screen["windows_ordered"] == false {
        builder.windows_unordered();
    }
    items(&screen["windows"]).for_each(|window| add_node(&mut builder, window));
    builder.finish()
}

fn add_node(builder: &mut ScreenBuilder, node: &Json) {
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| int(&node["bounds"][edge]));
    let mut spec = NodeSpec::new(Bounds::new(left, top, right, bottom));
    [spec.text, spec.description, spec.hint, spec.id, spec.class, spec.package] =
        ["text", "description", "hint", "id", "class", "package"].map(|key| text(&node[key]));
    spec.hidden = node["visible"] == false;
    spec.rows = int(&node["rows"]) as u32;
    spec.drawing_order = int(&node["drawing_order"]) as u32;
    spec.display = int(&node["display"]) as u32;
    spec.infer_popup = node["popup"].is_null();
    Flag::ALL.iter().for_each(|flag| spec.set(*flag, node[flag.name()] == true));
    builder.open(&spec);
    items(&node["children"]).for_each(|child| add_node(builder, child));
    builder.close();
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

pub fn int(json: &Json) -> i32 {
    json.as_i64().unwrap_or_default() as i32
}

pub fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}
