//! DroidBot's states: a flat list of `views`, each with the position of its parent.

use policy_runtime::{Flag, Screen};

use super::ReadError;
use super::capture::{Capture, flat_items};
use super::document::Json;
use super::fields::{Field, RawNode};

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    // The activity is null when DroidBot could not find it.
    let has_activity = root.children().any(|member| member.key() == "foreground_activity");
    let Some(views) = root.get("views").filter(|_| has_activity) else { return Ok(None) };
    let (mut nodes, mut parents) = (Vec::new(), Vec::new());
    for view in flat_items(views)? {
        let mut node = RawNode::default();
        node.fill(view, field)?;
        nodes.push(node);
        parents.push(usize::try_from(view.get("parent").map_or(Ok(-1), Json::integer)?).ok());
    }
    let component = root.text_of("foreground_activity")?;
    let (package, class) = component.split_once('/').unwrap_or(("", component));
    let activity = if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() };
    // The activity is asked for apart from the views, and may belong to the screen before or after.
    let app = if nodes.iter().all(|node| node.package.is_empty()) { package } else { "" };
    let mut capture = Capture { app, activity: &activity, ..Capture::default() };
    if !capture.add_linked(nodes, &parents) {
        return Err(views.error("the views' parents form a circle", "capture the screen again"));
    }
    capture.set_reported_display(root.pixels_of("width")?, root.pixels_of("height")?);
    Ok(Some(capture.finish()))
}

/// The layout of 2016 has uiautomator's names.
pub(super) fn field(key: &str) -> Option<Field> {
    Some(match key {
        "content_description" => Field::DESCRIPTION,
        "resource_id" => Field::ID,
        "long_clickable" => Field::flag(Flag::LongClickable),
        "is_password" => Field::flag(Flag::Password),
        "visible" => Field::VISIBLE,
        _ => return super::uiautomator::field(key),
    })
}
