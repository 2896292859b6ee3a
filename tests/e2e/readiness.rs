//! `--ready` means up.

use aileron_tests::World;
use serde_json::json;

use crate::{secret, workload};

#[test]
fn it_waits_for_the_new_version_and_says_why_it_is_not_up() {
    let world = World::default();
    let suspended = workload("idle", "a", "defaultOptions: {suspend: true}");
    let ran = world.aileron("apply - --ready", &(workload("w", "good", "") + &suspended)).exits(0);
    ran.says("workload g/w created, ready").says("workload g/idle created, suspended");
    let failed = world.aileron("apply - --ready --timeout 3s -o json", &workload("w", "sandbox-fail", "")).exits(1);
    assert_eq!([&failed.json()[0]["action"], &failed.json()[0]["readiness"]], ["update", "not-ready"]);
    failed.says("waiting for workload g/w: ").says("container main: ");
}

#[test]
fn a_crash_loop_ends_the_wait_even_if_the_workload_reports_ready() {
    for image in ["sandbox-fail", "sandbox-crash"] {
        World::default().aileron("apply - --ready", &workload("w", image, "")).exits(1).says("it keeps crashing");
    }
}

#[test]
fn neither_being_a_job_nor_a_neighbour_that_cannot_start_excuses_a_crash_loop() {
    let job = workload("job", "sandbox-fail", "type: cron, job: {schedule: '0 1 * * *'}");
    let stalled =
        workload("stalled", "app:1", "").replace("ports", "env: [{name: A, value: 'cpln://secret/no'}], ports");
    let entries = World::default().aileron("apply - --ready --timeout 8s -o json", &(job + &stalled)).exits(1).json();
    assert!(entries[0]["message"].as_str().unwrap().starts_with("it keeps crashing"), "{entries}");
}

#[test]
fn a_domain_has_its_url() {
    let domain = "{kind: domain, name: example.com, spec: {dnsMode: cname, ports: [{number: 443, \
                  routes: [{prefix: /api, workloadLink: //gvc/g/workload/w}]}]}}";
    World::default().aileron("apply - --ready", domain).exits(0).says("    https://example.com/api\n");
}

#[test]
fn only_a_workload_that_is_open_to_the_internet_has_a_url() {
    let public = workload("public", "app:1", "firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}");
    let (world, manifests) = (World::default(), public + &workload("private", "app:1", ""));
    let entries = world.aileron("apply - --ready -o json", &manifests).exits(0).json();
    let url = entries[0]["urls"][0].as_str().unwrap();
    assert!(url.starts_with("https://public") && entries[1]["urls"][0].is_null(), "{entries}");
    world.aileron("apply - --ready", &manifests).exits(0).says(url);
}

#[test]
fn a_workload_that_may_not_reveal_its_secret_is_not_ready() {
    let reader = workload("w", "app:1", "identityLink: //identity/app")
        .replace("ports", "env: [{name: A, value: 'cpln://secret/s'}], ports");
    let (world, manifests) = (World::default(), reader + &secret("s", "x") + "---\n{kind: identity, name: app}\n");
    world.aileron("apply - --ready --timeout 2s", &manifests).exits(1).says("not ready: timed out").says("reveal");
    let grant = json!({"kind": "policy", "name": "p", "targetKind": "secret", "target": "all",
        "bindings": [{"permissions": ["reveal"], "principalLinks": ["//gvc/g/identity/app"]}]});
    world.aileron("apply - --ready", &format!("{manifests}---\n{grant}")).exits(0).says(", ready");
}

#[test]
fn an_identity_whose_cloud_binding_fails_is_reported() {
    let identity = |name: &str, policy: &str| {
        format!(
            "---\n{{kind: identity, name: {name}, aws: {{cloudAccountLink: //cloudaccount/aws, policyRefs: [{policy}]}}}}\n"
        )
    };
    let account =
        "{kind: cloudaccount, name: aws, provider: aws, data: {roleArn: 'arn:aws:iam::123456789012:role/cpln'}}\n";
    let manifests = account.to_owned() + &identity("bad", "sandbox-fail") + &identity("good", "reader");
    let entries = World::default().aileron("apply - --ready -o json", &manifests).exits(1).json();
    assert_eq!([&entries[1]["readiness"], &entries[2]["readiness"]], ["not-ready", "ready"]);
    assert!(entries[1]["message"].as_str().unwrap().contains("aws"), "{entries}");
}
