//! Maestro's hierarchy of an iOS screen, as it prints it and as Trailblaze stores it. Its elements have no types.

use policy_runtime::{Bounds, Screen};

use super::{Dump, Element, json};
use crate::dumps::ReadError;
use crate::dumps::document::Json;
use crate::dumps::fields::json_bounds;

/// Whether a tree of Maestro's or Trailblaze's is of iOS. Its first nodes, down to the application, tell.
pub(in crate::dumps) fn is_of_ios(tree: Json<'_>) -> bool {
    let top = Vec::from_iter(std::iter::successors(Some(tree), |node| node.get("children")?.children().next()).take(3));
    let has = |json: Json<'_>, keys: &[&str]| json.children().any(|member| keys.contains(&member.key()));
    let is_marked = |node: &Json<'_>| match (node.get("driverDetail"), node.get("attributes")) {
        (Some(detail), _) => detail.text_of("class").is_ok_and(|driver| driver.starts_with("ios")),
        (_, Some(attributes)) => has(attributes, &["title", "value"]) && !has(attributes, &["class"]),
        // In the view hierarchy, the application is a named node at the origin that has no class.
        _ => has(*node, &["accessibilityText"]) && has(*node, &["x2"]) && !has(*node, &["x1", "y1"]),
    };
    top.iter().any(is_marked) && !top.iter().any(|node| node.get("className").is_some())
}

pub(in crate::dumps) fn read(tree: Json<'_>, display: Option<(i32, i32)>) -> Result<Screen, ReadError> {
    let mut dump = Dump { display, ..Dump::default() };
    dump.add_trees([tree].into_iter(), element)?;
    Ok(dump.finish())
}

fn element(node: Json<'_>, depth: usize) -> Result<Option<Element<'_>>, ReadError> {
    let mut element = Element::default();
    let details = node.get("driverDetail").or(node.get("attributes"));
    for object in [node].into_iter().chain(details) {
        json::fill(&mut element, object)?;
        if let Some(bounds) = object.get("bounds") {
            element.frame = Some(json_bounds(bounds)?);
        }
    }
    // The view hierarchy leaves out the edges that are 0.
    if node.get("centerPoint").is_some() {
        let [left, top, right, bottom] = ["x1", "y1", "x2", "y2"].map(|edge| node.pixels_of(edge));
        element.frame = Some(Bounds::new(left?, top?, right?, bottom?));
    }
    // The nodes above the application only hold it.
    Ok((depth > 0 || element.bounds().area() > 0 || element.has_words()).then_some(element))
}
