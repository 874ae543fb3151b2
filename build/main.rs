//! Makes what the compiler carries with it: the shipped files, the fold table and, in a release build, their bundles.

mod fold;
mod listing;

/// Takes in the compiler's own source. Cargo runs this script again when any of it changes, so no bundle is ever stale.
#[cfg(all(feature = "precompiled", not(debug_assertions)))]
macro_rules! compiler {
    ($($module:ident = $path:literal,)+) => {
        $(
            #[path = $path]
            #[allow(unused, unfulfilled_lint_expectations, reason = "the script only builds bundles")]
            mod $module;
        )+
    };
}

#[cfg(all(feature = "precompiled", not(debug_assertions)))]
compiler! {
    check = "../src/check/mod.rs",
    currencies = "../src/currencies.rs",
    diagnostic = "../src/diagnostic/mod.rs",
    emit = "../src/emit/mod.rs",
    matching = "../src/matching/mod.rs",
    syntax = "../src/syntax/mod.rs",
}

#[cfg(all(feature = "precompiled", not(debug_assertions)))]
mod precompile;
#[cfg(all(feature = "precompiled", not(debug_assertions)))]
use precompile::shipped;

/// A debug build would spend more time on compiling ahead than it saves.
#[cfg(not(all(feature = "precompiled", not(debug_assertions))))]
mod precompile {
    pub fn bundles(_: &std::path::Path) -> std::io::Result<[Vec<(String, std::path::PathBuf)>; 2]> {
        Ok(Default::default())
    }
}

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, io};

/// A folder, and the extension of the files in it.
type Folder = (&'static str, &'static str);

const POLICIES: Folder = ("policies", "policy");
const CURRENCIES: Folder = ("policies", "toml");
const CURRENCY_NAMES: Folder = ("locales/currencies", "toml");
const PACKS: Folder = ("locales", "toml");
const HELPERS: Folder = ("src/helper_policies", "policy");

static FOLD_TABLE: LazyLock<Vec<u8>> = LazyLock::new(fold::table);

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("fold.bin"), &*FOLD_TABLE)?;
    for (name, (folder, extension)) in [
        ("policies.rs", POLICIES),
        ("currencies.rs", CURRENCIES),
        ("currency_names.rs", CURRENCY_NAMES),
        ("packs.rs", PACKS),
        ("helpers.rs", HELPERS),
    ] {
        fs::write(out.join(name), listing::rust(&listing::files(folder, extension)?, "include_str"))?;
    }
    let [bundles, helper_bundles] = precompile::bundles(&out)?;
    fs::write(out.join("bundles.rs"), listing::rust(&bundles, "include_bytes"))?;
    fs::write(out.join("helper_bundles.rs"), listing::rust(&helper_bundles, "include_bytes"))
}
