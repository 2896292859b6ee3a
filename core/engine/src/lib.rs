//! Aileron's decisions. Nothing here does I/O or reads a clock, so every host gets the same answers.
//!
//! ```text
//! files ──read──▶ Resource ──render──▶ text
//!                    ├──order──▶ what waits for what
//!                    └──reconcile──▶ the next request, or an outcome
//! ```

pub mod canonical;
pub mod diff;
pub mod health;
mod ignore;
pub mod order;
pub mod problem;
pub mod prune;
pub mod read;
pub mod reconcile;
mod redact;
pub mod render;
pub mod resource;
pub mod tags;
mod translate;
