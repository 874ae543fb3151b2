//! Tests eight bytes at once with arithmetic on one word, the first byte lowest. A test's answer is each byte's top bit.

pub const ONES: u64 = u64::from_le_bytes([1; 8]);
pub const TOP_BITS: u64 = ONES * 0x80;

/// Up to eight bytes from the start of `text`, with zeros after its end.
#[inline(always)]
pub fn window(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(whole) => u64::from_le_bytes(*whole),
        None => short_window(text),
    }
}

#[inline(always)]
fn short_window(text: &[u8]) -> u64 {
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    match (text.first_chunk(), text.last_chunk(), text) {
        (Some(low), Some(high), _) => half(low) | half(high) << (8 * (text.len() - 4)),
        (.., &[a, b, c]) => half(&[a, b, c, 0]),
        (.., &[a, b]) => half(&[a, b, 0, 0]),
        (.., &[a]) => a.into(),
        _ => 0,
    }
}

/// The bytes from `low` to `high`, both ASCII.
#[inline(always)]
pub fn between(window: u64, low: u8, high: u8) -> u64 {
    let seven_bits = window & !TOP_BITS;
    (seven_bits + ONES * (0x80 - low) as u64) & !(seven_bits + ONES * (0x7F - high) as u64) & !window & TOP_BITS
}

/// The bytes that are `byte`.
#[inline(always)]
pub fn equal(window: u64, byte: u8) -> u64 {
    let differences = window ^ (ONES * byte as u64);
    !(((differences & !TOP_BITS) + !TOP_BITS) | differences) & TOP_BITS
}

/// The last place of a byte in a text.
#[inline(always)]
pub fn last_position(mut text: &[u8], byte: u8) -> Option<usize> {
    while let Some((before, last)) = text.split_last_chunk() {
        match equal(u64::from_le_bytes(*last), byte) {
            0 => text = before,
            found => return Some(text.len() - 1 - found.leading_zeros() as usize / 8),
        }
    }
    text.iter().rposition(|other| *other == byte)
}

/// How many bytes pass before the first that fails.
#[inline(always)]
pub fn leading(passed: u64) -> usize {
    (!passed & TOP_BITS).trailing_zeros() as usize / 8
}

/// How many bytes pass.
#[inline(always)]
pub fn count(passed: u64) -> usize {
    ((passed >> 7).wrapping_mul(ONES) >> 56) as usize
}
