//! Screens sketched as lines of text, each of which is built in several layouts.
//!
//! `# NAME = ANSWER` starts a sketch, and ` | ` parts the cells of a line. A cell is `text`, `<description>`,
//! `[button]`, `[<icon>]`, `[x ticked]`, `[o not ticked]`, `{hint: typed text}` or `(>slider)`. `>` marks the one that
//! is acted on, and `#id` ends a text or a hint. The lines `list` and `end` enclose a list, and `dialog` and
//! `notification` start a window.

use policyc::runtime::{Action, Event, Place, Screen};
use serde_json::{Value, json};

const LINE: i64 = 90;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// A group for each line, as views have.
    Rows,
    /// The same, from right to left.
    Mirrored,
    /// No groups, and each button's words in a child, as Compose and web pages have.
    Flat,
    /// No groups, and the tree lists each column in turn, as a constraint layout may.
    Columns,
    /// Every cell on a line of its own.
    Stacked,
    /// Each line of plain texts as one description, as Flutter has.
    Merged,
}

pub const LAYOUTS: [Layout; 6] =
    [Layout::Rows, Layout::Mirrored, Layout::Flat, Layout::Columns, Layout::Stacked, Layout::Merged];

pub struct Sketch {
    pub name: &'static str,
    pub answer: &'static str,
    lines: Vec<&'static str>,
}

pub fn sketches(file: &'static str) -> Vec<Sketch> {
    let sketch = |text: &'static str| {
        let mut lines = text.lines().filter(|line| !line.is_empty());
        let (name, answer) = lines.next().and_then(|head| head.split_once(" = ")).unwrap();
        Sketch { name, answer, lines: lines.collect() }
    };
    file.split("\n# ").skip(1).map(sketch).collect()
}

/// A text, and the id that ends it.
fn with_id(text: &str, field: &str) -> Value {
    match text.rsplit_once('#').filter(|(before, _)| !before.ends_with(' ') && (!before.is_empty() || field == "hint"))
    {
        Some((text, id)) => json!({field: text, "id": format!("com.example.app:id/{id}")}),
        None => json!({field: text}),
    }
}

/// A cell's node, and what is done to it if it is the marked one.
fn node(cell: &str, layout: Layout, bounds: [i64; 4]) -> (Value, Option<Event>) {
    let within = |open: char, close: char| cell.strip_prefix(open)?.strip_suffix(close);
    let marked = |event| cell.chars().nth(1).is_some_and(|mark| mark == '>').then_some(event);
    let (mut node, more, event) = if let Some(inner) = within('{', '}') {
        let (hint, typed) = inner.trim_start_matches('>').split_once(": ").unwrap();
        let more = json!({"text": typed, "class": "android.widget.EditText", "editable": true, "clickable": true});
        (with_id(hint, "hint"), more, marked(Event::Submit))
    } else if let Some(inner) = within('[', ']').map(|inner| inner.trim_start_matches('>')) {
        let node = match inner.split_at_checked(2) {
            Some((tick @ ("x " | "o "), name)) => json!({"text": name, "checkable": true, "checked": tick == "x "}),
            _ if inner.starts_with('<') => {
                json!({"description": inner.trim_matches(['<', '>']), "class": "android.widget.ImageButton"})
            }
            _ if layout == Layout::Flat => json!({"children": [{"text": inner, "bounds": bounds}]}),
            _ => json!({"text": inner, "class": "android.widget.Button"}),
        };
        (node, json!({"clickable": true}), marked(Event::Tap))
    } else if let Some(inner) = within('(', ')').and_then(|inner| inner.strip_prefix('>')) {
        (json!({"text": inner}), json!({"clickable": true}), Some(Event::Swipe))
    } else if let Some(inner) = within('<', '>') {
        (json!({"description": inner}), json!({"class": "android.widget.ImageView"}), None)
    } else {
        (with_id(cell, "text"), json!({"class": "android.widget.TextView"}), None)
    };
    node.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    node["bounds"] = json!(bounds);
    (node, event)
}

struct Builder<'a> {
    layout: Layout,
    lines: std::iter::Peekable<std::slice::Iter<'a, &'static str>>,
    top: i64,
    action: Option<Action>,
}

impl Builder<'_> {
    /// The nodes up to the end of a list or a window.
    fn nodes(&mut self) -> Vec<Value> {
        let mut nodes = Vec::new();
        while let Some(line) = self.lines.next_if(|line| !["end", "dialog", "notification"].contains(line)) {
            let top = self.top;
            if *line == "list" {
                let children = self.nodes();
                self.lines.next();
                nodes.push((0, json!({"scrollable": true, "bounds": [0, top, 1080, self.top], "children": children})));
                continue;
            }
            let cells = self.cells(line);
            if cells.len() > 1 && matches!(self.layout, Layout::Rows | Layout::Mirrored | Layout::Merged) {
                nodes.push((0, json!({"bounds": [0, top, 1080, self.top], "children": cells})));
            } else {
                nodes.extend(cells.into_iter().enumerate());
            }
        }
        if self.layout == Layout::Columns {
            nodes.sort_by_key(|(column, _)| *column > 0);
        }
        nodes.into_iter().map(|(_, node)| node).collect()
    }

    fn cells(&mut self, line: &str) -> Vec<Value> {
        let merged = format!("<{}>", line.replace(" | ", "\n"));
        let is_merged = self.layout == Layout::Merged && !line.contains(['[', '{', '<', '#']) && !line.contains("(>");
        let cells: Vec<&str> = if is_merged { vec![&merged] } else { line.split(" | ").collect() };
        let (count, mut nodes) = (cells.len() as i64, Vec::new());
        for (column, cell) in (0..).zip(cells) {
            let (left, right) = match self.layout {
                Layout::Stacked => (0, 1080),
                Layout::Mirrored => (1080 - 1080 * (column + 1) / count, 1080 - 1080 * column / count),
                _ => (1080 * column / count, 1080 * (column + 1) / count),
            };
            let (mut node, event) = node(cell, self.layout, [left, self.top, right, self.top + LINE]);
            if is_merged {
                node["class"] = json!("android.view.View");
            }
            let middle = Place::Point((left + right) as i32 / 2, (self.top + LINE / 2) as i32);
            self.action = event.map(|event| Action::new(event).at(middle)).or(self.action.take());
            self.top += if self.layout == Layout::Stacked || column == count - 1 { LINE } else { 0 };
            nodes.push(node);
        }
        nodes
    }
}

impl Sketch {
    pub fn build(&self, layout: Layout) -> (Screen, Action) {
        let mut builder = Builder { layout, lines: self.lines.iter().peekable(), top: 80, action: None };
        let mut windows = vec![json!({"bounds": [0, 0, 1080, 2400], "popup": false, "children": builder.nodes()})];
        while let Some(kind) = builder.lines.next() {
            let is_dialog = *kind == "dialog";
            let top = if is_dialog { 1200 } else { 0 };
            builder.top = top;
            let mut children = builder.nodes();
            let package = if is_dialog { "com.example.app" } else { "com.android.systemui" };
            children.iter_mut().for_each(|child| child["package"] = json!(package));
            let bounds = [0, top, 1080, builder.top];
            windows.push(json!({"bounds": bounds, "popup": is_dialog, "package": package, "children": children}));
        }
        let screen = json!({"app": "com.example.app", "display": [1080, 2400], "windows": windows});
        (policyc::read_screen(screen.to_string().as_bytes()).unwrap(), builder.action.expect(self.name))
    }
}
