use aileron_protocol::operator::Admission;
use aileron_protocol::{Completion, Effect};
use serde_json::{Value, json};

use crate::support::{admit, drive, no_effect, yaml};

fn bad() -> Value {
    yaml(
        "{apiVersion: cpln.io/v1, kind: workload, metadata: {name: api}, org: o, gvc: g, colour: blue,
          spec: {identityLink: //identity/elsewhere, containers: [{name: main, image: 'a:1', ports: [{number: 8012}]}]}}",
    )
}

fn with(mut object: Value, pointer: &str, key: &str, value: Value) -> Value {
    object.pointer_mut(pointer).unwrap()[key] = value;
    object
}

fn answer(operation: &str, object: Value, old: Value) -> Value {
    let request = json!({"request": {"uid": "u", "operation": operation, "object": object, "oldObject": old}});
    let Admission::Answered(admission) = admit(&request.to_string()) else { panic!() };
    let response = &yaml(&admission.response)["response"];
    assert_eq!((&response["uid"], &response["allowed"]), (&json!("u"), &json!(admission.allowed)));
    response.clone()
}

#[test]
fn an_object_that_cannot_be_placed_is_told_its_other_mistakes() {
    let object = yaml("{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: g}, spec: {org: o}}");
    let message = answer("CREATE", object, Value::Null)["status"]["message"].to_string();
    assert!(message.contains("[invalid-resource]") && message.contains("[misplaced-field]"), "{message}");
}

#[test]
fn a_bad_object_can_still_be_kept_released_and_deleted() {
    let tagged = with(bad(), "", "tags", json!({"cpln.io/resource-policy": "keep"}));
    assert_eq!(answer("UPDATE", tagged, bad())["allowed"], true);
    let metadata = |key, value| with(bad(), "/metadata", key, value);
    let protected = metadata("finalizers", json!(["cpln.io/sync-protection"]));
    let kept = metadata("annotations", json!({"cpln.io/resource-policy": "keep"}));
    let going = with(metadata("deletionTimestamp", json!("2026-01-01T00:00:00Z")), "", "description", json!("edited"));
    for (operation, object, old) in [
        ("UPDATE", bad(), protected),
        ("UPDATE", kept, bad()),
        ("UPDATE", going, bad()),
        ("DELETE", Value::Null, bad()),
    ] {
        assert_eq!(answer(operation, object, old)["allowed"], true);
    }
}

#[test]
fn an_edit_must_mend_it_and_metadata_may_bring_no_new_error() {
    assert_eq!(answer("UPDATE", with(bad(), "", "description", json!("edited")), bad())["allowed"], false);
    let misspelt = with(bad(), "/metadata", "annotations", json!({"cpln.io/resource-policy": "kep"}));
    assert!(answer("UPDATE", misspelt, bad())["status"]["message"].as_str().unwrap().ends_with("[invalid-resource]"));
}

#[test]
fn a_secret_that_is_not_ours_is_let_in_and_what_is_no_review_is_not_answered() {
    let unlabelled = yaml("{apiVersion: v1, kind: Secret, metadata: {name: NOT_OURS}, type: odd}");
    assert_eq!(answer("CREATE", unlabelled, Value::Null), json!({"uid": "u", "allowed": true, "warnings": []}));
    assert!(["", "[]", "{\"request\": 1}"].iter().all(|body| admit(body) == Admission::NotAReview));
}

/// Whether the policy is let in, and whether the host was asked to load it, which always fails.
fn admit_policy(kind: &str, spec: &str, is_new: bool) -> (bool, bool) {
    let object =
        yaml(&format!("{{apiVersion: aileron.cpln.io/v1alpha1, kind: {kind}, metadata: {{name: p}}, spec: {spec}}}"));
    let old = if is_new { &Value::Null } else { &object };
    let review = json!({"request": {"uid": "u", "operation": "UPDATE", "object": object, "oldObject": old}});
    let mut is_loaded = false;
    let end = drive(
        async |host| aileron_controller::admit_policy(host, review.to_string().as_bytes(), &[]).await,
        0,
        |effect| {
            is_loaded = matches!(effect, Effect::CheckPolicy(_));
            Completion::Mistakes(vec![(String::new(), "it does not load".to_owned())])
        },
    );
    let Ok(Admission::Answered(admission)) = end else { panic!("{end:?}") };
    (admission.allowed, is_loaded)
}

#[test]
fn a_policy_is_loaded_to_be_admitted_unless_its_code_is_elsewhere_or_it_is_unchanged() {
    let guardrail = "{validations: [{expression: a}]}";
    assert_eq!(admit_policy("Guardrail", guardrail, true), (false, true));
    assert_eq!(admit_policy("Plugin", "{source: {builtin: a}}", true), (false, true));
    assert_eq!(admit_policy("Plugin", "{source: {path: a.wasm}}", true), (true, false));
    assert_eq!(admit_policy("Guardrail", guardrail, false), (true, false));
    assert_eq!(admit_policy("Gaurdrail", guardrail, true), (false, false));
}

#[test]
fn a_refused_policy_is_told_why_and_one_on_its_way_out_is_let_through() {
    let mut object = yaml(
        "{apiVersion: aileron.cpln.io/v1alpha1, kind: Guardrail, metadata: {name: p}, spec: {validations: [{expression: a}]}}",
    );
    let review = |object: &Value| json!({"request": {"uid": "u", "operation": "CREATE", "object": object}}).to_string();
    let mistakes = |_| Completion::Mistakes(["one", "two"].map(|cause| (String::new(), cause.to_owned())).into());
    let end =
        drive(async |host| aileron_controller::admit_policy(host, review(&object).as_bytes(), &[]).await, 0, mistakes);
    let Ok(Admission::Answered(admission)) = end else { panic!("{end:?}") };
    assert_eq!(
        yaml(&admission.response)["response"]["status"],
        json!({"code": 400, "reason": "BadRequest", "message": "one\ntwo"})
    );

    object["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    let end =
        drive(async |host| aileron_controller::admit_policy(host, review(&object).as_bytes(), &[]).await, 0, no_effect);
    assert!(matches!(end, Ok(Admission::Answered(admission)) if admission.allowed));
}
