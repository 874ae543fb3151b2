//! A screen that was read from a dump.

use policyc::runtime::{self, Flag, Node};
use pyo3::prelude::*;

use crate::ScreenError;

/// Parent, depth, bounds, whether it is on the screen, flags, and: text, description, hint, id, class, package, label.
/// Last comes its display.
type NodeRow<'a> = (Option<usize>, usize, (i32, i32, i32, i32), bool, Vec<&'static str>, [&'a str; 7], u32);

#[pyclass(frozen, module = "policyc._native")]
pub struct Screen(pub runtime::Screen);

fn row(node: Node<'_>) -> NodeRow<'_> {
    let bounds = node.bounds();
    (
        node.parent().map(Node::index),
        node.depth(),
        (bounds.left, bounds.top, bounds.right, bounds.bottom),
        node.on_screen(),
        Flag::ALL.iter().filter(|flag| node.has(**flag)).map(|flag| flag.name()).collect(),
        [node.text(), node.description(), node.hint(), node.id(), node.class(), node.package(), node.label()],
        node.display(),
    )
}

#[pymethods]
impl Screen {
    #[new]
    fn read(py: Python<'_>, dump: &[u8], is_partial: bool) -> PyResult<Self> {
        py.detach(|| policyc::read_screen_for_guard(dump))
            .map(|screen| Self(if is_partial { screen.to_partial() } else { screen }))
            .map_err(|error| ScreenError::new_err(error.to_string()))
    }

    fn app(&self) -> &str {
        self.0.app()
    }

    fn activity(&self) -> &str {
        self.0.activity()
    }

    fn display(&self) -> Option<(i32, i32)> {
        self.0.display()
    }

    fn is_partial(&self) -> bool {
        self.0.is_partial()
    }

    fn nodes(&self) -> Vec<NodeRow<'_>> {
        self.0.nodes().map(row).collect()
    }

    fn json(&self) -> String {
        policyc::screen_json(&self.0).to_string()
    }
}
