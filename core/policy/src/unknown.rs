//! What a Terraform plan does not know yet of a resource.

use aileron_model::Object;
use aileron_model::path::{FieldPath, Step};

use aileron_manifest::tags;

/// The fields under [`tags::UNKNOWN_FIELDS`].
pub(crate) struct Unknown(pub Vec<FieldPath>);

impl Unknown {
    pub fn of(fields: &Object) -> Unknown {
        Unknown(tags::paths(fields, tags::UNKNOWN_FIELDS))
    }

    pub fn has_gvc(&self) -> bool {
        self.covers(&["gvc"])
    }

    pub fn has_tag(&self, key: &str) -> bool {
        self.covers(&["tags", key])
    }

    fn covers(&self, keys: &[&str]) -> bool {
        let fits = |(step, key): (&Step, &&str)| step.name().is_none_or(|name| name == *key);
        self.0.iter().any(|path| path.0.iter().zip(keys).all(fits))
    }
}
