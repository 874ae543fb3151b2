//! Holds a policy against an app's own files: which of its ids the app still has, and how the app translates its words.
//!
//! The layouts read here are those of `ResourceTypes.h` in Android's `libandroidfw`.

mod app;
mod archive;
mod chunk;
#[cfg(feature = "cli")]
pub(crate) mod ids;
mod manifest;
mod string_pool;
mod table;
#[cfg(feature = "cli")]
pub(crate) mod words;

use std::collections::BTreeSet;
use std::fmt;
use std::io::{Read, Seek};

pub use self::app::{App, Wording};
use self::archive::Archive;
pub use self::manifest::Manifest;
pub use self::table::Table;

const MANIFEST: &str = "AndroidManifest.xml";
const TABLE: &str = "resources.arsc";

/// Why a file cannot be read as an APK.
#[derive(Debug)]
pub struct Error {
    pub cause: String,
    pub help: &'static str,
}

impl Error {
    fn new(cause: impl Into<String>, help: &'static str) -> Self {
        Self { cause: cause.into(), help }
    }

    fn damaged(what: impl fmt::Display) -> Self {
        Self::new(what.to_string(), "the file is damaged or cut short; fetch it again")
    }

    fn past_limit(what: impl fmt::Display) -> Self {
        Self::new(what.to_string(), "no real app comes near that, so the file may be damaged or forged")
    }

    fn within(self, file: &str) -> Self {
        Self { cause: format!("in `{file}`, {}", self.cause), ..self }
    }
}

/// One file of an app: its base, or a split.
#[derive(Debug)]
pub struct Apk {
    pub manifest: Manifest,
    pub table: Table,
    /// Those of the sought names that its code holds.
    pub names_in_code: BTreeSet<String>,
    /// It says that it was built with Jetpack Compose.
    pub has_compose: bool,
}

impl Apk {
    /// Reads the manifest and the resource table, and the code only if some name is `sought` in it.
    pub fn read(file: impl Read + Seek, sought: &[&str]) -> Result<Self, Error> {
        let archive = Archive::open(file)?;
        let manifest = archive.read(MANIFEST)?.ok_or_else(|| no_manifest(&archive))?;
        let manifest = Manifest::read(&manifest).map_err(|error| error.within(MANIFEST))?;
        // A split of native code has no table.
        let table = archive.read(TABLE)?.map(|table| Table::read(&table)).transpose();
        let table = table.map_err(|error| error.within(TABLE))?.unwrap_or_default();
        let has_compose = archive.names().any(|name| name.starts_with("META-INF/androidx.compose."));
        Ok(Self { manifest, table, names_in_code: names_in_code(&archive, sought)?, has_compose })
    }
}

fn no_manifest(archive: &Archive<impl Read + Seek>) -> Error {
    if archive.names().any(|name| name == "BundleConfig.pb") {
        Error::new("it is an app bundle, not an APK", "make APKs of it with `bundletool build-apks`, and unzip those")
    } else if archive.names().any(|name| name.ends_with(".apk")) {
        Error::new("it is an archive of APKs", "unzip it, and name the APKs in it")
    } else {
        Error::new(format!("it is a ZIP archive without `{MANIFEST}`"), "name an APK")
    }
}

/// Dalvik's code, React Native's and Flutter's. Each toolkit can give a node an id that no table lists.
fn is_code(name: &str) -> bool {
    name.ends_with(".dex") || name.ends_with(".android.bundle") || name.ends_with("/libapp.so")
}

fn names_in_code(archive: &Archive<impl Read + Seek>, sought: &[&str]) -> Result<BTreeSet<String>, Error> {
    let mut found = BTreeSet::new();
    if sought.is_empty() {
        return Ok(found);
    }
    let searcher = aho_corasick::AhoCorasick::new(sought).map_err(Error::past_limit)?;
    let is_in_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    for code in archive.read_all(is_code)? {
        let code = code?;
        for hit in searcher.find_overlapping_iter(&code) {
            // Dalvik writes a string's length before it, which may look like a letter.
            let starts = code[..hit.start()].last().is_none_or(|it| !is_in_a_name(it) || usize::from(*it) == hit.len());
            let name = sought[hit.pattern()];
            if starts && !code.get(hit.end()).is_some_and(is_in_a_name) && !found.contains(name) {
                found.insert(name.to_owned());
            }
        }
    }
    Ok(found)
}
