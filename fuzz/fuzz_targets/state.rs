//! Saved state. The input is spliced into a good one, whose checksum is then mended.

#![no_main]

use std::sync::LazyLock;

use policyc::runtime::Guard;
use policyc_fuzz::{BUNDLE, SCREEN, exercise};

static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut guard = Guard::new(&BUNDLE);
    exercise(&mut guard, &SCREEN);
    guard.save()
});

libfuzzer_sys::fuzz_target!(|splices: Vec<(u16, u8, &[u8])>| {
    let mut saved = SAVED[..SAVED.len() - 4].to_vec();
    for (offset, removed, bytes) in splices {
        let start = usize::from(offset) % (saved.len() + 1);
        saved.splice(start..saved.len().min(start + usize::from(removed)), bytes.iter().copied());
    }
    saved.extend(crc32fast::hash(&saved).to_le_bytes());
    let mut guard = Guard::new(&BUNDLE);
    if guard.restore(&saved).is_ok() {
        exercise(&mut guard, &SCREEN);
    }
});
