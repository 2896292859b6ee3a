//! What can be said against an expression before it runs, and why it gave no answer when it did.

use std::rc::Rc;

use crate::value::Value;

/// How much of an expression is quoted, to show a place in it.
const EXCERPT_LENGTH: usize = 24;

/// What is wrong at one offset of an expression.
pub(crate) struct Mistake {
    at: usize,
    cause: String,
}

/// No message quotes a value, which may be a password in a variable.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum EvalError {
    #[error("it reads `{0}`, which Terraform does not know yet or which `ignore-fields` leaves as it is live")]
    Ignored(Rc<str>),
    #[error("it takes too many steps")]
    OverBudget,
    #[error("the expression gives a value of type {0}, and not true or false")]
    NotABoolean(&'static str),
    /// Only for a name that the expression spells out.
    #[error("the field `{0}` is not set")]
    NoSuchField(Rc<str>),
    #[error("`{0}` does not take {1}")]
    NoSuchOverload(&'static str, Rc<str>),
    /// From one overload. The caller tries the next, and names the function if none is left.
    #[error("a value is of the wrong type")]
    WrongType,
    /// From a function, which the caller names.
    #[error("a function cannot use its argument")]
    Unusable,
    #[error("`{0}` cannot use its argument")]
    BadArgument(&'static str),
    #[error("a number or a time is out of range")]
    Overflow,
    #[error("{0}")]
    Other(&'static str),
}

pub(crate) type Evaluated<T = Value> = Result<T, EvalError>;

impl Mistake {
    pub fn new(at: usize, cause: impl Into<String>) -> Mistake {
        Mistake { at, cause: cause.into() }
    }

    /// With its place in `text`.
    pub fn describe(&self, text: &str) -> String {
        let (before, after) = text.split_at(text.floor_char_boundary(self.at));
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let rest: String = after.chars().take_while(|c| *c != '\n').take(EXCERPT_LENGTH).collect();
        let excerpt = if rest.is_empty() { rest } else { format!(", at `{rest}`") };
        format!("line {line}, column {column} of the expression{excerpt}: {}", self.cause)
    }
}

impl EvalError {
    /// `||`, `&&`, `all` and `exists` pass over any other error if another operand decides.
    pub fn is_fatal(&self) -> bool {
        matches!(self, EvalError::Ignored(_) | EvalError::OverBudget)
    }

    /// Says which function or operator it came from, and the types that it was given.
    pub fn in_call<'a>(self, name: &'static str, arguments: impl IntoIterator<Item = &'a Value>) -> EvalError {
        match self {
            EvalError::WrongType => {
                let types: Vec<_> = arguments.into_iter().map(Value::type_name).collect();
                EvalError::NoSuchOverload(name, types.join(" and ").into())
            }
            EvalError::Unusable => EvalError::BadArgument(name),
            other => other,
        }
    }
}
