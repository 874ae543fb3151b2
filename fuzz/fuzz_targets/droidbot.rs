//! The readers of the files in a DroidBot run, and a verdict on whatever action they read.

#![no_main]

use policyc::run::replay::droidbot_run::{read_event, read_state};
use policyc::runtime::{Guard, Outcome};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(read_state(bytes));
    if let Ok((_, action)) = read_event(bytes) {
        let mut guard = Guard::new(&policyc_fuzz::BUNDLE);
        guard.observe(&policyc_fuzz::SCREEN, 0);
        policyc::json::verdict(&guard.check(&action, 0));
        guard.record(&action, Outcome::Performed, 0);
    }
});
