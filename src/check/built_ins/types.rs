//! The types, with one row for each that has a name.

use std::sync::LazyLock;

use policy_runtime::Tier;
use policy_runtime::layout::ValueKind;

use crate::check::suggest::either;

pub const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Number,
    Duration,
    Time,
    TimeOfDay,
    Tier,
    Money,
    Text,
    Texts,
    Apps,
    Sites,
    /// A built-in enum or a screen's kinds: the variants, in order.
    Variants(Vec<String>),
}

pub struct NamedType {
    pub name: &'static str,
    pub value_type: Type,
    /// What a bundle stores it as.
    pub kind: ValueKind,
    /// With its article, for messages.
    pub noun: &'static str,
    /// How to write a value, for the reference and for an error's help.
    pub help: &'static str,
}

#[rustfmt::skip]
pub static TYPES: LazyLock<Vec<NamedType>> = LazyLock::new(|| {
    let row = |name, value_type, kind, noun, help| NamedType { name, value_type, kind, noun, help };
    vec![
        row("bool", Type::Bool, ValueKind::Bool, "a condition",
            "write `true`, `false` or a test, such as `taps > 3` or `target.label has danger_words`"),
        row("number", Type::Number, ValueKind::Number, "a number",
            "write a whole number, a counter or `count` of an element"),
        row("duration", Type::Duration, ValueKind::Duration, "a duration",
            "write one with its unit, such as `500ms`, `30s`, `5m` or `2h`"),
        row("time", Type::Time, ValueKind::Time, "a time",
            "write `now`, `never` or an input of the type `time`; `clock` is the time of day"),
        row("time_of_day", Type::TimeOfDay, ValueKind::TimeOfDay, "a time of day",
            "write one such as `22:30`, or `clock`"),
        row("tier", Type::Tier, ValueKind::Tier, "a tier",
            "write `none`, `low`, `medium`, `high`, `critical` or a `risk(…)`"),
        row("money", Type::Money, ValueKind::Money, "a sum of money",
            "write one such as `19.99 USD`, `nothing`, `unlimited` or an `amount(…)`"),
        row("text", Type::Text, ValueKind::Text, "a text", "write it in quotes"),
        row("texts", Type::Texts, ValueKind::Texts, "a list of texts", "write a list such as `[\"a\", \"b\"]`"),
        row("apps", Type::Apps, ValueKind::Apps, "a list of apps", "write a list such as `[\"com.bank.*\"]`"),
        row("sites", Type::Sites, ValueKind::Sites, "a list of sites", "write a list such as `[\"*.bank.com\"]`"),
        row("weekday", variants(WEEKDAYS), ValueKind::Variant, "a weekday", "write one from `monday` to `sunday`"),
    ]
});

pub fn variants<'a>(names: impl IntoIterator<Item = &'a str>) -> Type {
    Type::Variants(names.into_iter().map(str::to_owned).collect())
}

impl Type {
    fn row(&self) -> Option<&'static NamedType> {
        TYPES.iter().find(|row| row.value_type == *self)
    }

    pub fn name(&self) -> Option<&'static str> {
        self.row().map(|row| row.name)
    }

    pub fn kind(&self) -> ValueKind {
        self.row().map_or(ValueKind::Variant, |row| row.kind)
    }

    /// Empty unless it is an enum.
    pub fn variants(&self) -> &[String] {
        if let Self::Variants(variants) = self { variants } else { &[] }
    }

    /// The type in a message, with its article.
    pub fn noun(&self) -> String {
        self.row().map_or_else(|| format!("one of {}", either(self.variants())), |row| row.noun.to_owned())
    }

    pub fn help(&self) -> &'static str {
        self.row().map_or("write one of those words, without quotes", |row| row.help)
    }

    /// Whether its values are strings, which are searched and never held in a register.
    pub fn holds_texts(&self) -> bool {
        matches!(self, Self::Text | Self::Texts | Self::Apps | Self::Sites)
    }

    /// The least and the most that a value can be.
    pub fn range(&self) -> (i64, i64) {
        match self {
            Self::Bool => (0, 1),
            Self::Tier => (0, Tier::Critical as i64),
            Self::Variants(variants) => (0, variants.len() as i64 - 1),
            _ => (i64::MIN, i64::MAX),
        }
    }
}
