//! One field that differs.

use aileron_model::path::FieldPath;
use serde_json::Value;

/// One field that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The field.
    pub path: FieldPath,
    /// Its live value.
    pub before: Side,
    /// The value it is to have.
    pub after: Side,
    /// The API refuses to change it.
    pub immutable: bool,
}

/// One side of a change.
#[derive(Clone, Debug, PartialEq)]
pub enum Side {
    /// The field is not set.
    Absent,
    /// It is set to something secret, or differs from the other side only in a secret part.
    Hidden,
    /// It is set to this, in which any secret part is masked.
    Value(Value),
}
