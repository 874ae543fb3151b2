//! What may be written at the cursor. It goes by the tokens before it, since a half-typed line does not parse.

use std::collections::BTreeSet;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation};

use super::hover::markdown;
use super::outline::{declarations, keyword, source};
use super::vocabulary::*;
use super::workspace::Workspace;
use crate::check::built_ins::types::{TYPES, Type};
use crate::check::built_ins::{self, BUILT_INS, BuiltIn};
use crate::check::parameter_types;
use crate::diagnostic::FileId;
use crate::shipped::POLICIES;
use crate::syntax::token::{Kind, Token, open_brackets, tokenize};
use crate::{Checked, Sources};

const NODES: &[&str] = &["button", "text", "field", "image", "list", "group", "dialog", "window", "keyboard"];
const NAMED_VALUES: &[&str] = &[
    "keywords", "ids", "apps", "sites", "pattern", "element", "screen", "let", "counter", "timer", "remember",
    "setting", "input",
];

pub fn complete(workspace: &Workspace, parameters: &CompletionParams) -> Option<CompletionResponse> {
    let (checked, offset) = workspace.at(&parameters.text_document_position)?;
    let items = checked.trees[0].1.items.iter();
    let item_start = items.map(|item| item.span.start).take_while(|&start| start < offset).last().unwrap_or(0);
    let mut tokens = tokenize(&checked.files[0].text[item_start..offset]);
    if let Some(last) = tokens.last().filter(|last| item_start + last.end() == offset) {
        match last.kind {
            Kind::Comment | Kind::Unclosed | Kind::Number => return None,
            Kind::Word => drop(tokens.pop()),
            _ => {}
        }
    }
    tokens.retain(|token| token.kind != Kind::Comment);
    let mut offers = Offers { workspace, checked: &checked, items: Vec::new() };
    offers.after(&tokens);
    Some(offers.items.into())
}

struct Offers<'a> {
    workspace: &'a Workspace,
    checked: &'a Checked,
    items: Vec<CompletionItem>,
}

impl Offers<'_> {
    /// `tokens` run from the start of the declaration to the word that is being typed.
    fn after(&mut self, tokens: &[Token]) {
        let words: Vec<_> = tokens.iter().map(|it| if it.kind == Kind::LineEnd { "\n" } else { it.text }).collect();
        let open = open_brackets(tokens);
        let head = words.iter().copied().find(|word| *word != "export").unwrap_or_default();
        let in_braces = open.last().is_some_and(|&index| words[index] == "{");
        let goes_on = words.iter().rfind(|word| **word != "\n").is_some_and(|word| ["=", "and", "or"].contains(word));
        let counts_events = head == "counter" && !words.contains(&"when") || words.contains(&"until");
        let in_parameters = matches!(head, "let" | "element") && open == [2] && words[2] == "(";
        match words.as_slice() {
            [] => self.words(&[DECLARATIONS]),
            [.., "\n"] if open.is_empty() && !goes_on => self.words(&[DECLARATIONS]),
            ["export"] => self.plain(&["element", "let"]),
            ["use", path @ ..] => self.imports(path),
            [.., owner, "."] => self.members(owner),
            ["lock"] => {
                self.declared(&["rule"]);
                self.plain(&["all"]);
            }
            ["extend"] => self.declared(&["keywords", "ids", "apps", "sites", "rule"]),
            [.., "set"] => self.declared(&["setting", "input"]),
            [_] | ["export", _] => {}
            ["policy", _] => self.plain(&["fallback"]),
            ["rule", _] => self.plain(&["on"]),
            ["setting" | "input", _, ":"] => TYPES.iter().for_each(|row| self.plain(&[row.name])),
            [.., ":"] if in_parameters => self.plain(&parameter_types().iter().map(|it| it.0).collect::<Vec<_>>()),
            _ if in_parameters => {}
            [.., ":"] => self.built_ins(|row| row.value_type == Some(Type::Tier) && row.stands_alone()),
            [.., "fallback" | "=>"] => self.words(&[EFFECTS]),
            [.., "=>", _] => self.plain(&["by", "as"]),
            [.., "by"] => self.declared(&["rule"]),
            ["test", .., "as"] => self.declared(&["screen"]),
            ["test", .., "scroll"] => self.plain(&["up", "down", "left", "right"]),
            ["pattern", .., "check"] => self.plain(&["luhn", "iban"]),
            [.., "per"] => self.plain(&["screen", "app", "day", "task"]),
            [.., "once"] => self.plain(&["per"]),
            [.., "once", "per", _] => self.plain(&["up to"]),
            ["rule", .., "confirm"] => self.words(&[&ONCE[..1]]),
            ["remember", _, "="] => self.declared(&["pattern"]),
            ["remember", _, "=", _] => self.plain(&["in"]),
            [.., "since"] => self.declared(&["counter"]),
            [.., "event", "is" | "==" | "!="] => self.words(&[ACTIONS, OTHER_EVENTS]),
            ["rule", ..] if open.is_empty() => self.words(&[ACTIONS, OTHER_EVENTS]),
            [.., "=" | "," | "until"] if counts_events && open.is_empty() => self.words(&[ACTIONS, OTHER_EVENTS]),
            ["keywords" | "ids" | "apps" | "sites", ..] => {
                self.declared(&[head]);
                self.words(&[EXCEPT]);
            }
            [.., "{" | "," | "\n"] if in_braces && !goes_on && head == "rule" => self.words(&[CLAUSES, &EFFECTS[1..]]),
            [.., "{" | "," | "\n"] if in_braces && head == "extend" => {
                self.declared(&["keywords", "ids", "apps", "sites"]);
                self.words(&[EXCEPT]);
                self.plain(&["unless"]);
            }
            ["test", .., "{" | "," | "\n"] if in_braces && open.last().is_some_and(|&at| words[at - 1] == "task") => {
                self.declared(&["input"]);
            }
            [.., "{" | "," | "\n"] if in_braces && head == "test" => {
                let holds_nodes = open[1..].iter().any(|&index| words[index - 2] != "repeat");
                if holds_nodes { self.plain(NODES) } else { self.words(&[STEPS, ACTIONS]) }
            }
            _ if ends_a_value(tokens) => {
                self.words(&[OPERATORS, if matches!(head, "counter" | "timer") { SCOPES } else { &[] }]);
            }
            _ => {
                for (name, type_name) in own_parameters(&words) {
                    self.push(name, CompletionItemKind::VARIABLE, Some(format!("parameter: {type_name}")), "");
                }
                self.declared(NAMED_VALUES);
                self.built_ins(|row| !matches!(row.kind, built_ins::Kind::Here(_)));
                self.words(&[OPENERS]);
            }
        }
    }

    fn push(&mut self, label: &str, kind: CompletionItemKind, detail: Option<String>, doc: &str) {
        let documentation = (!doc.is_empty()).then(|| Documentation::MarkupContent(markdown(doc.to_owned())));
        let label = label.to_owned();
        self.items.push(CompletionItem { label, kind: Some(kind), detail, documentation, ..Default::default() });
    }

    fn plain(&mut self, words: &[&str]) {
        words.iter().for_each(|word| self.push(word, CompletionItemKind::KEYWORD, None, ""));
    }

    fn words(&mut self, groups: &[Words]) {
        for (word, doc) in groups.iter().copied().flatten() {
            self.push(word, CompletionItemKind::KEYWORD, None, doc);
        }
    }

    fn built_ins(&mut self, wanted: fn(&BuiltIn) -> bool) {
        for row in BUILT_INS.iter().filter(|row| row.is_a_word() && wanted(row)) {
            let kind = if row.is_function() { CompletionItemKind::FUNCTION } else { CompletionItemKind::KEYWORD };
            self.push(row.name, kind, row.value_type.as_ref().and_then(Type::name).map(str::to_owned), row.doc);
        }
    }

    fn declared(&mut self, keywords: &[&str]) {
        self.declared_in(keywords, |_| true);
    }

    fn declared_in(&mut self, keywords: &[&str], wanted: impl Fn(FileId) -> bool) {
        let checked = self.checked;
        for (name, item) in declarations(checked) {
            let (keyword, file) = (keyword(source(checked, item.span)), &checked.files[name.span.file].name);
            if keywords.contains(&keyword)
                && wanted(name.span.file)
                && (name.span.file == 0 || !name.value.starts_with('_'))
            {
                let detail = format!("{keyword} in {}", file.rsplit('/').next().unwrap_or(file));
                self.push(&name.value, CompletionItemKind::VARIABLE, Some(detail), &item.doc);
            }
        }
    }

    fn members(&mut self, owner: &str) {
        let named = declarations(self.checked).filter(|(name, _)| name.value == owner);
        let keywords: Vec<_> = named.map(|(_, item)| keyword(source(self.checked, item.span))).collect();
        if owner == "here" {
            self.built_ins(|row| matches!(row.kind, built_ins::Kind::Here(_)));
        } else if keywords.contains(&"screen") {
            self.words(&[SCREEN_PARTS]);
        } else if keywords.contains(&"element") || ["target", "self"].contains(&owner) {
            self.built_ins(BuiltIn::is_attribute);
        }
        let files = passed_on_by(self.checked, owner);
        self.declared_in(NAMED_VALUES, |file| files.contains(&file));
    }

    fn imports(&mut self, path: &[&str]) {
        let mut offer = |name: &str| self.items.push(module(name));
        if path == ["std", "."] {
            return POLICIES.iter().for_each(|(stem, _)| offer(stem));
        }
        if path.is_empty() {
            POLICIES.iter().for_each(|(stem, _)| offer(&format!("std.{stem}")));
        }
        let Some((folder, own)) = self.checked.files[0].name.rsplit_once('/') else { return };
        let folder = format!("{folder}/{}", path.concat().replace('.', "/"));
        let files = self.workspace.list(folder.trim_end_matches('/')).unwrap_or_default();
        let others = files.iter().filter(|name| !path.is_empty() || *name != own);
        others.filter_map(|name| name.strip_suffix(".policy")).for_each(offer);
    }
}

/// The names and types in the parentheses after the name of a `let` or an `element`.
fn own_parameters<'a>(words: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let ["let" | "element", _, "(", rest @ ..] = words else { return Vec::new() };
    let list = rest.split(|word| *word == ")").next().unwrap_or_default();
    list.windows(3).filter(|three| three[1] == ":").map(|three| (three[0], three[2])).collect()
}

/// The files that `stem` names, and all that they import.
fn passed_on_by(checked: &Checked, stem: &str) -> BTreeSet<FileId> {
    let is_named =
        |file: &FileId| checked.files[*file].name.trim_end_matches(".policy").rsplit(['/', '.']).next() == Some(stem);
    let (mut pending, mut reached): (Vec<_>, _) =
        ((0..checked.trees.len()).filter(is_named).collect(), BTreeSet::new());
    while let Some(file) = pending.pop() {
        if reached.insert(file) {
            // A `use` refers to the empty start of its file.
            let uses = checked.references.iter().filter(|(place, target)| place.file == file && target.end == 0);
            pending.extend(uses.map(|(_, target)| target.file));
        }
    }
    reached
}

fn module(name: &str) -> CompletionItem {
    CompletionItem { label: name.to_owned(), kind: Some(CompletionItemKind::MODULE), ..Default::default() }
}

fn ends_a_value(tokens: &[Token]) -> bool {
    const LEADS_ON: &[&str] = &[
        "and", "or", "not", "if", "then", "else", "has", "is", "any", "count", "inside", "holds", "beside", "when",
        "unless", "wait", "within", "expect", "about", "to", "in", "sum", "offer",
    ];
    tokens.iter().rfind(|token| token.is_code()).is_some_and(|last| match last.kind {
        Kind::Word => !LEADS_ON.contains(&last.text),
        kind => matches!(kind, Kind::Number | Kind::String | Kind::Close),
    })
}
