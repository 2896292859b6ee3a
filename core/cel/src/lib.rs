//! Guardrails' expressions, in CEL.
//!
//! ```text
//! Validation ──compile──▶ Guardrail ──evaluate──▶ violations
//!                                        ▲
//!                         JSON ──▶ Activation
//! ```
//!
//! A verdict depends on the activation alone: there is no clock, and maps are walked in the order of their keys.

mod activation;
mod expression;
mod functions;
mod map;

pub use activation::{Activation, Ignored};
use expression::Expression;

/// One condition of a guardrail, as written.
#[derive(Debug)]
pub struct Validation {
    /// True for a resource that passes.
    pub expression: String,
    /// Gives the message of a violation.
    pub message_expression: Option<String>,
    /// The message if that is absent or fails.
    pub message: String,
    /// The field to point at.
    pub path: String,
}

/// Why a validation cannot be used.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its index.
    pub validation: u32,
    /// The fault is in its `message_expression`.
    pub in_message: bool,
    /// What is wrong, and where in the expression.
    pub cause: String,
}

/// A validation that does not hold, or could not be evaluated.
#[derive(Debug, PartialEq, Eq)]
pub struct Violation {
    /// What to tell the user.
    pub message: String,
    /// The validation's field.
    pub path: String,
}

/// Validations that are ready to evaluate.
pub struct Guardrail(Vec<Compiled>);

struct Compiled {
    condition: Expression,
    message: Option<Expression>,
    source: Validation,
}

impl Guardrail {
    /// Parses each expression, and checks the names in it.
    pub fn compile(validations: Vec<Validation>) -> Result<Guardrail, Vec<Fault>> {
        let (mut compiled, mut faults) = (Vec::new(), Vec::new());
        for (validation, source) in (0..).zip(validations) {
            let mut compile = |text: &str, in_message| {
                let result = Expression::compile(text);
                result.map_err(|error| faults.push(Fault { validation, in_message, cause: error.to_string() })).ok()
            };
            let condition = compile(&source.expression, false);
            let message = source.message_expression.as_ref().and_then(|text| compile(text, true));
            if let Some(condition) = condition {
                compiled.push(Compiled { condition, message, source });
            }
        }
        if faults.is_empty() { Ok(Guardrail(compiled)) } else { Err(faults) }
    }

    /// Anything but `true` is a violation.
    pub fn evaluate(&self, activation: &Activation) -> Vec<Violation> {
        let mut violations = Vec::new();
        for Compiled { condition, message, source } in &self.0 {
            let message = match (condition.evaluate(activation), message) {
                (Ok(true), _) => continue,
                (Ok(false), Some(message)) => message.text(activation).unwrap_or_else(|| source.message.clone()),
                (Ok(false), None) => source.message.clone(),
                (Err(error), _) => format!("cannot be checked, since {error}: {}", source.message),
            };
            violations.push(Violation { message, path: source.path.clone() });
        }
        violations
    }
}
