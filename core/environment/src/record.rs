//! What a revision records of its environment.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::pins::Pin;

const VERSION: u32 = 1;

/// A stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Record {
    pub project: String,
    pub name: String,
    pub gvc: String,
    pub expires_ms: Option<u64>,
    /// The variables that no file gave.
    pub vars: BTreeMap<String, String>,
    pub pins: Vec<Pin>,
    /// The links of what it refers to and never changes.
    pub shared: Vec<String>,
}

/// Passing over such a record could undo a promotion.
#[derive(Debug, thiserror::Error)]
#[error("the environment was deployed by a later version of Aileron; upgrade this one")]
pub struct Unreadable;

impl Record {
    /// From what a revision holds.
    pub fn read(stored: &Value) -> Result<Record, Unreadable> {
        Record::deserialize(stored).ok().filter(|_| stored["version"] == VERSION).ok_or(Unreadable)
    }

    /// For a revision to hold.
    pub fn stored(&self) -> Value {
        let mut stored = serde_json::json!(self);
        stored["version"] = VERSION.into();
        stored
    }

    /// In milliseconds since 1970, given when its last revision was made.
    pub fn expiry(&self, updated: &str) -> Option<u64> {
        let updated = humantime::parse_rfc3339_weak(updated).ok()?.duration_since(UNIX_EPOCH).ok()?;
        u64::try_from(updated.checked_add(Duration::from_millis(self.expires_ms?))?.as_millis()).ok()
    }
}
