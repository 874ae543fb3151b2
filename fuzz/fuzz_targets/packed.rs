//! The packed screen that Java sends across JNI.

#![no_main]

use policyc::runtime::Guard;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let packed: Vec<u16> = bytes.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit)).collect();
    if let Ok(screen) = policyc_jni::decode_screen(&packed) {
        policyc_fuzz::exercise(&mut Guard::new(&policyc_fuzz::BUNDLE), &screen);
    }
});
