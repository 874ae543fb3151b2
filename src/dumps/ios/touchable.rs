//! Where a tap may set off an element that is not known to be a control.
//!
//! "Delete photos" may be the title over an OK button, or a button itself. Taking it for either would weaken a verdict
//! if it were the other. So it stays a text, and gets a clickable twin.

use policy_runtime::Bounds;

use super::element::Role;
use super::overlays::{Layer, Overlays};
use super::tree::{Tree, hull, overlap};

/// In points. The blank space in a view no taller than this may belong to what the view shows.
const TALLEST_ROW: i64 = 120;
/// In points, as Apple's guidelines have it.
const LEAST_ROW: i32 = 44;
/// How many pairs of elements are compared. Past it a twin reaches further than it need, never less far.
const MOST_COMPARISONS: usize = 4_000_000;

/// For each element, the bounds of its twin if it has one.
pub(super) fn twins(tree: &Tree<'_>, overlays: &Overlays, in_control: &[bool]) -> Vec<Option<Bounds>> {
    let mut budget = MOST_COMPARISONS;
    let reaches = reaches(tree, &mut budget);
    let is_cover =
        |index: &usize| tree.is_shown(*index) && (tree.is_item(*index) || tree.elements[*index].takes_taps());
    let covers: Vec<usize> = (0..reaches.len()).filter(is_cover).collect();
    // WebDriverAgent also calls elements invisible that are in plain view, so it is believed only with a reason.
    let mut is_out_of_reach = |index: usize| {
        overlays.layers[index] == Layer::Page && overlays.popups > 0
            || spend(&mut budget, covers.len()) && covers.iter().any(|cover| lies_over(tree, *cover, index))
    };
    let twin = |index: usize| {
        let element = &tree.elements[index];
        let may_take_taps = match element.role() {
            _ if overlays.layers[index] == Layer::Keyboard => false,
            Role::Open => !in_control[index] && may_be_control(tree, index) && !is_alert_text(tree, overlays, index),
            _ => element.invisible && element.takes_taps() && (element.has_words() || !element.id().is_empty()),
        };
        let is_placed = overlap(element.bounds(), tree.display);
        (may_take_taps && is_placed && !(element.invisible && is_out_of_reach(index))).then_some(reaches[index])
    };
    (0..reaches.len()).map(twin).collect()
}

/// An element's holders, its parts and its backdrop do not cover it. A bar's buttons come before what scrolls under them.
fn lies_over(tree: &Tree<'_>, cover: usize, index: usize) -> bool {
    let (x, y) = tree.elements[index].bounds().center();
    let is_other_control = tree.ends[cover] <= index && tree.elements[cover].takes_taps();
    (cover >= tree.ends[index] || is_other_control) && tree.elements[cover].bounds().contains(x, y)
}

fn spend(budget: &mut usize, amount: usize) -> bool {
    budget.checked_sub(amount).map(|rest| *budget = rest).is_some()
}

fn may_be_control(tree: &Tree<'_>, index: usize) -> bool {
    let element = &tree.elements[index];
    let is_small = element.bounds().height() * 4 <= tree.display.height().max(tree.display.width());
    // An id alone must not make a canvas pass for something that has a name.
    let is_known_by_id = is_small && !element.id().is_empty() && !element.is_scroll_bar();
    match tree.items_inside[index] {
        0 => element.has_words() || is_known_by_id,
        1 if is_known_by_id => true,
        _ => is_small && element.has_words() && !repeats_contents(tree, index),
    }
}

/// React Native labels each layout with all the labels inside it.
fn repeats_contents(tree: &Tree<'_>, index: usize) -> bool {
    let (mut rest, mut inner) = (&*tree.elements[index].label, index + 1);
    while inner < tree.ends[index] {
        let label = &*tree.elements[inner].label;
        let Some(after) = rest.strip_prefix(label) else { return false };
        (rest, inner) = (after.trim_start(), if label.is_empty() { inner + 1 } else { tree.ends[inner] });
    }
    rest.is_empty()
}

/// An alert's title and message take no taps, and policies count its buttons.
fn is_alert_text(tree: &Tree<'_>, overlays: &Overlays, index: usize) -> bool {
    let element = &tree.elements[index];
    let lineage = || std::iter::successors(Some(index), |at| (*at > 0).then(|| tree.parents[*at]));
    match overlays.layers[index] {
        Layer::Popup(_) => element.kind == "StaticText" && lineage().any(|at| tree.elements[at].kind == "Alert"),
        _ if !overlays.page_is_alert => false,
        _ => element.label.ends_with(['?', '.', '？', '。', '؟']) || is_named_after_title(tree, index),
    }
}

/// An alert's frame has its title for a label.
fn is_named_after_title(tree: &Tree<'_>, index: usize) -> bool {
    let mut labels = tree.elements[index + 1..tree.ends[index]].iter().map(|inner| &inner.label);
    tree.items_inside[index] > 1 && labels.find(|label| !label.is_empty()) == Some(&tree.elements[index].label)
}

/// Each element's bounds, grown over the blank space of its row as far as its neighbours.
fn reaches(tree: &Tree<'_>, budget: &mut usize) -> Vec<Bounds> {
    let mut reaches: Vec<Bounds> = tree.elements.iter().map(|element| element.bounds()).collect();
    for parent in 0..reaches.len() {
        let row = Some(reaches[parent]).filter(|row| parent > 0 && row.area() > 0 && row.height() <= TALLEST_ROW);
        if row.is_none() && !tree.is_flat {
            continue;
        }
        let matters = |child: &usize| tree.is_item(*child) || tree.items_inside[*child] > 0;
        let children: Vec<usize> = tree.children(parent).filter(matters).collect();
        for child in &children {
            let own = tree.elements[*child].bounds();
            let whole = hull([own, row.unwrap_or_else(|| line_through(own, tree.display))]).unwrap_or(own);
            let neighbours = if spend(budget, children.len()) { &children[..] } else { &[] };
            let neighbours = neighbours.iter().map(|other| tree.elements[*other].bounds());
            reaches[*child] = neighbours.fold(whole, |reach, other| short_of(reach, own, other));
        }
    }
    reaches
}

/// The row that a list has left out.
fn line_through(text: Bounds, display: Bounds) -> Bounds {
    let top = text.center().1.saturating_sub(LEAST_ROW / 2);
    Bounds::new(display.left, top, display.right, top.saturating_add(LEAST_ROW))
}

/// Frames were rounded outwards, so neighbours may share a point.
fn short_of(mut reach: Bounds, own: Bounds, other: Bounds) -> Bounds {
    let is_before = |end: i32, start: i32| end.saturating_sub(1) <= start;
    match other {
        _ if !overlap(reach, other) => {}
        _ if is_before(other.right, own.left) => reach.left = other.right.min(own.left),
        _ if is_before(own.right, other.left) => reach.right = other.left.max(own.right),
        _ if is_before(other.bottom, own.top) => reach.top = other.bottom.min(own.top),
        _ if is_before(own.bottom, other.top) => reach.bottom = other.top.max(own.bottom),
        _ => {}
    }
    reach
}
