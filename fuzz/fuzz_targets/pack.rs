//! The reader of locale packs, and then the emitter and runtime on whatever gets through.

#![no_main]

use policyc::runtime::Guard;

const POLICY: &str = include_str!("../../tests/it/damaged/pack.policy");

libfuzzer_sys::fuzz_target!(|pack: &str| {
    if let Some(bundle) = policyc_fuzz::compile_files(&[("fuzz.policy", POLICY), ("locales/fr.toml", pack)]) {
        policyc_fuzz::exercise(&mut Guard::new(&bundle), &policyc_fuzz::SCREEN);
    }
});
