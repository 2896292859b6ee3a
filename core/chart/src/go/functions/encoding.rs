//! To and from YAML, JSON, TOML and base 64. Helm's plain variants swallow errors, and those with `must` do not.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Json;

use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::value::{Map, Value};
use crate::{json, toml, yaml};

pub static ALL: &[Function] = &[
    plain("toYaml mustToYaml", "a", |args| to_yaml(args, yaml::Style::Plain)),
    plain("toYamlPretty", "a", |args| to_yaml(args, yaml::Style::Pretty)),
    plain("toJson mustToJson", "a", |args| ok(json::write(&args.value(0).to_json()?, json::Style::Safe))),
    plain("toRawJson mustToRawJson", "a", |args| ok(json::write(&args.value(0).to_json()?, json::Style::Raw))),
    plain("toPrettyJson mustToPrettyJson", "a", |args| ok(json::write(&args.value(0).to_json()?, json::Style::Pretty))),
    plain("toToml mustToToml", "a", |args| ok(toml::write(&args.value(0).to_json()?)?)),
    plain("fromYaml", "s", |args| Ok(as_map(yaml::read_first(&args.text(0)).map_err(|(_, cause)| cause)))),
    plain("fromYamlArray", "s", |args| Ok(as_list(yaml::read_first(&args.text(0)).map_err(|(_, cause)| cause)))),
    plain("fromJson", "s", |args| Ok(as_map(json::read(&args.text(0))))),
    plain("fromJsonArray", "s", |args| Ok(as_list(json::read(&args.text(0))))),
    plain("mustFromJson", "s", |args| ok(&json::read(&args.text(0))?)),
    plain("fromToml", "s", |args| Ok(as_map(toml::read(&args.text(0))))),
    plain("b64enc", "s", |args| ok(BASE64_STANDARD.encode(args.bytes(0)))),
    plain("b64dec", "s", |args| decoded(BASE64_STANDARD.decode(args.text(0).replace(['\r', '\n'], "")), "base64")),
    plain("b32enc", "s", |args| ok(data_encoding::BASE32.encode(args.bytes(0)))),
    plain("b32dec", "s", |args| decoded(data_encoding::BASE32.decode(args.bytes(0)), "base32")),
];

fn to_yaml(args: &Arguments, style: yaml::Style) -> CallResult {
    let text = yaml::write(&args.value(0).to_json()?, style);
    ok(text.strip_suffix('\n').unwrap_or(&text))
}

/// What cannot be read becomes a map with the key `Error`.
fn as_map(read: Result<Json, String>) -> Value {
    match read {
        Ok(Json::Null) => Value::Map(Map::default()),
        Ok(map @ Json::Object(_)) => Value::from(&map),
        other => Value::map([("Error", other.err().unwrap_or_else(|| "it is not a map".to_owned()).into())]),
    }
}

/// What cannot be read becomes a list of the error.
fn as_list(read: Result<Json, String>) -> Value {
    match read {
        Ok(Json::Null) => Value::list([]),
        Ok(list @ Json::Array(_)) => Value::from(&list),
        other => Value::list([other.err().unwrap_or_else(|| "it is not a list".to_owned()).into()]),
    }
}

fn decoded<E>(bytes: Result<Vec<u8>, E>, encoding: &str) -> CallResult {
    Ok(bytes.map_or_else(|_| format!("illegal {encoding} data").into(), |bytes| Value::from_bytes(&bytes)))
}
