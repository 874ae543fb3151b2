//! The shipped knowledge that the masker and the gate's words need, whatever the user's policy is.
//!
//! These two bundles are all that either takes from the compiler. Each is loaded when it is first used.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use policy_runtime::Bundle;

use crate::{BuildOptions, shipped};

/// Tries every pattern for secrets, and has rules for a `say` that speaks of a one-time code or of a password.
pub static SECRETS: LazyLock<Bundle> = LazyLock::new(|| load("secrets"));

/// Exports what a person needs to know of a screen and an action, and holds the words that verdicts rest on.
/// A verdict's reason is the cost, as people write it.
pub static SCENE: LazyLock<Bundle> = LazyLock::new(|| load("scene"));

fn load(stem: &str) -> Bundle {
    let precompiled = shipped::find(shipped::HELPER_BUNDLES, stem);
    precompiled.map_or_else(|| Bundle::load(build(stem)), Bundle::load).expect("a built bundle loads")
}

fn build(stem: &str) -> Vec<u8> {
    let policy = shipped::find(shipped::HELPERS, stem).expect("the helper is in its folder");
    let sources = BTreeMap::from([("helper.policy".to_owned(), policy.to_owned())]);
    crate::check("helper.policy", &sources).build(&BuildOptions::default()).expect("the shipped policies compile")
}
