//! The conversation with the client, from `initialize` to `exit`.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use aileron_runtime::Engine;
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, MessageType, PositionEncodingKind, ShowMessageParams,
    TextDocumentContentChangeEvent as Change, TextDocumentItem,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::buffers::{Buffer, Buffers, path_of};
use crate::charts::Charts;
use crate::checker::{Checker, Event};
use crate::host::Asker;
use crate::text::{Encoding, Text};
use crate::{Options, ServerError, requests};

/// Runs until the client leaves. Gives whether that asked for a shutdown first.
pub fn serve(connection: &Connection, Options { workspace, charts, limits }: Options) -> Result<bool, ServerError> {
    let (id, client) = connection.initialize_start()?;
    // Only what is used is read, so that no other oddity of a client's keeps the server from starting.
    let offered = Vec::deserialize(&client["capabilities"]["general"]["positionEncodings"]).unwrap_or_default();
    let (encoding, encoding_name) = Encoding::choose(&offered);
    let folders = client["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let folders = folders.chain([&client["rootUri"]]).filter_map(|uri| Url::deserialize(uri).ok());
    let mut buffers = Buffers { folders: folders.map(|uri| (path_of(&uri), uri)).collect(), ..Buffers::default() };

    let (engine, disk) = (Engine::for_editors(limits)?, Arc::new(Mutex::default()));
    let asker = move |engine| Asker::new(engine, workspace, encoding, disk, Charts::new(charts));
    let ((events, received), sender) = (mpsc::channel(), Arc::new(connection.sender.clone()));
    // A check that is under way must not keep the connection open.
    let (for_checker, its_engine, its_sender) = (asker.clone(), engine.fork(), Arc::downgrade(&sender));
    let publish = move |message| _ = its_sender.upgrade().map(|sender| sender.send(message).is_ok());
    let check = move || Checker::new(for_checker(its_engine), publish).run(&received);
    thread::Builder::new().name("checker".to_owned()).spawn(check)?;
    connection.initialize_finish(id, introduction(encoding_name))?;

    let (asker, send) = (asker(engine), |message: Message| _ = sender.send(message));
    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Notification(notice) if notice.method == "exit" => break,
            Message::Notification(notice) => {
                // The protocol has no reply to a malformed one.
                if let Ok(Some(event)) = take(&mut buffers, notice, encoding) {
                    _ = events.send(event);
                }
            }
            Message::Request(Request { id, .. }) if is_shut_down => {
                send(
                    Response::new_err(id, ErrorCode::InvalidRequest as i32, "the server is shut down".to_owned())
                        .into(),
                );
            }
            Message::Request(Request { id, method, .. }) if method == "shutdown" => {
                is_shut_down = true;
                send(respond(id, Ok(Value::Null)));
            }
            Message::Request(request) if request.method == "textDocument/codeAction" => {
                _ = events.send(Event::CodeAction(request));
            }
            Message::Request(Request { id, method, params }) => {
                // An edit that is worked out from an old copy of a file would damage it.
                if !["textDocument/completion", "textDocument/hover"].contains(&method.as_str()) {
                    asker.disk().refresh();
                }
                let warn = |message| {
                    let params = ShowMessageParams { kind: MessageType::Warning, message };
                    send(Notification::new("window/showMessage".to_owned(), params).into());
                };
                send(respond(id, requests::answer(&asker.at(&buffers), &method, &params, warn)));
            }
            Message::Response(_) => {}
        }
    }
    Ok(is_shut_down)
}

fn introduction(encoding: PositionEncodingKind) -> Value {
    const INCREMENTAL: u32 = 2;
    json!({
        "serverInfo": {"name": "aileron", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": encoding,
            "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
            "completionProvider": {"triggerCharacters": ["/", ".", "(", "{"]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        },
    })
}

/// Gives what the checker is to hear of it.
fn take(
    buffers: &mut Buffers,
    Notification { method, params }: Notification,
    encoding: Encoding,
) -> Result<Option<Event>, ServerError> {
    let mut edited = None;
    match method.as_str() {
        "textDocument/didOpen" => {
            let TextDocumentItem { uri, version, text, .. } =
                DidOpenTextDocumentParams::deserialize(params)?.text_document;
            buffers.by_path.insert(path_of(&uri), Buffer { uri, version, text: text.into() });
        }
        "textDocument/didChange" => {
            let DidChangeTextDocumentParams { text_document, content_changes } = Deserialize::deserialize(params)?;
            let uri = &text_document.text_document_identifier.uri;
            let Some((path, buffer)) = buffers.by_path.iter_mut().find(|(_, buffer)| buffer.uri == *uri) else {
                return Ok(None);
            };
            for change in content_changes {
                buffer.text = match change {
                    Change::TextDocumentContentChangePartial(part) => {
                        Text::new(buffer.text.clone(), encoding).edited(part.range, &part.text)
                    }
                    Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
                };
            }
            (buffer.version, edited) = (text_document.version, Some(path.clone()));
        }
        "textDocument/didClose" => {
            let uri = DidCloseTextDocumentParams::deserialize(params)?.text_document.uri;
            buffers.by_path.retain(|_, buffer| buffer.uri != uri);
        }
        "workspace/didChangeWorkspaceFolders" => {
            let event = DidChangeWorkspaceFoldersParams::deserialize(params)?.event;
            buffers.folders.retain(|_, uri| event.removed.iter().all(|folder| folder.uri != *uri));
            buffers.folders.extend(event.added.into_iter().map(|folder| (path_of(&folder.uri), folder.uri)));
        }
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
        _ => return Ok(None),
    }
    Ok(Some(Event::Changed(buffers.clone(), edited)))
}

pub(crate) fn respond(id: RequestId, answer: Result<Value, ServerError>) -> Message {
    let code = |error: &ServerError| match error {
        ServerError::Parameters(_) => ErrorCode::InvalidParams,
        ServerError::UnknownMethod(_) => ErrorCode::MethodNotFound,
        ServerError::Refused(_) => ErrorCode::RequestFailed,
        _ => ErrorCode::InternalError,
    };
    match answer {
        Ok(result) => Response::new_ok(id, result),
        Err(error) => Response::new_err(id, code(&error) as i32, error.to_string()),
    }
    .into()
}

#[cfg(test)]
mod tests {
    use aileron_runtime::Limits;
    use aileron_runtime::wit::editor::{Defaults, Workspace};

    use super::*;

    #[test]
    fn a_trap_in_the_engine_is_a_diagnostic_and_the_next_check_works() {
        let ((server, client), none) = (Connection::memory(), Defaults { org: None, gvc: None });
        let (folder, is_dedicated, rules, seed) = Default::default();
        let workspace = Workspace { folder, is_dedicated, variables: none.clone(), profile: none, rules, seed };
        let limits = Limits { memory: 32 << 20, ..Limits::default() };
        thread::spawn(move || serve(&server, Options { workspace, charts: Default::default(), limits }));
        let send = |message: Value| client.sender.send(serde_json::from_value(message).unwrap()).unwrap();
        send(json!({"id": 1, "method": "initialize", "params": {}}));
        client.receiver.recv().unwrap();
        send(json!({"method": "initialized"}));

        let huge = format!("kind: identity\nname: a\nlist: [{}]", "1,".repeat(1_000_000));
        for (version, text, expected) in
            [(1, &*huge, "ran out of its 32 MiB"), (2, "kind: identity\nname: A", "invalid-format")]
        {
            let document = json!({"uri": "untitled:a", "languageId": "yaml", "version": version, "text": text});
            send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
            let published = json!(client.receiver.recv().unwrap()).to_string();
            assert!(published.contains(expected), "{published}");
        }
    }
}
