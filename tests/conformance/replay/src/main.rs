//! `conformance-replay BUNDLE TRACE [STATE]` prints a verdict for each line, as `policyc replay` does.
//!
//! It reads only the well-formed traces of this repository, and panics on anything else.

#[path = "../../../../src/json.rs"]
#[expect(dead_code, reason = "only verdicts are printed")]
mod json;

use std::error::Error;
use std::{env, fs};

use policy_runtime::{
    Action, Bounds, Bundle, Direction, Event, Flag, Guard, NodeSpec, Outcome, Place, Screen, ScreenBuilder, Value,
    Verdict,
};
use serde_json::Value as Json;

fn main() -> Result<(), Box<dyn Error>> {
    let files = env::args().skip(1).map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let [bundle, trace, state @ ..] = &files[..] else { return Err("usage: BUNDLE TRACE [STATE]".into()) };
    let mut guard = Guard::new(&Bundle::load(&bundle[..])?);
    if let [state] = state {
        guard.restore(state)?;
    }
    let mut now = 0;
    for line in serde_json::Deserializer::from_slice(trace).into_iter::<Json>() {
        let line = line?;
        now = line["at"].as_i64().unwrap_or(now);
        println!("{}", json::verdict(&step(&mut guard, &line, now)));
    }
    Ok(())
}

fn step(guard: &mut Guard, line: &Json, now: i64) -> Verdict {
    match text(&line["event"]) {
        "screen" => return guard.observe(&screen(&line["screen"]), now),
        "set" => set(guard, line),
        "task" => guard.begin_task(&values(line)).unwrap(),
        "away" => guard.away(now),
        "reset" => guard.reset(),
        _ => {
            let action = action(line);
            let verdict = guard.check(&action, now);
            guard.record(&action, if line["performed"] == false { Outcome::Skipped } else { Outcome::Performed }, now);
            return verdict;
        }
    }
    Verdict::allow(guard.bundle())
}

fn set(guard: &mut Guard, line: &Json) {
    if line["locales"].is_array() {
        guard.set_locales(&items(&line["locales"]).map(text).collect::<Vec<_>>());
    }
    if line["utc_offset_minutes"].is_number() {
        guard.set_utc_offset(int(&line["utc_offset_minutes"]));
    }
    for (name, value) in values(line) {
        guard.set(name, value).unwrap();
    }
}

fn values(line: &Json) -> Vec<(&str, Value)> {
    let value = |json: &Json| match json {
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Number(number.as_i64().unwrap()),
        Json::String(text) => Value::Text(text.clone()),
        list => Value::Texts(items(list).map(|item| text(item).to_owned()).collect()),
    };
    members(&line["values"]).map(|(name, json)| (name.as_str(), value(json))).collect()
}

fn action(line: &Json) -> Action {
    let mut action = match Direction::from_name(text(&line["direction"])) {
        Some(direction) => Action::scroll(direction),
        None => Event::from_name(text(&line["event"])).map_or_else(Action::unknown, Action::new),
    };
    if line["display"].is_number() {
        action = action.on_display(int(&line["display"]) as u32);
    }
    if line["node"].is_number() {
        action = action.at(Place::Node(int(&line["node"]) as usize));
    } else if line["x"].is_number() {
        action = action.at(Place::Point(int(&line["x"]), int(&line["y"])));
    }
    action = action.with_text(text(line.get("text").unwrap_or(&line["argument"]))).with_ticket(text(&line["ticket"]));
    members(&line["judge"]).fold(action, |action, (rule, score)| action.with_score(rule, score.as_f64().unwrap()))
}

fn screen(screen: &Json) -> Screen {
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

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn int(json: &Json) -> i32 {
    json.as_i64().unwrap_or_default() as i32
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn members(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}
