//! Where a dump's strings are written, so that one can be changed and all else left as it is.

use std::ops::Range;

use super::ReadError;
use super::xml::{Tag, Xml, unescape};

/// An attribute's value, or a JSON string that is not a key.
pub struct DumpString {
    /// The attribute, or the last key before it.
    pub key: String,
    pub value: String,
    /// Between the quotes.
    pub range: Range<usize>,
    is_xml: bool,
}

impl DumpString {
    /// DroidRun's portal sends its JSON inside a JSON string, and WebDriverAgent its XML.
    pub fn holds_a_tree(&self) -> bool {
        let is_json = self.value.starts_with(['{', '[']) && self.value.contains("\"bounds");
        !self.is_xml && (is_json || self.key == "value" && super::ios::xml::starts(&self.value))
    }

    /// Another value as it has to be written in this one's place.
    pub fn written(&self, value: &str) -> String {
        if self.is_xml {
            return quick_xml::escape::escape(value).replace('\n', "&#10;").replace('\t', "&#9;");
        }
        let quoted = serde_json::Value::from(value).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    }
}

/// The text of a dump that [`read_screen`](super::read_screen) reads, and its strings in order.
pub fn find(dump: &[u8]) -> Result<(String, Vec<DumpString>), ReadError> {
    let text = super::decode(dump)?.into_owned();
    // Every other format is JSON, or has its strings written as JSON does.
    let first_quote = text.find('"').unwrap_or(text.len());
    let strings = match text[..first_quote].find('<') {
        Some(start) => in_xml(&text, start)?,
        None => in_json(&text),
    };
    Ok((text, strings))
}

fn in_xml(text: &str, start: usize) -> Result<Vec<DumpString>, ReadError> {
    let (mut xml, mut strings) = (Xml::new(&text[start..], |_| ()), Vec::new());
    while let Some(tag) = xml.next_tag()? {
        if let Tag::Start(_) = tag {
            xml.attributes(|key, written| {
                let start = written.as_ptr().addr() - text.as_ptr().addr();
                let (key, value) = (key.name.to_owned(), unescape(written).into_owned());
                strings.push(DumpString { key, value, range: start..start + written.len(), is_xml: true });
                Ok(())
            })?;
        }
    }
    Ok(strings)
}

fn in_json(text: &str) -> Vec<DumpString> {
    let (mut strings, mut key, mut from) = (Vec::new(), String::new(), 0);
    while let Some(start) = text[from..].find('"').map(|offset| from + offset) {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<String>();
        let Some(Ok(value)) = values.next() else {
            from = start + 1;
            continue;
        };
        // mobile-mcp's lines have `text="…"`.
        if let Some(before) = text[from..start].strip_suffix('=') {
            key = before.rsplit(' ').next().unwrap_or_default().to_owned();
        }
        from = start + values.byte_offset();
        if text[from..].trim_start().starts_with(':') {
            key = value;
        } else {
            strings.push(DumpString { key: key.clone(), value, range: start + 1..from - 1, is_xml: false });
        }
    }
    strings
}
