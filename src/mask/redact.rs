//! A dump without its secrets, in its own format. Only the strings that hold one change.

use std::ops::Range;

use policy_runtime::Bundle;

use super::{Masker, SECRET, replace};
use crate::ReadError;
use crate::dumps::strings::{self, DumpString};

/// The keys of iOS's dumps that hold no words from the screen.
const IOS_STRUCTURE: &str =
    "x y width height frame axframe nativeframe isenabled isvisible isfocused processid bundleid";

/// The dump, in UTF-8, with its passwords, one-time codes and other secrets masked. What other fields hold stays,
/// since an agent has to see what it typed.
pub fn redact(dump: &[u8], policy: &Bundle) -> Result<String, ReadError> {
    let screen = crate::read_screen(dump)?;
    let mut masker = Masker::new(policy);
    masker.note_screen(&screen);
    rewrite(dump, &super::secrets::on_screen(&screen), &mut masker)
}

fn rewrite(dump: &[u8], whole_secrets: &[&str], masker: &mut Masker) -> Result<String, ReadError> {
    let (text, strings) = strings::find(dump)?;
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    for string in strings.iter().filter(|string| !string.value.is_empty() && is_prose(string)) {
        let masked = if string.holds_a_tree() {
            rewrite(string.value.as_bytes(), whole_secrets, masker)?
        } else if whole_secrets.contains(&string.value.as_str()) {
            SECRET.to_owned()
        } else {
            masker.mask_secrets(&string.value)
        };
        if masked != string.value {
            changes.push((string.range.clone(), string.written(&masked)));
        }
    }
    Ok(replace(&text, changes.iter().map(|(range, written)| (range.clone(), written.as_str())).collect()))
}

/// A password may be "false" or "0", and the dump still has to be read.
fn is_prose(string: &DumpString) -> bool {
    let key = string.key.to_ascii_lowercase();
    let is_structure = ["bounds", "class", "package", "index", "order", "type"].iter().any(|part| key.contains(part))
        || IOS_STRUCTURE.split(' ').any(|name| key == name);
    let is_flag = ["true", "false"].iter().any(|word| string.value.eq_ignore_ascii_case(word));
    !is_structure && (!is_flag || key == "text")
}
