//! Where the compiler gets its text, since it touches no files itself.

use std::collections::BTreeMap;

/// The files of a policy: its own, those that it imports, and the packs in `locales/` beside them.
pub trait Sources {
    /// The text at `path`: `None` if there is no such file, or else why it cannot be read.
    fn read(&self, path: &str) -> Result<Option<String>, String>;

    /// The names of the files directly in `folder`; none if it does not exist, or else why it cannot be read.
    /// `""` is the current folder.
    fn list(&self, folder: &str) -> Result<Vec<String>, String>;
}

/// Files in memory, by their `/`-separated paths.
impl Sources for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        Ok(self.get(path).cloned())
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let paths = self.keys().map(|path| split(path)).filter(|(parent, _)| parent.trim_end_matches('/') == folder);
        Ok(paths.map(|(_, name)| name.to_owned()).collect())
    }
}

/// A path's folder, with its closing separator, and its file name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(std::path::is_separator).map_or(0, |at| at + 1))
}

/// The stem of a file name that ends in `.extension`, in either case.
pub(super) fn stem<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    name.rsplit_once('.').filter(|(_, found)| found.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}

/// The stems and names of a folder's files of one extension, sorted. Hidden files are editors' leftovers.
pub(super) fn list_files(
    sources: &dyn Sources,
    folder: &str,
    extension: &str,
) -> Result<Vec<(String, String)>, String> {
    let trimmed = folder.strip_suffix(std::path::is_separator).filter(|rest| !rest.is_empty());
    let names = sources.list(trimmed.unwrap_or(folder))?.into_iter().filter(|name| !name.starts_with('.'));
    let mut found: Vec<_> = names.filter_map(|name| Some((stem(&name, extension)?.to_owned(), name))).collect();
    found.sort();
    Ok(found)
}

/// Whether a file is a copy of a shipped one, however its lines end.
pub(super) fn is_copy(text: &str, shipped: &str) -> bool {
    text.trim_start_matches('\u{feff}').lines().eq(shipped.lines())
}

/// Reads a file, unless it is past the limit.
pub(super) fn read(sources: &dyn Sources, path: &str) -> Result<Option<String>, String> {
    const MAX_FILE_BYTES: usize = 8 << 20;
    match sources.read(path)? {
        Some(text) if text.len() > MAX_FILE_BYTES => Err("it is past the limit of 8 MiB a file".to_owned()),
        text => Ok(text),
    }
}
