//! Lays out the screens that tests write inline: one node to a row, from the top of a phone's display.

use policy_runtime::{Bounds, Flag, NodeSpec, Screen, ScreenBuilder};

use super::Problem;
use crate::run::text::unknown_name_help;
use crate::syntax::ast::{Attribute, Expr, ExprKind, InlineNode, Prefix};

const DISPLAY: Bounds = Bounds::new(0, 0, 1080, 2400);
const KEYBOARD_PACKAGE: &str = "com.android.inputmethod.latin";
const ROW_HEIGHT: i64 = 150;

/// Each kind's class and flags.
const KINDS: &[(&str, &str, &[Flag])] = &[
    ("button", "android.widget.Button", &[Flag::Clickable]),
    ("text", "android.widget.TextView", &[]),
    ("field", "android.widget.EditText", &[Flag::Clickable, Flag::Editable]),
    ("image", "android.widget.ImageView", &[]),
    ("list", "androidx.recyclerview.widget.RecyclerView", &[Flag::Scrollable]),
    ("group", "android.view.ViewGroup", &[]),
    ("dialog", "android.widget.FrameLayout", &[Flag::Popup]),
    ("window", "android.widget.FrameLayout", &[]),
    ("keyboard", "android.widget.FrameLayout", &[Flag::Keyboard]),
];
const OTHER_ATTRIBUTES: &[&str] =
    &["text", "description", "hint", "id", "class", "package", "bounds", "rows", "hidden", "display"];

pub fn screen(app: &str, attributes: &[Attribute], nodes: &[InlineNode]) -> Result<Screen, Problem> {
    let (mut builder, mut display) = (Screen::builder(app), DISPLAY);
    for attribute in attributes {
        match attribute.name.value.as_str() {
            "activity" => builder.activity(text(attribute)?),
            "partial" if flag(attribute)? => builder.partial(),
            "partial" => {}
            "display" => match numbers(attribute).as_deref() {
                Some(&[width @ 1..=100_000, height @ 1..=100_000]) => display = Bounds::new(0, 0, width, height),
                _ => return Err(takes(attribute, "`[width, height]` in pixels")),
            },
            _ => return Err(unknown(attribute, ["activity", "display", "partial"])),
        }
    }
    builder.display(display.right, display.bottom);
    let mut layout = Layout { builder, focus_fields: fields(nodes) == 1, windows: Vec::new() };
    layout.builder.open(&enabled(display, "android.widget.FrameLayout"));
    layout.stack(nodes, display, app)?;
    layout.builder.close();
    // A window may hold another, which goes on top of it.
    let mut shown = 0;
    while let Some((window, package)) = layout.windows.get(shown).copied() {
        layout.add(window, place_of(window, display), package)?;
        shown += 1;
    }
    Ok(layout.builder.finish())
}

/// Where a window lies unless it has `bounds`.
fn place_of(window: &InlineNode, display: Bounds) -> Bounds {
    let (width, height) = (display.right, display.bottom);
    match window.kind.value.as_str() {
        "dialog" => Bounds::new(width / 12, height * 7 / 24, width * 11 / 12, height * 17 / 24),
        "keyboard" => Bounds::new(0, height * 2 / 3, width, height),
        _ => display,
    }
}

struct Layout<'a> {
    builder: ScreenBuilder,
    focus_fields: bool,
    /// Each with the package of the window that it is written in.
    windows: Vec<(&'a InlineNode, &'a str)>,
}

impl<'a> Layout<'a> {
    fn stack(&mut self, nodes: &'a [InlineNode], within: Bounds, app: &'a str) -> Result<(), Problem> {
        let height = row_height(within, nodes.iter().map(rows).sum());
        let mut top = within.top;
        for node in nodes {
            if is_window(node) {
                self.windows.push((node, app));
                continue;
            }
            let bottom = top.saturating_add(height.saturating_mul(rows(node)));
            self.add(node, Bounds::new(within.left, top, within.right, bottom), app)?;
            top = bottom;
        }
        Ok(())
    }

    fn add(&mut self, node: &'a InlineNode, bounds: Bounds, mut app: &'a str) -> Result<(), Problem> {
        let kind = node.kind.value.as_str();
        let known = KINDS.iter().find(|(name, ..)| *name == kind);
        let (_, class, flags) = known.ok_or_else(|| Problem::unknown(node.kind.span, kind))?;
        let mut spec = enabled(bounds, class);
        flags.iter().for_each(|flag| spec.set(*flag, true));
        spec.set(Flag::Focused, kind == "field" && self.focus_fields);
        let label = node.label.as_ref().map_or("", |label| &label.value);
        match kind {
            "button" | "text" => spec.text = label,
            "field" => spec.hint = label,
            "dialog" => {}
            _ => spec.description = label,
        }
        if is_window(node) {
            spec.package = if kind == "keyboard" { KEYBOARD_PACKAGE } else { app };
        }
        for attribute in &node.attributes {
            if attribute.name.value == "display" && !is_window(node) {
                return Err(Problem::new(
                    attribute.name.span,
                    "only a `window`, a `dialog` or a `keyboard` has a `display`",
                ));
            }
            apply(attribute, &mut spec)?;
        }
        if is_window(node) && kind != "dialog" {
            app = spec.package;
        }
        let mut spec: NodeSpec<'_> = spec;
        let full_id = format!("{}:id/{}", if spec.package.is_empty() { app } else { spec.package }, spec.id);
        if !spec.id.is_empty() && !spec.id.contains(':') {
            spec.id = &full_id;
        }
        self.builder.open(&spec);

        let mut inside = spec.bounds;
        if kind == "dialog" && !label.is_empty() {
            let height = row_height(inside, node.children.iter().map(rows).sum::<i32>() + 1);
            let bottom = inside.top.saturating_add(height);
            let mut title =
                enabled(Bounds::new(inside.left, inside.top, inside.right, bottom), "android.widget.TextView");
            (title.text, title.id) = (label, "android:id/alertTitle");
            self.builder.open(&title);
            self.builder.close();
            inside.top = bottom;
        }
        self.stack(&node.children, inside, app)?;
        self.builder.close();
        Ok(())
    }
}

fn enabled(bounds: Bounds, class: &str) -> NodeSpec<'_> {
    let mut spec = NodeSpec::new(bounds);
    spec.class = class;
    spec.set(Flag::Enabled, true);
    spec
}

fn is_window(node: &InlineNode) -> bool {
    matches!(node.kind.value.as_str(), "dialog" | "window" | "keyboard")
}

/// How many of its parent's rows it takes.
fn rows(node: &InlineNode) -> i32 {
    let placed = is_window(node) || node.attributes.iter().any(|attribute| attribute.name.value == "bounds");
    if placed { 0 } else { node.children.iter().map(rows).sum::<i32>().max(1) }
}

fn row_height(within: Bounds, rows: i32) -> i32 {
    (within.height() / i64::from(rows.max(1))).clamp(1, ROW_HEIGHT) as i32
}

fn fields(nodes: &[InlineNode]) -> usize {
    nodes.iter().map(|node| usize::from(node.kind.value == "field") + fields(&node.children)).sum()
}

fn apply<'a>(attribute: &'a Attribute, spec: &mut NodeSpec<'a>) -> Result<(), Problem> {
    match attribute.name.value.as_str() {
        "text" => spec.text = text(attribute)?,
        "description" => spec.description = text(attribute)?,
        "hint" => spec.hint = text(attribute)?,
        "id" => spec.id = text(attribute)?,
        "class" => spec.class = text(attribute)?,
        "package" => spec.package = text(attribute)?,
        "hidden" => spec.hidden = flag(attribute)?,
        "rows" => spec.rows = whole_number(attribute, "a number, as in `rows=20`")?,
        "display" => spec.display = whole_number(attribute, "a display's id, as in `display=2`")?,
        "bounds" => {
            let Some(&[left, top, right, bottom]) = numbers(attribute).as_deref() else {
                return Err(takes(attribute, "`[left, top, right, bottom]` in pixels"));
            };
            spec.bounds = Bounds::new(left, top, right, bottom);
        }
        name => {
            let known = || Flag::ALL.iter().map(|flag| flag.name()).chain(OTHER_ATTRIBUTES.iter().copied());
            spec.set(Flag::from_name(name).ok_or_else(|| unknown(attribute, known()))?, flag(attribute)?);
        }
    }
    Ok(())
}

fn text(attribute: &Attribute) -> Result<&str, Problem> {
    match attribute.value.as_ref().map(|value| &value.value) {
        Some(ExprKind::Text(text)) => Ok(text),
        _ => Err(takes(attribute, "a text in quotes")),
    }
}

fn flag(attribute: &Attribute) -> Result<bool, Problem> {
    match attribute.value.as_ref().map(|value| &value.value) {
        None => Ok(true),
        Some(ExprKind::Bool(on)) => Ok(*on),
        Some(_) => Err(takes(attribute, "`true`, `false` or no value")),
    }
}

fn whole_number(attribute: &Attribute, what: &str) -> Result<u32, Problem> {
    let number = attribute.value.as_ref().and_then(number);
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| takes(attribute, what))
}

fn numbers(attribute: &Attribute) -> Option<Vec<i32>> {
    match &attribute.value.as_ref()?.value {
        ExprKind::List(items) => items.iter().map(number).collect(),
        _ => None,
    }
}

fn number(expr: &Expr) -> Option<i32> {
    match &expr.value {
        ExprKind::Number(number) => (*number).try_into().ok(),
        ExprKind::Prefix(Prefix::Minus, operand) => number(operand)?.checked_neg(),
        _ => None,
    }
}

fn takes(attribute: &Attribute, what: &str) -> Problem {
    Problem::new(attribute.name.span, format!("`{}` takes {what}", attribute.name.value))
}

fn unknown<'a>(attribute: &Attribute, known: impl IntoIterator<Item = &'a str>) -> Problem {
    let name = &attribute.name.value;
    Problem::new(
        attribute.name.span,
        format!("there is no attribute `{name}` here; {}", unknown_name_help(name, known)),
    )
}
