//! A secret's `type` and `data`, to and from a v1 Secret's.

use std::collections::HashSet;

use aileron_model::Object;
use aileron_model::document::{Node, Position};
use aileron_model::kind::Kind;
use aileron_model::schema::{Field, Shape};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::error::{Located, ReadError};
use super::{TOKEN_NAMESPACE, names, object, text_map};

/// The key of a Secret whose Control Plane `data` is one string.
const SINGLE_KEY: &str = "value";

/// One of Kubernetes' own Secret types.
struct NativeType {
    kubernetes: &'static str,
    cpln: &'static str,
    /// Each key's name in Kubernetes and in Control Plane.
    keys: &'static [(&'static str, &'static str)],
}

const TLS_KEYS: &[(&str, &str)] = &[("tls.crt", "cert"), ("tls.key", "key"), ("ca.crt", "chain")];
const DOCKER_KEYS: &[(&str, &str)] = &[(".dockerconfigjson", SINGLE_KEY)];
const NATIVE_TYPES: [NativeType; 3] = [
    NativeType { kubernetes: "kubernetes.io/tls", cpln: "tls", keys: TLS_KEYS },
    NativeType { kubernetes: "kubernetes.io/dockerconfigjson", cpln: "docker", keys: DOCKER_KEYS },
    NativeType { kubernetes: "kubernetes.io/basic-auth", cpln: "userpass", keys: &[] },
];

/// Why a secret cannot be a v1 Secret.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UnfitSecret {
    #[error("it has no `type`, or not one of Control Plane's")]
    NoType,
    #[error("its `data` must be a map for the type `{0}`")]
    NotAMap(String),
    #[error("Kubernetes allows only letters, digits, `-`, `_` and `.` in the key {0:?}")]
    BadKey(String),
    #[error("the namespace `{TOKEN_NAMESPACE}` is for the operator's tokens, and Secrets there are not synced")]
    TokenNamespace,
}

pub(super) struct Encoded {
    pub secret_type: String,
    pub data: Option<Object>,
    pub json_keys: Vec<String>,
}

struct Entry {
    key: String,
    bytes: Vec<u8>,
    position: Position,
}

/// The `type` and `data` fields for a Secret of the `declared` type.
pub(super) fn read(node: &Node, kind: &Kind, declared: &str, json_keys: &[&str]) -> Result<Object, Located> {
    let mut entries = entries(node)?;
    let has = |entries: &[Entry], key: &str| entries.iter().any(|entry| entry.key == key);
    let native = NATIVE_TYPES.iter().find(|native| native.kubernetes == declared);
    let renames = native.map_or(&[][..], |native| native.keys);
    let secret_type = match native {
        Some(native) => native.cpln.to_owned(),
        None if declared.contains('/') => {
            return Err(ReadError::UnsupportedSecretType(declared.to_owned()).at(node.locate(&["type"])));
        }
        // Kubernetes' Opaque holds any keys; Control Plane's holds a payload.
        None if declared == "Opaque" => {
            let is_payload = has(&entries, "payload") && entries.len() == 1 + usize::from(has(&entries, "encoding"));
            if is_payload { "opaque" } else { "dictionary" }.to_owned()
        }
        None => declared.to_ascii_lowercase(),
    };
    for &(from, to) in renames {
        if has(&entries, from) && has(&entries, to) {
            return Err(ReadError::KeyClash(from, to).at(node.locate(&["data"])));
        }
        for entry in entries.iter_mut().filter(|entry| entry.key == from) {
            entry.key = to.to_owned();
        }
    }
    if secret_type == "opaque" {
        encode_binary_payload(&mut entries);
    }

    let mut fields = object([("type", secret_type.as_str().into())]);
    if node.get("data").or(node.get("stringData")).is_none() {
        // Without keys, Opaque could be either type, so the live secret's stands.
        return Ok(if declared == "Opaque" { Object::new() } else { fields });
    }
    let schema = kind.schema().child("data", &fields);
    let typed = entries.into_iter().map(|entry| typed(entry, schema, json_keys));
    let mut data = typed.collect::<Result<Object, _>>()?;
    let data = match schema.shape {
        Shape::Text(_) => data.shift_remove(SINGLE_KEY).filter(|_| data.is_empty()).ok_or_else(|| {
            let key = renames.first().map_or(SINGLE_KEY, |(key, _)| key);
            ReadError::NotSingleValue { secret_type: declared.to_owned(), key }.at(node.locate(&["type"]))
        })?,
        _ => data.into(),
    };
    fields.insert("data".to_owned(), data);
    Ok(fields)
}

/// The keys of a v1 Secret that may stand for this key of a secret's `data`, or for all of it if there is none.
pub fn kubernetes_keys(key: Option<&str>) -> impl Iterator<Item = &str> {
    let key = key.unwrap_or(SINGLE_KEY);
    let renames = NATIVE_TYPES.iter().flat_map(|native| native.keys);
    [key].into_iter().chain(renames.filter(move |(_, cpln)| *cpln == key).map(|(kubernetes, _)| *kubernetes))
}

/// In `{password: a,b}` and `{password:ab}`, YAML reads the password's text as a key, and keys are shown.
pub(super) fn refuse_stray_keys(node: &Node) -> Result<(), Located> {
    for entries in ["data", "stringData"].iter().filter_map(|key| node.get(key)).map(Node::entries) {
        for (index, entry) in entries.iter().enumerate() {
            let is_empty = entry.value.is_null() && entry.value.text() != Some("null");
            let follows_on_its_line = index > 0 && entries[index - 1].position.line == entry.position.line;
            if is_empty && (follows_on_its_line || !names::is_secret_key(&entry.key)) {
                return Err(ReadError::StraySecretKey.at(entry.position));
            }
        }
    }
    Ok(())
}

/// `data` decoded, with `stringData` laid over it as the API server does.
fn entries(node: &Node) -> Result<Vec<Entry>, Located> {
    let mut entries = Vec::new();
    let plain = text_map(node, &["stringData"], "stringData")?;
    let overridden: HashSet<&String> = plain.iter().map(|(key, _)| key).collect();
    for (key, value) in text_map(node, &["data"], "data")? {
        if !overridden.contains(&key) {
            let decoded = BASE64_STANDARD.decode(value.text.replace(['\r', '\n'], ""));
            let bytes = decoded.map_err(|_| ReadError::NotBase64(key.clone()).at(value.position))?;
            entries.push(Entry { key, bytes, position: value.position });
        }
    }
    for (key, value) in plain {
        entries.push(Entry { key, bytes: value.text.into_bytes(), position: value.position });
    }
    Ok(entries)
}

fn holds_list(data: &Field, key: &str) -> bool {
    data.known(key).is_some_and(|field| matches!(field.shape, Shape::List(_)))
}

fn encode_binary_payload(entries: &mut Vec<Entry>) {
    let is_binary = |entry: &&mut Entry| entry.key == "payload" && str::from_utf8(&entry.bytes).is_err();
    if let Some(payload) = entries.iter_mut().find(is_binary) {
        payload.bytes = BASE64_STANDARD.encode(&payload.bytes).into_bytes();
        let encoding = Entry { key: "encoding".to_owned(), bytes: b"base64".to_vec(), position: payload.position };
        entries.retain(|entry| entry.key != encoding.key);
        entries.push(encoding);
    }
}

fn typed(entry: Entry, schema: &Field, json_keys: &[&str]) -> Result<(String, Value), Located> {
    let Entry { key, bytes, position } = entry;
    let text = String::from_utf8(bytes).map_err(|_| ReadError::BinarySecret(key.clone()).at(position))?;
    let is_list = holds_list(schema, &key);
    let value = if json_keys.contains(&key.as_str()) || is_list && text.starts_with('[') {
        serde_json::from_str(&text).map_err(|_| ReadError::BadJson(format!("key `{key}`"), "JSON").at(position))?
    } else if is_list {
        text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty()).collect()
    } else {
        text.into()
    };
    Ok((key, value))
}

/// Takes `type` and `data` out of a secret's fields, for a Secret of the type that it was read from, if any.
pub(super) fn take(fields: &mut Object, declared: Option<&str>) -> Result<Encoded, UnfitSecret> {
    let schema = Kind::named("secret").map_or(Field::any(), |kind| kind.schema().child("data", fields));
    let cpln_type = match fields.shift_remove("type") {
        Some(Value::String(name)) if !name.is_empty() && !name.contains('/') => name.to_ascii_lowercase(),
        None if declared.is_some() => String::new(),
        _ => return Err(UnfitSecret::NoType),
    };
    let entries = match (fields.shift_remove("data"), &schema.shape) {
        (None | Some(Value::Null), _) => None,
        (Some(single), Shape::Text(_)) => Some(object([(SINGLE_KEY, single)])),
        (Some(Value::Object(entries)), _) => Some(entries),
        _ => return Err(UnfitSecret::NotAMap(cpln_type)),
    };
    let native = NATIVE_TYPES.iter().find(|native| Some(native.kubernetes) == declared);
    let mut json_keys = Vec::new();
    let mut encode = |(key, value): (String, Value)| {
        if !names::is_secret_key(&key) {
            return Err(UnfitSecret::BadKey(key));
        }
        let is_list = holds_list(schema, &key);
        let text = match value {
            Value::String(text) if !is_list => text,
            other => {
                json_keys.push(key.clone());
                other.to_string()
            }
        };
        let renamed = native.and_then(|native| native.keys.iter().find(|(_, cpln)| *cpln == key));
        Ok((renamed.map_or(key, |(name, _)| (*name).to_owned()), BASE64_STANDARD.encode(text).into()))
    };
    let data = entries.map(|entries| entries.into_iter().map(&mut encode).collect()).transpose()?;
    Ok(Encoded { secret_type: declared.map_or(cpln_type, str::to_owned), data, json_keys })
}
