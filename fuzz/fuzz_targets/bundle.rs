//! The bundle loader. The input patches a good bundle, whose checksum is then mended.

#![no_main]

use policyc::runtime::{Bundle, Guard};

libfuzzer_sys::fuzz_target!(|patches: &[u8]| {
    let _ = Bundle::load_verified(patches, &[[0; 32]], 0, 0);
    let mut bytes = policyc_fuzz::BUNDLE.as_bytes().to_vec();
    let len = bytes.len();
    for &[low, high, from_end, byte] in patches.as_chunks().0 {
        // The records lie at the start and the indexes at the end, with the large fold table between them.
        let offset = (usize::from(u16::from_le_bytes([low, high])) >> (from_end >> 1 & 7)) % len;
        bytes[if from_end & 1 == 1 { len - 1 - offset } else { offset }] = byte;
    }
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    if let Ok(bundle) = Bundle::load(bytes) {
        policyc_fuzz::exercise(&mut Guard::new(&bundle), &policyc_fuzz::SCREEN);
    }
});
