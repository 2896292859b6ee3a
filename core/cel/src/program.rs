//! An expression that is ready to evaluate: its names are resolved, and its macros are nodes of their own.

use crate::library::Function;
use crate::syntax::{Element, Operator};
use crate::value::Value;

pub(crate) enum Expression {
    Constant(Value),
    Object,
    Context,
    /// One of the guardrail's `variables`.
    Variable(usize),
    /// What a macro has bound, counted from the innermost.
    Local(usize),
    /// A container, and a key or an index.
    Get(Access, Box<[Expression; 2]>),
    /// The first overload that takes the arguments is called.
    Call {
        overloads: Vec<&'static Function>,
        arguments: Vec<Expression>,
    },
    List(Vec<Element<Expression>>),
    Map(Vec<(Expression, Element<Expression>)>),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Logic {
        decisive: bool,
        operands: Vec<Expression>,
    },
    Conditional(Box<[Expression; 3]>),
    /// `cel.bind`: a value, and what sees it as a local.
    Bind(Box<[Expression; 2]>),
    /// `or`, and `orValue`, which unwraps.
    Or {
        unwraps: bool,
        operands: Box<[Expression; 2]>,
    },
    /// `optMap`, which wraps its result, and `optFlatMap`.
    MapOptional {
        wraps: bool,
        operands: Box<[Expression; 2]>,
    },
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// `a.b`
    Required,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Test,
}

/// A comprehension. Its `filter` and `body` see two locals, of which it may have named only the second.
pub(crate) struct Loop {
    pub name: &'static str,
    pub fold: Fold,
    pub range: Expression,
    /// It names an index or a key, and a value. Otherwise it names a list's item, or a map's key.
    pub has_two_variables: bool,
    pub filter: Option<Expression>,
    pub body: Expression,
}

/// What a loop makes of the values of its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    All,
    Exists,
    ExistsOne,
    List,
    /// Each is the new value of its key.
    Map,
    /// Each is a map of entries to add.
    MapEntries,
    /// Each is the key that its item is sorted by.
    Sort,
}
