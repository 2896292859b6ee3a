//! What the operator's jobs are given.

use aileron_controller::configure_namespace;
use aileron_protocol::operator::{ObservedState, OperatorConfig, ValidationConfig};
use serde_json::{Value, json};

pub fn config() -> OperatorConfig {
    let [management, drift, namespace] = ["full", "correct", "aileron"].map(str::to_owned);
    OperatorConfig { management, drift, namespace, interval_ms: 1000, ..OperatorConfig::default() }
}

/// With no policies and lint's own levels.
pub fn validation_in(namespace: &Value) -> ValidationConfig {
    let namespace = configure_namespace(&config(), Some(&namespace.to_string()), &[]).unwrap().document;
    ValidationConfig { rules: Vec::new(), namespace, policies: Default::default() }
}

/// In a namespace with no annotations.
pub fn validation() -> ValidationConfig {
    validation_in(&json!({"metadata": {"name": "n"}}))
}

pub fn observed() -> ObservedState {
    ObservedState { interval_ms: 30_000, adopt: true, has_token: true, ..ObservedState::default() }
}
