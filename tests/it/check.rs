//! Imports, names, types and packs.

use std::collections::BTreeMap;

#[test]
fn shipped_policies_have_no_errors() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/policies")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(stem) = name.strip_suffix(".policy") else { continue };
        let checked = policyc::check(&format!("std.{stem}"), &BTreeMap::new());
        let report: String = checked.diagnostics().iter().map(|found| checked.render(found, false)).collect();
        assert!(!checked.has_errors(), "{report}");
    }
}
