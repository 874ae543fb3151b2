//! `conformance-replay BUNDLE TRACE [STATE]` prints a verdict for each line, as `policyc replay` does.
//!
//! It reads only the well-formed traces of this repository, and panics on anything else.

#[path = "../../../../src/json.rs"]
#[expect(dead_code, reason = "only verdicts are printed")]
mod json;
mod native;

use std::error::Error;
use std::{env, fs};

use native::{int, items, screen, text};
use policy_runtime::{Action, Bundle, Direction, Event, Guard, Outcome, Place, Value, Verdict};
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
        "screen" if line["partial"] == true => return guard.observe(&screen(&line["screen"]).to_partial(), now),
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

fn members(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}
