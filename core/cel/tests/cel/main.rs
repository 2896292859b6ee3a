//! Guardrails, natively. The end-to-end tests compare the language itself with Kubernetes'.
#![allow(clippy::unwrap_used)]

mod expressions;
mod fields;
mod guardrails;

use aileron_cel::{Activation, Fault, Guardrail, Ignored, Named, Source, Validation};

const OBJECT: &str = r#"{"kind": "workload", "name": "web", "tags": {"b": "2", "a": "1", "x.y/z": "3"}, "spec": {
    "containers": [{"name": "main", "image": "app:1", "cpu": "0.5", "memory": "1Gi", "port": 80,
        "env": [{"name": "PASSWORD", "value": "canary"}]}]}}"#;

/// A guardrail on workloads, with one validation whose message is `no`.
fn source(expression: &str, message: Option<&str>) -> Source {
    let (expression, message_expression) = (expression.to_owned(), message.map(str::to_owned));
    let validation = Validation { expression, message_expression, message: "no".into(), path: String::new() };
    Source { kinds: vec!["workload".into()], validations: vec![validation], ..Source::default() }
}

/// Their names are `v0`, `v1` and so on.
fn named(expressions: &[&str]) -> Vec<Named> {
    (0..).zip(expressions).map(|(n, text)| Named { name: format!("v{n}"), expression: (*text).to_owned() }).collect()
}

fn faults(source: Source) -> Vec<Fault> {
    Guardrail::compile(source).map_or_else(|faults| faults, |(_, unknown_fields)| unknown_fields)
}

/// With the field at this route ignored.
fn activation(route: Option<&str>) -> Activation {
    let ignored =
        route.map(|route| Ignored { route: route.split_whitespace().map(Into::into).collect(), name: "it".into() });
    Activation::new(OBJECT, ["o", "g", ""].map(Into::into), ignored.as_slice()).unwrap()
}

fn message(source: Source, ignored: Option<&str>) -> Option<String> {
    let (guardrail, _) = Guardrail::compile(source).unwrap();
    guardrail.evaluate(&activation(ignored)).unwrap().pop().map(|violation| violation.message)
}
