//! To and from YAML, JSON and TOML. Helm's plain variants swallow errors, and those with `must` do not.

use serde_json::{Value as Json, json};

use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::marshal::EncodeError;
use crate::go::value::{Map, MapType, Value};
use crate::{json, toml, yaml};

/// How Helm starts to say that YAML has another shape than it should.
const THROUGH_JSON: &str = "error unmarshaling JSON: while decoding JSON: ";

pub static ALL: &[Function] = &[
    plain("toYaml", "a", |args| or_nothing(to_yaml(args, yaml::Style::Plain))),
    plain("mustToYaml", "a", |args| ok(to_yaml(args, yaml::Style::Plain)?)),
    plain("toYamlPretty", "a", |args| ok(to_yaml(args, yaml::Style::Pretty)?)),
    plain("toJson", "a", |args| or_nothing(args.value(0).marshal(json::Style::Safe))),
    plain("mustToJson", "a", |args| ok(args.value(0).marshal(json::Style::Safe)?)),
    plain("toPrettyJson", "a", |args| or_nothing(args.value(0).marshal(json::Style::Pretty))),
    plain("mustToPrettyJson", "a", |args| ok(args.value(0).marshal(json::Style::Pretty)?)),
    plain("toRawJson mustToRawJson", "a", |args| ok(args.value(0).marshal(json::Style::Raw)?)),
    plain("toToml", "a", |args| match toml::write(args.value(0)) {
        Err(EncodeError::Unsupported(cause)) => ok(cause),
        written => ok(written?),
    }),
    plain("mustToToml", "a", |args| ok(toml::write(args.value(0))?)),
    plain("fromYaml", "s", |args| Ok(as_map(from_yaml(args, json!({})), THROUGH_JSON))),
    plain("fromYamlArray", "s", |args| Ok(as_list(from_yaml(args, json!([])), THROUGH_JSON))),
    plain("fromJson", "s", |args| Ok(as_map(json::read(&args.text(0)), ""))),
    plain("fromJsonArray", "s", |args| Ok(as_list(json::read(&args.text(0)), ""))),
    plain("mustFromJson", "s", |args| ok(&json::read(&args.text(0))?)),
    plain("fromToml", "s", |args| Ok(toml::read(args.bytes(0)).unwrap_or_else(error_map))),
];

fn or_nothing(written: Result<String, EncodeError>) -> CallResult {
    if let Err(EncodeError::Unsupported(_)) = written { ok("") } else { ok(written?) }
}

fn to_yaml(args: &Arguments, style: yaml::Style) -> Result<String, EncodeError> {
    let mut text = yaml::write(args.value(0), style)?;
    text.truncate(text.strip_suffix('\n').unwrap_or(&text).len());
    Ok(text)
}

/// Unlike JSON's null, YAML's gives what is `empty`, and not nil.
fn from_yaml(args: &Arguments, empty: Json) -> Result<Json, String> {
    let text = str::from_utf8(args.bytes(0)).map_err(|_| "invalid YAML: it is not UTF-8")?;
    let value = yaml::read_first(text).map_err(|(_, cause)| cause)?;
    Ok(if value.is_null() { empty } else { value })
}

fn error_map(cause: String) -> Value {
    Value::map([("Error", cause.into())])
}

/// What cannot be read becomes a map with the key `Error`.
fn as_map(read: Result<Json, String>, prefix: &str) -> Value {
    match read {
        Ok(Json::Null) => Value::Map(Map::nil(MapType::Any)),
        Ok(map @ Json::Object(_)) => Value::from(&map),
        Ok(other) => error_map(wrong_shape(prefix, &other, "map[string]interface {}")),
        Err(cause) => error_map(cause),
    }
}

/// What cannot be read becomes a list of the error.
fn as_list(read: Result<Json, String>, prefix: &str) -> Value {
    match read {
        Ok(Json::Null) => Value::nil_list(),
        Ok(list @ Json::Array(_)) => Value::from(&list),
        Ok(other) => Value::list([wrong_shape(prefix, &other, "[]interface {}").into()]),
        Err(cause) => Value::list([cause.into()]),
    }
}

/// In Helm's words, since a chart that merges a value of the wrong shape prints them.
fn wrong_shape(prefix: &str, found: &Json, wanted: &str) -> String {
    let found = match found {
        Json::Null => "null",
        Json::Bool(_) => "bool",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    };
    format!("{prefix}json: cannot unmarshal {found} into Go value of type {wanted}")
}
