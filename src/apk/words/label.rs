//! An app's string as a screen would show it, and as a pack's label.

use policy_runtime::layout::TokenKind;

use crate::check::MAX_KEYWORD_BYTES;
use crate::matching::keyword;

/// A text with more words is a message rather than a label.
const MAX_WORDS: usize = 8;

/// The length of the placeholder that `text` starts with: `%s`, `%1$.2f`, `{name}` or `^1`.
fn placeholder(text: &str) -> Option<usize> {
    let (first, rest) = text.as_bytes().split_first()?;
    let (inside, last): (fn(&u8) -> bool, &[u8]) = match first {
        b'%' => (|byte| byte.is_ascii_digit() || b"$.,-+".contains(byte), b"sSdf"),
        b'{' => (|byte| byte.is_ascii_alphanumeric() || *byte == b'_', b"}"),
        b'^' => (|_| false, b"123456789"),
        _ => return None,
    };
    let len = rest.iter().take_while(|byte| inside(byte)).count();
    last.contains(rest.get(len)?).then_some(len + 2)
}

/// The written parts around the placeholders.
fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices(['%', '{', '^']) {
        if let Some(len) = placeholder(&text[at..]).filter(|_| at >= start) {
            parts.push(&text[start..at]);
            start = at + len;
        }
    }
    parts.push(&text[start..]);
    parts
}

/// With a number in each placeholder.
pub fn shown(text: &str) -> String {
    parts(text).join("2")
}

/// What two texts share if a label for one would match the other. Empty for one without a word.
pub fn identity(text: &str) -> String {
    keyword::fold(trimmed(&shown(text)))
}

/// Without the signs at its ends, such as `?` and `…`, which a whole label may have or lack.
fn trimmed(text: &str) -> &str {
    let is_symbol = |sign: char| matches!(keyword::tokens(&sign.to_string())[..], [(_, TokenKind::Symbol)]);
    text.trim_matches(|sign: char| {
        sign.is_whitespace() || sign.is_ascii_punctuation() || sign == '…' || !sign.is_alphanumeric() && is_symbol(sign)
    })
}

/// Whether it is short and plain: one line, with no markup.
pub fn is_label(text: &str) -> bool {
    let shown = shown(text);
    shown.split_whitespace().count() <= MAX_WORDS && !shown.trim().contains(['\n', '<', '{'])
}

/// The entry that matches the text, with a gap for each placeholder. No entry can start or end with a gap.
pub fn entry(text: &str) -> Option<String> {
    let parts = parts(text);
    let has_words = |part: &&str| !identity(part).is_empty();
    let entry = trimmed(&parts.join(" ... ")).split_whitespace().collect::<Vec<_>>().join(" ");
    let is_plain = !entry.contains(['*', '|']) && !entry.contains(char::is_control);
    // A gap skips whole words, and so cannot stand for a part of one.
    let is_apart = identity(text) == identity(&parts.join(" 2 "));
    let fits = is_apart && entry.len() <= MAX_KEYWORD_BYTES && keyword::validate_keyword(&entry).is_ok();
    (parts.first().is_some_and(has_words) && parts.last().is_some_and(has_words) && is_plain && fits).then_some(entry)
}
