//! Trailblaze's captures, which hold one screen twice. The node tree says more than the view hierarchy.

use policy_runtime::{Bounds, Flag, Screen};

use super::capture::Capture;
use super::document::Json;
use super::fields::{Field, NumberField, RawNode};
use super::{ReadError, ios, losses};

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let tree = root.get("trailblazeNodeTree").or(root.get("viewHierarchy"));
    if let Some(tree) = tree.filter(|tree| ios::maestro::is_of_ios(*tree)) {
        let display = (root.pixels_of("deviceWidth")?, root.pixels_of("deviceHeight")?);
        return ios::maestro::read(tree, Some(display)).map(Some);
    }
    let mut capture = Capture::default();
    if let Some(tree) = root.get("trailblazeNodeTree") {
        capture.add_trees([tree].into_iter(), tree_node)?;
    } else if let Some(hierarchy) = root.get("viewHierarchy") {
        capture.add_trees([hierarchy].into_iter(), hierarchy_node)?;
    } else {
        return Ok(None);
    }
    capture.set_reported_display(root.pixels_of("deviceWidth")?, root.pixels_of("deviceHeight")?);
    // The view hierarchy names no package.
    let is_unnamed = capture.nodes.iter().all(|node| node.package.is_empty());
    let app = if is_unnamed { super::flat::likely_app(&capture.nodes) } else { String::new() };
    Ok(Some(Capture { app: &app, ..capture }.finish()))
}

/// Defaults are left out of the file, and only `enabled` and `visible` default to true.
fn tree_node(json: Json<'_>, depth: usize) -> Result<Option<RawNode<'_>>, ReadError> {
    let mut node = RawNode::default();
    if let Some(bounds) = json.get("bounds") {
        read_edges(&mut node, bounds, ["left", "top", "right", "bottom"])?;
    }
    let detail = json.get("driverDetail").ok_or_else(|| json.expected("a node with `driverDetail`"))?;
    if let Some(driver) = detail.get("class")
        && !driver.text()?.starts_with("android")
    {
        return Err(driver.error("this capture is not of a phone's screen", "capture it with an Android or iOS driver"));
    }
    node.fill(detail, field)?;
    node.infer(Flag::Enabled);
    if let Some(rows) = detail.get("collectionInfo").and_then(|collection| collection.get("rowCount")) {
        node.set_number(NumberField::Rows, rows.integer()?);
    }
    Ok(unless_wrapper(node, depth))
}

fn hierarchy_node(json: Json<'_>, depth: usize) -> Result<Option<RawNode<'_>>, ReadError> {
    let mut node = RawNode::default();
    node.fill(json, field)?;
    node.infer(Flag::Enabled);
    read_edges(&mut node, json, ["x1", "y1", "x2", "y2"])?;
    node.states_bounds |= json.text_of("centerPoint")? == "0,0";
    Ok(unless_wrapper(node, depth))
}

/// An edge at 0 is left out. Bounds without either far edge are as good as none.
fn read_edges(node: &mut RawNode<'_>, json: Json<'_>, names: [&str; 4]) -> Result<(), ReadError> {
    if names[2..].iter().any(|name| json.get(name).is_some()) {
        let [left, top, right, bottom] = names.map(|name| json.pixels_of(name));
        node.set_bounds(Bounds::new(left?, top?, right?, bottom?));
    }
    Ok(())
}

/// A root without bounds or words only holds the windows.
fn unless_wrapper(node: RawNode<'_>, depth: usize) -> Option<RawNode<'_>> {
    (depth > 0 || node.bounds != Bounds::default() || losses::lacks_bounds(&node)).then_some(node)
}

fn field(key: &str) -> Option<Field> {
    match key {
        "accessibilityText" => Some(Field::DESCRIPTION),
        _ => Field::from_getter(key).or_else(|| Flag::from_name(key).map(Field::flag)),
    }
}
