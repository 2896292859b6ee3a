//! The webhook and the command agree.

use aileron_protocol::operator::Admission;
use serde_json::{Value, json};

use super::lint;
use crate::operator::admit;
use crate::yaml;

fn bad() -> Value {
    yaml(
        "{apiVersion: cpln.io/v1, kind: workload, metadata: {name: api}, org: o, gvc: g, colour: blue,
          spec: {identityLink: //identity/elsewhere, containers: [{name: main, image: 'a:1', ports: [{number: 8012}]}]}}",
    )
}

fn answer(operation: &str, object: Value, old: Value) -> Value {
    let request = json!({"request": {"uid": "u", "operation": operation, "object": object, "oldObject": old}});
    let Admission::Answered(admission) = admit(&request.to_string()) else { panic!() };
    let response = &yaml(&admission.response)["response"];
    assert_eq!((&response["uid"], &response["allowed"]), (&json!("u"), &json!(admission.allowed)));
    response.clone()
}

#[test]
fn it_says_what_lint_says_of_the_resource_alone() {
    let findings = lint(&bad().to_string()).findings;
    let line = |rule: &str| {
        let it = findings.iter().find(|it| it.rule == rule).unwrap();
        format!("{}: {}; {} [{rule}]", it.path, it.message, it.help.as_ref().unwrap())
    };
    let response = answer("CREATE", bad(), Value::Null);
    assert_eq!((&response["allowed"], &response["status"]["message"]), (&json!(false), &json!(line("reserved-port"))));
    assert_eq!(response["warnings"], json!([line("unknown-field")]));
}
