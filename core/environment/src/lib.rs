//! A project's environments: what `aileron.yaml` says of them, and what they make of its files.
//!
//! ```text
//! file ──▶ Tree ──variables──▶ Tree ──overlay──▶ Tree ──pins──▶ Tree ──writer──▶ text, and where each line came from
//! ```
//!
//! The text is then read and linted like any file. Nothing here reads a file or a variable of the process.

pub mod definition;
pub mod overlay;
pub mod pins;
mod placeholder;
pub mod record;
pub mod tree;
pub mod variables;
pub mod writer;
