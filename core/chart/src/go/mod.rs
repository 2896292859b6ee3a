//! Go's text/template, as Helm runs it: with Sprig's functions, and a missing key as nil.

mod execute;
pub mod format;
pub mod functions;
mod lex;
pub mod literal;
mod objects;
mod parse;
mod syntax;
mod time;
pub mod value;

pub use execute::Templates;

/// A place in a template. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug)]
struct Position {
    line: u32,
    column: u32,
}
