//! From a name to its declaration, and from there to every use.

use lsp_types::{GotoDefinitionParams, GotoDefinitionResponse, Location, ReferenceParams};
use toml::de::DeTable;

use super::outline::{declarations, parameters, source};
use super::place::path_of;
use super::workspace::{Workspace, is_pack};
use crate::syntax::ast::{ItemKind, Set, SetKind};
use crate::{Checked, Span};

/// The name at `offset` in the first file, and the name in its declaration. For an import that is an empty span.
pub fn name_at(checked: &Checked, offset: usize) -> Option<(Span, Span)> {
    let declared = declarations(checked).map(|(name, _)| name).chain(parameters(checked).map(|(it, _)| &it.name));
    let declared = declared.map(|name| (name.span, name.span));
    let names = checked.references.iter().copied().chain(declared);
    let under_cursor = names.filter(|(span, _)| span.file == 0 && (span.start..=span.end).contains(&offset));
    under_cursor.min_by_key(|(span, _)| span.end - span.start)
}

pub fn definition(workspace: &Workspace, parameters: &GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
    let (checked, offset) = workspace.at(&parameters.text_document_position_params)?;
    let (_, declaration) = name_at(&checked, offset)?;
    workspace.locations(&checked, &[declaration]).pop().map(GotoDefinitionResponse::Scalar)
}

pub fn references(workspace: &Workspace, parameters: &ReferenceParams) -> Option<Vec<Location>> {
    let cursor = &parameters.text_document_position;
    let (checked, offset) = workspace.at(cursor)?;
    let (_, declaration) = name_at(&checked, offset)?;
    let users = users(workspace, &path_of(&cursor.text_document.uri), &checked, declaration);
    Some(uses(workspace, &users, parameters.context.include_declaration))
}

/// Each policy of the workspace that reads the file of `declaration`, with that span as the policy numbers it.
pub fn users(workspace: &Workspace, near: &str, checked: &Checked, declaration: Span) -> Vec<(Checked, Span)> {
    let home = &checked.files[declaration.file].name;
    let policies = workspace.all_policies(near).into_iter().map(|path| workspace.resolved(&path));
    let users = policies.filter_map(|user| {
        let file = user.files.iter().position(|file| file.name == *home)?;
        Some((user, Span { file, ..declaration }))
    });
    users.collect()
}

pub fn uses(workspace: &Workspace, users: &[(Checked, Span)], with_declaration: bool) -> Vec<Location> {
    let mut found = Vec::new();
    for (user, declaration) in users {
        let named = user.references.iter().filter(|(_, target)| target == declaration).map(|(span, _)| *span);
        let mut spans: Vec<_> = named.chain(with_declaration.then_some(*declaration)).collect();
        spans.extend(pack_keys(user, *declaration));
        spans.sort_unstable();
        found.extend(workspace.locations(user, &spans));
    }
    found.sort_by(|a, b| (a.uri.as_str(), a.range.start).cmp(&(b.uri.as_str(), b.range.start)));
    found.dedup();
    found
}

/// Where the author's own locale packs translate this keyword set, or this rule's message.
fn pack_keys(checked: &Checked, declaration: Span) -> Vec<Span> {
    let section = match declarations(checked).find(|(name, _)| name.span == declaration).map(|(_, item)| &item.kind) {
        Some(ItemKind::Set(Set { kind: SetKind::Keywords, .. })) => "keywords",
        Some(ItemKind::Rule(_)) => "messages",
        _ => return Vec::new(),
    };
    let name = source(checked, declaration);
    let home = checked.files[declaration.file].name.trim_end_matches(".policy").replace('/', ".");
    let names_it = |key: &str| match key.rsplit_once('.') {
        Some((qualifier, last)) => last == name && format!(".{home}").ends_with(&format!(".{qualifier}")),
        None => key == name,
    };
    let mut spans = Vec::new();
    for (id, file) in checked.files.iter().enumerate().filter(|(_, file)| !file.shipped && is_pack(&file.name)) {
        let Ok(pack) = DeTable::parse(&file.text) else { continue };
        let table = pack.get_ref().get(section).and_then(|section| section.get_ref().as_table());
        for key in table.into_iter().flat_map(|table| table.keys()).filter(|key| names_it(key.get_ref())) {
            let start = file.text[key.span()].rfind(name).map(|at| key.span().start + at);
            spans.extend(start.map(|start| Span::new(id, start..start + name.len())));
        }
    }
    spans
}
