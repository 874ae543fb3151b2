//! Files on disk, for the command, the language server and the bindings.

#[cfg(feature = "cli")]
mod find;
#[cfg(feature = "cli")]
mod write;

use std::fs::DirEntry;
use std::io::{self, ErrorKind, Read};

#[cfg(feature = "cli")]
pub use self::{
    find::{find, has_extension, is_hidden},
    write::{Access, create, replace},
};
use crate::Sources;

const MAX_FILE: u64 = 8 << 20;

/// Reads paths as they are given, so relative ones start at the current folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Sources for FileSystem {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        // A pipe can be read only once, may never end, and has no imports or packs beside it.
        if std::fs::metadata(path).is_ok_and(|file| !file.is_file()) {
            return Err("it is not a regular file; save it as one, beside its imports and packs".into());
        }
        let mut bytes = Vec::new();
        match std::fs::File::open(path).and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes)) {
            Ok(_) => source_text(&bytes).map(Some),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder });
        let name = |entry: io::Result<DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
        match entries.and_then(|entries| entries.map(name).collect()) {
            Err(error) if is_absent(&error) => Ok(Vec::new()),
            names => names.map_err(|error| error.to_string()),
        }
    }
}

/// The text of a policy or a pack, or why these bytes are none.
pub fn source_text(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() as u64 > MAX_FILE {
        return Err("it is past the limit of 8 MiB for a file".into());
    }
    // A replaced letter would make a keyword that silently never matches.
    crate::unicode::decode(bytes).map(Into::into).map_err(|_| "it is not valid Unicode text; save it as UTF-8".into())
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
