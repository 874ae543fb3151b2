//! What the calls of agents' libraries do.

use policyc::gate::Point;
use policyc::gate::calls::{gestures, keys, shell, webdriver, xcuitest};
use policyc::runtime::Screen;
use serde::Deserialize;
use serde_json::Value;

use crate::{Failure, act, failing};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Shell(String),
    /// A key, and whether Ctrl or the like is held.
    Key(String, bool),
    Drag(Point, Point),
    Typing(String, Option<Point>),
    Sequence(String),
    /// A command's name, and its options as JSON.
    Xcuitest(String, String),
    XcuitestOnlyLooks(String, String),
    XcuitestElementKeys,
    BeneathAlert(Vec<String>),
}

pub fn answer(request: Request, screen: Option<&Screen>) -> Result<Value, Failure> {
    let acts = match request {
        Request::Shell(command) => shell::read(&command),
        Request::Key(key, is_modified) => vec![keys::read(&key, is_modified)],
        Request::Drag(start, end) => gestures::drag(start, end),
        Request::Typing(keys, point) => webdriver::typing(&keys, point),
        Request::Sequence(sources) => webdriver::sequence(&sources).map_err(failing("TypeError"))?,
        Request::Xcuitest(name, options) => xcuitest::read(&name, &options, screen),
        Request::XcuitestOnlyLooks(name, options) => return Ok(xcuitest::only_looks(&name, &options).into()),
        Request::XcuitestElementKeys => return Ok(Value::from_iter(xcuitest::ELEMENT_KEYS)),
        Request::BeneathAlert(lines) => xcuitest::beneath_alert(act::acts(&lines)?, screen),
    };
    Ok(acts.iter().map(act::json).collect())
}
