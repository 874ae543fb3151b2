//! The XML of uiautomator, and of Appium, which names each element after its class.

use policy_runtime::{Flag, Screen};

use super::capture::Capture;
use super::fields::{Field, RawNode, Switch, parse_boolean, parse_bounds};
use super::xml::{REMEDY, Tag, Xml, unescape};
use super::{ReadError, losses};

/// Reads `text` from `start` to the end of `<hierarchy>`; the dump tool may print a notice after it.
pub(super) fn read(text: &str, start: usize) -> Result<Screen, ReadError> {
    let mut xml = Xml::new(&text[start..], field);
    let mut capture = Capture { nodes: Vec::with_capacity((text.len() / 320).min(4096)), ..Capture::default() };
    hierarchy(&mut xml, &mut capture).map_err(|error| match error.is_unknown_format() {
        true => error,
        false => error.at_offset(text, text.len() - xml.left_at_tag),
    })?;
    let rest = xml.rest();
    if !capture.is_past_limit() && super::starts_dump(rest) {
        return Err(ReadError::two_dumps().at_offset(text, text.len() - rest.trim_start().len()));
    }
    losses::expect_flags(&mut capture);
    Ok(capture.finish())
}

fn hierarchy<'a>(xml: &mut Xml<'a, Option<Field>>, capture: &mut Capture<'a>) -> Result<(), ReadError> {
    let Some(Tag::Start("hierarchy")) = xml.next_tag()? else { return Err(ReadError::unknown_format()) };
    let (mut width, mut height) = (0, 0);
    xml.attributes(|key, value| {
        match key.name {
            "width" => width = value.parse().unwrap_or(0),
            "partial" | "truncated" => capture.partial |= value == "true",
            "height" => height = value.parse().unwrap_or(0),
            _ => {}
        }
        Ok(())
    })?;
    while xml.depth() > 0 && !capture.is_past_limit() {
        match xml.next_tag()? {
            Some(Tag::Start("hierarchy")) => return Err(ReadError::two_dumps()),
            Some(Tag::Start(name)) => capture.nodes.push(node(name, xml)?),
            Some(Tag::End) => {}
            None => return Err(ReadError::new("the XML ends before `</hierarchy>`", REMEDY)),
        }
    }
    capture.set_reported_display(width, height);
    Ok(())
}

fn node<'a>(name: &'a str, xml: &mut Xml<'a, Option<Field>>) -> Result<RawNode<'a>, ReadError> {
    let class = if name == "node" { "" } else { name }.into();
    let mut node = RawNode { depth: xml.depth() - 2, class, ..RawNode::default() };
    xml.attributes(|key, value| {
        let wrong = |form: &str| ReadError::new(format!("`{}` is malformed", key.name), format!("write {form}"));
        match key.meaning {
            Some(Field::Text(field)) => node.set_text(field, unescape(value)),
            // An empty value says nothing, and must not hide the node.
            Some(Field::Switch(Switch::Visible) | Field::Number(_)) if value.is_empty() => {}
            Some(Field::Switch(switch)) => {
                node.set_switch(switch, parse_boolean(value).ok_or_else(|| wrong("`true` or `false`"))?)
            }
            Some(Field::Number(field)) => node.set_number(field, value.parse().map_err(|_| wrong("a whole number"))?),
            Some(Field::Bounds) => {
                node.set_bounds(parse_bounds(value).ok_or_else(|| wrong("`[left,top][right,bottom]`"))?)
            }
            None => {}
        }
        Ok(())
    })?;
    Ok(node)
}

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
        "display-id" => Field::DISPLAY,
        "input-type" => Field::INPUT_TYPE,
        _ => return Field::from_any_spelling(key),
    })
}
