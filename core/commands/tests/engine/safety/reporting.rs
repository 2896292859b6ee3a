//! What is reported is what is live.

use aileron_protocol::report::Action;
use serde_json::json;

use super::command::{apply, delete, told, with_action};
use super::org::Org;
use crate::driver::answered;
use crate::script::reply;
use crate::yaml;

/// A resource, a manifest in which `…` stands for a field, that field, and a pointer to it.
const DROPS: [(&str, &str, &str, &str); 8] = [
    ("identity/a", "{kind: identity, name: a, …}", "aws: {roleName: r}", "/aws"),
    ("identity/a", "{kind: identity, name: a, aws: {roleName: r, …}}", "policyRefs: [p]", "/aws/policyRefs"),
    ("group/a", "{kind: group, name: a, …}", "memberLinks: [//user/u]", "/memberLinks"),
    ("group/a", "{kind: group, name: a, tags: {stays: x, …}}", "goes: x", "/tags/goes"),
    ("gvc/a", "{kind: gvc, name: a, spec: {…}}", "pullSecretLinks: [//secret/s]", "/spec/pullSecretLinks"),
    (
        "workload/a",
        "{kind: workload, name: a, spec: {type: standard, …}}",
        "identityLink: //identity/i",
        "/spec/identityLink",
    ),
    ("workload/a", "{kind: workload, name: a, spec: {type: standard, …}}", "unknown: 1", "/spec/unknown"),
    ("secret/a", "{kind: secret, name: a, type: dictionary, data: {stays: x, …}}", "goes: y", "/data/goes"),
];

#[test]
fn a_dropped_field_is_removed_whether_a_put_replaces_or_merges() {
    for (short, manifest, field, pointer) in DROPS {
        for merges in [false, true] {
            let (mut org, without) = (Org::with(&manifest.replace('…', field)), manifest.replace('…', ""));
            org.merges = merges;
            for command in [apply(&without).flag("--dry-run"), apply(&without)] {
                assert_eq!(with_action(&command.succeeds(&mut org), Action::Update).len(), 1, "{field} {merges}");
            }
            assert_eq!(org.get(short).pointer(pointer), None, "{field} {merges}");
            assert_eq!(org.take_writes().len(), 1);
            apply(&without).succeeds(&mut org);
            assert_eq!(org.take_writes(), [""; 0], "{field} {merges}");
        }
    }
}

#[test]
fn a_default_of_the_servers_is_not_taken_for_a_dropped_field() {
    let workload = |fields: &str| format!("{{kind: workload, name: w, spec: {{type: standard, {fields}}}}}");
    for merges in [false, true] {
        let mut org = Org::new();
        (org.merges, org.default) = (merges, Some("filledIn"));
        for (fields, writes) in [("goes: 1", 1), ("goes: 1", 0), ("", 1), ("", 0)] {
            apply(&workload(fields)).succeeds(&mut org);
            assert_eq!(org.take_writes().len(), writes, "{fields} {merges}");
        }
        assert_eq!(org.get("workload/w")["spec"], yaml("{type: standard, filledIn: true}"));
    }
}

#[test]
fn a_field_that_the_server_will_not_remove_is_a_failure() {
    for (_, manifest, field, _) in DROPS.into_iter().filter(|case| ["/aws", "/data/goes"].contains(&case.3)) {
        let mut org = Org::with(&manifest.replace('…', field));
        (org.merges, org.removes_nothing) = (true, true);
        let told = apply(&manifest.replace('…', "")).fails(&mut org);
        assert!(told.contains("the server keeps"), "{field}: {told}");
    }
}

#[test]
fn a_service_account_keeps_its_keys() {
    let mut org = Org::with("{kind: serviceaccount, name: ci, tags: {old: x}}");
    org.edit("serviceaccount/ci")["keys"] = json!([{"name": "k"}]);
    apply("{kind: serviceaccount, name: ci, description: new}").succeeds(&mut org);
    let live = org.get("serviceaccount/ci");
    assert_eq!(
        [&live["keys"], &live["description"], &live["tags"]],
        [&json!([{"name": "k"}]), &json!("new"), &json!({})]
    );
}

#[test]
fn a_gvc_keeps_its_endpoint_naming_format_unless_the_manifest_names_one() {
    let mut org = Org::with("{kind: gvc, name: a, spec: {endpointNamingFormat: org}}");
    apply("{kind: gvc, name: a}").succeeds(&mut org);
    assert_eq!(org.take_writes(), [""; 0]);
    apply("{kind: gvc, name: a, description: new}").succeeds(&mut org);
    assert_eq!(org.get("gvc/a")["spec"]["endpointNamingFormat"], "org");
    apply("{kind: gvc, name: a, spec: {endpointNamingFormat: default}}").succeeds(&mut org);
    assert_eq!(org.get("gvc/a")["spec"]["endpointNamingFormat"], "default");
}

#[test]
fn an_org_keeps_the_sections_that_its_manifest_does_not_name_and_null_removes_one() {
    for merges in [false, true] {
        let mut org =
            Org::with("{kind: org, name: o, description: ours, tags: {a: b}, spec: {authConfig: {samlOnly: true}}}");
        org.merges = merges;
        apply("{kind: org, name: o, spec: {sessionTimeoutSeconds: 1000}}").succeeds(&mut org);
        assert_eq!(org.get("")["spec"], yaml("{sessionTimeoutSeconds: 1000, authConfig: {samlOnly: true}}"));
        apply("{kind: org, name: o, spec: {authConfig: null}}").succeeds(&mut org);
        assert_eq!(org.get("")["spec"], yaml("{sessionTimeoutSeconds: 1000}"));
        assert_eq!([&org.get("")["description"], &org.get("")["tags"]], [&json!("ours"), &json!({"a": "b"})]);
    }
}

#[test]
fn a_plan_sends_no_dry_run_of_an_org_or_a_cluster() {
    let mut org = Org::with("{kind: mk8s, name: k}");
    let changed = "[{kind: org, name: o, description: new}, {kind: mk8s, name: k, description: new}]";
    for plan in [apply(changed), apply(changed).release("r").flag("--take-over")] {
        assert_eq!(with_action(&plan.flag("--dry-run").succeeds(&mut org), Action::Update).len(), 2);
    }
    assert!(org.calls.iter().all(|call| call.starts_with("GET ") || call.ends_with("/-query")), "{:?}", org.calls);
}

#[test]
fn a_reply_that_is_not_the_apis_is_a_failure() {
    let page = |status| answered(status, "<html>Sign in</html>");
    let (existing, changed) = ("{kind: group, name: a}", "{kind: group, name: a, description: new}");
    for foreign in [page(200), page(404), reply(200, "{ok: true}"), reply(200, ""), reply(404, "{message: no route}")] {
        for (methods, command) in [
            (&["GET"][..], delete(existing)),
            (&["GET"], apply(existing)),
            (&["POST"], apply("{kind: group, name: new}")),
            (&["PUT", "PATCH"], apply(changed)),
            (&["DELETE"], delete(existing)),
        ] {
            let (mut org, answer) = (Org::with(existing), foreign.clone());
            org.fault = Some(Box::new(move |call| {
                methods.iter().any(|prefix| call.starts_with(prefix)).then(|| answer.clone())
            }));
            let outcome = command.run(&mut org);
            assert_eq!(with_action(&outcome, Action::Failed).len(), 1, "{methods:?} {foreign:?}: {}", told(&outcome));
        }
    }
}

#[test]
fn nothing_is_gone_from_an_endpoint_that_lacks_the_org() {
    let group = "{kind: group, name: a}";
    for command in [delete(group), apply(group).flag("--dry-run")] {
        assert!(command.fails(&mut Org::default()).contains("the endpoint has no org `o`"));
    }
    assert_eq!(told(&delete(group).succeeds(&mut Org::new())), "Absent group a");
}

#[test]
fn a_one_time_value_that_was_lost_is_an_error_until_it_is_dealt_with() {
    let agent = "{kind: agent, name: a}";
    let mut org = Org::with("{kind: agent, name: a, tags: {aileron.cpln.io/unsaved-output: 'true'}}");
    for command in [apply(agent), apply(agent).flag("--dry-run"), apply(agent).release("r")] {
        assert!(command.fails(&mut org).contains("is returned only once and was not saved"));
    }
    delete(agent).succeeds(&mut org);
    assert!(told(&apply(agent).succeeds(&mut org)).contains("was saved in a file"));
    assert_eq!(told(&apply(agent).succeeds(&mut org)), "Unchanged agent a");
}
