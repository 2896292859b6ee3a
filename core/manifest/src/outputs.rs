//! The annotations that copy a resource's status into a Secret or a ConfigMap.

use aileron_model::Object;
use aileron_model::kind::Kind;
use serde_json::json;

use crate::tags::{self, DirectiveError, EXPORT, EXPORT_TO};
use crate::translate::names;

/// Stands for a key that is made for the export.
pub const NEW_KEY: &str = "new-key";

/// What an object's annotations ask for.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Export {
    pub is_secret: bool,
    pub name: String,
    /// Each key, with its source.
    pub entries: Vec<(String, String)>,
}

impl Export {
    /// `None` if the resource has neither annotation.
    pub fn read(fields: &Object, kind: &Kind) -> Result<Option<Export>, DirectiveError> {
        let written = |key| json!(tags::get(fields, key)).to_string();
        let refuse = |key, expected| DirectiveError::BadValue { key, value: written(key), expected };
        let [target, entries] = [EXPORT_TO, EXPORT].map(|key| tags::get(fields, key).map(tags::as_text));
        if target.is_none() && entries.is_none() {
            return Ok(None);
        }
        let (is_secret, name) = match target.unwrap_or_default().split_once('/') {
            Some(("secret", name)) if names::is_object_name(name) => (true, name.to_owned()),
            Some(("configmap", name)) if names::is_object_name(name) => (false, name.to_owned()),
            _ => return Err(refuse(EXPORT_TO, "`secret/NAME` or `configmap/NAME`")),
        };
        let entry = |entry: &str| {
            let (key, source) = entry.split_once('=').map(|(key, source)| (key.trim(), source.trim()))?;
            let is_known = source.starts_with("status.") || source == NEW_KEY && kind.name == "serviceaccount";
            (names::is_secret_key(key) && is_known).then(|| (key.to_owned(), source.to_owned()))
        };
        let entries: Option<Vec<_>> = entries.unwrap_or_default().split(',').map(entry).collect();
        let entries = entries.ok_or_else(|| {
            refuse(EXPORT, "a list such as `url=status.endpoint` or, for a service account, `token=new-key`")
        })?;
        let is_credential = |source: &str| source == NEW_KEY || below_returned_once(source, kind).is_some();
        if !is_secret && entries.iter().any(|(_, source)| is_credential(source)) {
            return Err(refuse(EXPORT_TO, "`secret/NAME`, since a credential is exported"));
        }
        Ok(Some(Export { is_secret, name, entries }))
    }
}

/// The rest of the pointer to a source that only the reply to the resource's creation had.
pub fn below_returned_once(source: &str, kind: &Kind) -> Option<String> {
    Some(pointer(source).strip_prefix(kind.returned_once?)?.to_owned())
}

/// A source such as `status.a[0]` as a JSON pointer.
pub fn pointer(source: &str) -> String {
    format!("/{}", source.replace(['.', '['], "/").replace(']', ""))
}
