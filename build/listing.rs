//! Lists folders of shipped files as Rust, so that adding a policy or a pack needs no code.

use std::path::PathBuf;
use std::{fs, io, path};

/// The stems and paths of a folder's files of one kind, sorted by stem.
pub fn files(folder: &str, extension: &str) -> io::Result<Vec<(String, PathBuf)>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = path::absolute(entry?.path())?;
        if let Some(stem) = path.file_stem().filter(|_| path.extension().is_some_and(|found| found == extension)) {
            files.push((stem.to_string_lossy().into_owned(), path.clone()));
        }
    }
    files.sort();
    Ok(files)
}

/// A slice of `(name, contents)`. `include` is `include_str` or `include_bytes`.
pub fn rust(files: &[(String, PathBuf)], include: &str) -> String {
    let rows = files.iter().map(|(name, path)| format!("({name:?}, {include}!({path:?}))"));
    format!("&[{}]", Vec::from_iter(rows).join(",\n"))
}
