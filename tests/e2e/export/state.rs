//! What `terraform show -json` prints, as input.

use aileron_tests::{World, policy};
use serde_json::{Value, json};

fn instance(address: &str, values: Value) -> Value {
    let mut words = address.rsplit('.');
    json!({"address": address, "mode": "managed", "name": words.next(), "type": words.next(), "values": values})
}

fn shown(key: &str, resources: &[Value], in_module: &[Value]) -> Value {
    let module = json!({"resources": resources, "child_modules": [{"address": "module.m", "resources": in_module}]});
    json!({"format_version": "1.2", "terraform_version": "1.11.5", key: {"root_module": module}})
}

fn web() -> Value {
    let container = json!({"name": "main", "image": "web:1", "env": {"A": "b"}, "ports": [{"number": 8012}], "command": null, "volume": []});
    instance(
        "module.m.cpln_workload.web",
        json!({"name": "web", "gvc": "g", "type": "standard", "container": [container], "status": [{"endpoint": "x"}]}),
    )
}

#[test]
fn a_state_is_manifests_and_no_finding_shows_a_neighbours_secret() {
    let world = World::default();
    let state = shown(
        "values",
        &[
            instance(
                "cpln_domain_route.r",
                json!({"domain_link": "/org/o/domain/example.com", "domain_port": 443, "prefix": "/", "workload_link": "/org/o/gvc/g/workload/web"}),
            ),
            instance("cpln_domain.d", json!({"name": "example.com", "spec": [{"ports": [{"number": 443}]}]})),
            instance(
                "cpln_secret.s",
                json!({"name": "s", "opaque": [{"payload": "canary"}], "tls": [], "self_link": "/org/o/secret/s"}),
            ),
            instance("cpln_service_account_key.k", json!({"key": "canary"})),
            instance("random_password.p", json!({"result": "canary"})),
        ],
        &[web()],
    );
    world.write("state.json", state.to_string());
    let ran = world
        .aileron("render state.json -o json", "")
        .exits(0)
        .says("cpln_service_account_key.k: no manifest can stand for it");
    let route = json!({"prefix": "/", "workloadLink": "/org/o/gvc/g/workload/web"});
    let container =
        json!({"name": "main", "image": "web:1", "env": [{"name": "A", "value": "b"}], "ports": [{"number": 8012}]});
    assert_eq!(
        ran.json(),
        json!([
            {"kind": "secret", "name": "s", "type": "opaque", "data": {"payload": "canary"}},
            {"kind": "workload", "name": "web", "gvc": "g", "spec": {"type": "standard", "containers": [container]}},
            {"kind": "domain", "name": "example.com", "spec": {"ports": [{"number": 443, "routes": [route]}]}},
        ])
    );
    world.write(
        "policy.yaml",
        policy("Guardrail", "g", "match: {kinds: [domain]}, validations: [{expression: 'false', message: no domains}]"),
    );
    let ran = world.aileron("lint state.json --policy policy.yaml", "").exits(1);
    let ran = ran.says("state.json (module.m.cpln_workload.web)").says("reserved-port").says("no domains");
    assert!(!format!("{ran:?}").contains("canary"));

    world.aileron("lint -", r#"{"version": 4, "terraform_version": "1.11.5"}"#).exits(2).says("terraform show -json");
    world.aileron("lint -", r#"{"format_version": "2.0", "terraform_version": "9"}"#).exits(2).says("too new");
    world.aileron("render -", r#"{"format_version": "1.0"}"#).exits(2).says("holds no Control Plane resource");
    let odd =
        shown("values", &[instance("cpln_gvc.x", json!({"name": 1, "env": 2, "keda": "x", "locations": {}}))], &[]);
    world.aileron("lint -", &odd.to_string()).says("<stdin> (cpln_gvc.x)");
}

#[test]
fn a_plans_unknown_links_are_resolved_and_other_unknowns_are_told_of() {
    let mut plan = shown(
        "planned_values",
        &[],
        &[web(), instance("module.m.cpln_identity.app", json!({"name": "app", "gvc": "g"}))],
    );
    let unknown = json!({"identity_link": true, "description": true, "container": [{"args": true}]});
    plan["resource_changes"] = json!([{"address": "module.m.cpln_workload.web", "module_address": "module.m", "change": {"after_unknown": unknown}}]);
    let expressions = json!({
        "identity_link": {"references": ["cpln_identity.app.self_link", "cpln_identity.app"]},
        "container": [{"args": {"references": ["random_pet.p.id", "random_pet.p"]}}],
    });
    let resource = json!({"mode": "managed", "type": "cpln_workload", "name": "web", "expressions": expressions});
    plan["configuration"] = json!({"root_module": {"module_calls": {"m": {"module": {"resources": [resource]}}}}});
    let ran = World::default().aileron("render - -o json", &plan.to_string()).exits(0);
    assert_eq!(ran.json()[1]["spec"]["identityLink"], "//gvc/g/identity/app");
    assert_eq!(ran.says("module.m.cpln_workload.web.container[0].args is known only after").stderr.lines().count(), 1);
}

#[test]
fn what_is_unknown_in_a_dynamic_block_is_told_of_and_never_applied() {
    let policy = instance("cpln_policy.p", json!({"name": "p", "target_kind": "secret", "target": "all"}));
    let mut plan = shown("planned_values", &[policy], &[web()]);
    plan["resource_changes"] = json!([
        {"address": "cpln_policy.p", "change": {"after_unknown": {"binding": true}}},
        {"address": "module.m.cpln_workload.web", "change": {"after_unknown": {"container": [{"env": {"B": true}, "cpu": true}]}}},
    ]);
    let world = World::default();
    let ran = world.aileron("apply - --rule all=off", &plan.to_string()).exits(2).says("let Terraform apply it");
    ran.says("p.binding is known only").says("container[0].env is known only").says("container[0].cpu is known only");
    assert_eq!(world.take_writes(), crate::NO_WRITES);
}

#[test]
fn a_required_field_that_terraform_does_not_know_yet_is_not_called_missing() {
    let volume_set = instance("cpln_volume_set.v", json!({"name": "data", "gvc": "g", "initial_capacity": 10}));
    let mut plan = shown("planned_values", &[volume_set], &[]);
    World::default().aileron("lint -", &plan.to_string()).exits(1).says("performanceClass");
    plan["resource_changes"] =
        json!([{"address": "cpln_volume_set.v", "change": {"after_unknown": {"performance_class": true}}}]);
    World::default().aileron("lint -", &plan.to_string()).exits(0);
}

#[test]
fn a_part_of_an_org_leaves_the_other_parts() {
    let world =
        crate::applied("apply -", "{kind: org, name: o, description: d, spec: {logging: {fluentd: {host: h}}}}");
    let tracing = instance("cpln_org_tracing.t", json!({"controlplane_tracing": [{"sampling": 5}]}));
    world.aileron("apply -", &shown("values", &[tracing], &[]).to_string()).exits(0).says("1 updated");
    let org = world.sandbox.stored("/org/o").unwrap();
    assert_eq!(
        json!([org["description"], org["spec"]["logging"]["fluentd"]["host"], org["spec"]["tracing"]["sampling"]]),
        json!(["d", "h", 5])
    );
}

#[test]
fn a_diff_masks_what_terraform_marks_as_sensitive() {
    let (world, mut workload) = (World::default(), web());
    workload["sensitive_values"] = json!({"container": [{"env": {"A": true}}]});
    workload["values"]["container"][0]["ports"][0]["number"] = 80.into();
    for value in ["canary-old", "canary-new"] {
        workload["values"]["container"][0]["env"]["A"] = value.into();
        let state = shown("values", &[], std::slice::from_ref(&workload)).to_string();
        for (command, text) in [("plan - -o json", "(sensitive)"), ("plan -", "(sensitive)"), ("apply -", "g/web")] {
            let ran = world.aileron(&format!("{command} --rule all=off"), &state).exits(0).says(text);
            assert!(!format!("{ran:?}").contains("canary"), "{ran:?}");
        }
    }
}
