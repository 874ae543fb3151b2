//! Why a dump or a trace could not be read.

use std::fmt;

use policy_runtime::ScreenLimit;

/// Why a dump or a trace could not be read: the place, the cause and a remedy. It never quotes a screen's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    place: String,
    cause: String,
    remedy: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Malformed,
    UnknownFormat,
    PastLimit(ScreenLimit),
}

impl ReadError {
    pub(crate) fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (cause, remedy) = (cause.into(), remedy.into());
        Self(Box::new(Details { place: String::new(), cause, remedy, kind: Kind::Malformed }))
    }

    pub(super) fn unknown_format() -> Self {
        let remedy = "give a dump from uiautomator, Appium, DroidBot, DroidRun, Trailblaze, Maestro, AndroidWorld, \
                      mobile-mcp, WebDriverAgent or idb, or JSON with `app` and `windows`";
        Self::new("this is not a screen dump in a known format", remedy).of_kind(Kind::UnknownFormat)
    }

    pub(super) fn not_text() -> Self {
        Self::new("this is not UTF-8 text", "save it as UTF-8, or as UTF-16 with a byte order mark")
    }

    pub(super) fn two_dumps() -> Self {
        Self::new("there are two dumps here, or more", "give each screen a file of its own; `>>` adds to an old dump")
    }

    pub(super) fn past_limit(limit: ScreenLimit) -> Self {
        Self::new(limit.to_string(), "capture fewer windows or levels").of_kind(Kind::PastLimit(limit))
    }

    pub(super) fn too_long() -> Self {
        Self::new("the dump is past the limit of 64 MiB", "give one screen to a file")
            .of_kind(Kind::PastLimit(ScreenLimit::Text))
    }

    fn of_kind(mut self, kind: Kind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Adds a place that holds the one already named.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = if self.0.place.is_empty() { place.to_string() } else { format!("{place}: {}", self.0.place) };
        self
    }

    pub(super) fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let line = before.iter().filter(|byte| **byte == b'\n').count() + 1;
        let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
        let column = before.iter().rev().take_while(|byte| **byte != b'\n').filter(starts_character).count() + 1;
        self.at(format_args!("line {line}, column {column}"))
    }

    pub(super) fn limit(&self) -> Option<ScreenLimit> {
        if let Kind::PastLimit(limit) = self.0.kind { Some(limit) } else { None }
    }

    /// Whether the input is no screen dump at all, as opposed to a broken one.
    pub fn is_unknown_format(&self) -> bool {
        self.0.kind == Kind::UnknownFormat
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { place, cause, remedy, .. } = &*self.0;
        if !place.is_empty() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{cause}; {remedy}")
    }
}

impl std::error::Error for ReadError {}
