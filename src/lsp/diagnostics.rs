//! Errors and lints as the editor shows them, and their quick fixes.

use std::collections::BTreeMap;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, DiagnosticRelatedInformation, DiagnosticSeverity,
    NumberOrString, PublishDiagnosticsParams, TextEdit, Uri, WorkspaceEdit,
};

use super::place::{Lines, path_of};
use super::workspace::Workspace;
use crate::{Checked, Diagnostic, Severity, Span};

/// Remembers which files show diagnostics, so as to clear them.
#[derive(Default)]
pub struct Publisher {
    shown: Vec<Uri>,
}

impl Publisher {
    /// The diagnostics of every open policy, with those in the files and packs that they read.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut files = BTreeMap::new();
        let mut add = |uri: Uri, found: Option<lsp_types::Diagnostic>| {
            let version = workspace.document(&path_of(&uri)).map(|document| document.version);
            let entry = files.entry(path_of(&uri));
            let file = entry.or_insert(PublishDiagnosticsParams { uri, diagnostics: Vec::new(), version });
            file.diagnostics.extend(found.filter(|found| !file.diagnostics.contains(found)));
        };
        for path in workspace.open_policies() {
            let checked = workspace.checked(path);
            workspace.uri(&checked.files[0]).into_iter().for_each(|uri| add(uri, None));
            let lines: Vec<_> = checked.files.iter().map(|file| Lines::of(&file.text)).collect();
            for diagnostic in checked.diagnostics().iter().take(MAX_SHOWN) {
                if let Some(uri) = workspace.uri(&checked.files[place(&checked, diagnostic).file]) {
                    add(uri, Some(convert(workspace, &checked, &lines, diagnostic)));
                }
            }
        }
        self.shown.drain(..).for_each(|uri| add(uri, None));
        self.shown = files.values().filter(|file| !file.diagnostics.is_empty()).map(|file| file.uri.clone()).collect();
        files.into_values().collect()
    }
}

const MAX_SHOWN: usize = 1000;

/// What is wrong inside a shipped import is the doing of the importing file, so it is shown there: at the call that
/// led to it, or else at the top.
fn place(checked: &Checked, diagnostic: &Diagnostic) -> Span {
    let span = diagnostic.span;
    let is_shipped = |span: &Span| span.file != 0 && checked.files[span.file].shipped;
    let mut places = [span].into_iter().chain(diagnostic.notes.iter().rev().map(|(span, _)| *span));
    places.find(|span| !is_shipped(span)).unwrap_or_default()
}

fn convert(workspace: &Workspace, checked: &Checked, lines: &[Lines], found: &Diagnostic) -> lsp_types::Diagnostic {
    let span = place(checked, found);
    let moved = (span != found.span).then(|| (found.span, "in this shipped file".to_owned()));
    let related = moved.iter().chain(&found.notes).filter_map(|(span, note)| {
        let uri = workspace.uri(&checked.files[span.file])?;
        let location = lsp_types::Location::new(uri, lines[span.file].range(span.start..span.end));
        Some(DiagnosticRelatedInformation { location, message: note.clone() })
    });
    let is_error = found.severity == Severity::Error;
    lsp_types::Diagnostic {
        range: lines[span.file].range(span.start..span.end),
        severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(found.code.to_owned())),
        source: Some("policyc".to_owned()),
        message: format!("{}\nhelp: {}", found.message, found.help),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

pub fn quick_fixes(workspace: &Workspace, parameters: &CodeActionParams) -> Option<CodeActionResponse> {
    workspace.policy(&parameters.text_document.uri)?;
    let checked = workspace.checked(&path_of(&parameters.text_document.uri));
    let lines: Vec<_> = checked.files.iter().map(|file| Lines::of(&file.text)).collect();
    let asked = parameters.range.start.line..=parameters.range.end.line;
    let mut actions = Vec::new();
    for diagnostic in checked.diagnostics().iter().filter(|found| found.span.file == 0) {
        let range = lines[0].range(diagnostic.span.start..diagnostic.span.end);
        if range.end.line < *asked.start() || range.start.line > *asked.end() {
            continue;
        }
        let mut offer = |title: &str, edits: &[(Span, String)], is_preferred: bool| {
            let action = CodeAction {
                title: title.to_owned(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert(workspace, &checked, &lines, diagnostic)]),
                edit: Some(edit(workspace, &checked, edits)),
                is_preferred: Some(is_preferred),
                ..Default::default()
            };
            actions.push(action.into());
        };
        if let Some(fix) =
            diagnostic.fix.as_ref().filter(|fix| fix.edits.iter().all(|it| !checked.files[it.0.file].shipped))
        {
            offer(&fix.title, &fix.edits, true);
        }
        if diagnostic.severity == Severity::Warning {
            offer(
                &format!("allow `{}` here", diagnostic.code),
                &[allowance(&checked.files[0].text, diagnostic)],
                false,
            );
        }
    }
    Some(actions)
}

/// A comment on a line of its own above the lint, for the author to finish with a reason.
fn allowance(text: &str, lint: &Diagnostic) -> (Span, String) {
    let start = text[..lint.span.start].rfind('\n').map_or(0, |at| at + 1);
    let indent: String = text[start..].chars().take_while(|character| matches!(character, ' ' | '\t')).collect();
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    (Span::new(0, start..start), format!("{indent}// allow({}): intended{line_end}", lint.code))
}

fn edit(workspace: &Workspace, checked: &Checked, edits: &[(Span, String)]) -> WorkspaceEdit {
    let located = edits.iter().flat_map(|(span, text)| workspace.locations(checked, &[*span]).pop().zip(Some(&**text)));
    workspace_edit(located)
}

pub fn workspace_edit<'a>(edits: impl Iterator<Item = (lsp_types::Location, &'a str)>) -> WorkspaceEdit {
    let mut edit = WorkspaceEdit::default();
    for (location, text) in edits {
        let file = edit.changes.get_or_insert_default().entry(location.uri).or_default();
        file.push(TextEdit::new(location.range, text.to_owned()));
    }
    edit
}
