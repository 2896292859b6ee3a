use aileron_manifest::canonical::canonical;
use aileron_manifest::change::{Change, Side};
use aileron_manifest::diff::diff;

use crate::{object, resource};

fn describe(change: &Change) -> String {
    let side = |side: &Side| match side {
        Side::Absent => "-".to_owned(),
        Side::Hidden => "***".to_owned(),
        Side::Value(value) => value.to_string(),
    };
    format!("{}: {} > {}", change.path, side(&change.before), side(&change.after))
}

fn changes(kind: &str, before: &str, after: &str) -> Vec<String> {
    let id = resource(&format!("{{kind: {kind}, name: x}}")).id;
    diff(&canonical(&object(before), &id), &canonical(&object(after), &id), &id).iter().map(describe).collect()
}

#[test]
fn what_the_server_rewrites_is_no_change() {
    let written = "spec: {identityLink: //identity/i, firewallConfig: {external: {inboundAllowCIDR: [b, a, a]}},
        containers: [{name: c, image: '//image/x:1', cpu: '0.5', memory: 1024Mi, env: [{name: B}, {name: A}], args: }]}";
    let stored =
        "{id: 1, version: 2, description: x, tags: {}, status: {}, health: {}, gvc: g, spec: {type: serverless,
        supportDynamicTags: false, identityLink: /org/o/gvc/g/identity/i,
        firewallConfig: {external: {inboundAllowCIDR: [a, b], outboundAllowCIDR: []}},
        containers: [{name: c, image: '/org/o/image/x:1', cpu: 500m, memory: 1Gi, env: [{name: A}, {name: B}]}]}}";
    assert_eq!(changes("workload", stored, written), [""; 0]);
    assert_eq!(changes("gvc", "tags: {a: 'true', b: '1'}", "tags: {a: true, b: 1}"), [""; 0]);
}

#[test]
fn list_items_are_matched_by_key_and_order_counts_where_it_does() {
    let before = "spec: {containers: [{name: a, args: [x, z], env: [{name: E, value: '1'}]}, {name: b}]}";
    let after = "spec: {containers: [{name: b}, {name: a, args: [z, x], env: [{name: D}, {name: E, value: '2'}]}]}";
    assert_eq!(
        changes("workload", before, after),
        [
            r#"spec.containers: ["a","b"] > ["b","a"]"#,
            r#"spec.containers[a].args: ["x","z"] > ["z","x"]"#,
            r#"spec.containers[a].env[D].name: - > "D""#,
            r#"spec.containers[a].env[E].value: "1" > "2""#,
        ]
    );
}

#[test]
fn a_new_items_key_is_shown_in_the_path_alone() {
    let change = changes("gvc", "spec: {}", "spec: {env: [{name: A, value: x}]}");
    assert_eq!(change, [r#"spec.env[A].value: - > "x""#]);
}

#[test]
fn an_empty_list_differs_from_a_default_one() {
    let change = changes("workload", "spec: {requestRetryPolicy: {}}", "spec: {requestRetryPolicy: {retryOn: []}}");
    assert!(change[0].starts_with("spec.requestRetryPolicy.retryOn: [\"") && change[0].ends_with("> []"), "{change:?}");
}

#[test]
fn an_empty_block_switches_a_feature_on() {
    let change = changes("mk8s", "spec: {addOns: {}}", "spec: {addOns: {dashboard: {}}}");
    assert_eq!(change, ["spec.addOns.dashboard: - > {}"]);
}

#[test]
fn a_secrets_values_are_hidden_whatever_their_shape() {
    let dictionary = changes("secret", "{type: dictionary, data: {a: x, b: x}}", "{type: dictionary, data: {a: z}}");
    assert_eq!(dictionary, ["data.a: *** > ***", "data.b: *** > -"]);
    assert_eq!(changes("secret", "{data: x}", "{data: {a: z}}"), ["data: *** > ***"]);
    assert_eq!(changes("secret", "{}", "{stringData: {a: z}}"), ["stringData.a: - > ***"]);
}

#[test]
fn registries_are_compared_as_the_server_stores_them() {
    let (written, stored) = ("{type: ecr, data: {repos: [B/x, a, a]}}", "{type: ecr, data: {repos: [a, b/x]}}");
    assert_eq!(changes("secret", stored, written), [""; 0]);
}
