//! The methods of `.Values`.

use super::{Method, method};
use crate::go::functions::{Arguments, CallResult, ok};
use crate::go::value::{Map, MapType, Value};
use crate::yaml;

pub static ALL: &[Method] = &[
    method("AsMap", "", |own, _| match own {
        Value::Map(map) if own.is_true() => Ok(Value::Map(map.with_type(MapType::Any))),
        _ => Ok(Value::Map(Map::default())),
    }),
    method("YAML", "", |own, _| ok(yaml::write(own, yaml::Style::Plain)?)),
    method("Table", "s", |own, args| match at_path(own, args) {
        Some(Value::Map(map)) if is_table(&map) => Ok(Value::Map(map.with_type(MapType::Values))),
        _ => Err("there is no map at that path".to_owned()),
    }),
    method("PathValue", "s", path_value),
    method("Encode", "a", |_, _| Err("no value in a chart can be written to".to_owned())),
];

fn is_table(map: &Map) -> bool {
    matches!(map.map_type, MapType::Any | MapType::Values)
}

/// What is at the end of keys that dots separate.
fn at_path(values: &Value, args: &Arguments) -> Option<Value> {
    args.bytes(0).split(|byte| *byte == b'.').try_fold(values.clone(), |value, key| match value {
        Value::Map(map) if is_table(&map) => map.get(key),
        _ => None,
    })
}

fn path_value(values: &Value, args: &Arguments) -> CallResult {
    match at_path(values, args).filter(|_| !args.bytes(0).is_empty()) {
        None | Some(Value::Map(Map { map_type: MapType::Any, .. })) => {
            Err("there is no value at that path, or it is a map".to_owned())
        }
        Some(value) => Ok(value),
    }
}
