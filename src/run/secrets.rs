//! Keeps secrets that a screen shows out of what is printed and reported.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use policy_runtime::layout::hide;
use policy_runtime::{Bundle, Guard};
use serde_json::Value;

use super::text::shorten;
use crate::BuildOptions;

/// Most policies have no pattern for secrets, and their reports must not show one either.
static SHIPPED: LazyLock<Bundle> = LazyLock::new(|| {
    let policy = "use std.secrets\nrule secret on type { when typed_secret, block }";
    let sources = BTreeMap::from([("masking.policy".to_owned(), policy.to_owned())]);
    let bytes = crate::check("masking.policy", &sources).build(&BuildOptions::default());
    Bundle::load(bytes.expect("std.secrets compiles")).expect("std.secrets loads")
});

thread_local! {
    static SHIPPED_GUARD: Guard = Guard::new(&SHIPPED);
}

/// A screen's text as reports show it: short, and without secrets.
pub fn excerpt(text: &str, guard: &Guard) -> String {
    shorten(mask(text, guard).trim())
}

/// Hides the words in which `std.secrets`, or the guard's own policy, finds a secret.
pub fn mask(text: &str, guard: &Guard) -> String {
    let mut secrets = guard.secret_spans(text);
    secrets.extend(SHIPPED_GUARD.with(|shipped| shipped.secret_spans(text)));
    secrets.sort_by_key(|secret| secret.start);
    hide(text, &secrets)
}

/// Hides only what the guard's own policy finds, which spares a single `eval` compiling `std.secrets`.
pub fn mask_own(text: &str, guard: &Guard) -> String {
    hide(text, &guard.secret_spans(text))
}

/// Masks the parts of a verdict's JSON that quote the screen.
pub fn mask_json(verdict: &mut Value, mask: impl Fn(&str) -> String) {
    for quoting in ["/reason", "/target/label"] {
        if let Some(Value::String(text)) = verdict.pointer_mut(quoting) {
            *text = mask(text);
        }
    }
}
