//! Calls on an iPhone's screen that is known only from mobile-mcp's flat list, which leaves out kinds of elements.

use policy_runtime::{Event, Flag, Node, Screen};

use super::gestures::stays;
use crate::gate::Act;

/// The acts, and an unknown one if they may reach an element that the list has left out.
pub fn beyond(mut acts: Vec<Act>, screen: &Screen) -> Vec<Act> {
    // Deeper nodes were not listed: the reader adds them for the row that a text may stand in.
    let listed = || screen.nodes().filter(|node| node.on_screen() && node.depth() == 1);
    let is_known = |node: &Node<'_>| node.has(Flag::Clickable) || !node.label().is_empty() || !node.id().is_empty();
    // A layout or a web view is listed for its id, and says nothing of what lies in it.
    let may_hide = |node: &Node<'_>| node.has(Flag::Scrollable) || is_plain_view(*node) && is_large(*node, screen);
    let is_listed = |(x, y)| listed().any(|node| node.bounds().contains(x, y) && is_known(&node) && !may_hide(&node));
    let mut presses = acts.iter().filter_map(|act| match (act.event?, act.point()?, act.to) {
        (Event::Tap | Event::LongPress, point, _) => Some(point),
        (Event::Swipe, start, Some(end)) if stays(start, end) => Some(start),
        _ => None,
    });
    let types = acts.iter().any(|act| act.is(Event::Type) || act.is(Event::Submit));
    if !presses.all(is_listed) {
        acts.push(Act::unknown("a touch where the element list shows nothing; touch a listed element"));
    } else if types && !listed().any(|node| node.has(Flag::Editable)) {
        acts.push(Act::unknown("typing into a field that the element list does not show"));
    }
    acts
}

fn is_plain_view(node: Node<'_>) -> bool {
    !node.has(Flag::Clickable) && !node.class().ends_with("StaticText")
}

fn is_large(node: Node<'_>, screen: &Screen) -> bool {
    screen.display().is_none_or(|(width, height)| node.bounds().height() * 4 > width.max(height).into())
}
