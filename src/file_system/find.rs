//! Finding files of some kinds in folders.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Replaces each folder with its files of these kinds, in order of name. A folder without any is a failure,
/// so that a wrong path in CI does not pass.
pub fn find(paths: &[PathBuf], extensions: &[&str]) -> Vec<Result<PathBuf, String>> {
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
                    found.push(Err(format!("cannot read `{}`: {cause}", error.path().unwrap_or(path).display())));
                }
            }
        }
        if found.len() == before {
            let kinds = extensions.join(", .");
            found.push(Err(format!("`{}` holds no .{kinds} file", path.display())));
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
