//! A value against a JSON Schema, such as a Plugin's `params`. The charts' component does it, since a schema can take
//! any time and memory.

use std::time::Duration;

use crate::chart::Component;
use crate::sandbox::Limits;

const LIMITS: Limits = Limits { time: Duration::from_secs(5), memory: 128 << 20 };

/// Each way in which `value` breaks the schema, after the field at fault. Both are JSON. The error is the schema's own
/// fault.
pub fn check(schema: &str, value: &str) -> Result<Vec<(String, String)>, String> {
    let component = Component::new(None);
    let checked = component.call_within(LIMITS, |exports, store| exports.call_check_schema(store, schema, value));
    checked.map_err(|stop| format!("checking was stopped: {stop}"))?
}
