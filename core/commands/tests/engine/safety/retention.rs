//! What stays keeps what it needs, and data goes only when asked for by name.

use aileron_protocol::report::Action;
use serde_json::json;

use super::command::{Chart, Line, apply, delete, told, uninstall, upgrade, with_action};
use super::org::Org;
use crate::script::reply;

const SECRET: &str = "- {kind: secret, name: s, type: opaque, data: {payload: hunter2}}\n";
const GROUP: &str = "- {kind: group, name: stays}\n";
const KEEP: &str = "cpln.io/resource-policy: keep";

/// A database with all that it needs, and the secret `unused`.
fn database(workload_tags: &str) -> String {
    format!(
        "{SECRET}- {{kind: secret, name: unused, type: opaque, data: {{payload: x}}}}
- {{kind: identity, name: i}}
- {{kind: volumeset, name: v}}
- {{kind: policy, name: p, targetKind: secret, targetLinks: [//secret/s],
   bindings: [{{permissions: [reveal], principalLinks: [//gvc/g/identity/i]}}]}}
- {{kind: workload, name: w, tags: {{{workload_tags}}}, spec: {{identityLink: //identity/i, containers: [
   {{name: c, env: [{{name: P, value: 'cpln://secret/s.payload'}}], volumes: [{{uri: 'cpln://volumeset/v', path: /d}}]}}]}}}}
"
    )
}

fn prune_to(manifests: &str) -> Line {
    apply(manifests).release("r").flag("--prune")
}

fn deployed(manifests: &str) -> Org {
    let mut org = Org::new();
    prune_to(manifests).succeeds(&mut org);
    org.take_writes();
    org
}

#[test]
fn any_reference_in_any_field_holds_a_secret() {
    for fields in [
        "spec: {containers: [{name: c, env: [{name: P, value: 'cpln://secret/s.payload'}]}]}",
        "spec: {containers: [{name: c, args: ['--key=cpln://secret/s', x]}]}",
        "spec: {containers: [{name: c, volumes: [{uri: 'cpln://secret/s/tls.key'}]}]}",
        "spec: {containers: [{name: c, envFrom: [{secretRef: {name: s}}]}]}",
        "spec: {unknown: {deep: [[{link: //secret/s}]]}}",
        "unknown: /org/o/secret/s",
        "tags: {uses: 'cpln://secret/s'}",
    ] {
        let mut org = deployed(&format!("{SECRET}{GROUP}"));
        org.add(&format!("[{{kind: gvc, name: far}}, {{kind: workload, name: theirs, gvc: far, {fields}}}]"));
        let pruned = told(&prune_to(GROUP).succeeds(&mut org));
        assert!(pruned.contains("Kept secret s: it is needed by workload far/theirs"), "{fields}: {pruned}");
        assert!(delete(SECRET).release("r").fails(&mut org).contains("needed by workload far/theirs"));
        assert!(org.has("secret/s"));
    }
}

#[test]
fn a_similar_name_or_a_firewalls_caller_is_no_need() {
    let going = format!("{SECRET}- {{kind: workload, name: caller}}\n");
    let mut org = Org::with(&format!(
        "{going}- {{kind: workload, name: w, description: s, spec: {{a: 'cpln://secret/s-2', b: /org/p/secret/s,
           firewallConfig: {{internal: {{inboundAllowWorkload: [//gvc/g/workload/caller]}}}}}}}}"
    ));
    assert_eq!(with_action(&delete(&going).succeeds(&mut org), Action::Delete).len(), 2);
}

#[test]
fn the_orgs_own_settings_hold_a_secret() {
    let mut org = Org::with(SECRET);
    org.edit("")["spec"] = json!({"logging": {"s3": {"credentials": "//secret/s"}}});
    assert!(delete(SECRET).fails(&mut org).contains("needed by org o"));
}

#[test]
fn a_kept_workload_keeps_its_identity_its_policies_and_its_secrets() {
    let manifests = database(KEEP);
    let outcomes = [
        prune_to(GROUP).succeeds(&mut deployed(&manifests)),
        delete(&manifests).flag("--delete-volume-sets").succeeds(&mut Org::with(&manifests)),
        {
            let mut org = Org::new();
            upgrade(&Chart::of(&documents(&manifests))).succeeds(&mut org);
            uninstall().succeeds(&mut org)
        },
    ];
    for outcome in outcomes {
        assert_eq!(with_action(&outcome, Action::Delete), ["secret unused"], "{}", told(&outcome));
    }
}

/// A chart cannot hold a list of manifests.
fn documents(list: &str) -> String {
    format!("\n{list}").replace("\n- ", "\n---\n")
}

#[test]
fn a_workload_that_stays_keeps_the_only_policy_that_reveals_its_secret() {
    let (all, policy) = (database(""), "{kind: policy, name: p}");
    assert!(delete(policy).fails(&mut Org::with(&all)).contains("needed by workload g/w"));
    let mut org = Org::with(&all);
    org.add(
        "{kind: policy, name: successor, targetKind: secret, target: all,
          bindings: [{permissions: [reveal], principalLinks: [//gvc/g/identity/i]}]}",
    );
    delete(policy).succeeds(&mut org);
    assert!(!org.has("policy/p"));
}

#[test]
fn a_held_volume_set_keeps_the_secrets_of_the_workload_that_mounted_it() {
    let mut org = deployed(&database(""));
    for _ in 0..2 {
        let outcome = prune_to(GROUP).succeeds(&mut org);
        assert!(told(&outcome).contains("Kept secret s: it is needed by volumeset g/v"), "{}", told(&outcome));
        assert!(org.has("volumeset/v") && org.has("secret/s") && !org.has("workload/w") && !org.has("secret/unused"));
    }
    let outcome = prune_to(GROUP).flag("--delete-volume-sets").succeeds(&mut org);
    assert_eq!(with_action(&outcome, Action::Delete), ["volumeset g/v", "secret s"]);
}

#[test]
fn a_held_volume_set_keeps_the_secrets_of_a_workload_that_stays_and_no_longer_mounts_it() {
    let mut org = deployed(&database(""));
    let stateless = "- {kind: workload, name: w, spec: {containers: [{name: c}]}}";
    for command in [prune_to(stateless).flag("--dry-run"), prune_to(stateless), prune_to(stateless)] {
        let outcome = command.succeeds(&mut org);
        assert!(told(&outcome).contains("Kept secret s: it is needed by volumeset g/v"), "{}", told(&outcome));
    }
    assert!(org.has("secret/s") && !org.has("secret/unused"));
}

#[test]
fn a_volume_set_outlives_delete_and_keeps_its_gvc_unless_its_data_is_to_go() {
    let all = format!("{}- {{kind: gvc, name: g}}", database(""));
    let mut org = Org::with(&all);
    let outcome = delete(&all).succeeds(&mut org);
    assert!(told(&outcome).contains("Kept volumeset g/v: it stores data; --delete-volume-sets deletes it"));
    assert!(org.has("volumeset/v") && org.has("gvc/g") && org.has("secret/s"));
    delete(&all).flag("--delete-volume-sets").succeeds(&mut org);
    assert!(!org.has("volumeset/v") && !org.has("gvc/g") && !org.has("secret/s"));
}

#[test]
fn resources_that_need_each_other_go_together() {
    let all = "[{kind: gvc, name: h, spec: {loadBalancer: {ipSet: //ipset/a}}}, {kind: ipset, name: a, spec: {link: //gvc/h}},
        {kind: domain, name: a.io}, {kind: domain, name: www.a.io, spec: {gvcLink: //gvc/h}}]";
    let mut org = Org::with(all);
    assert!(delete("{kind: domain, name: a.io}").fails(&mut org).contains("needed by domain www.a.io"));
    assert_eq!(with_action(&delete(all).succeeds(&mut org), Action::Delete).len(), 4);
}

#[test]
fn what_needs_a_resource_goes_before_it() {
    let outcome = delete(&database("")).flag("--delete-volume-sets").succeeds(&mut Org::with(&database("")));
    let order = with_action(&outcome, Action::Delete);
    let place = |title: &str| order.iter().position(|other| other == title).unwrap();
    for needed in ["policy p", "identity g/i", "secret s", "volumeset g/v"] {
        assert!(place("workload g/w") < place(needed), "{order:?}");
    }
}

#[test]
fn a_plan_prunes_what_only_the_old_manifest_needed() {
    let gvc = |links: &str| format!("- {{kind: gvc, name: h, spec: {{pullSecretLinks: [{links}]}}}}\n");
    let mut org = deployed(&(gvc("//secret/s") + SECRET));
    let pruned = |manifests: &str, org: &mut Org| {
        [prune_to(manifests).flag("--dry-run"), prune_to(manifests)]
            .map(|command| with_action(&command.succeeds(org), Action::Delete))
    };
    assert_eq!(pruned(&gvc("//secret/s"), &mut org), [[""; 0]; 2]);
    assert_eq!(pruned(&gvc(""), &mut org), [["secret s"]; 2]);
}

#[test]
fn only_the_releases_own_resources_are_pruned_though_the_server_ignores_the_query() {
    let owned = |name, owner| format!("- {{kind: workload, name: {name}, tags: {{aileron.cpln.io/owner: {owner}}}}}\n");
    let mut org = Org::with(&(owned("left", "v1/release/r") + &owned("theirs", "v1/release/rr") + SECRET));
    let outcome = prune_to("{kind: workload, name: stays}").succeeds(&mut org);
    assert_eq!(told(&outcome), "Create workload g/stays\nDelete workload g/left");
}

#[test]
fn one_environment_never_prunes_another_under_the_same_release_name() {
    let mut org = deployed("[{kind: gvc, name: prod}, {kind: workload, name: w, gvc: prod}]");
    let outcome = prune_to("{kind: gvc, name: staging}").succeeds(&mut org);
    assert_eq!(told(&outcome).matches("the input says nothing of GVC `prod`").count(), 2);
    assert_eq!(org.take_writes(), ["POST /org/o/gvc/staging"]);
    assert_eq!(with_action(&prune_to(GROUP).succeeds(&mut org), Action::Delete).len(), 3);
}

#[test]
fn a_secret_that_was_only_skipped_is_held() {
    let mut org = deployed(SECRET);
    let input = format!("{GROUP}- {{apiVersion: v1, kind: Secret, metadata: {{name: s}}}}");
    let outcome = apply(&input).release("r").flag("--prune").succeeds(&mut org);
    assert!(told(&outcome).contains("Kept secret s: the input has a Secret of its name, which was skipped"));
}

#[test]
fn a_list_that_fails_prunes_nothing() {
    for failing in ["POST /org/o/group/-query", "GET /org/o/workload", "GET /org/o"] {
        let mut org = deployed(&format!("{SECRET}{GROUP}"));
        org.fault = Some(Box::new(move |call| (call == failing).then(|| reply(0, "timed out"))));
        assert!(prune_to(GROUP).fails(&mut org).contains("nothing is pruned"), "{failing}");
        assert!(org.has("secret/s"));
    }
}

#[test]
fn one_empty_list_is_no_reason_to_delete() {
    let mut org = Org::with(&database(""));
    let is_list = |call: &str| {
        call.starts_with("GET")
            && ["workload", "policy", "identity", "volumeset"].iter().any(|part| call.ends_with(part))
    };
    org.fault = Some(Box::new(move |call| is_list(call).then(|| reply(200, "{items: []}"))));
    delete(SECRET).fails(&mut org);
    delete("{kind: gvc, name: g}").fails(&mut org);
    assert_eq!(org.take_writes(), [""; 0]);
}

#[test]
fn a_refused_query_does_not_confirm_an_empty_list() {
    let mut org = Org::with(&database(""));
    org.fault = Some(Box::new(|call| match call {
        "GET /org/o/workload" => Some(reply(200, "{items: []}")),
        "POST /org/o/workload/-query" => Some(reply(403, "{message: denied}")),
        _ => None,
    }));
    assert!(delete("{kind: identity, name: i}").fails(&mut org).contains("needed by workload g/w"));
}

#[test]
fn a_token_that_is_kept_to_one_gvc_sees_what_is_needed_there() {
    let mut org = Org::with(&format!("{}- {{kind: identity, name: idle}}", database("")));
    org.fault = Some(Box::new(|call| (!call.contains("/gvc/g")).then(|| reply(403, "{message: denied}"))));
    assert!(delete("{kind: identity, name: i}").fails(&mut org).contains("needed by workload g/w"));
    delete("{kind: identity, name: idle}").succeeds(&mut org);
}
