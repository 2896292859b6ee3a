//! What Control Plane resources are, and how they are written down.
//!
//! ```text
//! bytes ──document──▶ Node (text, positions) ──typing──▶ JSON value ──yaml──▶ text
//!                                                 ▲
//!                              kind ──▶ schema ───┘
//! ```
//!
//! Everything that differs between kinds is data: the table in [`kind`] and the files in `schemas/`.

pub mod document;
pub mod kind;
pub mod link;
pub mod path;
pub mod quantity;
pub mod schema;
pub mod sops;
pub mod typing;
pub mod yaml;

/// A JSON object that keeps the order of its keys.
pub type Object = serde_json::Map<String, serde_json::Value>;
