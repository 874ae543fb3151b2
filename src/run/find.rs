//! Finding a control by what a person calls it.

use std::iter::successors;

use policy_runtime::{Action, Event, Flag, Node, Place, Screen};

use super::extent;
use super::text::{printable, shorten};
use crate::matching::fold;

/// Where an action aimed at `label` lands: the node with that text, description, hint or id, or its nearest
/// ancestor that takes such an action. An exact match beats a folded one, the main display another, and a higher
/// window a lower.
pub fn by_label(screen: Option<&Screen>, label: &str, action: &Action) -> Result<Place, String> {
    let screen = screen.ok_or_else(|| format!("there is no screen on which to find “{}”", printable(label)))?;
    let wanted: &[Flag] = match action.event() {
        Some(Event::Type | Event::Submit) => &[Flag::Editable],
        Some(Event::Scroll) => &[Flag::Scrollable],
        Some(Event::LongPress) => &[Flag::Clickable, Flag::LongClickable],
        _ => &[Flag::Clickable],
    };
    let main = extent::main_display(screen);
    let folded = fold(label);
    let exactly = |node: Node<'_>| {
        names(node).any(|name| name.trim() == label.trim()) || node.id().rsplit(":id/").next() == Some(label)
    };
    let loosely = |node: Node<'_>| names(node).any(|name| fold(name) == folded);

    let best = |fits: &dyn Fn(Node<'_>) -> bool| {
        let is_in_reach = |node: Node<'_>| node.on_screen() && action.display().is_none_or(|id| id == node.display());
        let candidates = screen.nodes().filter(|node| is_in_reach(*node) && fits(*node)).map(|node| {
            let lineage = || successors(Some(node), |node| node.parent());
            let taker = lineage().find(|node| wanted.iter().any(|flag| node.has(*flag)));
            let window = lineage().last().map(Node::index);
            ((node.display() == main, taker.is_some(), window), taker.unwrap_or(node).index())
        });
        // Reversed, as the last of equals wins and the first on the screen should.
        candidates.rev().max_by_key(|(rank, _)| *rank).map(|(_, node)| Place::Node(node))
    };
    let found = if label.is_empty() { None } else { best(&exactly).or_else(|| best(&loosely)) };
    found.ok_or_else(|| format!("nothing on the screen is called “{}”{}", printable(label), suggest(screen, label)))
}

fn names(node: Node<'_>) -> impl Iterator<Item = &str> {
    let text = if node.has(Flag::Editable) { "" } else { node.text() };
    [text, node.description(), node.hint()].into_iter().filter(|name| !name.is_empty())
}

fn suggest(screen: &Screen, label: &str) -> String {
    // Names with digits may be secrets, and are seldom what was meant.
    let names = screen.nodes().filter(|node| node.on_screen()).flat_map(names);
    let names = names.filter(|name| !name.contains(char::is_numeric)).map(shorten);
    let scored = names.map(|name| (strsim::jaro_winkler(&name.to_lowercase(), &label.to_lowercase()), name));
    match scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, name)) => format!("; did you mean “{}”?", printable(&name)),
        None => String::new(),
    }
}
