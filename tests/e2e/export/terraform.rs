use std::path::Path;

use aileron_sandbox::Options;
use aileron_tests::{Ran, World, built_by_hand, program, run};

use super::{HOSTILE, SENSITIVE_NUMBERS, applied_corpus, applied_files, every_kind, read, with_every_kind};
use crate::{DATABASE, corpus, secret};

/// With the provider in this folder, if there is one. It finds the sandbox by the world's variables.
fn tofu(world: &World, provider: Option<&Path>, arguments: &str) -> Ran {
    let overrides = provider.map(|folder| format!("\"controlplane-com/cpln\" = {folder:?}")).unwrap_or_default();
    world.write("tofurc", format!("provider_installation {{\ndev_overrides {{\n{overrides}\n}}\n}}\n"));
    run(world.command("tofu").env("TF_CLI_CONFIG_FILE", world.folder().join("tofurc")).args(arguments.split(' ')), "")
}

#[test]
fn all_hcl_is_laid_out_as_tofu_would() {
    let Some(_) = program("tofu") else { return };
    let all = with_every_kind(Options::default());
    all.aileron("export --to terraform --keep --out-dir every-kind", "").exits(0);
    all.aileron("render - --to terraform --out-dir every-kind-local", &every_kind()).exits(0);
    all.aileron("render - --to terraform --out-dir shared", &super::apps_of_one_identity(12)).exits(0);
    for (name, text, world) in applied_corpus(Options::default()) {
        all.write(&format!("{name}/main.tf"), world.aileron("export --to terraform", "").exits(0).stdout);
        all.write(&format!("{name}-local/main.tf"), world.aileron("render - --to terraform", &text).exits(0).stdout);
    }
    tofu(&all, None, "fmt -check -diff -recursive").exits(0);
}

/// Built-in resources stand in for the provider's, with the same addresses in `locals` and `depends_on`.
#[test]
fn tofu_makes_a_workload_wait_for_the_policies_that_are_listed_once() {
    let Some(_) = program("tofu") else { return };
    let world = World::default();
    let text = world.aileron("render - --to terraform", &super::apps_of_one_identity(9)).exits(0).stdout;
    let locals = text.split("\n\n").find(|block| block.starts_with("locals")).unwrap();
    let depends_on = text.lines().find(|line| line.contains("depends_on")).unwrap();
    let policies: String = (0..9).map(|n| format!("resource \"terraform_data\" \"p{n}\" {{}}\n")).collect();
    let locals = locals.replace("cpln_policy", "terraform_data");
    world.write("main.tf", format!("{policies}{locals}\nresource \"terraform_data\" \"w\" {{\n{depends_on}\n}}\n"));
    tofu(&world, None, "apply -auto-approve").exits(0);
    let state = tofu(&world, None, "show -json").exits(0).json();
    let workload = state["values"]["root_module"]["resources"].as_array().unwrap().last().unwrap();
    assert_eq!(workload["depends_on"].as_array().unwrap().len(), 9, "{workload}");
}

#[test]
fn links_are_references_secrets_are_variables_and_text_stays_text() {
    let Some(_) = program("tofu") else { return };
    let world = with_every_kind(Options::default());
    world.aileron("export --to terraform --reveal --out-dir out", "").exits(0);
    let hcl = read(&world, "out/main.tf");
    let squeezed = hcl.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "identity_link = cpln_identity.app_api.self_link",
        "pull_secrets = [cpln_secret.registry.name]",
        r#""A" = "cpln://secret/${cpln_secret.keys.name}.port""#,
        "depends_on = [cpln_policy.read_keys]",
        r#"import { to = cpln_workload.app_api id = "app:api" }"#,
        r#"variable "secret_text_payload" { type = string sensitive = true }"#,
    ] {
        assert!(squeezed.contains(expected), "{expected}\n{hcl}");
    }
    assert!(!hcl.contains("AKIA") && read(&world, "out/secrets.auto.tfvars.json").contains("AKIA"));
    assert!(read(&world, "out/.gitignore").contains("secrets.auto.tfvars.json"));

    let literal = hcl.lines().find_map(|line| line.trim().strip_prefix("\"__proto__\" = ")).unwrap();
    world.write("text/main.tf", format!("output \"text\" {{\n  value = {literal}\n}}\n"));
    tofu(&world, None, "-chdir=text apply -auto-approve").exits(0);
    assert_eq!(tofu(&world, None, "-chdir=text output -json text").json(), HOSTILE);
}

#[test]
fn what_the_provider_cannot_express_is_reported() {
    let manifest = "{kind: workload, name: ui, tags: {aileron.cpln.io/ignore-fields: spec.containers, cpln.io/resource-policy: keep}, spec: {
        novelty: {}, defaultOptions: {spot: true, timeoutSeconds: soon},
        containers: [{name: main, image: 'a:1', env: [{name: A, value: x}, {name: A, value: y}]}]}}";
    let world = World::default();
    let mut ran = world.aileron("render - --to terraform", manifest).exits(0).says("prevent_destroy = true");
    for lost in [
        "spec.novelty",
        "spec.defaultOptions.spot",
        "spec.defaultOptions.timeoutSeconds",
        "spec.containers[0].env[0].value",
    ] {
        ran = ran.says(&format!("<stdin>:1:1: workload g/ui: the provider cannot express `{lost}`"));
    }
    let ran = ran.says("requires 3 characters in `name`").says("nothing like `aileron.cpln.io/ignore-fields`");
    assert!(!ran.stdout.contains("import {"));
    let store = DATABASE.replace("db", "store");
    assert_eq!(world.aileron("render - --gvc shop --to terraform", &store).exits(0).stderr, "");
    for kind in ["identity", "volumeset", "workload"] {
        let manifest = format!("{{kind: {kind}, name: store, gvc: eu}}");
        world.aileron("render - --gvc eu --to terraform", &manifest).says("requires 3 characters in `gvc`");
    }
    let sinks =
        "{kind: org, name: o, spec: {logging: {fluentd: {host: a, x: 1}}, extraLogging: [{fluentd: {host: b, y: 1}}]}}";
    world
        .aileron("render - --to terraform", sinks)
        .says("`spec.logging.fluentd.x`")
        .says("`spec.extraLogging[0].fluentd.y`");
    let two_orgs = secret("a", "x") + "---\n{kind: group, name: b, org: other}";
    world.aileron("render - --to terraform", &two_orgs).exits(2).says("a project is for one org");
    world.aileron("render - --out-dir x", DATABASE).exits(2).says("--out-dir is for Terraform");
}

/// The provider cannot do without these, and the vendor's own tests of it expect them of the API.
fn as_the_provider_expects() -> Options {
    let scaling =
        r#"{"metric":"concurrency","target":95,"minScale":1,"maxScale":5,"scaleToZeroDelay":300,"maxConcurrency":0}"#;
    let defaults = [
        &format!("workload:spec.defaultOptions.autoscaling={scaling}"),
        &format!("workload:spec.localOptions.*.autoscaling={scaling}"),
        "domain:spec.ports.*.cors.allowCredentials=false",
        r#"domain:spec.ports.*.cors.maxAge="24h""#,
        r#"mk8s:spec.provider.generic.networking={"serviceNetwork":"10.43.0.0/16","podNetwork":"10.42.0.0/16"}"#,
        "org:spec.sessionTimeoutSeconds=900",
        "org:spec.observability.metricsRetentionDays=30",
        "org:spec.observability.tracesRetentionDays=30",
        "org:spec.observability.defaultAlertEmails=[]",
    ];
    Options { extra_defaults: defaults.iter().map(|it| it.parse().unwrap()).collect(), ..Options::default() }
}

#[test]
fn the_real_provider_validates_it_imports_it_unchanged_and_its_plan_reads_back() {
    let Some((provider, _)) = built_by_hand("AILERON_TERRAFORM_PROVIDER").zip(program("tofu")) else { return };
    let world = World::default();
    world.aileron("render - --gvc shop --to terraform --out-dir numbers", SENSITIVE_NUMBERS).exits(0);
    tofu(&world, Some(&provider), "-chdir=numbers validate -no-color").exits(0);

    let own = ("every-kind".to_owned(), every_kind(), with_every_kind(as_the_provider_expects()));
    let catalog = corpus::outside_files();
    // docs/export.md gives the reasons.
    let in_catalog = "cpln-task-runner back, cpln-task-runner import, duckdb back, duckdb import, \
        manticore back, manticore import, manticore validate, sftpgo import";
    let known = if catalog.is_empty() { "" } else { in_catalog };
    let (mut count, mut failures) = (0, Vec::new());
    for (name, text, world) in [own].into_iter().chain(applied_files(catalog, as_the_provider_expects())) {
        let tofu = |arguments| tofu(&world, Some(&provider), arguments);
        world.aileron("render - --to terraform --out-dir local", &text).exits(0);
        world.aileron("export --to terraform --reveal --out-dir live", "").exits(0);
        let (valid, plan) =
            (tofu("-chdir=local validate -no-color"), tofu("-chdir=live plan -no-color -input=false -out=plan"));
        let back = world.aileron("plan - --exit-code --rule all=off", &tofu("-chdir=live show -json plan").stdout);
        let is_unchanged = plan.code == 0 && plan.stdout.contains(" 0 to add, 0 to change, 0 to destroy");
        for (step, is_good, ran) in
            [("validate", valid.code == 0, valid), ("import", is_unchanged, plan), ("back", back.code == 0, back)]
        {
            if !is_good {
                eprintln!("{name} {step}: {}{}", ran.stdout, ran.stderr);
                failures.push(format!("{} {step}", name.rsplit_once('-').unwrap().0));
            }
        }
        count += 1;
    }
    failures.sort();
    println!("{count} files; these steps failed: {failures:?}");
    assert_eq!(failures.join(", "), known);
}
