//! Guardrails' expressions against a real API server, and against CEL's own conformance tests.

mod conformance;
mod generate;
mod kubernetes;

use std::collections::BTreeSet;

use aileron_tests::World;
use serde_json::{Value, json};

/// What `object.spec` is.
const SPEC: &str = r#"{"type": "standard", "containers": [
    {"name": "main", "image": "registry.example.com/shop/web:1.4.2", "cpu": "500m", "memory": "1Gi",
        "ports": [{"number": 80, "protocol": "http"}, {"number": 8443}],
        "env": [{"name": "API", "value": "https://api.example.com:8443/v1?mode=a+b"},
            {"name": "EXPIRES", "value": "2030-01-01T00:00:00Z"}]},
    {"name": "proxy", "image": "ghcr.io/shop/proxy@sha256:0123", "cpu": "0.25", "memory": "128Mi"}],
    "defaultOptions": {"autoscaling": {"minScale": 2, "maxScale": 5}},
    "firewallConfig": {"external": {"inboundAllowCIDR": ["10.1.0.0/16", "10.2.3.0/24"]}}}"#;
/// The answer of a message expression that cannot be evaluated, and of one that is not even loaded.
const FAILED: &str = "failed";
const REFUSED: &str = "refused";

/// What each message expression gives in a Guardrail.
fn answers(expressions: &[String]) -> Vec<String> {
    let world = World::default();
    world.write("web.yaml", format!(r#"{{"kind": "workload", "name": "web", "spec": {SPEC}}}"#));
    let lint = |left_out: &BTreeSet<usize>| {
        let mut policies = String::new();
        for (index, expression) in expressions.iter().enumerate().filter(|(index, _)| !left_out.contains(index)) {
            let validation = json!({"expression": "false", "messageExpression": expression, "message": FAILED});
            let spec = format!("match: {{kinds: [workload]}}, validations: [{validation}]");
            policies += &aileron_tests::policy("Guardrail", &format!("case-{index}"), &spec);
        }
        world.write("policy.yaml", policies);
        world.aileron("lint web.yaml --policy policy.yaml --rule all=off -o json", "")
    };
    let mut ran = lint(&BTreeSet::new());
    if ran.code == 2 {
        ran = lint(&numbers_after("guardrail case-", &ran.stderr));
    }
    let mut answers = vec![REFUSED.to_owned(); expressions.len()];
    for finding in ran.exits(1).json().as_array().unwrap() {
        let [rule, message] = ["rule", "message"].map(|key| finding.get(key).and_then(Value::as_str).unwrap());
        answers[rule.strip_prefix("guardrail/case-").unwrap().parse::<usize>().unwrap()] = message.to_owned();
    }
    answers
}

fn numbers_after(mark: &str, text: &str) -> BTreeSet<usize> {
    let number = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    text.split(mark).skip(1).filter_map(number).collect()
}
