//! The machines that judge a capture: one for the whole screen, and one for each app on it that has a view of its own.

use alloc::string::String;
use alloc::vec::Vec;

use super::readings::Readings;
use super::ticket::ShownText;
use crate::machine::{Context, Machine};
use crate::screen::{Edit, Edits, Tree};

/// The whole screen under the app in front, or else the screen as this owner has it.
pub type View = Option<u8>;

struct AppView {
    owner: u8,
    tree: Tree,
    machine: Machine,
}

/// What questions reuse, so that a warm guard allocates nothing.
#[derive(Default)]
pub struct Buffers {
    pub scratch: Scratch,
    pub readings: Readings,
    pub edits: Edits,
    /// For a scan: the nodes at which no rule on taps holds.
    pub quiet: Vec<i64>,
}

#[derive(Default)]
pub struct Scratch {
    pub machine: Machine,
    /// Made when first asked for.
    views: Vec<AppView>,
    /// For a text that has to be put together.
    pub text: String,
    pub shown_text: Option<ShownText>,
}

impl Scratch {
    /// Computes all that depends on the capture alone.
    pub fn analyse(&mut self, context: &Context<'_>, edits: Option<&[Edit]>) {
        self.forget_views();
        self.machine.analyse(context, edits);
    }

    pub fn forget_views(&mut self) {
        self.views.clear();
        self.shown_text = None;
    }

    /// Forgets which touch was begun, as the time or the action is another.
    pub fn start_question(&mut self) {
        self.machine.ready_for = None;
        self.views.iter_mut().for_each(|view| view.machine.ready_for = None);
    }

    /// The machine for a view, the tree that it has analysed, and the buffer.
    #[inline(always)]
    pub fn view<'a>(&'a mut self, view: View, whole: &Context<'a>) -> (&'a mut Machine, &'a Tree, &'a mut String) {
        let position = view.map(|owner| self.position_of(owner, whole));
        match position.and_then(|position| self.views.get_mut(position)) {
            Some(AppView { machine, tree, .. }) => (machine, tree, &mut self.text),
            None => (&mut self.machine, whole.tree, &mut self.text),
        }
    }

    #[inline(never)]
    fn position_of(&mut self, owner: u8, whole: &Context<'_>) -> usize {
        self.views.iter().position(|known| known.owner == owner).unwrap_or_else(|| {
            let (tree, mut machine) = (whole.tree.view_of(owner), self.machine.sibling());
            // The whole screen's matcher has just seen these texts.
            core::mem::swap(&mut machine.matcher, &mut self.machine.matcher);
            machine.analyse(&Context { tree: &tree, ..*whole }, None);
            core::mem::swap(&mut machine.matcher, &mut self.machine.matcher);
            self.views.push(AppView { owner, tree, machine });
            self.views.len() - 1
        })
    }
}

impl Tree {
    /// The views in which a capture is judged.
    pub(super) fn views(&self) -> impl Iterator<Item = View> {
        core::iter::once(None).chain(self.apps_with_views().map(Some))
    }

    /// The view of the app that a node belongs to, if that is not simply the whole screen.
    #[inline]
    pub(super) fn own_view(&self, node: Option<usize>) -> View {
        Some(self.nodes.get(node?)?.owner).filter(|owner| self.has_own_view(*owner))
    }
}
