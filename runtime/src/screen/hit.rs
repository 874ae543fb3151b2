//! Which nodes an action may land on.

use alloc::vec::Vec;

use super::windows::Layer;
use super::{Node, NodeRecord, Tree};
use crate::{Event, Flag, Place};

/// It is filled in place, so that its buffers serve every question.
#[derive(Default)]
pub struct Aim {
    /// What takes the action as far as the tree tells, the most likely first.
    pub likely: Vec<u16>,
    /// What the action may set off all the same. These count where they give a stronger verdict.
    pub possible: Vec<u16>,
    /// The nodes that lie at the point.
    pub under: Vec<u16>,
}

impl Aim {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.likely.clear();
        self.possible.clear();
        self.under.clear();
    }
}

pub enum Rivalry {
    None,
    MayShareIt,
    MayTakeIt,
}

#[inline(always)]
fn takes(event: Event, node: &NodeRecord) -> bool {
    match event {
        Event::Scroll => node.has(Flag::Scrollable),
        Event::LongPress => node.is_control(),
        _ => node.has(Flag::Clickable) || node.has(Flag::Editable),
    }
}

impl Node<'_> {
    /// A control of this kind keeps a touch from the texts and icons under the finger.
    #[inline(always)]
    fn is_named_control(self) -> bool {
        if self.has(Flag::Clickable) && !self.has(Flag::Editable) {
            return self.record.is_named_button;
        }
        self.is_small() && (self.has(Flag::Editable) || self.has_label())
    }

    /// Whether a touch that no named control takes is passed on to it: a text or an icon.
    #[inline(always)]
    fn shows_something(self) -> bool {
        self.record.is_labelled() || !self.record.id.is_empty() && self.is_leaf()
    }

    /// What another node does to a tap on this control, if it lies at the same point. It errs towards more.
    #[inline(always)]
    pub(crate) fn rivalry(self, other: Self) -> Rivalry {
        let takes_taps = takes(Event::Tap, other.record);
        let is_in_same_window = other.record.window == self.record.window;
        if other.index() > self.index() && (takes_taps || !is_in_same_window) {
            Rivalry::MayTakeIt
        } else if takes_taps || !is_in_same_window || other.shows_something() && !self.is_named_control() {
            Rivalry::MayShareIt
        } else {
            Rivalry::None
        }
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
    /// Fills an empty `aim`, unless the action has no target. Absent if the place is in no window.
    #[inline]
    pub fn aim(&self, event: Event, place: Place, display: Option<u32>, aim: &mut Aim) -> Option<()> {
        let display = display.unwrap_or(self.main_display);
        match (place, event) {
            (Place::Node(index), _) => aim.likely.push(self.node(index).filter(|node| node.on_screen())?.number()),
            (Place::Point(x, y), _) => self.at_point(event, x, y, display, aim)?,
            _ if display != self.main_display && !self.windows.iter().any(|it| it.display == display) => return None,
            (_, Event::Type | Event::Submit) => self.at_focus(aim),
            (_, Event::Scroll) => aim.likely.extend(self.largest_list(display)),
            _ => {}
        }
        if let (Event::Swipe, Some(thumb)) = (event, aim.likely.first()) {
            self.add_texts_on_track(self.node((*thumb).into())?, &mut aim.possible);
        }
        Some(())
    }

    #[inline(never)]
    fn largest_list(&self, display: u32) -> Option<u16> {
        let lists = self.shown().filter(|(_, node)| node.has(Flag::Scrollable) && node.display == display);
        lists.max_by_key(|(_, node)| node.bounds.area()).map(|(index, _)| index as u16)
    }

    /// Each window has a focus of its own. Where it is on no field or control, any field may have it.
    #[inline(never)]
    fn at_focus(&self, aim: &mut Aim) {
        let focused = || self.shown().filter(|(_, node)| node.has(Flag::Focused));
        let likeliest = focused().max_by_key(|(_, node)| node.has(Flag::Editable));
        let is_known = likeliest.is_some_and(|(index, node)| {
            node.has(Flag::Editable) || node.has(Flag::Clickable) && self.node(index).is_some_and(Node::is_small)
        });
        let likely = likeliest.map(|(index, _)| index);
        let others = self.shown().filter(|(index, node)| {
            Some(*index) != likely && (node.has(Flag::Focused) || !is_known && node.has(Flag::Editable))
        });
        aim.likely.extend(likely.map(|index| index as u16));
        aim.possible.extend(others.map(|(index, _)| index as u16));
    }

    #[inline(always)]
    fn at_point(&self, event: Event, x: i32, y: i32, display: u32, aim: &mut Aim) -> Option<()> {
        let Aim { likely, possible, under } = aim;
        self.all_under(
            (x, y),
            display,
            |_| !0,
            |node| {
                under.push(node.number());
                true
            },
        );
        let mut lower = under.as_slice();
        while let Some(last) = lower.last() {
            let window = self.node((*last).into())?.window()?.nodes.start;
            let (nodes, above) = (lower, likely.len());
            lower = lower.get(..lower.iter().take_while(|node| usize::from(**node) < window).count())?;
            let nodes = nodes.get(lower.len()..)?;
            let is_named = self.add_takers(event, nodes, likely);
            let top = self.node((*likely.get(above)?).into())?;
            let is_solid = lower.is_empty() || self.stops_touches(top, lower);
            if !is_solid && !top.record.is_control() && !top.record.is_labelled() && !self.is_in_front(top.record.owner)
            {
                likely.truncate(above);
                // A keyboard that shows no keys still has them.
                possible.extend(top.has(Flag::Keyboard).then_some(top.number()));
                continue;
            }
            if above > 0 && self.windows_ordered {
                possible.extend(likely.drain(above..));
            }
            // A page or a backdrop that takes touches passes them on to what it shows under the finger.
            if !is_named && event != Event::Scroll {
                self.add_innermost(event, nodes, top.number(), possible);
            }
            if is_solid && self.windows_ordered {
                break;
            }
        }
        (!likely.is_empty()).then_some(())
    }

    /// Whether a touch on `top` surely ends there. Overlays, bars and the space above a keyboard let touches through.
    ///
    /// `lower` are the nodes at the point in the windows beneath.
    #[inline(never)]
    fn stops_touches(&self, top: Node<'_>, lower: &[u16]) -> bool {
        let lower = || lower.iter().filter_map(|node| self.nodes.get(usize::from(*node)));
        let next_window = lower().next_back().map(|node| node.window);
        let below = lower().find(|node| Some(node.window) == next_window);
        let is_own = below.is_some_and(|below| below.owner == top.record.owner) || self.is_in_front(top.record.owner);
        let window = top.window().filter(|window| !window.is_blank);
        window.is_some_and(|window| is_own || window.layer == Layer::Popup)
            || top.record.is_named_button
            || top.record.is_control() && top.has_label()
    }

    /// Adds at least one of `nodes`, which are those of one window that lie at the point. Says whether one is named.
    #[inline(always)]
    fn add_takers(&self, event: Event, nodes: &[u16], takers: &mut Vec<u16>) -> bool {
        let nodes = || nodes.iter().filter_map(|node| self.node((*node).into()));
        let (mut is_named, mut later) = (false, None);
        for node in nodes().rev().filter(|node| takes(event, node.record)) {
            // A descendant takes the touch first. Of two that merely overlap either may, as dumps seldom tell.
            if !later.is_some_and(|later: u16| later < node.record.end || self.covers(later.into(), node.index())) {
                takers.push(node.number());
                (is_named, later) = (is_named || node.is_named_control(), Some(node.number()));
            }
        }
        if later.is_none() {
            takers.extend(nodes().max_by_key(|node| (node.record.is_labelled(), node.depth())).map(Node::number));
        }
        is_named
    }

    /// Adds the innermost texts and icons among `nodes` that take no touches themselves, other than `top`.
    #[inline(never)]
    fn add_innermost(&self, event: Event, nodes: &[u16], top: u16, found: &mut Vec<u16>) {
        let mut inner = None;
        let nodes = nodes.iter().rev().filter_map(|node| self.node((*node).into()));
        for node in nodes.filter(|node| node.shows_something()) {
            let is_innermost = inner.replace(node.number()).is_none_or(|inner| inner >= node.record.end);
            if is_innermost && !takes(event, node.record) && node.number() != top {
                found.push(node.number());
            }
        }
    }

    /// Whether document order and drawing order agree that `later` is on top. Either alone can be wrong.
    #[inline(never)]
    fn covers(&self, later: usize, earlier: usize) -> bool {
        let lineage = |node: usize| core::iter::successors(self.node(node), |node| node.parent());
        let Some(upper) = lineage(later).take_while(|node| node.index() > earlier).last() else { return false };
        let lower = lineage(earlier).find(|node| node.record.parent == upper.record.parent);
        lower.is_some_and(|lower| (1..upper.drawing_order()).contains(&lower.drawing_order()))
    }

    /// Adds the texts that lie in one strip with the node that a swipe starts on: a slider's words are beside its thumb.
    #[inline(never)]
    fn add_texts_on_track(&self, thumb: Node<'_>, texts: &mut Vec<u16>) {
        let is_track = |node: &Node<'_>| {
            node.is_small() && !node.has(Flag::Scrollable) && node.bounds().height() <= 2 * thumb.bounds().height()
        };
        let track = core::iter::successors(Some(thumb), |node| node.parent()).take_while(is_track).last();
        let track =
            track.map(|track| if track.index() == thumb.index() { thumb.parent().unwrap_or(thumb) } else { track });
        let mut index = track.map_or(usize::MAX, |track| track.index() + 1);
        while let Some(node) = self.node(index).filter(|_| track.is_some_and(|it| index < it.record.end.into())) {
            let is_level = (thumb.bounds().top..thumb.bounds().bottom).contains(&node.bounds().center().1);
            let is_text = node.on_screen() && node.record.is_labelled() && !node.record.is_control();
            if is_text && is_level && thumb.is_small() && index != thumb.index() {
                texts.push(node.number());
            }
            index = if node.record.is_control() { node.record.end.into() } else { index + 1 };
        }
    }
}
