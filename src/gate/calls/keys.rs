//! Android's key events.

use policy_runtime::{Action, Event};

use crate::gate::Act;

/// A key by its code or its name, with or without `KEYCODE_`. `is_modified` is for Ctrl, Alt and the like.
pub fn read(key: &str, is_modified: bool) -> Act {
    if is_modified {
        return Act::unknown("a key combination");
    }
    if Action::new(Event::Key).with_text(key).presses_enter() {
        return Act::new(Event::Submit);
    }
    let given = key.trim().to_uppercase();
    let name = match given.parse() {
        Ok(code) => match name_of(code) {
            Some(name) => name,
            None => return Act::with_text(Event::Key, given),
        },
        Err(_) => given.strip_prefix("KEYCODE_").unwrap_or(&given).to_owned(),
    };
    match name.as_str() {
        "PASTE" => Act::unknown("a paste of text that the guard has not seen"),
        "BACK" => Act::new(Event::Back),
        "HOME" => Act::new(Event::Home),
        _ => match character_of(&name) {
            Some(character) => Act::with_text(Event::Type, character),
            None => Act::with_text(Event::Key, name),
        },
    }
}

/// The numbers are those of `android.view.KeyEvent`.
fn name_of(code: u16) -> Option<String> {
    let name = match code {
        7..=16 => return Some((code - 7).to_string()),
        29..=54 => return Some(char::from(b'A' + (code - 29) as u8).into()),
        144..=153 => return Some(format!("NUMPAD_{}", code - 144)),
        3 => "HOME",
        4 => "BACK",
        5 => "CALL",
        6 => "ENDCALL",
        19 => "DPAD_UP",
        20 => "DPAD_DOWN",
        21 => "DPAD_LEFT",
        22 => "DPAD_RIGHT",
        24 => "VOLUME_UP",
        25 => "VOLUME_DOWN",
        26 => "POWER",
        55 => "COMMA",
        56 => "PERIOD",
        61 => "TAB",
        62 => "SPACE",
        67 => "DEL",
        69 => "MINUS",
        76 => "SLASH",
        77 => "AT",
        82 => "MENU",
        187 => "APP_SWITCH",
        279 => "PASTE",
        _ => return None,
    };
    Some(name.to_owned())
}

fn character_of(name: &str) -> Option<char> {
    match name {
        "SPACE" => Some(' '),
        "COMMA" => Some(','),
        "PERIOD" => Some('.'),
        "MINUS" => Some('-'),
        "SLASH" => Some('/'),
        "AT" => Some('@'),
        _ => {
            let character: char = name.strip_prefix("NUMPAD_").unwrap_or(name).parse().ok()?;
            character.is_ascii_alphanumeric().then(|| character.to_ascii_lowercase())
        }
    }
}
