//! Which app each node belongs to, and the screen as one of those apps has it.

use super::windows::Layer;
use super::{TextRange, Tree, platform, sorts};
use crate::Flag;

/// A screen with more apps than this counts as partial, since each has to be judged.
const MOST_OWNERS: usize = 16;
/// For a keyboard, which works for the app in front.
pub(crate) const NO_OWNER: u8 = u8::MAX;

/// An app on one display.
#[derive(Clone, Copy, Default)]
pub(crate) struct Owner {
    package: u32,
    display: u32,
    /// It has only bars, which are on show with every app.
    is_bar: bool,
    is_in_front: bool,
    has_own_view: bool,
}

/// Gives each node its window and its owner. Flat dumps have one window for all, so a child of a window that is of
/// another package counts as a window here.
pub(super) fn assign(tree: &mut Tree) {
    for number in 0..tree.windows.len() {
        let Some(window) = tree.windows.get(number).cloned() else { break };
        let own = Owner {
            package: window.package,
            display: window.display,
            is_bar: window.layer == Layer::Bar,
            ..Owner::default()
        };
        let window_owner = if window.layer == Layer::Keyboard { NO_OWNER } else { tree.enlist(own) };
        let mut owner = window_owner;
        for index in window.nodes {
            if let Some(node) =
                tree.nodes.get(index).filter(|node| node.depth == 1 && window_owner != NO_OWNER).copied()
            {
                let package = tree.name(node.package);
                let is_guest = node.on_screen && !package.is_empty() && package != tree.name(window.package);
                owner = if node.has(Flag::Keyboard) || is_guest && platform::is_keyboard_package(package) {
                    tree.mark(index..node.end.into(), Flag::Keyboard);
                    NO_OWNER
                } else if is_guest {
                    tree.enlist(Owner { package: node.package, is_bar: package == platform::SYSTEM_UI, ..own })
                } else {
                    window_owner
                };
            }
            if let Some(node) = tree.nodes.get_mut(index) {
                (node.window, node.owner) = (number as u16, owner);
                node.on_screen &= node.bounds.overlaps(window.display_bounds);
            }
        }
    }
    let mut owners = core::mem::take(&mut tree.owners);
    let is_alone = owners.iter().filter(|owner| !owner.is_bar).count() <= 1;
    for owner in &mut owners {
        let package = tree.name(owner.package);
        owner.is_in_front = package == tree.str(tree.app);
        owner.has_own_view = !(package.is_empty() || owner.is_in_front) || !is_alone;
    }
    tree.has_views = owners.iter().any(|owner| owner.has_own_view);
    tree.owners = owners;
}

impl Tree {
    fn enlist(&mut self, new: Owner) -> u8 {
        let is_same = |known: &Owner| {
            (known.display, known.is_bar) == (new.display, new.is_bar)
                && self.name(known.package) == self.name(new.package)
        };
        let position = self.owners.iter().position(is_same).unwrap_or(self.owners.len());
        if position == MOST_OWNERS {
            self.is_partial = true;
            return NO_OWNER;
        }
        if position == self.owners.len() {
            self.owners.push(new);
        }
        position as u8
    }

    /// Whether anything but bars and keyboards is on show.
    pub fn shows_an_app(&self) -> bool {
        self.shown().any(|(_, node)| self.owners.get(usize::from(node.owner)).is_some_and(|owner| !owner.is_bar))
    }

    pub fn is_in_front(&self, owner: u8) -> bool {
        self.owners.get(usize::from(owner)).is_some_and(|it| it.is_in_front)
    }

    /// Whether the screen as this owner has it differs from the whole, in its app or in its nodes.
    pub fn has_own_view(&self, owner: u8) -> bool {
        self.owners.get(usize::from(owner)).is_some_and(|it| it.has_own_view)
    }

    /// The apps on show that have a view of their own. The system's bars and shade are no app.
    pub fn apps_with_views(&self) -> impl Iterator<Item = u8> {
        let apps =
            self.owners.iter().zip(0..).filter(|(it, _)| !it.is_bar && self.name(it.package) != platform::SYSTEM_UI);
        apps.map(|(_, owner)| owner).filter(|owner| self.has_own_view(*owner))
    }

    /// The screen with this owner in front and no other app on it. Nodes keep their numbers.
    pub fn view_of(&self, owner: u8) -> Self {
        let mut view = self.clone();
        let package = self.owners.get(usize::from(owner)).and_then(|own| self.names.get(own.package as usize));
        if let Some(package) = package.filter(|package| !package.is_empty() && !self.is_in_front(owner)) {
            (view.app, view.activity) = (*package, TextRange::default());
        }
        for node in view.nodes.iter_mut().filter(|node| node.owner != owner) {
            if self.owners.get(usize::from(node.owner)).is_some_and(|other| !other.is_bar) {
                node.on_screen = false;
                // Nor are they hidden nodes of this app.
                (node.text, node.description, node.id) = Default::default();
            }
        }
        sorts::note(&mut view);
        view
    }
}
