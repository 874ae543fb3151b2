//! DroidBot's states: a flat list of `views`, each with the position of its parent.

use policy_runtime::{Flag, Screen};

use super::capture::{Capture, flat_items};
use super::document::Json;
use super::fields::{Field, RawNode};
use super::{ReadError, losses};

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
    let partial = !is_consistent(views, &parents);
    let component = root.text_of("foreground_activity")?;
    let (package, class) = component.split_once('/').unwrap_or(("", component));
    let activity = if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() };
    // The activity is asked for apart from the views, and may belong to the screen before or after.
    let app = if nodes.iter().all(|node| node.package.is_empty()) { package } else { "" };
    let mut capture = Capture { app, activity: &activity, partial, ..Capture::default() };
    if !capture.add_linked(nodes, &parents) {
        return Err(views.error("the views' parents form a circle", "capture the screen again"));
    }
    capture.set_reported_display(root.pixels_of("width")?, root.pixels_of("height")?);
    losses::expect_flags(&mut capture);
    Ok(Some(capture.finish()))
}

/// Views name each other by position, so a list from which some were taken no longer agrees with itself.
fn is_consistent(views: Json<'_>, parents: &[Option<usize>]) -> bool {
    let mut child_counts = vec![0; parents.len()];
    for parent in parents.iter().flatten() {
        let Some(count) = child_counts.get_mut(*parent) else { return false };
        *count += 1;
    }
    views.children().zip(child_counts).zip(0..).all(|((view, children), position)| {
        let number = |key| view.get(key).and_then(|number| number.integer().ok());
        let listed = view.get("children").map_or(0, |list| list.children().count() as i64);
        number("temp_id").is_none_or(|id| id == position) && listed.max(number("child_count").unwrap_or(0)) <= children
    })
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
