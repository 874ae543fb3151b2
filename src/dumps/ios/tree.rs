//! The elements under one root, with the links between them.

use policy_runtime::Bounds;

use super::element::{Element, Role};

pub(super) struct Tree<'a> {
    /// In document order. The first is the application, and holds all the others.
    pub elements: Vec<Element<'a>>,
    /// The root is its own parent.
    pub parents: Vec<usize>,
    /// For each element, the first that is not inside it.
    pub ends: Vec<usize>,
    /// How many of the innermost things that say or do something lie inside each element.
    pub items_inside: Vec<usize>,
    pub display: Bounds,
    /// The tool gave a list, and left out the rows and layouts.
    pub is_flat: bool,
}

impl<'a> Tree<'a> {
    pub fn new(mut elements: Vec<Element<'a>>, display: Option<(i32, i32)>) -> Self {
        let roots = elements.iter().filter(|element| element.depth == 0).count();
        let is_flat = elements.iter().all(|element| element.depth == 0);
        // A tree without types starts with the application all the same.
        let is_application = |first: &Element<'_>| first.kind == "Application" || first.kind.is_empty() && !is_flat;
        if !elements.first().is_some_and(is_application) {
            elements.insert(0, Element::default());
            elements.iter_mut().skip(1).for_each(|element| element.depth += 1);
        } else if roots > 1 {
            let second_root = elements.iter().skip(1).position(|element| element.depth == 0).unwrap_or(0) + 1;
            elements.iter_mut().skip(second_root).for_each(|element| element.depth += 1);
        }
        let display = display.filter(|(width, height)| *width > 0 && *height > 0).unwrap_or_else(|| extent(&elements));
        let display = Bounds::new(0, 0, display.0, display.1);
        // The app's name is not on the screen, and would pass for the page's title.
        elements[0] = Element { kind: "Application".into(), frame: Some(display), ..Element::default() };

        let (mut parents, mut open) = (Vec::with_capacity(elements.len()), Vec::new());
        for (index, element) in elements.iter().enumerate() {
            open.truncate(element.depth);
            parents.push(open.last().copied().unwrap_or(0));
            open.push(index);
        }
        let (ends, items_inside) = ((1..=elements.len()).collect(), vec![0; elements.len()]);
        let mut tree = Self { elements, parents, ends, items_inside, display, is_flat };
        for index in (1..tree.elements.len()).rev() {
            let parent = tree.parents[index];
            tree.ends[parent] = tree.ends[parent].max(tree.ends[index]);
            tree.items_inside[parent] += tree.items_inside[index] + usize::from(tree.is_item(index));
        }
        tree
    }

    /// Whether it says or does something, and nothing inside it does.
    pub fn is_item(&self, index: usize) -> bool {
        let element = &self.elements[index];
        let is_named = element.has_words() || !element.id().is_empty() && !element.is_scroll_bar();
        self.items_inside[index] == 0 && (element.takes_taps() || element.role() == Role::Open && is_named)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let is_inside = move |child: &usize| *child < self.ends[parent];
        std::iter::successors(Some(parent + 1).filter(is_inside), move |child| {
            Some(self.ends[*child]).filter(is_inside)
        })
    }

    pub fn is_shown(&self, index: usize) -> bool {
        !self.elements[index].invisible && overlap(self.elements[index].bounds(), self.display)
    }
}

/// The application's frame, or else as far as the elements reach.
fn extent(elements: &[Element<'_>]) -> (i32, i32) {
    let framing = if elements[0].bounds().area() > 0 { &elements[..1] } else { elements };
    let Bounds { right, bottom, .. } = hull(framing.iter().map(Element::bounds)).unwrap_or_default();
    (right, bottom)
}

pub(super) fn overlap(a: Bounds, b: Bounds) -> bool {
    a.left.max(b.left) < a.right.min(b.right) && a.top.max(b.top) < a.bottom.min(b.bottom)
}

/// The least rectangle around those that have an area.
pub(super) fn hull(all: impl IntoIterator<Item = Bounds>) -> Option<Bounds> {
    all.into_iter()
        .filter(|bounds| bounds.area() > 0)
        .reduce(|a, b| Bounds::new(a.left.min(b.left), a.top.min(b.top), a.right.max(b.right), a.bottom.max(b.bottom)))
}
