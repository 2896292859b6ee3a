//! Finds the fields that some of the provider's attributes become. A copy of each instance has those attributes
//! altered and goes through the same tables, so the fields are those in which the two manifests differ.

use aileron_model::path::{FieldPath, Step};
use serde_json::{Value, json};

use crate::table::Shape;

const ALTERED: &str = "?";

/// Alters the texts and numbers that are marked. `marks` has the shape of `value`, down to a `true` that covers all
/// below it.
pub(super) fn alter_marked(value: &mut Value, marks: &Value) {
    let is_all = marks == true;
    match value {
        Value::String(text) if is_all => text.insert_str(0, ALTERED),
        Value::Number(_) if is_all => *value = ALTERED.into(),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                alter_marked(item, if is_all { marks } else { &marks[index] });
            }
        }
        Value::Object(entries) => {
            for (key, child) in entries {
                alter_marked(child, if is_all { marks } else { &marks[key] });
            }
        }
        _ => {}
    }
}

/// Sets an attribute that is not known yet, or the keys of it that `marks` names.
pub(super) fn alter_unknown(value: &mut Value, shape: Shape, marks: &Value) {
    match (shape, marks) {
        (Shape::Map, Value::Object(keys)) => {
            let mut entries = value.as_object().cloned().unwrap_or_default();
            for (key, _) in keys.iter().filter(|(_, mark)| **mark != false) {
                entries.insert(key.clone(), ALTERED.into());
            }
            *value = entries.into();
        }
        (Shape::Bool, _) => *value = true.into(),
        (Shape::String | Shape::Int | Shape::Float, _) => *value = ALTERED.into(),
        (Shape::Map, _) => *value = json!({ALTERED: ALTERED}),
        (Shape::ObjectMap, _) => *value = json!({ALTERED: {}}),
        // A group differs as a whole only if one side lacks it.
        (Shape::Object, _) => *value = if value.is_null() { json!({}) } else { Value::Null },
        (Shape::Block, _) => *value = if super::items(value).is_empty() { json!([{}]) } else { Value::Null },
        // One item more than there are makes the whole list differ.
        (Shape::Strings | Shape::Ints | Shape::Maps | Shape::Blocks | Shape::Objects, _) => {
            let item = if matches!(shape, Shape::Strings | Shape::Ints) { ALTERED.into() } else { json!({}) };
            *value = vec![item; super::items(value).len() + 1].into();
        }
    }
}

/// The outermost fields that are not alike.
pub(super) fn differences(manifest: &Value, altered: &Value) -> Vec<FieldPath> {
    let mut found = Vec::new();
    compare(manifest, altered, &mut FieldPath::default(), &mut found);
    found
}

fn compare(value: &Value, altered: &Value, at: &mut FieldPath, found: &mut Vec<FieldPath>) {
    match (value, altered) {
        _ if value == altered => {}
        (Value::Object(own), Value::Object(other)) if !other.contains_key(ALTERED) => {
            for key in own.keys().chain(other.keys().filter(|key| !own.contains_key(*key))) {
                at.0.push(Step::Field(key.clone()));
                compare(&value[key], &altered[key], at, found);
                at.0.pop();
            }
        }
        (Value::Array(own), Value::Array(other)) if own.len() == other.len() => {
            for (index, (item, other)) in own.iter().zip(other).enumerate() {
                at.0.push(Step::Item(index.to_string()));
                compare(item, other, at, found);
                at.0.pop();
            }
        }
        _ => found.push(at.clone()),
    }
}
