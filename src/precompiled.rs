//! The shipped policies' bundles, which a release build has made ahead with the same compiler.

use crate::{BuildOptions, shipped};

/// What checking `root` and building it would give, if it names a shipped policy that was built with these options.
/// No file of a user's has any part in such a bundle.
pub fn precompiled(root: &str, options: &BuildOptions) -> Option<&'static [u8]> {
    shipped::find(shipped::BUNDLES, root).filter(|_| *options == BuildOptions::default())
}
