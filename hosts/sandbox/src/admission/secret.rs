//! The shape of each type of secret. No message here quotes a value.

use serde_json::{Value, json};

use crate::json::{fields, fill, text};
use crate::refusal::{Refusal, require};

enum Shape {
    /// An object with these required and these optional fields.
    Record(&'static [&'static str], &'static [&'static str]),
    Dictionary,
    /// A string that holds a JSON object.
    JsonText,
}

/// Each type, its shape, and the tag that the server adds to it.
static TYPES: [(&str, Shape, Option<&str>); 12] = [
    ("aws", Shape::Record(&["accessKey", "secretKey"], &["roleArn", "externalId"]), Some("cpln/aws")),
    ("azure-connector", Shape::Record(&["url", "code"], &[]), Some("cpln/azure")),
    ("azure-sdk", Shape::JsonText, Some("cpln/azure")),
    ("dictionary", Shape::Dictionary, None),
    ("docker", Shape::JsonText, Some("cpln/docker")),
    ("ecr", Shape::Record(&["accessKey", "secretKey"], &["roleArn", "externalId", "repos"]), Some("cpln/aws")),
    ("gcp", Shape::JsonText, Some("cpln/gcp")),
    ("keypair", Shape::Record(&["secretKey"], &["publicKey", "passphrase"]), None),
    ("nats-account", Shape::Record(&["accountId", "privateKey"], &[]), None),
    ("opaque", Shape::Record(&["payload"], &["encoding"]), None),
    ("tls", Shape::Record(&["cert"], &["key", "chain"]), Some("cpln/tls")),
    ("userpass", Shape::Record(&["username", "password"], &["encoding"]), None),
];

pub(super) fn check(secret: &Value) -> Result<(), Refusal> {
    let Some((name, shape, _)) = TYPES.iter().find(|(name, ..)| secret["type"] == *name) else {
        let names: Vec<_> = TYPES.iter().map(|(name, ..)| *name).collect();
        return Err(Refusal::Invalid(format!("\"type\" must be one of {}", names.join(", "))));
    };
    let data = &secret["data"];
    let is_object = || require(data.is_object(), || format!("\"data\" must be an object for type {name}"));
    match shape {
        Shape::Record(required, optional) => is_object().and_then(|()| check_record(data, required, optional)),
        Shape::Dictionary => is_object().and_then(|()| check_dictionary(data)),
        Shape::JsonText => {
            let holds_object = serde_json::from_str::<Value>(text(data)).is_ok_and(|value| value.is_object());
            require(holds_object, || format!("\"data\" must be a string that holds a JSON object for type {name}"))
        }
    }
}

pub(super) fn add_tag(secret: &mut Value) {
    if let Some((_, _, Some(tag))) = TYPES.iter().find(|(name, ..)| secret["type"] == *name) {
        fill(secret, "tags", &json!({ *tag: "true" }));
    }
}

fn check_record(data: &Value, required: &[&str], optional: &[&str]) -> Result<(), Refusal> {
    for field in required {
        require(!data[field].is_null(), || format!("\"data.{field}\" is required"))?;
    }
    for (field, _) in fields(data) {
        require(required.contains(&field) || optional.contains(&field), || format!("\"data.{field}\" is not allowed"))?;
    }
    Ok(())
}

fn check_dictionary(data: &Value) -> Result<(), Refusal> {
    fields(data).try_for_each(|(key, value)| {
        let valid_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        require(valid_key, || format!("\"data.{key}\" is not a valid key"))?;
        require(value.is_string(), || format!("\"data.{key}\" must be a string"))
    })
}
