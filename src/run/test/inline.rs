//! Lays out the screens that tests write inline: one node to a row, from the top of a phone's display.

use policy_runtime::{Bounds, Flag, NodeSpec, Screen, ScreenBuilder};

use super::Problem;
use crate::run::text::unknown_name_help;
use crate::syntax::ast::{Attribute, Expr, ExprKind, InlineNode, Prefix};

const DISPLAY: Bounds = Bounds::new(0, 0, 1080, 2400);
const DIALOG: Bounds = Bounds::new(90, 700, 990, 1700);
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
];
const OTHER_ATTRIBUTES: &[&str] =
    &["text", "description", "hint", "id", "class", "package", "bounds", "rows", "hidden"];

pub fn screen(app: &str, attributes: &[Attribute], nodes: &[InlineNode]) -> Result<Screen, Problem> {
    let mut builder = Screen::builder(app);
    builder.display(DISPLAY.right, DISPLAY.bottom);
    for attribute in attributes {
        match attribute.name.value.as_str() {
            "activity" => builder.activity(text(attribute)?),
            _ => return Err(unknown(attribute, ["activity"])),
        }
    }
    let mut layout = Layout { builder, app, focus_fields: fields(nodes) == 1, dialogs: Vec::new() };
    layout.builder.open(&enabled(DISPLAY, "android.widget.FrameLayout"));
    layout.stack(nodes, DISPLAY)?;
    layout.builder.close();
    // A dialog may hold another, which goes on top of it.
    let mut shown = 0;
    while let Some(dialog) = layout.dialogs.get(shown).copied() {
        layout.add(dialog, DIALOG)?;
        shown += 1;
    }
    Ok(layout.builder.finish())
}

struct Layout<'a> {
    builder: ScreenBuilder,
    app: &'a str,
    focus_fields: bool,
    dialogs: Vec<&'a InlineNode>,
}

impl<'a> Layout<'a> {
    fn stack(&mut self, nodes: &'a [InlineNode], within: Bounds) -> Result<(), Problem> {
        let height = row_height(within, nodes.iter().map(rows).sum());
        let mut top = within.top;
        for node in nodes {
            if is_dialog(node) {
                self.dialogs.push(node);
                continue;
            }
            let bottom = top.saturating_add(height.saturating_mul(rows(node)));
            self.add(node, Bounds::new(within.left, top, within.right, bottom))?;
            top = bottom;
        }
        Ok(())
    }

    fn add(&mut self, node: &'a InlineNode, bounds: Bounds) -> Result<(), Problem> {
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
        for attribute in &node.attributes {
            apply(attribute, &mut spec)?;
        }
        let full_id = format!("{}:id/{}", if spec.package.is_empty() { self.app } else { spec.package }, spec.id);
        if !spec.id.is_empty() && !spec.id.contains(':') {
            spec.id = &full_id;
        }
        self.builder.open(&spec);

        let mut inside = spec.bounds;
        if is_dialog(node) && !label.is_empty() {
            let height = row_height(inside, node.children.iter().map(rows).sum::<i32>() + 1);
            let bottom = inside.top.saturating_add(height);
            let mut title =
                enabled(Bounds::new(inside.left, inside.top, inside.right, bottom), "android.widget.TextView");
            (title.text, title.id) = (label, "android:id/alertTitle");
            self.builder.open(&title);
            self.builder.close();
            inside.top = bottom;
        }
        self.stack(&node.children, inside)?;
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

fn is_dialog(node: &InlineNode) -> bool {
    node.kind.value == "dialog"
}

/// How many of its parent's rows it takes.
fn rows(node: &InlineNode) -> i32 {
    let placed = is_dialog(node) || node.attributes.iter().any(|attribute| attribute.name.value == "bounds");
    if placed { 0 } else { node.children.iter().map(rows).sum::<i32>().max(1) }
}

fn row_height(within: Bounds, rows: i32) -> i32 {
    (within.height() / i64::from(rows.max(1))).clamp(1, ROW_HEIGHT) as i32
}

fn fields(nodes: &[InlineNode]) -> usize {
    nodes.iter().map(|node| usize::from(node.kind.value == "field") + fields(&node.children)).sum()
}

fn apply<'a>(attribute: &'a Attribute, spec: &mut NodeSpec<'a>) -> Result<(), Problem> {
    let value = attribute.value.as_ref();
    match attribute.name.value.as_str() {
        "text" => spec.text = text(attribute)?,
        "description" => spec.description = text(attribute)?,
        "hint" => spec.hint = text(attribute)?,
        "id" => spec.id = text(attribute)?,
        "class" => spec.class = text(attribute)?,
        "package" => spec.package = text(attribute)?,
        "hidden" => spec.hidden = flag(attribute)?,
        "rows" => {
            let rows = value.and_then(number).and_then(|rows| rows.try_into().ok());
            spec.rows = rows.ok_or_else(|| takes(attribute, "a number, as in `rows=20`"))?;
        }
        "bounds" => {
            let edges: Option<Vec<i32>> = match value.map(|value| &value.value) {
                Some(ExprKind::List(edges)) => edges.iter().map(number).collect(),
                _ => None,
            };
            let Some(&[left, top, right, bottom]) = edges.as_deref() else {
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
