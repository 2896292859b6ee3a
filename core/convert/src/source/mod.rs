//! The input: its files, their documents, and which fields have been read.

mod field;
mod files;
mod input;
mod node;
pub mod path;
mod tree;

pub use field::{Field, Unsupported, parse_flag};
pub use files::Files;
pub use input::Input;
pub use node::{Map, Node, Value, decode, parse};
pub use tree::Tree;
