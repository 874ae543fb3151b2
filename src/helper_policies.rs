//! The shipped knowledge that the masker and the gate's words need, whatever the user's policy is.
//!
//! These two bundles are all that either takes from the compiler. Each is built when it is first used.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use policy_runtime::Bundle;

use crate::BuildOptions;

/// Tries every pattern for secrets, and has rules for a `say` that speaks of a one-time code or of a password.
pub static SECRETS: LazyLock<Bundle> = LazyLock::new(|| {
    build(
        "use std.login
        use std.secrets
        rule secret on type { when typed_secret or typed has key_file_line or typed has iban or typed has code_digits, block }
        rule code on say { when argument has one_time_code_words, block }
        rule password on say { when argument has password_words, block }",
    )
});

/// Exports what a person needs to know of a screen and an action, and holds the words that verdicts rest on.
/// A verdict's reason is the cost, as people write it.
pub static SCENE: LazyLock<Bundle> = LazyLock::new(|| {
    build(
        r#"use std.danger
        use std.money
        use std.people
        export element asked { question }
        export element weighty { question and risk(self.text) > none }
        export element answer { agree }
        export element shows_sum { priced }
        export element may_name_payee { text has recipient_words and words <= 6 and not (editable or priced) }
        rule caption on say { when argument is recipient_words, warn }
        export let reaches_more = recipients_in_doubt
        rule at_stake on say { when risk(argument) > none, warn }
        rule paying on action { when pays, warn "{cost}" }"#,
    )
});

fn build(policy: &str) -> Bundle {
    let sources = BTreeMap::from([("helper.policy".to_owned(), policy.to_owned())]);
    let bytes = crate::check("helper.policy", &sources).build(&BuildOptions::default());
    Bundle::load(bytes.expect("the shipped policies compile")).expect("a built bundle loads")
}
