//! The dump readers. A dump is recognised by content, so the seeds decide which reader is fuzzed.

#![no_main]

use policyc::runtime::Guard;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match policyc::read_screen(bytes) {
        Ok(screen) => {
            policyc::read_screen(policyc::screen_json(&screen).to_string().as_bytes()).expect("native JSON reads back");
            let mut guard = Guard::new(&policyc_fuzz::BUNDLE);
            guard.observe(&screen, 0);
            policyc::json::scan(&guard.scan(0));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
