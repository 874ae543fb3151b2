//! What the shipped policies promise beyond their own `test` blocks.

use std::collections::BTreeMap;

use policy_runtime::Bundle;
use policyc::{BuildOptions, check};

fn errors_importing_the_crawler(additions: &str) -> Vec<String> {
    let text = format!("policy mine fallback block\nuse std.crawler\n{additions}\n");
    let checked = check("mine.policy", &BTreeMap::from([("mine.policy".to_owned(), text)]));
    checked.diagnostics().iter().map(|diagnostic| checked.render(diagnostic, false)).collect()
}

#[test]
fn the_locked_crawler_takes_more_dangerous_words() {
    let sets = ["destructive", "financial", "system", "confirmation", "account", "send", "permission"];
    let mut additions: String = sets.map(|set| format!("extend {set} {{ \"my{set}\" }}\n")).concat();
    additions += "keywords clinical: high { \"discharge\" }\nids levers: critical { \"lever_*\" }\nset max_scrolls = 5";
    assert_eq!(errors_importing_the_crawler(&additions), Vec::<String>::new());
}

#[test]
fn the_locked_crawler_refuses_to_be_loosened() {
    for addition in [
        "extend destructive { except \"delete all\" }",
        "extend no_words { \"delete\" }",
        "extend do_not_click { unless app is \"com.example\" }",
        "set skip_dangerous = false",
        "set max_scrolls = 11",
    ] {
        let errors = errors_importing_the_crawler(addition);
        assert!(errors.iter().any(|error| error.contains("could loosen")), "{addition}: {errors:?}");
    }
}

#[test]
fn focus_lets_a_host_watch_its_apps_only() {
    let bytes = check("std.focus", &BTreeMap::new()).build(&BuildOptions::default()).unwrap();
    let bundle = Bundle::load(bytes).unwrap();
    let apps: Vec<&str> = bundle.apps().expect("a list of apps").collect();
    assert!(apps.contains(&"com.instagram.android") && apps.contains(&"org.mozilla.firefox"), "{apps:?}");
    assert!(!apps.iter().any(|app| app.contains('*')), "{apps:?}");
}

#[test]
fn hidden_nodes_are_not_tested_against_patterns() {
    let errors = errors_importing_the_crawler("pattern digit { /\\d/ }\nscreen odd { any (hidden_text has digit) }");
    assert!(errors.iter().any(|error| error.contains("a hidden node cannot be tested")), "{errors:?}");
}
