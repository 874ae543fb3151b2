//! The hash behind tickets and remembered answers. Unlike a fingerprint's, it must not be possible to make two agree.

use sha2::{Digest as _, Sha512};

/// Every part goes in with its length, so that no two series of parts give the same bytes.
#[derive(Clone, Default)]
pub struct Digest(Sha512);

impl Digest {
    pub fn number(&mut self, number: u64) {
        self.0.update(number.to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.update(bytes);
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub fn finish(self) -> u128 {
        self.0.finalize().first_chunk().map_or(0, |start| u128::from_le_bytes(*start))
    }

    pub fn short(self) -> u64 {
        self.finish() as u64
    }
}
