//! What is worked out once about the texts that a bundle reads, so that a capture pays for no others.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::fold::Style;
use super::sieve::{Chance, Sieve};
use crate::bundle::Tables;
use crate::layout::{SetRecord, Subject};

/// A node's text, description and hint are matched alike, and are what labels are made of.
const PROSE: u16 = ((2 << Subject::Hint as u16) - 1) | 1 << Subject::Label as u16;

/// How a policy matches the texts of one subject.
#[derive(Clone, Default)]
pub struct Lookup {
    /// Tells it from the lookups that may find something else in the same text.
    pub number: u8,
    pub work: Work,
    pub is_id: bool,
    pub is_name: bool,
    /// By set, how this subject is tested against it. If empty, every set is wanted.
    uses: Vec<Use>,
    pub sieve: Option<Arc<Sieve>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    None,
    /// Only through a set that includes it.
    Included,
    Tested,
}

/// The steps of matching that a text needs.
#[derive(Clone, Copy, Default)]
pub struct Work(u8);

impl Work {
    pub const WORDS: Self = Self(1);
    pub const GLOBS: Self = Self(2);
    pub const SITES: Self = Self(4);
    pub const ANY: Self = Self(7);
    pub const INSIDE_WORDS: Self = Self(8);
    /// Matching takes longer than looking a text up among those that were matched before.
    pub const RECALL: Self = Self(16);

    #[inline(always)]
    pub fn has(self, steps: Self) -> bool {
        self.0 & steps.0 != 0
    }
}

impl Lookup {
    /// Finds every set that a text is in, of the kinds that the subject is tested against.
    pub fn of_all_sets(tables: &Tables<'_>, subject: Subject) -> Self {
        let bits = 1 << subject as u16 | if subject <= Subject::Hint { 1 << Subject::Label as u16 } else { 0 };
        let [words, globs, sites] = tables.meta.subjects.map(|subjects| subjects.get() & bits != 0);
        let inside = words && tables.words.has_open_starts;
        let steps = [words, globs, sites, inside, inside || globs || sites];
        let work = Work(steps.iter().rfold(0, |work, step| work << 1 | u8::from(*step)));
        let is_id = matches!(subject, Subject::Id | Subject::HiddenId);
        Self { number: subject as u8, work, is_id, is_name: style_of(subject) == Style::Name, ..Self::default() }
    }

    /// Leaves out the keywords that are tested only against other subjects than `subjects`.
    fn narrow(&mut self, tables: &Tables<'_>, subjects: u16) {
        let is_tested = |set: &SetRecord| {
            tables.list(set.matches).filter_map(|op| tables.code.get(op)).any(|op| subjects >> (op.x & 15) & 1 == 1)
        };
        self.uses = tables.sets.iter().map(|set| if is_tested(set) { Use::Tested } else { Use::None }).collect();
        for (number, set) in tables.sets.iter().enumerate() {
            if tables.rows(set.includers).any(|[includer, _]| self.use_of(includer as u16) == Use::Tested) {
                self.uses.get_mut(number).into_iter().for_each(|it| *it = Use::Included.max(*it));
            }
        }
        self.sieve = Sieve::of(&tables.words, self.style(), &|set| self.use_of(set) > Use::None).map(Arc::new);
    }

    #[inline(always)]
    pub fn use_of(&self, set: u16) -> Use {
        self.uses.get(usize::from(set)).copied().unwrap_or(Use::Tested)
    }

    #[inline(always)]
    pub fn style(&self) -> Style {
        if self.is_name { Style::Name } else { Style::Prose }
    }

    /// The work that is not in vain for one text of a screen, of which keywords see `range` of the `buffer`.
    #[inline(always)]
    pub fn work_for(&self, buffer: &[u8], range: Range<usize>) -> Work {
        Work(match self.sieve.as_ref().map_or(Chance::Any, |sieve| sieve.chance(buffer, range)) {
            // What is left without keywords is too quick to be worth recalling.
            Chance::None => self.work.0 & !(Work::WORDS.0 | Work::RECALL.0),
            Chance::AtStarts => self.work.0 & !Work::INSIDE_WORDS.0,
            Chance::Any => self.work.0,
        })
    }
}

#[derive(Default)]
pub struct Lookups {
    by_subject: [Lookup; 16],
    /// Classes or packages.
    pub reads_names: bool,
    pub reads_hidden: bool,
    /// Nothing is asked of a node that has no text, description or hint.
    pub reads_only_words: bool,
}

impl Lookups {
    pub fn of(tables: &Tables<'_>) -> Self {
        let (mut all, mut prose) = (Self::default(), None::<Lookup>);
        for (lookup, subject) in all.by_subject.iter_mut().zip((0..).map_while(Subject::from_code)) {
            *lookup = Lookup::of_all_sets(tables, subject);
            match subject {
                _ if !lookup.work.has(Work::WORDS) => {}
                Subject::Text | Subject::Description | Subject::Hint => match &prose {
                    Some(alike) if alike.work.0 == lookup.work.0 => lookup.clone_from(alike),
                    _ => {
                        lookup.narrow(tables, PROSE);
                        prose = Some(lookup.clone());
                    }
                },
                Subject::Id | Subject::Class => lookup.narrow(tables, 1 << subject as u16),
                _ => {}
            }
        }
        all.reads_names = all.reads(Subject::Class) || all.reads(Subject::Package);
        all.reads_hidden = all.reads(Subject::HiddenText) || all.reads(Subject::HiddenId);
        all.reads_only_words = !(all.reads_names || all.reads_hidden || all.reads(Subject::Id));
        all
    }

    #[inline(always)]
    pub fn of_subject(&self, subject: Subject) -> &Lookup {
        let [first, ..] = &self.by_subject;
        self.by_subject.get(subject as usize).unwrap_or(first)
    }

    /// Whether a subject is matched against any set.
    #[inline(always)]
    pub fn reads(&self, subject: Subject) -> bool {
        self.of_subject(subject).work.has(Work::ANY)
    }
}

pub fn style_of(subject: Subject) -> Style {
    match subject {
        Subject::Id | Subject::HiddenId | Subject::Class | Subject::Package | Subject::App | Subject::Activity => {
            Style::Name
        }
        _ => Style::Prose,
    }
}
