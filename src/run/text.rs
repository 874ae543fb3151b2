//! Putting things into words for a terminal.

use std::borrow::Cow;
use std::fmt::Display;

use policy_runtime::{Effect, Value};

pub const MINUTE: i64 = 60_000;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Longer screen texts are cut to this many characters.
const EXCERPT: usize = 80;

/// Whether output is coloured.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub color: bool,
}

impl Style {
    fn paint(self, code: &str, text: &str) -> String {
        if self.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    pub fn dim(self, text: &str) -> String {
        self.paint("2", text)
    }

    pub fn good(self, text: &str) -> String {
        self.paint("1;32", text)
    }

    pub fn bad(self, text: &str) -> String {
        self.paint("1;31", text)
    }

    /// The effect's name, padded to `width`.
    pub fn effect(self, effect: Effect, width: usize) -> String {
        let name = format!("{effect:<width$}");
        match effect {
            Effect::Allow => self.good(&name),
            Effect::Warn | Effect::Wait | Effect::Confirm => self.paint("1;33", &name),
            Effect::Block | Effect::Stop => self.bad(&name),
        }
    }
}

/// Spells out whatever could drive a terminal, start a line of its own or reorder the text around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, |character| character.escape_default().to_string())
}

/// The same for one line of JSON, whose value it leaves as it is.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    spell_out(json, |character| format!("\\u{:04x}", u32::from(character)))
}

fn spell_out(text: &str, escape: fn(char) -> String) -> Cow<'_, str> {
    let is_active = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    let spell = |character: char| if is_active(character) { escape(character) } else { character.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(EXCERPT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 rule`, `4,096 rules`.
pub fn count(number: usize, noun: &str) -> String {
    let mut digits = number.to_string();
    for position in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(position, ',');
    }
    format!("{digits} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// In the largest unit of the language that divides it.
pub fn duration(milliseconds: i64) -> String {
    if milliseconds == i64::MAX {
        return "for ever".to_owned();
    }
    let units = [(HOUR, "h"), (MINUTE, "m"), (1000, "s")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| milliseconds != 0 && milliseconds % size == 0).unwrap_or((1, "ms"));
    format!("{}{unit}", milliseconds / size)
}

/// A value as a policy would write one of that type.
pub fn value(value: &Value, type_name: &str) -> String {
    match (value, type_name) {
        (Value::Number(number), "duration") => duration(*number),
        (Value::Number(i64::MIN), "time") => "never".to_owned(),
        (Value::Number(time), "time_of_day") => format!("{:02}:{:02}", time / HOUR, time / MINUTE % 60),
        (Value::Money { amount, currency }, _) => format!("{amount} {currency}"),
        (Value::Unknown, _) => "unknown".to_owned(),
        (Value::Text(text), _) if type_name != "text" => text.clone(),
        _ => crate::json::value(value).to_string(),
    }
}

/// The remedy for a name that is not among `known`.
pub fn unknown_name_help<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let distances = known.iter().map(|known| (strsim::damerau_levenshtein(name, known), known));
    match distances.min().filter(|(distance, _)| *distance <= name.chars().count().div_ceil(3)) {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("choose from {}", list(known.iter().map(|name| format!("`{name}`")))),
    }
}
