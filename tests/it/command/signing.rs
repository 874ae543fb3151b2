use super::Folder;

fn signed() -> Folder {
    let folder = Folder::new();
    folder.run("keygen -o release.1").assert(0, "release.1.pub");
    folder.run("build shop.policy -o shop.bundle --serial 7 --expires 2096-02-29T13:30+01:00").assert(0, "wrote");
    folder.run("verify shop.bundle --key release.1.pub").assert(1, "refused");
    folder.run("sign shop.bundle --key release.1.key").assert(0, "signed");
    folder
}

#[test]
fn a_bundle_verifies_only_with_its_key_serial_and_time() {
    let folder = signed();
    folder.run("keygen -o other").assert(0, "other.key");
    let transcript = folder.transcript(&[
        "verify shop.bundle --key other.pub --key release.1.pub --min-serial 7",
        "verify shop.bundle --key release.1.pub --format json",
        "verify shop.bundle --key other.pub",
        "verify shop.bundle --key release.1.pub --min-serial 8",
        "verify shop.bundle --key release.1.pub --now 2096-03-01",
        "verify shop.bundle --key release.1.key",
        "verify shop.policy --key release.1.pub",
        "sign shop.bundle --key release.1.pub",
        "keygen -o other",
    ]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_changed_bundle_is_refused() {
    let folder = signed();
    let mut bytes = folder.read("shop.bundle");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    folder.write("shop.bundle", bytes);
    folder.run("verify shop.bundle --key release.1.pub").assert(1, "refused");
}

#[test]
fn key_files_survive_an_editor() {
    let folder = signed();
    let key = String::from_utf8(folder.read("release.1.pub")).unwrap();
    let edited = format!("\u{feff}{}\r\n\r\n", key.trim().to_uppercase());
    folder.write("edited.pub", edited.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.run("verify shop.bundle --key edited.pub").assert(0, "is valid");
}

#[test]
fn an_expiry_must_name_its_day() {
    for expiry in ["22:30", "2030", "1900000000", "2030-02-30", "01/02/2030"] {
        Folder::new().run(&format!("build shop.policy -o shop.bundle --expires {expiry}")).assert(2, "write a date");
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_secret_key() {
    use std::os::unix::fs::PermissionsExt;
    assert_eq!(signed().path("release.1.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_secret_key_given_in_place_of_its_file_is_not_echoed() {
    let key = "ab".repeat(32);
    let ran = signed().run(&format!("sign shop.bundle --key policyc-secret-key:{key}"));
    ran.assert(2, "not the key itself");
    assert!(!ran.err.contains(&key));
}

#[test]
fn an_expiry_is_read_in_every_spelling_of_rfc_3339() {
    let folder = Folder::new();
    let expiries = [
        ("2096-02-29", 3_981_312_000_000_i64),
        ("2096-02-29t01:00z", 3_981_315_600_000),
        ("2096-02-29~01:00:00", 3_981_315_600_000),
        ("2096-02-29T00:30:00.1234567891234-00:30", 3_981_315_600_123),
        ("9999-12-31T23:59:59Z", 253_402_300_799_000),
    ];
    for (written, unix_ms) in expiries {
        let built = folder.run(&format!("build shop.policy -o shop.bundle --format json --expires {written}"));
        assert_eq!(built.json()["expires"], unix_ms, "{written}");
    }
    folder.run("inspect shop.bundle").assert(0, "9999-12-31T23:59:59Z");
    for wrong in ["2097-02-29", "2096-02", "2096-02-29T01:00[Europe/Paris]", "2096-02-29T01:00:00."] {
        folder.run(&format!("build shop.policy -o shop.bundle --expires {wrong}")).assert(2, "write a date");
    }
}
