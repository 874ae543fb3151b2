//! A screen in the native format.

use alloc::string::String;

use super::Export;
use crate::layout::Subject;
use crate::{Flag, Node, Screen};

/// What a field holds, whatever its length.
pub const TYPED: &str = "zq";
/// A longer text in a field is neither its prompt nor an address.
const MOST_WORDS_IN_FIELD: usize = 4;

impl Export {
    /// Writes a screen, as `eval`, `scan` and `screen file` read it.
    pub fn screen(&mut self, screen: &Screen) {
        self.json.item(&"{").key("app").text(screen.app()).text_field("activity", screen.activity());
        if let Some((width, height)) = screen.display() {
            self.json.key("display").numbers(&[width, height]);
        }
        if !screen.windows_ordered() {
            self.json.key("windows_ordered").item(&false);
        }
        // A screen past a limit has no nodes left to write.
        if screen.is_partial() || screen.exceeded().is_some() {
            self.json.key("partial").item(&true);
        }
        self.json.key("windows").item(&"[");
        for node in screen.nodes() {
            self.node(node);
            let next_depth = screen.node(node.index() + 1).map_or(0, Node::depth);
            if next_depth > node.depth() {
                self.json.key("children").item(&"[");
            } else {
                (next_depth..node.depth()).fold(self.json.close("}"), |json, _| json.close("]}"));
            }
        }
        self.json.close("]}");
    }

    /// Opens a node's object, and writes all but its children.
    fn node(&mut self, node: Node<'_>) {
        let [text, description, hint, id] = self.texts_of(node);
        let (json, parent) = (&mut self.json, node.parent());
        json.item(&"{").text_field("class", node.class());
        if parent.is_none_or(|parent| parent.package() != node.package()) {
            json.text_field("package", node.package());
        }
        json.text_field("id", &id).text_field("text", &text);
        json.text_field("description", &description).text_field("hint", &hint);
        let bounds = node.bounds();
        json.key("bounds").numbers(&[bounds.left, bounds.top, bounds.right, bounds.bottom]);
        for &flag in Flag::ALL {
            // A reader would infer these two if they were left out.
            let is_inferred = flag == Flag::Editable || flag == Flag::Popup;
            if node.has(flag) || is_inferred {
                json.key(flag.name()).item(&node.has(flag));
            }
        }
        if !node.on_screen() {
            json.key("visible").item(&false);
        }
        let display = if parent.is_none() { node.display() } else { 0 };
        for (key, number) in [("rows", node.rows()), ("drawing_order", node.drawing_order()), ("display", display)] {
            if number > 0 {
                json.key(key).item(&number);
            }
        }
    }

    fn texts_of(&mut self, node: Node<'_>) -> [String; 4] {
        let mut mask = |text, subject| match subject {
            _ if node.on_screen() => {
                self.masker.unneeded(text, subject, Some(node.record).filter(|_| subject != Subject::Id))
            }
            Subject::Id => self.masker.unneeded(text, Subject::HiddenId, None),
            _ => self.masker.unneeded(text, Subject::HiddenText, None),
        };
        // An address bar is a field too, so one that nobody is typing in is masked as other texts are.
        let is_typed = node.has(Flag::Focused) || node.text().split_whitespace().nth(MOST_WORDS_IN_FIELD).is_some();
        let text = match node.text() {
            text if text.is_empty() || node.has(Flag::Password) => String::new(),
            _ if node.has(Flag::Editable) && is_typed => TYPED.into(),
            text => mask(text, Subject::Text),
        };
        // A resource's name is the same for every user. A web page's ids and Compose's tags may be made from data.
        let is_resource = node.id().split_once(':').is_some_and(|(_, name)| name.starts_with("id/"));
        let id = if is_resource { node.id().into() } else { mask(node.id(), Subject::Id) };
        [text, mask(node.description(), Subject::Description), mask(node.hint(), Subject::Hint), id]
    }
}
