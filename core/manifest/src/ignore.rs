//! `aileron.cpln.io/ignore-fields`: fields that something else sets, such as an image from CI.

use aileron_model::Object;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::{Field, Shape};
use serde_json::Value;

use crate::tags::DirectiveError;

/// Refuses a path that names nothing, since the field that was meant would be overwritten.
pub(crate) fn check(paths: &[FieldPath], schema: &Field, fields: &Object) -> Result<(), DirectiveError> {
    if paths.is_empty() {
        return Ok(());
    }
    let manifest = Value::from(fields.clone());
    let unknown = paths.iter().find(|path| !can_exist(&path.0, schema, &[&manifest]));
    unknown.map_or(Ok(()), |path| Err(DirectiveError::UnknownField(path.clone())))
}

/// `written` holds the manifest's values at this point of the path.
fn can_exist(steps: &[Step], field: &Field, written: &[&Value]) -> bool {
    let Some((step, rest)) = steps.split_first() else { return true };
    let children = written.iter().flat_map(|value| matching(value, field, &by_key(step, value, field)));
    let children: Vec<&Value> = children.map(|(_, child)| child).collect();
    match (&field.shape, step.name()) {
        // A list item that is not in the manifest can be left as a whole, but has no fields to leave.
        (Shape::List(_), Some(_)) if children.is_empty() && !rest.is_empty() => false,
        (Shape::List(item) | Shape::Map(item), _) => can_exist(rest, item, &children),
        (Shape::Object(_), Some(name)) => match field.known(name) {
            Some(child) => can_exist(rest, child, &children),
            None => !children.is_empty(),
        },
        (Shape::Object(fields), None) => fields.iter().any(|child| can_exist(rest, child, &children)),
        (Shape::Any | Shape::Variants { .. }, _) => true,
        _ => false,
    }
}

/// The keys and indices that lead to each map key in or around which `path` may bring in live values. The empty route
/// stands for the whole resource.
pub fn routes(path: &FieldPath, schema: &Field, fields: &Object) -> Vec<Vec<String>> {
    routes_below(&path.0, schema, &fields.clone().into())
}

fn routes_below(steps: &[Step], field: &Field, value: &Value) -> Vec<Vec<String>> {
    let prefixed = |turn: String, child: &Value, field, rest| {
        let mut routes = routes_below(rest, field, child);
        // A change to the whole of an item is one to its list.
        for route in routes.iter_mut().filter(|route| !route.is_empty() || !value.is_array()) {
            route.insert(0, turn.clone());
        }
        routes
    };
    match (value, steps) {
        (Value::Object(entries), [Step::Field(key) | Step::Item(key), rest @ ..]) => {
            prefixed(key.clone(), &value[key], field.child(key, entries), rest)
        }
        (Value::Array(items), [step, rest @ ..]) if !rest.is_empty() => {
            let named = matching(value, field, &by_key(step, value, field));
            let is_named = |item| named.iter().any(|(_, child)| std::ptr::eq(*child, item));
            let chosen = items.iter().enumerate().filter(|(_, item)| is_named(*item));
            chosen.flat_map(|(index, item)| prefixed(index.to_string(), item, field.item(), rest)).collect()
        }
        _ => vec![Vec::new()],
    }
}

/// Gives the named fields of `desired` their live values, or their live absence.
pub fn leave_as_live(paths: &[FieldPath], schema: &Field, desired: &mut Object, live: &Object) {
    if paths.is_empty() {
        return;
    }
    let (mut target, live) = (Value::from(std::mem::take(desired)), Value::from(live.clone()));
    for path in paths {
        copy(&path.0, schema, &mut target, Some(&live));
    }
    if let Value::Object(fields) = target {
        *desired = fields;
    }
}

/// A null in `target` stands for absence.
fn copy(steps: &[Step], field: &Field, target: &mut Value, live: Option<&Value>) {
    let Some((step, rest)) = steps.split_first() else {
        *target = live.cloned().unwrap_or_default();
        return;
    };
    let step = &by_key(step, target, field);
    let live_children = live.map(|live| matching(live, field, step)).unwrap_or_default();
    let mut names: Vec<String> = matching(target, field, step).into_iter().map(|(name, _)| name).collect();
    let only_live: Vec<_> = live_children.iter().filter(|(name, _)| !names.contains(name)).collect();
    names.extend(only_live.into_iter().map(|(name, _)| name.clone()));

    let is_list = target.is_array() || target.is_null() && live.is_some_and(Value::is_array);
    let mut children: Vec<(String, Value)> =
        matching(target, field, &Step::Every).into_iter().map(|(name, value)| (name, value.clone())).collect();
    for name in &names {
        let live_child = live_children.iter().find(|(live_name, _)| live_name == name).map(|(_, value)| *value);
        let index = children.iter().position(|(child, _)| child == name);
        // An item that the manifest adds has no live fields yet, and one that it drops needs none.
        if is_list && !rest.is_empty() && (index.is_none() || live_child.is_none()) {
            continue;
        }
        let index = index.unwrap_or_else(|| {
            children.push((name.clone(), Value::Null));
            children.len() - 1
        });
        let child_field = if is_list { field.item() } else { field.known(name).unwrap_or(Field::any()) };
        copy(rest, child_field, &mut children[index].1, live_child);
    }
    children.retain(|(_, value)| !value.is_null());
    if !names.is_empty() && (!children.is_empty() || !target.is_null()) {
        *target =
            if is_list { children.into_iter().map(|(_, item)| item).collect() } else { children.into_iter().collect() };
    }
}

/// `containers[0]` means the manifest's first container, wherever that one stands in the live list.
fn by_key(step: &Step, written: &Value, field: &Field) -> Step {
    let indexed = step.name().and_then(|name| name.parse::<usize>().ok()).and_then(|index| written.get(index));
    indexed.and_then(|item| field.key_of(item)).map_or_else(|| step.clone(), Step::Item)
}

/// The children of `value` that `step` names, each with its key or, in a list without keys, its index.
fn matching<'a>(value: &'a Value, field: &Field, step: &Step) -> Vec<(String, &'a Value)> {
    let is_wanted = |name: &str| step.name().is_none_or(|wanted| wanted == name);
    match value {
        Value::Object(entries) => {
            entries.iter().filter(|(key, _)| is_wanted(key)).map(|(key, child)| (key.clone(), child)).collect()
        }
        Value::Array(items) => {
            let named = items.iter().enumerate().map(|(at, item)| (field.key_of(item).unwrap_or(at.to_string()), item));
            named.filter(|(name, _)| is_wanted(name)).collect()
        }
        _ => Vec::new(),
    }
}
