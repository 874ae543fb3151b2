//! Compiles a keyword, with its wildcards and gaps, by the same folding that screens go through.

use policy_runtime::layout::{
    ENTRY_OPEN_START, FoldTable, Folded, Style, TAIL_GAP, TAIL_WORD_END, TAIL_WORD_START, TokenKind,
};

use crate::shipped;

const MOST_GAPS: usize = 3;

#[derive(Default)]
pub struct Keyword {
    pub flags: u8,
    /// The literal start, by which it is looked up.
    pub key: Vec<u8>,
    pub tail: Vec<u8>,
    pub accents: u8,
}

fn folded(text: &str) -> Folded {
    let mut folded = Folded::default();
    folded.fold(&FoldTable::read(shipped::fold_table()).unwrap_or_default(), text, Style::Prose);
    folded
}

/// A text as keywords see it. Each word is followed by a space.
pub fn fold(text: &str) -> String {
    String::from_utf8_lossy(&folded(text).bytes).into_owned()
}

/// The words, characters and symbols of a folded text.
pub fn tokens(text: &str) -> Vec<(String, TokenKind)> {
    let folded = folded(text);
    let ends = folded.tokens.iter().skip(1).map(|next| next.start as usize).chain([folded.bytes.len()]);
    let spell = |range| String::from_utf8_lossy(folded.bytes.get(range).unwrap_or_default()).trim_end().to_owned();
    folded.tokens.iter().zip(ends).map(|(token, end)| (spell(token.start as usize..end), token.kind)).collect()
}

/// Says why a keyword could never match.
pub fn validate_keyword(text: &str) -> Result<(), String> {
    compile(text).map(drop)
}

pub fn compile(text: &str) -> Result<Keyword, String> {
    // An ellipsis at either end is only how a button says that more follows.
    let text = text.replace('…', "...");
    let parts: Vec<&str> = text.split("...").filter(|part| !part.trim().is_empty()).collect();
    if parts.len() > MOST_GAPS + 1 {
        return Err(format!("it has more than {MOST_GAPS} gaps"));
    }
    let mut keyword = Keyword::default();
    let mut program = Vec::new();
    for part in parts {
        if !program.is_empty() {
            program.push(TAIL_GAP);
        }
        compile_part(part, &mut keyword, &mut program)?;
    }
    if program.is_empty() {
        return Err("it has nothing to match".into());
    }
    if program.first() == Some(&TAIL_WORD_START) {
        keyword.flags = ENTRY_OPEN_START;
        program.remove(0);
    }
    keyword.tail = program.split_off(program.iter().position(|byte| *byte <= TAIL_WORD_START).unwrap_or(program.len()));
    keyword.key = program;
    if keyword.key.len().max(keyword.tail.len()) > 255 {
        return Err("it is longer than 255 bytes when folded".into());
    }
    Ok(keyword)
}

/// Appends the literal pieces of a part without gaps, and the steps for the wildcards between them.
fn compile_part(part: &str, keyword: &mut Keyword, program: &mut Vec<u8>) -> Result<(), String> {
    let pieces: Vec<&str> = part.split('*').collect();
    let opens_end = |piece: &str| piece.chars().next_back().is_some_and(|last| !is_space(last));
    let opens_start = |piece: &str| piece.chars().next().is_some_and(|first| !is_space(first));
    let is_word = |text: &Folded, token: usize| text.tokens[token].kind == TokenKind::Word;
    for pair in pieces.windows(2) {
        let touches = |piece: &str, touching: bool| touching && !folded(piece).tokens.is_empty();
        if touches(pair[0], opens_end(pair[0])) == touches(pair[1], opens_start(pair[1])) {
            return Err("`*` must stand at the start or the end of a word; `...` skips words".into());
        }
    }
    let start = program.len();
    for (position, piece) in pieces.iter().enumerate() {
        let text = folded(piece);
        if text.tokens.is_empty() {
            continue;
        }
        if position > 0 && opens_start(piece) && is_word(&text, 0) {
            program.push(TAIL_WORD_START);
        }
        let is_stem = position + 1 < pieces.len() && opens_end(piece) && is_word(&text, text.tokens.len() - 1);
        let len = text.bytes.len() - usize::from(is_stem);
        program.extend(&text.bytes[..len]);
        program.extend(is_stem.then_some(TAIL_WORD_END));
        keyword.accents = text.accent_signature(keyword.accents, 0..len);
    }
    if program.len() == start { Err("it has nothing to match".into()) } else { Ok(()) }
}

/// Whether a character only parts words, as a space or a hyphen does.
fn is_space(character: char) -> bool {
    folded(&format!("a{character}a")).bytes == b"a a "
}
