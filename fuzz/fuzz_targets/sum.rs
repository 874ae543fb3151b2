//! The reader of sums. Each line of the input is a node, so prices may be split over neighbours.

#![no_main]

use std::sync::LazyLock;

use policyc::runtime::{Bounds, Bundle, Guard, NodeSpec, Screen, Value};

const POLICY: &str = "policy sums fallback block
input limit: money = 999.99 USD
export let fits = amount(priced) <= limit
rule dear on screen { when amount(follows(priced)) > limit, warn \"{limit}\" }";

static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| policyc_fuzz::compile(POLICY).expect("the policy compiles"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut builder = Screen::builder("com.example");
    builder.open(&NodeSpec::new(Bounds::new(0, 0, 1080, 2400)));
    let (before, after) = text.split_once('\0').unwrap_or((text, ""));
    for line in format!("{before} $1000.00 {after}").lines() {
        let mut node = NodeSpec::new(Bounds::new(0, 0, 1080, 100));
        node.text = line;
        builder.open(&node);
        builder.close();
    }
    let mut guard = Guard::new(&BUNDLE);
    guard.observe(&builder.finish(), 0);
    assert_eq!(guard.values(None, 0), [("fits".into(), Value::Bool(false))], "a price was read too low");
    let _ = guard.set("limit", Value::Text(text.into()));
});
