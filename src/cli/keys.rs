//! Key files: one line of 64 hexadecimal digits, after a prefix in a secret one so that they cannot be mixed up.

use std::path::Path;

use super::{Failure, files};

const SECRET_PREFIX: &str = "policyc-secret-key:";

pub type Key = [u8; 32];

pub fn public_of(secret: &Key) -> Key {
    ed25519_dalek::SigningKey::from_bytes(secret).verifying_key().to_bytes()
}

pub fn hex(key: &Key) -> String {
    key.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn secret_file(secret: &Key) -> String {
    format!("{SECRET_PREFIX}{}\n", hex(secret))
}

pub fn read_secret(path: &Path) -> Result<Key, Failure> {
    read_line(path)?.strip_prefix(SECRET_PREFIX).and_then(from_hex).ok_or_else(|| {
        Failure::unreadable(path, "it is not a secret key").with_help("name the .key file from `policyc keygen`")
    })
}

pub fn read_public(path: &Path) -> Result<Key, Failure> {
    from_hex(&read_line(path)?).ok_or_else(|| {
        Failure::unreadable(path, "it is not a public key").with_help("name the .pub file from `policyc keygen`")
    })
}

/// Whether this is the text of a secret or a public key's file.
pub fn is_key(text: &str) -> bool {
    text.trim().starts_with(SECRET_PREFIX) || from_hex(text.trim()).is_some()
}

fn read_line(path: &Path) -> Result<String, Failure> {
    // The usual error would quote the path, and so put the key in CI's log.
    if path.to_string_lossy().contains(SECRET_PREFIX) {
        return Err(Failure::new("`--key` takes a file's name, not the key itself")
            .with_help("name the key's file, or pass `--key -` and write the key to standard input"));
    }
    Ok(encoding_rs::UTF_8.decode(&files::read(path)?).0.trim().to_owned())
}

fn from_hex(text: &str) -> Option<Key> {
    let digits: Vec<u8> = text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    (digits.len() == 64).then(|| std::array::from_fn(|index| digits[2 * index] << 4 | digits[2 * index + 1]))
}
