//! A map with a cap, which drops what was least recently seen.

use alloc::vec::Vec;

use crate::sorted;

/// The items form a ring by age, in which the oldest follows the newest.
#[derive(Clone)]
pub struct Recent<T> {
    /// Sorted by key.
    slots: Vec<(u64, usize)>,
    items: Vec<Item<T>>,
    newest: usize,
    cap: usize,
}

#[derive(Clone)]
struct Item<T> {
    key: u64,
    older: usize,
    newer: usize,
    value: T,
}

impl<T: Default> Recent<T> {
    pub const BYTES_PER_ITEM: usize = size_of::<Item<T>>() + size_of::<(u64, usize)>();

    pub fn new(cap: usize) -> Self {
        Self { slots: Vec::new(), items: Vec::new(), newest: 0, cap }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn newest(&self) -> Option<(u64, &T)> {
        self.items.get(self.newest).map(|item| (item.key, &item.value))
    }

    pub fn newest_mut(&mut self) -> Option<&mut T> {
        self.items.get_mut(self.newest).map(|item| &mut item.value)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|item| &item.value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut().map(|item| &mut item.value)
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = (u64, &T)> {
        let ring = core::iter::successors(self.items.get(self.newest), |item| self.items.get(item.newer));
        ring.skip(1).take(self.len()).map(|item| (item.key, &item.value))
    }

    /// Makes `key` the newest, adding it if need be. Returns what was dropped to make room.
    pub fn touch(&mut self, key: u64) -> Option<(u64, T)> {
        let slot = match self.position(key).and_then(|at| Some(self.slots.get(at)?.1)) {
            Some(slot) if slot == self.newest => return None,
            Some(slot) => {
                let Item { older, newer, .. } = *self.items.get(slot)?;
                self.link(older, newer);
                slot
            }
            None if self.items.len() < self.cap => {
                let slot = self.items.len();
                self.items.push(Item { key, older: slot, newer: slot, value: T::default() });
                sorted::insert_by_key(&mut self.slots, (key, slot), |(key, _)| *key);
                slot
            }
            None => {
                self.newest = self.items.get(self.newest)?.newer;
                self.slots.remove(self.position(self.items.get(self.newest)?.key)?);
                sorted::insert_by_key(&mut self.slots, (key, self.newest), |(key, _)| *key);
                let oldest = self.items.get_mut(self.newest)?;
                return Some((core::mem::replace(&mut oldest.key, key), core::mem::take(&mut oldest.value)));
            }
        };
        let oldest = self.items.get(self.newest)?.newer;
        self.link(self.newest, slot);
        self.link(slot, oldest);
        self.newest = slot;
        None
    }

    fn position(&self, key: u64) -> Option<usize> {
        self.slots.binary_search_by_key(&key, |(key, _)| *key).ok()
    }

    fn link(&mut self, older: usize, newer: usize) -> Option<()> {
        self.items.get_mut(older)?.newer = newer;
        self.items.get_mut(newer)?.older = older;
        Some(())
    }
}
