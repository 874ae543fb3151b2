//! AndroidWorld's list of `UIElement`, as JSON.

use policy_runtime::{Bounds, Flag, Screen};

use super::ReadError;
use super::capture::flat_items;
use super::document::Json;
use super::fields::{Field, RawNode};

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let list = root.get("ui_elements").unwrap_or(root);
    let has_box = |element: Json<'_>| element.children().any(|member| matches!(member.key(), "bbox_pixels" | "bbox"));
    let is_empty = list.children().next().is_none();
    if !list.is_list() || !(is_empty || list.children().any(has_box)) {
        return Ok(None);
    }
    Ok(Some(super::flat::screen(flat_items(list)?.map(element).collect::<Result<_, _>>()?)))
}

fn element(json: Json<'_>) -> Result<RawNode<'_>, ReadError> {
    let mut node = RawNode::default();
    node.fill(json, field)?;
    if node.id.is_empty() {
        node.id = json.text_of("resource_id")?.into();
    }
    if let Some(pixels) = json.get("bbox_pixels") {
        node.set_bounds(bounds(pixels)?);
    } else if let Some(either) = json.get("bbox") {
        node.set_bounds(bounds(either)?);
        if node.bounds.right <= 1 && node.bounds.bottom <= 1 {
            return Err(either.error("this box is a share of the screen, whose size is unknown", "add `bbox_pixels`"));
        }
    }
    node.infer_missing_flags();
    Ok(node)
}

fn bounds(json: Json<'_>) -> Result<Bounds, ReadError> {
    let edge = |name, position| {
        let edge = if json.is_list() { json.children().nth(position) } else { json.get(name) };
        edge.ok_or_else(|| json.expected("`x_min`, `x_max`, `y_min` and `y_max`"))?.pixels()
    };
    Ok(Bounds::new(edge("x_min", 0)?, edge("y_min", 2)?, edge("x_max", 1)?, edge("y_max", 3)?))
}

fn field(key: &str) -> Option<Field> {
    Some(match key {
        "text" => Field::TEXT,
        "content_description" => Field::DESCRIPTION,
        "hint_text" => Field::HINT,
        "resource_name" => Field::ID,
        "class_name" => Field::CLASS,
        "package_name" => Field::PACKAGE,
        "is_visible" => Field::VISIBLE,
        _ => {
            return key
                .strip_prefix("is_")
                .and_then(Flag::from_name)
                .map(Field::flag)
                .or_else(|| Field::from_any_spelling(key));
        }
    })
}
