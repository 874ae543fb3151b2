//! Which nodes an action may land on.

use tinyvec::{ArrayVec, TinyVec};

use super::windows::Layer;
use super::{Node, NodeRecord, Tree};
use crate::{Event, Flag, Place};

pub type Candidates = TinyVec<[u16; 24]>;

/// In a build for size, `default` fills the array one item at a time.
pub const NO_CANDIDATES: Candidates = TinyVec::Inline(ArrayVec::from_array_empty([0; 24]));

pub struct Aim {
    /// What takes the action as far as the tree tells, the most likely first.
    pub likely: Candidates,
    /// What the action may set off all the same. These count where they give a stronger verdict.
    pub possible: Candidates,
    /// How many nodes lie at the point.
    pub nodes_seen: usize,
}

impl Default for Aim {
    fn default() -> Self {
        Self { likely: NO_CANDIDATES, possible: NO_CANDIDATES, nodes_seen: 0 }
    }
}

fn takes(event: Event, node: &NodeRecord) -> bool {
    match event {
        Event::Scroll => node.has(Flag::Scrollable),
        Event::LongPress => node.is_control(),
        _ => node.has(Flag::Clickable) || node.has(Flag::Editable),
    }
}

impl Node<'_> {
    /// A control of this kind keeps a touch from the texts and icons under the finger.
    fn is_named_control(self) -> bool {
        if self.has(Flag::Clickable) && !self.has(Flag::Editable) {
            return self.record.is_named_button;
        }
        self.is_small() && (self.has(Flag::Editable) || !self.label().is_empty())
    }

    /// False for most nodes that are no control and that no tap can land on: wrappers, and the parts of a named control.
    pub(crate) fn may_take_taps(self) -> bool {
        let encloses_it =
            |other: &Node<'_>| other.on_screen() && self.bounds().clipped(other.bounds()) == self.bounds();
        let is_wrapper = !self.record.is_labelled() && self.children().next().filter(encloses_it).is_some();
        let mut nearby = core::iter::successors(self.parent(), |node| node.parent()).take(2);
        let control = nearby.find(|node| takes(Event::Tap, node.record)).filter(encloses_it);
        !is_wrapper && !control.is_some_and(Node::is_named_control)
    }
}

impl Tree {
    /// Absent if the place is in no window. Empty if the action has no target.
    pub fn aim(&self, event: Event, place: Place, display: Option<u32>) -> Option<Aim> {
        let display = display.unwrap_or(self.main_display);
        let mut aim = Aim::default();
        match (place, event) {
            (Place::Node(index), _) => aim.likely.push(self.node(index).filter(|node| node.on_screen())?.number()),
            (Place::Point(x, y), _) => self.at_point(event, x, y, display, &mut aim)?,
            _ if display != self.main_display && !self.windows.iter().any(|it| it.display == display) => return None,
            (_, Event::Type | Event::Submit) => aim = self.at_focus(),
            (_, Event::Scroll) => {
                let lists = self.shown().filter(|(_, node)| node.has(Flag::Scrollable) && node.display == display);
                aim.likely.extend(lists.max_by_key(|(_, node)| node.bounds.area()).map(|(index, _)| index as u16));
            }
            _ => {}
        }
        if event == Event::Swipe {
            let first = aim.likely.first().and_then(|first| self.node((*first).into()));
            aim.possible.extend(first.into_iter().flat_map(|thumb| self.texts_on_track(thumb)));
        }
        Some(aim)
    }

    /// Each window has a focus of its own. Where it is on no field or control, any field may have it.
    fn at_focus(&self) -> Aim {
        let focused = || self.shown().filter(|(_, node)| node.has(Flag::Focused));
        let likeliest = focused().max_by_key(|(_, node)| node.has(Flag::Editable));
        let is_known = likeliest.is_some_and(|(index, node)| {
            node.has(Flag::Editable) || node.has(Flag::Clickable) && self.node(index).is_some_and(Node::is_small)
        });
        let likely = likeliest.map(|(index, _)| index);
        let others = self.shown().filter(|(index, node)| {
            Some(*index) != likely && (node.has(Flag::Focused) || !is_known && node.has(Flag::Editable))
        });
        Aim {
            likely: likely.iter().map(|index| *index as u16).collect(),
            possible: others.map(|(index, _)| index as u16).collect(),
            nodes_seen: 0,
        }
    }

    fn at_point(&self, event: Event, x: i32, y: i32, display: u32, aim: &mut Aim) -> Option<()> {
        let under = self.under(x, y, display);
        let window_of = |node: &u16| self.nodes.get(usize::from(*node)).map(|node| node.window);
        let mut layers = under.chunk_by(|a, b| window_of(a) == window_of(b)).rev().peekable();
        aim.nodes_seen = under.len();
        while let Some(nodes) = layers.next() {
            let here = self.in_window(event, nodes);
            let Some(top) = here.likely.first().and_then(|top| self.node((*top).into())) else { continue };
            let below = layers.peek().and_then(|nodes| self.node((*nodes.first()?).into()));
            let is_solid = below.is_none_or(|below| self.stops_touches(top, below));
            let is_bare = !top.record.is_control() && !top.record.is_labelled();
            if !is_solid && is_bare && !self.is_in_front(top.record.owner) {
                // A keyboard that shows no keys still has them.
                aim.possible.extend(top.has(Flag::Keyboard).then_some(top.number()));
                continue;
            }
            let is_likely = aim.likely.is_empty() || !self.windows_ordered;
            if is_likely { &mut aim.likely } else { &mut aim.possible }.extend_from_slice(&here.likely);
            aim.possible.extend_from_slice(&here.possible);
            if is_solid && self.windows_ordered {
                break;
            }
        }
        (!aim.likely.is_empty()).then_some(())
    }

    /// Whether a touch on `top` surely ends there. Overlays, bars and the space above a keyboard let touches through.
    fn stops_touches(&self, top: Node<'_>, below: Node<'_>) -> bool {
        let is_own = top.record.owner == below.record.owner || self.is_in_front(top.record.owner);
        let window = top.window().filter(|window| !window.is_blank);
        window.is_some_and(|window| is_own || window.layer == Layer::Popup)
            || top.record.is_named_button
            || top.record.is_control() && !top.label().is_empty()
    }

    /// `nodes` are those of one window that lie at the point.
    fn in_window(&self, event: Event, nodes: &[u16]) -> Aim {
        let nodes = || nodes.iter().filter_map(|node| self.node((*node).into()));
        let mut aim = Aim::default();
        let mut is_named = false;
        for node in nodes().rev().filter(|node| takes(event, node.record)) {
            // A descendant takes the touch first. Of two that merely overlap either may, as dumps seldom tell.
            let is_hidden = |later: &u16| *later < node.record.end || self.covers(usize::from(*later), node.index());
            if !aim.likely.last().is_some_and(is_hidden) {
                aim.likely.push(node.number());
                is_named |= node.is_named_control();
            }
        }
        if aim.likely.is_empty() {
            aim.likely.extend(nodes().max_by_key(|node| (node.record.is_labelled(), node.depth())).map(Node::number));
        }
        // A page or a backdrop that takes touches passes them on to what it shows under the finger.
        if !is_named && event != Event::Scroll {
            let mut inner = None;
            for node in
                nodes().rev().filter(|node| node.record.is_labelled() || !node.id().is_empty() && node.is_leaf())
            {
                let is_innermost = inner.replace(node.number()).is_none_or(|inner| inner >= node.record.end);
                if is_innermost && !takes(event, node.record) && aim.likely.first() != Some(&node.number()) {
                    aim.possible.push(node.number());
                }
            }
        }
        aim
    }

    /// Whether document order and drawing order agree that `later` is on top. Either alone can be wrong.
    fn covers(&self, later: usize, earlier: usize) -> bool {
        let lineage = |node: usize| core::iter::successors(self.node(node), |node| node.parent());
        let Some(upper) = lineage(later).take_while(|node| node.index() > earlier).last() else { return false };
        let lower = lineage(earlier).find(|node| node.record.parent == upper.record.parent);
        lower.is_some_and(|lower| (1..upper.drawing_order()).contains(&lower.drawing_order()))
    }

    /// The texts that lie in one strip with the node that a swipe starts on: a slider's words are beside its thumb.
    fn texts_on_track(&self, thumb: Node<'_>) -> Candidates {
        let is_track = |node: &Node<'_>| {
            node.is_small() && !node.has(Flag::Scrollable) && node.bounds().height() <= 2 * thumb.bounds().height()
        };
        let track = core::iter::successors(Some(thumb), |node| node.parent()).take_while(is_track).last();
        let track =
            track.map(|track| if track.index() == thumb.index() { thumb.parent().unwrap_or(thumb) } else { track });
        let (mut texts, mut index) = (NO_CANDIDATES, track.map_or(usize::MAX, |track| track.index() + 1));
        while let Some(node) = self.node(index).filter(|_| track.is_some_and(|it| index < it.record.end.into())) {
            let is_level = (thumb.bounds().top..thumb.bounds().bottom).contains(&node.bounds().center().1);
            let is_text = node.on_screen() && node.record.is_labelled() && !node.record.is_control();
            if is_text && is_level && thumb.is_small() && index != thumb.index() {
                texts.push(node.number());
            }
            index = if node.record.is_control() { node.record.end.into() } else { index + 1 };
        }
        texts
    }
}
