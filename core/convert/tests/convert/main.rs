//! The converter, with its files in memory.
#![allow(clippy::unwrap_used, clippy::panic)]

mod addresses;
mod compose;
mod harness;
mod kubernetes;
mod properties;
mod reach;
mod secrets;
mod vendor_faults;
