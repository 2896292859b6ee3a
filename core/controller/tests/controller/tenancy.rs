use aileron_controller::configure_namespace;
use aileron_protocol::operator::{ObservedState, OperatorConfig};
use serde_json::{Value, json};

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

/// The Ready condition and the record of an object in the namespace `n`, under ProviderConfigs with these specs.
fn under(specs: &[&str], object: &str) -> (String, Value) {
    let provider = |(spec, name): (&&str, char)| {
        let spec = yaml(&format!("{{org: o, credentials: {{secret: s}}, namespaces: [n], {spec}}}"));
        json!({"metadata": {"name": name}, "spec": spec}).to_string()
    };
    let providers: Vec<String> = specs.iter().zip('a'..).map(provider).collect();
    let config = OperatorConfig { is_namespaced: true, ..config() };
    let mut object =
        watched(&yaml(&format!("{{apiVersion: cpln.io/v1, metadata: {{name: x, namespace: n}}, {object}}}")));
    object.validation.namespace =
        configure_namespace(&config, Some(r#"{"metadata": {"name": "n"}}"#), &providers).unwrap().document;
    let plan = reconcile(&object, &ObservedState { has_token: false, ..observed() }, 0, no_effect).unwrap();
    let mut status = crate::managed::status_in(&plan);
    (format!("{}: {}", plan.reason, status["conditions"][0]["message"].as_str().unwrap()), status["aileron"].take())
}

#[test]
fn a_mistyped_kind_takes_nothing_else_away_and_a_refusal_says_what_is_allowed() {
    let spec = "kinds: [identity, ipsett], gvcs: [g, h-*]";
    assert!(under(&[spec], "kind: identity, gvc: g").0.starts_with("TokenMissing"));
    for (object, allowed) in [
        ("kind: identity, gvc: other", "a grants the GVCs [g, h-*]"),
        ("kind: ipset", "a grants the kinds [identity, ipsett]"),
        ("kind: identity, gvc: g, org: p", "a grants the org [o]"),
    ] {
        let (ready, _) = under(&[spec], object);
        assert!(ready.starts_with("Forbidden") && ready.ends_with(allowed), "{ready}");
    }
    assert!(under(&[], "kind: ipset, org: o").0.ends_with("it is in none's `namespaces`"));
}

#[test]
fn of_two_grants_the_higher_priority_is_used_and_then_the_first_by_name() {
    let used = |second: &str| under(&["kinds: [identity], gvcs: ['*']", second], "kind: identity, gvc: g").1;
    let record = used("kinds: ['*'], gvcs: [g]");
    assert_eq!(json!([record["providerConfig"], record["org"], record["gvc"]]), json!(["a", "o", "g"]));
    assert_eq!(used("kinds: ['*'], gvcs: [g], priority: 1")["providerConfig"], "b");
    assert_eq!(used("kinds: ['*'], gvcs: [h], priority: 1")["providerConfig"], "a");
}

#[test]
fn the_orgs_images_need_a_grant_and_a_list_of_images_holds_for_all() {
    let may_run = |more: &str, image: &str| {
        let workload =
            format!("kind: workload, gvc: g, spec: {{type: standard, containers: [{{name: m, image: '{image}'}}]}}");
        !under(&[&format!("kinds: [workload], gvcs: [g], names: [red-*], {more}")], &workload)
            .0
            .starts_with("Forbidden")
    };
    for own in ["//image/", "/org/o/image/", "o.registry.cpln.io/", "O.Registry.cpln.io:443/"] {
        assert!(may_run("", &format!("{own}red-web:1")) && !may_run("", &format!("{own}blue:1")), "{own}");
        assert!(!may_run("", &format!("{own}red-web/../blue:1")), "{own}");
        assert!(may_run("shared: [//image/blue]", &format!("{own}blue:1")), "{own}");
        assert!(may_run("images: ['//image/blue:1']", &format!("{own}blue:1")), "{own}");
        assert!(!may_run("images: ['//image/blue:1']", &format!("{own}red-web:1")), "{own}");
    }
    assert!(may_run("", "nginx:1") && !may_run("", "/org/other/image/a:1"));
    assert!(may_run("images: [example.com/red/*]", "example.com/red/a:1"));
    assert!(!may_run("images: [example.com/red/*]", "nginx:1") && !may_run("images: []", "nginx:1"));
}
