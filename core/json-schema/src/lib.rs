//! JSON Schema as Helm checks it: drafts 4 to 2020-12, with Go's regular expressions. Nothing is ever fetched.
//!
//! ```text
//! schema ──keywords──▶ Index ──validate──▶ mistakes
//! ```
//!
//! The libraries for this have their own dialect of patterns, and start by compiling the metaschemas, which adds
//! milliseconds to every run. Here a table of keywords stands for those, and the schema is read where it lies.

mod assertions;
mod compare;
mod formats;
mod index;
mod keywords;
mod uri;
mod validate;

use serde_json::Value;

/// One way in which a value breaks a schema. It names keys, and never quotes a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mistake {
    /// The keys that lead to the value, each after a dot.
    pub field: String,
    /// What is wrong with it.
    pub cause: String,
}

/// Why a schema cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SchemaError {
    #[error("{0}")]
    NotJson(String),
    #[error("{place} must be {wanted}")]
    Malformed { place: String, wanted: &'static str },
    #[error("{place}: {cause}")]
    Pattern { place: String, cause: String },
    #[error("`$schema` is {0:?}, and not a draft from 4 to 2020-12")]
    UnknownDraft(String),
    #[error("two of its parts are named {0:?}")]
    Duplicate(String),
    #[error("it refers to {0:?}, which is not in it")]
    Dangling(String),
    #[error("it refers to {0:?}, and no other file or URL is read")]
    Outside(String),
    #[error("{0:?} leads back to itself")]
    Cycle(String),
    #[error("its parts are nested more than {0} deep")]
    TooDeep(usize),
}

/// Each way in which `value` breaks `schema`.
pub fn check(schema: &Value, value: &Value) -> Result<Vec<Mistake>, SchemaError> {
    validate::mistakes(&index::Index::of(schema)?, value)
}

/// A schema from its JSON.
pub fn read(bytes: &[u8]) -> Result<Value, SchemaError> {
    serde_json::from_slice(bytes).map_err(|error| SchemaError::NotJson(error.to_string()))
}

/// The keys that lead to a value. They are only written out for a message.
#[derive(Clone, Copy)]
enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    fn joined(&self, separator: char) -> String {
        match self {
            Path::Root => String::new(),
            Path::Key(parent, key) => format!("{}{separator}{key}", parent.joined(separator)),
            Path::Item(parent, index) => format!("{}{separator}{index}", parent.joined(separator)),
        }
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
