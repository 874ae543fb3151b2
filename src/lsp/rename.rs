//! Renames a declaration everywhere, or says why that could change what a policy means.

use lsp_types::{PrepareRenameResponse, RenameParams, TextDocumentPositionParams, WorkspaceEdit};

use super::diagnostics::workspace_edit;
use super::navigation::{name_at, users, uses};
use super::outline::{declarations, parameters, source};
use super::place::{Lines, path_of};
use super::vocabulary;
use super::workspace::Workspace;
use crate::syntax::ast::{Item, ItemKind};
use crate::syntax::token::{RESERVED, is_name};
use crate::{Checked, Span};

pub fn prepare(
    workspace: &Workspace,
    cursor: &TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, String> {
    let Some((checked, offset)) = workspace.at(cursor) else { return Ok(None) };
    let (name, _) = renameable(&checked, offset)?;
    Ok(Some(PrepareRenameResponse::Range(Lines::of(&checked.files[0].text).range(name.start..name.end))))
}

pub fn rename(workspace: &Workspace, parameters: &RenameParams) -> Result<Option<WorkspaceEdit>, String> {
    let (cursor, new_name) = (&parameters.text_document_position, parameters.new_name.as_str());
    let Some((checked, offset)) = workspace.at(cursor) else { return Ok(None) };
    let (_, declaration) = renameable(&checked, offset)?;
    if !is_name(new_name) || RESERVED.contains(&new_name) {
        return Err(format!("`{new_name}` cannot be a name: use letters, digits and `_`, and no operator"));
    }
    let users = users(workspace, &path_of(&cursor.text_document.uri), &checked, declaration);
    if new_name != source(&checked, declaration) {
        users.iter().try_for_each(|(user, declaration)| keeps_meaning(user, *declaration, new_name))?;
    }
    Ok(Some(workspace_edit(uses(workspace, &users, true).into_iter().map(|location| (location, new_name)))))
}

fn renameable(checked: &Checked, offset: usize) -> Result<(Span, Span), String> {
    let (name, declaration) = name_at(checked, offset).ok_or("there is no declared name here")?;
    let file = &checked.files[declaration.file];
    if declaration.start == declaration.end {
        Err("an import is renamed by renaming its file".to_owned())
    } else if file.shipped {
        Err(format!("`{}` belongs to the shipped `{}`", source(checked, declaration), file.name))
    } else {
        Ok((name, declaration))
    }
}

fn keeps_meaning(user: &Checked, declaration: Span, new_name: &str) -> Result<(), String> {
    let is_rule = |item: &Item| matches!(item.kind, ItemKind::Rule(_));
    let renames_rule = declarations(user).any(|(name, item)| name.span == declaration && is_rule(item));
    let file_of = |span: Span| &user.files[span.file].name;
    let mut items = user.trees.iter().flat_map(|(_, tree)| &tree.items);
    if let Some(broken) = items.find(|item| matches!(item.kind, ItemKind::Broken { .. })) {
        return Err(format!("mend the syntax error in `{}` first, as it may hide a use", file_of(broken.span)));
    }
    let hidden = |span: Span| new_name.starts_with('_') && span.file != declaration.file;
    let mut rivals = declarations(user).filter(|(name, item)| name.value == new_name && is_rule(item) == renames_rule);
    if let Some((rival, _)) = rivals.find(|(name, _)| !hidden(name.span)) {
        return Err(format!("`{new_name}` is already declared in `{}`", file_of(rival.span)));
    }
    let is_used_in = |item: &Item| {
        let mut places = user.references.iter().filter(|(_, target)| *target == declaration).map(|(used, _)| used);
        let lies_in =
            |span: &Span| span.file == item.span.file && (item.span.start..item.span.end).contains(&span.start);
        lies_in(&declaration) || places.any(lies_in)
    };
    if let Some((_, item)) = parameters(user).find(|(it, item)| it.name.value == new_name && is_used_in(item)) {
        return Err(format!("`{new_name}` is already a parameter in `{}`", file_of(item.span)));
    }
    if let Some((used, _)) = user.references.iter().find(|(used, target)| *target == declaration && hidden(*used)) {
        return Err(format!("`{new_name}` would be private, but `{}` uses it", file_of(*used)));
    }
    if if renames_rule { new_name == "all" } else { vocabulary::means_something(new_name) } {
        return Err(format!("`{new_name}` already has a meaning in the language"));
    }
    Ok(())
}
