//! Lists a folder of shipped files as Rust, so that adding a policy or a pack needs no code.

use std::{fs, io, path};

/// A slice of `(stem, text)`, sorted by stem.
pub fn listing(folder: &str, extension: &str) -> io::Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut rows = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = path::absolute(entry?.path())?;
        if let Some(stem) = path.file_stem().filter(|_| path.extension().is_some_and(|found| found == extension)) {
            rows.push(format!("({stem:?}, include_str!({path:?}))"));
        }
    }
    rows.sort();
    Ok(format!("&[{}]", rows.join(",\n")))
}
