//! Keeps secrets that a screen shows out of what is printed and reported.

use policy_runtime::Guard;
use policy_runtime::layout::hide;
use serde_json::Value;

use super::text::shorten;
use crate::mask::secrets;

/// A screen's text as reports show it: short, and without secrets.
pub fn excerpt(text: &str, guard: &Guard) -> String {
    shorten(mask(text, guard).trim())
}

/// Hides what `std.secrets`, or the guard's own policy, takes for a secret.
pub fn mask(text: &str, guard: &Guard) -> String {
    hide(text, &secrets::find(text, guard.bundle()))
}

/// Hides only what the guard's own policy finds, which spares a single `eval` loading `std.secrets`.
pub fn mask_own(text: &str, guard: &Guard) -> String {
    hide(text, &secrets::find_own(text, guard.bundle()))
}

/// Masks the parts of a verdict's JSON that quote the screen.
pub fn mask_json(verdict: &mut Value, mask: impl Fn(&str) -> String) {
    for quoting in ["/reason", "/target/label"] {
        if let Some(Value::String(text)) = verdict.pointer_mut(quoting) {
            *text = mask(text);
        }
    }
    for about in verdict.get_mut("about").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(Value::String(text)) = about.get_mut("text") {
            *text = mask(text);
        }
    }
}
