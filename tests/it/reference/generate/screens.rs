//! Pages, and captures of them that differ in ways that leave the fingerprint alone.

use policyc::runtime::{Bounds, Flag, NodeSpec, Screen, ScreenBuilder};

use super::{APPS, Generator, IDS};
use crate::reference::labels::{self, Label};

const CLASSES: &[&str] = &["w.Button", "w.ImageButton", "w.TextView", ""];
const PRICES: &[&str] = &["€5", "€5", "€12", "€30", "USD 8", "$7"];
const FLAG_ODDS: [(Flag, u32); 7] = [
    (Flag::Clickable, 3),
    (Flag::Checked, 3),
    (Flag::Focused, 4),
    (Flag::Editable, 5),
    (Flag::LongClickable, 6),
    (Flag::Scrollable, 5),
    (Flag::Popup, 12),
];

#[derive(Default)]
pub struct Capture {
    /// Each page has a title and a window id of its own, and so a fingerprint of its own.
    pub page: usize,
    pub screen: Screen,
    pub is_partial: bool,
    /// From bottom to top.
    pub windows: Vec<Window>,
    /// For each node.
    pub labels: Vec<Vec<Label>>,
}

/// What the generator made a window to be. The runtime has to work that out.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Activity,
    Dialog,
    Floating,
    Keyboard,
    Bar,
}

#[derive(Clone)]
pub struct Window {
    pub role: Role,
    pub package: &'static str,
    pub display: u32,
    root: View,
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

    fn add_to(&self, builder: &mut ScreenBuilder, window: &Window) {
        let mut node = NodeSpec::new(self.bounds);
        [node.text, node.description, node.hint] = self.texts.each_ref().map(String::as_str);
        (node.id, node.class, node.hidden) = (&self.id, self.class, self.hidden);
        (node.package, node.display) = (window.package, window.display);
        self.flags.iter().for_each(|flag| node.set(*flag, true));
        builder.open(&node);
        self.children.iter().for_each(|child| child.add_to(builder, window));
        builder.close();
    }
}

impl Generator {
    /// Half are of a control's height. A view with a text may have a price for its description.
    fn view(&mut self, parent: Bounds) -> View {
        let height = if self.one_in(2) { self.0.i32(11..25) } else { self.0.i32(11..80) };
        let (left, top) =
            if self.one_in(2) { (parent.left, parent.top) } else { (self.0.i32(-10..60), self.0.i32(-10..60)) };
        let flags: Vec<_> =
            FLAG_ODDS.into_iter().filter(|(_, odds)| self.one_in(*odds)).map(|(flag, _)| flag).collect();
        let mut texts = [2, 5, 8].map(|odds| if self.one_in(odds) { self.prose() } else { String::new() });
        if !texts[0].is_empty() && self.one_in(2) {
            texts[1] = self.pick(PRICES).into();
        }
        View {
            bounds: Bounds::new(left, top, left + self.0.i32(11..80), top + height),
            texts,
            id: self.pick(IDS).into(),
            class: self.pick(CLASSES),
            hidden: !flags.contains(&Flag::Scrollable) && self.one_in(8),
            flags,
            children: Vec::new(),
        }
    }

    /// Adds a view as the last child of `parent`, or somewhere under its last child.
    fn grow(&mut self, parent: &mut View) {
        let bounds = parent.children.last().map_or(parent.bounds, |last| last.bounds);
        match parent.children.last_mut() {
            Some(last) if self.one_in(3) => self.grow(last),
            _ => parent.children.push(self.view(bounds)),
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
            let mut row = self.view(view.bounds);
            row.flags.retain(|flag| *flag != Flag::Scrollable);
            view.children.push(row);
        }
    }

    /// Its action key has a name that the runtime knows, or only a place. Some keyboards show no keys at all.
    fn keys(&mut self) -> Vec<View> {
        let corner = self.pick(&["Go", "Los", "."]);
        let keys = [("q", 0, 20, 62), ("Delete", 80, 100, 62), ("Space", 20, 75, 85), (corner, 80, 100, 85)];
        let key = |(text, left, right, top): (&str, i32, i32, i32)| View {
            bounds: Bounds::new(left, top, right, top + 13),
            texts: [text.into(), String::new(), String::new()],
            flags: vec![Flag::Clickable],
            ..View::default()
        };
        if self.one_in(4) { vec![] } else { keys.map(key).into() }
    }

    /// The windows beside a page's own. They hold no list, and are the same in all its captures.
    fn other_windows(&mut self, app: &'static str, name: &str) -> Vec<Window> {
        let others: Vec<_> = APPS.iter().copied().filter(|other| *other != app).collect();
        let kinds = [
            (Role::Activity, self.pick(&others), 1, Bounds::new(0, 0, 100, 100)),
            (Role::Dialog, self.pick(APPS), 0, Bounds::new(10, 20, 90, 70)),
            (Role::Floating, self.pick(&others), 0, Bounds::new(50, 30, 95, 70)),
            (Role::Keyboard, "org.keys", 0, Bounds::new(0, 60, 100, 100)),
            (Role::Bar, "com.android.systemui", 0, Bounds::new(0, 0, 100, 12)),
        ];
        let mut windows = vec![];
        for (number, (role, package, display, bounds)) in kinds.into_iter().enumerate() {
            if !self.one_in(if role == Role::Keyboard { 3 } else { 6 }) {
                continue;
            }
            let mut root = View { bounds, id: format!("{name}{}", "y".repeat(number + 1)), ..View::default() };
            for _ in 0..self.0.usize(..4) {
                let mut view = self.view(bounds);
                view.flags.retain(|flag| ![Flag::Scrollable, Flag::Popup].contains(flag));
                root.children.push(view);
            }
            match role {
                Role::Dialog => root.flags.push(Flag::Popup),
                Role::Keyboard => (root.flags, root.children) = (vec![Flag::Keyboard], self.keys()),
                _ => {}
            }
            windows.push(Window { role, package, display, root });
        }
        windows
    }

    fn capture(&mut self, page: usize, app: &str, windows: &[Window]) -> Option<Capture> {
        let (mut builder, is_partial) = (Screen::builder(app), self.one_in(10));
        builder.display(100, 100);
        if is_partial {
            builder.partial();
        }
        if self.one_in(8) {
            builder.windows_unordered();
        }
        windows.iter().for_each(|window| window.root.add_to(&mut builder, window));
        let screen = builder.finish();
        Some(Capture { page, labels: labels::of(&screen)?, screen, is_partial, windows: windows.to_vec() })
    }

    pub fn captures(&mut self, page: usize) -> Vec<Capture> {
        let (app, name) = (self.pick(APPS), "z".repeat(page + 1));
        // A tool whose capture failed gives an empty tree.
        if page == 1 && self.one_in(10) {
            return self.capture(page, app, &[]).into_iter().collect();
        }
        let texts = [name.clone(), String::new(), String::new()];
        let mut root = View { bounds: Bounds::new(0, 0, 100, 90), id: name.clone(), texts, ..View::default() };
        for _ in 0..if self.one_in(80) { 70 } else { self.0.usize(..12) } {
            self.grow(&mut root);
        }
        let mut windows = vec![Window { role: Role::Activity, package: app, display: 0, root }];
        windows.extend(self.other_windows(app, &name));
        let mut captures = Vec::new();
        for _ in 0..self.0.usize(1..=3) {
            captures.extend(self.capture(page, app, &windows));
            windows[0].root.children.iter_mut().for_each(|child| self.vary(child));
        }
        if captures.is_empty() { self.captures(page) } else { captures }
    }
}
