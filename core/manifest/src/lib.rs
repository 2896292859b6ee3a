//! Manifests: from files to [`resource::Resource`]s and back, and what can be said of a resource by itself.
//!
//! ```text
//! files ──read──▶ documents ──translate──▶ Resource ──render──▶ text
//! ```
//!
//! | To find | Look in |
//! |---|---|
//! | What a resource's tags and annotations ask for | [`tags`], [`modes`], [`ignore`], [`outputs`] |
//! | How two resources differ | [`canonical`], then [`diff`], which gives each [`change`] |
//! | What must be written first, and what is secret | [`order`], [`redact`] |
//! | Who manages a live resource, whether it is up, and its manifest | [`owner`], [`health`], [`tidy`] |
//! | Names that are stored in a cluster or an org | [`crd_kinds`], [`release_names`], [`translate::names`] |
//! | How Aileron's own files are read | [`settings_file`] |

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
