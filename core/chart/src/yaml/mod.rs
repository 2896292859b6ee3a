//! YAML as Helm reads and writes it. Charts paste `toYaml` into config files and hash it, so every byte counts.

mod read;
mod scalar;
mod write;

pub use read::{read, read_first};
pub use scalar::Style;
pub use write::write;
