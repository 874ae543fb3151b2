//! The elements that mobile-mcp's `mobile_list_elements_on_screen` answers with.

use policy_runtime::{Bounds, Flag, Screen};

use super::ReadError;
use super::capture::flat_items;
use super::document::{Document, Json};
use super::fields::{Field, RawNode};

const JSON_HEADER: &str = "Found these elements on screen:";

/// Reads the tool's answer with its header, if that is what `text` holds from `start` on.
pub(super) fn read_answer(text: &str, start: usize) -> Option<Result<Screen, ReadError>> {
    text[start..].starts_with(JSON_HEADER).then(|| elements(Document::parse(text, start + JSON_HEADER.len())?.root()))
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
    node.bounds =
        bounds(place.pixels_of("x")?, place.pixels_of("y")?, place.pixels_of("width")?, place.pixels_of("height")?);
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
        "identifier" => Field::ID,
        _ => Field::flag(Flag::from_name(key)?),
    })
}
