//! The real kustomize, Helm and pre-commit, running Aileron.

use std::ffi::OsStr;

use aileron_tests::argocd::{documents, path_with_binaries};
use aileron_tests::{Ran, World, fetched, program, repository, run};
use serde_json::{Value, json};

use super::{CONFIG_MAP, IDENTITY, denies_all, tags_team};

fn tool(world: &World, program: impl AsRef<OsStr>, words: &str) -> Ran {
    run(world.command(program).env("PATH", path_with_binaries()).args(words.split_whitespace()), "")
}

fn in_brief(ran: Ran) -> Vec<Value> {
    let brief =
        |it: &Value| json!([it["kind"], it["metadata"]["name"], it["metadata"]["namespace"], it["tags"]["team"]]);
    let mut objects: Vec<Value> = documents(&ran.exits(0).stdout).iter().map(brief).collect();
    objects.sort_by_key(Value::to_string);
    objects
}

#[test]
fn kustomize_runs_the_function() {
    let Some(kustomize) = program("kustomize") else { return };
    let (world, build) = (World::default(), "build --enable-alpha-plugins --enable-exec");
    world.write("kustomization.yaml", "{resources: [objects.yaml], transformers: [function.yaml], secretGenerator: [{name: s, literals: [a=b], options: {labels: {app.kubernetes.io/managed-by: cpln-operator}}}]}");
    world.write(
        "objects.yaml",
        format!("{{apiVersion: cpln.io/v1, kind: identity, metadata: {{name: b}}}}\n{CONFIG_MAP}"),
    );
    world.write("manifests/a.yaml", IDENTITY);
    world.write("policy.yaml", tags_team("x", ""));
    let documented = std::fs::read_to_string(repository("docs/gitops.md")).unwrap();
    world.write(
        "function.yaml",
        documented.split("```yaml\n# function.yaml\n").nth(1).unwrap().split("```").next().unwrap(),
    );
    let objects = in_brief(tool(&world, &kustomize, build));
    assert_eq!(
        (&objects[0], &objects[2..]),
        (
            &json!(["ConfigMap", "other", null, null]),
            &[json!(["identity", "a", "shop", "x"]), json!(["identity", "b", "shop", "x"])][..]
        )
    );
    assert!(objects[1][1].as_str().unwrap().starts_with("s-"), "{objects:?}");
    world.write("policy.yaml", denies_all());
    assert_eq!(tool(&world, &kustomize, build).exits(1).says("Not today.").stdout, "");

    let list = |config: &str| {
        format!("{{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [], functionConfig: {config}}}")
    };
    world.aileron("krm", &list("{kind: ConfigMap, data: {paths: manifests, gvc: other}}")).exits(0).says("gvc: other");
    world.aileron("krm", &list("{spec: {polcy: [a]}}")).exits(2).says("did you mean `policy`?");
    world.aileron("krm", &list("{}")).exits(2).says("holds no object");
    world.aileron("post-render", "").exits(2).says("<stdin> is empty");
    world.aileron("krm", IDENTITY).exits(2).says("not a ResourceList");
}

#[test]
fn both_helms_run_the_post_renderer() {
    let (Some(helm_4), Some(helm_3)) = (program("helm"), fetched("AILERON_HELM_3")) else { return };
    let world = World::default();
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("c/templates/a.yaml", [IDENTITY, CONFIG_MAP].concat());
    run(world.command(&helm_4).args(["plugin", "install"]).arg(repository("integrations/helm")), "").exits(0);
    for (helm, first) in [(helm_4, ""), (helm_3, "--post-renderer-args post-render")] {
        let template = format!("template c --post-renderer aileron {first} --post-renderer-args --policy=policy.yaml");
        world.write("policy.yaml", tags_team("x", ""));
        assert_eq!(
            in_brief(tool(&world, &helm, &template)),
            [json!(["ConfigMap", "other", null, null]), json!(["identity", "a", null, "x"])]
        );
        world.write("policy.yaml", denies_all());
        assert_eq!(tool(&world, &helm, &template).exits(1).stdout, "");
    }
}

#[test]
fn a_password_that_helm_draws_again_replaces_the_live_one_only_with_regenerate() {
    let Some(helm) = program("helm") else { return };
    let world = World::default();
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write(
        "c/templates/a.yaml",
        "kind: secret
name: db
type: dictionary
data:
  host: '{{ or .Values.host \"east\" }}'
  password: '{{ or .Values.password (randAlphaNum 40) }}'
",
    );
    run(world.command(&helm).args(["plugin", "install"]).arg(repository("integrations/helm")), "").exits(0);
    let deploy = |flags: &str| {
        let objects = tool(&world, &helm, &format!("template c --post-renderer aileron {flags}")).exits(0).stdout;
        world.aileron("apply -", &objects)
    };
    let live = |key: &str| world.stored("secret/db")["data"][key].as_str().unwrap().to_owned();
    deploy("").exits(0);
    let first = live("password");

    deploy("").exits(1).says("a generated value would replace the live one in `data.password`");
    assert_eq!(live("password"), first);

    deploy(&format!("--set password={first},host=west")).exits(0);
    assert_eq!((live("password"), live("host")), (first.clone(), "west".to_owned()));

    deploy("--post-renderer-args --regenerate").exits(0);
    assert_ne!(live("password"), first);
}

#[test]
fn pre_commit_runs_the_hook() {
    let (Some(pre_commit), Some(git)) = (program("pre-commit"), program("git")) else { return };
    let world = World::default();
    world.write(".pre-commit-hooks.yaml", std::fs::read(repository(".pre-commit-hooks.yaml")).unwrap());
    world.write("manifests/a.yaml", IDENTITY);
    for words in [
        "init -q",
        "add manifests .pre-commit-hooks.yaml",
        "-c user.name=test -c user.email=test@example.com commit -qm test",
    ] {
        tool(&world, &git, words).exits(0);
    }
    tool(&world, &pre_commit, "try-repo . --all-files").exits(0).says("Passed");
    world.write("manifests/a.yaml", "{kind: workload, name: w}");
    tool(&world, &pre_commit, "try-repo . --all-files").exits(1).says("manifests/a.yaml:1");
}
