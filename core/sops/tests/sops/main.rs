//! Decrypting, held to what the real `sops` does.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod fixture;
mod keys;
mod random;
mod tampering;
mod values;
mod without_key;
