//! The state that DroidRun reports: its portal's plain or full tree, or the one that it makes from uiautomator's.

use policy_runtime::{Flag, Screen};

use super::ReadError;
use super::capture::Capture;
use super::document::{Document, Json, Kind};
use super::fields::{Field, RawNode};
use super::{flat, losses};

/// What `adb shell content query` prints before the portal's answer.
pub(super) const ROW_HEADER: &str = "Row: 0 result=";

/// Reads the answer of the portal's content provider, if that is what `text` holds from `start` on.
pub(super) fn read_row(text: &str, start: usize) -> Option<Result<Screen, ReadError>> {
    let document = text[start..].starts_with(ROW_HEADER).then(|| Document::parse(text, start + ROW_HEADER.len()))?;
    document.and_then(|document| read(document.root())).transpose()
}

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    // The portal's answer holds the state under one of these names, as an object or as a string of JSON.
    for state in [Some(root), root.get("result"), root.get("data")].into_iter().flatten() {
        let screen = match state.kind() {
            Kind::Text(text) if text.starts_with('{') && text.contains("\"a11y_tree\"") => {
                let screen = Document::parse(text, 0).and_then(|document| read_state(document.root()));
                screen.map_err(|error| error.at(format_args!("`{}`", state.key())))?
            }
            _ => read_state(state)?,
        };
        if screen.is_some() {
            return Ok(screen);
        }
    }
    Ok(None)
}

fn read_state(state: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let Some(tree) = state.children().find(|member| member.key() == "a11y_tree") else { return Ok(None) };
    if tree.is_null() {
        return Err(tree.error("the state has no tree", "capture the screen again"));
    }
    let mut capture = Capture::default();
    let mut window_ids = Vec::new();
    let roots: Vec<Json<'_>> = if tree.is_list() { tree.children().collect() } else { vec![tree] };
    let is_plain = roots.iter().all(|root| is_plain(*root));
    capture.add_trees(roots.into_iter(), |json, _| {
        window_ids.push(json.get("windowId").map(Json::integer).transpose()?);
        node(json).map(Some)
    })?;
    if !is_plain {
        losses::expect_flags(&mut capture);
    }
    // DroidRun's agents get the plain elements in one flat list.
    if is_plain && capture.nodes.len() > 1 && capture.nodes.iter().all(|node| node.depth == 0) {
        flat::nest(&mut capture);
    } else if !capture.is_past_limit() {
        separate_windows(&mut capture, &window_ids);
    }
    let mut app = "";
    if let Some(phone) = state.get("phone_state") {
        (app, capture.activity) = (phone.text_of("packageName")?, phone.text_of("activityName")?);
        if let Some(focused) = phone.get("focusedElement") {
            mark_focused(&mut capture.nodes, focused)?;
        }
    }
    if let Some(size) = state.get("device_context").and_then(|context| context.get("screen_bounds")) {
        capture.set_reported_display(size.pixels_of("width")?, size.pixels_of("height")?);
    }
    // Without the portal, `packageName` is only that of the first window, which may be the status bar.
    let app = match app {
        _ if capture.nodes.iter().any(|node| !node.package.is_empty()) => String::new(),
        "" => flat::likely_app(&capture.nodes),
        named => named.to_owned(),
    };
    Ok(Some(Capture { app: &app, ..capture }.finish()))
}

/// The plain tree has no flags, and fills in a missing text with the id or the class.
fn is_plain(node: Json<'_>) -> bool {
    node.get("boundsInScreen").is_none()
}

fn node(json: Json<'_>) -> Result<RawNode<'_>, ReadError> {
    let mut node = RawNode::default();
    node.fill(json, Field::from_getter)?;
    if is_plain(json) {
        // A short class may stand beside a text that is the full one.
        let is_class = |text: &str| {
            !node.class.is_empty() && !text.contains(' ') && text.rsplit('.').next() == Some(node.class_name())
        };
        if node.text == node.id_name() || node.text == node.id || is_class(&node.text) {
            node.text = "".into();
        }
        if let Some(state) = json.text_of("checkedState")?.strip_prefix("isChecked=") {
            node.set(Flag::Checkable, true);
            node.set(Flag::Checked, state == "True");
        }
        node.infer_missing_flags();
    }
    Ok(node)
}

/// The portal hangs further windows, such as a popup menu, under the first one's root.
fn separate_windows(capture: &mut Capture<'_>, window_ids: &[Option<i64>]) {
    let (mut open, mut parents) = (Vec::<usize>::new(), Vec::new());
    for (index, node) in capture.nodes.iter().enumerate() {
        open.truncate(node.depth);
        let is_in_same_window = |parent: &usize| match (window_ids[*parent], window_ids[index]) {
            (Some(outer @ 0..), Some(own @ 0..)) => outer == own,
            _ => true,
        };
        parents.push(open.last().copied().filter(is_in_same_window));
        open.push(index);
    }
    let nodes = std::mem::take(&mut capture.nodes);
    capture.add_linked(nodes, &parents);
}

/// The focused element is given by its id and class. Where several nodes have both, none is marked.
fn mark_focused(nodes: &mut [RawNode<'_>], focused: Json<'_>) -> Result<(), ReadError> {
    let (id, class) = (focused.text_of("resourceId")?, focused.text_of("className")?);
    let class = class.rsplit('.').next().unwrap_or_default();
    let fits = |node: &RawNode<'_>| {
        node.id == id && if class.is_empty() { !id.is_empty() } else { node.class_name() == class }
    };
    let mut candidates = nodes.iter_mut().filter(|node| fits(node));
    if let (Some(node), None) = (candidates.next(), candidates.next()) {
        node.infer(Flag::Focused);
    }
    Ok(())
}
