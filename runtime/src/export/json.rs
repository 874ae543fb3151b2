//! Writes JSON on one line. A library for it would outweigh all the rest of the export.

use alloc::string::String;
use core::fmt::{Display, Write};

#[derive(Default)]
pub struct Json(pub String);

impl Json {
    /// A number, a boolean or an opening bracket, after a comma if one is due.
    pub fn item(&mut self, item: &dyn Display) -> &mut Self {
        if !matches!(self.0.as_bytes().last(), None | Some(b'\n' | b'{' | b'[' | b':')) {
            self.0.push(',');
        }
        // A string takes whatever is written to it.
        let _ = write!(self.0, "{item}");
        self
    }

    pub fn close(&mut self, brackets: &str) -> &mut Self {
        self.0.push_str(brackets);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.item(&"\"");
        for character in text.chars() {
            match character {
                '"' | '\\' => self.0.extend(['\\', character]),
                '\0'..='\x1F' | '\x7F'..='\u{9F}' | '\u{2028}' | '\u{2029}' => {
                    let _ = write!(self.0, "\\u{:04x}", u32::from(character));
                }
                _ => self.0.push(character),
            }
        }
        self.close("\"")
    }

    pub fn key(&mut self, key: &str) -> &mut Self {
        self.text(key).close(":")
    }

    /// Leaves an empty text out.
    pub fn text_field(&mut self, key: &str, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.key(key).text(text) }
    }

    pub fn numbers(&mut self, numbers: &[i32]) -> &mut Self {
        numbers.iter().fold(self.item(&"["), |json, number| json.item(number)).close("]")
    }
}
