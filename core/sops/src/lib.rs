//! Decrypts YAML and JSON files that SOPS has encrypted, and keeps the position of each value.
//!
//! SOPS encrypts each value with the file's data key. The top-level `sops` map holds that key, encrypted for each
//! recipient, and a MAC of the values. A host finds the key; this crate does no I/O.
//!
//! Parse the text that [`protect_merges`] gives, ask for the [`envelope`], and then:
//!
//! | The host has | Call |
//! |---|---|
//! | the data key | [`decrypt`] |
//! | what `sops -d` printed | [`graft`] |
//! | neither | [`stand_in`] |

mod cipher;
mod decrypt;
mod envelope;
mod error;
mod graft;
mod merge;
mod metadata;
mod scalar;
mod selector;
mod stand_in;
mod timestamp;

use aileron_model::document::Position;

pub use decrypt::decrypt;
pub use envelope::{Envelope, envelope};
pub use error::{Cause, SopsError};
pub use graft::graft;
pub use merge::protect_merges;
pub use metadata::is_encrypted;
pub use stand_in::stand_in;

/// A value that was encrypted, and so must be masked.
#[derive(Clone, PartialEq, Eq)]
pub struct Revealed {
    /// Where its ciphertext stands.
    pub position: Position,
    /// The value, as the document now spells it.
    pub text: String,
}

impl std::fmt::Debug for Revealed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Revealed").field("position", &self.position).finish_non_exhaustive()
    }
}
