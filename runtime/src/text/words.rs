//! Matches keywords in a folded text: phrases, open ends, gaps and what exceptions cover.

use alloc::vec::Vec;
use core::ops::Range;

use tinyvec::ArrayVec;

use super::fold::{Folded, TokenKind};
use super::index::{Candidate, Index};
use super::lanes::window;
use super::matcher::Hit;
use super::sieve::Sieve;
use crate::layout::{ENTRY_EXCEPT, ENTRY_WHOLE, TAIL_GAP, TAIL_WORD_END, TAIL_WORD_START};

/// A gap skips three words, twelve Chinese or Japanese characters, or twenty-four of a script like Thai.
const GAP: usize = 24;
/// An open start inside a phrase skips at most this many bytes, which keeps matching linear.
const LONGEST_SKIP: usize = 128;
/// Far more steps than the three gaps of a compiled keyword need; it bounds the work on a forged bundle.
const STEPS: u32 = 50_000;

/// The bytes of a tail from this one up stand for themselves.
const LITERAL: u8 = TAIL_WORD_START + 1;

/// The written parts of a match, as byte ranges between its gaps.
pub type Parts = ArrayVec<[(u32, u32); 4]>;

/// Where in a text keys are looked for.
pub struct Scope<'a> {
    pub sieve: Option<&'a Sieve>,
    pub looks_inside: bool,
}

/// Adds a hit for each keyword and exception in the text that `in_force` accepts, ordered by token.
#[inline(always)]
pub fn find(
    index: &Index<'_>,
    folded: &Folded,
    Scope { sieve, looks_inside }: Scope<'_>,
    candidates: &mut Vec<Candidate>,
    in_force: impl Fn(&Candidate) -> bool,
    hits: &mut Vec<Hit>,
) {
    let mut core = None;
    candidates.clear();
    for (number, token) in folded.tokens.iter().enumerate() {
        let start = token.start as usize;
        let opening = window(folded.bytes.get(start..).unwrap_or_default());
        if index.may_start(opening) && sieve.is_none_or(|sieve| sieve.admits_word(opening)) {
            index.at_start(&folded.bytes, start, candidates);
        } else if !looks_inside {
            continue;
        }
        if looks_inside && token.kind == TokenKind::Word {
            index.inside(&folded.bytes, start + 1..folded.token_start(number + 1).saturating_sub(1), candidates);
        }
        if !candidates.is_empty() {
            let core = core.get_or_insert_with(|| folded.core());
            for candidate in candidates.iter().filter(|candidate| in_force(candidate)) {
                Attempt::run(index, folded, candidate, number, core, hits);
            }
            candidates.clear();
        }
    }
}

/// The search for every way in which one entry's tail follows its key.
struct Attempt<'a> {
    folded: &'a Folded,
    accents: Option<u8>,
    /// An exception covers the whole of the words that its wildcards stand for; a keyword is only its letters.
    is_exception: bool,
    steps: u32,
    end_of_core: usize,
    nearest: Option<Parts>,
    reaches_end: bool,
}

impl<'a> Attempt<'a> {
    #[inline(never)]
    fn run(
        index: &Index<'_>,
        folded: &'a Folded,
        candidate: &Candidate,
        token: usize,
        core: &Range<usize>,
        hits: &mut Vec<Hit>,
    ) -> Option<()> {
        let (word_start, at) = (folded.token_start(token), candidate.at as usize);
        let needs_whole = candidate.flags & ENTRY_WHOLE != 0;
        if needs_whole && word_start > core.start {
            return None;
        }
        let (entry, is_exception) = (index.read_entry(candidate.entry as usize)?, candidate.flags & ENTRY_EXCEPT != 0);
        let mut attempt = Self {
            folded,
            accents: entry.accents,
            is_exception,
            steps: STEPS,
            end_of_core: core.end,
            nearest: None,
            reaches_end: false,
        };
        let (end, mut parts) = (at + entry.key.len(), Parts::from_array_empty([(0, 0); 4]));
        parts.push((if is_exception { word_start } else { at } as u32, end as u32));
        attempt.follow(entry.tail, end, &mut parts, attempt.signature(0, at..end));
        let whole = word_start <= core.start && attempt.reaches_end;
        hits.push(Hit::new(&entry, token, attempt.nearest.filter(|_| whole || !needs_whole)?, whole));
        None
    }

    #[inline(always)]
    fn signature(&self, so_far: u8, range: Range<usize>) -> u8 {
        if self.accents.is_some() { self.folded.accent_signature(so_far, range) } else { 0 }
    }

    #[inline(always)]
    fn follow(&mut self, mut tail: &[u8], mut at: usize, parts: &mut Parts, mut signature: u8) -> Option<()> {
        self.steps = self.steps.checked_sub(1)?;
        loop {
            match tail {
                [] => break,
                [TAIL_WORD_END, rest @ ..] => {
                    (tail, at) = (rest, self.folded.after_word(at));
                    if self.is_exception {
                        parts.last_mut()?.1 = at as u32;
                    }
                }
                [TAIL_GAP, rest @ ..] => return self.skip_words(rest, at, *parts, signature),
                [TAIL_WORD_START, rest @ ..] => return self.skip_letters(rest, at, *parts, signature),
                _ => {
                    let start = at;
                    while let [byte @ (0 | LITERAL..), rest @ ..] = tail {
                        self.folded.bytes.get(at).filter(|found| *found == byte)?;
                        (tail, at) = (rest, at + 1);
                    }
                    parts.last_mut()?.1 = at as u32;
                    signature = self.signature(signature, start..at);
                }
            }
        }
        if self.accents.is_none_or(|accents| accents == signature) {
            self.nearest.get_or_insert(*parts);
            self.reaches_end |= at >= self.end_of_core;
        }
        None
    }

    #[inline(never)]
    fn try_from(&mut self, tail: &[u8], at: usize, mut parts: Parts, signature: u8) {
        self.follow(tail, at, &mut parts, signature);
    }

    #[inline(never)]
    fn skip_words(&mut self, tail: &[u8], at: usize, parts: Parts, signature: u8) -> Option<()> {
        let (folded, mut skipped) = (self.folded, 0);
        for token in folded.tokens.get(folded.token_at(at.checked_sub(1)?) + 1..)? {
            let first = folded.bytes.get(token.start as usize);
            if tail.first().is_none_or(|next| *next < LITERAL || Some(next) == first) {
                let mut parts = parts;
                // A gap that skips nothing leaves the part in one piece.
                if skipped > 0 && parts.try_push((token.start, token.start)).is_some() {
                    break;
                }
                self.try_from(tail, token.start as usize, parts, signature);
            }
            skipped += match (token.kind, first) {
                (TokenKind::Symbol, _) => break,
                (TokenKind::Word, _) => 8,
                (TokenKind::Glyph, Some(0xE0 | 0xE1)) => 1,
                (TokenKind::Glyph, _) => 2,
            };
            if skipped > GAP {
                break;
            }
        }
        None
    }

    #[inline(never)]
    fn skip_letters(&mut self, tail: &[u8], at: usize, parts: Parts, signature: u8) -> Option<()> {
        let token = self.folded.token_at(at);
        let is_word = self.folded.tokens.get(token)?.kind == TokenKind::Word;
        for start in (at..self.folded.token_start(token + 1)).take(if is_word { LONGEST_SKIP } else { 0 }) {
            self.try_from(tail, start, parts, signature);
        }
        None
    }
}

/// Whether the words of `phrase` stand in `text`, or with `whole` are all of it.
pub fn holds_phrase(text: &Folded, phrase: &[u8], whole: bool) -> bool {
    if phrase.is_empty() {
        false
    } else if whole {
        text.bytes.get(text.core()) == Some(phrase)
    } else {
        text.tokens.iter().any(|token| text.bytes.get(token.start as usize..).is_some_and(|at| at.starts_with(phrase)))
    }
}
