//! policyc's own JSON: `{"app": …, "windows": […]}`.

use policy_runtime::{Flag, Node, Screen};
use serde_json::{Map, Value, json};

use super::ReadError;
use super::capture::Capture;
use super::document::Json;
use super::fields::{Field, RawNode};

const SCREEN_KEYS: [&str; 5] = ["app", "activity", "display", "windows", "windows_ordered"];
const NODE_FIELDS: [(&str, Field); 10] = [
    ("text", Field::TEXT),
    ("description", Field::DESCRIPTION),
    ("hint", Field::HINT),
    ("id", Field::ID),
    ("class", Field::CLASS),
    ("package", Field::PACKAGE),
    ("bounds", Field::Bounds),
    ("visible", Field::VISIBLE),
    ("rows", Field::ROWS),
    ("drawing_order", Field::DRAWING_ORDER),
];

pub(super) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    let Some(windows) = root.get("windows") else { return Ok(None) };
    for member in root.members()? {
        refuse_misspelling(member, SCREEN_KEYS.into_iter())?;
    }
    let mut capture = Capture {
        app: root.text_of("app")?,
        activity: root.text_of("activity")?,
        display: root.get("display").map(display).transpose()?,
        windows_ordered: Some(root.get("windows_ordered").map_or(Ok(true), Json::boolean)?),
        ..Capture::default()
    };
    capture.add_trees(windows.items()?, |json, _| node(json).map(Some))?;
    Ok(Some(capture.finish()))
}

fn display(json: Json<'_>) -> Result<(i32, i32), ReadError> {
    match json.children().take(3).collect::<Vec<_>>()[..] {
        [width, height] if json.is_list() => Ok((width.pixels()?, height.pixels()?)),
        _ => Err(json.expected("`[width, height]` in pixels")),
    }
}

/// Hosts could already have fields of their own with the names of later ones, such as `keyboard`. So those are never
/// suggested for a misspelling, and are ignored where they have another type.
fn first_flags() -> impl Iterator<Item = Flag> + Clone {
    Flag::ALL.iter().copied().filter(|flag| flag.since().format == 1)
}

fn field(key: &str) -> Option<Field> {
    let named = NODE_FIELDS.iter().find(|(name, _)| *name == key);
    named.map(|(_, field)| *field).or_else(|| first_flags().find(|flag| flag.name() == key).map(Field::flag))
}

fn node(json: Json<'_>) -> Result<RawNode<'_>, ReadError> {
    let flags = first_flags().map(Flag::name);
    let names = NODE_FIELDS.iter().map(|(name, _)| *name).chain(flags).chain(["children"]);
    for member in json.members()?.filter(|member| field(member.key()).is_none() && member.key() != "children") {
        let key = member.key();
        let foreign = Field::from_getter(key).or_else(|| super::droidbot::field(key));
        let meant = foreign.or((key == "label").then_some(Field::TEXT));
        if let Some(name) = meant.and_then(|meant| names.clone().find(|name| field(name) == Some(meant))) {
            return Err(member.error("there is no such field", format!("did you mean `{name}`?")));
        }
        refuse_misspelling(member, names.clone())?;
    }
    let mut node = RawNode::default();
    node.fill(json, field)?;
    if json.says("keyboard") {
        node.set(Flag::Keyboard, true);
    }
    node.display = json.get("display").and_then(|id| id.integer().ok()?.try_into().ok()).unwrap_or(0);
    Ok(node)
}

/// A host may add fields of its own, but one that is nearly a known name would be lost in silence.
pub(super) fn refuse_misspelling<'n>(
    member: Json<'_>,
    mut names: impl Iterator<Item = &'n str> + Clone,
) -> Result<(), ReadError> {
    let key = member.key();
    if names.clone().any(|name| name == key) {
        return Ok(());
    }
    let is_near = |name: &&str| {
        let slips = [0, 1, 2][(name.len() / 4).min(2)];
        name.len().abs_diff(key.len()) <= slips && strsim::osa_distance(name, &key.to_ascii_lowercase()) <= slips
    };
    match names.find(is_near) {
        Some(name) => Err(member.error("there is no such field", format!("did you mean `{name}`?"))),
        None => Ok(()),
    }
}

/// The screen in the native format, which [`read_screen`](crate::read_screen) reads back. Typed text is left out.
pub fn screen_json(screen: &Screen) -> Value {
    // The finished siblings at each depth, last first: going backwards, children come before their parent.
    let mut levels: Vec<Vec<Value>> = vec![Vec::new()];
    let in_order = |siblings: Vec<Value>| siblings.into_iter().rev().collect::<Value>();
    for node in screen.nodes().rev() {
        let mut object = node_json(node);
        levels.resize_with(node.depth() + 2, Vec::new);
        if let Some(children) = levels.pop().filter(|children| !children.is_empty()) {
            object.insert("children".into(), in_order(children));
        }
        levels[node.depth()].push(object.into());
    }
    let mut object = json!({ "app": screen.app() });
    if !screen.activity().is_empty() {
        object["activity"] = screen.activity().into();
    }
    if let Some((width, height)) = screen.display() {
        object["display"] = json!([width, height]);
    }
    if !screen.windows_ordered() {
        object["windows_ordered"] = false.into();
    }
    if screen.is_partial() {
        object["partial"] = true.into();
    }
    object["windows"] = in_order(levels.swap_remove(0));
    object
}

fn node_json(node: Node<'_>) -> Map<String, Value> {
    let mut object = Map::new();
    let is_inherited = node.parent().is_some_and(|parent| parent.package() == node.package());
    let texts = [
        ("class", node.class()),
        ("package", if is_inherited { "" } else { node.package() }),
        ("id", node.id()),
        ("text", if node.has(Flag::Editable) || node.has(Flag::Password) { "" } else { node.text() }),
        ("description", node.description()),
        ("hint", node.hint()),
    ];
    object.extend(texts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key.into(), text.into())));
    let bounds = node.bounds();
    object.insert("bounds".into(), json!([bounds.left, bounds.top, bounds.right, bounds.bottom]));
    let is_passed_down = |flag: Flag| {
        matches!(flag, Flag::Popup | Flag::Keyboard) && node.parent().is_some_and(|parent| parent.has(flag))
    };
    for flag in Flag::ALL.iter().filter(|flag| node.has(**flag) && !is_passed_down(**flag)) {
        object.insert(flag.name().into(), true.into());
    }
    if node.parent().is_none() {
        // Left out, it would be inferred again.
        object.insert(Flag::Popup.name().into(), node.has(Flag::Popup).into());
    }
    if !node.on_screen() {
        object.insert("visible".into(), false.into());
    }
    let display = if node.parent().is_none() { node.display() } else { 0 };
    for (key, number) in [("rows", node.rows()), ("drawing_order", node.drawing_order()), ("display", display)] {
        if number > 0 {
            object.insert(key.into(), number.into());
        }
    }
    object
}
