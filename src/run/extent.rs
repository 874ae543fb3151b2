//! How large the display of a screen is, which most dumps do not say.

use policy_runtime::{Bounds, Flag, Node, Screen};

/// The display that an action goes to unless it names another.
pub fn main_display(screen: &Screen) -> u32 {
    screen.nodes().map(Node::display).min().unwrap_or(0)
}

fn windows(screen: &Screen, display: u32) -> Vec<Node<'_>> {
    let is_outermost = |node: &Node<'_>| node.parent().is_none_or(|parent| parent.depth() == 0 && !parent.on_screen());
    screen.nodes().filter(|node| node.on_screen() && node.display() == display).filter(is_outermost).collect()
}

/// What a policy's `left` and `top` are shares of: the size that the host gave, or else as far as the windows reach.
pub fn measured_size(screen: &Screen, display: u32) -> (i32, i32) {
    screen.display().filter(|_| display == main_display(screen)).unwrap_or_else(|| {
        let edges = windows(screen, display).into_iter().map(Node::bounds);
        edges.fold((0, 0), |(right, bottom), bounds| (right.max(bounds.right), bottom.max(bounds.bottom)))
    })
}

/// The width and height of the main display, for a drawing.
pub fn display_size(screen: &Screen) -> (i32, i32) {
    if let Some(size) = screen.display() {
        return size;
    }
    let main = main_display(screen);
    // A dump of a dialog alone lacks the margins around it; dialogs are centred.
    let margin = match windows(screen, main)[..] {
        [dialog] if dialog.has(Flag::Popup) && dialog.bounds().left > 0 => dialog.bounds(),
        _ => Bounds::default(),
    };
    let (width, height) = measured_size(screen, main);
    (width.saturating_add(margin.left).max(1), height.saturating_add(margin.top.max(0)).max(1))
}
