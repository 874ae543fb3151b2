//! The trace reader, and a replay of whatever it reads.

#![no_main]

use policyc::run::replay::Replay;
use policyc::runtime::Guard;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut replay = Replay::new(Guard::new(&policyc_fuzz::BUNDLE), 0);
    for answer in replay.run(bytes, |_| Err("there are no files here".into())) {
        match answer {
            Ok(verdict) => drop(policyc::json::verdict(&verdict)),
            Err(error) => assert!(error.to_string().starts_with("line ")),
        }
    }
    replay.summary().json();
});
