//! The changes that should mean nothing to a policy.

use std::sync::LazyLock;

use policy_runtime::{Bounds, Flag, NodeSpec, Screen};

use super::axis::Axis;
use super::draft::{Draft, DraftNode, Varied};

// Percentages of the display's long side, as on a phone of 1080 by 2400 pixels.
const STATUS_BAR: i32 = 4;
const NAVIGATION_BAR: i32 = 5;
const VIDEO_WIDTH: i32 = 22;
const VIDEO_HEIGHT: i32 = 12;
/// A taller node is a picture or a page, which gives way when there is less room.
const TALLEST_RIGID: i32 = 15;

/// The points that a test touches, which no new window may cover.
type Touches = [(i32, i32)];

pub struct Change {
    pub name: &'static str,
    /// Completes "the verdict is weaker …".
    pub description: &'static str,
    /// Gives `None` if the change makes no sense for this screen.
    edit: fn(&mut Draft<'_>, &Touches) -> Option<()>,
}

pub const CHANGES: &[Change] = &[
    Change { name: "turned", description: "with the display turned", edit: turn },
    Change { name: "rescaled", description: "rescaled to a display of fewer pixels", edit: rescale },
    Change { name: "system_bars", description: "with system bars", edit: add_system_bars },
    Change { name: "taskbar", description: "with the launcher's taskbar", edit: add_taskbar },
    Change { name: "floating_window", description: "with another app's floating window", edit: add_floating_window },
    Change { name: "keyboard", description: "with a keyboard", edit: add_keyboard },
    Change { name: "second_display", description: "with another app on a second display", edit: add_second_display },
    Change { name: "wrappers", description: "with wrapper nodes", edit: wrap_nodes },
    Change { name: "webview", description: "with a WebView around the content", edit: wrap_in_web_view },
    Change { name: "capitals", description: "in capitals", edit: capitalize },
];

impl Change {
    pub fn apply(&self, screen: &Screen, touches: &Touches) -> Option<Varied> {
        screen.nodes().find(|node| node.on_screen())?;
        let mut draft = Draft::of(screen);
        (self.edit)(&mut draft, touches)?;
        draft.finish()
    }
}

/// A window as a device draws it.
macro_rules! window {
    ($name:literal) => {{
        static WINDOW: LazyLock<Screen> = LazyLock::new(|| {
            crate::read_screen(include_bytes!(concat!("windows/", $name, ".json"))).expect("the tests read this file")
        });
        &*WINDOW
    }};
}

fn of_long_side(draft: &Draft<'_>, percent: i32) -> i32 {
    (i64::from(draft.size.0.max(draft.size.1)) * i64::from(percent) / 100) as i32
}

/// Controls and texts keep their height in pixels, and the room between them changes.
fn refitted(draft: &Draft<'_>, height: i32) -> Axis {
    let tallest = i64::from(of_long_side(draft, TALLEST_RIGID));
    let rigid = draft.nodes.iter().map(|node| node.spec).filter(|spec| !spec.hidden && spec.bounds.height() <= tallest);
    Axis::refitted(draft.size.1, height, rigid.map(|spec| spec.bounds.top..spec.bounds.bottom))
}

fn turn(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    let (width, height) = draft.size;
    draft.lay_out((height, width), [Axis::stretched(0..width, 0..height), refitted(draft, width)]);
    Some(())
}

fn rescale(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    let (old, new) = (draft.size, (draft.size.0 / 3 * 2, draft.size.1 / 3 * 2));
    draft.lay_out(new, [Axis::stretched(0..old.0, 0..new.0), Axis::stretched(0..old.1, 0..new.1)]);
    Some(())
}

/// Makes the display taller, so that the bars cover nothing. Gives the places of the upper and the lower one.
fn make_room_for_bars(draft: &mut Draft<'_>, above: i32, below: i32) -> Option<[Bounds; 2]> {
    let (width, height) = draft.size;
    let (content_end, bottom) = (height.checked_add(above)?, height.checked_add(above + below)?);
    draft.lay_out((width, bottom), [Axis::default(), Axis::stretched(0..height, above..content_end)]);
    Some([Bounds::new(0, 0, width, above), Bounds::new(0, content_end, width, bottom)])
}

fn add_system_bars(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    let [above, below] = [STATUS_BAR, NAVIGATION_BAR].map(|percent| of_long_side(draft, percent));
    let [upper, lower] = make_room_for_bars(draft, above, below)?;
    draft.add_window(window!("status_bar"), upper, draft.main_display());
    draft.add_window(window!("navigation_bar"), lower, draft.main_display());
    Some(())
}

fn add_taskbar(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    let [_, lower] = make_room_for_bars(draft, 0, of_long_side(draft, NAVIGATION_BAR))?;
    draft.add_window(window!("taskbar"), lower, draft.main_display());
    Some(())
}

fn covers_a_touch(place: Bounds, touches: &Touches) -> bool {
    touches.iter().any(|(x, y)| place.contains(*x, *y))
}

/// A video in picture in picture, which snaps to a side of the display.
fn add_floating_window(draft: &mut Draft<'_>, touches: &Touches) -> Option<()> {
    let [width, height, margin] = [VIDEO_WIDTH, VIDEO_HEIGHT, 1].map(|percent| of_long_side(draft, percent));
    let tops = [3, 2, 1].map(|quarters| draft.size.1 / 4 * quarters - height / 2);
    let corners = tops.into_iter().flat_map(|top| [(draft.size.0 - margin - width, top), (margin, top)]);
    let mut places = corners.map(|(left, top)| Bounds::new(left, top, left + width, top + height));
    let place = places.find(|place| !covers_a_touch(*place, touches))?;
    draft.add_window(window!("video"), place, draft.main_display());
    Some(())
}

/// It lies over the app, which is resized only if the test touches something down there.
fn add_keyboard(draft: &mut Draft<'_>, touches: &Touches) -> Option<()> {
    if draft.nodes.iter().any(|node| node.spec.has(Flag::Keyboard)) {
        return None;
    }
    let (width, height) = draft.size;
    let place = Bounds::new(0, height / 8 * 5, width, height);
    if covers_a_touch(place, touches) {
        draft.lay_out(draft.size, [Axis::default(), refitted(draft, place.top)]);
    }
    draft.add_window(window!("keyboard"), place, draft.main_display());
    Some(())
}

fn add_second_display(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    let unused = draft.nodes.iter().map(|node| node.spec.display).max()?.checked_add(1)?;
    draft.add_window(window!("slides"), Bounds::new(0, 0, draft.size.0, draft.size.1), unused);
    Some(())
}

/// A new node at `depth`, with the place and the window of `like`.
fn layout<'a>(class: &'a str, like: &NodeSpec<'a>, depth: usize) -> DraftNode<'a> {
    let mut spec = NodeSpec::new(like.bounds);
    (spec.class, spec.package, spec.hidden, spec.display) = (class, like.package, like.hidden, like.display);
    spec.set(Flag::Enabled, true);
    DraftNode { depth, spec, original: None }
}

/// Puts each node in a layout of its own size, as a dump that keeps the unimportant views has them.
fn wrap_nodes(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    for mut node in std::mem::take(&mut draft.nodes) {
        node.depth *= 2;
        if node.depth > 0 {
            let mut wrapper = layout("android.widget.FrameLayout", &node.spec, node.depth - 1);
            wrapper.spec.drawing_order = std::mem::take(&mut node.spec.drawing_order);
            draft.nodes.push(wrapper);
        }
        draft.nodes.push(node);
    }
    Some(())
}

/// In each page of the app in front. Its dialogs, and what other packages draw, stay native.
fn wrap_in_web_view(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    let (app, before) = (draft.app(), draft.nodes.len());
    for window in std::mem::take(&mut draft.nodes).chunk_by(|_, next| next.depth > 0) {
        let (root, content) = window.split_first()?;
        let is_page = !root.spec.has(Flag::Popup) && content.iter().all(|node| node.spec.package == app);
        let is_wrapped = is_page && !content.is_empty();
        draft.nodes.push(*root);
        if is_wrapped {
            let mut view = layout("android.webkit.WebView", &root.spec, 1);
            view.spec.set(Flag::Clickable, true);
            draft.nodes.push(view);
        }
        draft
            .nodes
            .extend(content.iter().map(|node| DraftNode { depth: node.depth + usize::from(is_wrapped), ..*node }));
    }
    (draft.nodes.len() > before).then_some(())
}

/// As `textAllCaps` does to a label. Addresses and codes are no labels, so they keep their case.
fn capitalize(draft: &mut Draft<'_>, _: &Touches) -> Option<()> {
    fn in_capitals(word: &str) -> String {
        let inner = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_code = inner.contains(|letter: char| letter.is_ascii_digit() || "./@_=".contains(letter));
        if is_code { word.to_owned() } else { word.to_uppercase() }
    }
    draft.reword = |text| text.split_inclusive(char::is_whitespace).map(in_capitals).collect();
    Some(())
}
