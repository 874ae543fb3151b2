//! Compiles the shipped policies ahead, so that a process that names one has only to load it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use crate::check::check;
use crate::emit::BuildOptions;

/// What `src/shipped.rs` gives the compiler, read from the same files.
pub mod shipped {
    use std::sync::LazyLock;

    type Texts = LazyLock<Vec<(&'static str, &'static str)>>;

    pub static POLICIES: Texts = LazyLock::new(|| read(crate::POLICIES));
    pub static PACKS: Texts = LazyLock::new(|| read(crate::PACKS));
    pub static CURRENCIES: Texts = LazyLock::new(|| read(crate::CURRENCIES));
    pub static CURRENCY_NAMES: Texts = LazyLock::new(|| read(crate::CURRENCY_NAMES));
    pub static HELPERS: Texts = LazyLock::new(|| read(crate::HELPERS));

    fn read((folder, extension): crate::Folder) -> Vec<(&'static str, &'static str)> {
        let files = crate::listing::files(folder, extension).expect("a shipped folder can be listed").into_iter();
        let text = |path| std::fs::read_to_string(path).expect("a shipped file is UTF-8");
        files.map(|(stem, path)| (&*stem.leak(), &*text(path).leak())).collect()
    }

    pub fn fold_table() -> &'static [u8] {
        &crate::FOLD_TABLE
    }
}

/// Writes the bundles of the policies that are no libraries, and those of the helpers. Gives their names and paths.
pub fn bundles(out: &Path) -> io::Result<[Vec<(String, PathBuf)>; 2]> {
    let write = |name: String, root: &str, text: &str| {
        let checked = check(root, &BTreeMap::from([(root.to_owned(), text.to_owned())]));
        // Left out, a policy is compiled when it is named, and its errors are shown as any other's are.
        let bundle = checked.build(&BuildOptions::default()).ok()?;
        let path = out.join(format!("{name}.bundle"));
        Some(fs::write(&path, bundle).map(|()| (name, path)))
    };
    let whole = shipped::POLICIES.iter().filter(|(_, text)| text.lines().any(|line| line.starts_with("policy ")));
    let policies = whole.map(|(stem, text)| (format!("std.{stem}"), format!("std.{stem}"), *text));
    let helpers = shipped::HELPERS.iter().map(|(stem, text)| ((*stem).to_owned(), "helper.policy".to_owned(), *text));
    // The script is not optimised, and the whole build waits for it.
    thread::scope(|scope| {
        let start = |(name, root, text): (String, String, &'static str)| scope.spawn(move || write(name, &root, text));
        let [policies, helpers] =
            [Vec::from_iter(policies.map(start)), Vec::from_iter(helpers.map(start))].map(|jobs| {
                let written = jobs.into_iter().filter_map(|job| job.join().expect("the compiler does not panic"));
                written.collect::<io::Result<Vec<_>>>()
            });
        Ok([policies?, helpers?])
    })
}
