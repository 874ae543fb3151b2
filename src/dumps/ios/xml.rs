//! XCUITest's page source, as WebDriverAgent writes it and Appium passes it on.

use policy_runtime::Screen;

use super::element::TYPE_PREFIX;
use super::{Dump, Element};
use crate::dumps::ReadError;
use crate::dumps::fields::parse_boolean;
use crate::dumps::xml::{REMEDY, Tag, Xml, unescape};

const APPIUM_ROOT: &str = "AppiumAUT";

/// Whether the XML that `text` starts with is a page source.
pub(in crate::dumps) fn starts(text: &str) -> bool {
    let is_ours = |name: &str| name == APPIUM_ROOT || name.starts_with(TYPE_PREFIX);
    matches!(Xml::new(text, |_| ()).next_tag(), Ok(Some(Tag::Start(name))) if is_ours(name))
}

/// Where a page source begins, after whatever a tool printed before it.
pub(in crate::dumps) fn find(text: &str) -> Option<usize> {
    text.find("<AppiumAUT").or_else(|| text.find("<XCUIElementTypeApplication"))
}

/// Reads `text` from `start` to the end of its first element.
pub(in crate::dumps) fn read(text: &str, start: usize) -> Result<Screen, ReadError> {
    let (mut xml, mut dump) = (Xml::new(&text[start..], |_| ()), Dump::default());
    elements(&mut xml, &mut dump).map_err(|error| error.at_offset(text, text.len() - xml.left_at_tag))?;
    let rest = xml.rest();
    if crate::dumps::starts_dump(rest) {
        return Err(ReadError::two_dumps().at_offset(text, text.len() - rest.trim_start().len()));
    }
    Ok(dump.finish())
}

fn elements<'a>(xml: &mut Xml<'a, ()>, dump: &mut Dump<'a>) -> Result<(), ReadError> {
    let mut wrappers = 0;
    loop {
        match xml.next_tag()? {
            Some(Tag::Start(APPIUM_ROOT)) if xml.depth() > 1 => return Err(ReadError::two_dumps()),
            Some(Tag::Start(APPIUM_ROOT)) => {
                wrappers = 1;
                xml.attributes(|_, _| Ok(()))?;
            }
            Some(Tag::Start(name)) => {
                let mut element = Element { depth: xml.depth() - 1 - wrappers, ..Element::default() };
                element.set_kind(name);
                attributes(xml, &mut element, dump)?;
                dump.push(element)?;
            }
            Some(Tag::End) => {}
            None => return Err(ReadError::new("the XML ends before its last closing tag", REMEDY)),
        }
        if xml.depth() == 0 {
            return Ok(());
        }
    }
}

fn attributes<'a>(xml: &mut Xml<'a, ()>, element: &mut Element<'a>, dump: &mut Dump<'a>) -> Result<(), ReadError> {
    let mut frame = [None; 4];
    xml.attributes(|key, value| {
        let wrong = |form: &str| ReadError::new(format!("`{}` is malformed", key.name), format!("write {form}"));
        let flag = || parse_boolean(value).ok_or_else(|| wrong("`true` or `false`"));
        let number = || value.parse::<f64>().map(Some).map_err(|_| wrong("a number of points"));
        match key.name {
            "label" => element.label = unescape(value),
            "name" => element.name = unescape(value),
            "value" => element.value = unescape(value),
            "placeholderValue" => element.placeholder = unescape(value),
            "traits" => element.add_traits(value),
            "bundleId" if dump.elements.is_empty() => dump.bundle_id = unescape(value),
            // An empty value says nothing, and must not hide the element.
            _ if value.is_empty() => {}
            "enabled" => element.disabled = !flag()?,
            "visible" => element.invisible = !flag()?,
            "focused" => element.focused = flag()?,
            "selected" => element.selected |= flag()?,
            "x" => frame[0] = number()?,
            "y" => frame[1] = number()?,
            "width" => frame[2] = number()?,
            "height" => frame[3] = number()?,
            _ => {}
        }
        Ok(())
    })?;
    if let [Some(x), Some(y), Some(width), Some(height)] = frame {
        element.set_frame([x, y, width, height]);
    }
    Ok(())
}
