//! Traces: one JSON event a line, read as they arrive.

use std::io::{BufRead, ErrorKind};

use policy_runtime::{Action, Direction, Event, Outcome, Place, Screen};

use super::document::{Document, Json, Kind};
use super::native::refuse_misspelling;
use super::{MAX_DUMP_BYTES, ReadError};

/// Fields whose misspelling would change a verdict in silence.
const OPTIONAL_KEYS: [&str; 7] =
    ["performed", "argument", "direction", "judge", "locales", "values", "utc_offset_minutes"];

/// One line of a trace.
pub struct TraceEvent {
    /// Unix milliseconds. Absent, the time stays as it was.
    pub at: Option<i64>,
    pub step: Step,
}

/// What happened.
pub enum Step {
    Set {
        locales: Option<Vec<String>>,
        values: Vec<(String, policy_runtime::Value)>,
        utc_offset_minutes: Option<i32>,
    },
    /// A task begins, with these inputs.
    Task(Vec<(String, policy_runtime::Value)>),
    Screen(Screen),
    /// A dump's path, relative to the trace, and whether the host says that the capture lost nodes.
    ScreenFile(String, bool),
    Action(Action, Outcome),
    Away,
    Reset,
}

/// Gives each event with the number of its line, and reads no further than that line needs.
pub struct TraceReader<R> {
    input: R,
    decoder: encoding_rs::Decoder,
    /// Decoded text: `start` is where the next line begins, and no line ends between there and `searched`.
    text: String,
    start: usize,
    searched: usize,
    line: usize,
    has_bad_bytes: bool,
    /// The rest of a line that was past the limit is still to come.
    is_in_long_line: bool,
    ended: bool,
}

impl<R: BufRead> TraceReader<R> {
    pub fn new(input: R) -> Self {
        let decoder = encoding_rs::UTF_8.new_decoder();
        Self {
            input,
            decoder,
            text: String::new(),
            start: 0,
            searched: 0,
            line: 0,
            has_bad_bytes: false,
            is_in_long_line: false,
            ended: false,
        }
    }

    fn next_line(&mut self) -> Result<Option<std::ops::Range<usize>>, ReadError> {
        loop {
            let line_end = self.text[self.searched..].find('\n').map(|offset| self.searched + offset + 1);
            self.searched = line_end.unwrap_or(self.text.len());
            if self.is_in_long_line {
                (self.start, self.is_in_long_line) = (self.searched, line_end.is_none());
                if line_end.is_some() {
                    continue;
                }
            }
            if self.searched - self.start > MAX_DUMP_BYTES {
                (self.start, self.is_in_long_line) = (self.searched, line_end.is_none());
                return Err(ReadError::new("the line is past the limit of 64 MiB", "write one event on each line"));
            }
            if line_end.is_some() || self.ended {
                let line = std::mem::replace(&mut self.start, self.searched)..self.searched;
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            self.decode_more()?;
        }
    }

    fn decode_more(&mut self) -> Result<(), ReadError> {
        const CHUNK: usize = 1 << 16;
        self.text.drain(..self.start);
        self.searched -= std::mem::take(&mut self.start);
        let bytes = match self.input.fill_buf() {
            Ok(bytes) => &bytes[..bytes.len().min(CHUNK)],
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) => {
                self.ended = true;
                return Err(ReadError::new(error.to_string(), "check that the trace can be read"));
            }
        };
        self.ended = bytes.is_empty();
        // The decoder touches all of a string's spare capacity, so it is given one of its own.
        let mut decoded = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(4 * CHUNK));
        let (_, read, had_errors) = self.decoder.decode_to_string(bytes, &mut decoded, self.ended);
        self.text += &decoded;
        self.has_bad_bytes |= had_errors;
        self.input.consume(read);
        Ok(())
    }

    /// The next line that is not blank. After an error it goes on with the line after.
    pub fn next_text(&mut self) -> Option<Result<&str, ReadError>> {
        // Files joined by `cat` bring their byte order marks along.
        fn trimmed(line: &str) -> &str {
            line.trim().trim_start_matches('\u{FEFF}')
        }
        let range = loop {
            self.line += 1;
            match self.next_line().transpose()? {
                Ok(range) if trimmed(&self.text[range.clone()]).is_empty() => {}
                Ok(range) => break range,
                Err(error) => return Some(Err(error)),
            }
        };
        let line = trimmed(&self.text[range]);
        let is_text = !(line.contains('\0') || self.has_bad_bytes && line.contains('\u{FFFD}'));
        Some(if is_text { Ok(line) } else { Err(ReadError::not_text()) })
    }
}

impl<R: BufRead> Iterator for TraceReader<R> {
    type Item = Result<(usize, TraceEvent), ReadError>;

    /// Ends after an error.
    fn next(&mut self) -> Option<Self::Item> {
        let event = self.next_text()?.and_then(TraceEvent::parse);
        if event.is_err() {
            (self.ended, self.start, self.searched) = (true, self.text.len(), self.text.len());
        }
        Some(event.map(|event| (self.line, event)).map_err(|error| error.at(format_args!("line {}", self.line))))
    }
}

impl Step {
    /// The capture of a `screen` event. `read_file` fetches its `file`, or says why it cannot.
    pub fn screen(&self, read_file: impl FnOnce(&str) -> Result<Vec<u8>, String>) -> Result<Option<Screen>, ReadError> {
        let (path, is_partial) = match self {
            Self::Screen(screen) => return Ok(Some(screen.clone())),
            Self::ScreenFile(path, is_partial) => (path, *is_partial),
            _ => return Ok(None),
        };
        let bytes = read_file(path).map_err(|cause| ReadError::new(cause, "`file` is relative to the trace"))?;
        let screen = super::read_screen_for_guard(&bytes).map_err(|error| error.at(format_args!("`{path}`")))?;
        Ok(Some(if is_partial { screen.to_partial() } else { screen }))
    }
}

impl TraceEvent {
    /// Reads one line.
    pub fn parse(line: &str) -> Result<Self, ReadError> {
        let not_an_event =
            || ReadError::new("this is not an event", r#"write one on each line, as in {"event": "back"}"#);
        if !line.starts_with('{') || line == "{" {
            return Err(not_an_event());
        }
        let document = Document::parse_piece(line).map_err(|(error, _)| error)?;
        let json = document.root();
        let kind = json.get("event").ok_or_else(not_an_event)?.text()?.trim().to_ascii_lowercase();
        for member in json.members()? {
            refuse_misspelling(member, OPTIONAL_KEYS.into_iter())?;
        }
        let step = match kind.as_str() {
            "set" => set(json)?,
            "task" => Step::Task(values(json)?),
            "screen" => screen(json)?,
            "away" => Step::Away,
            "reset" => Step::Reset,
            _ => {
                let performed = json.get("performed").map_or(Ok(true), Json::boolean)?;
                let outcome = if performed { Outcome::Performed } else { Outcome::Skipped };
                Step::Action(
                    with_ticket(
                        Event::from_name(&kind).map_or(Ok(Action::unknown()), |event| action(event, json))?,
                        json,
                    ),
                    outcome,
                )
            }
        };
        Ok(Self { at: json.get("at").map(Json::integer).transpose()?, step })
    }
}

fn texts(list: Json<'_>) -> Result<Vec<String>, ReadError> {
    list.items()?.map(|item| item.text().map(str::to_owned)).collect()
}

fn values(json: Json<'_>) -> Result<Vec<(String, policy_runtime::Value)>, ReadError> {
    use policy_runtime::Value;
    let mut values = Vec::new();
    for member in json.get("values").map(Json::members).transpose()?.into_iter().flatten() {
        let value = match member.kind() {
            Kind::Bool(value) => Value::Bool(*value),
            Kind::Integer(value) => Value::Number(*value),
            Kind::Decimal(value) if value.fract() == 0.0 => Value::Number(*value as i64),
            Kind::Text(text) => Value::Text(text.to_string()),
            Kind::List => Value::Texts(texts(member)?),
            // A sum may come back in the form in which JSON gives one.
            Kind::Object if member.get("amount").is_some() => {
                Value::Text(format!("{} {}", member.text_of("amount")?, member.text_of("currency")?))
            }
            _ => return Err(member.expected("a boolean, a whole number, a string or a list of strings")),
        };
        values.push((member.key().to_owned(), value));
    }
    Ok(values)
}

fn set(json: Json<'_>) -> Result<Step, ReadError> {
    Ok(Step::Set {
        locales: json.get("locales").map(texts).transpose()?,
        values: values(json)?,
        utc_offset_minutes: json.get("utc_offset_minutes").map(Json::pixels).transpose()?,
    })
}

fn screen(json: Json<'_>) -> Result<Step, ReadError> {
    let screen = match (json.get("screen"), json.get("file")) {
        (None, Some(file)) => return Ok(Step::ScreenFile(file.text()?.to_owned(), json.says("partial"))),
        (Some(inline), None) => match inline.kind() {
            Kind::Text(dump) => super::read(dump.as_bytes()).map_err(|error| error.at("`screen`")),
            _ => super::read_json(inline),
        },
        _ => return Err(json.error("a `screen` event needs exactly one screen", "give either `file` or `screen`")),
    };
    let screen = super::for_guard(screen)?;
    Ok(Step::Screen(if json.says("partial") { screen.to_partial() } else { screen }))
}

/// A host may have had a `ticket` of its own before this one had a meaning, so one of another type is ignored.
fn with_ticket(action: Action, json: Json<'_>) -> Action {
    json.get("ticket").and_then(|ticket| ticket.text().ok()).into_iter().fold(action, Action::with_ticket)
}

fn action(event: Event, json: Json<'_>) -> Result<Action, ReadError> {
    let needs = |what: &str| json.error(format!("a `{event}` event needs {what}"), "add it to the line");
    let mut action = if event == Event::Scroll {
        let direction = json.get("direction").ok_or_else(|| needs("a `direction`"))?;
        let known = Direction::from_name(&direction.text()?.to_ascii_lowercase());
        Action::scroll(known.ok_or_else(|| direction.expected("`up`, `down`, `left` or `right`"))?)
    } else {
        Action::new(event)
    };
    action = action.at(match (json.get("node"), json.get("x"), json.get("y")) {
        (Some(node), ..) => Place::Node(node.integer()?.try_into().map_err(|_| node.expected("a node's number"))?),
        (None, Some(x), Some(y)) => Place::Point(x.pixels()?, y.pixels()?),
        (None, None, None) if !matches!(event, Event::Tap | Event::LongPress | Event::Swipe) => Place::Unspecified,
        _ => return Err(needs("`x` and `y`, or a `node`")),
    });
    match json.get("text").or_else(|| json.get("argument")) {
        // A key may be given by its code.
        Some(code) if matches!(code.kind(), Kind::Integer(_)) => action = action.with_text(code.integer()?.to_string()),
        Some(text) => action = action.with_text(text.text()?),
        None if event == Event::Type => return Err(needs("a `text`")),
        None if event.has_argument() && !matches!(event, Event::Back | Event::Home) => {
            return Err(needs("an `argument`"));
        }
        None => {}
    }
    // Older traces may have a `display` of their own, such as a size.
    if let Some(Kind::Integer(id)) = json.get("display").map(Json::kind) {
        action = action.on_display((*id).try_into().map_err(|_| needs("a `display` that is not negative"))?);
    }
    for score in json.get("judge").map(Json::members).transpose()?.into_iter().flatten() {
        action = action.with_score(score.key(), score.decimal()?);
    }
    Ok(action)
}
