//! Untrusted text, spelled so that it stays text in the page, in a policy and in a shell.

use crate::run::text::printable;

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For a reader: on one line, and with nothing that could reorder what is around it.
pub fn shown(text: &str) -> String {
    printable(&on_one_line(text)).into_owned()
}

/// Whether a reader could not see it, or it could move what they see.
fn is_unseen(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// A string of the policy language.
pub fn literal(text: &str) -> String {
    let spell = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if is_unseen(character) => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(spell)))
}

/// One word of a POSIX shell.
pub fn word(text: &str) -> String {
    let is_bare = |character: char| character.is_ascii_alphanumeric() || "_-+=.,:/@".contains(character);
    if !text.is_empty() && text.chars().all(is_bare) {
        text.to_owned()
    } else if text.contains(is_unseen) {
        let spell = |byte: u8| if is_bare(byte.into()) { char::from(byte).into() } else { format!("\\{byte:03o}") };
        format!("$'{}'", String::from_iter(text.bytes().map(spell)))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// A path as a word that no command takes for a flag.
pub fn path_word(path: &str) -> String {
    if path.starts_with('-') && path != "-" { word(&format!("./{path}")) } else { word(path) }
}
