//! Each set's entries, indexed so that finding those that match within another takes no scan of the set.

use std::collections::{BTreeSet, HashMap};

use crate::check::analysis::shape::{Piece, Shape, required_accents};
use crate::check::program::{Entry, Program, Set, SetId};

/// Entries that share their rarest piece with more than this many others are compared with only so many.
const MAX_CANDIDATES: usize = 256;

pub struct Item<'a> {
    pub entry: &'a Entry,
    pub shape: Shape,
}

impl Item<'_> {
    /// What two entries share if they match the same texts, whenever both are in force.
    pub fn identity(&self) -> (&Shape, Option<String>, bool) {
        (&self.shape, required_accents(self.entry), self.entry.whole)
    }

    /// Shapes have no accents. Where a pack requires them, this says whether `other` has the same ones.
    pub fn has_accents_of(&self, other: &Self) -> bool {
        let holds_words = || {
            let (own, other) = (self.entry.text.to_lowercase(), other.entry.text.to_lowercase());
            own.split([' ', '*', '.']).all(|word| other.contains(word))
        };
        !self.entry.exact_accents || other.entry.exact_accents && holds_words()
    }

    /// Whether it is from the same list or pack as `other`, and in force whenever that is.
    pub fn goes_with(&self, other: &Self) -> bool {
        self.entry.locale == other.entry.locale && self.entry.local <= other.entry.local
    }

    /// Whether, as an exception, it has a say over that entry.
    pub fn applies_to(&self, other: &Self) -> bool {
        self.entry.locale.is_none() || self.entry.local || self.entry.locale == other.entry.locale
    }
}

pub struct Index<'a> {
    pub items: Vec<Item<'a>>,
    /// Positions in `items`, by their rarest piece: one map for each way of leaving its ends open.
    by_piece: [HashMap<String, Vec<usize>>; 4],
    /// The lengths of the open pieces.
    lengths: BTreeSet<usize>,
}

fn slot(open_start: bool, open_end: bool) -> usize {
    usize::from(open_start) * 2 + usize::from(open_end)
}

impl<'a> Index<'a> {
    fn new(set: &'a Set, except: bool) -> Self {
        let entries = set.entries.iter().filter(|entry| entry.except == except);
        let items: Vec<_> = entries.map(|entry| Item { entry, shape: Shape::new(set.kind, &entry.text) }).collect();
        let pieces: Vec<_> = items.iter().map(|item| item.shape.pieces()).collect();
        let mut counts = HashMap::<&Piece, usize>::new();
        for piece in pieces.iter().flatten() {
            *counts.entry(piece).or_default() += 1;
        }
        let mut index = Self { items, by_piece: Default::default(), lengths: BTreeSet::new() };
        for (position, pieces) in pieces.iter().enumerate() {
            let Some(rarest) = pieces.iter().min_by_key(|piece| (piece.text.is_empty(), counts[piece])) else {
                continue;
            };
            index.by_piece[slot(rarest.open_start, rarest.open_end)]
                .entry(rarest.text.clone())
                .or_default()
                .push(position);
            index.lengths.extend((rarest.open_start || rarest.open_end).then_some(rarest.text.len()));
        }
        index
    }

    /// The items that have a piece in `shape`. All that match within it are among them, up to a cap.
    pub fn candidates(&self, shape: &Shape) -> Candidates<'_, 'a> {
        let mut found = Vec::new();
        let mut look_up = |slot: usize, text: Option<&str>| {
            let positions = text.and_then(|text| self.by_piece[slot].get(text)).into_iter().flatten();
            found.extend(positions.take((MAX_CANDIDATES + 1).saturating_sub(found.len())));
        };
        for word in shape.words() {
            look_up(slot(false, false), Some(word));
            for &length in self.lengths.range(..=word.len()) {
                look_up(slot(false, true), word.get(..length));
                look_up(slot(true, false), word.get(word.len() - length..));
                if !self.by_piece[slot(true, true)].is_empty() {
                    (0..=word.len() - length)
                        .for_each(|start| look_up(slot(true, true), word.get(start..start + length)));
                }
            }
        }
        let is_complete = found.len() <= MAX_CANDIDATES;
        Candidates { items: found.into_iter().map(|position: usize| &self.items[position]).collect(), is_complete }
    }
}

pub struct Candidates<'i, 'a> {
    pub items: Vec<&'i Item<'a>>,
    pub is_complete: bool,
}

pub struct SetEntries<'a> {
    pub id: SetId,
    pub set: &'a Set,
    pub words: Index<'a>,
    pub exceptions: Index<'a>,
}

/// In the order of the program's sets.
pub struct Entries<'a>(pub Vec<SetEntries<'a>>);

impl<'a> Entries<'a> {
    pub fn new(program: &'a Program) -> Self {
        let index =
            |(id, set)| SetEntries { id, set, words: Index::new(set, false), exceptions: Index::new(set, true) };
        Self(program.sets.iter().enumerate().map(index).collect())
    }
}
