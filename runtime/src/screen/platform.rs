//! What Android's own windows, dialogs and keyboards look like in a tree.
//!
//! These are facts about the platform, not about any app. They are here because a screen is built before a policy sees it.

use crate::text::glob::id_name;

pub const SYSTEM_UI: &str = "com.android.systemui";

/// The layout that holds a whole dialog or sheet.
pub fn is_panel(id: &str) -> bool {
    id == "android:id/contentPanel"
        || matches!(id_name(id), "parentPanel" | "design_bottom_sheet" | "grant_dialog" | "grant_singleton")
}

/// Found only in a dialog, and kept by tools that prune the layouts.
pub fn is_dialog_part(id: &str) -> bool {
    id == "android:id/button1" || matches!(id_name(id), "alertTitle" | "permission_message")
}

/// Every `InputMethodService` puts its keys in this layout.
pub fn is_input_area(id: &str) -> bool {
    id == "android:id/inputArea"
}

pub fn is_keyboard_package(package: &str) -> bool {
    const NAMES: [&str; 7] = ["inputmethod", "input", "ime", "keyboard", "honeyboard", "swiftkey", "latin"];
    package.split(['.', '_']).any(|part| NAMES.contains(&part))
}

/// Its windows are on show beside an app's, and are no app in front.
pub fn is_system_package(package: &str) -> bool {
    package == SYSTEM_UI || is_keyboard_package(package)
}

/// By the id of its place, or by the English name of an `EditorInfo` action.
pub fn is_action_key(id: &str, label: &str) -> bool {
    const ACTIONS: [&str; 7] = ["enter", "return", "go", "search", "send", "next", "done"];
    id_name(id).ends_with("ime_action")
        || id_name(id).split('_').any(|part| part == "enter")
        || ACTIONS.iter().any(|action| label.eq_ignore_ascii_case(action))
}

pub fn is_delete_key(id: &str, label: &str) -> bool {
    let mut names = id_name(id).split('_').chain([label]);
    names.any(|name| ["del", "delete", "backspace"].iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// A push button. One that only switches something has its meaning in the text around it.
pub fn is_button(class: &str) -> bool {
    class
        .strip_suffix("Button")
        .is_some_and(|rest| !["Radio", "Toggle", "Compound"].iter().any(|it| rest.ends_with(it)))
}

/// Scrolls one page, where the other scrolling classes hold rows.
pub fn scrolls_a_page(class: &str) -> bool {
    ["ScrollView", "WebView", "ViewPager"].iter().any(|name| class.ends_with(name))
}

/// A list, even when it is too short to scroll.
pub fn holds_rows(class: &str) -> bool {
    ["RecyclerView", "ListView", "GridView"].iter().any(|name| class.ends_with(name))
}

/// What a key does to the node that has the focus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyPress {
    /// Submits a field, or presses a control.
    Enter,
    /// Presses a control.
    Space,
}

/// By the name or the number of a `KeyEvent` code.
/// A name may have a prefix or modifiers, as `KEYCODE_NUMPAD_ENTER` and `Shift+Enter` do.
pub fn key_press(key: &str) -> Option<KeyPress> {
    const ENTER: [&str; 10] = ["enter", "return", "center", "66", "160", "23", "96", "109", "\n", "\r"];
    // A gamepad's buttons stand in for the D-pad's centre where an app ignores them.
    const BUTTONS: [&str; 2] = ["a", "select"];
    const SPACE: [&str; 2] = ["space", "62"];
    let is_among = |part: &str, names: &[&str]| names.iter().any(|known| part.eq_ignore_ascii_case(known));
    // A line break is the key itself, unless it only trails a name.
    let name = Some(key.trim_ascii()).filter(|name| !name.is_empty()).unwrap_or(key);
    let (mut press, mut follows_button) = (None, false);
    for part in name.split(['+', '-', '_', ' ', ',']).map(|part| part.trim_start_matches('0')) {
        if is_among(part, &ENTER) || follows_button && is_among(part, &BUTTONS) {
            return Some(KeyPress::Enter);
        } else if is_among(part, &SPACE) {
            press = Some(KeyPress::Space);
        }
        follows_button = is_among(part, &["button"]);
    }
    press
}
