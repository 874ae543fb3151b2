//! Which shipped and built-in names are newer than the first release, and so yield to a user's.
//!
//! A policy that was written for that release may use any other name for its own things.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::names::Space;

/// Each is a shipped file's stem, or nothing for the language itself, with a name that it offered.
static RELEASED: LazyLock<HashSet<(&str, Space, &str)>> = LazyLock::new(|| {
    let mut released = HashSet::new();
    let (mut stem, mut space) = ("", Space::Values);
    for word in
        include_str!("released.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
    {
        match word.strip_prefix("std.") {
            Some(next) => (stem, space) = (next, Space::Values),
            None if word == "rules:" => space = Space::Rules,
            None => drop(released.insert((stem, space, word))),
        }
    }
    released
});

/// Whether `use std.STEM` brought this name.
pub(super) fn offered(stem: &str, space: Space, name: &str) -> bool {
    RELEASED.contains(&(stem, space, name))
}

pub(super) fn was_built_in(name: &str) -> bool {
    offered("", Space::Values, name)
}
