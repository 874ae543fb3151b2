//! Splits a dump's XML into tags and attributes, in one pass. Reading the dump is most of a Python guard's time, and
//! a general parser, which finds each tag's end before its attributes, takes twice as long.

use std::borrow::Cow;

use super::ReadError;

pub(super) const REMEDY: &str = "capture the screen again";
/// Bounds the search among the keys so far.
const MOST_KEYS: usize = 64;

pub(super) enum Tag<'a> {
    /// Its attributes come next.
    Start(&'a str),
    End,
}

/// An attribute's name, and what the caller takes it to mean.
pub(super) struct Key<'a, Meaning> {
    pub name: &'a str,
    pub meaning: Meaning,
    /// All that is written before the value, its opening quote included.
    lead: &'a str,
}

pub(super) struct Xml<'a, Meaning> {
    rest: &'a str,
    /// The length of the text from the present tag on.
    pub left_at_tag: usize,
    open: Vec<&'a str>,
    meaning_of: fn(&str) -> Meaning,
    /// The keys so far. Tools write them in one order, so most need only be compared with the next one here.
    keys: Vec<Key<'a, Meaning>>,
}

impl<'a, Meaning> Xml<'a, Meaning> {
    pub fn new(text: &'a str, meaning_of: fn(&str) -> Meaning) -> Self {
        let (open, keys) = (Vec::with_capacity(32), Vec::with_capacity(32));
        Self { rest: text, left_at_tag: text.len(), open, meaning_of, keys }
    }

    /// The text that has not been read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// How many elements are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Passes over text, comments and declarations.
    pub fn next_tag(&mut self) -> Result<Option<Tag<'a>>, ReadError> {
        loop {
            self.rest = &self.rest[memchr::memchr(b'<', self.rest.as_bytes()).unwrap_or(self.rest.len())..];
            self.left_at_tag = self.rest.len();
            match self.rest.as_bytes() {
                [] => return Ok(None),
                [_, b'?' | b'!', ..] => {
                    let mut reader = quick_xml::Reader::from_str(self.rest);
                    reader.read_event().map_err(|_| self.fault("the XML is malformed"))?;
                    self.rest = self.rest.get(reader.buffer_position().max(1) as usize..).unwrap_or_default();
                }
                [_, b'/', ..] => {
                    let named = self.open.pop().and_then(|name| self.rest[2..].strip_prefix(name));
                    let after = named.and_then(|rest| rest.trim_ascii_start().strip_prefix('>'));
                    self.rest = after.ok_or_else(|| self.fault("the XML is malformed"))?;
                    return Ok(Some(Tag::End));
                }
                _ => {
                    let name;
                    (name, self.rest) = split_name(&self.rest[1..]);
                    self.open.push(name);
                    return Ok(Some(Tag::Start(name)));
                }
            }
        }
    }

    /// Reads the rest of a start tag. Values are given as written; see [`unescape`].
    #[inline]
    pub fn attributes(
        &mut self,
        mut take: impl FnMut(&Key<'a, Meaning>, &'a str) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let mut next = 0;
        loop {
            if !self.keys.get(next).is_some_and(|key| self.rest.starts_with(key.lead)) {
                if self.ends_tag() {
                    return Ok(());
                }
                next = self.other_key(next).ok_or_else(|| self.fault("an attribute is malformed"))?;
            }
            let key = &self.keys[next];
            next += 1;
            let (lead, quoted) = self.rest.split_at(key.lead.len());
            let length = match (quoted.as_bytes(), lead.as_bytes()[lead.len() - 1]) {
                ([b'f', b'a', b'l', b's', b'e', b'"', ..], b'"') => Some(5),
                ([b't', b'r', b'u', b'e', b'"', ..], b'"') => Some(4),
                (bytes, quote) => memchr::memchr(quote, bytes),
            };
            let length = length.ok_or_else(|| ReadError::new("this XML tag never ends", REMEDY))?;
            self.rest = &quoted[length + 1..];
            take(key, &quoted[..length])?;
        }
    }

    fn ends_tag(&mut self) -> bool {
        let rest = self.rest.trim_ascii_start();
        if let Some(after) = rest.strip_prefix("/>") {
            self.open.pop();
            self.rest = after;
        } else if let Some(after) = rest.strip_prefix('>') {
            self.rest = after;
        } else {
            return false;
        }
        true
    }

    /// The position of a key that is not the expected one. A new one is put there.
    fn other_key(&mut self, expected: usize) -> Option<usize> {
        if let Some(known) = self.keys.iter().position(|key| self.rest.starts_with(key.lead)) {
            return Some(known);
        }
        let (name, rest) = split_name(self.rest.trim_ascii_start());
        let value = rest.trim_ascii_start().strip_prefix('=')?.trim_ascii_start().strip_prefix(['"', '\''])?;
        let key = Key { name, meaning: (self.meaning_of)(name), lead: &self.rest[..self.rest.len() - value.len()] };
        self.keys.truncate(MOST_KEYS - 1);
        let position = expected.min(self.keys.len());
        self.keys.insert(position, key);
        Some(position)
    }

    fn fault(&self, message: &str) -> ReadError {
        ReadError::new(if self.rest.contains('>') { message } else { "this XML tag never ends" }, REMEDY)
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let ends_name = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'=' | b'/' | b'>' | b'<');
    text.split_at(text.bytes().position(ends_name).unwrap_or(text.len()))
}

/// More lenient than XML: Android writes an emoji as references to its two UTF-16 halves.
#[inline]
pub(super) fn unescape(value: &str) -> Cow<'_, str> {
    let is_plain = value.is_empty() || !value.bytes().fold(false, |found, byte| found | (byte == b'&') | (byte < b' '));
    if is_plain { value.into() } else { resolve_references(value).into() }
}

fn resolve_references(value: &str) -> String {
    let value = value.replace("\r\n", " ").replace(['\r', '\n', '\t'], " ");
    let mut pieces = value.split('&');
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let (code, rest) = piece
            .split_once(';')
            .and_then(|(name, rest)| Some((reference(name)?, rest)))
            .unwrap_or(('&'.into(), piece));
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code).unwrap_or('\u{FFFD}').encode_utf16(&mut [0; 2])),
        }
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

fn reference(name: &str) -> Option<u32> {
    match (name.strip_prefix("#x"), name.strip_prefix('#')) {
        (Some(hexadecimal), _) => u32::from_str_radix(hexadecimal, 16).ok(),
        (_, Some(decimal)) => decimal.parse().ok(),
        _ => quick_xml::escape::resolve_xml_entity(name)?.chars().next().map(u32::from),
    }
}
