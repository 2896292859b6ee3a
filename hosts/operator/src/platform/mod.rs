//! Namespaces, ProviderConfigs, Releases and Blueprints: watched here, and decided on by the engine.

pub mod logins;
mod namespaces;
pub mod own_kinds;

pub use namespaces::{Namespaces, recheck_objects};
