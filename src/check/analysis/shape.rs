//! Keywords and globs as things to compare with each other, rather than with a screen.

use policy_runtime::layout::TokenKind;

use super::globs::{covers, overlap};
use crate::check::program::Entry;
use crate::matching::tokens;
use crate::syntax::ast::SetKind;

/// A gap skips this many words, or at most eight times as many characters of a script without spaces.
const GAP: usize = 3;
const GLYPHS_IN_A_WORD: usize = 8;

/// Literal text whose ends may be open: a keyword's word, or the part of a glob between wildcards.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub text: String,
    pub open_start: bool,
    pub open_end: bool,
    /// In a keyword, `...` comes before it.
    pub after_gap: bool,
    /// One character of a script without spaces.
    pub is_glyph: bool,
}

impl Piece {
    /// Whether it fits all that `other` fits.
    fn covers(&self, other: &Self) -> bool {
        match (self.open_start, self.open_end) {
            (true, true) => other.text.contains(&self.text),
            (true, false) => !other.open_end && other.text.ends_with(&self.text),
            (false, true) => !other.open_start && other.text.starts_with(&self.text),
            (false, false) => !other.open_start && !other.open_end && other.text == self.text,
        }
    }

    /// Whether some word fits both.
    fn overlaps(&self, other: &Self) -> bool {
        let (a, b) = (self.text.as_str(), other.text.as_str());
        if !(self.open_start || self.open_end) || !(other.open_start || other.open_end) {
            return self.covers(other) || other.covers(self);
        }
        (self.open_start || other.open_start || a.starts_with(b) || b.starts_with(a))
            && (self.open_end || other.open_end || a.ends_with(b) || b.ends_with(a))
    }
}

/// What an entry matches, with the differences that matching ignores taken out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Phrase(Vec<Piece>),
    /// A package; an id's name and its package; or a site's host and its path. A missing part is `*`.
    Glob {
        main: String,
        other: String,
        is_site: bool,
    },
}

impl Shape {
    pub fn new(kind: SetKind, text: &str) -> Self {
        let glob = |main: &str, other: &str| Self::Glob {
            main: main.into(),
            other: other.into(),
            is_site: kind == SetKind::Sites,
        };
        match kind {
            SetKind::Keywords => Self::Phrase(phrase(text)),
            // `*:id/ok` wants a package, which `ok` does not.
            SetKind::Apps | SetKind::Ids => match text.split_once(":id/") {
                Some((package, name)) => glob(name, &format!("{package}:id/")),
                None => glob(text, "*"),
            },
            SetKind::Sites => {
                let site = text.split_once("://").map_or(text, |(_, rest)| rest).to_ascii_lowercase();
                let site = site.strip_prefix("www.").unwrap_or(&site);
                site.find('/').map_or_else(|| glob(site, "*"), |slash| glob(&site[..slash], &site[slash..]))
            }
        }
    }

    /// Pieces that whatever it matches must hold.
    pub fn pieces(&self) -> Vec<Piece> {
        match self {
            Self::Phrase(words) => words.iter().map(|word| Piece { after_gap: false, ..word.clone() }).collect(),
            Self::Glob { main, is_site, .. } => {
                let last = main.matches('*').count();
                let piece = |(position, text): (usize, &str)| Piece {
                    text: if *is_site && position > 0 { text.trim_start_matches('.') } else { text }.into(),
                    open_start: position > 0,
                    open_end: position < last,
                    ..Piece::default()
                };
                main.split('*').enumerate().map(piece).collect()
            }
        }
    }

    /// The texts in which to look for the pieces of a shape that covers it.
    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::Phrase(words) => words.iter().map(|word| word.text.as_str()).collect(),
            Self::Glob { main, .. } => vec![main],
        }
    }

    pub fn has_wildcard(&self) -> bool {
        match self {
            Self::Phrase(words) => words.iter().any(|word| word.open_start || word.open_end),
            Self::Glob { main, .. } => main.contains('*'),
        }
    }

    /// A glob leaves out a site's path or an id's package as if it had a wildcard there.
    pub fn may_cover_others(&self) -> bool {
        matches!(self, Self::Glob { .. }) || self.has_wildcard() || self.has_gap()
    }

    /// From one start, a keyword with a gap has only its nearest match, and that is the one that exceptions see.
    pub fn has_gap(&self) -> bool {
        matches!(self, Self::Phrase(words) if words.iter().any(|word| word.after_gap))
    }

    /// Whether it is found in every text in which `inner` is.
    pub fn is_found_in(&self, inner: &Self) -> bool {
        match (self, inner) {
            (Self::Phrase(words), Self::Phrase(inner)) => {
                (0..inner.len()).any(|start| surely_starts(words, &inner[start..]))
            }
            _ => self.covers(inner),
        }
    }

    /// Whether it can match the same words as `inner`, wherever that matches.
    pub fn covers(&self, inner: &Self) -> bool {
        match (self, inner) {
            (Self::Phrase(words), Self::Phrase(inner)) => {
                let covers = |(word, inner): (&Piece, &Piece)| word.covers(inner) && word.after_gap >= inner.after_gap;
                words.len() == inner.len() && words.iter().zip(inner).all(covers)
            }
            (Self::Glob { main, other, is_site }, Self::Glob { main: inner_main, other: inner_other, .. }) => {
                hosts(inner_main, *is_site).all(|inner| hosts(main, *is_site).any(|main| covers(main, inner)))
                    && covers(other, inner_other)
            }
            _ => false,
        }
    }

    /// Whether, as an exception, it cancels some match of `entry`.
    pub fn may_cancel(&self, entry: &Self) -> bool {
        match (self, entry) {
            (Self::Phrase(words), Self::Phrase(entry)) => {
                (0..words.len()).any(|start| may_start(entry, &words[start..]))
            }
            (Self::Glob { main, other, is_site }, Self::Glob { main: entry_main, other: entry_other, .. }) => {
                hosts(main, *is_site).any(|main| hosts(entry_main, *is_site).any(|entry| overlap(main, entry)))
                    && overlap(other, entry_other)
            }
            _ => false,
        }
    }
}

/// Shapes have no accents. Where a pack requires them, this tells apart the entries of one shape.
pub fn required_accents(entry: &Entry) -> Option<String> {
    entry.exact_accents.then(|| entry.text.to_lowercase())
}

fn phrase(text: &str) -> Vec<Piece> {
    let mut words = Vec::new();
    for part in text.replace('…', "...").split("...") {
        let first_of_part = words.len();
        for written in part.split_whitespace() {
            // A wildcard opens the word that it touches, also inside `wi*-fi`.
            let stars = written.matches('*').count();
            for (number, literal) in written.split('*').enumerate() {
                let tokens = tokens(literal);
                let last = tokens.len().saturating_sub(1);
                // Scripts without spaces match at any character as it is.
                words.extend(tokens.into_iter().enumerate().map(|(position, (text, kind))| Piece {
                    text,
                    open_start: kind == TokenKind::Word && position == 0 && number > 0,
                    open_end: kind == TokenKind::Word && position == last && number < stars,
                    after_gap: false,
                    is_glyph: kind == TokenKind::Glyph,
                }));
            }
        }
        if let Some(word) = words.get_mut(first_of_part) {
            word.after_gap = first_of_part > 0;
        }
    }
    words
}

/// Whether `words` match at the start of every match of `inner`.
fn surely_starts(words: &[Piece], inner: &[Piece]) -> bool {
    let (Some((word, words)), Some((first, inner))) = (words.split_first(), inner.split_first()) else { return false };
    let Some(next) = words.first() else { return word.covers(first) };
    let is_skippable = |word: &Piece| !word.after_gap && word.text.chars().any(char::is_alphanumeric);
    let skippable =
        if next.after_gap { inner.iter().take(GAP).take_while(|word| is_skippable(word)).count() } else { 0 };
    // A gap in `inner` uses up the whole of ours.
    let lands =
        |skipped: usize| inner.get(skipped).is_some_and(|word| !word.after_gap || next.after_gap && skipped == 0);
    word.covers(first) && (0..=skippable).any(|skipped| lands(skipped) && surely_starts(words, &inner[skipped..]))
}

/// Whether `words` can match at the start of `written`.
fn may_start(words: &[Piece], written: &[Piece]) -> bool {
    let (Some((word, words)), Some((first, written))) = (words.split_first(), written.split_first()) else {
        return false;
    };
    let may_skip = |next: &Piece, skipped: &[Piece]| {
        let length: usize = skipped.iter().map(|word| if word.is_glyph { 1 } else { GLYPHS_IN_A_WORD }).sum();
        length <= if next.after_gap { GAP * GLYPHS_IN_A_WORD } else { 0 }
    };
    word.overlaps(first)
        && words.first().is_none_or(|next| {
            let mut starts = (0..written.len()).take_while(|&start| may_skip(next, &written[..start]));
            starts.any(|start| may_start(words, &written[start..]))
        })
}

/// `*.bank.com` covers `bank.com` too.
fn hosts(glob: &str, is_site: bool) -> impl Iterator<Item = &str> {
    [glob].into_iter().chain(glob.strip_prefix("*.").filter(|_| is_site))
}
