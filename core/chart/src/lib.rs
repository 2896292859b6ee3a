//! Helm charts to text, with no I/O: Go templates as Helm 4 runs them, and Jinja beside them.
//!
//! ```text
//! Package ──chart──▶ Chart ──values──▶ enabled charts, and their values
//!              │                              │
//!           Wanted               templates (go, jinja) ──manifest, stream──▶ Rendered
//! ```
//!
//! What a chart depends on but does not hold is [`Wanted`]: the host fetches it, and asks again.

mod capabilities;
mod chart;
mod context;
mod crds;
mod credentials;
mod error;
mod glob;
mod go;
mod ignore;
mod jinja;
mod json;
mod manifest;
mod metadata;
mod package;
mod pki;
mod render;
pub mod repository;
mod schema;
mod semver;
mod source_map;
mod strconv;
mod stream;
mod summary;
mod table;
mod templates;
mod toml;
mod values;
mod yaml;

pub use context::Pin;
pub use error::ChartError;
pub use go::{Callable, callables};
pub use ignore::kept_paths;
pub use manifest::LeftOut;
pub use package::{Content, File, Package, Wanted};
pub use render::{Job, Outcome, Provenance, Rendered, defaults, release_name, render};
pub use stream::Source;
pub use summary::{Summary, describe};
pub use values::{Assignment, Flag};

/// The most bytes that a chart, or any part of it, may render to.
const MAX_OUTPUT_BYTES: usize = 32 << 20;

fn output_too_large() -> String {
    format!("the output is larger than {} MiB", MAX_OUTPUT_BYTES >> 20)
}
