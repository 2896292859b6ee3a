//! Namespaces, ProviderConfigs, Releases and Blueprints: watched here, and decided on by the engine.

pub mod logins;
mod precincts;
pub mod steward;

pub use precincts::{Precincts, recheck_objects};
