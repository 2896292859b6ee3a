//! Calls of functions.

use aileron_lint::nearest;

use super::shape::{Shape, Zero};
use super::{Compiled, Compiler, macros};
use crate::error::Mistake;
use crate::library::{self, Function};
use crate::program::Expression;
use crate::syntax::Node;
use crate::value::Value;

impl Compiler {
    pub(super) fn call(&mut self, at: usize, target: Option<&Node>, name: &str, arguments: &[Node]) -> Compiled {
        // `ip.isCanonical(x)` is one function, even where a loop has named an item `ip`.
        let qualified = target.and_then(Node::dotted_name).map(|library| format!("{library}.{name}"));
        let (target, name) = match qualified.as_deref().map(|name| name.trim_start_matches('.')) {
            Some(qualified) if names().any(|known| known == qualified) => (None, qualified),
            Some(qualified) if self.is_library(target) => return Err(no_function(at, qualified)),
            _ => (target, name),
        };
        if let Some(compiled) = self.expand(at, target, name, arguments) {
            return compiled;
        }
        let (mut operands, mut shapes) = (Vec::new(), Vec::new());
        for node in target.into_iter().chain(arguments) {
            let (operand, shape) = self.node(node)?;
            operands.push(operand);
            shapes.push(shape);
        }
        let fits = |function: &&Function| function.fits(name, target.is_some(), arguments.len());
        let overloads: Vec<_> = library::functions().filter(fits).collect();
        if overloads.is_empty() {
            return Err(no_overload(at, name, target.is_some(), arguments.len()));
        }
        check_literal(name, &operands)
            .map_err(|cause| Mistake::new(arguments.first().map_or(at, |at| at.at), cause))?;
        let of_first = shapes.into_iter().next().unwrap_or_default();
        if name == "sum" {
            operands.push(Expression::Constant(of_first.values().zero()));
        }
        Ok((Expression::Call { overloads, arguments: operands }, result(name, of_first)))
    }

    /// Whether it is a name such as `sets`, which only functions start with.
    fn is_library(&self, target: Option<&Node>) -> bool {
        let Some(name) = target.and_then(|target| self.global_name(target)) else { return false };
        names().any(|known| known.split_once('.').is_some_and(|(library, _)| library == name))
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    library::functions().map(|function| function.name).chain(macros::names())
}

/// The shape of what a function gives, from that of its first operand.
fn result(function: &str, operand: Shape) -> Shape {
    match function {
        "value" | "optional.of" | "optional.ofNonZeroValue" | "optional.unwrap" | "unwrapOpt" => operand,
        "distinct" | "reverse" | "slice" | "sort" => operand,
        "first" | "last" | "min" | "max" | "sum" => operand.values(),
        "flatten" => operand.flattened(),
        "double" | "asApproximateFloat" => Shape::of_number(Zero::Double),
        "uint" => Shape::of_number(Zero::Uint),
        // Timestamps are only summed once they are subtracted.
        "duration" | "timestamp" => Shape::of_number(Zero::Duration),
        _ => Shape::default(),
    }
}

/// Refuses a pattern or a time that can never be read.
fn check_literal(function: &str, operands: &[Expression]) -> Result<(), String> {
    match (function, operands) {
        ("matches" | "find" | "findAll", [_, Expression::Constant(Value::String(pattern)), ..]) => {
            library::compile_pattern(pattern).map(drop).map_err(|error| format!("bad pattern: {error}"))
        }
        ("duration", [Expression::Constant(Value::String(text))]) if library::parse_duration(text).is_none() => {
            Err("expected a duration such as `1h30m`, whose largest unit is the hour".to_owned())
        }
        ("timestamp", [Expression::Constant(Value::String(text))]) if library::Timestamp::parse(text).is_none() => {
            Err("expected a time such as `2030-01-01T00:00:00Z`".to_owned())
        }
        _ => Ok(()),
    }
}

fn no_function(at: usize, name: &str) -> Mistake {
    let help = nearest(name, names()).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    Mistake::new(at, format!("there is no function `{name}`{help}"))
}

fn no_overload(at: usize, name: &str, is_method: bool, count: usize) -> Mistake {
    if names().all(|known| known != name) {
        return no_function(at, name);
    }
    let (sort, plural) = (if is_method { "method" } else { "function" }, if count == 1 { "" } else { "s" });
    Mistake::new(at, format!("there is no {sort} `{name}` that takes {count} argument{plural}"))
}
