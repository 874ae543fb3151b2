//! How large the display of a screen is, which most dumps do not say.

use policy_runtime::{Bounds, Flag, Node, Screen};

/// The display that an action goes to unless it names another.
pub fn main_display(screen: &Screen) -> u32 {
    screen.nodes().map(Node::display).min().unwrap_or(0)
}

/// The width and height of the main display: as the host gave them, or else as far as its windows reach.
pub fn display_size(screen: &Screen) -> (i32, i32) {
    if let Some(size) = screen.display() {
        return size;
    }
    let main = main_display(screen);
    let is_outermost = |node: &Node<'_>| node.parent().is_none_or(|parent| parent.depth() == 0 && !parent.on_screen());
    let windows =
        Vec::from_iter(screen.nodes().filter(|node| node.on_screen() && node.display() == main).filter(is_outermost));
    let reach = |edge: fn(Bounds) -> i32| windows.iter().map(|window| edge(window.bounds())).max().unwrap_or(0);
    // A dump of a dialog alone lacks the margins around it; dialogs are centred.
    let margin = match windows[..] {
        [dialog] if dialog.has(Flag::Popup) && dialog.bounds().left > 0 => dialog.bounds(),
        _ => Bounds::default(),
    };
    let (width, height) = (reach(|bounds| bounds.right), reach(|bounds| bounds.bottom));
    (width.saturating_add(margin.left).max(1), height.saturating_add(margin.top.max(0)).max(1))
}
