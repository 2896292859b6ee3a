//! Write Aileron plugins in Rust.
//!
//! A plugin is a struct of its parameters that implements [`Transform`], [`Check`] or both.
//!
//! ```
//! use aileron_plugin::prelude::*;
//!
//! /// Tags each resource with its team.
//! #[derive(Deserialize, JsonSchema)]
//! #[serde(deny_unknown_fields)]
//! struct TeamTags {
//!     team: String,
//! }
//!
//! impl Transform for TeamTags {
//!     fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
//!         resource.set_tag("team", &self.team);
//!         Ok(())
//!     }
//! }
//!
//! export!(TeamTags);
//! ```
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[doc(hidden)]
pub mod glue;
mod resource;

pub use resource::Resource;
pub use serde_json::{Map, Value, json};

/// All that most plugins need.
pub mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::Deserialize;

    pub use crate::{Check, Context, Finding, Map, Resource, Result, Transform, Value, export, json, log};
}

/// An error stops the resource from being written, and its text is shown to the user.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Changes resources before they are checked and sent.
pub trait Transform {
    /// The kind, name and GVC must stay. Given its own output, it must change nothing.
    fn transform(&self, resource: &mut Resource, context: &Context) -> Result;
}

/// Judges resources after every transform.
pub trait Check {
    /// What is wrong with the resource.
    fn check(&self, resource: &Resource, context: &Context) -> Result<Vec<Finding>>;
}

/// Where a resource goes. What it does not have, or the command was not told, is `None`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Context {
    /// Its org.
    pub org: Option<String>,
    /// Its GVC. For a GVC, its own name.
    pub gvc: Option<String>,
    /// The namespace of its Kubernetes object.
    pub namespace: Option<String>,
}

/// One thing that is wrong with a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    is_error: bool,
    message: String,
    path: String,
}

impl Finding {
    /// Stops the resource from being written.
    pub fn error(message: impl Into<String>) -> Finding {
        Finding { is_error: true, message: message.into(), path: String::new() }
    }

    /// Is shown, and stops nothing.
    pub fn warning(message: impl Into<String>) -> Finding {
        Finding { is_error: false, ..Finding::error(message) }
    }

    /// Points it at a field, such as `spec.containers[main].image`.
    pub fn at(self, path: impl Into<String>) -> Finding {
        Finding { path: path.into(), ..self }
    }
}

/// Adds a line to the plugin's log, with the arguments of `format!`. `--plugin-logs` shows it.
#[macro_export]
macro_rules! log {
    ($($argument:tt)*) => { $crate::glue::log(&::std::format!($($argument)*)) };
}

/// Makes the crate a plugin whose parameters are this type. The name, version and summary come from `Cargo.toml`.
#[macro_export]
macro_rules! export {
    ($plugin:ty) => {
        #[allow(unsafe_code, unused_imports, dead_code)]
        const _: () = {
            use $crate::glue::{Absent as _, Implemented, hooks};

            struct AileronExports;

            impl hooks::Guest for AileronExports {
                fn describe() -> hooks::Description {
                    let package = [env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")];
                    $crate::glue::describe(package, Implemented::<$plugin>::TRANSFORM, Implemented::<$plugin>::CHECK)
                }

                fn transform(request: hooks::Request) -> $crate::glue::Answer<Option<String>> {
                    $crate::glue::transform(request, Implemented::<$plugin>::TRANSFORM)
                }

                fn check(request: hooks::Request) -> $crate::glue::Answer<Vec<hooks::Finding>> {
                    $crate::glue::check(request, Implemented::<$plugin>::CHECK)
                }
            }

            #[cfg(target_arch = "wasm32")]
    $crate::glue::bindings::export_world!(AileronExports with_types_in $crate::glue::bindings);
        };
    };
}
