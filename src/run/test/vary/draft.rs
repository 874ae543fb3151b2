//! A copy of a screen that can be edited, and what becomes of an action on it.

use std::iter::successors;

use policy_runtime::{Action, Bounds, Event, Flag, Node, NodeSpec, Place, Screen};

use super::axis::Axis;
use crate::run::extent;

pub struct Draft<'a> {
    original: &'a Screen,
    /// The width and height of the main display.
    pub size: (i32, i32),
    /// In document order.
    pub nodes: Vec<DraftNode<'a>>,
    /// Applied to every text that the user did not type.
    pub reword: fn(&str) -> String,
    axes: [Axis; 2],
}

#[derive(Clone, Copy)]
pub struct DraftNode<'a> {
    pub depth: usize,
    pub spec: NodeSpec<'a>,
    /// Absent for a node that a change added.
    pub original: Option<Node<'a>>,
}

/// A changed screen.
pub struct Varied {
    pub screen: Screen,
    original: Screen,
    /// The new number of each node of the original.
    numbers: Vec<usize>,
    axes: [Axis; 2],
}

impl<'a> Draft<'a> {
    pub fn of(original: &'a Screen) -> Self {
        let nodes =
            original.nodes().map(|node| DraftNode { depth: node.depth(), spec: node.spec(), original: Some(node) });
        let size = extent::display_size(original);
        Self { original, size, nodes: nodes.collect(), reword: str::to_owned, axes: Default::default() }
    }

    pub fn app(&self) -> &'a str {
        self.original.app()
    }

    pub fn main_display(&self) -> u32 {
        extent::main_display(self.original)
    }

    /// Moves all that is on the main display. A window that filled the display fills the new one.
    pub fn lay_out(&mut self, size: (i32, i32), axes: [Axis; 2]) {
        let (main, whole) = (self.main_display(), Bounds::new(0, 0, self.size.0, self.size.1));
        for node in self.nodes.iter_mut().filter(|node| node.spec.display == main) {
            let is_backdrop = node.depth == 0 && node.spec.bounds == whole;
            node.spec.bounds =
                if is_backdrop { Bounds::new(0, 0, size.0, size.1) } else { moved(node.spec.bounds, &axes) };
        }
        (self.size, self.axes) = (size, axes);
    }

    /// Puts the one window of `template` on top, stretched to fill `place`.
    pub fn add_window(&mut self, template: &'a Screen, place: Bounds, display: u32) {
        let own = template.node(0).map(Node::bounds).unwrap_or_default();
        let across = Axis::stretched(own.left..own.right, place.left..place.right);
        let axes = [across, Axis::stretched(own.top..own.bottom, place.top..place.bottom)];
        for node in template.nodes() {
            let mut spec = node.spec();
            (spec.bounds, spec.display) = (moved(spec.bounds, &axes), display);
            // A dump would not say what kind of window it is.
            spec.infer_popup = true;
            spec.set(Flag::Popup, false);
            spec.set(Flag::Keyboard, false);
            self.nodes.push(DraftNode { depth: node.depth(), spec, original: None });
        }
    }

    /// Absent if the change took the screen past a limit.
    pub fn finish(self) -> Option<Varied> {
        // What the runtime can work out for the original, it must also work out after the change, as it would from a dump.
        let inferred = Draft::of(self.original).build(true, true);
        let is_popup = |node: Node<'_>| node.has(Flag::Popup);
        let infers_popups = inferred.nodes().map(is_popup).eq(self.original.nodes().map(is_popup));
        let screen = self.build(inferred.app() == self.original.app(), infers_popups);

        let kept = self.nodes.iter().enumerate().filter(|(_, node)| node.original.is_some());
        let numbers = kept.map(|(number, _)| number).collect();
        screen.exceeded().is_none().then(|| Varied {
            screen,
            original: self.original.clone(),
            numbers,
            axes: self.axes,
        })
    }

    fn build(&self, infers_app: bool, infers_popups: bool) -> Screen {
        let mut builder = Screen::builder(if infers_app { "" } else { self.original.app() });
        builder.activity(self.original.activity());
        if self.original.display().is_some() {
            builder.display(self.size.0, self.size.1);
        }
        if !self.original.windows_ordered() {
            builder.windows_unordered();
        }
        if self.original.is_partial() {
            builder.partial();
        }
        let mut open = 0;
        for node in &self.nodes {
            (node.depth..open).for_each(|_| builder.close());
            let mut spec = node.spec;
            let [text, description, hint] = [spec.text, spec.description, spec.hint].map(self.reword);
            (spec.description, spec.hint) = (&description, &hint);
            if !spec.has(Flag::Editable) {
                spec.text = &text;
            }
            if infers_popups {
                spec.infer_popup = true;
                spec.set(Flag::Popup, false);
            }
            builder.open(&spec);
            open = node.depth + 1;
        }
        builder.finish()
    }
}

/// What was a pixel wide or high stays so.
fn moved(bounds: Bounds, [across, down]: &[Axis; 2]) -> Bounds {
    let (left, top) = (across.moved(bounds.left), down.moved(bounds.top));
    let right = across.moved(bounds.right).max(left.saturating_add((bounds.width() > 0).into()));
    let bottom = down.moved(bounds.bottom).max(top.saturating_add((bounds.height() > 0).into()));
    Bounds::new(left, top, right, bottom)
}

impl Varied {
    /// The same action, aimed at the same thing on the changed screen.
    pub fn aim(&self, action: Action) -> Action {
        let place = match (touch(&self.original, &action), action.place()) {
            (Some((x, y)), _) => Place::Point(self.axes[0].moved(x), self.axes[1].moved(y)),
            (None, Place::Node(node)) => Place::Node(self.numbers.get(node).copied().unwrap_or(usize::MAX)),
            (None, place) => place,
        };
        action.at(place)
    }
}

/// Where a finger would go. An agent touches a point, so a touch on a node counts as one on its middle, unless
/// something else could take it there.
pub fn touch(screen: &Screen, action: &Action) -> Option<(i32, i32)> {
    let node = match (action.place(), action.event()) {
        (Place::Point(x, y), _) => return Some((x, y)),
        (Place::Node(node), Some(Event::Tap | Event::LongPress | Event::Swipe)) => screen.node(node)?,
        _ => return None,
    };
    let (x, y) = node.bounds().center();
    let lineage = Vec::from_iter(successors(Some(node), |node| node.parent()).map(Node::index));
    let is_rival = |other: Node<'_>| {
        let is_control = [Flag::Clickable, Flag::LongClickable, Flag::Editable].iter().any(|flag| other.has(*flag));
        let is_higher_window = other.depth() == 0 && other.index() > node.index();
        (is_control || is_higher_window) && !lineage.contains(&other.index())
    };
    let is_covered = screen.nodes().any(|other| other.on_screen() && other.bounds().contains(x, y) && is_rival(other));
    let (width, height) = extent::display_size(screen);
    let is_on_main = node.display() == extent::main_display(screen) && Bounds::new(0, 0, width, height).contains(x, y);
    (is_on_main && !is_covered).then_some((x, y))
}
