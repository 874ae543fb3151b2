//! The CRC-32 of bundles and of saved state.

#[cfg(not(any(target_os = "android", target_family = "wasm")))]
pub use crc32fast::hash as crc32;

/// A byte at a time: the tables and the processor detection of `crc32fast` would add 30 KB to every app and page.
#[cfg(any(target_os = "android", target_family = "wasm"))]
pub fn crc32(bytes: &[u8]) -> u32 {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let shifted = |crc: u32, _| crc >> 1 ^ (POLYNOMIAL * (crc & 1));
    let table: [u32; 256] = core::array::from_fn(|byte| (0..8).fold(byte as u32, shifted));
    !bytes.iter().fold(!0, |crc, byte| crc >> 8 ^ table.get(usize::from(crc as u8 ^ byte)).unwrap_or(&0))
}
