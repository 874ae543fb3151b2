//! The JSON of WebDriverAgent, idb and mobile-mcp. They describe the same elements, under different names.

use std::borrow::Cow;

use policy_runtime::Screen;

use super::{Dump, Element, xml};
use crate::dumps::ReadError;
use crate::dumps::document::{Json, Kind};

/// Types that no Android widget has.
const OWN_TYPES: [&str; 9] =
    ["Application", "StaticText", "TextField", "SecureTextField", "SearchField", "Icon", "Cell", "Other", "Key"];

pub(in crate::dumps) fn read(root: Json<'_>) -> Result<Option<Screen>, ReadError> {
    // WebDriver answers with the page source inside JSON.
    if let Some(source) = root.get("value").and_then(|value| value.text().ok()).filter(|text| xml::starts(text)) {
        return xml::read(source, 0).map(Some).map_err(|error| error.at("`value`"));
    }
    let is_claimed = root.get("bundleId").is_some() || root.get("backend").is_some();
    let data = |key| root.get("data").and_then(|data| data.get(key));
    let places = [Some(root), root.get("value"), root.get("elements"), data("raw"), data("elements")];
    let is_tree = |tree: &Json<'_>| {
        let is_element = |json| has_frame(json) && (is_claimed || is_of_ios(json));
        roots(*tree).any(is_element) || is_claimed && tree.key() == "elements"
    };
    let Some(tree) = places.into_iter().flatten().find(is_tree) else { return Ok(None) };
    let is_application = |json: &Json<'_>| json.text_of("type").is_ok_and(|kind| kind.ends_with("Application"));
    if roots(tree).filter(is_application).count() > 1 {
        return Err(ReadError::two_dumps());
    }
    let mut dump = Dump { bundle_id: root.text_of("bundleId")?.into(), ..Dump::default() };
    if let Some(size) = root.get("screen") {
        dump.display = Some((size.pixels_of("width")?, size.pixels_of("height")?));
    }
    // Asked about one point, idb answers with the element there and nothing around it.
    dump.partial = !tree.is_list() && !is_application(&tree);
    dump.add_trees(roots(tree), |json, _| element(json).map(Some))?;
    Ok(Some(dump.finish()))
}

fn roots(tree: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    tree.children().filter(move |_| tree.is_list()).chain((!tree.is_list()).then_some(tree))
}

fn has_frame(json: Json<'_>) -> bool {
    ["rect", "frame", "AXFrame", "coordinates"].iter().any(|key| json.get(key).is_some())
}

/// mobile-mcp lists an Android screen in the same way, but without a `name` or a `value`.
fn is_of_ios(json: Json<'_>) -> bool {
    let is_own_key = |member: Json<'_>| matches!(member.key(), "AXFrame" | "AXLabel" | "rawIdentifier");
    let is_named = ["name", "value"].iter().any(|key| json.text_of(key).is_ok_and(|text| !text.is_empty()));
    json.children().any(is_own_key) || json.text_of("type").is_ok_and(|kind| is_own_type(kind, is_named))
}

/// Whether an element of mobile-mcp's is an iPhone's.
pub(in crate::dumps) fn is_own_type(kind: &str, has_name_or_value: bool) -> bool {
    let is_shared = matches!(kind, "Button" | "Switch" | "Image");
    OWN_TYPES.contains(&kind) || kind.starts_with(super::element::TYPE_PREFIX) || is_shared && has_name_or_value
}

fn element(json: Json<'_>) -> Result<Element<'_>, ReadError> {
    let mut element = Element::default();
    fill(&mut element, json)?;
    Ok(element)
}

pub(super) fn fill<'a>(element: &mut Element<'a>, json: Json<'a>) -> Result<(), ReadError> {
    let mut title = "";
    for member in json.members()?.filter(|member| member.text() != Ok("")) {
        match member.key() {
            "type" => element.set_kind(member.text()?),
            "label" | "AXLabel" | "accessibilityText" => element.label = member.text()?.into(),
            "title" => title = member.text()?,
            "name" => element.name = member.text()?.into(),
            "identifier" | "rawIdentifier" | "AXUniqueId" | "uniqueId" | "resourceId" | "resource-id" => {
                element.identifier = member.text()?.into()
            }
            "value" | "AXValue" => element.value = value(member)?,
            "text" if element.value.is_empty() => element.value = value(member)?,
            "placeholder" | "placeholderValue" | "hintText" => element.placeholder = member.text()?.into(),
            "traits" | "role" | "subrole" => {
                roots(member).filter_map(|name| name.text().ok()).for_each(|names| element.add_traits(names))
            }
            "enabled" | "isEnabled" => element.disabled = !flag(member)?,
            "visible" | "isVisible" => element.invisible = !flag(member)?,
            "hidden" => element.invisible = flag(member)?,
            "focused" | "isFocused" => element.focused = flag(member)?,
            "selected" => element.selected |= flag(member)?,
            "checked" => element.checked = flag(member)?,
            "rect" | "frame" | "AXFrame" | "coordinates" => element.set_frame(frame(member)?),
            _ => {}
        }
    }
    if element.label.is_empty() {
        element.label = title.into();
    }
    Ok(())
}

fn value(json: Json<'_>) -> Result<Cow<'_, str>, ReadError> {
    Ok(match json.kind() {
        Kind::Bool(on) => u8::from(*on).to_string().into(),
        Kind::Integer(_) | Kind::Decimal(_) => json.decimal()?.to_string().into(),
        _ => json.text()?.into(),
    })
}

/// WebDriverAgent writes its flags as "1" and "0".
fn flag(json: Json<'_>) -> Result<bool, ReadError> {
    match json.integer() {
        Ok(number @ (0 | 1)) => Ok(number == 1),
        _ => json.boolean(),
    }
}

/// Reads `{{x, y}, {width, height}}`, or an object with those names.
fn frame(json: Json<'_>) -> Result<[f64; 4], ReadError> {
    let wrong = || json.error("this is not a frame", "give `x`, `y`, `width` and `height` in points");
    let numbers: Option<Vec<f64>> = match json.text() {
        Ok(text) => text.split(',').take(5).map(|part| part.trim_matches(['{', '}', ' ']).parse().ok()).collect(),
        Err(_) => ["x", "y", "width", "height"].iter().map(|key| json.get(key)?.decimal().ok()).collect(),
    };
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(wrong)
}
