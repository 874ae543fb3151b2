//! Splits text into tokens and folds them, by the table that the compiler put in the bundle.

use alloc::vec::Vec;
use core::ops::Range;

use zerocopy::FromBytes;

use super::lanes::{equal, window};
use super::vector::{self, all, between, bits, letters};
use crate::layout::{Class, FOLD_COMPOSES, FOLD_EXPANDS, FOLD_PAGES, FoldHeader, FoldPair, FoldRun, U16};

/// The `FOLD` section, read in place.
#[derive(Clone, Copy, Default)]
pub struct FoldTable<'a> {
    pages: &'a [U16],
    runs: &'a [FoldRun],
    pairs: &'a [FoldPair],
    expansions: &'a [u8],
}

impl<'a> FoldTable<'a> {
    /// Absent if the section is cut short.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        Self::with_pages(bytes, FOLD_PAGES)
    }

    /// Reads a `RUNS` section.
    pub fn read_unpaged(bytes: &'a [u8]) -> Option<Self> {
        Self::with_pages(bytes, 0)
    }

    fn with_pages(bytes: &'a [u8], pages: usize) -> Option<Self> {
        let (header, rest) = FoldHeader::ref_from_prefix(bytes).ok()?;
        let (pages, rest) = <[U16]>::ref_from_prefix_with_elems(rest, pages).ok()?;
        let (runs, rest) = <[FoldRun]>::ref_from_prefix_with_elems(rest, header.runs.get().into()).ok()?;
        let (pairs, expansions) = <[FoldPair]>::ref_from_prefix_with_elems(rest, header.pairs.get().into()).ok()?;
        Some(Self { pages, runs, pairs, expansions })
    }

    pub(crate) fn runs(&self) -> &'a [FoldRun] {
        self.runs
    }

    #[inline]
    pub(crate) fn run(&self, character: char) -> FoldRun {
        self.runs.get(self.position(character)).copied().unwrap_or_default()
    }

    #[inline(never)]
    fn position(&self, character: char) -> usize {
        let page = (character as usize >> 5).min(FOLD_PAGES - 1);
        let first_run = |page: usize| self.pages.get(page).map(|run| usize::from(run.get()));
        let (first, end) = (first_run(page).unwrap_or(0), first_run(page + 1).map_or(self.runs.len(), |run| run + 1));
        match self.runs.get(first..end).unwrap_or_default().partition_point(|run| run.first() <= character as u32) {
            0 => self.runs.len(),
            after => first + after - 1,
        }
    }

    /// The run of a character, and those beyond ASCII that it is known to cover. Neighbours in a text are mostly of
    /// one run, so that at `last` is tried first.
    #[inline(always)]
    fn run_near(&self, character: char, last: &mut usize) -> (FoldRun, Range<u32>) {
        let first = |position: usize| self.runs.get(position).map_or(0, |run| run.first());
        if !(first(*last)..first(*last + 1)).contains(&character.into()) {
            *last = self.position(character);
        }
        (self.runs.get(*last).copied().unwrap_or_default(), first(*last).max(0x80)..first(*last + 1))
    }

    #[inline]
    pub(crate) fn write(&self, character: char, run: FoldRun, out: &mut Vec<u8>) {
        if run.head.get() & FOLD_EXPANDS != 0 {
            let expansion = self.expansions.get(run.value.get().into()..).and_then(<[u8]>::split_first);
            out.extend_from_slice(expansion.and_then(|(len, rest)| rest.get(..usize::from(*len))).unwrap_or_default());
        } else if run.value == 0 {
            push_char(out, character);
        } else {
            let folded = (character as u16).wrapping_add(run.value.get());
            push_char(out, char::from_u32(folded.into()).unwrap_or(character));
        }
    }

    fn compose(&self, first: u32, second: u32) -> Option<char> {
        // Hangul composes by arithmetic: a leading consonant takes a vowel, and that syllable a final consonant.
        let composed = match (first, second) {
            (0x1100..=0x1112, 0x1161..=0x1175) => 0xAC00 + ((first - 0x1100) * 21 + second - 0x1161) * 28,
            (0xAC00..=0xD7A3, 0x11A8..=0x11C2) if (first - 0xAC00) % 28 == 0 => first + second - 0x11A7,
            _ => {
                let key = |pair: &FoldPair| (u32::from(pair.second.get()), u32::from(pair.first.get()));
                self.pairs.get(self.pairs.binary_search_by_key(&(second, first), key).ok()?)?.composed.get().into()
            }
        };
        char::from_u32(composed)
    }
}

impl FoldRun {
    #[inline(always)]
    fn first(self) -> u32 {
        self.head.get() & 0x1F_FFFF
    }

    pub(crate) fn class_code(self) -> u8 {
        (self.head.get() >> 24) as u8 & 15
    }

    pub(crate) fn class(self) -> Class {
        Class::from_code(self.class_code()).unwrap_or(Class::Symbol)
    }
}

#[inline(always)]
pub(crate) fn push_char(out: &mut Vec<u8>, character: char) {
    let mut bytes = [0; 4];
    let end = out.len() + character.encode_utf8(&mut bytes).len();
    out.extend_from_slice(&bytes);
    out.truncate(end);
}

/// How a text is split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As people write.
    Prose,
    /// As programmers name things: capitals and digits start words, and punctuation is a space.
    Name,
}

/// What a token is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// Followed by one space.
    Word,
    /// One character of a script without spaces.
    Glyph,
    /// One punctuation mark or symbol.
    Symbol,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub kind: TokenKind,
}

/// A folded text. It keeps its buffers, so that folding the next one allocates nothing.
#[derive(Default)]
pub struct Folded {
    /// The tokens, one after another.
    pub bytes: Vec<u8>,
    /// Where each starts.
    pub tokens: Vec<Token>,
    /// The accents that were dropped, by the offset of their letter.
    accents: Vec<(u32, u8)>,
    in_word: bool,
    last_run: usize,
}

/// How many bytes at the start of `name` make a number, or an abbreviation in capitals.
fn abbreviation(name: &[u8]) -> usize {
    let run = |test: fn(&u8) -> bool| name.iter().take_while(|byte| test(byte)).count();
    match run(u8::is_ascii_uppercase) {
        0 => run(u8::is_ascii_digit),
        // The last capital of `URLBar` belongs to the next word.
        capitals => capitals - usize::from(name.get(capitals).is_some_and(u8::is_ascii_lowercase)),
    }
}

impl Folded {
    /// Replaces the contents. Time is linear in `text`.
    pub fn fold(&mut self, table: &FoldTable<'_>, text: &str, style: Style) {
        self.bytes.clear();
        self.tokens.clear();
        self.accents.clear();
        let mut at = 0;
        while let Some(rest @ [byte, ..]) = text.as_bytes().get(at..) {
            at += match rest {
                [0x80..=0xFF, ..] => {
                    at += self.fold_beyond_ascii(table, text.get(at..).unwrap_or_default(), style).max(1);
                    continue;
                }
                [b'0'..=b'9', ..] | [b'A'..=b'Z', b'A'..=b'Z', ..] if style == Style::Name => {
                    self.copy_abbreviation(rest)
                }
                _ if byte.is_ascii_alphanumeric() => self.copy_words(rest, style),
                _ => {
                    if *byte > b' ' && !matches!(byte, b'-' | b'_' | b'\'' | 0x7F) && style == Style::Prose {
                        self.start_token(TokenKind::Symbol);
                        self.bytes.push(*byte);
                    }
                    self.end_word();
                    1
                }
            };
            if self.in_word && text.as_bytes().get(at).is_some_and(u8::is_ascii) {
                self.end_word();
            }
        }
        self.end_word();
    }

    /// Copies words in lower case, sixteen bytes at a time, for as long as each is followed by one plain separator.
    /// Returns how many bytes it took, of which one may lie past the end.
    #[inline(always)]
    fn copy_words(&mut self, text: &[u8], style: Style) -> usize {
        let (mut copied, mut follows_ink) = (0, u32::from(self.in_word));
        loop {
            let (bytes, start) = (vector::load(text.get(copied..).unwrap_or_default()), self.bytes.len());
            let plain = letters(bytes) | between(bytes, b'0', b'9');
            let (ink, separators) = match style {
                Style::Prose => (bits(plain), bits(between(bytes, 0, b' '))),
                Style::Name => {
                    (bits(between(bytes, b'a', b'z')) | u32::from(copied == 0), !bits(plain | bytes) & 0xFFFF)
                }
            };
            let after_ink = ink << 1 | follows_ink;
            let len = (ink | separators & after_ink).trailing_ones() as usize;
            self.bytes.extend_from_slice(&(bytes & plain | all(b' ')).to_array());
            self.bytes.truncate(start + len);
            let mut firsts = ink & !after_ink & !(u32::MAX << len);
            while firsts != 0 {
                self.tokens.push(Token { start: start as u32 + firsts.trailing_zeros(), kind: TokenKind::Word });
                firsts &= firsts - 1;
            }
            (copied, follows_ink) = (copied + len, after_ink >> len & 1);
            if len < 16 {
                self.in_word = follows_ink == 1;
                return copied;
            }
        }
    }

    #[inline(never)]
    fn copy_abbreviation(&mut self, name: &[u8]) -> usize {
        let len = abbreviation(name);
        self.start_word();
        self.bytes.extend(name.iter().take(len).map(u8::to_ascii_lowercase));
        len
    }

    /// Takes characters up to the next of ASCII, and returns how many bytes those are.
    #[inline(never)]
    fn fold_beyond_ascii(&mut self, table: &FoldTable<'_>, text: &str, style: Style) -> usize {
        let mut rest = text;
        while let Some(character) = rest.chars().next().filter(|character| !character.is_ascii()) {
            let (run, neighbours) = table.run_near(character, &mut self.last_run);
            let len = match (run.head.get() & (FOLD_EXPANDS | FOLD_COMPOSES), run.value.get(), run.accents, run.class())
            {
                (0, 0, 0, Class::Glyph | Class::Letter) => self.copy_run(rest, neighbours, run.class()),
                _ => 0,
            };
            if len == 0 {
                self.add(table, character, run, style);
            }
            rest = rest.get(len.max(character.len_utf8())..).unwrap_or_default();
        }
        text.len() - rest.len()
    }

    /// Copies the letters or glyphs that `text` starts with and that fold to themselves, and counts their bytes.
    #[inline(always)]
    fn copy_run(&mut self, text: &str, run: Range<u32>, class: Class) -> usize {
        if class == Class::Letter {
            self.start_word()
        } else {
            self.end_word()
        }
        let (start, mut characters, mut len) = (self.bytes.len(), text.chars(), 0);
        while characters.next().is_some_and(|character| run.contains(&character.into())) {
            if class == Class::Glyph {
                self.tokens.push(Token { start: (start + len) as u32, kind: TokenKind::Glyph });
            }
            len = text.len() - characters.as_str().len();
        }
        self.bytes.extend_from_slice(text.as_bytes().get(..len).unwrap_or_default());
        len
    }

    #[inline(never)]
    fn add(&mut self, table: &FoldTable<'_>, character: char, run: FoldRun, style: Style) {
        let start = match run.class() {
            Class::Letter => {
                self.start_word();
                self.bytes.len()
            }
            Class::Glyph => self.start_token(TokenKind::Glyph),
            Class::Symbol if style == Style::Prose => self.start_token(TokenKind::Symbol),
            Class::Accent if self.in_word => self.bytes.len(),
            Class::NonJoiner if matches!(self.bytes.last_chunk(), Some([0xD8..=0xDB, _])) => return self.end_word(),
            Class::Accent | Class::Invisible | Class::NonJoiner => return,
            Class::Symbol | Class::Space | Class::Dash | Class::Apostrophe => return self.end_word(),
        };
        table.write(character, run, &mut self.bytes);
        if run.head.get() & FOLD_COMPOSES != 0 && self.compose_at(table, start).is_some() {
            return;
        }
        if run.class() == Class::Accent {
            self.bytes.truncate(start);
        }
        if run.accents != 0 {
            self.accents.push((self.bytes.len().saturating_sub(1) as u32, run.accents));
        }
    }

    /// Joins the character at `start`, the last, to the one before it.
    #[inline(never)]
    fn compose_at(&mut self, table: &FoldTable<'_>, start: usize) -> Option<()> {
        let previous = self.bytes.get(..start)?.iter().rposition(|byte| byte & 0xC0 != 0x80)?;
        let mut both = core::str::from_utf8(self.bytes.get(previous..)?).ok()?.chars();
        let composed = table.compose(both.next()? as u32, both.next()? as u32)?;
        self.bytes.truncate(previous);
        push_char(&mut self.bytes, composed);
        if self.tokens.last()?.start as usize == start {
            self.tokens.pop();
        }
        Some(())
    }

    #[inline(always)]
    fn start_word(&mut self) {
        if !self.in_word {
            self.start_token(TokenKind::Word);
            self.in_word = true;
        }
    }

    #[inline(always)]
    fn end_word(&mut self) {
        if core::mem::take(&mut self.in_word) {
            self.bytes.push(b' ');
        }
    }

    #[inline(always)]
    fn start_token(&mut self, kind: TokenKind) -> usize {
        self.end_word();
        self.tokens.push(Token { start: self.bytes.len() as u32, kind });
        self.bytes.len()
    }

    /// The number of the token that holds this byte.
    pub(crate) fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start as usize <= offset).saturating_sub(1)
    }

    /// Where the token starts that follows the word which holds this byte.
    #[inline(always)]
    pub(crate) fn after_word(&self, offset: usize) -> usize {
        match equal(window(self.bytes.get(offset..).unwrap_or_default()), b' ') {
            0 => self.token_start(self.token_at(offset) + 1),
            spaces => offset + spaces.trailing_zeros() as usize / 8 + 1,
        }
    }

    /// Where a token starts; past the last, the end of the text.
    #[inline(always)]
    pub(crate) fn token_start(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.bytes.len(), |token| token.start as usize)
    }

    /// The bytes left when the punctuation at both ends is set aside; all of them if there is nothing else.
    pub(crate) fn core(&self) -> Range<usize> {
        let is_content = |token: &Token| token.kind != TokenKind::Symbol;
        match (self.tokens.iter().position(is_content), self.tokens.iter().rposition(is_content)) {
            (Some(first), Some(last)) => self.token_start(first)..self.token_start(last + 1),
            _ => 0..self.bytes.len(),
        }
    }

    /// Adds the accents in `range` to a signature. Where in its word an accent stands makes no difference,
    /// as Vietnamese allows two places for a tone mark.
    pub fn accent_signature(&self, signature: u8, range: Range<usize>) -> u8 {
        let first = self.accents.partition_point(|(at, _)| (*at as usize) < range.start);
        let inside = self.accents.iter().skip(first).take_while(|(at, _)| (*at as usize) < range.end);
        inside.fold(signature.wrapping_mul(29), |signature, (at, accent)| {
            let word = self.token_at(*at as usize).wrapping_sub(self.token_at(range.start)) as u8;
            signature.wrapping_add(accent.wrapping_mul(word.wrapping_mul(22).wrapping_add(1)))
        })
    }
}
