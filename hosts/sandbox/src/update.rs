//! What a PUT does with the fields that it omits. Only for identities is the real API's answer known.

use serde_json::Value;

use crate::json::{fields, set};
use crate::kind::Kind;
use crate::{Error, Options};

const EVERY_KIND: &str = "*";

/// Refuses a kind that does not exist, or that is to be both merged and replaced.
pub(crate) fn check(options: &Options) -> Result<(), Error> {
    for name in options.merge.iter().chain(&options.replace) {
        if name != EVERY_KIND && Kind::named(name).is_none() {
            return Err(Error::UnknownKind(name.clone()));
        }
        if options.merge.contains(name) && options.replace.contains(name) {
            return Err(Error::MergedAndReplaced(name.clone()));
        }
    }
    Ok(())
}

/// Whether a PUT of this kind keeps what it omits.
pub(crate) fn merges(options: &Options, kind: Kind) -> bool {
    for name in [kind.name(), EVERY_KIND] {
        if options.merge.iter().any(|given| given == name) {
            return true;
        }
        if options.replace.iter().any(|given| given == name) {
            return false;
        }
    }
    kind == Kind::Identity
}

/// Gives `body` the fields of `stored` that it omits, at any depth outside lists. A null counts as omitted, which is
/// the worst case for a client that wants a field gone.
pub(crate) fn merge(body: &mut Value, stored: &Value) {
    for (field, value) in fields(stored) {
        match body.get_mut(field) {
            Some(given) if !given.is_null() => merge(given, value),
            _ => set(body, field, value.clone()),
        }
    }
}
