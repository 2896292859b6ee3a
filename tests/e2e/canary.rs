//! A secret and a token go through every command that is not meant to print them, on good days and bad.

use aileron_sandbox::Options;
use aileron_tests::{Ran, World, binary, policy, repository, run};
use serde_json::json;

use crate::workload;

/// As it is, and as a Secret's data would have it.
const SIGNS: [&str; 2] = ["canary", "Y2FuYXJ5"];
const TOKEN: &str = "canary-token";

fn secrets(value: &str) -> String {
    let annotations = "labels: {app.kubernetes.io/managed-by: cpln-operator}, annotations: {cpln.io/org: o}";
    format!(
        "---\nkind: secret\nname: a\ntype: dictionary\ndata:\n  password: {value}\n\
         ---\n{{apiVersion: v1, kind: Secret, metadata: {{name: b, {annotations}}}, stringData: {{payload: {value}}}}}\n{}",
        workload("web", "web:1", "")
    )
}

/// Each is wrong at or beside the value.
const BROKEN: [&str; 9] = [
    "kind: secret\nname: a\ntype: opaque\ndata: {payload: \"canary-1}\n",
    "kind: secret\nname: a\ntype: opaque\ndata:\n  payload: canary-1\n  payload: canary-2\n",
    "kind: secret\nname: a\ntype: opaque\ndata:\n  payload: canary-1\n  encoding: base64\n",
    "kind: secret\nname: a\ntype: opaque\ndata: [canary-1]\n",
    "kind: secret\nname: a\ntype: tls\ndata: {cert: canary-1, kye: canary-2}\n",
    "kind: secret\nname: a\ntype: docker\ndata: '{\"canary-1\"'\n",
    "{kind: secret, name: A_, type: aws, data: {accessKey: canary-1, secretKey: *canary}}",
    "{kind: secret, name: a, type: opaque, stringData: {payload: canary-1}}",
    "{apiVersion: v1, kind: Secret, metadata: {name: b, labels: {app.kubernetes.io/managed-by: cpln-operator}}, data: {a: canary-1!}}",
];

fn quiet(world: &World, arguments: &str, input: &str) -> Ran {
    let ran = run(world.command(binary("aileron")).env("CPLN_TOKEN", TOKEN).args(arguments.split(' ')), input);
    assert!(!SIGNS.iter().any(|sign| format!("{ran:?}").contains(sign)), "{arguments}: {input}\n{ran:?}");
    assert!(!ran.stderr.contains("Usage:"), "{ran:?}");
    ran
}

fn commands() -> Vec<String> {
    let findings = ["text", "json", "sarif", "github", "junit"]
        .map(|format| format!("lint - --rule security=warning -o {format}"));
    let reports =
        ["plan - --unmanaged --show-transforms", "apply - --release r --prune", "delete - --dry-run --release r"];
    let reports =
        reports.into_iter().flat_map(|it| ["text", "json", "markdown"].map(|format| format!("{it} -o {format}")));
    let others = [
        "graph -",
        "render - --to terraform",
        "render - --to pulumi-go",
        "export",
        "export --to crd",
        "export --reveal --to terraform",
    ];
    findings.into_iter().chain(reports).chain(others.map(str::to_owned)).collect()
}

#[test]
fn no_command_shows_them_whatever_the_input() {
    let world = World::default();
    for (index, command) in commands().iter().enumerate() {
        quiet(&world, command, &secrets(&format!("canary-{index}")));
        for input in BROKEN {
            quiet(&world, command, input);
        }
    }
    assert!(world.stored("secret/a")["data"]["password"].as_str().unwrap().starts_with("canary-"));
    // Those that print secrets on success must not in an error.
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    for input in BROKEN {
        world.write("c/templates/in.yaml", input);
        let items = format!("items:\n- {}", input.trim_end().replace('\n', "\n  "));
        let list = format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n{items}\n");
        let in_chart = |arguments: &str| {
            run(world.command(binary("aileron")).current_dir(world.folder().join("c")).args(arguments.split(' ')), "")
        };
        let filters = ["render -", "render - --to crd", "post-render"].map(|command| world.aileron(command, input));
        let others = [world.aileron("krm", &list), in_chart("template . --to crd"), in_chart("argocd generate")];
        for ran in filters.iter().chain(&others) {
            assert!(
                !SIGNS.iter().chain(&["not a ResourceList", "Usage:"]).any(|it| ran.stderr.contains(it)),
                "{ran:?}"
            );
        }
    }
}

#[test]
fn nor_when_the_server_or_a_policy_quotes_them() {
    let echo = "validations: [{expression: 'false', messageExpression: 'string(object.data.password)'}]";
    for status in [400, 401, 403, 422] {
        let world = World::default();
        quiet(&world, "apply -", &secrets("canary-old")).exits(0);
        world.write("policy.yaml", policy("Guardrail", "echo", &format!("match: {{kinds: [secret]}}, {echo}")));
        quiet(&world, "plan - --policy policy.yaml", &secrets("canary-new")).exits(1).says("guardrail/echo");
        world.fault(&format!("method=PUT,path=/secret,status={status},message=canary-new and {TOKEN} are refused"));
        world.fault(&format!("method=GET,path=/policy,status={status},message={TOKEN} is refused"));
        quiet(&world, "apply -", &secrets("canary-new")).says("refused");
        for command in &commands() {
            quiet(&world, command, &secrets("canary-new"));
        }
    }
}

#[test]
fn nor_in_a_releases_life() {
    let world = World::with(Options { token: Some(TOKEN.to_owned()), ..Options::default() });
    let chart = repository("charts/postgres").display().to_string();
    quiet(&world, &format!("release install db {chart} --set password=canary-1"), "").exits(0);
    quiet(&world, &format!("release upgrade db {chart} --set password=canary-2"), "").exits(0);
    assert_eq!(world.stored("secret/g-db-credentials")["data"]["password"], json!("canary-2"));
    quiet(&world, &format!("release upgrade db {chart} --set password[0]=canary-3"), "").exits(2);
    quiet(&world, &format!("release upgrade db {chart} --set password=canary-3,oops"), "").exits(2);
    world.fault("method=PUT,path=/g-db-credentials,times=1,status=400,message=canary-4 is refused");
    quiet(&world, &format!("release upgrade db {chart} --set password=canary-4"), "").exits(1);
    for command in ["history db", "history db -o json", "list", "rollback db 1", "uninstall db"] {
        quiet(&world, &format!("release {command}"), "").exits(0);
    }
}
