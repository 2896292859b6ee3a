//! Go's text/template, as Helm runs it: with Sprig's functions, and a missing key as nil.

mod execute;
mod format;
pub mod functions;
mod lex;
mod literal;
mod objects;
mod parse;
mod syntax;
mod time;
pub mod value;

pub use execute::TemplateSet;
