//! Turns the body of a write into the object to store, or refuses it.

mod checks;
mod defaults;
mod links;
mod rules;
mod secret;
mod server_fields;
mod workload;

use serde_json::{Value, json};

pub(crate) use self::links::{lengthen_links, standard_links};
use crate::Options;
use crate::address::Address;
use crate::guess::Alternative;
use crate::json::{at, fields, fill, take};
use crate::kind::Kind;
use crate::refusal::Refusal;

/// Checks and completes `body`. `previous` is the object that it replaces.
pub(crate) fn admit(
    address: &Address,
    mut body: Value,
    previous: Option<&Value>,
    options: &Options,
) -> Result<Value, Refusal> {
    let kind = address.kind;
    for field in server_fields::names(kind) {
        take(&mut body, field);
    }
    checks::check(address, &body, &options.extra_defaults)?;
    if let Some(body) = body.as_object_mut() {
        body.retain(|_, value| !value.is_null());
    }

    let mut object = json!({ "kind": kind.name(), "name": address.name });
    fill(&mut object, "", &body);
    fill(&mut object, "", &json!({ "description": address.name, "tags": {} }));
    if let Some(previous) = previous {
        keep(&mut object, "", previous, kind.traits().kept_fields);
        keep(&mut object, "tags", previous, kind.traits().kept_tags);
    }
    lengthen_links(address, &mut object, options);
    rules::check_fields(address, &mut object)?;
    defaults::apply(kind, &mut object, options);
    for extra in &options.extra_defaults {
        extra.apply(kind, &mut object);
    }
    if kind == Kind::Secret && !options.chose(Alternative::NoSecretTags) {
        secret::add_tag(&mut object);
    }

    if let Some(previous) = previous {
        checks::check_immutable(kind, previous, &object, options)?;
    }
    rules::check_relations(address, &object)?;
    server_fields::add(address, &mut object, previous);
    Ok(object)
}

/// Copies the named fields of a block from the previous object where the new one lacks them.
fn keep(object: &mut Value, block: &str, previous: &Value, names: &[&str]) {
    let kept = fields(at(previous, block)).filter(|(name, _)| names.contains(name));
    fill(object, block, &kept.map(|(name, value)| (name, value.clone())).collect());
}
