//! Fills in a rule's message, in the host's language.

use alloc::string::String;

use super::rules::Inquiry;
use crate::layout::{NONE, Quote, RuleRecord, Slice, Subject};
use crate::machine::{Clue, Context, Machine, field, ones};
use crate::text::pattern::masked;
use crate::{Flag, Node, value};

/// Screen text is cut to this many characters.
const LONGEST_QUOTE: usize = 80;

pub fn render(
    inquiry: &Inquiry<'_>,
    machine: &mut Machine,
    context: &Context<'_>,
    rule: &RuleRecord,
    clue: Option<&Clue>,
) -> Option<String> {
    let tables = context.tables;
    let in_language = |language: &u32| tables.rows(rule.messages).find(|[locale, _, _]| locale == language);
    let [_, start, len] = inquiry.state.languages.iter().chain([&NONE]).find_map(in_language)?;
    let mut template = Slice::new(start as usize, len as usize).of(tables.strings)?;
    let mut bytes = alloc::vec::Vec::with_capacity(len as usize + 32);
    // A zero is followed by the number of a value to quote.
    while let Some(at) = template.iter().position(|byte| *byte == 0) {
        let (words, [_, number, rest @ ..]) = template.split_at_checked(at)? else { return None };
        bytes.extend_from_slice(words);
        let row = tables.rows(rule.quotes).nth((*number).into())?;
        bytes.extend_from_slice(quote(inquiry, machine, context, row, clue)?.as_bytes());
        template = rest;
    }
    bytes.extend_from_slice(template);
    String::from_utf8(bytes).ok()
}

/// One value of a message. `row` is its kind, its operation, its subject and the list of its variants.
pub fn quote(
    inquiry: &Inquiry<'_>,
    machine: &mut Machine,
    context: &Context<'_>,
    row: [u32; 5],
    clue: Option<&Clue>,
) -> Option<String> {
    let [kind, operand, subject, start, len] = row;
    let (op, operand, subject) = (operand.into(), operand as usize, subject as u8);
    let evidence = || clue?.evidence(inquiry.bundle);
    Some(match Quote::from_code(kind as u8)? {
        Quote::Number => {
            let variants = Slice::new(start as usize, len as usize);
            value::spelled(inquiry.bundle, subject, variants, machine.value(context, op))
        }
        Quote::Text
            if matches!(Subject::from_code(subject), Some(Subject::Typed | Subject::Argument | Subject::Commands)) =>
        {
            String::new()
        }
        Quote::Text => {
            let texts = context.subject_texts(subject, operand, true).filter(|text| !text.is_empty());
            texts.flat_map(|text| [", ", text]).skip(1).collect()
        }
        Quote::NodeText => {
            let text_of = |node: usize| Some(quoted_text(context.tree.node(node)?, subject));
            let text = if operand == NONE as usize {
                context.target.and_then(text_of)
            } else {
                // An element often takes in the containers around its texts, and those come first.
                ones(machine.nodes(context, op)).filter_map(text_of).find(|text| !text.trim().is_empty())
            };
            let (start, is_cut) = shortened(text.unwrap_or_default());
            masked(inquiry.bundle, start).into_owned() + if is_cut { "…" } else { "" }
        }
        Quote::EvidenceSet => evidence().map_or("", |evidence| evidence.set).into(),
        Quote::EvidenceWord => evidence().and_then(|evidence| evidence.word).unwrap_or_default().into(),
    })
}

fn quoted_text(node: Node<'_>, subject: u8) -> &str {
    match field(node, subject) {
        _ if subject == Subject::Text as u8 && node.has(Flag::Editable) => "",
        // An icon without a label is best known by its id.
        "" if subject == Subject::Label as u8 => crate::text::glob::id_name(node.id()),
        text => text,
    }
}

/// The start of a text from the screen, and whether there was more. No word or number is cut in two, since half of
/// a secret would get past the patterns that mask it.
pub fn shortened(text: &str) -> (&str, bool) {
    let cut = (text.len() > LONGEST_QUOTE).then(|| text.char_indices().nth(LONGEST_QUOTE)).flatten();
    let Some(start) = cut.and_then(|(end, _)| text.get(..end)) else { return (text, false) };
    let words = start.trim_end_matches(|last: char| last.is_ascii_graphic());
    (words.trim_end_matches(|last: char| last.is_numeric() || last.is_whitespace() || last == '-'), true)
}
