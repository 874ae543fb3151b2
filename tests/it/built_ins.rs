//! The reference and the editors' grammars agree with the table of built-ins and with the grammar.

use std::fs;

use policyc::built_ins::{BUILT_INS, BuiltIn, Kind, Pull, Reads};
use policyc::program::{ExprKind, Type};
use regex::Regex;

const HIGHLIGHTERS: [&str; 3] = [
    "editors/vscode/syntaxes/policy.tmLanguage.json",
    "editors/nvim/syntax/policy.vim",
    "editors/helix/queries/policy/highlights.scm",
];

fn path(file: &str) -> String {
    format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn words_of(file: &str) -> Vec<String> {
    let text = fs::read_to_string(path(file)).unwrap();
    Regex::new(r"\w+").unwrap().find_iter(&text).map(|word| word.as_str().to_owned()).collect()
}

fn is_constant(row: &BuiltIn) -> bool {
    matches!(row.kind, Kind::Value(ExprKind::Constant(_)))
}

fn is_variable(row: &BuiltIn) -> bool {
    row.stands_alone() && !row.is_attribute() && !is_constant(row)
}

/// Functions need no list: an editor colours any name before a `(`.
#[test]
fn editors_colour_the_constants_and_the_variables() {
    for group in [is_constant, is_variable] {
        let names: Vec<_> = BUILT_INS.iter().filter(|row| group(row)).map(|row| row.name).collect();
        for file in HIGHLIGHTERS {
            let is_listed = words_of(file).windows(names.len()).any(|run| run == names);
            assert!(is_listed, "{file} must list, in this order: {}", names.join(" "));
        }
    }
}

#[test]
fn editors_know_every_word_of_the_grammar() {
    let grammar = fs::read_to_string(path("grammar/policy.pest")).unwrap();
    let keywords: Vec<_> = Regex::new(r#""([a-z_]{2,})""#).unwrap().captures_iter(&grammar).collect();
    assert!(keywords.len() > 80);
    for file in HIGHLIGHTERS {
        let mut known = words_of(file);
        if file.contains("helix") {
            known.extend(words_of("editors/tree-sitter/grammar.js"));
        }
        let missing: Vec<_> = keywords.iter().map(|it| it[1].to_owned()).filter(|word| !known.contains(word)).collect();
        assert!(missing.is_empty(), "{file} lacks {missing:?}");
    }
}

fn table(title: &str, wanted: impl Fn(&BuiltIn) -> bool) -> String {
    let mut text =
        format!("\n## {title}\n\n| Name | Type | Reads | Pulls | Meaning |\n| --- | --- | --- | --- | --- |\n");
    for row in BUILT_INS.iter().filter(|row| wanted(row)) {
        let owner = if matches!(row.kind, Kind::Here(_)) { "here." } else { "" };
        let type_name = match &row.value_type {
            _ if row.kind == Kind::Value(ExprKind::Target) => "element",
            value_type => value_type.as_ref().and_then(Type::name).unwrap_or_default(),
        };
        let reads = if row.reads == Reads::Nothing { String::new() } else { format!("{:?}", row.reads) };
        let pulls = row.pulls.iter().map(|pull| match pull {
            Pull::With => "↑",
            Pull::Against => "↓",
            Pull::Both => "↕",
        });
        let (reads, pulls) = (reads.to_lowercase(), pulls.collect::<Vec<_>>().join(" "));
        text += &format!("| `{owner}{}` | {type_name} | {reads} | {pulls} | {} |\n", row.name, row.doc);
    }
    text
}

#[test]
fn the_reference_is_the_table() {
    let page = fs::read_to_string(path("docs/built-ins.md")).unwrap();
    let tables = [
        table("Of each node", BuiltIn::is_attribute),
        table("Of the moment", |row| is_variable(row) || matches!(row.kind, Kind::Here(_))),
        table("Operators and functions", |row| row.kind == Kind::Prefix || row.is_function()),
        table("Constants", is_constant),
    ];
    let wanted = page.split("\n## ").next().unwrap().to_owned() + &tables.concat();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path("docs/built-ins.md"), wanted).unwrap();
    }
    assert!(page == wanted, "docs/built-ins.md is out of date: run `UPDATE_DOCS=1 cargo test built_ins`");
}
