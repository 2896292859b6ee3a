//! TOML, read and laid out as Helm's library does it.

use bstr::ByteVec;
use toml::value::Datetime;

use crate::go::marshal::{EncodeError, check_limits};
use crate::go::string::Text;
use crate::go::time::{Time, Zone};
use crate::go::value::{IntegerType, Value};
use crate::strconv::format_float;

const WITH_OFFSET: &str = "2006-01-02T15:04:05.999999999Z07:00";
/// A date or a time that has no offset is in a zone of one of these names, which says how to write it again.
const LOCAL_LAYOUTS: [(&str, &str); 3] = [
    ("datetime-local", "2006-01-02T15:04:05.999999999"),
    ("date-local", "2006-01-02"),
    ("time-local", "15:04:05.999999999"),
];

type Entries = Vec<(Text, Value)>;

pub fn read(text: &[u8]) -> Result<Value, String> {
    from_toml(toml::Value::Table(toml::from_slice(text).map_err(|error| error.message().to_owned())?))
}

fn from_toml(value: toml::Value) -> Result<Value, String> {
    Ok(match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => Value::Int64(number),
        toml::Value::Float(number) => Value::Float(number),
        toml::Value::Boolean(value) => value.into(),
        toml::Value::Datetime(time) => read_time(time).ok_or("a date is out of range")?.into(),
        toml::Value::Array(items) => Value::list(items.into_iter().map(from_toml).collect::<Result<Vec<_>, _>>()?),
        toml::Value::Table(entries) => {
            let entries = entries.into_iter().map(|(key, value)| Ok((key, from_toml(value)?)));
            Value::map(entries.collect::<Result<Vec<_>, String>>()?)
        }
    })
}

fn read_time(mut time: Datetime) -> Option<Time> {
    if let Some(clock) = &mut time.time {
        clock.second.get_or_insert(0);
    }
    let text = time.to_string();
    let parse = |layout: &str| Time::parse(layout.as_bytes(), text.as_bytes());
    let as_local = |(name, layout): (&str, &str)| Some(parse(layout)?.in_zone(Zone::Fixed(name.to_owned(), 0)));
    parse(WITH_OFFSET).or_else(|| LOCAL_LAYOUTS.into_iter().find_map(as_local))
}

pub fn write(value: &Value) -> Result<Vec<u8>, EncodeError> {
    let mut out = Vec::new();
    match entries(value) {
        Some(entries) => table(&mut out, entries, &[])?,
        None if is_table(value) => {
            return Err(EncodeError::Unsupported("toml: top-level values must be Go maps or structs"));
        }
        None => inline(&mut out, value, 0)?,
    }
    Ok(out)
}

/// Tables come last, since what follows one belongs to it.
fn entries(value: &Value) -> Option<Entries> {
    let mut entries = match value {
        Value::Map(map) => map.entries(),
        Value::Struct(value) => {
            let shown = value.fields.iter().filter(|field| field.is_public());
            shown.map(|field| (field.name.into(), field.value.clone())).collect()
        }
        Value::Zone(_) => Vec::new(),
        _ => return None,
    };
    entries.sort_by_key(|(_, value)| is_table(value));
    Some(entries)
}

fn is_nil(value: &Value) -> bool {
    match value {
        Value::List(_, list_type) => list_type.is_nil(),
        Value::Map(map) => map.is_nil,
        _ => value.is_nil(),
    }
}

/// Or a list of them.
fn is_table(value: &Value) -> bool {
    let is_one = |value: &Value| matches!(value, Value::Map(_) | Value::Struct(_) | Value::Zone(_)) && !is_nil(value);
    is_one(value) || matches!(value, Value::List(items, _) if !items.is_empty() && items.iter().all(is_one))
}

fn table(out: &mut Vec<u8>, own: Entries, path: &[Vec<u8>]) -> Result<(), EncodeError> {
    check_limits(out.len(), path.len())?;
    let indent = "  ".repeat(path.len());
    for (name, value) in own.iter().filter(|(_, value)| !is_nil(value)) {
        if !is_table(value) {
            out.push_str([indent.as_bytes(), &key(name), b" = "].concat());
            inline(out, value, path.len())?;
            out.push(b'\n');
            continue;
        }
        let (path, list) = ([path, &[key(name)]].concat(), value.as_items());
        let (opening, closing) = if list.is_some() { ("[[", "]]\n") } else { ("[", "]\n") };
        for inner in list.as_deref().unwrap_or(std::slice::from_ref(value)).iter().filter_map(entries) {
            if !out.is_empty() && (list.is_some() || path.len() == 1) {
                out.push(b'\n');
            }
            out.push_str([indent.as_bytes(), opening.as_bytes(), &path.join(&b'.'), closing.as_bytes()].concat());
            table(out, inner, &path)?;
        }
    }
    Ok(())
}

fn key(name: &[u8]) -> Vec<u8> {
    let is_bare = !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte));
    if is_bare { name.to_vec() } else { quoted(name) }
}

fn quoted(text: &[u8]) -> Vec<u8> {
    let mut out = vec![b'"'];
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            8..=10 | 12 | 13 => out.extend([b'\\', b"btn fr"[usize::from(byte - 8)]]),
            _ if byte.is_ascii_control() => out.push_str(format!("\\u{byte:04x}")),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
    out
}

fn inline(out: &mut Vec<u8>, value: &Value, depth: usize) -> Result<(), EncodeError> {
    check_limits(out.len(), depth)?;
    if let Some(items) = value.as_items() {
        out.push(b'[');
        for (index, item) in items.iter().enumerate() {
            if is_nil(item) {
                return Err(EncodeError::Unsupported("toml: cannot encode array with nil element"));
            }
            out.push_str(if index > 0 { ", " } else { "" });
            inline(out, item, depth + 1)?;
        }
        out.push(b']');
    } else if let Some(entries) = entries(value) {
        out.push(b'{');
        for (index, (name, value)) in entries.iter().enumerate().filter(|(_, (_, value))| !is_nil(value)) {
            out.push_str([&key(name)[..], b" = "].concat());
            inline(out, value, depth + 1)?;
            out.push_str(if index + 1 < entries.len() { ", " } else { "" });
        }
        out.push(b'}');
    } else {
        out.push_str(scalar(value)?);
    }
    Ok(())
}

fn scalar(value: &Value) -> Result<Vec<u8>, EncodeError> {
    Ok(match value {
        Value::Text(text) => quoted(text),
        Value::Version(..) | Value::Integer(_, IntegerType::Duration) => quoted(&value.printed()),
        Value::Float(number) if !number.is_finite() => number.to_string().to_lowercase().into(),
        Value::Float(number) => {
            let text = format_float(*number, None);
            if text.contains(['.', 'e']) { text } else { text + ".0" }.into()
        }
        Value::Time(time) => {
            let local = LOCAL_LAYOUTS.into_iter().find(|(name, _)| *name == time.zone.name());
            time.format(local.map_or(WITH_OFFSET, |(_, layout)| layout).as_bytes())
        }
        Value::Bool(value) => value.to_string().into(),
        _ if let Some(number) = value.as_integer() => number.to_string().into(),
        Value::Complex(..) => return Err(EncodeError::Unsupported("unsupported type: complex128")),
        _ => return Err(EncodeError::Limit("the value is not set".to_owned())),
    })
}
