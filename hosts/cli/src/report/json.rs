//! The report under `-o json`.

use aileron_runtime::wit::report::{Action, Entry, FieldChange, Identity, Readiness};
use serde_json::{Value, json};

pub fn report(entries: &[Entry]) -> String {
    format!("{:#}\n", entries.iter().map(entry).collect::<Value>())
}

/// One side of a change.
pub fn side(json: &Option<String>) -> Option<Value> {
    json.as_ref().map(|json| serde_json::from_str(json).unwrap_or_else(|_| json.as_str().into()))
}

fn entry(entry: &Entry) -> Value {
    let (Identity { kind, org, gvc, name, link, .. }, origin) = (&entry.id, &entry.origin);
    let (file, line) = (origin.position.line > 0).then_some((&origin.file, origin.position.line)).unzip();
    let action = match entry.action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Delete => "delete",
        Action::Unchanged => "unchanged",
        Action::Absent => "absent",
        Action::Kept => "kept",
        Action::Unmanaged => "unmanaged",
        Action::Failed => "failed",
        Action::Skipped => "skipped",
    };
    let mut json = json!({
        "action": action, "kind": kind, "org": org, "gvc": gvc, "name": name, "link": link, "file": file, "line": line,
        "changes": changes(&entry.changes), "message": entry.message, "warnings": entry.warnings,
        "restarts": entry.restarts,
    });
    match entry.readiness {
        Some(Readiness::Ready) => json["readiness"] = "ready".into(),
        Some(Readiness::Suspended) => json["readiness"] = "suspended".into(),
        Some(Readiness::NotReady) => json["readiness"] = "not-ready".into(),
        None => {}
    }
    if !entry.urls.is_empty() {
        json["urls"] = entry.urls.clone().into();
    }
    if !entry.logs.is_empty() {
        json["logs"] = entry.logs.clone().into();
    }
    if !entry.transforms.is_empty() {
        let transforms = entry.transforms.iter();
        json["transforms"] =
            transforms.map(|edit| json!({"plugin": edit.plugin, "changes": changes(&edit.changes)})).collect();
    }
    json
}

fn changes(changes: &[FieldChange]) -> Vec<Value> {
    let mut all = Vec::new();
    for FieldChange { path, before, after, sensitive } in changes {
        let mut change = json!({"path": path});
        for (key, value) in [("before", side(before)), ("after", side(after))] {
            if let Some(value) = value {
                change[key] = value;
            }
        }
        change["sensitive"] = (*sensitive).into();
        all.push(change);
    }
    all
}
