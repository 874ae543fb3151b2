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
pub fn key_press(key: &str) -> Option<KeyPress> {
    const ENTER: [&str; 10] =
        ["enter", "return", "numpad_enter", "dpad_center", "center", "66", "160", "23", "\n", "\r"];
    const SPACE: [&str; 4] = ["space", "button_a", "62", "96"];
    let key = key.trim_matches(' ');
    let prefixed = key.split_at_checked("keycode_".len()).filter(|(start, _)| start.eq_ignore_ascii_case("keycode_"));
    let name = prefixed.map_or(key.trim_start_matches(['+', '0']), |(_, name)| name);
    let is_among = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    [(KeyPress::Enter, ENTER.as_slice()), (KeyPress::Space, SPACE.as_slice())]
        .into_iter()
        .find_map(|(press, names)| is_among(names).then_some(press))
}
