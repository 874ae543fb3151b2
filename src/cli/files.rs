//! Reading within the limits, finding files in folders, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use policy_runtime::Screen;
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use super::Failure;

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

/// Replaces each folder with its files of these kinds, in order of name. A folder without any is a failure,
/// so that a wrong path in CI does not pass.
fn find(paths: &[PathBuf], extensions: &[&str]) -> Vec<Result<PathBuf, Failure>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(Ok(path.clone()));
            continue;
        }
        let before = found.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && has_extension(entry.path(), extensions) => {
                    found.push(Ok(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned()));
                }
                Ok(_) => {}
                Err(error) if is_stray_link(&error, extensions) => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                    found.push(Err(Failure::unreadable(error.path().unwrap_or(path), cause)));
                }
            }
        }
        if found.len() == before {
            let kinds = extensions.join(", .");
            found.push(Err(Failure::new(format!("`{}` holds no .{kinds} file", path.display()))));
        }
    }
    found
}

/// Hidden entries, and folders of other people's or generated files.
fn is_passed_over(entry: &walkdir::DirEntry) -> bool {
    is_hidden(entry.path())
        || entry.file_type().is_dir()
            && (entry.file_name() == "node_modules" || entry.path().join("CACHEDIR.TAG").exists())
}

/// A link to nothing that would not have been read anyway, such as Emacs's `.#a.policy`.
fn is_stray_link(error: &walkdir::Error, extensions: &[&str]) -> bool {
    let is_of_another_kind = |path: &Path| path.extension().is_some() && !has_extension(path, extensions);
    error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound)
        && error.path().is_some_and(|path| is_hidden(path) || is_of_another_kind(path))
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Access {
    Everyone = 0o666,
    Owner = 0o600,
}

/// Creates or replaces a file, so that it holds either its old bytes or all the new ones.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let replace = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            // A device or a pipe must be written to, not replaced.
            return fs::write(path, bytes);
        }
        let behind_links = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let staged = stage(&behind_links, bytes, Access::Everyone)?;
        if let Some(existing) = existing {
            staged.as_file().set_permissions(existing.permissions())?;
        }
        staged.persist(behind_links).map(drop).map_err(|error| error.error)
    };
    replace().map_err(|error| unwritable(path, &error))
}

/// Creates new files, all or none: a part of them would stand in the way of the next try.
pub fn create(files: &[(&Path, &[u8], Access)]) -> Result<(), Failure> {
    for (done, &(path, bytes, access)) in files.iter().enumerate() {
        let staged = stage(path, bytes, access);
        if let Err(error) = staged.and_then(|staged| staged.persist_noclobber(path).map_err(|error| error.error)) {
            files[..done].iter().for_each(|(path, ..)| drop(fs::remove_file(path)));
            return Err(unwritable(path, &error));
        }
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut staged = tempfile::Builder::new().make_in(folder, |name| {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, access as u32);
        #[cfg(not(unix))]
        let _ = access;
        options.write(true).create_new(true).open(name)
    })?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write `{}`: {error}", path.display()))
}
