//! Tests sixteen bytes at once, with SSE2 on x86_64 and NEON on arm64. A test's answer is a byte of ones for each.

pub use wide::u8x16 as Bytes;

use super::lanes::window;

#[inline(always)]
pub const fn all(byte: u8) -> Bytes {
    Bytes::new([byte; 16])
}

/// Up to sixteen bytes from the start of `text`, with zeros after its end.
#[inline(always)]
pub fn load(text: &[u8]) -> Bytes {
    let high = match (text.first_chunk(), text.last_chunk(), text.len().checked_sub(9)) {
        (Some(whole), ..) => return Bytes::new(*whole),
        (_, Some(last), Some(beyond)) => u64::from_le_bytes(*last) >> (56 - 8 * (beyond % 8)),
        _ => 0,
    };
    Bytes::new((u128::from(high) << 64 | u128::from(window(text))).to_le_bytes())
}

/// The bytes from `low` to `high`.
#[inline(always)]
pub fn between(bytes: Bytes, low: u8, high: u8) -> Bytes {
    let offsets = bytes - all(low);
    offsets.min(all(high.wrapping_sub(low))).cmp_eq(offsets)
}

#[inline(always)]
pub fn letters(bytes: Bytes) -> Bytes {
    between(bytes | all(0x20), b'a', b'z')
}

/// Each byte's top bit, the first byte's lowest.
#[inline(always)]
pub fn bits(bytes: Bytes) -> u32 {
    bytes.move_mask() as u32
}
