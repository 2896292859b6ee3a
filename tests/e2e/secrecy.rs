//! Credentials outside secrets, Terraform's sensitive and unknown values, and CI workflow commands.

use aileron_tests::{Ran, World, policy};
use serde_json::{Value, json};

use crate::{NO_WRITES, applied, secret};

fn web(container: Value) -> String {
    let mut main = json!({"name": "main", "image": "web:1"});
    main.as_object_mut().unwrap().extend(container.as_object().unwrap().clone());
    format!("---\n{}\n", json!({"kind": "workload", "name": "web", "spec": {"type": "standard", "containers": [main]}}))
}

fn with_password(password: &str) -> String {
    let url = format!("postgres://app:{password}@db/app");
    web(
        json!({"args": ["--token", password], "env": [{"name": "DB_PASSWORD", "value": password}, {"name": "URL", "value": url}]}),
    )
}

#[track_caller]
fn quiet(ran: Ran) -> Ran {
    assert!(!format!("{ran:?}").contains("canary"), "{ran:?}");
    ran
}

#[test]
fn a_changed_password_is_a_change_that_no_plan_shows() {
    let world = applied("apply -", &with_password("canary-old"));
    for format in ["text", "markdown"] {
        quiet(world.aileron(&format!("plan - -o {format}"), &with_password("canary-new"))).says("env[URL].value");
    }
    let plan = quiet(world.aileron("plan - -o json", &with_password("canary-new"))).json();
    let changes = plan[0]["changes"].as_array().unwrap();
    assert!(changes.len() == 3 && changes.iter().all(|change| change["sensitive"] == true), "{plan}");
}

#[test]
fn applying_an_export_keeps_the_passwords_and_digests_that_it_lacks() {
    let world = applied("apply -", &with_password("canary-live"));
    world.console("PATCH", "gvc/g/workload/web", json!({"tags": {"cpln/secret:db": "canary-digest"}}));
    world.take_writes();
    for form in ["terraform", "pulumi-go", "cpln", "crd"] {
        assert!(!quiet(world.aileron(&format!("export --to {form}"), "")).exits(0).stdout.contains("cpln/secret:"));
    }
    let before = world.stored("gvc/g/workload/web");
    for form in ["cpln", "crd"] {
        let exported = world.aileron(&format!("export --to {form}"), "").stdout;
        quiet(world.aileron("apply -", &exported.replace("web:1", "web:2"))).exits(0);
    }
    let after = world.stored("gvc/g/workload/web");
    let mut expected = before["spec"].clone();
    expected["containers"][0]["image"] = "web:2".into();
    assert_eq!(after["spec"], expected);
    assert_eq!(after["tags"]["cpln/secret:db"], "canary-digest");
    world.aileron("export --reveal", "").says("canary-live");
}

fn guardrail(world: &World, spec: &str) {
    world.write("policy.yaml", policy("Guardrail", "g", spec));
}

/// A plan for one workload.
fn plan(sensitive: Value, unknown: Value) -> String {
    let container = json!({"name": "main", "image": "web:1", "env": {"HOOK": "https://example.com/canary-hook"}});
    let values = json!({"name": "web", "gvc": "g", "type": "standard", "container": [container], "firewall_spec": [{"external": [{}]}]});
    let instance = json!({"address": "cpln_workload.web", "mode": "managed", "type": "cpln_workload", "values": values, "sensitive_values": sensitive});
    let change = json!({"address": "cpln_workload.web", "change": {"after_unknown": unknown}});
    json!({"format_version": "1.2", "planned_values": {"root_module": {"resources": [instance]}}, "resource_changes": [change]}).to_string()
}

#[test]
fn a_guardrail_cannot_quote_a_sensitive_value_or_another_resources_secret() {
    let world = World::default();
    let message = "'got ' + object.spec.containers[0].env[0].value";
    guardrail(
        &world,
        &format!(
            "match: {{kinds: [workload]}}, validations: [{{expression: 'false', messageExpression: \"{message}\"}}]"
        ),
    );
    let inputs = [
        plan(json!({"container": [{"env": {"HOOK": true}}]}), json!({})),
        web(json!({"env": [{"name": "A", "value": "canary-1"}]})) + &secret("s", "canary-1"),
        with_password("canary-2"),
    ];
    for input in inputs {
        for command in ["lint - -o github", "lint -", "plan -", "render -"] {
            quiet(world.aileron(&format!("{command} --policy policy.yaml"), &input)).exits(1).says("got (sensitive)");
        }
        quiet(world.aileron("render - --to terraform", &input)).exits(0).says("sensitive = true");
    }
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn a_guardrail_is_violated_only_if_it_depends_on_what_terraform_does_not_know() {
    let world = World::default();
    let ranges = json!({"firewall_spec": [{"external": [{"inbound_allow_cidr": true}]}]});
    for (unknown, scope, expression, code) in [
        (&ranges, "", "!has(object.spec.firewallConfig.external.inboundAllowCIDR)", 1),
        (&ranges, "", "size(object.spec.firewallConfig.external) == 0", 1),
        (&ranges, "", "!has(object.spec.firewallConfig.external.outboundAllowCIDR) && !has(object.tags)", 0),
        (&ranges, "match: {tags: {tier: gold}},", "false", 0),
        (&json!({"tags": {"tier": true}}), "match: {tags: {tier: gold}},", "false", 1),
        (&json!({"gvc": true}), "match: {gvcs: [prod]},", "false", 1),
        (&json!({"gvc": true}), "", "context.gvc.size() > 0", 1),
    ] {
        guardrail(&world, &format!("{scope} validations: [{{expression: '{expression}', message: refused}}]"));
        world.aileron("lint - --policy policy.yaml", &plan(json!({}), unknown.clone())).exits(code);
    }
}

#[test]
fn no_line_is_a_workflow_command_and_data_keeps_its_value() {
    let script = "::error::a\n ##[error]b ##vso[task.complete] ##teamcity[message]\n";
    let world = applied("apply -", &web(json!({"args": [format!("{script}one")]})));
    let changed = web(json!({"args": [format!("{script}two")]}));
    let broken = web(json!({"cpu": "##[error]c"}));
    let safe = |arguments: &str, input: &str| {
        let ran = world.aileron(arguments, input);
        for line in ran.stdout.lines().chain(ran.stderr.lines()) {
            let is_ours = arguments.ends_with("github") && line.starts_with("::error file=");
            assert!(is_ours || !line.trim_start().starts_with("::"), "{arguments}: {line}");
            assert!(!["##[", "##vso[", "##teamcity["].iter().any(|it| line.contains(it)), "{arguments}: {line}");
        }
        ran
    };
    for arguments in ["plan -", "plan - -o markdown", "render - --to terraform", "export"] {
        safe(arguments, &changed).exits(0).says("error::a");
    }
    for format in ["text", "json", "sarif", "github", "junit"] {
        safe(&format!("lint - -o {format}"), &broken).exits(1).says("[error]c");
    }
    let args = json!([format!("{script}two")]);
    assert_eq!(safe("plan - -o json", &changed).json()[0]["changes"][0]["after"], args);
    let rendered = safe("render -", &changed).stdout;
    assert_eq!(safe("render - -o json", &rendered).json()[0]["spec"]["containers"][0]["args"], args);
    world.fault("method=PUT,status=400,message=##[error]refused");
    safe("apply -", &changed).exits(1).says("[error]refused");

    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("c/templates/a.yaml", "kind: group\nname: a\ndescription: '##[error]d'\n");
    world.write("c/templates/NOTES.txt", "::error::notes");
    world.aileron("template a c", "").says("'##[error]d'");
    safe("plan c", "").exits(0);
}
