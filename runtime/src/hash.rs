//! The hash behind fingerprints. Saved state holds its results, so it is the same on every machine and never changes.

/// Folds one more number into a hash.
#[inline(always)]
pub fn mix(state: u64, value: u64) -> u64 {
    let product = (state.rotate_left(23) ^ value ^ 0x2545_F491_4F6C_DD1D).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 32
}

/// Hashes bytes, eight at a time.
#[inline]
pub fn hash(bytes: &[u8]) -> u64 {
    let mut state = bytes.len() as u64;
    let mut rest = bytes;
    while let Some((chunk, after)) = rest.split_first_chunk() {
        state = mix(state, u64::from_le_bytes(*chunk));
        rest = after;
    }
    let last = match bytes.last_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => rest.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    mix(state, last)
}
