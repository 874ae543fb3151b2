//! Says what each window is, which is on top and which is in front. Hosts and dump readers only report what they see.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Bounds, NO_NODE, NodeRecord, Tree, platform};
use crate::Flag;

/// A window that starts further in than this share of the display's long side is not merely clear of the system's bars.
const INSET_PERCENT: i64 = 6;
/// A strip no thicker than this share of its length is a bar.
const BAR_PERCENT: i64 = 20;
/// A dialog is at least this share of the display's short side wide. A floating video or bubble is not.
const DIALOG_PERCENT: i64 = 60;
/// A window spans the display if it has this share of its width or height.
const SPAN_PERCENT: i64 = 85;
/// Only this many windows are compared with each other. With more, their order is left open.
const MOST_COMPARED: usize = 64;

/// From bottom to top, as the window manager stacks them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    /// An activity, or its half of a split screen.
    #[default]
    App,
    Popup,
    /// Another app's picture in picture, bubble or empty overlay.
    Floating,
    /// The notification shade, the lock screen or a decoration, which may or may not take touches.
    SystemOverlay,
    Keyboard,
    /// The status bar, the navigation bar or a taskbar.
    Bar,
}

#[derive(Clone, Default)]
pub(crate) struct Window {
    pub nodes: Range<usize>,
    pub bounds: Bounds,
    pub package: u32,
    pub display: u32,
    /// The whole of that display.
    pub display_bounds: Bounds,
    pub layer: Layer,
    /// It shows no text and no control below its root.
    pub is_blank: bool,
}

impl Window {
    fn spans_width(&self) -> bool {
        self.bounds.width() * 100 >= self.display_bounds.width() * SPAN_PERCENT
    }

    fn spans_display(&self) -> bool {
        self.spans_width() || self.bounds.height() * 100 >= self.display_bounds.height() * SPAN_PERCENT
    }

    fn is_inset(&self, edge: i32) -> bool {
        i64::from(edge) * 100 > self.display_bounds.long_side() * INSET_PERCENT
    }

    fn floats(&self) -> bool {
        let Bounds { left, top, .. } = self.bounds;
        // On a turned phone the camera's cutout moves every window in from the left.
        let is_turned = self.display_bounds.width() > self.display_bounds.height();
        let clears_left = if is_turned { self.is_inset(left) } else { left > 0 };
        self.bounds.area() > 0 && (clears_left && top > 0 || self.is_inset(top))
    }

    fn is_strip_at_edge(&self) -> bool {
        let bounds = self.bounds;
        bounds.short_side() * 100 <= bounds.long_side() * BAR_PERCENT && (bounds.left <= 0 || bounds.top <= 0)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.display == other.display && self.bounds.overlaps(other.bounds)
    }

    /// Where its content starts: at its own top if it is the lower part of a split screen, else at the display's.
    pub fn origin(&self) -> i32 {
        if self.layer == Layer::App && self.is_inset(self.bounds.top) { self.bounds.top } else { 0 }
    }
}

/// Fills `tree.windows`, and sets `keyboard` and, where the host left it open, `popup`.
pub(super) fn find(tree: &mut Tree) {
    list(tree);
    measure_displays(tree);
    // Keyboards come first, since one beside a dialog must not be taken for another app.
    for step in [find_keyboard, classify] {
        for index in 0..tree.windows.len() {
            let window = tree.windows.get(index).filter(|window| window.layer != Layer::Keyboard).cloned();
            if let (Some(layer), Some(window)) = (window.map(|it| step(tree, &it)), tree.windows.get_mut(index)) {
                window.layer = layer;
            }
        }
    }
}

fn list(tree: &mut Tree) {
    let mut start = 0;
    while let Some(root) = tree.nodes.get(start) {
        let nodes = start..usize::from(root.end);
        let records = tree.nodes.get(nodes.clone()).unwrap_or_default();
        let mut packages = records.iter().map(|node| node.package);
        let has_content = |node: &NodeRecord| node.is_labelled() || node.is_control() && node.parent != NO_NODE;
        start = nodes.end;
        tree.windows.push(Window {
            bounds: root.bounds,
            package: packages.find(|package| !tree.name(*package).is_empty()).unwrap_or(0),
            display: root.display,
            is_blank: !records.iter().any(|node| node.on_screen && has_content(node)),
            nodes,
            ..Window::default()
        });
    }
}

/// The main display has the lowest id, and the size that the host gave. Any other reaches as far as its windows do.
fn measure_displays(tree: &mut Tree) {
    const ENDLESS: Bounds = Bounds::new(0, 0, i32::MAX, i32::MAX);
    let extent = |windows: &[Window], display: u32| {
        let edges = windows.iter().filter(|window| window.display == display).map(|window| window.bounds);
        let (right, bottom) = edges.fold((0, 0), |(x, y), bounds| (x.max(bounds.right), y.max(bounds.bottom)));
        // Windows without bounds say nothing about the display.
        if right > 0 && bottom > 0 { Bounds::new(0, 0, right, bottom) } else { ENDLESS }
    };
    tree.main_display = tree.windows.iter().map(|window| window.display).min().unwrap_or(0);
    if !tree.display_known {
        tree.display = extent(&tree.windows, tree.main_display);
    }
    for index in 0..tree.windows.len() {
        let bounds = match tree.windows.get(index) {
            Some(window) if window.display == tree.main_display => tree.display,
            Some(window) => extent(compared(&tree.windows), window.display).joined(window.bounds),
            None => break,
        };
        if let Some(window) = tree.windows.get_mut(index) {
            window.display_bounds = bounds;
        }
    }
}

fn compared(windows: &[Window]) -> &[Window] {
    windows.get(..MOST_COMPARED).unwrap_or(windows)
}

/// How a window lies among those of the apps on its display.
#[derive(Default)]
struct Company {
    has_other_app: bool,
    lies_on_other_app: bool,
    lies_on_own_app: bool,
}

fn company(tree: &Tree, window: &Window) -> Company {
    let mut company = Company::default();
    for other in compared(&tree.windows).iter().filter(|other| other.display == window.display) {
        let package = tree.name(other.package);
        let is_beneath = other.bounds.area() > window.bounds.area() && other.overlaps(window);
        if package == tree.name(window.package) {
            company.lies_on_own_app |= is_beneath;
        } else if package != platform::SYSTEM_UI && other.layer != Layer::Keyboard && !other.is_strip_at_edge() {
            company.has_other_app = true;
            company.lies_on_other_app |= is_beneath;
        }
    }
    company
}

fn classify(tree: &mut Tree, window: &Window) -> Layer {
    let is_system = tree.name(window.package) == platform::SYSTEM_UI;
    let Company { has_other_app, lies_on_other_app, lies_on_own_app } = company(tree, window);
    let is_popup = |tree: &Tree| tree.nodes.get(window.nodes.start).is_some_and(|root| root.has(Flag::Popup));
    if window.is_strip_at_edge() && (is_system || has_other_app && window.spans_display() && !is_popup(tree)) {
        return Layer::Bar;
    }
    let (has_panel, has_loose_part) = mark_panels(tree, window.nodes.clone());
    let is_small = window.bounds.width() * 100 < window.display_bounds.short_side() * DIALOG_PERCENT;
    let is_tile = has_other_app && !is_system && !lies_on_other_app && !lies_on_own_app && window.spans_display();
    let hovers = !has_panel && !has_loose_part && lies_on_other_app && (is_small || window.is_blank);
    let is_open = tree.nodes.get(window.nodes.start).is_some_and(|root| root.infer_popup);
    if is_open && (has_loose_part || window.floats() && !is_tile && !hovers) {
        tree.mark(window.nodes.clone(), Flag::Popup);
    }
    match has_panel || is_popup(tree) {
        true => Layer::Popup,
        false if is_system => Layer::SystemOverlay,
        false if hovers => Layer::Floating,
        false => Layer::App,
    }
}

fn find_keyboard(tree: &mut Tree, window: &Window) -> Layer {
    if !is_keyboard(tree, window, company(tree, window).has_other_app) {
        return window.layer;
    }
    tree.mark(window.nodes.clone(), Flag::Keyboard);
    Layer::Keyboard
}

fn is_keyboard(tree: &Tree, window: &Window, has_other_app: bool) -> bool {
    let nodes = tree.nodes.get(window.nodes.clone()).unwrap_or_default();
    let has_id = |test: fn(&str) -> bool| nodes.iter().any(|node| test(tree.str(node.id)));
    let package = tree.name(window.package);
    // A keyboard's package also has settings pages and dialogs.
    let is_docked =
        window.bounds.top > 0 && window.spans_width() && (has_other_app || package.contains(".inputmethod"));
    nodes.first().is_some_and(|root| root.has(Flag::Keyboard))
        || (window.bounds.top > 0 || tree.windows.len() > 1) && has_id(platform::is_input_area)
        || is_docked && platform::is_keyboard_package(package) && !has_id(platform::is_dialog_part)
}

/// Marks the dialogs and sheets inside a window. Says whether there is one, and whether a part of a dialog lies
/// outside any.
fn mark_panels(tree: &mut Tree, nodes: Range<usize>) -> (bool, bool) {
    let (mut has_panel, mut has_loose_part) = (false, false);
    let mut index = nodes.start;
    while let Some(node) = tree.nodes.get(index).filter(|_| index < nodes.end) {
        let id = (node.on_screen && node.infer_popup && !node.id.is_empty()).then(|| tree.str(node.id));
        has_loose_part |= id.is_some_and(platform::is_dialog_part);
        if node.on_screen && node.has(Flag::Popup) || id.is_some_and(platform::is_panel) {
            let end = usize::from(node.end);
            tree.mark(index..end, Flag::Popup);
            (has_panel, index) = (true, end);
        } else {
            index += 1;
        }
    }
    (has_panel, has_loose_part)
}

/// Puts the windows, and their nodes, in order from bottom to top, and notes whether that settles every overlap.
pub(super) fn sort(tree: &mut Tree) {
    use Layer::{App, Bar, Floating, Keyboard, Popup, SystemOverlay};
    if !tree.windows.is_sorted_by_key(|window| window.layer) {
        let (nodes, windows) = (core::mem::take(&mut tree.nodes), core::mem::take(&mut tree.windows));
        for layer in [App, Popup, Floating, SystemOverlay, Keyboard, Bar] {
            for window in windows.iter().filter(|window| window.layer == layer) {
                let start = tree.nodes.len();
                append_moved(&mut tree.nodes, &nodes, window.nodes.clone());
                tree.windows.push(Window { nodes: start..tree.nodes.len(), ..window.clone() });
            }
        }
    }
    let is_settled = |lower: &Window, upper: &Window| {
        !lower.overlaps(upper) || upper.layer == Bar || lower.layer != upper.layer && upper.layer != SystemOverlay
    };
    let windows = &tree.windows;
    tree.windows_ordered = windows.len() <= MOST_COMPARED
        && (0..).zip(windows).all(|(index, upper)| windows.iter().take(index).all(|lower| is_settled(lower, upper)));
}

fn append_moved(to: &mut Vec<NodeRecord>, from: &[NodeRecord], window: Range<usize>) {
    let (old_start, new_start) = (window.start as u16, to.len() as u16);
    let moved = |node: u16| if node == NO_NODE { node } else { node.wrapping_sub(old_start).wrapping_add(new_start) };
    let nodes = from.get(window).unwrap_or_default().iter();
    to.extend(nodes.map(|node| NodeRecord { parent: moved(node.parent), end: moved(node.end), ..*node }));
}

/// The package in the foreground, for a host that does not say: that of the top activity or dialog on the main display.
pub(super) fn foreground(tree: &Tree) -> Option<u32> {
    let named = tree.windows.iter().filter(|window| !tree.name(window.package).is_empty());
    let in_front = named.clone().filter(|window| window.layer <= Layer::Popup).max_by_key(|window| {
        let nodes = tree.nodes.get(window.nodes.clone()).unwrap_or_default();
        let has_focus = window.layer == Layer::App && nodes.iter().any(|node| node.has(Flag::Focused));
        (window.display == tree.main_display, !window.is_blank, window.layer, has_focus)
    });
    in_front.or(named.clone().next()).map(|window| window.package)
}
