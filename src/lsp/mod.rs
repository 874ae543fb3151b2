//! The language server. It checks whole policies again after every change, as they are small enough.

mod completion;
mod diagnostics;
mod hover;
mod navigation;
mod outline;
mod place;
mod rename;
mod transport;
mod vocabulary;
mod workspace;

use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request;
use lsp_types::{DocumentFormattingParams, InitializeParams, TextEdit};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::place::Lines;
use self::workspace::Workspace;

/// Serves one editor on standard input and output. Says whether the editor asked for a shutdown before it left.
pub fn serve() -> Result<bool, Box<dyn Error>> {
    let (connection, threads) = transport::stdio();
    let (id, parameters) = connection.initialize_start()?;
    let parameters: InitializeParams = serde_json::from_value(parameters)?;
    connection.initialize_finish(id, capabilities())?;
    let orderly = answer_all(&connection, Workspace::new(&parameters))?;
    drop(connection);
    threads.join()?;
    Ok(orderly)
}

fn capabilities() -> Value {
    json!({
        "serverInfo": {"name": "policyc", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true},
            "completionProvider": {"triggerCharacters": ["."]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        },
    })
}

fn answer_all(connection: &Connection, mut workspace: Workspace) -> Result<bool, Box<dyn Error>> {
    let mut publisher = diagnostics::Publisher::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(true),
            Message::Request(request) => connection.sender.send(respond(&workspace, request).into())?,
            Message::Notification(notice) if notice.method == notification::Exit::METHOD => break,
            Message::Notification(notice) => {
                let Some(()) = take_note(&mut workspace, notice) else { continue };
                for parameters in publisher.update(&workspace) {
                    let method = notification::PublishDiagnostics::METHOD.to_owned();
                    connection.sender.send(Notification::new(method, parameters).into())?;
                }
            }
            Message::Response(_) => {}
        }
    }
    Ok(false)
}

/// Gives `None` for a notification that changes nothing.
fn take_note(workspace: &mut Workspace, notice: Notification) -> Option<()> {
    use notification::*;
    fn read<T: DeserializeOwned>(parameters: Value) -> Option<T> {
        serde_json::from_value(parameters).ok()
    }
    match notice.method.as_str() {
        DidOpenTextDocument::METHOD => workspace.open(read(notice.params)?),
        DidChangeTextDocument::METHOD => workspace.change(read(notice.params)?),
        DidCloseTextDocument::METHOD => workspace.close(read(notice.params)?),
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {}
        _ => return None,
    }
    workspace.forget_results();
    Some(())
}

fn respond(workspace: &Workspace, asked: Request) -> Response {
    use request::*;
    match asked.method.as_str() {
        Completion::METHOD => call::<Completion>(asked, |it| Ok(completion::complete(workspace, &it))),
        HoverRequest::METHOD => call::<HoverRequest>(asked, |it| Ok(hover::hover(workspace, &it))),
        GotoDefinition::METHOD => call::<GotoDefinition>(asked, |it| Ok(navigation::definition(workspace, &it))),
        References::METHOD => call::<References>(asked, |it| Ok(navigation::references(workspace, &it))),
        PrepareRenameRequest::METHOD => call::<PrepareRenameRequest>(asked, |it| rename::prepare(workspace, &it)),
        Rename::METHOD => call::<Rename>(asked, |it| rename::rename(workspace, &it)),
        DocumentSymbolRequest::METHOD => {
            call::<DocumentSymbolRequest>(asked, |it| Ok(outline::symbols(workspace, &it)))
        }
        Formatting::METHOD => call::<Formatting>(asked, |it| Ok(format(workspace, &it))),
        CodeActionRequest::METHOD => {
            call::<CodeActionRequest>(asked, |it| Ok(diagnostics::quick_fixes(workspace, &it)))
        }
        method => Response::new_err(asked.id, ErrorCode::MethodNotFound as i32, format!("`{method}` is not supported")),
    }
}

fn call<R: request::Request>(asked: Request, handle: impl FnOnce(R::Params) -> Result<R::Result, String>) -> Response {
    match serde_json::from_value(asked.params).map(handle) {
        Ok(Ok(result)) => Response::new_ok(asked.id, result),
        Ok(Err(refusal)) => Response::new_err(asked.id, ErrorCode::RequestFailed as i32, refusal),
        Err(error) => Response::new_err(asked.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn format(workspace: &Workspace, parameters: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let text = &workspace.policy(&parameters.text_document.uri)?.text;
    let new_text = crate::format(text).ok()?;
    let edit = (new_text != *text).then(|| TextEdit { range: Lines::of(text).range(0..text.len()), new_text });
    Some(edit.into_iter().collect())
}
