//! TOML, laid out as Helm's library does it.

use serde_json::{Map, Value};

use crate::strconv::format_float;

pub fn read(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|error| error.message().to_owned())
}

pub fn write(value: &Value) -> Result<String, String> {
    let mut out = String::new();
    table(value.as_object().ok_or("only a map can be written as TOML")?, &[], &mut out)?;
    Ok(out)
}

fn is_table(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(Value::is_object))
}

fn table(entries: &Map<String, Value>, path: &[String], out: &mut String) -> Result<(), String> {
    let indent = "  ".repeat(path.len());
    for (name, value) in entries.iter().filter(|(_, value)| !is_table(value) && !value.is_null()) {
        *out += &format!("{indent}{} = {}\n", key(name), inline(value)?);
    }
    for (name, value) in entries.iter().filter(|(_, value)| is_table(value)) {
        let path = [path, &[key(name)]].concat();
        let (items, title) = match value {
            Value::Array(items) => (&items[..], format!("[[{}]]", path.join("."))),
            one => (std::slice::from_ref(one), format!("[{}]", path.join("."))),
        };
        for entries in items.iter().filter_map(Value::as_object) {
            let has_gap = !out.is_empty() && (value.is_array() || path.len() == 1);
            let gap = if has_gap { "\n" } else { "" };
            *out += &format!("{gap}{indent}{title}\n");
            table(entries, &path, out)?;
        }
    }
    Ok(())
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.to_owned() } else { Value::from(name).to_string() }
}

fn inline(value: &Value) -> Result<String, String> {
    Ok(match value {
        Value::Null => return Err("TOML has no null".to_owned()),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Result<Vec<_>, _>>()?.join(", ")),
        Value::Object(entries) => {
            let entry = |(name, value): (&String, _)| Ok(format!("{} = {}", key(name), inline(value)?));
            format!("{{{}}}", entries.iter().map(entry).collect::<Result<Vec<_>, String>>()?.join(", "))
        }
        Value::Number(number) if number.is_f64() => {
            let text = format_float(number.as_f64().unwrap_or_default(), None);
            if text.contains(['.', 'e']) { text } else { text + ".0" }
        }
        scalar => scalar.to_string(),
    })
}
