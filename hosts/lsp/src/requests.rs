//! The requests that are one question to the engine.

use aileron_runtime::wit::editor::{self, EditorAnswer, Question, Suggestion, SuggestionKind, Symbol};
use gen_lsp_types::{
    BaseSymbolInformation, CompletionItem, CompletionItemKind, DocumentSymbol, DocumentSymbolParams, Hover,
    MarkupContent, MarkupKind, ReferenceParams, RenameParams, SymbolInformation, SymbolKind,
    TextDocumentPositionParams, TextEdit, WorkspaceSymbolParams,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ServerError;
use crate::buffers::path_of;
use crate::host::Snapshot;
use crate::text::Text;

/// `warn` shows the user a message.
pub fn answer(snapshot: &Snapshot, method: &str, params: &Value, warn: impl Fn(String)) -> Result<Value, ServerError> {
    let at = || {
        let TextDocumentPositionParams { text_document, position } = Deserialize::deserialize(params)?;
        Ok::<_, ServerError>(snapshot.text(&path_of(&text_document.uri)).for_engine(position))
    };
    let question = match method {
        "textDocument/completion" => Question::Complete(at()?),
        "textDocument/hover" => Question::Hover(at()?),
        "textDocument/definition" => Question::Definitions(at()?),
        "textDocument/references" => {
            Question::References((at()?, ReferenceParams::deserialize(params)?.context.include_declaration))
        }
        "textDocument/prepareRename" => Question::PrepareRename(at()?),
        "textDocument/rename" => Question::Rename((at()?, RenameParams::deserialize(params)?.new_name)),
        "textDocument/documentSymbol" => Question::Symbols,
        "workspace/symbol" => return find_symbols(snapshot, &WorkspaceSymbolParams::deserialize(params)?.query),
        _ => return Err(ServerError::UnknownMethod(method.to_owned())),
    };
    let path = path_of(&DocumentSymbolParams::deserialize(params)?.text_document.uri);
    let (text, is_preparing) = (snapshot.text(&path), matches!(question, Question::PrepareRename(_)));
    let is_renaming = is_preparing || matches!(question, Question::Rename(_));
    Ok(match snapshot.ask(&path, question)? {
        EditorAnswer::Completions(all) => {
            json!(Vec::from_iter(all.into_iter().enumerate().map(|each| item(&text, each))))
        }
        EditorAnswer::Hover(Some(editor::Explanation { span, title, mut paragraphs })) => {
            paragraphs.insert(0, title);
            // Plain text, since it has the user's names in it.
            let contents = MarkupContent::new(MarkupKind::PlainText, paragraphs.join("\n\n")).into();
            json!(Hover { contents, range: Some(text.range(&span)) })
        }
        EditorAnswer::Locations(all) if is_preparing => json!(all.first().map(|name| text.range(&name.span))),
        EditorAnswer::Locations(all) => json!(Vec::from_iter(all.iter().filter_map(|each| snapshot.location(each)))),
        EditorAnswer::Renaming(editor::Renaming { edits, warning }) => {
            if let Some(warning) = warning {
                warn(warning);
            }
            json!(snapshot.edit(&edits))
        }
        EditorAnswer::Symbols(all) => json!(tree(&text, &all)),
        EditorAnswer::Refused(reasons) if is_renaming => {
            return Err(ServerError::Refused(
                Vec::from_iter(reasons.into_iter().map(|reason| reason.message)).join("\n"),
            ));
        }
        _ => Value::Null,
    })
}

fn item(text: &Text, (rank, suggestion): (usize, Suggestion)) -> CompletionItem {
    let kind = match suggestion.kind {
        SuggestionKind::Field => CompletionItemKind::Field,
        SuggestionKind::Choice => CompletionItemKind::EnumMember,
        SuggestionKind::Link => CompletionItemKind::Reference,
        SuggestionKind::Variable => CompletionItemKind::Variable,
    };
    CompletionItem {
        label: suggestion.label,
        kind: Some(kind),
        detail: Some(suggestion.detail).filter(|detail| !detail.is_empty()),
        documentation: Some(suggestion.about).filter(|about| !about.is_empty()).map(Into::into),
        sort_text: Some(format!("{rank:06}")),
        text_edit: Some(TextEdit::new(text.range(&suggestion.span), suggestion.text).into()),
        ..CompletionItem::default()
    }
}

/// Each resource with its parts.
fn tree(text: &Text, symbols: &[Symbol]) -> Vec<DocumentSymbol> {
    let mut resources: Vec<DocumentSymbol> = Vec::new();
    for Symbol { name, kind, location, name_span, parent } in symbols {
        let (range, selection) = (text.range(&location.span), text.range(name_span));
        let symbol =
            |shape| DocumentSymbol::new(name.clone(), Some(kind.clone()), shape, None, None, range, selection, None);
        match resources.last_mut().filter(|_| parent.is_some()) {
            Some(resource) => resource.children.get_or_insert_default().push(symbol(SymbolKind::Field)),
            None => resources.push(symbol(SymbolKind::Object)),
        }
    }
    resources
}

/// In what belongs with each open document.
fn find_symbols(snapshot: &Snapshot, part: &str) -> Result<Value, ServerError> {
    let (mut found, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for path in snapshot.buffers.by_path.keys() {
        let EditorAnswer::Symbols(symbols) = snapshot.ask(path, Question::FindSymbols(part.to_owned()))? else {
            continue;
        };
        for Symbol { name, kind, location, name_span, .. } in symbols {
            let location = snapshot.location(&editor::Location { span: name_span, ..location });
            let Some(location) = location.filter(|location| seen.insert(location.clone())) else { continue };
            found.push(SymbolInformation::new(
                None,
                location,
                BaseSymbolInformation::new(name, SymbolKind::Object, None, Some(kind)),
            ));
        }
    }
    Ok(json!(found))
}
