//! Spells out a keyword's alternatives: `"(place|confirm) order"` stands for two keywords.

/// The most keywords that one entry may stand for.
pub const MAX_SPELLINGS: usize = 256;
/// The longest entry with alternatives, in bytes.
pub const MAX_WRITTEN_BYTES: usize = 2048;

/// The text before the first group, what is inside that group, and the rest. Brackets without a `|` are only text.
fn first_group(text: &str) -> Option<(&str, &str, &str)> {
    let mut open = None;
    for (at, bracket) in text.match_indices(['(', ')']) {
        if bracket == "(" {
            open = Some(at);
        } else if let Some(open) = open.take()
            && text[open..at].contains('|')
        {
            return Some((&text[..open], &text[open + 1..at], &text[at + 1..]));
        }
    }
    None
}

pub fn has_alternatives(text: &str) -> bool {
    first_group(text).is_some()
}

/// Every keyword that `text` stands for; `None` past the limits.
pub fn spell_out(text: &str) -> Option<Vec<String>> {
    if text.len() > MAX_WRITTEN_BYTES {
        return None;
    }
    let mut spellings = vec![String::new()];
    let mut rest = text;
    while let Some((before, group, after)) = first_group(rest) {
        if spellings.len() * group.split('|').count() > MAX_SPELLINGS {
            return None;
        }
        let continued = |start| group.split('|').map(move |choice| format!("{start}{before}{choice}"));
        spellings = spellings.iter().flat_map(continued).collect();
        rest = after;
    }
    // An empty choice leaves two spaces behind, and evidence quotes the keyword.
    let finished = |start| format!("{start}{rest}").replace("  ", " ").trim().to_owned();
    Some(spellings.iter().map(finished).collect())
}
