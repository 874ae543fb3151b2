//! The readers of an APK. An archive's checksums would keep the fuzzer from its files, so those are also read alone.

#![no_main]

use std::io::Cursor;

use policyc::apk::{Apk, App, Manifest, Table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let alone = |table| Apk { manifest: Manifest::default(), table, names_in_code: [].into(), has_compose: false };
    for apk in [Apk::read(Cursor::new(bytes), &["tag"]), Table::read(bytes).map(alone)].into_iter().flatten() {
        let mut app = App::default();
        app.add(apk);
        assert!(app.wordings().iter().all(|wording| !wording.defaults.is_empty()));
    }
    assert!(!Manifest::read(bytes).is_ok_and(|manifest| manifest.package.is_empty()));
});
