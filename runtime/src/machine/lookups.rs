//! What is worked out once about the texts that a bundle reads, so that a capture pays for no others.

use alloc::vec::Vec;

use crate::bundle::Tables;
use crate::layout::{SetRecord, Style, Subject};
use crate::text::matcher::Manner;
use crate::text::sieve::Sieve;

#[derive(Default)]
pub struct Lookups {
    manners: [Manner; 16],
    /// Some set is matched against labels.
    pub reads_labels: bool,
    /// For a node's text, description and hint.
    pub prose_sieve: Option<Sieve>,
    pub id_sieve: Option<Sieve>,
}

impl Lookups {
    pub fn of(tables: &Tables<'_>) -> Self {
        let mut manners = [Manner::default(); 16];
        for (manner, code) in manners.iter_mut().zip(0..) {
            *manner = Subject::from_code(code).map_or(*manner, |subject| Manner::of(tables, subject));
        }
        let own = |set: &SetRecord| {
            let matches = tables.list(set.matches).filter_map(|op| tables.code.get(op));
            matches.fold(0u16, |subjects, op| subjects | 1 << (op.x & 15))
        };
        let direct: Vec<u16> = tables.sets.iter().map(own).collect();
        let with_includers = |(set, subjects): (&SetRecord, &u16)| {
            let includers = tables.rows(set.includers).filter_map(|[includer, _]| direct.get(includer as usize));
            includers.fold(*subjects, |all, subjects| all | subjects)
        };
        let readers: Vec<u16> = tables.sets.iter().zip(&direct).map(with_includers).collect();
        let sieve = |style, subjects: &[Subject]| {
            let wanted: u16 = subjects.iter().map(|subject| 1 << *subject as u16).sum();
            Sieve::of(&tables.words, style, &|set| readers.get(usize::from(set)).is_some_and(|it| it & wanted != 0))
        };
        Self {
            manners,
            reads_labels: Manner::of(tables, Subject::Label).is_asked(),
            prose_sieve: sieve(Style::Prose, &[Subject::Text, Subject::Description, Subject::Hint, Subject::Label]),
            id_sieve: sieve(Style::Name, &[Subject::Id]),
        }
    }

    #[inline(always)]
    pub fn manner(&self, subject: Subject) -> Manner {
        self.manners.get(subject as usize).copied().unwrap_or_default()
    }
}
