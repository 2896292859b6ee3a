//! What a Terraform plan does not know yet of a resource.

use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::path::{FieldPath, Step};

/// The fields under [`tags::UNKNOWN_FIELDS`].
pub(crate) fn fields(resource: &Object) -> Vec<FieldPath> {
    tags::paths(resource, tags::UNKNOWN_FIELDS)
}

/// Whether the field that `keys` lead to is one of the `unknown`, or is in or around one.
pub(crate) fn covers(unknown: &[FieldPath], keys: &[&str]) -> bool {
    let fits = |(step, key): (&Step, &&str)| step.name().is_none_or(|name| name == *key);
    unknown.iter().any(|path| path.0.iter().zip(keys).all(fits))
}
