//! The fields of an object that depend on one another.

use aileron_model::schema::{Condition, Field, Test};
use serde_json::Value;

use crate::cursor::{Cursor, lookup};
use crate::report::Report;
use crate::walk::Visit;

/// Reports each field of the visited object that its other fields rule out.
pub fn check_allowed(visit: &Visit, report: &mut Report, is_ours: fn(&Field) -> bool) {
    let Some(object) = visit.object() else { return };
    let is_one = visit.field.one && is_ours(visit.field);
    let mut first = None;
    for field in visit.field.fields().iter().filter(|field| is_one || !field.only_when.is_empty()) {
        let at = lookup(object, field.name).map(Cursor::new).unwrap_or_default();
        if !at.exists() {
            continue;
        }
        if is_one && let Some(first) = first {
            report.add(at, format!("{} has both `{first}` and `{}`", visit.subject(), field.name), "keep one").on_key();
        } else if is_ours(field)
            && let Some(condition) = field.only_when.iter().find(|condition| evaluate(condition, visit) == Some(false))
        {
            let message = format!("`{}` is allowed only when {condition}", field.name);
            report.add(at, message, format!("remove `{}`, or change what rules it out", field.name)).on_key();
        }
        first.get_or_insert(field.name);
    }
}

/// Whether a condition on a field of the visited object holds.
pub fn holds(condition: &Condition, visit: &Visit) -> bool {
    evaluate(condition, visit) == Some(true)
}

/// `None` if it rests on a value that is none of its field's choices, which is a finding of its own.
fn evaluate(condition: &Condition, visit: &Visit) -> Option<bool> {
    let mut holds = true;
    for test in &condition.0 {
        let mut has_passed = false;
        for path in &test.paths {
            has_passed |= passes(test, path, visit)?;
        }
        holds &= has_passed != test.negated;
    }
    Some(holds)
}

fn passes(test: &Test, path: &str, visit: &Visit) -> Option<bool> {
    let (mut field, mut object, path) = match path.strip_prefix('/') {
        Some(path) => (visit.manifest.id.kind.schema(), Some(visit.manifest.fields), path),
        None => (visit.field, visit.object(), path),
    };
    let mut value = None;
    for key in path.split('.') {
        field = field.known(key).unwrap_or(Field::any());
        value = object.and_then(|object| lookup(object, key)).filter(|value| !value.is_null());
        object = value.and_then(Value::as_object);
    }
    Some(match value.or(field.default.as_ref()) {
        _ if test.values.is_empty() => value.is_some(),
        Some(Value::String(text)) if !field.allowed.is_empty() && !field.allowed.contains(&text.as_str()) => {
            return None;
        }
        Some(Value::String(text)) => test.values.contains(&text.as_str()),
        Some(other) => test.values.contains(&other.to_string().as_str()),
        None => false,
    })
}
