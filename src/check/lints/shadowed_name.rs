//! A name that hides an imported or built-in one.

use std::collections::{HashMap, HashSet};

use super::Lint;
use super::support::{Context, declared_name};
use crate::check::released;
use crate::diagnostic::{Diagnostic, FileId, Fix, Span};
use crate::syntax::ast::{Item, ItemKind};

pub const LINT: Lint = Lint {
    name: "shadowed_name",
    summary: "A name that hides an imported or built-in one.",
    explanation: "A file's own name wins in that file only. The imported set or rule stays in force as it was,\n\
        so declaring it again neither replaces it nor adds to it. To add words or an `unless`, use\n\
        `extend`; to change a setting, `set`.",
    example: r#"use std.danger
keywords financial: critical { "cash in points" }"#,
    mended: r#"use std.danger
extend financial { "cash in points" }"#,
    check,
};

fn check(context: &Context<'_>) {
    let is_rule = |item: &Item| matches!(item.kind, ItemKind::Rule(_));
    let mut declared = HashMap::<(&str, bool), Vec<Span>>::new();
    for item in context.checked.trees.iter().flat_map(|(_, tree)| &tree.items) {
        if let Some(name) = declared_name(item) {
            declared.entry((&name.value, is_rule(item))).or_default().push(name.span);
        }
    }
    let mut uses = HashMap::<Span, Vec<Span>>::new();
    let mut imports = vec![Vec::new(); context.checked.files.len()];
    for (place, target) in &context.checked.references {
        // A `use` refers to the empty start of its file.
        if target.end == 0 {
            imports[place.file].push(target.file)
        } else {
            uses.entry(*target).or_default().push(*place)
        }
    }
    for (file, tree) in context.own_trees() {
        let imported = reached(&imports, file);
        let yields = |other: &Span| !context.checked.files[file].shipped && context.checked.gained.contains(other);
        for (item, name) in tree.items.iter().filter_map(|item| Some((item, declared_name(item)?))) {
            let word = name.value.as_str();
            let hidden = declared[&(word, is_rule(item))]
                .iter()
                .find(|other| !word.starts_with('_') && imported.contains(&other.file) && !yields(other));
            let mut warning = if let Some(hidden) = hidden {
                let message = format!(
                    "`{word}` hides the one in `{}`, which stays in force",
                    context.checked.files[hidden.file].name
                );
                Diagnostic::warning(LINT.name, name.span, message, help(item, word))
                    .with_note(*hidden, "the imported one")
            } else if !is_rule(item) && released::was_built_in(word) {
                Diagnostic::warning(
                    LINT.name,
                    name.span,
                    format!("`{word}` hides a built-in name"),
                    "choose another name",
                )
            } else {
                continue;
            };
            let new_name = format!("own_{word}");
            if !declared.contains_key(&(new_name.as_str(), is_rule(item))) {
                let places = [&name.span].into_iter().chain(uses.get(&name.span).into_iter().flatten());
                let edits =
                    places.filter(|place| context.owns(place.file)).map(|place| (*place, new_name.clone())).collect();
                warning.fix = Some(Fix { title: format!("rename it to `{new_name}`"), edits });
            }
            context.report(warning);
        }
    }
}

fn help(item: &Item, name: &str) -> String {
    match item.kind {
        ItemKind::Set(_) => format!("to add to it, write `extend {name} {{ … }}`; otherwise choose another name"),
        ItemKind::Rule(_) => {
            format!("to excuse cases, write `extend {name} {{ unless … }}`; otherwise choose another name")
        }
        ItemKind::Value { .. } => format!("to change it, write `set {name} = …`; otherwise choose another name"),
        _ => "choose another name".to_owned(),
    }
}

/// What a file imports, however indirectly.
fn reached(imports: &[Vec<FileId>], file: FileId) -> HashSet<FileId> {
    let (mut reached, mut pending) = (HashSet::new(), imports[file].clone());
    while let Some(next) = pending.pop() {
        if reached.insert(next) {
            pending.extend(&imports[next]);
        }
    }
    reached
}
