//! iOS accessibility trees. Each tool's reader lists the same [`Element`]s, and those become a screen in one way.

mod element;
pub(super) mod json;
mod keyboard;
pub(super) mod maestro;
mod nodes;
mod overlays;
mod touchable;
mod tree;
pub(super) mod xml;

use policy_runtime::{Bounds, Flag, Screen, ScreenLimit};

use super::ReadError;
use super::capture::{Capture, MAX_DEPTH, MAX_NODES};
use super::document::Json;
use super::fields::RawNode;
pub(super) use element::Element;
use tree::Tree;

/// The app of a dump that gives no bundle id. A policy can give it a tier, which it could not give an empty name.
const UNKNOWN_APP: &str = "ios.unknown";

/// What a tool has written down.
#[derive(Default)]
pub(super) struct Dump<'a> {
    pub bundle_id: std::borrow::Cow<'a, str>,
    /// In points. Where it is not given, it is the application's frame.
    pub display: Option<(i32, i32)>,
    pub partial: bool,
    /// In document order.
    pub elements: Vec<Element<'a>>,
}

impl<'a> Dump<'a> {
    pub fn push(&mut self, element: Element<'a>) -> Result<(), ReadError> {
        if self.elements.len() >= MAX_NODES {
            return Err(ReadError::past_limit(ScreenLimit::Nodes));
        } else if element.depth >= MAX_DEPTH {
            return Err(ReadError::past_limit(ScreenLimit::Depth));
        }
        self.elements.push(element);
        Ok(())
    }

    /// Adds trees that nest through `children`. Where `read` gives no element, the children take its place.
    fn add_trees(
        &mut self,
        roots: impl Iterator<Item = Json<'a>>,
        read: impl Fn(Json<'a>, usize) -> Result<Option<Element<'a>>, ReadError>,
    ) -> Result<(), ReadError> {
        let mut walk = Capture::default();
        walk.add_trees(roots, |json, depth| {
            let Some(element) = read(json, depth)? else { return Ok(None) };
            self.push(Element { depth, ..element }).map(|()| Some(RawNode::default()))
        })?;
        self.partial |= walk.partial;
        Ok(())
    }

    pub fn finish(self) -> Screen {
        let tree = Tree::new(self.elements, self.display);
        let overlays = overlays::find(&tree);
        let windows = nodes::by_window(&tree, &overlays);
        let nodes: Vec<RawNode<'_>> = windows.into_iter().flatten().collect();
        // The field that the keyboard types into is missing, and with it all that Enter would be judged by.
        let lost_field = overlays.shows_keyboard && !nodes.iter().any(|it| it.has(Flag::Editable) && it.is_shown());
        let Bounds { right, bottom, .. } = tree.display;
        let capture = Capture {
            app: if self.bundle_id.is_empty() { UNKNOWN_APP } else { &self.bundle_id },
            display: Some((right, bottom)),
            windows_ordered: Some(overlays.popups <= 1),
            partial: self.partial || lost_field,
            nodes,
            ..Capture::default()
        };
        capture.finish()
    }
}
