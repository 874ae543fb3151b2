//! Fills in a rule's message, in the host's language.

use alloc::string::String;

use super::judge::Inquiry;
use crate::layout::{NONE, Quote, RuleRecord, Slice, Subject};
use crate::machine::{Clue, Context, Machine, field, ones};
use crate::text::pattern::masked;
use crate::{Flag, Node, value};

/// Screen text is cut to this many characters.
const LONGEST_QUOTE: usize = 80;

pub fn render(
    inquiry: &Inquiry<'_>,
    machine: &Machine,
    context: &Context<'_>,
    rule: &RuleRecord,
    clue: Option<&Clue>,
) -> Option<String> {
    let tables = context.tables;
    let in_language = |language: &u32| tables.rows(rule.messages).find(|[locale, _, _]| locale == language);
    let [_, start, len] = inquiry.state.languages.iter().chain([&NONE]).find_map(in_language)?;
    let mut template = Slice::new(start as usize, len as usize).of(tables.strings)?.iter().copied();
    let mut bytes = alloc::vec::Vec::with_capacity(len as usize + 32);
    while let Some(byte) = template.next() {
        if byte != 0 {
            bytes.push(byte);
            continue;
        }
        let [kind, operand, subject, start, len] = tables.rows(rule.quotes).nth(template.next()?.into())?;
        let (operand, subject) = (operand as usize, subject as u8);
        let mut push = |text: &str| bytes.extend_from_slice(text.as_bytes());
        let evidence = || clue?.evidence(inquiry.bundle);
        match Quote::from_code(kind as u8)? {
            Quote::Number => {
                let variants = Slice::new(start as usize, len as usize);
                push(&value::spelled(inquiry.bundle, subject, variants, machine.registers.get(operand)));
            }
            Quote::Text if subject == Subject::Typed as u8 || subject == Subject::Argument as u8 => {}
            Quote::Text => {
                for (position, text) in
                    context.subject_texts(subject, operand, true).filter(|text| !text.is_empty()).enumerate()
                {
                    push(if position == 0 { "" } else { ", " });
                    push(text);
                }
            }
            Quote::NodeText => {
                let text_of = |node: usize| Some(quoted_text(context.tree.node(node)?, subject));
                let text = if operand == NONE as usize {
                    context.target.and_then(text_of)
                } else {
                    // An element often takes in the containers around its texts, and those come first.
                    ones(machine.registers.mask(operand)).filter_map(text_of).find(|text| !text.trim().is_empty())
                };
                let (quote, is_cut) = shortened(text.unwrap_or_default());
                push(&masked(tables, quote));
                push(if is_cut { "…" } else { "" });
            }
            Quote::EvidenceSet => push(evidence().map_or("", |evidence| evidence.set)),
            Quote::EvidenceWord => push(&evidence().and_then(|evidence| evidence.word).unwrap_or_default()),
        }
    }
    String::from_utf8(bytes).ok()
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
