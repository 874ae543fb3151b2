//! Maestro's hierarchy, bare or in the log of a failed command.

use policy_runtime::Screen;

use super::capture::Capture;
use super::document::Json;
use super::fields::{Field, RawNode};
use super::{ReadError, ios, losses};

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let logged = root.children().filter_map(|command| command.get("metadata")?.get("error")?.get("hierarchyRoot"));
    let has_attributes = |json: Json<'_>| json.get("attributes").is_some();
    let is_tree = has_attributes(root) || root.get("children").is_some_and(|list| list.children().any(has_attributes));
    let Some(tree) = logged.last().or(is_tree.then_some(root)) else { return Ok(None) };
    if ios::maestro::is_of_ios(tree) {
        return ios::maestro::read(tree, None).map(Some);
    }
    let mut capture = Capture::default();
    capture.add_trees([tree].into_iter(), node)?;
    losses::expect_flags(&mut capture);
    let app = super::flat::likely_app(&capture.nodes);
    Ok(Some(Capture { app: &app, ..capture }.finish()))
}

fn node(json: Json<'_>, depth: usize) -> Result<Option<RawNode<'_>>, ReadError> {
    let mut node = RawNode::default();
    for object in [json].into_iter().chain(json.get("attributes")) {
        node.fill(object, field)?;
    }
    // The nodes above the windows are wrappers, without bounds.
    Ok((depth > 0 || node.states_bounds || losses::matters(&node)).then_some(node))
}

fn field(key: &str) -> Option<Field> {
    match key {
        "accessibilityText" => Some(Field::DESCRIPTION),
        "hintText" => Some(Field::HINT),
        _ => super::uiautomator::field(key),
    }
}
