//! The elements that mobile-mcp's `mobile_list_elements_on_screen` answers with.

use policy_runtime::{Bounds, Flag, Screen, ScreenLimit};

use super::capture::{MAX_NODES, flat_items};
use super::document::{Document, Json};
use super::fields::{Field, RawNode};
use super::{ReadError, ios};

pub(super) const JSON_HEADER: &str = "Found these elements on screen:";
const TEXT_HEADER: &str = "One element per line:";

/// Reads the tool's answer with its header, if that is what `text` holds from `start` on.
pub(super) fn read_answer(text: &str, start: usize) -> Option<Result<Screen, ReadError>> {
    if text[start..].starts_with(JSON_HEADER) {
        Some(
            Document::parse(text, start + JSON_HEADER.len())
                .and_then(|document| ios::json::read(document.root())?.map_or_else(|| elements(document.root()), Ok)),
        )
    } else {
        text[start..].starts_with(TEXT_HEADER).then(|| lines(text))
    }
}

fn lines(text: &str) -> Result<Screen, ReadError> {
    let (mut nodes, mut as_ios) = (Vec::new(), ios::Dump::default());
    for (number, line) in
        (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !line.trim().is_empty()).skip(1)
    {
        if nodes.len() >= MAX_NODES {
            return Err(ReadError::past_limit(ScreenLimit::Nodes));
        }
        if line.trim_start().starts_with(TEXT_HEADER) || line.trim_start().starts_with("<hierarchy") {
            return Err(ReadError::two_dumps().at(format_args!("line {number}")));
        }
        let malformed =
            || ReadError::new("this is not an element", "list the elements again").at(format_args!("line {number}"));
        let (node, element) = text_element(line.trim()).ok_or_else(malformed)?;
        nodes.push(node);
        as_ios.push(element)?;
    }
    let is_of_ios = |element: &ios::Element<'_>| {
        ios::json::is_own_type(&element.kind, !(element.name.is_empty() && element.value.is_empty()))
    };
    Ok(if as_ios.elements.iter().any(is_of_ios) { as_ios.finish() } else { super::flat::screen(nodes) })
}

/// `@e5 Button text="Pay" id="com.shop:id/pay" at=40,2000 size=1000x150 focused`, as it reads on Android and on iOS.
fn text_element(mut rest: &str) -> Option<(RawNode<'_>, ios::Element<'_>)> {
    let (mut node, mut element) = (RawNode::default(), ios::Element::default());
    let (mut corner, mut size) = (None, None);
    let pair = |text: &str, separator| {
        let (first, second) = text.split_once(separator)?;
        Some((first.parse::<f64>().ok()? as i32, second.parse::<f64>().ok()? as i32))
    };
    while !rest.is_empty() {
        let mut length = rest.find(' ').unwrap_or(rest.len());
        match rest[..length].split_once('=') {
            Some(("at", value)) => corner = pair(value, ','),
            Some(("size", value)) => size = pair(value, 'x'),
            Some((key, _)) => {
                let mut values = serde_json::Deserializer::from_str(&rest[key.len() + 1..]).into_iter::<String>();
                let value = values.next()?.ok()?;
                length = key.len() + 1 + values.byte_offset();
                match (key, field(key)) {
                    (_, Some(Field::Text(field))) => node.set_text(field, value.into()),
                    ("name", _) => element.name = value.into(),
                    ("value", _) => element.value = value.into(),
                    _ => {}
                }
            }
            None => match &rest[..length] {
                "disabled" => node.set(Flag::Enabled, false),
                word if corner.is_some() => Flag::from_name(word).into_iter().for_each(|flag| node.set(flag, true)),
                word if !word.starts_with('@') => {
                    node.class = word.into();
                    element.set_kind(word);
                }
                _ => {}
            },
        }
        rest = rest[length..].trim_start();
    }
    node.set_bounds(bounds(corner?.0, corner?.1, size?.0, size?.1));
    node.infer_missing_flags();
    (element.label, element.identifier) = (node.description.clone(), node.id.clone());
    if element.value.is_empty() {
        element.value = node.text.clone();
    }
    (element.frame, element.disabled) = (Some(node.bounds), !node.has(Flag::Enabled));
    [element.focused, element.selected, element.checked] =
        [Flag::Focused, Flag::Selected, Flag::Checked].map(|flag| node.has(flag));
    Some((node, element))
}

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let fits = root.is_list() && root.children().next().is_some_and(|first| first.get("coordinates").is_some());
    fits.then(|| elements(root)).transpose()
}

fn elements(list: Json<'_>) -> Result<Screen, ReadError> {
    Ok(super::flat::screen(flat_items(list)?.map(element).collect::<Result<_, _>>()?))
}

fn element(json: Json<'_>) -> Result<RawNode<'_>, ReadError> {
    let mut node = RawNode::default();
    node.fill(json, field)?;
    let place = json.get("coordinates").ok_or_else(|| json.expected("an element with `coordinates`"))?;
    let pixels = |name| place.get(name).ok_or_else(|| place.expected("`x`, `y`, `width` and `height`"))?.pixels();
    node.set_bounds(bounds(pixels("x")?, pixels("y")?, pixels("width")?, pixels("height")?));
    node.infer_missing_flags();
    Ok(node)
}

fn bounds(x: i32, y: i32, width: i32, height: i32) -> Bounds {
    Bounds::new(x, y, x.saturating_add(width), y.saturating_add(height))
}

fn field(key: &str) -> Option<Field> {
    Some(match key {
        "type" => Field::CLASS,
        "text" => Field::TEXT,
        "label" => Field::DESCRIPTION,
        "identifier" | "id" => Field::ID,
        _ => return Flag::from_name(key).map(Field::flag).or_else(|| Field::from_any_spelling(key)),
    })
}
