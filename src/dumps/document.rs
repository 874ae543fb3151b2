//! JSON as one flat list that borrows its strings. Unlike `serde_json::Value`, its depth and memory are bounded.

use std::borrow::Cow;
use std::fmt::{self, Write};

use policy_runtime::ScreenLimit;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::ReadError;

/// A node takes two levels, so a tree that is cut off here is already past the limit of 512.
const MAX_LEVELS: usize = 1_060;
/// 80 for each node of the largest screen; the wordiest format takes about 60.
const MAX_VALUES: usize = 4_000_000;

pub(super) struct Document<'a> {
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    key: Cow<'a, str>,
    value: Kind<'a>,
    /// The first entry that is not inside this one.
    end: usize,
}

pub(super) enum Kind<'a> {
    Null,
    Bool(bool),
    Integer(i64),
    Decimal(f64),
    Text(Cow<'a, str>),
    List,
    Object,
}

impl<'a> Document<'a> {
    /// Parses `text` from `start` on. Places in errors count from the beginning of `text`.
    pub fn parse(text: &'a str, start: usize) -> Result<Self, ReadError> {
        Self::parse_piece(&text[start..]).map_err(|(error, offset)| {
            let (first, rest) = text[start..].split_at_checked(offset).unwrap_or_default();
            let is_second = super::starts_dump(rest) && Self::parse_piece(first).is_ok();
            if is_second { ReadError::two_dumps() } else { error }.at_offset(text, start + offset)
        })
    }

    /// An error comes with its offset.
    pub fn parse_piece(text: &'a str) -> Result<Self, (ReadError, usize)> {
        let mut entries = Vec::with_capacity((text.len() / 24).min(1 << 16));
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.disable_recursion_limit();
        let parsed = Appender { entries: &mut entries, key: Cow::Borrowed(""), level: 0 }.deserialize(&mut parser);
        let Err(error) = parsed.and_then(|()| parser.end()) else { return Ok(Self { entries }) };
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = line_start + error.column().saturating_sub(1);
        let error = if entries.len() >= MAX_VALUES {
            ReadError::past_limit(ScreenLimit::Nodes)
        } else if error.is_eof() {
            ReadError::new("the JSON ends too early", "check that it was written in full")
        } else if text.get(offset..).is_some_and(|rest| rest.starts_with(['“', '”', '‘', '’', '\''])) {
            ReadError::new("the JSON has a curly or single quote", "use straight double quotes")
        } else {
            // The appender takes every type, so these are errors of syntax, which quote nothing.
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            ReadError::new(format!("the JSON is malformed ({cause})"), "mend it, or write it again")
        };
        Err((error, offset))
    }

    pub fn root(&self) -> Json<'_> {
        Json { entries: &self.entries, index: 0 }
    }
}

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    entries: &'a [Entry<'a>],
    index: usize,
}

impl<'a> Json<'a> {
    pub fn kind(self) -> &'a Kind<'a> {
        &self.entries[self.index].value
    }

    /// Its name in the object that holds it.
    pub fn key(self) -> &'a str {
        &self.entries[self.index].key
    }

    /// The items of a list or the members of an object, nulls too.
    pub fn children(self) -> Children<'a> {
        Children { entries: self.entries, next: self.index + 1, end: self.entries[self.index].end }
    }

    /// The member of this name, unless it is null.
    pub fn get(self, key: &str) -> Option<Self> {
        self.children().find(|member| member.key() == key && !member.is_null())
    }

    /// Whether the member of this name is `true`. One of another type may be a host's own, and says nothing.
    pub fn says(self, key: &str) -> bool {
        self.get(key).is_some_and(|member| matches!(member.kind(), Kind::Bool(true)))
    }

    pub fn is_null(self) -> bool {
        matches!(self.kind(), Kind::Null)
    }

    pub fn is_list(self) -> bool {
        matches!(self.kind(), Kind::List)
    }

    pub fn items(self) -> Result<Children<'a>, ReadError> {
        if self.is_list() { Ok(self.children()) } else { Err(self.expected("a list")) }
    }

    /// The members that are not null.
    pub fn members(self) -> Result<impl Iterator<Item = Self>, ReadError> {
        match self.kind() {
            Kind::Object => Ok(self.children().filter(|member| !member.is_null())),
            _ => Err(self.expected("an object")),
        }
    }

    pub fn text(self) -> Result<&'a str, ReadError> {
        if let Kind::Text(text) = self.kind() { Ok(text) } else { Err(self.expected("a string")) }
    }

    /// The text of a member; empty if there is none.
    pub fn text_of(self, key: &str) -> Result<&'a str, ReadError> {
        self.get(key).map_or(Ok(""), Self::text)
    }

    /// Some tools write their booleans as strings.
    pub fn boolean(self) -> Result<bool, ReadError> {
        let value = match self.kind() {
            Kind::Bool(value) => Some(*value),
            Kind::Text(text) => super::fields::parse_boolean(text),
            _ => None,
        };
        value.ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn decimal(self) -> Result<f64, ReadError> {
        let value = match self.kind() {
            Kind::Integer(value) => Some(*value as f64),
            Kind::Decimal(value) => Some(*value),
            Kind::Text(text) => text.trim().parse().ok().filter(|value: &f64| value.is_finite()),
            _ => None,
        };
        value.ok_or_else(|| self.expected("a number"))
    }

    /// Drops a fraction.
    pub fn integer(self) -> Result<i64, ReadError> {
        if let Kind::Integer(value) = self.kind() { Ok(*value) } else { Ok(self.decimal()? as i64) }
    }

    pub fn pixels(self) -> Result<i32, ReadError> {
        Ok(self.decimal()? as i32)
    }

    /// The pixels of a member; 0 if there is none.
    pub fn pixels_of(self, key: &str) -> Result<i32, ReadError> {
        self.get(key).map_or(Ok(0), Self::pixels)
    }

    pub fn expected(self, what: &str) -> ReadError {
        let found = match self.kind() {
            Kind::Null => "null",
            Kind::Bool(_) => "a boolean",
            Kind::Integer(_) | Kind::Decimal(_) => "a number",
            Kind::Text(_) => "a string",
            Kind::List => "a list",
            Kind::Object => "an object",
        };
        self.error(format!("found {found} that does not fit here"), format!("write {what}"))
    }

    /// An error at this value, such as `windows[0].bounds`.
    pub fn error(self, cause: impl Into<String>, remedy: impl Into<String>) -> ReadError {
        let mut path = String::new();
        let mut holder = Self { index: 0, ..self };
        let holds = |(_, child): &(usize, Self)| (child.index..self.entries[child.index].end).contains(&self.index);
        while let Some((position, child)) = holder.children().enumerate().find(holds) {
            let _ = if holder.is_list() {
                write!(path, "[{position}]")
            } else {
                write!(path, ".{}", child.key().chars().take(40).flat_map(char::escape_debug).collect::<String>())
            };
            holder = child;
        }
        let error = ReadError::new(cause, remedy);
        if path.is_empty() { error } else { error.at(format_args!("`{}`", path.trim_start_matches('.'))) }
    }
}

#[derive(Clone)]
pub(super) struct Children<'a> {
    entries: &'a [Entry<'a>],
    next: usize,
    end: usize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let index = Some(self.next).filter(|next| *next < self.end)?;
        self.next = self.entries[index].end;
        Some(Json { entries: self.entries, index })
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Appender<'d, 'a> {
    entries: &'d mut Vec<Entry<'a>>,
    key: Cow<'a, str>,
    level: usize,
}

impl<'a> Appender<'_, 'a> {
    fn push<E: de::Error>(&mut self, value: Kind<'a>) -> Result<(), E> {
        if self.entries.len() >= MAX_VALUES {
            return Err(E::custom("too many values"));
        }
        self.entries.push(Entry { key: std::mem::take(&mut self.key), value, end: self.entries.len() + 1 });
        Ok(())
    }

    fn child(&mut self, key: Cow<'a, str>) -> Appender<'_, 'a> {
        Appender { entries: self.entries, key, level: self.level + 1 }
    }
}

impl<'a> DeserializeSeed<'a> for Appender<'_, 'a> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(mut self, deserializer: D) -> Result<(), D::Error> {
        if self.level < MAX_LEVELS {
            return deserializer.deserialize_any(self);
        }
        // serde_json skips a value without recursion.
        deserializer.deserialize_ignored_any(IgnoredAny)?;
        self.push(Kind::Null)
    }
}

impl<'a> Visitor<'a> for Appender<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E: de::Error>(mut self) -> Result<(), E> {
        self.push(Kind::Null)
    }

    fn visit_bool<E: de::Error>(mut self, value: bool) -> Result<(), E> {
        self.push(Kind::Bool(value))
    }

    fn visit_i64<E: de::Error>(mut self, value: i64) -> Result<(), E> {
        self.push(Kind::Integer(value))
    }

    fn visit_u64<E: de::Error>(mut self, value: u64) -> Result<(), E> {
        self.push(Kind::Integer(value.try_into().unwrap_or(i64::MAX)))
    }

    fn visit_f64<E: de::Error>(mut self, value: f64) -> Result<(), E> {
        self.push(Kind::Decimal(value))
    }

    fn visit_borrowed_str<E: de::Error>(mut self, value: &'a str) -> Result<(), E> {
        self.push(Kind::Text(value.into()))
    }

    fn visit_str<E: de::Error>(mut self, value: &str) -> Result<(), E> {
        self.push(Kind::Text(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        let index = self.entries.len();
        self.push(Kind::List)?;
        while items.next_element_seed(self.child(Cow::Borrowed("")))?.is_some() {}
        self.entries[index].end = self.entries.len();
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        let index = self.entries.len();
        self.push(Kind::Object)?;
        while let Some(Key(key)) = members.next_key()? {
            members.next_value_seed(self.child(key))?;
        }
        self.entries[index].end = self.entries.len();
        Ok(())
    }
}
