//! Each limit is refused by name, and what lies below it is accepted.

use super::{bundle, check, report};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    let report = report(&check(text));
    assert!(report.contains(limit) && report.len() < 100_000, "{report:.2000}");
}

#[test]
fn a_file_too_large() {
    assert_refused(&" ".repeat(9 << 20), "limit of 8 MiB");
}

#[test]
fn a_keyword_too_long() {
    assert_refused(&format!("keywords k {{ \"{}\" }}", "a".repeat(129)), "limit of 128 bytes");
    bundle(&check(&format!("keywords k {{ \"{}\" }}\nrule r on say {{ when argument has k, warn }}", "a".repeat(128))));
}

#[test]
fn too_many_entries_by_reusing_a_list() {
    let list = format!("let list = [{}]\n", "\"a\", ".repeat(1000));
    assert_refused(&(list + &lines(201, |n| format!("let m{n} = app is list"))), "limit of 200,000 keywords");
}

#[test]
fn chains_of_names_too_long() {
    let lets = |count| lines(count, |n| format!("let a{n} = not a{}", n + 1)) + &format!("let a{count} = strict\n");
    let rule = "setting strict = true\nrule r on tap { when a0, warn }\n";
    assert_refused(&(lets(5000) + rule), "limit of 512 levels");
    bundle(&check(&(lets(500) + rule + "lock all")));
    assert_refused(
        &(lines(200, |n| format!("keywords k{n} {{ k{} }}", n + 1)) + "keywords k200 { \"a\" }"),
        "limit of 128 levels",
    );
    assert_refused(&lines(200, |n| format!("use f{n}\n--- f{n}.policy")), "128 deep");
}

#[test]
fn doubling_does_not_explode() {
    let doubling = |step: &str| lines(60, |n| format!("let a{} = {}", n + 1, step.replace('@', &format!("a{n}"))));
    assert_refused(&format!("let a0 = app\n{}", doubling("if now > never then @ else @")), "limit of 32 texts");
    let lets = doubling("if @ then @ or not @ else @");
    bundle(&check(&format!("setting a0 = true\n{lets}rule r on tap {{ when a60, warn }}\nlock all")));
}

#[test]
fn too_many_errors() {
    let checked = check(&lines(3000, |n| format!("let a{n} = b{n}")));
    assert_eq!((checked.diagnostics().len(), checked.diagnostics()[100].code), (101, "too_many_errors"));
}

#[test]
fn patterns_too_long_or_too_large() {
    assert_refused(&format!("pattern p {{ /{}/ }}", "a".repeat(2049)), "limit of 2,048 bytes");
    let checked = check(&lines(50, |n| format!("pattern p{n} {{ /((a{{100}}){{100}}){{100}}/ }}")));
    assert_eq!(checked.diagnostics().iter().filter(|error| error.message.contains("limit of 1 MiB")).count(), 4);
}
