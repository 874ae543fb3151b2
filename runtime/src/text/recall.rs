//! The sets of the texts that were matched lately. Rows repeat their ids, and a capture most of the one before.

use alloc::vec::Vec;
use core::ops::Range;

use super::matcher::Membership;
use crate::hash::hash;

const SLOTS: usize = 1024;
const MOST_TEXTS: usize = SLOTS / 2;
const MOST_BYTES: usize = 32 << 10;
const MOST_MEMBERS: usize = 2048;
/// Bounds the search, whatever texts an app makes up.
const MOST_PROBES: usize = 8;
pub const LONGEST_TEXT: usize = MOST_BYTES / 8;

struct Remembered {
    /// How it was matched.
    manner: u8,
    text: Range<u16>,
    members: Range<u16>,
}

/// When it is full it starts afresh, so its size is fixed.
#[derive(Default)]
pub struct Recall {
    /// One more than a position in `texts`; zero if free.
    slots: Vec<u16>,
    texts: Vec<Remembered>,
    bytes: Vec<u8>,
    members: Vec<Membership>,
}

fn part<'a, T>(items: &'a [T], range: &Range<u16>) -> &'a [T] {
    items.get(range.start.into()..range.end.into()).unwrap_or_default()
}

impl Recall {
    pub fn clear(&mut self) {
        self.slots.fill(0);
        self.texts.clear();
        self.bytes.clear();
        self.members.clear();
    }

    /// The slot that has the text, or else the one to put it in.
    pub fn find(&self, manner: u8, text: &[u8]) -> Result<usize, usize> {
        let home = hash(text) as usize % SLOTS;
        for slot in (home..home + MOST_PROBES).map(|slot| slot % SLOTS) {
            let known = self.at(slot).ok_or(slot)?;
            if known.manner == manner && part(&self.bytes, &known.text) == text {
                return Ok(slot);
            }
        }
        Err(home)
    }

    #[inline]
    fn at(&self, slot: usize) -> Option<&Remembered> {
        self.texts.get(usize::from(*self.slots.get(slot)?).wrapping_sub(1))
    }

    pub fn members(&self, slot: usize) -> &[Membership] {
        self.at(slot).map_or(&[], |known| part(&self.members, &known.members))
    }

    pub fn insert(&mut self, slot: usize, manner: u8, text: &[u8], members: &[Membership]) {
        if self.slots.is_empty() {
            self.slots.resize(SLOTS, 0);
            self.texts.reserve(MOST_TEXTS);
            self.bytes.reserve(MOST_BYTES);
            self.members.reserve(MOST_MEMBERS);
        }
        let (text_end, members_end) = (self.bytes.len() + text.len(), self.members.len() + members.len());
        if self.texts.len() == MOST_TEXTS || text_end > MOST_BYTES || members_end > MOST_MEMBERS {
            return self.clear();
        }
        let (text_start, members_start) = (self.bytes.len() as u16, self.members.len() as u16);
        self.texts.push(Remembered {
            manner,
            text: text_start..text_end as u16,
            members: members_start..members_end as u16,
        });
        self.bytes.extend_from_slice(text);
        self.members.extend_from_slice(members);
        self.slots.get_mut(slot).into_iter().for_each(|slot| *slot = self.texts.len() as u16);
    }
}
