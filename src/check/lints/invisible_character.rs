//! A character that cannot be seen, or that reorders the text around it.

use super::Lint;
use super::support::Context;
use crate::diagnostic::{Diagnostic, Span};

pub const LINT: Lint = Lint {
    name: "invisible_character",
    summary: "A character that cannot be seen, or that reorders the text around it.",
    explanation: "It usually comes with pasted text. In a package or id it stops the entry from matching, and\n\
        anywhere it can make a policy read differently from how it runs. Keywords need none:\n\
        matching drops them from both sides. Joiners, variation selectors and direction marks are\n\
        not reported next to the scripts and emoji that use them. The example has U+200B after\n\
        `pay_`.",
    example: "ids payments: critical { \"pay_\u{200B}button\" }",
    mended: r#"ids payments: critical { "pay_button" }"#,
    check,
};

fn check(context: &Context<'_>) {
    for file in (0..context.checked.files.len()).filter(|file| context.owns(*file)) {
        let text = context.text(file);
        for (offset, found) in text.match_indices(is_invisible).filter(|(offset, _)| *offset > 0) {
            let end = offset + found.len();
            let is_letter =
                |neighbour: char| !neighbour.is_ascii() && (!is_invisible(neighbour) || has_a_use(neighbour));
            let is_keycap = text[end..].starts_with('\u{20E3}');
            if found.starts_with(has_a_use) && (text[..offset].ends_with(is_letter) || is_keycap) {
                continue;
            }
            let code = found.chars().next().map_or(0, u32::from);
            let span = Span::new(file, offset..end);
            let warning = Diagnostic::warning(
                LINT.name,
                span,
                format!("there is an invisible character here, U+{code:04X}"),
                "remove it",
            );
            context.report(warning.with_fix("remove it", span, ""));
        }
    }
}

/// Unicode's default-ignorable characters.
fn is_invisible(character: char) -> bool {
    matches!(u32::from(character),
        0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F | 0x200B..=0x200F | 0x202A..=0x202E
        | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// Joiners, direction marks and variation selectors.
fn has_a_use(character: char) -> bool {
    matches!(u32::from(character), 0x61C | 0x180B..=0x180F | 0x200C..=0x200F | 0xFE00..=0xFE0F | 0xE0100..=0xE01EF)
}
