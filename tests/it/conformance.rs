//! The traces that every host of the runtime must answer alike.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn the_command_gives_the_expected_verdicts() {
    let mut replayed = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")).unwrap() {
        let trace = entry.unwrap().path();
        if trace.extension().is_none_or(|extension| extension != "jsonl") {
            continue;
        }
        let mut policy = trace.with_extension("policy");
        if !policy.exists() {
            policy = format!("std.{}", trace.file_stem().unwrap().to_string_lossy()).into();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_policyc"));
        let output = command.args(["replay", "--format", "json"]).arg(policy).arg(&trace).output().unwrap();
        let verdicts = String::from_utf8(output.stdout).unwrap();
        let expected = fs::read_to_string(trace.with_extension("expected")).unwrap();
        assert_eq!(verdicts.lines().count(), expected.lines().count(), "{}", String::from_utf8_lossy(&output.stderr));
        for (line, (verdict, expected)) in (1..).zip(verdicts.lines().zip(expected.lines())) {
            assert_eq!(verdict, expected, "{}:{line}: if this is meant, run tests/conformance/update", trace.display());
        }
        replayed += 1;
    }
    assert!(replayed > 0);
}
