//! The parser, and then the formatter, checker, lints, emitter and runtime on whatever gets through.

#![no_main]

use policyc::runtime::Guard;

libfuzzer_sys::fuzz_target!(|source: &str| {
    if let Ok(formatted) = policyc::format(source) {
        assert_eq!(policyc::format(&formatted).as_ref(), Ok(&formatted));
    }
    if let Some(bundle) = policyc_fuzz::compile(source) {
        policyc_fuzz::exercise(&mut Guard::new(&bundle), &policyc_fuzz::SCREEN);
    }
});
