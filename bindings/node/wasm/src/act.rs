//! An action, to and from the line of a trace that JavaScript gives it as.

use policyc::run::replay::{Step, TraceEvent};
use policyc::runtime::{Action, Outcome};

use crate::{Failure, failing};

pub fn action(line: &str) -> Result<(Action, Outcome), Failure> {
    match TraceEvent::parse(line).map_err(failing("TypeError"))?.step {
        Step::Action(action, outcome) => Ok((action, outcome)),
        _ => Err(Failure("TypeError", "this event is no action; call the method of its name".into())),
    }
}

#[cfg(feature = "full")]
pub use for_gate::{acts, json};

#[cfg(feature = "full")]
mod for_gate {
    use policyc::gate::Act;
    use policyc::runtime::{Event, Place};
    use serde_json::{Value, json};

    use crate::{Failure, failing};

    pub fn acts(lines: &[String]) -> Result<Vec<Act>, Failure> {
        lines.iter().map(|line| act(line)).collect()
    }

    /// Also reads where a swipe ends, and what to call an unknown action.
    fn act(line: &str) -> Result<Act, Failure> {
        let act = Act::from(&super::action(line)?.0);
        let line: Value = serde_json::from_str(line).unwrap_or_default();
        if line["event"] == "unknown" {
            return Ok(Act::unknown(line["argument"].as_str().unwrap_or_default()));
        }
        let to = serde_json::from_value::<Option<(f64, f64)>>(line["to"].clone());
        let to = to.map_err(|_| "`to` is not a point; write `[x, y]` in pixels").map_err(failing("TypeError"))?;
        Ok(Act { to: to.filter(|_| act.is(Event::Swipe)).map(|(x, y)| (x as i32, y as i32)), ..act })
    }

    pub fn json(act: &Act) -> Value {
        let mut line = json!({"event": act.kind()});
        match act.place {
            Place::Point(x, y) => (line["x"], line["y"]) = (x.into(), y.into()),
            Place::Node(node) => line["node"] = node.into(),
            _ => {}
        }
        if let Some(to) = act.to {
            line["to"] = json!(to);
        }
        if let Some(direction) = act.direction {
            line["direction"] = direction.name().into();
        }
        if let Some(display) = act.display {
            line["display"] = display.into();
        }
        match act.event {
            Some(Event::Type) => line["text"] = act.text.as_str().into(),
            Some(event) if !event.has_argument() || matches!(event, Event::Back | Event::Home) => {}
            _ => line["argument"] = act.text.as_str().into(),
        }
        line
    }
}
