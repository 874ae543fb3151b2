//! A word that mixes Latin letters with Cyrillic or Greek ones that look the same.

use super::Lint;
use super::support::{Context, edits, shown};
use crate::diagnostic::Diagnostic;

pub const LINT: Lint = Lint {
    name: "lookalike_character",
    summary: "A word that mixes Latin letters with Cyrillic or Greek ones that look the same.",
    explanation: "The Cyrillic letter U+0430 looks like a Latin `a`, but matches only itself, so the word is\n\
        never found on a screen. It comes from pasted text or a switched keyboard. The example has\n\
        one in its keyword.",
    example: "keywords payments: critical { \"p\u{430}y\" }",
    mended: r#"keywords payments: critical { "pay" }"#,
    check,
};

/// Each Cyrillic or Greek letter, then the Latin one that it looks like.
const CYRILLIC: (&str, &str) = ("аеорсухіјѕԁһԛԝАВЕКМНОРСТХУІЈЅ", "aeopcyxijsdhqwABEKMHOPCTXYIJS");
const GREEK: (&str, &str) = ("οανικρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "oavikpuABEZHIKMNOPTYX");

fn check(context: &Context<'_>) {
    for (_, entry) in context.own_entries().filter(|(_, entry)| !entry.text.is_ascii()) {
        let words = || entry.text.split_inclusive(|character: char| !character.is_alphabetic());
        let Some((odd, script)) = words().find_map(odd_letter) else { continue };
        let message = format!("{} mixes scripts: its `{odd}` is the {script} U+{:04X}", shown(entry), u32::from(odd));
        let warning = Diagnostic::warning(LINT.name, entry.span, message, "type the word again in one script");
        let mended =
            words().map(|word| if odd_letter(word).is_some() { in_one_script(word) } else { Some(word.to_owned()) });
        context.report(edits::replacing(warning, entry, mended.collect()));
    }
}

fn script(letter: char) -> Option<&'static str> {
    match letter {
        '\u{370}'..='\u{3FF}' => Some("Greek"),
        '\u{400}'..='\u{52F}' => Some("Cyrillic"),
        '\0'..='\u{24F}' if letter.is_alphabetic() => Some("Latin"),
        _ => None,
    }
}

/// In a word of two scripts, a look-alike letter of the rarer one.
fn odd_letter(word: &str) -> Option<(char, &'static str)> {
    let letters: Vec<_> = word.chars().filter_map(|letter| Some((letter, script(letter)?))).collect();
    let (latin, other): (Vec<_>, Vec<_>) = letters.into_iter().partition(|(_, script)| *script == "Latin");
    let rarer = if latin.len() < other.len() { latin } else { other };
    let looks_alike =
        |letter| [CYRILLIC, GREEK].iter().any(|(other, latin)| other.contains(letter) || latin.contains(letter));
    rarer.into_iter().find(|(letter, _)| looks_alike(*letter))
}

/// The word in the one script that has a look-alike for each of its other letters.
fn in_one_script(word: &str) -> Option<String> {
    let convert = |wanted: &str, tables: &[(&str, &str)]| -> Option<String> {
        let twin = |letter| {
            tables.iter().flat_map(|(from, to)| from.chars().zip(to.chars())).find(|(from, _)| *from == letter)
        };
        word.chars()
            .map(
                |letter| {
                    if script(letter).is_none_or(|own| own == wanted) { Some(letter) } else { Some(twin(letter)?.1) }
                },
            )
            .collect()
    };
    let latin = || convert("Latin", &[CYRILLIC, GREEK]);
    let other = || convert("Cyrillic", &[(CYRILLIC.1, CYRILLIC.0)]).or_else(|| convert("Greek", &[(GREEK.1, GREEK.0)]));
    if odd_letter(word)?.1 == "Latin" { other().or_else(latin) } else { latin().or_else(other) }
}
