//! An expression as it is written. Macros are still calls here, and names mean nothing yet.

mod lexer;
mod parser;

pub(crate) use parser::parse;

use crate::value::Value;

pub(crate) struct Node {
    /// The offset in the text to point at.
    pub at: usize,
    /// How many levels the tree has from here down.
    pub height: usize,
    pub syntax: Syntax,
}

pub(crate) enum Syntax {
    Literal(Value),
    /// With a leading dot, it passes over local variables.
    Name(String),
    Select {
        operand: Box<Node>,
        field: String,
        is_optional: bool,
    },
    Index {
        operand: Box<Node>,
        index: Box<Node>,
        is_optional: bool,
    },
    Call {
        target: Option<Box<Node>>,
        name: String,
        arguments: Vec<Node>,
    },
    List(Vec<Element<Node>>),
    Map(Vec<(Node, Element<Node>)>),
    Not(Box<Node>),
    Negate(Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
    /// A run of `||`, which true decides, or of `&&`, which false does.
    Logic {
        decisive: bool,
        operands: Vec<Node>,
    },
    Conditional(Box<[Node; 3]>),
}

/// An item of a list, or a value in a map. One that is marked `?` is left out if it is an empty optional.
pub(crate) struct Element<T> {
    pub value: T,
    pub is_optional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each one's spelling and precedence.
const OPERATORS: [(Operator, &str, u8); 12] = [
    (Operator::Equal, "==", 1),
    (Operator::NotEqual, "!=", 1),
    (Operator::Less, "<", 1),
    (Operator::LessOrEqual, "<=", 1),
    (Operator::Greater, ">", 1),
    (Operator::GreaterOrEqual, ">=", 1),
    (Operator::In, "in", 1),
    (Operator::Add, "+", 2),
    (Operator::Subtract, "-", 2),
    (Operator::Multiply, "*", 3),
    (Operator::Divide, "/", 3),
    (Operator::Remainder, "%", 3),
];

impl Operator {
    pub fn symbol(self) -> &'static str {
        OPERATORS.iter().find(|(operator, ..)| *operator == self).map_or("", |(_, symbol, _)| symbol)
    }
}

impl Node {
    /// Such as `net.IP`, if it is only names and dots.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.syntax {
            Syntax::Name(name) => Some(name.clone()),
            Syntax::Select { operand, field, is_optional: false } => {
                Some(format!("{}.{field}", operand.dotted_name()?))
            }
            _ => None,
        }
    }
}

impl Syntax {
    /// The height of its tallest child.
    fn height_below(&self) -> usize {
        let tallest = |nodes: &[Node]| nodes.iter().map(|node| node.height).max().unwrap_or(0);
        match self {
            Syntax::Literal(_) | Syntax::Name(_) => 0,
            Syntax::Select { operand, .. } | Syntax::Not(operand) | Syntax::Negate(operand) => operand.height,
            Syntax::Index { operand, index, .. } => operand.height.max(index.height),
            Syntax::Call { target, arguments, .. } => {
                tallest(arguments).max(target.as_ref().map_or(0, |target| target.height))
            }
            Syntax::List(items) => items.iter().map(|item| item.value.height).max().unwrap_or(0),
            Syntax::Map(entries) => {
                entries.iter().map(|(key, entry)| key.height.max(entry.value.height)).max().unwrap_or(0)
            }
            Syntax::Binary(_, operands) => tallest(&operands[..]),
            Syntax::Logic { operands, .. } => tallest(operands),
            Syntax::Conditional(operands) => tallest(&operands[..]),
        }
    }
}
