//! What every reader fills: the nodes in document order, on their way to a `Screen`.

use policy_runtime::{Screen, ScreenLimit};

use super::ReadError;
use super::document::{Children, Json};
use super::fields::RawNode;
use super::losses;

/// Readers stop one node past these, and the screen's builder names the limit.
pub(super) const MAX_NODES: usize = 50_000;
pub(super) const MAX_DEPTH: usize = 512;

#[derive(Default)]
pub(super) struct Capture<'a> {
    /// Left empty, the runtime works it out from the windows.
    pub app: &'a str,
    pub activity: &'a str,
    pub display: Option<(i32, i32)>,
    /// Whether the windows go from bottom to top. Absent where the format does not say.
    pub windows_ordered: Option<bool>,
    /// The dump is known to have lost nodes.
    pub partial: bool,
    pub nodes: Vec<RawNode<'a>>,
}

impl<'a> Capture<'a> {
    pub fn is_past_limit(&self) -> bool {
        self.nodes.len() > MAX_NODES || self.nodes.last().is_some_and(|node| node.depth >= MAX_DEPTH)
    }

    /// Adds trees that nest through `children`. Where `read` gives no node, the children take its place.
    pub fn add_trees(
        &mut self,
        roots: impl Iterator<Item = Json<'a>>,
        mut read: impl FnMut(Json<'a>, usize) -> Result<Option<RawNode<'a>>, ReadError>,
    ) -> Result<(), ReadError> {
        let mut roots = roots.fuse();
        let mut open: Vec<(Children<'a>, usize)> = Vec::new();
        while !self.is_past_limit() {
            let (json, mut depth) = match open.last_mut().map(|(children, depth)| (children.next(), *depth)) {
                Some((Some(child), depth)) => (child, depth),
                Some((None, _)) => {
                    open.pop();
                    continue;
                }
                None => match roots.next() {
                    Some(root) => (root, 0),
                    None => break,
                },
            };
            // Wrappers add no depth, but what lies under too many of them was cut from the document.
            if open.len() > MAX_DEPTH + 8 {
                return Err(ReadError::past_limit(ScreenLimit::Depth));
            }
            // Android gives null for a child that it could not fetch.
            self.partial |= json.is_null() || losses::lacks_children(json);
            if json.is_null() {
                continue;
            }
            if let Some(mut node) = read(json, depth)? {
                node.depth = depth;
                self.nodes.push(node);
                depth += 1;
            }
            if let Some(children) = json.get("children") {
                open.push((children.items()?, depth));
            }
        }
        Ok(())
    }

    /// Adds a flat list of nodes, each with the position of its parent. Says whether all of them lie under a root.
    pub fn add_linked(&mut self, mut nodes: Vec<RawNode<'a>>, parents: &[Option<usize>]) -> bool {
        let mut children = vec![Vec::new(); nodes.len()];
        let mut pending = Vec::new();
        for (index, parent) in parents.iter().enumerate().rev() {
            match parent.and_then(|parent| children.get_mut(parent)) {
                Some(siblings) => siblings.push(index),
                None => pending.push((index, 0)),
            }
        }
        while let Some((index, depth)) = pending.pop().filter(|_| !self.is_past_limit()) {
            self.nodes.push(RawNode { depth, ..std::mem::take(&mut nodes[index]) });
            pending.extend(children[index].iter().map(|child| (*child, depth + 1)));
        }
        self.is_past_limit() || self.nodes.len() == nodes.len()
    }

    pub fn finish(self) -> Screen {
        let mut builder = Screen::builder(self.app);
        builder.activity(self.activity);
        if let Some((width, height)) = self.display {
            builder.display(width, height);
        }
        match self.windows_ordered {
            None => builder.sort_windows(),
            Some(false) => builder.windows_unordered(),
            Some(true) => {}
        }
        if self.partial || self.nodes.iter().any(losses::lacks_bounds) {
            builder.partial();
        }
        let mut open = 0;
        for node in &self.nodes {
            for _ in node.depth..open {
                builder.close();
            }
            builder.open(&node.spec());
            open = node.depth + 1;
        }
        builder.finish()
    }

    /// Takes the size that a tool reports, which may ignore rotation or leave out the navigation bar.
    pub fn set_reported_display(&mut self, width: i32, height: i32) {
        let windows = self.nodes.iter().filter(|node| node.depth == 0);
        let main_display = windows.clone().map(|window| window.display).min();
        let windows = windows.filter(|window| window.is_shown() && Some(window.display) == main_display);
        let (right, bottom) =
            windows.fold((0, 0), |(x, y), node| (x.max(node.bounds.right), y.max(node.bounds.bottom)));
        let rotated = right > width && right <= height && bottom <= width;
        let (width, height) = if rotated { (height, width) } else { (width, height) };
        self.display = (width > 0 && height > 0).then_some((width.max(right), height.max(bottom)));
    }
}

/// The items of a flat list of nodes, unless there are too many.
pub(super) fn flat_items(list: Json<'_>) -> Result<impl Iterator<Item = Json<'_>>, ReadError> {
    if list.items()?.nth(MAX_NODES).is_some() { Err(ReadError::past_limit(ScreenLimit::Nodes)) } else { list.items() }
}
