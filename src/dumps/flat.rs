//! Gives a flat list of elements the window and the nesting that it lacks.

use std::collections::BTreeMap;

use policy_runtime::layout::is_system_package;
use policy_runtime::{Bounds, Screen};

use super::capture::Capture;
use super::fields::RawNode;

/// Elements nest no deeper, so that many of one size stay within a screen's limit.
const MAX_NESTING: usize = 256;

pub(super) fn screen(elements: Vec<RawNode<'_>>) -> Screen {
    let app = likely_app(&elements);
    let mut capture = Capture { app: &app, nodes: elements, ..Capture::default() };
    nest(&mut capture);
    capture.finish()
}

/// Takes the capture's nodes for a flat list. Node 0 becomes a window around all of them.
pub(super) fn nest(capture: &mut Capture<'_>) {
    let shown = capture.nodes.iter().filter(|element| element.is_shown());
    let (right, bottom) = shown.fold((0, 0), |(x, y), node| (x.max(node.bounds.right), y.max(node.bounds.bottom)));
    let mut nodes = vec![RawNode { bounds: Bounds::new(0, 0, right, bottom), ..RawNode::default() }];
    nodes.append(&mut capture.nodes);
    // Tools list parents before their children or after them. The wrong guess finds few.
    let (before, after) = (parents(&nodes, 1..nodes.len()), parents(&nodes, (1..nodes.len()).rev()));
    let nested = |parents: &[Option<usize>]| parents.iter().filter(|parent| **parent > Some(0)).count();
    let parents = if nested(&after) > nested(&before) { after } else { before };
    capture.add_linked(nodes, &parents);
}

/// Each element's parent is the nearest one before it, in this order, that encloses it.
fn parents(nodes: &[RawNode<'_>], order: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
    let encloses = |outer: Bounds, inner: Bounds| {
        outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
    };
    let mut parents = vec![None; nodes.len()];
    let mut open: Vec<usize> = Vec::new();
    for index in order {
        let is_shown = nodes[index].is_shown();
        while is_shown && open.last().is_some_and(|outer| !encloses(nodes[*outer].bounds, nodes[index].bounds)) {
            open.pop();
        }
        parents[index] = Some(open.last().copied().unwrap_or(0));
        if is_shown && open.len() < MAX_NESTING {
            open.push(index);
        }
    }
    parents
}

/// For formats that name no app: the package that most nodes, or their resource ids, belong to.
pub(super) fn likely_app(nodes: &[RawNode<'_>]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for node in nodes {
        let in_id = || node.id.split_once(":id/").map(|(package, _)| package).filter(|package| *package != "android");
        if let Some(package) = Some(&*node.package).filter(|package| !package.is_empty()).or_else(in_id) {
            *counts.entry(package).or_default() += 1;
        }
    }
    let is_app = |package: &str| !is_system_package(package);
    let likeliest = counts.into_iter().max_by_key(|(package, count)| (is_app(package), *count));
    likeliest.map(|(package, _)| package.to_owned()).unwrap_or_default()
}
