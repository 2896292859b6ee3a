//! The part of reading or writing a SOPS file that needs the user's machine: their age keys, or else their `sops`.

mod error;
mod identities;
mod keyring;
mod sops;
mod text;

use std::sync::LazyLock;

pub use error::{KeyError, Source};
pub use keyring::Keyring;
pub use sops::{encrypt, run_sops};

/// [`Keyring::data_key`] with this process's environment. `SOPS_AGE_KEY_CMD` runs at most once in a process.
pub fn data_key(stanzas: &[String]) -> Result<Option<Vec<u8>>, KeyError> {
    static KEYRING: LazyLock<Keyring> = LazyLock::new(|| Keyring::new(|name| std::env::var_os(name)));
    KEYRING.data_key(stanzas)
}
