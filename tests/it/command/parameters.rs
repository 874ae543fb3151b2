//! The tools see through a `let` or an element with parameters.

use super::Folder;

const LIBRARY: &str = "element says(phrases: keywords) { label has phrases or id has phrases }
let crowded(kind: element, most: number) = count kind > most
";

fn policy(condition: &str) -> String {
    format!("policy p fallback block\n{LIBRARY}rule r on tap, long_press {{ when {condition}, block }}\n")
}

#[test]
fn coverage_and_mutation_reach_calls_and_bodies() {
    let folder = Folder::new();
    let rule = "rule s on home { unless crowded(clickable, 5), warn }";
    let test = r#"test "t" { screen "a" { button "Pay" }, tap "Pay" => block }"#;
    folder.write("p.policy", format!("{}{rule}\n{test}", policy("crowded(says(\"pay\"), 0)")));
    let out = folder.run("test --coverage --mutate p.policy").out;
    for gap in
        ["`unless crowded(clickable, 5)` never excused", "drop `id has phrases`", "use `>=` in `count kind > most`"]
    {
        assert!(out.contains(gap), "{gap}\n{out}");
    }
    assert!(!out.contains("drop `label has phrases`"), "{out}");
}

#[test]
fn why_not_unfolds_a_call() {
    let folder = Folder::new();
    folder.write("p.policy", policy("crowded(says(\"zebra\"), 2)"));
    let out = folder.run("eval p.policy checkout.xml --tap 540,2235 --why-not r").out;
    assert!(out.contains("when crowded(says(\"zebra\"), 2) → false") && out.contains("count kind → 0"), "{out}");
}

#[test]
fn diff_compares_a_call_with_what_it_stands_for() {
    let folder = Folder::new();
    folder.write("written.policy", policy("count (label has \"pay\" or id has \"pay\") > 2"));
    folder.write("same.policy", policy("crowded(says(\"pay\"), 2)"));
    folder.write("looser.policy", policy("crowded(says(\"pay\"), 3)"));
    assert_eq!(folder.run("diff written.policy same.policy").status, 0);
    assert_eq!(folder.run("diff same.policy written.policy").status, 0);
    folder.run("diff same.policy looser.policy").assert(1, "rule r: looser");
}

#[test]
fn a_change_inside_a_declaration_reaches_all_its_calls_at_once() {
    let folder = Folder::new();
    let test = r#"test "t" { screen "a" { button "Pay" }, tap "Pay" => block }"#;
    folder.write("p.policy", format!("{}{test}", policy("any says(\"pay\") or any says(\"buy\")")));
    let out = folder.run("test --mutate p.policy").out;
    assert_eq!((out.matches("drop `id has phrases`").count(), out.contains("drop `label has")), (1, false), "{out}");
}
