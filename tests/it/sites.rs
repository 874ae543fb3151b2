//! The two spellings of a host.

use std::collections::BTreeMap;

use policyc::BuildOptions;
use policyc::runtime::{Action, Bundle, Effect, Event, Guard};

#[test]
fn a_host_is_found_and_excepted_in_either_spelling() {
    let source = r#"policy a fallback allow
sites listed { "*.bücher.example", "xn--e1afmkfd.example/feed/*", "xn--bank-.example" except "xn--caf-dma.bücher.example" }
rule r on open { when argument is listed, block }"#;
    let checked = policyc::check("a.policy", &BTreeMap::from([("a.policy".to_string(), source.to_string())]));
    let guard = Guard::new(&Bundle::load(checked.build(&BuildOptions::default()).unwrap()).unwrap());
    let is_listed =
        |address: &str| guard.check(&Action::new(Event::Open).with_text(address), 0).effect() == Effect::Block;
    for address in ["bücher.example", "https://shop.XN--BCHER-KVA.example/a", "пример.example/feed/1"] {
        assert!(is_listed(address), "{address}");
    }
    for address in [
        "bucher.example",
        "пример.example/",
        "café.bücher.example",
        "xn--caf-dma.xn--bcher-kva.example",
        "bank.example",
    ] {
        assert!(!is_listed(address), "{address}");
    }
}
