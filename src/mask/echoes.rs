//! Finds remembered texts where a screen shows them again: whole, cut short at either end, or regrouped.
//!
//! Each text is kept as overlapping pieces in Aho-Corasick automata. A new text gets a small automaton of its own, and
//! two of like size are merged, so neither remembering nor searching goes over all earlier texts one by one.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use policy_runtime::layout::hash;

use super::letters::{LETTER, Letters, is_boundary, joined, weight, weight_of, whole_words};

/// Less occurs in every other label, and would blank the screen.
const SHORTEST: usize = 3 * LETTER + 1;
const OPENING: usize = 8 * LETTER;
const INNER: usize = 12 * LETTER;

/// An automaton this large is merged no further, which bounds the time that one merge takes.
const FULL_BATCH: usize = 16_384;
const MOST_PIECES: usize = 16 * FULL_BATCH;

/// Where a piece counts as an echo.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// All of a short text: only as whole words.
    Whole,
    /// The very first letters: only before an ellipsis.
    Stub,
    /// The start of a text: where a word starts.
    Opening,
    /// Any long enough part.
    Inner,
}

struct Piece {
    letters: String,
    fit: Fit,
    /// How many texts were remembered before the first that had it.
    serial: u64,
}

struct Batch {
    pieces: Vec<Piece>,
    automaton: AhoCorasick,
}

#[derive(Default)]
pub struct Echoes {
    /// How many texts were remembered so far.
    serial: u64,
    /// Texts are only cut up once something is searched, which a run without a trace, audit or judge seldom does.
    waiting: VecDeque<(u64, String)>,
    waiting_bytes: usize,
    /// The oldest first.
    batches: VecDeque<Batch>,
    known: BTreeSet<(u64, Fit)>,
}

impl Echoes {
    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn remember(&mut self, text: &str) {
        // A field shows the same text in capture after capture.
        if text.is_empty() || self.waiting.iter().rev().take(16).any(|(_, waiting)| waiting == text) {
            return;
        }
        let text: String = text.chars().take(MOST_PIECES / 4).collect();
        self.waiting_bytes += text.len();
        self.waiting.push_back((self.serial, text));
        self.serial += 1;
        while self.waiting_bytes > MOST_PIECES
            && let Some((_, oldest)) = self.waiting.pop_front()
        {
            self.waiting_bytes -= oldest.len();
        }
    }

    /// The echoes in `text` of what was remembered before `serial`, as sorted ranges of whole words.
    pub fn find(&mut self, text: &str, serial: u64) -> Vec<Range<usize>> {
        self.index_waiting();
        if self.batches.is_empty() {
            return Vec::new();
        }
        let letters = Letters::of(text);
        let mut found = Vec::new();
        for batch in &self.batches {
            for matched in batch.automaton.find_overlapping_iter(&letters.text) {
                let (piece, range) = (&batch.pieces[matched.pattern().as_usize()], letters.origin(matched.range()));
                if piece.serial < serial && piece.fit.holds(text, &range) {
                    found.push(range);
                }
            }
        }
        joined(text, joined(text, found).into_iter().map(|range| whole_words(text, range)).collect())
    }

    fn index_waiting(&mut self) {
        let mut pieces = Vec::new();
        self.waiting_bytes = 0;
        for (serial, text) in std::mem::take(&mut self.waiting) {
            for (letters, fit) in cut_up(&Letters::of(&text).text) {
                if self.known.insert((hash(letters.as_bytes()), fit)) {
                    pieces.push(Piece { letters: letters.to_owned(), fit, serial });
                }
            }
        }
        if pieces.is_empty() {
            return;
        }
        while let Some(last) = self.batches.back()
            && last.pieces.len() < FULL_BATCH.min(2 * pieces.len())
        {
            pieces.extend(self.batches.pop_back().into_iter().flat_map(|batch| batch.pieces));
        }
        self.batches.push_back(Batch { automaton: automaton(pieces.iter().map(|piece| &piece.letters)), pieces });
        while self.known.len() > MOST_PIECES && self.batches.len() > 1 {
            for piece in self.batches.pop_front().into_iter().flat_map(|batch| batch.pieces) {
                self.known.remove(&(hash(piece.letters.as_bytes()), piece.fit));
            }
        }
    }
}

impl Fit {
    fn holds(self, text: &str, range: &Range<usize>) -> bool {
        let rest = &text[range.end..];
        match self {
            Self::Whole => is_boundary(text, range.start) && is_boundary(text, range.end),
            Self::Stub => {
                let after = rest.trim_start_matches([' ', ',']);
                is_boundary(text, range.start) && (after.starts_with('…') || after.starts_with("..."))
            }
            Self::Opening => is_boundary(text, range.start),
            Self::Inner => true,
        }
    }
}

/// The kind that is quickest to build for its size.
pub fn automaton(patterns: impl IntoIterator<Item = impl AsRef<[u8]>>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::ContiguousNFA)).prefilter(false).dense_depth(1);
    builder.build(patterns).expect("the patterns are far fewer than an automaton can hold")
}

fn cut_up(letters: &str) -> Vec<(&str, Fit)> {
    // Two digits are as common as two letters.
    if weight(letters) < SHORTEST && letters.chars().count() < 3 {
        return Vec::new();
    }
    let mut pieces = Vec::new();
    if weight(letters) < INNER {
        pieces.push((letters, Fit::Whole));
    }
    let stubs = (SHORTEST..OPENING).step_by(LETTER).filter_map(|least| start_of(letters, least));
    pieces.extend(stubs.map(|stub| (stub, Fit::Stub)));
    pieces.extend(start_of(letters, OPENING).map(|opening| (opening, Fit::Opening)));
    let inner = letters.char_indices().map_while(|(offset, _)| start_of(&letters[offset..], INNER));
    pieces.extend(inner.map(|piece| (piece, Fit::Inner)));
    pieces
}

/// The shortest start of `letters` that has this weight.
fn start_of(letters: &str, least: usize) -> Option<&str> {
    let mut so_far = 0;
    letters.char_indices().find_map(|(offset, character)| {
        so_far += weight_of(character);
        (so_far >= least).then(|| &letters[..offset + character.len_utf8()])
    })
}
