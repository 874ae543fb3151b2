//! Writes a screen or a run as the JSON that the command reads, masked, so that a report from a device becomes a test.

mod aliases;
mod json;
mod mask;
mod screen;

use alloc::string::String;

use json::Json;
use mask::Masker;

use crate::layout::{Subject, ValueKind};
use crate::text::matcher::Packs;
use crate::{Action, Bundle, Effect, Event, Guard, Outcome, Place, Screen, Value};

/// One screen, or the lines of one trace. Only [`Export::screen`] writes no line.
pub struct Export {
    bundle: Bundle,
    masker: Masker,
    json: Json,
}

impl Export {
    pub(crate) fn new(bundle: &Bundle, packs: Packs) -> Self {
        Self { bundle: bundle.clone(), masker: Masker::new(bundle, packs), json: Json::default() }
    }

    /// All that has been written.
    pub fn finish(self) -> String {
        self.json.0
    }

    /// A capture, with the verdict that it got. Readers pass over that, and a person can compare it with a replay's.
    pub fn observed(&mut self, screen: &Screen, now: i64, effect: Effect, rule: &str) {
        self.begin("screen", Some(now)).key("verdict").item(&"{");
        self.json.text_field("effect", effect.name()).text_field("rule", rule).close("}").key("screen");
        self.screen(screen);
        self.end();
    }

    /// An action, without its ticket or what it types or says.
    pub fn recorded(&mut self, action: &Action, outcome: Outcome, now: i64) {
        let json = self.begin(action.event.map_or("unknown", Event::name), Some(now));
        match action.place {
            Place::Point(x, y) => json.key("x").item(&x).key("y").item(&y),
            Place::Node(node) => json.key("node").item(&node),
            // A trace has no tap without a place, and no node has this number.
            _ if matches!(action.event, Some(Event::Tap | Event::LongPress | Event::Swipe)) => {
                json.key("node").item(&u32::from(u16::MAX))
            }
            _ => json,
        };
        json.text_field("direction", action.direction.map_or("", |direction| direction.name()));
        if let Some(display) = action.display {
            json.key("display").item(&display);
        }
        if outcome == Outcome::Skipped {
            json.key("performed").item(&false);
        }
        match action.event {
            Some(Event::Type | Event::Say) => self.json.key("text").text(screen::TYPED),
            Some(Event::Launch | Event::Grant) => self.json.key("argument").text(&action.text),
            Some(event) if event.has_argument() => {
                self.json.key("argument").text(&self.masker.unneeded(&action.text, Subject::Argument, None))
            }
            _ => &mut self.json,
        };
        self.end();
    }

    /// The host stopped watching.
    pub fn away(&mut self, now: i64) {
        self.begin("away", Some(now));
        self.end();
    }

    /// A new run began.
    pub fn reset(&mut self) {
        self.begin("reset", None);
        self.end();
    }

    /// Keeps the words that count in these locales too. Name all of a run's first, or a text would seem to change with them.
    pub fn keep_words_of(&mut self, tags: &[String]) {
        let mut guard = Guard::new(&self.bundle);
        guard.set_locales(tags);
        self.masker.add_packs(guard.packs());
    }

    /// The host named its locales.
    pub fn locales(&mut self, tags: &[String]) {
        tags.iter().fold(self.begin("set", None).key("locales").item(&"["), |json, tag| json.text(tag)).close("]");
        self.end();
    }

    /// The host gave its time zone.
    pub fn utc_offset(&mut self, minutes: i32) {
        self.begin("set", None).key("utc_offset_minutes").item(&minutes);
        self.end();
    }

    /// The host gave values, or began a task with them. Names and sites get the aliases that they have on screens.
    pub fn values(&mut self, values: &[(String, Value)], begins_task: bool) {
        self.begin(if begins_task { "task" } else { "set" }, None).key("values").item(&"{");
        for (name, value) in values {
            let tables = self.bundle.tables();
            // A bundle that was replaced may have had other values.
            let Some(record) = tables.values.iter().find(|record| tables.str(record.name) == name) else { continue };
            let kind = ValueKind::from_code(record.true_kind());
            let is_personal = matches!(kind, Some(ValueKind::Text | ValueKind::Texts | ValueKind::Sites));
            let mut shown = |text: &String| if is_personal { self.masker.all(text) } else { text.clone() };
            match value {
                Value::Bool(yes) => self.json.key(name).item(yes),
                Value::Number(number) => self.json.key(name).item(number),
                Value::Text(text) => self.json.key(name).text(&shown(text)),
                Value::Texts(texts) => {
                    texts.iter().fold(self.json.key(name).item(&"["), |json, text| json.text(&shown(text))).close("]")
                }
                Value::Money { amount, currency } => self.json.key(name).text(&alloc::format!("{amount} {currency}")),
                Value::Unknown => continue,
            };
        }
        self.json.close("}");
        self.end();
    }

    fn begin(&mut self, event: &str, now: Option<i64>) -> &mut Json {
        let json = self.json.item(&"{").text_field("event", event);
        now.iter().fold(json, |json, now| json.key("at").item(now))
    }

    fn end(&mut self) {
        self.json.close("}\n");
    }
}
