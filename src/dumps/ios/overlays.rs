//! What lies over the page: alerts, sheets and the keyboard.
//!
//! iOS's own windows are no guide. Most fill the display, and several let every touch through.

use policy_runtime::Bounds;

use super::element::Role;
use super::keyboard;
use super::tree::{Tree, hull};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layer {
    Page,
    /// With its number, from 0.
    Popup(usize),
    Keyboard,
}

pub(super) struct Overlays {
    /// For each element.
    pub layers: Vec<Layer>,
    pub popups: usize,
    /// The tree marks no alert, but holds nothing else: iOS hides the page behind one from most tools.
    pub page_is_alert: bool,
    pub shows_keyboard: bool,
}

pub(super) fn find(tree: &Tree<'_>) -> Overlays {
    let (mut layers, mut popups) = (vec![Layer::Page; tree.elements.len()], 0);
    let marks_keyboard = tree.elements.iter().any(|element| element.role() == Role::Keyboard);
    for (index, element) in tree.elements.iter().enumerate() {
        let inside = index..tree.ends[index];
        match element.role() {
            _ if layers[index] == Layer::Keyboard => {}
            Role::Keyboard => layers[inside].fill(Layer::Keyboard),
            Role::Popup if layers[index] == Layer::Page && tree.is_shown(index) && tree.items_inside[index] > 0 => {
                layers[inside].fill(Layer::Popup(popups));
                popups += 1;
            }
            _ if marks_keyboard => {}
            _ => {
                for key in keyboard::keys_among(tree, index) {
                    layers[key..tree.ends[key]].fill(Layer::Keyboard);
                }
            }
        }
    }
    let items = |layer| {
        let layers = &layers;
        (0..layers.len()).filter(move |index| layers[*index] == layer && tree.is_item(*index) && tree.is_shown(*index))
    };
    let page = || items(Layer::Page).map(|index| &tree.elements[index]).filter(|item| !item.is_in_status_bar());
    let is_boxed = hull(page().map(|item| item.bounds())).is_some_and(|content| floats(content, tree.display));
    let page_is_alert = popups == 0 && is_boxed && page().count() > 1;
    let shows_keyboard = items(Layer::Keyboard).next().is_some();
    Overlays { layers, popups, page_is_alert, shows_keyboard }
}

/// Whether it keeps further from every edge than a page's margins and bars would.
fn floats(content: Bounds, display: Bounds) -> bool {
    let (across, down) = (display.right / 14, display.bottom / 6);
    content.left >= across
        && content.top >= down
        && content.right <= display.right - across
        && content.bottom <= display.bottom - down
}
