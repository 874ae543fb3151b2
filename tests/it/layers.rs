//! The compiler's top-level modules form layers: none imports one that imports it, however indirectly.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// What each module imports, with a file that does so.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first name of each path that follows `prefix::`, also in a list such as `prefix::{a::{b, c}, d}`.
fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let paths = Regex::new(&format!(r"\b{prefix}::(\w+|\{{[^;]*)")).unwrap();
    let inner_paths = Regex::new(r"::(\w+|\{[^}]*\})").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    let mut names = Vec::new();
    for path in paths.captures_iter(code) {
        names.extend(word.find_iter(&inner_paths.replace_all(&path[1], "")).map(|name| name.as_str().to_owned()));
    }
    names
}

fn imports() -> Imports {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code_of(&source.join("lib.rs"));
    // `crate::Checked` comes from `check`, as `lib.rs` says.
    let mut module_of = BTreeMap::new();
    for declared in Regex::new(r"\bmod (\w+);").unwrap().captures_iter(&root) {
        let module = declared[1].to_owned();
        module_of.extend(names_after(&module, &root).into_iter().map(|name| (name, module.clone())));
        module_of.insert(module.clone(), module);
    }
    let mut imports = Imports::new();
    for file in walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let name = file.strip_prefix(&source).unwrap();
        let module = name.iter().next().unwrap().to_string_lossy().replace(".rs", "");
        let used = names_after("crate", &code_of(&file));
        for used in used.iter().filter_map(|name| module_of.get(name)).filter(|used| **used != module) {
            imports.entry(module.clone()).or_default().insert(used.clone(), name.display().to_string());
        }
    }
    imports
}

fn reaches(imports: &Imports, from: &str, to: &str) -> bool {
    let (mut pending, mut seen) = (vec![from], BTreeSet::new());
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            pending.extend(imports.get(module).into_iter().flatten().map(|(used, _)| used.as_str()));
        }
    }
    seen.contains(to)
}

#[test]
fn no_import_runs_backwards() {
    let imports = imports();
    assert!(reaches(&imports, "cli", "syntax"), "the imports were not found: {imports:?}");
    let mut in_circles = Vec::new();
    for (module, used) in &imports {
        let backward = used.iter().filter(|(used, _)| reaches(&imports, used, module));
        in_circles.extend(backward.map(|(used, file)| format!("{file} imports {used}")));
    }
    assert!(in_circles.is_empty(), "these imports are part of a circle: {in_circles:#?}");
}

/// A release build has a copy of these modules in `build/main.rs`, and nothing else of the crate.
#[test]
fn building_a_bundle_takes_only_what_the_build_script_has() {
    let imports = imports();
    let used = Vec::from_iter(imports.values().flat_map(BTreeMap::keys).filter(|it| reaches(&imports, "emit", it)));
    let used = Vec::from_iter(BTreeSet::from_iter(used));
    assert_eq!(used, ["check", "currencies", "diagnostic", "emit", "matching", "shipped", "syntax"]);
}

#[test]
fn only_the_command_and_the_language_server_reach_the_file_system() {
    let imports = imports();
    let users = Vec::from_iter(imports.keys().filter(|module| reaches(&imports, module, "file_system")));
    assert_eq!(users, ["cli", "file_system", "lsp"]);
}
