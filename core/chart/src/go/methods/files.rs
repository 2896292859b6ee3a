//! The methods of `.Files`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Method, method};
use crate::go::functions::{Arguments, CallResult, ok};
use crate::go::string::{Text, lossy};
use crate::go::value::{Map, MapType, Value};
use crate::{glob, yaml};

pub static ALL: &[Method] = &[
    method("Get", "s", |own, args| ok(file(own, args).unwrap_or_default())),
    method("GetBytes", "s", |own, args| Ok(Value::Bytes(file(own, args).unwrap_or_default()))),
    method("Lines", "s", |own, args| match file(own, args) {
        None => Ok(Value::strings([""; 0])),
        Some(text) => Ok(Value::strings(text.strip_suffix(b"\n").unwrap_or(&text).split(|byte| *byte == b'\n'))),
    }),
    method("Glob", "s", |own, args| {
        // A malformed pattern matches all.
        let pattern = glob::compile(&args.text(0), glob::Dialect::Files);
        let is_match =
            |(path, _): &(Text, Value)| pattern.as_ref().is_none_or(|pattern| pattern.is_match(&lossy(path)));
        Ok(Value::Map(Map::new(MapType::Files, entries(own).filter(is_match))))
    }),
    method("AsConfig", "", |own, _| as_yaml(own, Value::Text)),
    method("AsSecrets", "", |own, _| as_yaml(own, |bytes| BASE64_STANDARD.encode(bytes).into())),
];

fn entries(files: &Value) -> impl Iterator<Item = (Text, Value)> {
    if let Value::Map(files) = files { files.entries() } else { Vec::new() }.into_iter()
}

fn file(files: &Value, args: &Arguments) -> Option<Text> {
    let Value::Map(files) = files else { return None };
    files.get(args.bytes(0)).map(Value::into_bytes)
}

fn as_yaml(files: &Value, encode: fn(Text) -> Value) -> CallResult {
    let base_name = |path: Text| Text::from(path.rsplit(|byte| *byte == b'/').next().unwrap_or_default());
    let map = Value::map(entries(files).map(|(path, file)| (base_name(path), encode(file.into_bytes()))));
    let text = yaml::write(&map, yaml::Style::Plain)?;
    ok(text.strip_suffix('\n').unwrap_or(&text))
}
