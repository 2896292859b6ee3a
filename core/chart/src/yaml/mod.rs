//! YAML as Helm reads and writes it. Charts paste `toYaml` into config files and hash it, so every byte counts.

mod read;
mod resolve;
mod scalar;
mod write;

pub use read::{read, read_first, read_keys};
pub use scalar::Style;
pub use write::write;
