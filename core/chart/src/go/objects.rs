//! `.Name`: a map's key, or a method of one of the few objects that have any.

use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::functions::{Arguments, accept};
use super::time::Time;
use super::value::{Items, Map, Sort, Value};
use crate::semver::Version;
use crate::world::World;
use crate::{glob, yaml};

pub fn field(of: &Value, name: &str, values: &mut [Value], world: &World) -> Result<Value, String> {
    if let Some(signature) = signature(of, name) {
        let arguments = accept(name, signature, values, world)?;
        return match of {
            Value::Map(map) if map.sort == Sort::Files => files(map, name, &arguments),
            Value::Map(map) if map.sort == Sort::KubeVersion => Ok(map.index("Version")),
            Value::Map(_) if name == "YAML" => Ok(yaml::write(&of.to_data()?, yaml::Style::Plain).into()),
            Value::List(versions, _) => Ok(versions.iter().any(|it| it.as_text() == Some(&arguments.text(0))).into()),
            Value::Time(time) => Ok(of_time(time, name, &arguments)),
            Value::Version(version) => of_version(version, name, &arguments),
            _ => Ok(of.clone()),
        };
    }
    match of {
        Value::Absent => Ok(Value::Absent),
        Value::Nil => Err("what comes before its last part is not set".to_owned()),
        Value::Map(_) if !values.is_empty() => Err("it is not a method, so it takes no arguments".to_owned()),
        Value::Map(map) if of.kind() == "map" || map.get(name).is_some() => Ok(map.index(name)),
        _ => Err(format!("a value of type {} has no such field", of.type_name())),
    }
}

fn signature(of: &Value, name: &str) -> Option<&'static str> {
    Some(match (of, name) {
        (Value::Map(Map { sort: Sort::Any | Sort::Texts, .. }), _) => return None,
        (Value::Map(Map { sort: Sort::Files, .. }), "Get" | "GetBytes" | "Glob" | "Lines") => "s",
        (Value::Map(Map { sort: Sort::Files, .. }), "AsConfig" | "AsSecrets") => "",
        (Value::Map(Map { sort: Sort::Values, .. }), "AsMap" | "YAML") => "",
        (Value::Map(Map { sort: Sort::KubeVersion, .. }), "GitVersion" | "String") => "",
        (Value::List(_, Items::ApiVersions), "Has") | (Value::Time(_), "Format") => "s",
        (Value::Time(_), "Unix" | "UnixMilli" | "UnixNano" | "UTC" | "Year" | "Day" | "Hour" | "Minute" | "Second") => {
            ""
        }
        (Value::Version(_), "Major" | "Minor" | "Patch" | "Prerelease" | "Metadata" | "Original" | "String") => "",
        (Value::Version(_), "Compare" | "LessThan" | "GreaterThan" | "Equal") => "a",
        _ => return None,
    })
}

fn files(files: &Map, method: &str, arguments: &Arguments) -> Result<Value, String> {
    let bytes = |value: Value| if let Value::Bytes(bytes) = value { bytes } else { Rc::default() };
    let named = || bytes(files.index(&arguments.text(0)));
    let as_yaml = |encode: fn(&[u8]) -> String| {
        let entry =
            |(path, it): (Rc<str>, _)| (path.rsplit('/').next().unwrap_or_default().to_owned(), encode(&bytes(it)));
        yaml::write(&files.entries().into_iter().map(entry).collect(), yaml::Style::Plain).trim_end_matches('\n').into()
    };
    Ok(match method {
        "Get" => Value::of_bytes(&named()),
        "GetBytes" => Value::Bytes(named()),
        "Lines" => Value::texts(String::from_utf8_lossy(&named()).split_terminator('\n')),
        "Glob" => {
            let pattern = glob::compile(&arguments.text(0), glob::Dialect::Files).ok_or("the pattern is malformed")?;
            Value::Map(Map::of(Sort::Files, files.entries().into_iter().filter(|(path, _)| pattern.is_match(path))))
        }
        "AsConfig" => as_yaml(|bytes| String::from_utf8_lossy(bytes).into_owned()),
        _ => as_yaml(|bytes| BASE64_STANDARD.encode(bytes)),
    })
}

fn of_time(time: &Time, method: &str, arguments: &Arguments) -> Value {
    let part = |layout| Value::Int(time.format(layout).parse().unwrap_or_default());
    match method {
        "Format" => time.format(&arguments.text(0)).into(),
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

fn of_version(version: &Version, method: &str, arguments: &Arguments) -> Result<Value, String> {
    let order = || match arguments.value(0) {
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
