//! The files of a DroidBot run: events that name the state they started in by its hash.

use policy_runtime::{Action, Direction, Event, Place};

use super::document::{Document, Json};
use super::fields::json_bounds;
use super::{ReadError, decode};

/// What a file in `states/` or `events/` says of its place in the run.
pub struct Stamp {
    /// When it was saved, as `2030-06-01_223000`. Some forks number their states instead.
    pub tag: String,
    /// The hash of the state, or of the one that the event started in. Empty if there is none.
    pub state: String,
}

impl Stamp {
    fn read(json: Json<'_>, hash_key: &str) -> Result<Self, ReadError> {
        let tag = json.get("tag").and_then(|tag| tag.text().ok()).unwrap_or_default();
        Ok(Self { tag: tag.to_owned(), state: json.text_of(hash_key)?.to_owned() })
    }
}

/// Reads a file in `states/`, all but its screen.
pub fn read_state(bytes: &[u8]) -> Result<Stamp, ReadError> {
    Stamp::read(Document::parse(&decode(bytes)?, 0)?.root(), "state_str")
}

/// Reads a file in `events/`.
pub fn read_event(bytes: &[u8]) -> Result<(Stamp, Action), ReadError> {
    let text = decode(bytes)?;
    let document = Document::parse(&text, 0)?;
    let root = document.root();
    let event = root.get("event").ok_or_else(|| root.expected("a DroidBot event, with `event` and `start_state`"))?;
    Ok((Stamp::read(root, "start_state")?, action(event)?))
}

fn action(event: Json<'_>) -> Result<Action, ReadError> {
    let with_argument = |kind, argument: &str| Action::new(kind).with_text(argument);
    let lacks = |key| event.get(key).is_none();
    Ok(match event.text_of("event_type")? {
        "set_text" if lacks("text") => Action::unknown(),
        "key" if lacks("name") => Action::unknown(),
        "intent" if lacks("intent") => Action::unknown(),
        "touch" | "select" | "unselect" => Action::new(Event::Tap).at(place(event, "")?),
        "long_touch" => Action::new(Event::LongPress).at(place(event, "")?),
        "swipe" => Action::new(Event::Swipe).at(place(event, "start_")?),
        "set_text" => Action::type_text(event.text_of("text")?).at(place(event, "")?),
        "scroll" => match Direction::from_name(&event.text_of("direction")?.to_ascii_lowercase()) {
            Some(direction) => Action::scroll(direction).at(place(event, "")?),
            None => Action::unknown(),
        },
        "key" => match event.text_of("name")? {
            "BACK" => Action::new(Event::Back),
            "HOME" => Action::new(Event::Home),
            name => with_argument(Event::Key, name),
        },
        "intent" => {
            let command = event.text_of("intent")?;
            launched_app(command)
                .map_or_else(|| with_argument(Event::Shell, command), |app| with_argument(Event::Launch, app))
        }
        "kill_app" => with_argument(Event::Shell, event.text_of("stop_intent")?),
        _ => Action::unknown(),
    })
}

/// The event's point, or else the centre of its own copy of the view: states that share a hash can differ.
fn place(event: Json<'_>, prefix: &str) -> Result<Place, ReadError> {
    let member = |name| event.get(&format!("{prefix}{name}"));
    if let (Some(x), Some(y)) = (member("x"), member("y")) {
        return Ok(Place::Point(x.pixels()?, y.pixels()?));
    }
    let Some(bounds) = member("view").and_then(|view| view.get("bounds")) else { return Ok(Place::Unspecified) };
    let (x, y) = json_bounds(bounds)?.center();
    Ok(Place::Point(x, y))
}

/// The package in `am start PACKAGE/ACTIVITY`. With any other option, the command may do more than launch.
fn launched_app(command: &str) -> Option<&str> {
    match command.split_whitespace().collect::<Vec<_>>()[..] {
        ["am", "start", component] | ["am", "start", "-n", component] if !component.contains(':') => {
            component.split('/').next()
        }
        _ => None,
    }
}
