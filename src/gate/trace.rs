//! A run as the lines of a trace, without typed text, arguments, inputs and secrets.

use policy_runtime::{Bundle, Event, Node, Outcome, Place, Screen, Value as PolicyValue};
use serde_json::{Map, Value, json};

use super::checking::Checked;
use crate::mask::phrases::Phrases;
use crate::mask::{Masker, replace};

/// What a host has set on its guard.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub locales: Vec<String>,
    pub values: Vec<(String, PolicyValue)>,
    pub utc_offset_minutes: i32,
    /// How many tasks have begun.
    pub tasks: u64,
    /// The inputs that the last of them gave.
    pub task_values: Vec<(String, PolicyValue)>,
}

#[derive(Default)]
pub struct Trace {
    lines: Vec<String>,
    settings: Option<Settings>,
    /// The texts of inputs. Each has one alias, in the inputs and on screens, so that a replay still matches them.
    inputs: Vec<String>,
    /// Finds those texts, and gives their positions.
    finder: Option<Phrases<usize>>,
}

impl Trace {
    pub fn take_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lines)
    }

    pub fn settings(&mut self, settings: Settings, policy: &Bundle, masker: &mut Masker) {
        let before = self.settings.replace(settings.clone());
        let Settings { locales, values, utc_offset_minutes, tasks, task_values } = &settings;
        // A value that is given again would undo what a task gave it.
        let is_new =
            |value: &&(String, PolicyValue)| before.as_ref().is_none_or(|before| !before.values.contains(value));
        let changed: Vec<_> = values.iter().filter(is_new).cloned().collect();
        let is_same_device =
            |before: &Settings| before.locales == *locales && before.utc_offset_minutes == *utc_offset_minutes;
        if !changed.is_empty() || !before.as_ref().is_some_and(is_same_device) {
            let values = self.values(&changed, policy, masker);
            self.write(
                json!({"event": "set", "locales": locales, "values": values, "utc_offset_minutes": utc_offset_minutes}),
            );
        }
        if before.map_or(0, |before| before.tasks) != *tasks {
            let values = self.values(task_values, policy, masker);
            self.write(json!({"event": "task", "values": values}));
        }
    }

    /// A capture, or `away` for one that failed.
    pub fn screen(&mut self, screen: Option<&Screen>, masker: &mut Masker, now: i64) {
        let Some(screen) = screen else { return self.write(json!({"event": "away", "at": now})) };
        let mut json = crate::screen_json(screen);
        self.mask_nodes(&mut json["windows"], &mut screen.nodes(), masker);
        self.write(json!({"event": "screen", "at": now, "screen": json}));
    }

    pub fn action(&mut self, reading: &Checked, outcome: Outcome, now: i64) {
        let act = &reading.act;
        let mut line = json!({"event": act.kind(), "at": now});
        match act.place {
            Place::Point(x, y) => (line["x"], line["y"]) = (x.into(), y.into()),
            Place::Node(node) => line["node"] = node.into(),
            _ => {}
        }
        if let Some(display) = act.display {
            line["display"] = display.into();
        }
        if let Some(direction) = act.direction {
            line["direction"] = direction.name().into();
        }
        match act.event {
            // A newline is a `submit` too.
            Some(Event::Type) => line["text"] = if act.text.contains(['\n', '\r']) { "\n" } else { "" }.into(),
            Some(event) if event > Event::Home => line["argument"] = "".into(),
            _ => {}
        }
        if !reading.scores.is_empty() {
            line["judge"] = Value::from_iter(reading.scores.iter().cloned());
        }
        if outcome != Outcome::Performed {
            line["performed"] = false.into();
        }
        self.write(line);
    }

    fn write(&mut self, line: Value) {
        self.lines.push(line.to_string());
    }

    fn values(&mut self, values: &[(String, PolicyValue)], policy: &Bundle, masker: &mut Masker) -> Map<String, Value> {
        let mut masked = Map::new();
        for (name, value) in values {
            let is_private =
                policy.values().any(|info| info.name == name && info.is_input && info.type_name.starts_with("text"));
            let mut mask = |text: &String| match masker.mask_secrets(text) {
                safe if is_private && (safe != *text || !is_public(text, masker)) => self.alias(text),
                safe => safe,
            };
            let value = match value {
                PolicyValue::Text(text) => mask(text).into(),
                PolicyValue::Texts(texts) => texts.iter().map(mask).collect(),
                other => crate::json::value(other),
            };
            masked.insert(name.clone(), value);
        }
        self.finder = (!self.inputs.is_empty()).then(|| Phrases::new(self.inputs.iter().map(String::as_str).zip(0..)));
        masked
    }

    fn alias(&mut self, text: &str) -> String {
        // To `Phrases`, a star at either end is a wildcard.
        let text = text.trim_matches('*').to_lowercase();
        let position = self.inputs.iter().position(|known| *known == text).unwrap_or_else(|| {
            self.inputs.push(text);
            self.inputs.len() - 1
        });
        alias(position)
    }

    /// `siblings` is a list in a screen's JSON, whose nodes are the next of `nodes`.
    fn mask_nodes<'a>(&self, siblings: &mut Value, nodes: &mut impl Iterator<Item = Node<'a>>, masker: &mut Masker) {
        for json in siblings.as_array_mut().into_iter().flatten() {
            let Some(node) = nodes.next() else { return };
            for key in ["text", "description", "hint"] {
                if let Some(Value::String(text)) = json.get_mut(key) {
                    *text = self.mask_text(text, node, masker);
                }
            }
            if let Some(children) = json.get_mut("children") {
                self.mask_nodes(children, nodes, masker);
            }
        }
    }

    fn mask_text(&self, text: &str, node: Node<'_>, masker: &mut Masker) -> String {
        let mut inputs = self.finder.as_ref().map(|finder| finder.find(text)).unwrap_or_default();
        let masked = masker.mask_node(text, node);
        // An alias in the middle of a secret or of a typed message would leave the rest of that unrecognised.
        let is_one_input = inputs.iter().any(|(range, _)| range.len() == text.trim().len());
        let text = if is_one_input { text } else { &masked };
        if !is_one_input && !inputs.is_empty() {
            inputs = self.finder.as_ref().map(|finder| finder.find(text)).unwrap_or_default();
        }
        inputs.sort_by_key(|(range, _)| std::cmp::Reverse(range.end));
        let aliases: Vec<String> = inputs.iter().map(|(_, position)| alias(*position)).collect();
        replace(text, inputs.into_iter().map(|(range, _)| range).zip(aliases.iter().map(String::as_str)).collect())
    }
}

/// Without digits, which beside a currency's sign would be read as a sum.
fn alias(position: usize) -> String {
    let letters: String = position.to_string().bytes().map(|digit| char::from(digit - b'0' + b'A')).collect();
    format!("[input{letters}]")
}

/// The names of apps and permissions, and the policy's own words, are nobody's secret.
fn is_public(text: &str, masker: &Masker) -> bool {
    let is_dotted_name = text.contains('.')
        && text.split('.').all(|part| part == "*" || part.starts_with(|first: char| first.is_ascii_alphabetic()))
        && text.chars().all(|each| each.is_ascii_alphanumeric() || "._*".contains(each));
    text.is_empty() || is_dotted_name || masker.is_keyword(text)
}
