//! The strings and lists that a bundle's records point into. Each is stored once.

use std::collections::HashMap;

use policy_runtime::layout::{Section, Slice};

#[derive(Default)]
pub struct Pools {
    strings: Vec<u8>,
    lists: Vec<u32>,
    known_strings: HashMap<Vec<u8>, Slice>,
    known_lists: HashMap<Vec<u32>, Slice>,
}

fn intern<T: Copy + Eq + std::hash::Hash>(
    pool: &mut Vec<T>,
    known: &mut HashMap<Vec<T>, Slice>,
    items: Vec<T>,
) -> Slice {
    *known.entry(items).or_insert_with_key(|items| {
        pool.extend(items);
        Slice::new(pool.len() - items.len(), items.len())
    })
}

impl Pools {
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> Slice {
        intern(&mut self.strings, &mut self.known_strings, text.as_ref().to_vec())
    }

    pub fn list(&mut self, numbers: impl IntoIterator<Item = u32>) -> Slice {
        intern(&mut self.lists, &mut self.known_lists, numbers.into_iter().collect())
    }

    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Slice {
        let slices: Vec<_> = texts.into_iter().map(|text| self.text(text)).collect();
        self.list(slices.iter().flat_map(|slice| [slice.start.get(), slice.len.get()]))
    }

    pub fn sections(self) -> [(Section, Vec<u8>); 2] {
        [
            (Section::Strings, self.strings),
            (Section::Lists, self.lists.into_iter().flat_map(u32::to_le_bytes).collect()),
        ]
    }
}
