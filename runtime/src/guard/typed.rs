//! The last of what recent fields were given, so that a secret typed in pieces is seen. It is never saved.

use alloc::string::String;
use alloc::vec::Vec;

const MOST_FIELDS: usize = 8;
const TAIL_BYTES: usize = 256;
pub const MOST_BYTES: usize = MOST_FIELDS * (4 * TAIL_BYTES + size_of::<(Option<u64>, String)>());

/// The latest last. Without a target, the field is taken to be the last one typed into.
#[derive(Default)]
pub struct Tails(Vec<(Option<u64>, String)>);

impl Tails {
    fn position(&self, field: Option<u64>) -> Option<usize> {
        self.0.iter().rposition(|(key, _)| field.is_none() || key.is_none() || *key == field)
    }

    pub fn get(&self, field: Option<u64>) -> &str {
        self.position(field).and_then(|at| self.0.get(at)).map_or("", |(_, tail)| tail)
    }

    pub fn append(&mut self, field: Option<u64>, text: &str) {
        let reused = self.position(field).or((self.0.len() >= MOST_FIELDS).then_some(0));
        let is_known = self.position(field).is_some();
        let (key, mut tail) = reused.map(|at| self.0.remove(at)).unwrap_or_default();
        if !is_known {
            tail.clear();
        }
        tail.push_str(text.get(tail_start(text)..).unwrap_or_default());
        tail.drain(..tail_start(&tail));
        self.0.push((field.or(key), tail));
    }

    pub fn clear(&mut self, field: Option<u64>) {
        if let Some((_, tail)) = self.position(field).and_then(|at| self.0.get_mut(at)) {
            tail.clear();
        }
    }
}

fn tail_start(text: &str) -> usize {
    (text.len().saturating_sub(TAIL_BYTES)..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len())
}
