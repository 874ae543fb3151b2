//! The XML of uiautomator, and of Appium, which names each element after its class.

use std::borrow::Cow;

use policy_runtime::{Flag, Screen};
use quick_xml::Reader;
use quick_xml::events::Event;

use super::ReadError;
use super::capture::Capture;
use super::fields::{Field, RawNode, parse_boolean, parse_bounds};

const REMEDY: &str = "capture the screen again";

/// Reads `text` from `start` to the end of `<hierarchy>`; the dump tool may print a notice after it.
pub(super) fn read(text: &str, start: usize) -> Result<Screen, ReadError> {
    let xml = &text[start..];
    let mut reader = Reader::from_str(xml);
    let mut capture = Capture { nodes: Vec::with_capacity((xml.len() / 320).min(4096)), ..Capture::default() };
    let mut display = (0, 0);
    // Counts `<hierarchy>` too.
    let mut open = 0;
    while !capture.is_past_limit() {
        let tag_start = reader.buffer_position() as usize;
        let here = |error: ReadError| error.at_offset(text, start + tag_start);
        let (tag, has_children) = match reader.read_event() {
            Ok(Event::Start(tag)) => (tag, true),
            Ok(Event::Empty(tag)) => (tag, false),
            Ok(Event::End(_)) if open <= 1 => break,
            Ok(Event::End(_)) => {
                open -= 1;
                continue;
            }
            Ok(Event::Eof) if open == 0 => return Err(ReadError::unknown_format()),
            Ok(Event::Eof) => return Err(here(ReadError::new("the XML ends before `</hierarchy>`", REMEDY))),
            Ok(_) => continue,
            Err(quick_xml::Error::Syntax(_)) => return Err(here(ReadError::new("this XML tag never ends", REMEDY))),
            Err(_) => return Err(here(ReadError::new("the XML is malformed", REMEDY))),
        };
        // The same bytes as the tag's, but borrowed from the dump rather than from the event.
        let content = xml.get(tag_start + 1..tag_start + 1 + tag.len()).unwrap_or_default();
        let (name, attributes) = content.split_at(tag.name().as_ref().len().min(content.len()));
        if open > 0 {
            capture.nodes.push(node(name, attributes, open - 1).map_err(here)?);
        } else if name == "hierarchy" {
            display = reported_display(attributes).map_err(here)?;
        } else {
            return Err(ReadError::unknown_format());
        }
        open += usize::from(has_children);
        if open == 0 {
            break;
        }
    }
    capture.set_reported_display(display.0, display.1);
    Ok(capture.finish())
}

fn reported_display(mut attributes: &str) -> Result<(i32, i32), ReadError> {
    let mut display = (0, 0);
    while let Some((key, value)) = next_attribute(&mut attributes)? {
        match key {
            "width" => display.0 = value.parse().unwrap_or(0),
            "height" => display.1 = value.parse().unwrap_or(0),
            _ => {}
        }
    }
    Ok(display)
}

fn node<'a>(name: &'a str, mut attributes: &'a str, depth: usize) -> Result<RawNode<'a>, ReadError> {
    let mut node = RawNode { depth, class: if name == "node" { "" } else { name }.into(), ..RawNode::default() };
    while let Some((key, value)) = next_attribute(&mut attributes)? {
        let wrong = |form: &str| ReadError::new(format!("`{key}` is malformed"), format!("write {form}"));
        match field(key) {
            Some(Field::Text(field)) => node.set_text(field, unescape(value)),
            Some(Field::Switch(switch)) => {
                node.set_switch(switch, parse_boolean(value).ok_or_else(|| wrong("`true` or `false`"))?)
            }
            Some(Field::Number(field)) => node.set_number(field, value.parse().unwrap_or(0)),
            Some(Field::Bounds) => {
                node.bounds = parse_bounds(value).ok_or_else(|| wrong("`[left,top][right,bottom]`"))?
            }
            None => {}
        }
    }
    Ok(node)
}

#[inline]
pub(super) fn field(key: &str) -> Option<Field> {
    Some(match key {
        "text" => Field::TEXT,
        "content-desc" => Field::DESCRIPTION,
        "hint" => Field::HINT,
        "resource-id" => Field::ID,
        "class" => Field::CLASS,
        "package" => Field::PACKAGE,
        "bounds" => Field::Bounds,
        "clickable" => Field::flag(Flag::Clickable),
        "long-clickable" => Field::flag(Flag::LongClickable),
        "scrollable" => Field::flag(Flag::Scrollable),
        "editable" => Field::flag(Flag::Editable),
        "password" => Field::flag(Flag::Password),
        "checkable" => Field::flag(Flag::Checkable),
        "checked" => Field::flag(Flag::Checked),
        "selected" => Field::flag(Flag::Selected),
        "enabled" => Field::flag(Flag::Enabled),
        "focused" => Field::flag(Flag::Focused),
        "visible-to-user" | "displayed" => Field::VISIBLE,
        "showing-hint" => Field::SHOWING_HINT,
        "drawing-order" => Field::DRAWING_ORDER,
        "input-type" => Field::INPUT_TYPE,
        _ => return None,
    })
}

/// Takes the next `key="value"` off the front of `rest`.
#[inline]
fn next_attribute<'a>(rest: &mut &'a str) -> Result<Option<(&'a str, &'a str)>, ReadError> {
    let text = rest.trim_ascii_start();
    if text.is_empty() {
        return Ok(None);
    }
    let split = || {
        let (key, quoted) = text.split_at(text.bytes().position(|byte| byte == b'=')?);
        let quoted = quoted[1..].trim_ascii_start();
        let quote = quoted.bytes().next().filter(|quote| matches!(quote, b'"' | b'\''))?;
        let (value, after) = quoted[1..].split_at(quoted[1..].bytes().position(|byte| byte == quote)?);
        Some((key.trim_ascii_end(), value, &after[1..]))
    };
    let (key, value, after) =
        split().ok_or_else(|| ReadError::new("an attribute is malformed", "write `name=\"value\"`"))?;
    *rest = after;
    Ok(Some((key, value)))
}

/// More lenient than XML: Android writes an emoji as references to its two UTF-16 halves.
fn unescape(value: &str) -> Cow<'_, str> {
    if !value.bytes().fold(false, |found, byte| found | (byte == b'&') | (byte < b' ')) {
        return value.into();
    }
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
    String::from_utf16_lossy(&units).into()
}

fn reference(name: &str) -> Option<u32> {
    match (name.strip_prefix("#x"), name.strip_prefix('#')) {
        (Some(hexadecimal), _) => u32::from_str_radix(hexadecimal, 16).ok(),
        (_, Some(decimal)) => decimal.parse().ok(),
        _ => quick_xml::escape::resolve_xml_entity(name)?.chars().next().map(u32::from),
    }
}
