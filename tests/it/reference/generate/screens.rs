//! Pages, and captures of them that differ in ways that leave the fingerprint alone.

use policyc::runtime::{Bounds, Flag, NodeSpec, Screen, ScreenBuilder};

use super::{APPS, Generator, IDS};

const CLASSES: &[&str] = &["w.Button", "w.ImageButton", "w.TextView", ""];
const FLAG_ODDS: [(Flag, u32); 7] = [
    (Flag::Clickable, 3),
    (Flag::Checked, 3),
    (Flag::Focused, 4),
    (Flag::Editable, 5),
    (Flag::LongClickable, 6),
    (Flag::Scrollable, 5),
    (Flag::Popup, 12),
];

pub struct Capture {
    /// Each page has a title and a window id of its own, and so a fingerprint of its own.
    pub page: usize,
    pub screen: Screen,
}

#[derive(Clone, Default)]
struct View {
    bounds: Bounds,
    /// The text, the description and the hint.
    texts: [String; 3],
    id: String,
    class: &'static str,
    flags: Vec<Flag>,
    hidden: bool,
    children: Vec<View>,
}

impl View {
    fn holds_a_list(&self) -> bool {
        self.children.iter().any(|child| child.flags.contains(&Flag::Scrollable) || child.holds_a_list())
    }

    fn add_to(&self, builder: &mut ScreenBuilder) {
        let mut node = NodeSpec::new(self.bounds);
        [node.text, node.description, node.hint] = self.texts.each_ref().map(String::as_str);
        (node.id, node.class, node.hidden) = (&self.id, self.class, self.hidden);
        self.flags.iter().for_each(|flag| node.set(*flag, true));
        builder.open(&node);
        self.children.iter().for_each(|child| child.add_to(builder));
        builder.close();
    }
}

impl Generator {
    fn view(&mut self) -> View {
        let (left, top) = (self.0.i32(-10..60), self.0.i32(-10..60));
        let flags: Vec<_> =
            FLAG_ODDS.into_iter().filter(|(_, odds)| self.one_in(*odds)).map(|(flag, _)| flag).collect();
        View {
            bounds: Bounds::new(left, top, left + self.0.i32(11..80), top + self.0.i32(11..80)),
            texts: [2, 5, 8].map(|odds| if self.one_in(odds) { self.prose() } else { String::new() }),
            id: self.pick(IDS).into(),
            class: self.pick(CLASSES),
            hidden: !flags.contains(&Flag::Scrollable) && self.one_in(8),
            flags,
            children: Vec::new(),
        }
    }

    /// Adds a view as the last child of `parent`, or somewhere under its last child.
    fn grow(&mut self, parent: &mut View) {
        match parent.children.last_mut() {
            Some(last) if self.one_in(3) => self.grow(last),
            _ => parent.children.push(self.view()),
        }
    }

    /// Texts and ticks change, and lists get more rows.
    fn vary(&mut self, view: &mut View) {
        match self.0.u8(..12) {
            0 | 1 => view.texts[self.0.usize(..3)] = self.prose(),
            2 => view.flags.retain(|flag| *flag != Flag::Checked),
            3 if !view.flags.contains(&Flag::Scrollable) => view.bounds.bottom += 1,
            _ => {}
        }
        view.children.iter_mut().for_each(|child| self.vary(child));
        if view.flags.contains(&Flag::Scrollable) && !view.holds_a_list() && self.one_in(2) {
            let mut row = self.view();
            row.flags.retain(|flag| *flag != Flag::Scrollable);
            view.children.push(row);
        }
    }

    pub fn captures(&mut self, page: usize) -> Vec<Capture> {
        let (app, name) = (self.pick(APPS), "z".repeat(page + 1));
        let texts = [name.clone(), String::new(), String::new()];
        let mut window = View { bounds: Bounds::new(0, 0, 100, 90), id: name, texts, ..View::default() };
        for _ in 0..if self.one_in(60) { 70 } else { self.0.usize(..12) } {
            self.grow(&mut window);
        }
        let mut captures = Vec::new();
        for _ in 0..self.0.usize(1..=3) {
            let mut builder = Screen::builder(app);
            builder.display(100, 100);
            window.add_to(&mut builder);
            captures.push(Capture { page, screen: builder.finish() });
            window.children.iter_mut().for_each(|child| self.vary(child));
        }
        captures
    }
}
