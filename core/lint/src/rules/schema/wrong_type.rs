use aileron_model::document::Content;
use aileron_model::schema::{Format, Shape};
use aileron_model::typing::is_not_text_to_kubectl;
use serde_json::Value;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "wrong-type",
    level: Level::Error,
    kinds: &[],
    summary: "A value is not of its field's type.",
    reason: "The platform refuses it. In a Kubernetes object the quotes count too, since the API server refuses a \
             quoted number and an unquoted one where text is due; `--fix` mends those.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  staticPlacement:
    locationLinks: //location/aws-eu-central-1
",
        change: ("//location/aws-eu-central-1", "[//location/aws-eu-central-1]"),
    },
    check: Check::Field(Selector::Any, check),
};

fn check(visit: &Visit, report: &mut Report) {
    if visit.key.is_empty() {
        return;
    }
    let value = visit.at.value.unwrap_or(&Value::Null);
    if let Some(expected) = type_mismatch(value, &visit.field.shape) {
        let message = format!("{} must be {expected}, but is {}", visit.subject(), describe(value));
        let help = match (&visit.field.shape, value) {
            (Shape::List(_), _) => "write it as a list, with `- ` before each item".to_owned(),
            (Shape::Text(_), Value::Object(_)) if visit.key == "data" && !visit.is_item => {
                "a secret of this type is one string of JSON; put the JSON under `data: |`".to_owned()
            }
            (Shape::Text(_), Value::Object(_) | Value::Array(_)) if !visit.is_item => {
                "write one value, in quotes if it starts with `{` or `[`".to_owned()
            }
            _ => format!("write {expected} here"),
        };
        report.add(visit.at, message, help);
    } else if visit.manifest.is_kubernetes {
        check_quotes(visit, report);
    }
}

/// What `shape` takes, unless `value` is that.
pub(super) fn type_mismatch(value: &Value, shape: &Shape) -> Option<&'static str> {
    let (fits, expected) = match shape {
        Shape::Any | Shape::Variants { .. } => return None,
        Shape::Text(_) => (value.is_string(), "text"),
        Shape::Int => (value.is_i64() || value.is_u64(), "a whole number"),
        Shape::Number => (value.is_number(), "a number"),
        Shape::Bool => (value.is_boolean(), "true or false"),
        Shape::Scalar => (!value.is_object() && !value.is_array(), "text, a number, true or false"),
        Shape::Object(_) | Shape::Map(_) => (value.is_object(), "a map"),
        Shape::List(_) => (value.is_array(), "a list"),
    };
    (!fits).then_some(expected)
}

fn describe(value: &Value) -> &'static str {
    match value {
        Value::Null => "empty",
        Value::Bool(_) => "true or false",
        Value::Number(number) if number.is_f64() => "a fraction",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}

fn check_quotes(visit: &Visit, report: &mut Report) {
    let Some(node) = visit.node else { return };
    match (&node.content, &visit.field.shape) {
        (Content::Quoted(_), Shape::Int | Shape::Number | Shape::Bool) => {
            let message = format!("{} is in quotes, so Kubernetes takes it for text and refuses it", visit.subject());
            report.add(visit.at, message, "remove the quotes").fix(Fix::Unquote);
        }
        (Content::Plain(text), Shape::Text(Format::Plain | Format::Image)) if is_not_text_to_kubectl(text) => {
            let message =
                format!("{} must be text, but without quotes Kubernetes does not read it so", visit.subject());
            report.add(visit.at, message, "put it in quotes").fix(Fix::Quote);
        }
        _ => {}
    }
}
