//! Keys and certificates, as Sprig makes them.

mod certificate;
mod key;
pub mod pem;

pub use certificate::{Certificate, Request};
pub use key::{Algorithm, Key};

/// All that is random in one key or certificate follows from this.
pub type Seed = [u8; 32];
