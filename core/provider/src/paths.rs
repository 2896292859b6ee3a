//! JSON values by a table's dotted paths.

use aileron_model::Object;
use serde_json::Value;

pub(crate) fn get<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(value, |value, key| value.get(key)).filter(|found| !found.is_null())
}

/// Removes the value, and the objects on the way to it if they are then empty.
pub(crate) fn take(value: &mut Value, path: &str) -> Option<Value> {
    let object = value.as_object_mut()?;
    let Some((key, rest)) = path.split_once('.') else {
        return object.shift_remove(path).filter(|taken| !taken.is_null());
    };
    let taken = take(object.get_mut(key)?, rest);
    if object.get(key).is_some_and(is_empty) {
        object.shift_remove(key);
    }
    taken
}

pub(crate) fn is_empty(value: &Value) -> bool {
    value.as_object().is_some_and(Object::is_empty)
}

/// The step `0` is a list's only item.
pub(crate) fn nested(path: &str, value: Value) -> Value {
    path.rsplit('.')
        .fold(value, |inner, key| if key == "0" { vec![inner].into() } else { Value::from_iter([(key, inner)]) })
}

pub(crate) fn put(into: &mut Value, path: &str, value: Value) {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    if key == "0"
        && let Some(item) = into.get_mut(0)
    {
        put(item, rest, value);
    } else if !rest.is_empty()
        && let Some(inner) = into.get_mut(key)
    {
        put(inner, rest, value);
    } else {
        merge(into, nested(path, value));
    }
}

/// Objects merge by key. Lists are joined, but for items with the same `number`, as a domain's ports have.
pub(crate) fn merge(into: &mut Value, new: Value) {
    match (into, new) {
        (Value::Object(into), Value::Object(new)) => {
            for (key, value) in new {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(into), Value::Array(new)) => {
            for item in new {
                match into
                    .iter_mut()
                    .find(|existing| item.get("number").is_some() && existing["number"] == item["number"])
                {
                    Some(existing) => merge(existing, item),
                    None => into.push(item),
                }
            }
        }
        (into @ Value::Null, new) => *into = new,
        _ => {}
    }
}

/// The path of everything in it that says something.
pub(crate) fn leaves(value: &Value, at: &str, found: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                leaves(item, &format!("{at}[{index}]"), found);
            }
        }
        Value::Object(entries) if !entries.is_empty() || at.is_empty() => {
            let dot = if at.is_empty() { "" } else { "." };
            for (key, child) in entries {
                leaves(child, &format!("{at}{dot}{key}"), found);
            }
        }
        _ => found.push(at.to_owned()),
    }
}
