//! The operator's decisions.

pub mod crds;
pub mod operate;
pub mod platform;
mod policy_crds;
