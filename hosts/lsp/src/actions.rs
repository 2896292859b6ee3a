//! The quick fixes of the latest check.

use std::collections::BTreeMap;

use aileron_runtime::wit::editor;
use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams};
use serde_json::{Value, json};

use crate::ServerError;
use crate::buffers::path_of;
use crate::checker::for_client;
use crate::host::Snapshot;

/// One for each finding on the lines that are asked about.
pub fn at(
    snapshot: &Snapshot,
    found: &BTreeMap<String, Vec<editor::Diagnostic>>,
    params: Value,
) -> Result<Value, ServerError> {
    let CodeActionParams { text_document, range, context, .. } = serde_json::from_value(params)?;
    let path = path_of(&text_document.uri);
    let is_wanted = context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QuickFix));
    let mut actions = Vec::new();
    for diagnostic in found.get(&path).into_iter().flatten() {
        let Some(fix) = diagnostic.fix.as_ref().filter(|_| is_wanted) else { continue };
        let shown = for_client(snapshot, &path, diagnostic);
        if shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line {
            actions.push(CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![shown]),
                is_preferred: Some(fix.is_certain),
                edit: Some(snapshot.edit(&fix.edits)),
                ..CodeAction::default()
            });
        }
    }
    Ok(json!(actions))
}
