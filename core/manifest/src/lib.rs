//! Manifests: from files to [`resource::Resource`]s and back, and what can be said of a resource by itself.
//!
//! ```text
//! files ──read──▶ documents ──translate──▶ Resource ──render──▶ text
//!                                             ├── tags, modes, owner: what its directives say
//!                                             ├── canonical, diff: how it differs from another
//!                                             ├── order: what it needs first
//!                                             └── redact: what in it is secret
//! ```

pub mod canonical;
pub mod change;
pub mod crd_kinds;
pub mod diff;
pub mod digest;
pub mod health;
pub mod ignore;
pub mod json;
pub mod modes;
pub mod order;
pub mod outputs;
pub mod owner;
pub mod read;
pub mod redact;
pub mod release_names;
pub mod render;
pub mod resource;
pub mod route;
pub mod settings_file;
pub mod tags;
pub mod tidy;
pub mod translate;
pub mod wording;
