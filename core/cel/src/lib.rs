//! Guardrails' expressions, in CEL as Kubernetes has it.
//!
//! ```text
//! Source ──syntax──▶ tree ──compile──▶ program ──evaluate──▶ violations
//!                              ▲                    ▲
//!                           schemas     JSON ──▶ Activation
//! ```
//!
//! A verdict depends on the activation alone: there is no clock, maps are walked in the order of their keys, and work
//! is counted in steps. `library` has the functions, a file for each subject.

mod activation;
mod budget;
mod compile;
mod error;
mod evaluate;
mod guardrail;
mod library;
mod operators;
mod program;
mod syntax;
mod value;

pub use activation::{Activation, Ignored};
pub use guardrail::{Fault, Guardrail, Named, OverBudget, Source, Validation, Violation};
