//! A parsed Go template.

use std::rc::Rc;

use super::functions::Function;
use super::literal::Number;
use super::string::{Text, trim};
use super::value::Value;
use crate::error::Position;

/// The body of a file or of a `define`.
pub struct Tree {
    /// Where it is written.
    pub file: Rc<str>,
    pub body: Vec<Node>,
}

pub enum Node {
    Text(Text, Position),
    Action(Pipeline),
    If(Branch),
    With(Branch),
    Range(Branch),
    Template(Text, Option<Pipeline>, Position),
    Break,
    Continue,
}

pub struct Branch {
    pub pipeline: Pipeline,
    pub body: Vec<Node>,
    pub otherwise: Vec<Node>,
}

pub struct Pipeline {
    pub variables: Vec<Rc<str>>,
    /// With `=`, and not `:=`.
    pub assigns: bool,
    pub commands: Vec<Operand>,
    pub at: Position,
}

pub struct Operand {
    pub term: Term,
    pub fields: Vec<Rc<str>>,
    /// Only the first operand of a command has any.
    pub arguments: Vec<Operand>,
    pub at: Position,
}

pub enum Term {
    Dot,
    Literal(Value),
    Number(Box<Number>),
    Variable(Rc<str>),
    Function(&'static Function),
    Pipeline(Pipeline),
}

impl Tree {
    /// An empty definition does not replace an earlier one.
    pub fn is_empty(&self) -> bool {
        self.body.iter().all(|node| matches!(node, Node::Text(text, _) if trim(text, char::is_whitespace).is_empty()))
    }
}
