//! To and from YAML, JSON, TOML and base 64. Helm's plain variants swallow errors, and those with `must` do not.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Data;

use super::{Arguments, Function, Returned, ok, plain};
use crate::go::value::{Map, Value};
use crate::{json, toml, yaml};

pub static ALL: &[Function] = &[
    plain("toYaml mustToYaml", "a", |it| to_yaml(it, yaml::Style::Plain)),
    plain("toYamlPretty", "a", |it| to_yaml(it, yaml::Style::Pretty)),
    plain("toJson mustToJson", "a", |it| ok(json::write(&it.value(0).to_data()?, json::Style::Safe))),
    plain("toRawJson mustToRawJson", "a", |it| ok(json::write(&it.value(0).to_data()?, json::Style::Raw))),
    plain("toPrettyJson mustToPrettyJson", "a", |it| ok(json::write(&it.value(0).to_data()?, json::Style::Pretty))),
    plain("toToml mustToToml", "a", |it| ok(toml::write(&it.value(0).to_data()?)?)),
    plain("fromYaml", "s", |it| Ok(as_map(from_yaml(it)))),
    plain("fromYamlArray", "s", |it| Ok(as_list(from_yaml(it)))),
    plain("fromJson", "s", |it| Ok(as_map(json::read(&it.text(0))))),
    plain("fromJsonArray", "s", |it| Ok(as_list(json::read(&it.text(0))))),
    plain("mustFromJson", "s", |it| ok(&json::read(&it.text(0))?)),
    plain("fromToml", "s", |it| Ok(as_map(toml::read(&it.text(0))))),
    plain("b64enc", "s", |it| ok(BASE64_STANDARD.encode(it.bytes(0)))),
    plain("b64dec", "s", |it| Ok(decoded(BASE64_STANDARD.decode(it.text(0).replace(['\r', '\n'], "")).ok(), "base64"))),
    plain("b32enc", "s", |it| ok(data_encoding::BASE32.encode(it.bytes(0)))),
    plain("b32dec", "s", |it| Ok(decoded(data_encoding::BASE32.decode(it.bytes(0)).ok(), "base32"))),
];

fn to_yaml(it: &Arguments, style: yaml::Style) -> Returned {
    let text = yaml::write(&it.value(0).to_data()?, style);
    ok(text.strip_suffix('\n').unwrap_or(&text))
}

fn from_yaml(it: &Arguments) -> Result<Data, String> {
    Ok(yaml::read(&it.text(0)).map_err(|error| error.cause)?.into_iter().next().unwrap_or_default())
}

/// What cannot be read becomes a map with the key `Error`.
fn as_map(read: Result<Data, String>) -> Value {
    match read {
        Ok(Data::Null) => Value::Map(Map::default()),
        Ok(map @ Data::Object(_)) => Value::from(&map),
        other => Value::map([("Error", other.err().unwrap_or_else(|| "it is not a map".to_owned()).into())]),
    }
}

/// What cannot be read becomes a list of the error.
fn as_list(read: Result<Data, String>) -> Value {
    match read {
        Ok(Data::Null) => Value::list([]),
        Ok(list @ Data::Array(_)) => Value::from(&list),
        other => Value::list([other.err().unwrap_or_else(|| "it is not a list".to_owned()).into()]),
    }
}

fn decoded(bytes: Option<Vec<u8>>, encoding: &str) -> Value {
    bytes.map_or_else(|| format!("illegal {encoding} data").into(), |bytes| Value::of_bytes(&bytes))
}
