//! A guardrail's conditions, variables and validations together.

use aileron_model::kind::Kind;

use crate::Activation;
use crate::budget::Budget;
use crate::compile::Compiler;
use crate::error::EvalError;
use crate::evaluate::Evaluator;
use crate::program::Expression;
use crate::value::Value;

/// For one guardrail on one resource. Kubernetes gives a policy half as many, and counts fewer things as steps.
const STEPS: usize = 20_000_000;

/// A guardrail as written.
#[derive(Debug, Default)]
pub struct Source {
    /// The kinds that it can match, whose schemas say which fields there are.
    pub kinds: Vec<String>,
    /// It passes over a resource for which one of these is false.
    pub match_conditions: Vec<Named>,
    /// Each may read those before it.
    pub variables: Vec<Named>,
    /// What must hold.
    pub validations: Vec<Validation>,
}

/// A variable, or a match condition.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Named {
    pub name: String,
    pub expression: String,
}

/// One thing that must hold.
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

/// What is wrong with an expression.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its index among the conditions, the variables, and then each validation's expression and message expression.
    pub expression: u32,
    /// What is wrong, and where in the expression.
    pub cause: String,
}

/// A validation that does not hold, or an expression that could not be evaluated.
#[derive(Debug, PartialEq, Eq)]
pub struct Violation {
    /// What to tell the user.
    pub message: String,
    /// The validation's field.
    pub path: String,
}

/// Evaluating was given up.
#[derive(Debug, PartialEq, Eq)]
pub struct OverBudget {
    /// The limit.
    pub steps: u32,
}

/// A guardrail that is ready to evaluate.
pub struct Guardrail {
    conditions: Vec<(String, Expression)>,
    variables: Vec<Expression>,
    validations: Vec<(Validation, Expression, Option<Expression>)>,
}

impl Guardrail {
    /// Gives the guardrail, and each field that it reads and the schemas lack. The error has every fault, of any sort.
    pub fn compile(source: Source) -> Result<(Guardrail, Vec<Fault>), Vec<Fault>> {
        let mut compiler = Compiler::new(source.kinds.iter().filter_map(|name| Kind::named(name)).collect());
        let (mut faults, mut index, mut is_broken) = (Vec::new(), 0, false);
        let mut compile = |text: &str, name: Option<&str>| {
            let result = compiler.compile(text, name);
            for mistake in std::mem::take(&mut compiler.unknown_fields).iter().chain(result.as_ref().err()) {
                faults.push(Fault { expression: index, cause: mistake.describe(text) });
            }
            index += 1;
            is_broken |= result.is_err();
            result.unwrap_or(Expression::Constant(Value::Null))
        };
        let mut guardrail = Guardrail { conditions: Vec::new(), variables: Vec::new(), validations: Vec::new() };
        for Named { name, expression } in source.match_conditions {
            guardrail.conditions.push((name, compile(&expression, None)));
        }
        for Named { name, expression } in source.variables {
            guardrail.variables.push(compile(&expression, Some(&name)));
        }
        for validation in source.validations {
            let condition = compile(&validation.expression, None);
            let message = validation.message_expression.as_ref().map(|text| compile(text, None));
            guardrail.validations.push((validation, condition, message));
        }
        if is_broken { Err(faults) } else { Ok((guardrail, faults)) }
    }

    /// Anything but `true` is a violation.
    pub fn evaluate(&self, activation: &Activation) -> Result<Vec<Violation>, OverBudget> {
        let budget = Budget::new(STEPS);
        let mut evaluator = Evaluator::new(activation, &self.variables, &budget);
        let violations = match self.matches(&mut evaluator) {
            Ok(true) => self.validate(&mut evaluator),
            Ok(false) => Vec::new(),
            Err((name, error)) => {
                let message = format!("the match condition `{name}` cannot be checked, since {error}");
                vec![Violation { message, path: String::new() }]
            }
        };
        if budget.is_spent() { Err(OverBudget { steps: STEPS as u32 }) } else { Ok(violations) }
    }

    /// A false condition settles it, even after another has failed.
    fn matches(&self, evaluator: &mut Evaluator) -> Result<bool, (&str, EvalError)> {
        let mut failure = None;
        for (name, condition) in &self.conditions {
            match evaluator.test(condition) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(error) => failure = failure.or(Some((name.as_str(), error))),
            }
        }
        failure.map_or(Ok(true), Err)
    }

    fn validate(&self, evaluator: &mut Evaluator) -> Vec<Violation> {
        let mut violations = Vec::new();
        for (source, condition, message) in &self.validations {
            let message = match evaluator.test(condition) {
                Ok(true) => continue,
                Ok(false) => match message.as_ref().map(|message| evaluator.value(message)) {
                    Some(Ok(Value::String(text))) if !text.trim().is_empty() => text.trim().to_owned(),
                    _ => source.message.clone(),
                },
                Err(error) => format!("cannot be checked, since {error}: {}", source.message),
            };
            violations.push(Violation { message, path: source.path.clone() });
        }
        violations
    }
}
