//! Lists of people, as a mail's field shows them.

use super::fold::{FoldTable, Folded, Style};
use super::words::holds_phrase;
use crate::value::Slot;

const SEPARATORS: [char; 7] = [',', ';', '\n', '،', '、', '，', '；'];

/// Whether the text is one of the names, or a list of nothing but them.
pub fn lists_only(text: &str, names: &Slot, table: &FoldTable<'_>, folded: &mut Folded) -> bool {
    let mut is_one = |item: &str| {
        // Folding takes `a-b` for `a_b`, but as addresses they are two people's.
        if item.contains('@') {
            return names.texts.iter().any(|name| bare(name).eq_ignore_ascii_case(bare(item)));
        }
        folded.fold(table, item, Style::Prose);
        names.phrases.iter().any(|name| holds_phrase(folded, name, true))
    };
    let mut items = text.split(SEPARATORS).filter(|item| !bare(item).is_empty()).peekable();
    let is_cut_short = text.contains('…') || text.contains("...");
    !is_cut_short && items.peek().is_some() && (is_one(text) || items.all(is_one))
}

fn bare(address: &str) -> &str {
    address.trim_matches(|edge: char| edge.is_whitespace() || matches!(edge, '<' | '>'))
}
