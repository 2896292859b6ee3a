//! What every written object must satisfy.

use serde_json::Value;

use super::secret;
use crate::address::Address;
use crate::guess::Alternative;
use crate::json::{at, fields};
use crate::kind::Kind;
use crate::refusal::{Refusal, require};
use crate::{ExtraDefault, Options};

const COMMON_FIELDS: [&str; 4] = ["kind", "name", "description", "tags"];

/// `body` must already be without the fields that the server owns.
pub(super) fn check(address: &Address, body: &Value, extra_defaults: &[ExtraDefault]) -> Result<(), Refusal> {
    let Address { kind, name, .. } = address;
    let traits = kind.traits();
    let absent_or = |field: &str, valid: &dyn Fn(&Value) -> bool| body[field].is_null() || valid(&body[field]);

    require(absent_or("kind", &|given| given == traits.name), || format!("\"kind\" must be {}", traits.name))?;
    require(absent_or("name", &|given| given == name), || format!("\"name\" must be {name}, as in the URL"))?;
    require(traits.naming.allows(name), || format!("'{name}' is not a valid {} name", traits.name))?;
    for (field, _) in fields(body) {
        let known = COMMON_FIELDS.contains(&field)
            || traits.fields.contains(&field)
            || extra_defaults.iter().any(|extra| extra.introduces(*kind, field));
        require(known, || format!("\"{field}\" is not allowed"))?;
    }
    for block in ["tags", "spec"] {
        require(absent_or(block, &Value::is_object), || format!("\"{block}\" must be an object"))?;
    }
    for (tag, value) in fields(&body["tags"]) {
        require(!value.is_object() && !value.is_array(), || {
            format!("tag \"{tag}\" must be a string, a number or a boolean")
        })?;
    }
    for path in traits.required {
        require(!at(body, path).is_null(), || format!("\"{path}\" is required"))?;
    }
    match kind {
        Kind::Secret => secret::check(body),
        _ => Ok(()),
    }
}

/// Both objects must have their defaults, so that omitting a field counts as asking for its default.
pub(super) fn check_immutable(kind: Kind, previous: &Value, next: &Value, options: &Options) -> Result<(), Refusal> {
    if (kind == Kind::Secret && options.chose(Alternative::ChangeSecretType))
        || (kind == Kind::Policy && options.chose(Alternative::ChangeTargetKind))
    {
        return Ok(());
    }
    match kind.traits().immutable.iter().find(|(field, _)| at(previous, field) != at(next, field)) {
        Some(&(field, status)) => Err(Refusal::Immutable { field, status }),
        None => Ok(()),
    }
}
