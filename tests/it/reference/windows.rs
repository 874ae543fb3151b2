//! The apps on a screen, and the screen as each of them has it.

use policyc::runtime::Node;

use super::generate::{Capture, Role, Window};
use super::nodes;

/// The whole screen under the foreground app, or the screen as the app of one window has it.
pub type View<'a> = Option<&'a Window>;

impl Window {
    pub fn is_app(&self) -> bool {
        !matches!(self.role, Role::Bar | Role::Keyboard)
    }

    pub fn is_of_same_app(&self, other: &Self) -> bool {
        (self.package, self.display) == (other.package, other.display)
    }
}

impl Capture {
    pub fn window_of(&self, node: Node<'_>) -> &Window {
        let root = nodes::window(node).index();
        &self.windows[self.screen.nodes().take(root).filter(|node| node.parent().is_none()).count()]
    }

    fn has_own_view(&self, window: &Window) -> bool {
        let mut apps = self.windows.iter().filter(|other| other.is_app());
        window.role != Role::Keyboard && apps.any(|other| !other.is_of_same_app(window))
    }

    /// The whole screen, and each app's view of it.
    pub fn views(&self) -> Vec<View<'_>> {
        let apps = self.windows.iter().filter(|window| window.is_app() && self.has_own_view(window));
        [None].into_iter().chain(apps.map(Some)).collect()
    }

    pub fn own_view(&self, target: Option<usize>) -> View<'_> {
        Some(self.window_of(self.screen.node(target?)?)).filter(|window| self.has_own_view(window))
    }

    /// Bars and keyboards are on show with every app.
    pub fn is_in_view(&self, node: Node<'_>, view: View<'_>) -> bool {
        view.is_none_or(|own| !self.window_of(node).is_app() || self.window_of(node).is_of_same_app(own))
    }
}
