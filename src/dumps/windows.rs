//! What dumps leave unsaid about windows: which are popups, which is on top, and whose app it is.

use std::ops::Range;

use policy_runtime::{Bounds, Flag};

use super::fields::RawNode;

/// A window that starts lower than this share of the display is not merely clear of the status bar.
const STATUS_BAR_PERCENT: i64 = 6;
/// A system window no thicker than this share of its length is a bar.
const BAR_PERCENT: i64 = 20;
/// With more windows than this, their order is left open without comparing each pair.
const MAX_COMPARED: usize = 64;
pub(super) const SYSTEM_UI: &str = "com.android.systemui";

/// From bottom to top, as the window manager stacks them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    App,
    Popup,
    /// The notification shade, the lock screen or a decoration, which may or may not take touches.
    SystemOverlay,
    Keyboard,
    Bar,
}

struct Window {
    nodes: Range<usize>,
    bounds: Bounds,
    layer: Layer,
}

pub(super) struct Windows(Vec<Window>);

impl Windows {
    /// Splits the nodes into windows, and sets `popup` where the dump leaves it open.
    pub fn find(nodes: &mut [RawNode<'_>], display: Option<(i32, i32)>) -> Self {
        let lowest = || nodes.iter().filter(|node| node.depth == 0).map(|node| node.bounds.bottom).max();
        let height = display.map(|(_, height)| height).or_else(lowest).unwrap_or(0);
        let mut start = 0;
        let window = |nodes: &mut [RawNode<'_>]| {
            start += nodes.len();
            Window { nodes: start - nodes.len()..start, bounds: nodes[0].bounds, layer: classify(nodes, height) }
        };
        Self(nodes.chunk_by_mut(|_, next| next.depth > 0).map(window).collect())
    }

    /// Puts the windows in order from bottom to top. Says whether that settles every overlap.
    pub fn sort(&mut self) -> bool {
        self.0.sort_by_key(|window| window.layer);
        let settled = |lower: &Window, upper: &Window| {
            let (a, b) = (lower.bounds, upper.bounds);
            let overlap = a.left.max(b.left) < a.right.min(b.right) && a.top.max(b.top) < a.bottom.min(b.bottom);
            !overlap || upper.layer == Layer::Bar || lower.layer != upper.layer && upper.layer != Layer::SystemOverlay
        };
        self.0.len() <= MAX_COMPARED
            && self.0.iter().enumerate().all(|(index, upper)| self.0[..index].iter().all(|lower| settled(lower, upper)))
    }

    /// The package of the top window that belongs to an app, or else of any.
    pub fn app<'n>(&self, nodes: &'n [RawNode<'_>]) -> &'n str {
        let package = |window: &Window| {
            nodes[window.nodes.clone()].iter().map(|node| &*node.package).find(|name| !name.is_empty())
        };
        let of_apps = self.0.iter().rev().filter(|window| window.layer <= Layer::Popup);
        of_apps.chain(&self.0).find_map(package).unwrap_or_default()
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().map(|window| window.nodes.clone())
    }
}

fn classify(nodes: &mut [RawNode<'_>], display_height: i32) -> Layer {
    let (root, bounds) = (&nodes[0], nodes[0].bounds);
    let is_system = root.package == SYSTEM_UI;
    let (thickness, length) = (bounds.width().min(bounds.height()), bounds.width().max(bounds.height()));
    let at_edge = bounds.left <= 0 || bounds.top <= 0;
    if is_system && at_edge && thickness * 100 <= length * BAR_PERCENT {
        return Layer::Bar;
    }
    // A keyboard's own layout has a `parentPanel` too.
    if root.package.contains(".inputmethod") && bounds.top > 0
        || nodes.iter().any(|node| node.id == "android:id/inputArea")
    {
        return Layer::Keyboard;
    }
    let floats = bounds.left > 0 && bounds.top > 0
        || i64::from(bounds.top) * 100 > i64::from(display_height) * STATUS_BAR_PERCENT;
    let (has_panel, has_loose_part) = mark_panels(nodes);
    if floats && bounds.area() > 0 || has_loose_part {
        nodes[0].infer(Flag::Popup);
    }
    match has_panel || nodes[0].has(Flag::Popup) {
        true => Layer::Popup,
        false if is_system => Layer::SystemOverlay,
        false => Layer::App,
    }
}

/// Marks the dialogs and sheets inside a window. Says whether there is one, and whether a part of a dialog lies
/// outside any, as it does where a tool prunes the layouts.
fn mark_panels(nodes: &mut [RawNode<'_>]) -> (bool, bool) {
    let (mut has_panel, mut has_loose_part) = (false, false);
    let mut panel_depth = None;
    for node in nodes {
        panel_depth = panel_depth.filter(|depth| node.depth > *depth);
        if panel_depth.is_some() || !node.is_shown() {
            continue;
        }
        let (is_platform, name) = (node.id.starts_with("android:"), node.id_name());
        let is_panel = matches!(name, "parentPanel" | "design_bottom_sheet" | "grant_dialog" | "grant_singleton")
            || is_platform && name == "contentPanel";
        has_loose_part |= matches!(name, "alertTitle" | "permission_message") || is_platform && name == "button1";
        if is_panel {
            node.infer(Flag::Popup);
        }
        if node.has(Flag::Popup) {
            (has_panel, panel_depth) = (true, Some(node.depth));
        }
    }
    (has_panel, has_loose_part)
}
