//! What is sent for a resource: its manifest, plus what must survive from the live resource.

use aileron_manifest::resource::{identity, object_at};
use aileron_manifest::{ignore, owner, tags};
use aileron_model::Object;
use aileron_model::schema::{Field, Shape};
use serde_json::Value;

use super::{Failure, Task};
use crate::generated;

/// The body that creates the resource or, given the live one, replaces it.
pub(super) fn request_body(task: &Task, live: Option<&Object>) -> Result<Object, Failure> {
    let resource = &task.resource;
    let schema = resource.id.kind.schema();
    let mut body = identity(&resource.id);
    body.extend(resource.fields.clone());
    let mut carried = Object::new();
    if let Some(live) = live {
        if !task.regenerates {
            generated::marks::keep_marked(&resource.id, &mut body, live)?;
            generated::confirm(&task.observed, &resource.id, &body, live)?;
        }
        ignore::leave_as_live(&tags::ignored_fields(&resource.fields)?, schema, &mut body, live);
        for path in resource.id.kind.sticky {
            carry_unless_named(path, &mut body, live);
        }
        // A PUT replaces, so a secret's manifest without data must not blank the live data.
        if resource.id.kind.has_secret_data && body.get("data").is_none_or(Value::is_null) {
            body.extend(live.get("data").map(|data| ("data".to_owned(), data.clone())));
            body.entry("type").or_insert(live.get("type").cloned().unwrap_or_default());
        }
        let is_taken_over = task.take_over && task.owner.is_some();
        let is_inherited =
            task.other_owner(live).is_some() || task.adopts(live) || tags::get(live, tags::INHERITED_KEEP).is_some();
        let lifts_keep = task.lifts_keep && !is_inherited;
        let survives = |key: &str| {
            if owner::MARKS.contains(&key) {
                !is_taken_over
            } else {
                tags::is_bookkeeping(key) || !lifts_keep && tags::RESOURCE_POLICIES.contains(&key)
            }
        };
        carried
            .extend(tags::of(live).filter(|(key, _)| survives(key)).map(|(key, value)| (key.clone(), value.clone())));
        // An owner with no history would otherwise take it for its own the next time.
        let is_only_live = tags::is_kept(live) == Ok(true) && tags::is_kept(&resource.fields) == Ok(false);
        if !is_only_live {
            carried.shift_remove(tags::INHERITED_KEEP);
        } else if is_inherited && task.lifts_keep && task.owner.is_some() {
            carried.insert(tags::INHERITED_KEEP.to_owned(), "true".into());
        }
    } else if resource.id.kind.returned_once.is_some() {
        carried.insert(tags::UNSAVED.to_owned(), "true".into());
    }
    carried.extend(task.owner.iter().flat_map(owner::Owner::marks));

    if let Some(own) = object_at(&mut body, "tags") {
        // Directives are for Aileron alone, and an owner tag in a dumped manifest is no claim.
        own.retain(|key, value| !key.starts_with(tags::PREFIX) && !value.is_null());
        // Not even ignoring every tag cancels `keep`.
        let policies = tags::of(&resource.fields).filter(|(key, _)| tags::RESOURCE_POLICIES.contains(&key.as_str()));
        own.extend(policies.filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), value.clone())));
        for (key, value) in carried {
            // A dumped manifest holds the last forced redeploy, and must not undo a later one with yet another.
            if key == tags::DEPLOY_TIMESTAMP && own.get(&key).is_some_and(|written| written.as_str() < value.as_str()) {
                own.shift_remove(&key);
            }
            own.entry(key).or_insert(value);
        }
    }
    drop_unsendable(&mut body, schema);
    Ok(body)
}

/// A null names a field, and so removes it.
fn carry_unless_named(path: &[&str], body: &mut Object, live: &Object) {
    match path {
        [last] => {
            for (key, value) in live.iter().filter(|(key, _)| *last == "*" || key == last) {
                body.entry(key).or_insert_with(|| value.clone());
            }
        }
        [key, rest @ ..] => {
            let Some(live) = live.get(*key).and_then(Value::as_object) else { return };
            let mut inner = body.get(*key).and_then(Value::as_object).cloned().unwrap_or_default();
            carry_unless_named(rest, &mut inner, live);
            if !inner.is_empty() {
                body.insert((*key).to_owned(), inner.into());
            }
        }
        [] => {}
    }
}

/// Removes the known fields that are the server's, or are null: YAML's way of leaving a field empty.
fn drop_unsendable(object: &mut Object, schema: &Field) {
    if matches!(schema.shape, Shape::Object(_)) {
        object.retain(|key, value| schema.known(key).is_none_or(|field| !field.server && !value.is_null()));
    }
    for (key, value) in object {
        match (value, schema.known(key)) {
            (Value::Object(inner), Some(field)) => drop_unsendable(inner, field),
            (Value::Array(items), Some(field)) => {
                for item in items.iter_mut().filter_map(Value::as_object_mut) {
                    drop_unsendable(item, field.item());
                }
            }
            _ => {}
        }
    }
}
