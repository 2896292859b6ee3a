//! Guardrails' expressions, in CEL.
//!
//! ```text
//! Validation ──compile──▶ Guardrail ──evaluate──▶ violations
//!                                        ▲
//!                         JSON ──▶ Subject
//! ```
//!
//! A verdict depends on the subject alone: there is no clock, and maps are walked in the order of their keys.

mod expression;
mod functions;
mod map;
mod subject;

use expression::Expression;
pub use subject::{Ignored, Subject};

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
    pub validation: usize,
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
    written: Validation,
}

impl Guardrail {
    /// Parses each expression, and checks the names in it.
    pub fn compile(validations: Vec<Validation>) -> Result<Guardrail, Vec<Fault>> {
        let (mut compiled, mut faults) = (Vec::new(), Vec::new());
        for (validation, written) in validations.into_iter().enumerate() {
            let mut compile = |text: &str, in_message| {
                let report = |cause: expression::Unusable| Fault { validation, in_message, cause: cause.to_string() };
                Expression::compile(text).map_err(|cause| faults.push(report(cause))).ok()
            };
            let condition = compile(&written.expression, false);
            let message = written.message_expression.as_ref().and_then(|text| compile(text, true));
            compiled.extend(condition.map(|condition| Compiled { condition, message, written }));
        }
        if faults.is_empty() { Ok(Guardrail(compiled)) } else { Err(faults) }
    }

    /// Anything but `true` is a violation.
    pub fn evaluate(&self, subject: &Subject) -> Vec<Violation> {
        let violated = |Compiled { condition, message, written }: &Compiled| {
            let message = match condition.holds(subject) {
                Ok(true) => return None,
                Ok(false) => message
                    .as_ref()
                    .and_then(|message| message.text(subject))
                    .unwrap_or_else(|| written.message.clone()),
                Err(error) => format!("cannot be checked, since {error}: {}", written.message),
            };
            Some(Violation { message, path: written.path.clone() })
        };
        self.0.iter().filter_map(violated).collect()
    }
}
