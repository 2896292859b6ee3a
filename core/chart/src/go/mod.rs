//! Go's text/template, as Helm runs it: with Sprig's functions, and a missing key as nil.

mod execute;
mod format;
pub mod functions;
mod lex;
mod list;
mod literal;
mod map;
pub mod marshal;
mod methods;
mod parse;
pub mod string;
mod structure;
mod syntax;
pub mod time;
pub mod value;

pub use execute::TemplateSet;

/// A function or a method that Go templates can call.
#[derive(Clone, Copy, Debug)]
pub struct Callable {
    /// Go's name for the type that has the method.
    pub receiver: Option<&'static str>,
    /// Its own name.
    pub name: &'static str,
    /// A letter for the type of each parameter, as `go/functions/mod.rs` lists them.
    pub signature: &'static str,
}

/// All of them, for tests to cover.
pub fn callables() -> impl Iterator<Item = Callable> {
    functions::callables().chain(methods::callables())
}
