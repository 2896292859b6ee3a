//! Nothing is lost: whole commands and reconciles, against an org that is kept in memory.

mod command;
mod generated;
mod marks;
mod objects;
#[path = "../../../../reconcile/tests/reconcile/org.rs"]
pub mod org;
mod ownership;
mod reporting;
mod retention;
mod secrecy;
