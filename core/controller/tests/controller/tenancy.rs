use aileron_controller::configure_namespace;
use aileron_protocol::operator::{ObservedState, OperatorConfig};
use serde_json::json;

use crate::support::{config, no_effect, observed, reconcile, watched, yaml};

/// Whether the object's reconcile is forbidden in this namespace. What is granted gets as far as needing a token.
fn is_forbidden(namespace: &str, object: &str) -> bool {
    let provider = yaml(
        "{metadata: {name: p}, spec: {org: o, credentials: {secret: s}, namespaces: ['team-*'],
        kinds: [group, policy], names: ['a-*'], shared: [//serviceaccount/ci]}}",
    );
    let (config, metadata) =
        (OperatorConfig { is_namespaced: true, ..config() }, json!({"metadata": {"name": namespace}}));
    let mut object = watched(&yaml(&format!("{{apiVersion: cpln.io/v1, {object}}}")));
    object.validation.namespace =
        configure_namespace(&config, Some(&metadata.to_string()), &[provider.to_string()]).unwrap().document;
    let plan = reconcile(&object, &ObservedState { has_token: false, ..observed() }, 0, no_effect).unwrap();
    assert!(["Forbidden", "TokenMissing"].contains(&&*plan.reason), "{plan:?}");
    plan.reason == "Forbidden"
}

#[test]
fn only_what_is_listed_is_granted() {
    let group = "kind: group, org: o, metadata: {name: a-1}";
    assert!(!is_forbidden("team-a", group) && is_forbidden("other", group));
    assert!(!is_forbidden("team-a", &format!("{group}, memberLinks: [//serviceaccount/ci]")));
    for object in [
        group.replace("a-1", "b-1"),
        group.replace("org: o", "org: p"),
        group.replace("group", "serviceaccount"),
        group.replace("a-1", "a-1, annotations: {aileron.cpln.io/take-over: 'true'}"),
        format!("{group}, memberLinks: [//serviceaccount/admin]"),
        format!("{group}, memberQuery: {{}}"),
        group.replace("group", "policy, targetKind: group, target: all"),
    ] {
        assert!(is_forbidden("team-a", &object), "{object}");
    }
}

fn is_elsewhere(shards: &str, shard: &str, metadata: &str) -> Result<bool, String> {
    let config = OperatorConfig { shards: yaml(shards).to_string(), shard: shard.to_owned(), ..config() };
    Ok(configure_namespace(&config, Some(&json!({"metadata": yaml(metadata)}).to_string()), &[])?.is_elsewhere)
}

#[test]
fn a_namespace_is_in_the_first_shard_that_fits_or_else_the_main_one() {
    let shards = "[{name: east, namespaces: ['e-*']}, {name: gold, labels: {tier: gold}}]";
    for (metadata, home) in [
        ("{name: e-1, labels: {tier: gold}}", "east"),
        ("{name: w, labels: {tier: gold}}", "gold"),
        ("{name: w}", ""),
        ("{name: 1, labels: [a]}", ""),
        ("7", ""),
    ] {
        for shard in ["", "east", "gold"] {
            assert_eq!(is_elsewhere(shards, shard, metadata), Ok(shard != home), "{metadata} in {shard}");
        }
    }
}

#[test]
fn a_mistake_in_the_shards_is_refused() {
    for shards in
        ["[{name: a}]", "[{name: A, namespaces: [x]}]", "[{name: a, namespaces: [x]}, {name: a, namespaces: [z]}]"]
    {
        assert!(is_elsewhere(shards, "", "{}").unwrap_err().contains("needs a name of its own"), "{shards}");
    }
    assert_eq!(is_elsewhere("[]", "a", "{}").unwrap_err(), "\"a\" is not among the shards");
}
