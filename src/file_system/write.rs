//! Writing a file all or nothing.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use tempfile::NamedTempFile;

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Access {
    Everyone = 0o666,
    Owner = 0o600,
}

/// Creates or replaces a file, so that it holds either its old bytes or all the new ones.
pub fn replace(path: &Path, mut bytes: impl Read) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return io::copy(&mut bytes, &mut File::create(path)?).map(drop);
    }
    let behind_links = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let staged = stage(&behind_links, bytes, Access::Everyone)?;
    if let Some(existing) = existing {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.persist(behind_links).map(drop).map_err(|error| error.error)
}

/// Creates a file, and fails if it exists.
pub fn create(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    stage(path, bytes, access)?.persist_noclobber(path).map(drop).map_err(|error| error.error)
}

fn stage(path: &Path, mut bytes: impl Read, access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut staged = tempfile::Builder::new().make_in(folder, |name| {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, access as u32);
        #[cfg(not(unix))]
        let _ = access;
        options.write(true).create_new(true).open(name)
    })?;
    io::copy(&mut bytes, staged.as_file_mut())?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
