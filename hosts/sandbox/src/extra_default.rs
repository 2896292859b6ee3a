//! Defaults given as options, which stand for those that a later version of the API will add.

use std::str::FromStr;

use serde_json::{Value, json};

use crate::json::fill;
use crate::kind::Kind;

/// A default written `KIND:PATH=JSON`. The kind may be `*`, and `*` in the path is every item of a list.
///
/// Like the API's own defaults, it fills in only inside a block that is present.
#[derive(Clone, Debug)]
pub struct ExtraDefault {
    kind: Option<Kind>,
    block: String,
    field: String,
    value: Value,
}

/// Why a text is not an [`ExtraDefault`].
#[derive(Debug, thiserror::Error)]
pub enum ExtraDefaultError {
    /// The colon or the equals sign is missing.
    #[error("expected KIND:PATH=JSON, such as workload:spec.newField=true")]
    Syntax,
    /// The API has no such kind.
    #[error("unknown kind '{0}'")]
    UnknownKind(String),
    /// The path has an empty step or ends in `*`.
    #[error("'{0}' is not a dotted path that ends in a field name")]
    Path(String),
    /// The value does not parse.
    #[error("the value is not JSON (a string needs double quotes): {0}")]
    Value(serde_json::Error),
}

impl FromStr for ExtraDefault {
    type Err = ExtraDefaultError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (target, value) = text.split_once('=').ok_or(ExtraDefaultError::Syntax)?;
        let (kind, path) = target.split_once(':').ok_or(ExtraDefaultError::Syntax)?;
        let kind = match kind {
            "*" => None,
            name => Some(Kind::named(name).ok_or_else(|| ExtraDefaultError::UnknownKind(name.to_owned()))?),
        };
        let (block, field) = path.rsplit_once('.').unwrap_or(("", path));
        if field == "*" || path.split('.').any(str::is_empty) {
            return Err(ExtraDefaultError::Path(path.to_owned()));
        }
        let value = serde_json::from_str(value).map_err(ExtraDefaultError::Value)?;
        Ok(Self { kind, block: block.to_owned(), field: field.to_owned(), value })
    }
}

impl ExtraDefault {
    pub(crate) fn apply(&self, kind: Kind, object: &mut Value) {
        if self.covers(kind) {
            fill(object, &self.block, &json!({ &self.field: self.value }));
        }
    }

    /// Whether this adds `field` at the top level, where the server must then accept it back.
    pub(crate) fn introduces(&self, kind: Kind, field: &str) -> bool {
        self.covers(kind) && self.block.is_empty() && self.field == field
    }

    fn covers(&self, kind: Kind) -> bool {
        self.kind.is_none_or(|own| own == kind)
    }
}
