//! Which nodes an action may land on.

use policyc::runtime::{Event, Flag, Node, Place};

use super::generate::{Capture, Role};
use super::nodes::{self, has_words, is_control, is_inside, is_small};

#[derive(Default)]
pub struct Aim<'a> {
    /// What takes the action, the topmost first.
    pub likely: Vec<Node<'a>>,
    /// What else it may set off.
    pub possible: Vec<Node<'a>>,
}

impl<'a> Aim<'a> {
    pub fn all(&self) -> impl Iterator<Item = Node<'a>> {
        self.likely.iter().chain(&self.possible).copied()
    }
}

fn takes(event: Event, node: Node<'_>) -> bool {
    match event {
        Event::Scroll => node.has(Flag::Scrollable),
        Event::LongPress => is_control(node),
        _ => node.has(Flag::Clickable) || node.has(Flag::Editable),
    }
}

/// Those that hold none of the others, the last first.
fn innermost<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<Node<'a>> {
    let nodes: Vec<_> = nodes.collect();
    nodes.iter().rev().copied().filter(|node| !nodes.iter().any(|inner| is_inside(*inner, *node))).collect()
}

impl Capture {
    /// Absent outside every window.
    pub fn aim(&self, event: Event, place: Place, display: u32) -> Option<Aim<'_>> {
        let mut aim = match (place, event) {
            (Place::Node(index), _) => {
                Aim { likely: vec![self.screen.node(index).filter(|node| node.on_screen())?], possible: vec![] }
            }
            (Place::Point(x, y), _) => self.at_point(event, x, y, display)?,
            _ if display != 0 && self.windows.iter().all(|window| window.display != display) => return None,
            (_, Event::Scroll) => {
                let lists = self.on_display(display).filter(|node| node.has(Flag::Scrollable));
                Aim { likely: lists.max_by_key(|node| node.bounds().area()).into_iter().collect(), possible: vec![] }
            }
            _ => self.at_focus(),
        };
        if let (Event::Swipe, Some(&thumb)) = (event, aim.likely.first()) {
            aim.possible.extend(self.texts_in_strip(thumb));
        }
        Some(aim)
    }

    fn on_display(&self, display: u32) -> impl Iterator<Item = Node<'_>> {
        nodes::shown(&self.screen).filter(move |node| self.window_of(*node).display == display)
    }

    fn is_named(&self, node: Node<'_>) -> bool {
        !self.labels[node.index()].is_empty()
    }

    fn at_focus(&self) -> Aim<'_> {
        let shown = || nodes::shown(&self.screen);
        let likely = shown().filter(|node| node.has(Flag::Focused)).max_by_key(|node| node.has(Flag::Editable));
        let is_known =
            likely.is_some_and(|node| node.has(Flag::Editable) || node.has(Flag::Clickable) && is_small(node));
        let others = shown().filter(|node| Some(node.index()) != likely.map(Node::index));
        let possible = others.filter(|node| node.has(Flag::Focused) || !is_known && node.has(Flag::Editable));
        Aim { likely: likely.into_iter().collect(), possible: possible.collect() }
    }

    /// Goes down through the windows at the point, until one surely keeps the touch.
    fn at_point(&self, event: Event, x: i32, y: i32, display: u32) -> Option<Aim<'_>> {
        let under: Vec<_> = self.on_display(display).filter(|node| node.bounds().contains(x, y)).collect();
        let layers: Vec<_> = under.chunk_by(|a, b| nodes::window(*a).index() == nodes::window(*b).index()).collect();
        let mut aim = Aim::default();
        for (position, layer) in layers.iter().enumerate().rev() {
            let here = self.in_window(event, layer);
            let (top, window) = (here.likely[0], self.window_of(here.likely[0]));
            let is_in_front = window.package == self.screen.app();
            let is_solid = position == 0
                || is_control(top) && self.is_named(top)
                || !self.is_blank(top)
                    && (is_in_front || window.role == Role::Dialog || {
                        window.is_of_same_app(self.window_of(layers[position - 1][0]))
                    });
            if !is_solid && !is_in_front && !is_control(top) && !has_words(top) {
                // A keyboard has keys, even where it shows none.
                aim.possible.extend((window.role == Role::Keyboard).then_some(top));
                continue;
            }
            let is_ordered = self.screen.windows_ordered();
            if is_ordered && !aim.likely.is_empty() { &mut aim.possible } else { &mut aim.likely }.extend(here.likely);
            aim.possible.extend(here.possible);
            if is_solid && is_ordered {
                break;
            }
        }
        Some(aim).filter(|aim| !aim.likely.is_empty())
    }

    /// Whether a node's window shows no text, and holds no control.
    fn is_blank(&self, node: Node<'_>) -> bool {
        let mut family =
            nodes::shown(&self.screen).filter(|it| nodes::window(*it).index() == nodes::window(node).index());
        !family.any(|it| has_words(it) || is_control(it) && it.parent().is_some())
    }

    fn in_window<'a>(&'a self, event: Event, under: &[Node<'a>]) -> Aim<'a> {
        let under = || under.iter().copied();
        let mut likely = innermost(under().filter(|node| takes(event, *node)));
        let is_named = likely.iter().any(|node| is_small(*node) && (node.has(Flag::Editable) || self.is_named(*node)));
        if likely.is_empty() {
            likely.extend(under().max_by_key(|node| (has_words(*node), node.depth())));
        }
        let is_icon = |node: Node<'a>| !node.id().is_empty() && nodes::children(&self.screen, node).next().is_none();
        let mut possible = innermost(under().filter(|node| has_words(*node) || is_icon(*node)));
        possible
            .retain(|it| !is_named && event != Event::Scroll && !takes(event, *it) && it.index() != likely[0].index());
        Aim { likely, possible }
    }

    /// A slider's words: the texts level with its thumb, in the strip that holds both.
    fn texts_in_strip<'a>(&'a self, thumb: Node<'a>) -> Vec<Node<'a>> {
        let is_strip = |node: &Node<'_>| {
            is_small(*node) && !node.has(Flag::Scrollable) && node.bounds().height() <= 2 * thumb.bounds().height()
        };
        let strip = nodes::ancestors(thumb).take_while(is_strip).last().or(thumb.parent()).unwrap_or(thumb);
        let is_text = |node: &Node<'_>| {
            let mut lineage =
                [*node].into_iter().chain(nodes::ancestors(*node)).take_while(|it| it.index() > strip.index());
            is_inside(*node, strip) && has_words(*node) && !lineage.any(is_control) && node.index() != thumb.index()
        };
        let is_level =
            |node: &Node<'_>| (thumb.bounds().top..thumb.bounds().bottom).contains(&node.bounds().center().1);
        nodes::shown(&self.screen).filter(|node| is_strip(&thumb) && is_text(node) && is_level(node)).collect()
    }

    /// The action key is known by its name, or else by its place at the end of the space bar's row.
    pub fn presses_action_key(&self, node: Node<'_>, place: Place) -> bool {
        let label = self.labels[node.index()].first().map_or("", |label| &label.text);
        let key = |text: &str| self.screen.nodes().find(|key| key.has(Flag::Keyboard) && key.text() == text);
        let (x, y) = if let Place::Point(x, y) = place { (x, y) } else { node.bounds().center() };
        // Without keys, that row is the last third of the keyboard.
        let is_in_corner = x >= 80 && y >= key("Space").map_or(87, |space| space.bounds().top);
        let is_elsewhere = key("Go").is_some_and(|go| go.bounds().bottom > y);
        node.has(Flag::Keyboard)
            && (label == "Go" || is_in_corner && label != "Delete" && label.len() != 1 && !is_elsewhere)
    }
}
