//! Namespaces, ProviderConfigs, Releases and Blueprints: watched here, and decided on by the engine.

mod cached;
pub mod logins;
mod namespaces;
pub mod own_kinds;
mod own_objects;
mod renderer;
mod turns;

pub use namespaces::{Namespaces, recheck_objects};
pub use own_objects::OwnObjects;
