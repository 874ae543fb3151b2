//! What a file declares.

use lsp_types::{DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolKind};

use super::place::Lines;
use super::workspace::Workspace;
use crate::syntax::ast::{Item, ItemKind, Name, Parameter};
use crate::{Checked, Span};

pub fn declared_name(item: &Item) -> Option<&Name> {
    item.kind.name()
}

/// The declarations of a policy and of all that it imports.
pub fn declarations(checked: &Checked) -> impl Iterator<Item = (&Name, &Item)> {
    let items = checked.trees.iter().flat_map(|(_, tree)| &tree.items);
    items.filter_map(|item| Some((declared_name(item)?, item)))
}

/// The parameters of those declarations, each with the one that it belongs to.
pub fn parameters(checked: &Checked) -> impl Iterator<Item = (&Parameter, &Item)> {
    declarations(checked).flat_map(|(_, item)| item.kind.parameters().iter().map(move |parameter| (parameter, item)))
}

pub fn source(checked: &Checked, span: Span) -> &str {
    &checked.files[span.file].text[span.start..span.end]
}

/// The word that says what an item is, such as `keywords` or `rule`.
pub fn keyword(item_source: &str) -> &str {
    item_source.split([' ', '\t', '"']).find(|word| !matches!(*word, "" | "export")).unwrap_or_default()
}

pub fn symbols(workspace: &Workspace, parameters: &DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let text = &workspace.policy(&parameters.text_document.uri)?.text;
    let (lines, (tree, _)) = (Lines::of(text), crate::syntax::parse(0, text));
    let symbols = tree.items.iter().filter_map(|item| {
        let (name, kind) = match &item.kind {
            ItemKind::Test(test) if !test.title.value.trim().is_empty() => (&test.title, SymbolKind::METHOD),
            ItemKind::Rule(rule) => (&rule.name, SymbolKind::FUNCTION),
            ItemKind::Set(set) => (&set.name, SymbolKind::ARRAY),
            ItemKind::Element { name, .. } | ItemKind::Screen { name, .. } => (name, SymbolKind::STRUCT),
            _ => (declared_name(item)?, SymbolKind::VARIABLE),
        };
        #[allow(deprecated, reason = "the field has to be filled")]
        Some(DocumentSymbol {
            name: name.value.clone(),
            detail: Some(keyword(&text[item.span.start..item.span.end]).to_owned()),
            kind,
            tags: None,
            deprecated: None,
            range: lines.range(item.span.start..item.span.end),
            selection_range: lines.range(name.span.start..name.span.end),
            children: None,
        })
    });
    Some(DocumentSymbolResponse::Nested(symbols.collect()))
}
