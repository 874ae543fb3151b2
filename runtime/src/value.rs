//! Settings and inputs: their values, and how hosts write them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;

use crate::layout::{Slice, VALUE_MAY_FALL, VALUE_MAY_RISE, ValueKind, ValueRecord};
use crate::money::Sum;
use crate::text::fold::{Folded, Style};
use crate::text::site;
use crate::{Bundle, Tier};

const UNITS: [(&str, i64); 5] = [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];

/// Each type's name in the language, and a value as a host would write it.
const TYPES: &[(ValueKind, &str, &str)] = &[
    (ValueKind::Bool, "bool", "`true`"),
    (ValueKind::Number, "number", "`10`"),
    (ValueKind::Duration, "duration", "`5m`"),
    (ValueKind::Time, "time", "`never`, or Unix milliseconds"),
    (ValueKind::TimeOfDay, "time_of_day", "`22:30`"),
    (ValueKind::Tier, "tier", "`high`"),
    (ValueKind::Text, "text", "`\"Front desk\"`"),
    (ValueKind::Texts, "texts", "`[\"Front desk\", \"Kitchen\"]`"),
    (ValueKind::Variant, "enum", ""),
    (ValueKind::Apps, "apps", "`[\"com.example.shop\", \"com.example.*\"]`"),
    (ValueKind::Sites, "sites", "`[\"example.com\", \"*.example.org/shop/*\"]`"),
    (ValueKind::Money, "money", "`\"19.99 USD\"`, `\"nothing\"` or `\"unlimited\"`"),
];

/// The value of a setting, an input or an exported `let`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Yes or no.
    Bool(bool),
    /// A number; or, in milliseconds, a duration, a Unix time or a time of day.
    Number(i64),
    /// A text, or another type as a policy writes it: `5m`, `22:30`, `never`, `high`, `true`.
    Text(String),
    /// A list of texts.
    Texts(Vec<String>),
    /// A sum that is wholly known. `nothing` and `unlimited` are texts, and a host may give any sum as one.
    Money {
        /// A decimal, as in `19.99`.
        amount: String,
        /// An ISO 4217 code, or else the sign that leaves it open, as `$` does.
        currency: String,
    },
    /// A sum with an unknown rest.
    Unknown,
}

/// Why a value was not set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetError {
    /// The policy has no setting or input of that name.
    Unknown,
    /// The value is not of this type, which the policy declares.
    WrongType(&'static str),
    /// The change could make a locked rule fire less often.
    Locked,
    /// A task was given a setting.
    NotAnInput,
}

impl fmt::Display for SetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("the policy has no such setting or input; `policyc inspect` lists them"),
            Self::WrongType(expected) => {
                write!(f, "the value must be of type `{expected}`")?;
                let example = TYPES.iter().find(|(_, name, example)| name == expected && !example.is_empty());
                example.map_or(Ok(()), |(_, _, example)| write!(f, ", as in {example}"))
            }
            Self::NotAnInput => f.write_str("it is a setting, and a task takes only inputs; set it before the task"),
            Self::Locked => f.write_str("the setting is locked: that value could loosen a locked rule"),
        }
    }
}

impl core::error::Error for SetError {}

impl ValueRecord {
    /// In a bundle of format 1, `texts` may stand in for `sites`.
    pub(crate) fn true_kind(&self) -> u8 {
        let stands_in = self.kind == ValueKind::Texts as u8 && self.number == ValueKind::Sites as i64;
        if stands_in { ValueKind::Sites as u8 } else { self.kind }
    }
}

/// A value as the evaluator reads it.
#[derive(Clone, Default)]
pub(crate) struct Slot {
    kind: u8,
    pub number: i64,
    pub texts: Vec<String>,
    /// Each text as it is matched: folded and without the punctuation at its ends, or as a glob.
    pub phrases: Vec<Vec<u8>>,
    /// What the host gave, kept for when the bundle is replaced.
    pub given: Option<Value>,
}

impl Slot {
    pub fn initial(bundle: &Bundle, record: &ValueRecord) -> Self {
        let of_texts = |texts| Self::of_texts(bundle, record.true_kind(), texts).unwrap_or_default();
        match default_of(bundle, record) {
            Value::Text(text) if record.true_kind() == ValueKind::Text as u8 => of_texts(Vec::from([text])),
            Value::Texts(texts) => of_texts(texts),
            _ => Self { number: record.number.get(), ..Self::default() },
        }
    }

    pub fn is(&self, kind: ValueKind) -> bool {
        self.kind == kind as u8
    }

    pub fn given(bundle: &Bundle, record: &ValueRecord, value: Value) -> Result<Self, SetError> {
        use ValueKind::{Apps, Sites, Text, Texts};
        let slot = ValueKind::from_code(record.true_kind()).and_then(|kind| match (kind, &value) {
            (Text | Texts | Apps | Sites, Value::Text(text)) => {
                Self::of_texts(bundle, record.true_kind(), Vec::from([text.clone()]))
            }
            (Texts | Apps | Sites, Value::Texts(texts)) => Self::of_texts(bundle, record.true_kind(), texts.clone()),
            _ => Some(Self { number: number(bundle, kind, record.texts, &value)?, ..Self::default() }),
        });
        let slot = slot.ok_or(SetError::WrongType(type_name(record.true_kind())))?;
        let initial = Self::initial(bundle, record);
        let (changed, order) = match ValueKind::from_code(record.true_kind()) {
            Some(ValueKind::Money) => {
                let order = Sum::from_bits(slot.number).compare_limits(Sum::from_bits(initial.number));
                (order.is_none(), order.unwrap_or(Ordering::Equal))
            }
            _ => (slot.texts != initial.texts, slot.number.cmp(&initial.number)),
        };
        let forbids = |flag: u8, moved: bool| record.flags & flag == 0 && (moved || changed);
        if forbids(VALUE_MAY_RISE, order.is_gt()) || forbids(VALUE_MAY_FALL, order.is_lt()) {
            return Err(SetError::Locked);
        }
        Ok(Self { given: Some(value), ..slot })
    }

    /// Absent if an item could match no app or site.
    fn of_texts(bundle: &Bundle, kind: u8, texts: Vec<String>) -> Option<Self> {
        let (table, mut folded) = (bundle.tables().fold, Folded::default());
        let is_of_package = |byte: u8| byte.is_ascii_alphanumeric() || b"*._-".contains(&byte);
        let prepare = |text: &String| match ValueKind::from_code(kind)? {
            ValueKind::Apps => {
                Some(text.trim()).filter(|app| !app.is_empty() && app.bytes().all(is_of_package)).map(Vec::from)
            }
            ValueKind::Sites => site::glob_of(text),
            _ => {
                folded.fold(&table, text, Style::Prose);
                folded.bytes.get(folded.core()).map(Vec::from)
            }
        };
        Some(Self { kind, phrases: texts.iter().map(prepare).collect::<Option<_>>()?, texts, ..Self::default() })
    }
}

fn number(bundle: &Bundle, kind: ValueKind, variants: Slice, value: &Value) -> Option<i64> {
    let text = match (kind, value) {
        (ValueKind::Bool, Value::Bool(yes)) => return Some((*yes).into()),
        (ValueKind::Number | ValueKind::Duration | ValueKind::Time | ValueKind::TimeOfDay, Value::Number(number)) => {
            return Some(*number);
        }
        (ValueKind::Money, Value::Money { amount, currency }) => format!("{amount} {currency}"),
        (_, Value::Text(text)) => text.trim().to_ascii_lowercase(),
        _ => return None,
    };
    match kind {
        ValueKind::Bool => text.parse::<bool>().ok().map(i64::from),
        ValueKind::Time if text == "never" => Some(i64::MIN),
        ValueKind::Number | ValueKind::Time => text.parse().ok(),
        ValueKind::Duration => text.parse().ok().or_else(|| {
            UNITS.iter().find_map(|(unit, length)| text.strip_suffix(unit)?.parse::<i64>().ok()?.checked_mul(*length))
        }),
        ValueKind::TimeOfDay => {
            let (hours, minutes) = text.split_once(':')?;
            let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
            (hours < 24 && minutes < 60).then_some((i64::from(hours) * 60 + i64::from(minutes)) * 60_000)
        }
        ValueKind::Money => bundle.tables().currencies().parse(&text).map(Sum::bits),
        ValueKind::Tier => Tier::from_name(&text).map(|tier| tier as i64),
        ValueKind::Variant => {
            bundle.strs(variants).position(|name| name.eq_ignore_ascii_case(&text)).map(|at| at as i64)
        }
        ValueKind::Text | ValueKind::Texts | ValueKind::Apps | ValueKind::Sites => None,
    }
}

pub(crate) fn type_name(kind: u8) -> &'static str {
    TYPES.iter().find(|(known, ..)| *known as u8 == kind).map_or("", |(_, name, _)| name)
}

/// Whether a register of this type holds a whole value.
pub(crate) fn is_known(kind: u8, number: i64) -> bool {
    ValueKind::from_code(kind).is_some_and(|kind| kind != ValueKind::Money || !Sum::from_bits(number).has_rest())
}

pub(crate) fn default_of(bundle: &Bundle, record: &ValueRecord) -> Value {
    match ValueKind::from_code(record.true_kind()) {
        Some(ValueKind::Text) => Value::Text(bundle.strs(record.texts).collect()),
        Some(ValueKind::Texts | ValueKind::Apps | ValueKind::Sites) => {
            Value::Texts(bundle.strs(record.texts).map(String::from).collect())
        }
        _ => typed(bundle, record.true_kind(), record.texts, record.number.get()),
    }
}

/// A register's number, as a host should see it.
pub(crate) fn typed(bundle: &Bundle, kind: u8, variants: Slice, number: i64) -> Value {
    match ValueKind::from_code(kind) {
        Some(ValueKind::Bool) => Value::Bool(number != 0),
        Some(ValueKind::Tier | ValueKind::Variant) => Value::Text(spelled(bundle, kind, variants, number)),
        Some(ValueKind::Time) if number == i64::MIN => Value::Text(spelled(bundle, kind, variants, number)),
        Some(ValueKind::Money) => money(bundle, Sum::from_bits(number)),
        _ => Value::Number(number),
    }
}

pub(crate) fn money(bundle: &Bundle, sum: Sum) -> Value {
    let currencies = bundle.tables().currencies();
    match sum {
        Sum::NOTHING | Sum::UNLIMITED => Value::Text(currencies.show(sum)),
        _ if sum.has_rest() => Value::Unknown,
        _ => Value::Money { amount: currencies.amount(sum), currency: currencies.unit_name(sum.unit()) },
    }
}

/// A register's number, as a policy would write it.
pub(crate) fn spelled(bundle: &Bundle, kind: u8, variants: Slice, number: i64) -> String {
    let position = usize::try_from(number).unwrap_or(usize::MAX);
    match ValueKind::from_code(kind) {
        Some(ValueKind::Bool) => (number != 0).to_string(),
        Some(ValueKind::Tier) => Tier::ALL.get(position).map_or("", |tier| tier.name()).into(),
        Some(ValueKind::Variant) => bundle.strs(variants).nth(position).unwrap_or_default().into(),
        Some(ValueKind::Time) if number == i64::MIN => "never".into(),
        Some(ValueKind::TimeOfDay) => format!("{:02}:{:02}", number / 3_600_000, number / 60_000 % 60),
        Some(ValueKind::Money) => bundle.tables().currencies().show(Sum::from_bits(number)),
        Some(ValueKind::Duration) => spelled_duration(number),
        _ => number.to_string(),
    }
}

/// The two largest units, as in `1h 5m`; milliseconds only below a second.
fn spelled_duration(milliseconds: i64) -> String {
    let mut units = UNITS.iter().take(4).skip_while(|(_, length)| milliseconds < *length);
    let Some((unit, length)) = units.next() else { return format!("{milliseconds}ms") };
    match units.next().map(|(unit, smaller)| (unit, milliseconds % length / smaller)) {
        Some((smaller, count)) if count > 0 => format!("{}{unit} {count}{smaller}", milliseconds / length),
        _ => format!("{}{unit}", milliseconds / length),
    }
}
