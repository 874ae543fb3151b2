//! The state that DroidRun's portal reports, plain or full.

use policy_runtime::{Flag, Screen};

use super::ReadError;
use super::capture::Capture;
use super::document::Json;
use super::fields::{Field, RawNode};

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let state = root.get("data").or_else(|| root.get("result")).unwrap_or(root);
    let Some(tree) = state.get("a11y_tree") else { return Ok(None) };
    let mut capture = Capture::default();
    if tree.is_list() {
        capture.add_trees(tree.children(), node)?;
    } else {
        capture.add_trees([tree].into_iter(), node)?;
    }
    if let Some(phone) = state.get("phone_state") {
        (capture.app, capture.activity) = (phone.text_of("packageName")?, phone.text_of("activityName")?);
        if let Some(focused) = phone.get("focusedElement") {
            mark_focused(&mut capture.nodes, focused)?;
        }
    }
    Ok(Some(capture.finish()))
}

fn node(json: Json<'_>, _depth: usize) -> Result<Option<RawNode<'_>>, ReadError> {
    let mut node = RawNode::default();
    node.fill(json, Field::from_getter)?;
    // The plain tree fills in a missing text with the id or the class.
    if json.get("boundsInScreen").is_none() {
        if node.text == node.id_name() || node.text == node.id || node.text == node.class_name() {
            node.text = "".into();
        }
        node.infer_missing_flags();
    }
    Ok(Some(node))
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
