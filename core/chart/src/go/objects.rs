//! `.Name`: a map's key, or a method of one of the few objects that have any.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::functions::Arguments;
use super::time::Time;
use super::value::{ListType, Map, MapType, Value};
use crate::context::RenderContext;
use crate::semver::Version;
use crate::{glob, yaml};

pub fn field(receiver: &Value, name: &str, values: &[Value], context: &RenderContext) -> Result<Value, String> {
    if let Some(signature) = signature(receiver, name) {
        let args = Arguments::check(name, signature, values, context)?;
        return match receiver {
            Value::Map(map) if map.map_type == MapType::Files => files_method(map, name, &args),
            Value::Map(map) if map.map_type == MapType::KubeVersion => Ok(map.index("Version")),
            Value::Map(_) if name == "YAML" => Ok(yaml::write(&receiver.to_json()?, yaml::Style::Plain).into()),
            Value::List(versions, _) => Ok(versions.iter().any(|known| known.as_text() == Some(&args.text(0))).into()),
            Value::Time(time) => Ok(time_method(time, name, &args)),
            Value::Version(version) => version_method(version, name, &args),
            _ => Ok(receiver.clone()),
        };
    }
    match receiver {
        Value::Absent => Ok(Value::Absent),
        Value::Nil => Err("what comes before its last part is not set".to_owned()),
        Value::Map(_) if !values.is_empty() => Err("it is not a method, so it takes no arguments".to_owned()),
        Value::Map(map) if receiver.kind() == "map" || map.get(name).is_some() => Ok(map.index(name)),
        _ => Err(format!("a value of type {} has no such field", receiver.type_name())),
    }
}

fn signature(receiver: &Value, name: &str) -> Option<&'static str> {
    Some(match (receiver, name) {
        (Value::Map(Map { map_type: MapType::Any | MapType::Strings, .. }), _) => return None,
        (Value::Map(Map { map_type: MapType::Files, .. }), "Get" | "GetBytes" | "Glob" | "Lines") => "s",
        (Value::Map(Map { map_type: MapType::Files, .. }), "AsConfig" | "AsSecrets") => "",
        (Value::Map(Map { map_type: MapType::Values, .. }), "AsMap" | "YAML") => "",
        (Value::Map(Map { map_type: MapType::KubeVersion, .. }), "GitVersion" | "String") => "",
        (Value::List(_, ListType::ApiVersions), "Has") | (Value::Time(_), "Format") => "s",
        (Value::Time(_), "Unix" | "UnixMilli" | "UnixNano" | "UTC") => "",
        (Value::Time(_), "Year" | "Day" | "Hour" | "Minute" | "Second") => "",
        (Value::Version(_), "Major" | "Minor" | "Patch" | "Prerelease" | "Metadata" | "Original" | "String") => "",
        (Value::Version(_), "Compare" | "LessThan" | "GreaterThan" | "Equal") => "a",
        _ => return None,
    })
}

fn files_method(files: &Map, method: &str, args: &Arguments) -> Result<Value, String> {
    let file = || files.index(&args.text(0)).into_bytes();
    let as_yaml = |encode: fn(&[u8]) -> String| {
        let base_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let entries = files.entries().into_iter().map(|(path, file)| (base_name(&path), encode(&file.into_bytes())));
        yaml::write(&entries.collect(), yaml::Style::Plain).trim_end_matches('\n').into()
    };
    Ok(match method {
        "Get" => Value::from_bytes(&file()),
        "GetBytes" => Value::Bytes(file()),
        "Lines" => Value::strings(String::from_utf8_lossy(&file()).split_terminator('\n')),
        "Glob" => {
            let pattern = glob::compile(&args.text(0), glob::Dialect::Files).ok_or("the pattern is malformed")?;
            Value::Map(Map::new(MapType::Files, files.entries().into_iter().filter(|(path, _)| pattern.is_match(path))))
        }
        "AsConfig" => as_yaml(|bytes| String::from_utf8_lossy(bytes).into_owned()),
        _ => as_yaml(|bytes| BASE64_STANDARD.encode(bytes)),
    })
}

fn time_method(time: &Time, method: &str, args: &Arguments) -> Value {
    let part = |layout| Value::Int(time.format(layout).parse().unwrap_or_default());
    match method {
        "Format" => time.format(&args.text(0)).into(),
        "UTC" => Value::Time(time.in_utc()),
        "Unix" => Value::Int64(time.instant.as_second()),
        "UnixMilli" => Value::Int64(time.instant.as_millisecond()),
        "UnixNano" => Value::Int64(time.instant.as_nanosecond() as i64),
        "Year" => part("2006"),
        "Day" => part("2"),
        "Hour" => part("15"),
        "Minute" => part("4"),
        _ => part("5"),
    }
}

fn version_method(version: &Version, method: &str, args: &Arguments) -> Result<Value, String> {
    let order = || match args.value(0) {
        Value::Version(other) => Ok(version.compare(other)),
        _ => Err("expected a version".to_owned()),
    };
    let number = |index: usize| Value::Int64(version.numbers[index] as i64);
    Ok(match method {
        "Major" => number(0),
        "Minor" => number(1),
        "Patch" => number(2),
        "Prerelease" => version.prerelease.as_str().into(),
        "Metadata" => version.metadata.as_str().into(),
        "Original" => version.original.as_str().into(),
        "Compare" => Value::Int(order()? as i64),
        "LessThan" => order()?.is_lt().into(),
        "GreaterThan" => order()?.is_gt().into(),
        "Equal" => order()?.is_eq().into(),
        _ => version.to_string().into(),
    })
}
