//! All that a resource refers to. Missing one would delete what is in use, so this looks wider than ordering does.

use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

const SCHEME: &str = "cpln://";

/// With its GVC, and for a domain those above it. Each is there once.
pub(super) fn references(id: &ResourceId, fields: &Object) -> Vec<ResourceId> {
    let mut found: Vec<ResourceId> = id.parent().into_iter().collect();
    if id.kind.nests_by_name {
        let parents = id.name.match_indices('.').map(|(dot, _)| id.name[dot + 1..].to_owned());
        found.extend(parents.map(|name| ResourceId { name, ..id.clone() }));
    }
    in_object(id, fields, id.kind.schema(), &mut found);
    found.sort_by_cached_key(ResourceId::path);
    found.dedup();
    found
}

fn in_object(id: &ResourceId, entries: &Object, schema: &Field, found: &mut Vec<ResourceId>) {
    for (key, value) in entries.iter().filter(|(key, _)| !key.starts_with(tags::PREFIX)) {
        // As in Kubernetes, a field that we don't know may name its secret with no link.
        if let ("secretRef" | "secretKeyRef", Some(name)) = (key.as_str(), value["name"].as_str()) {
            found.extend(id.resolve(&format!("//secret/{name}")));
        }
        in_value(id, value, schema.child(key, entries), found);
    }
}

fn in_value(id: &ResourceId, value: &Value, field: &Field, found: &mut Vec<ResourceId>) {
    match value {
        _ if field.server || field.weak => {}
        Value::Object(entries) => in_object(id, entries, field, found),
        Value::Array(items) => {
            for item in items {
                in_value(id, item, field.item(), found);
            }
        }
        Value::String(name) if let Shape::Text(Format::Name(kind)) = field.shape => {
            found.extend(id.resolve_name(kind, name))
        }
        Value::String(text) => {
            found.extend(id.resolve(text));
            for (start, _) in text.match_indices(SCHEME) {
                let is_end = |c: char| !c.is_ascii_alphanumeric() && !"-/".contains(c);
                let rest = text[start + SCHEME.len()..].split(is_end).next().unwrap_or_default();
                // A path may follow the name.
                let kind_and_name: Vec<&str> = rest.splitn(3, '/').take(2).collect();
                found.extend(id.resolve(&format!("//{}", kind_and_name.join("/"))));
            }
        }
        _ => {}
    }
}

/// The volume sets that a workload mounts, and the secrets that it reads.
pub(crate) fn mounts(id: &ResourceId, fields: &Object) -> (Vec<ResourceId>, Vec<ResourceId>) {
    let mut all = if id.kind.has_deployments { references(id, fields) } else { Vec::new() };
    all.retain(|target| target.kind.stores_data || target.kind.has_secret_data);
    all.into_iter().partition(|target| target.kind.stores_data)
}

/// The secrets that were noted on a volume set when its workload was deleted, or ceased to mount it.
pub(crate) fn noted_secrets(id: &ResourceId, fields: &Object) -> Vec<ResourceId> {
    let notes = tags::of(fields).filter(|(key, _)| key.starts_with(tags::MOUNTED_WITH));
    notes.filter_map(|(_, link)| id.resolve(link.as_str()?)).collect()
}
