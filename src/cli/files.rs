//! The command's files: reading them within the limits, finding and writing them, and saying what went wrong.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use policy_runtime::Screen;

use super::Failure;
use crate::file_system;
pub use crate::file_system::{Access, has_extension, is_hidden};

const MAX_FILE: u64 = crate::MAX_DUMP_BYTES as u64;
const SCREEN_EXTENSIONS: &[&str] = &["xml", "uix", "json"];

/// Reads a whole file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let length = if path == Path::new("-") {
        io::stdin().take(MAX_FILE + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
    };
    match length {
        Ok(length) if length as u64 > MAX_FILE => Err(Failure::unreadable(path, "it is past the limit of 64 MiB")),
        Ok(_) => Ok(bytes),
        Err(error) => Err(Failure::unreadable(path, error)),
    }
}

/// Reads no more than it compares.
pub fn starts_with(path: &Path, opening: &[u8]) -> bool {
    let mut head = vec![0; opening.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == opening
}

pub fn read_screen(path: &Path) -> Result<Screen, Failure> {
    crate::read_screen(&read(path)?).map_err(|error| Failure::unreadable(path, error))
}

/// Like [`read_screen`], but `None` for sound JSON of another kind that was not `named`: crawlers keep their
/// events and settings beside their screens.
pub fn read_found_screen(path: &Path, named: &[PathBuf]) -> Result<Option<Screen>, Failure> {
    let bytes = read(path)?;
    let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(&encoding_rs::UTF_8.decode(&bytes).0).is_ok();
    match crate::read_screen(&bytes) {
        Err(error) if error.is_unknown_format() && named.iter().all(|named| named != path) && is_json() => Ok(None),
        read => read.map(Some).map_err(|error| Failure::unreadable(path, error)),
    }
}

/// For when [`read_found_screen`] passed over every file.
pub fn no_screens() -> Failure {
    Failure::new("none of the files is a screen dump").with_help("name one of them to see which formats are known")
}

/// The screen dumps among `paths` and in their folders.
pub fn find_screens(paths: &[PathBuf]) -> Vec<Result<PathBuf, Failure>> {
    find(paths, SCREEN_EXTENSIONS)
}

/// The policies among `paths` and in their folders. A shipped name stays as it is.
pub fn find_policies(paths: &[PathBuf]) -> Vec<Result<PathBuf, Failure>> {
    find(paths, &["policy"])
}

fn find(paths: &[PathBuf], extensions: &[&str]) -> Vec<Result<PathBuf, Failure>> {
    file_system::find(paths, extensions).into_iter().map(|found| found.map_err(Failure::new)).collect()
}

/// Creates or replaces a file, all or nothing.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    file_system::replace(path, bytes).map_err(|error| unwritable(path, &error))
}

/// Creates new files, all or none: a part of them would stand in the way of the next try.
pub fn create(files: &[(&Path, &[u8], Access)]) -> Result<(), Failure> {
    for (done, &(path, bytes, access)) in files.iter().enumerate() {
        if let Err(error) = file_system::create(path, bytes, access) {
            files[..done].iter().for_each(|(path, ..)| drop(fs::remove_file(path)));
            return Err(unwritable(path, &error));
        }
    }
    Ok(())
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write `{}`: {error}", path.display()))
}
