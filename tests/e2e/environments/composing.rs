//! Sources, variables and overlays.

use aileron_tests::{World, binary, run};
use serde_json::{Value, json};

use super::{edit, quick, ship};

const WEB: &str = "kind: workload
name: web
spec:
  type: standard
  containers:
    - name: main
      image: ${{ vars.image }}
      args: [a, b]
      env:
        - {name: KEPT, value: '1'}
        - {name: DEBUG, value: 'yes'}
        - {name: TEXT, value: '${{ vars.text }}'}
    - {name: mail, image: 'mail:1'}
  defaultOptions:
    autoscaling:
      maxScale: ${{ vars.replicas }}
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
";

fn project(environment: &str) -> World {
    let world = World::default();
    let vars = "vars:\n  image: 'app:1'\n  replicas: 2\n  text: 1.10\n";
    world.write(
        "aileron.yaml",
        format!("name: shop\nsources: [app]\n{vars}environments:\n  prod: {{org: p, gvc: live, {environment}}}\n"),
    );
    world.write("app/web.yaml", WEB);
    world
}

fn rendered(world: &World, more: &[&str]) -> Value {
    run(world.command(binary("aileron")).args(["render", "--env", "prod", "-o", "json"]).args(more), "").exits(0).json()
}

fn places(world: &World) -> Vec<String> {
    let findings = world.aileron("lint -o json", "").exits(1).json();
    let errors = findings.as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    errors.map(|finding| format!("{}:{}", finding["file"].as_str().unwrap(), finding["line"])).collect()
}

fn write_chart(world: &World, template: &str) {
    world.write("chart/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("chart/templates/all.yaml", template);
}

#[test]
fn a_variable_has_its_fields_type_and_is_never_read_as_yaml() {
    let world = project("vars: {replicas: '3'}");
    let spec = rendered(&world, &[])[0]["spec"].take();
    assert_eq!(
        [&spec["defaultOptions"]["autoscaling"]["maxScale"], &spec["containers"][0]["env"][2]["value"]],
        [&json!(3), &json!("1.10")]
    );
    for text in ["x'}\n---\nkind: gvc", "null", "", "${{ vars.image }}", "[a, b] # c", "007"] {
        let manifests = rendered(&world, &["--var", &format!("text={text}")]);
        assert_eq!(
            (manifests.as_array().unwrap().len(), &manifests[0]["spec"]["containers"][0]["env"][2]["value"]),
            (1, &json!(text))
        );
    }
    edit(&world, "app/web.yaml", "[a, b]", "['$${{ a }} ${B} $(C) ${{env.org}}/${{ env.gvc }}/${{ env.name }}']");
    assert_eq!(rendered(&world, &[])[0]["spec"]["containers"][0]["args"], json!(["${{ a }} ${B} $(C) p/live/prod"]));
}

#[test]
fn what_nothing_declares_is_an_error_at_its_line() {
    let world = project("");
    world.aileron("render --env prod --var imgae=x", "").exits(2).says("did you mean `image`?");
    world.aileron("render --env prd", "").exits(2).says("did you mean `prod`?");
    edit(&world, "app/web.yaml", "args: [a, b]", "args:\n        - |\n          one\n          ${{ vars.nope }}");
    world.aileron("plan --env prod", "").exits(2).says("app/web.yaml:11:").says("`nope`");
    assert_eq!(places(&world), ["app/web.yaml:11"]);
    world.write("app/web.yaml", "{kind: identity, name: ${{ env.name }}}");
    world.aileron("render --env prod", "").exits(2).says("put `${{ }}` in quotes");
}

#[test]
fn an_environments_files_are_not_deployed_as_a_path() {
    let world = quick("");
    ship(&world, "apply manifests").exits(2).says("--env");
    assert_eq!(world.take_writes(), crate::NO_WRITES);
}

#[test]
fn an_overlay_holds_only_what_differs() {
    let world = project("overlays: [app/prod]");
    world.write("app/seeder.yaml", "{kind: identity, name: seeder}");
    let overlay = "{kind: workload, name: web, spec: {firewallConfig: null, containers: [{name: mail, $patch: delete},
        {name: main, args: [c], memory: 1Gi, env: [{name: DEBUG, value: null}, {name: NEW, value: '${{ env.name }}'}]}]}}
---\n{kind: identity, name: seeder, $patch: delete}\n---\n{kind: identity, name: extra}";
    world.write("app/prod/all.yaml", overlay);
    let env =
        json!([{"name": "KEPT", "value": "1"}, {"name": "TEXT", "value": "1.10"}, {"name": "NEW", "value": "prod"}]);
    let container = json!({"name": "main", "image": "app:1", "args": ["c"], "env": env, "memory": "1Gi"});
    let spec =
        json!({"type": "standard", "containers": [container], "defaultOptions": {"autoscaling": {"maxScale": 2}}});
    let expected = json!([{"kind": "workload", "name": "web", "gvc": "live", "spec": spec}, {"kind": "identity", "name": "extra", "gvc": "live"}]);
    assert_eq!(rendered(&world, &[]), expected);
    world.write("app/prod/all.yaml", "");
    world.aileron("render --env prod", "").exits(2).says("app/prod/all.yaml:1:1: the file is empty");
}

#[test]
fn a_finding_points_to_the_file_that_its_value_came_from() {
    let world = project("overlays: [prod.yaml]");
    world.write("prod.yaml", "kind: workload\nname: web\nspec:\n  containers:\n    - name: main\n      memory: lots\n");
    edit(&world, "aileron.yaml", "replicas: 2", "replicas: many");
    edit(&world, "app/web.yaml", "0.0.0.0/0", "everyone");
    let mut found = places(&world);
    found.sort();
    assert_eq!(found, ["aileron.yaml:5", "app/web.yaml:17", "prod.yaml:6"]);
}

#[test]
fn several_charts_get_their_own_values_and_overlays() {
    let world = project("overlays: [prod.yaml], values: {b: [large.yaml]}");
    let charts = "sources: [{chart: chart, name: a, values: [a.yaml]}, {chart: chart, name: b, values: a.yaml}]";
    edit(&world, "aileron.yaml", "sources: [app]", charts);
    write_chart(
        &world,
        "kind: identity\nname: {{ .Release.Name }}\ndescription: {{ add .Values.size 1 }} in {{ .Values.cpln.gvc }}\n",
    );
    world.write("a.yaml", "size: ${{ vars.replicas }}");
    world.write("large.yaml", "size: 9");
    world.write("prod.yaml", "{kind: identity, name: a, tags: {team: x}}");
    let identity =
        |name, description| json!({"kind": "identity", "name": name, "gvc": "live", "description": description});
    let mut first = identity("a", "3 in live");
    first["tags"] = json!({"team": "x"});
    assert_eq!(rendered(&world, &[]), json!([first, identity("b", "10 in live")]));
    write_chart(&world, "kind: identity\nname: {{ .Release.Name }}\ndescription: [a]\n");
    assert_eq!(places(&world), ["chart/templates/all.yaml:3"; 2]);
    world.write("large.yaml", "");
    world.aileron("plan --env prod", "").exits(2).says("large.yaml:1:1: the file is empty");
    edit(&world, "aileron.yaml", "{chart: chart, name: a", "{chart: catalog/redis, name: a");
    world.aileron("lint", "").exits(2).says("`version` is missing");
}

#[test]
fn a_charts_password_outlasts_later_deploys() {
    let world = quick("");
    edit(&world, "aileron.yaml", "[manifests]", "[manifests, {chart: chart}]");
    write_chart(
        &world,
        "{kind: secret, name: {{ .Release.Name }}, type: opaque, data: {payload: {{ randAlphaNum 24 | quote }} }}",
    );
    ship(&world, "plan --env staging --out saved").exits(0);
    ship(&world, "apply --plan saved").exits(0);
    let drawn = world.stored("secret/shop-staging")["data"].take();
    ship(&world, "deploy staging --var mode=new").exits(0);
    ship(&world, "rollback staging").exits(0);
    ship(&world, "deploy review-1").exits(0);
    assert_eq!(world.stored("secret/shop-staging")["data"], drawn);
    assert_ne!(world.stored("secret/shop-review-1")["data"], drawn);
}

#[test]
fn nothing_redirects_an_environment() {
    let world = quick("");
    world.write(".cpln/profiles/default.json", json!({"context": {"org": "stray", "gvc": "stray"}}).to_string());
    let plan = ship(&world, "plan --env production -o json").exits(0).json();
    assert!(
        plan.as_array()
            .unwrap()
            .iter()
            .all(|entry| entry["org"] == "p" && [json!(null), json!("production")].contains(&entry["gvc"]))
    );
    ship(&world, "deploy production --org o").exits(2).says("--org cannot move it");
    ship(&world, "status --env production --gvc g").exits(2).says("--gvc cannot move it");
    let elsewhere = World::default();
    world.write(
        ".cpln/profiles/lab.json",
        json!({"request": {"endpoint": elsewhere.sandbox.url(), "token": "t"}}).to_string(),
    );
    edit(&world, "aileron.yaml", "gvc: production", "gvc: production, token: '${{ secrets.CPLN_PRODUCTION_TOKEN }}'");
    // A profile that is read at all must exist.
    run(super::command(&world, "plan --env production").env("CPLN_PROFILE", "none"), "").exits(0);
    edit(&world, "aileron.yaml", "gvc: staging", "gvc: staging, profile: lab");
    run(super::command(&world, "plan --env staging").env_remove("CPLN_ENDPOINT"), "").exits(0);
    assert!(!elsewhere.sandbox.requests().is_empty());
    world.write("manifests/stray.yaml", "kind: identity\nname: i\ngvc: production\n");
    ship(&world, "deploy review-1").exits(2).says("manifests/stray.yaml:3:6: the gvc of review-1 is `pr-1`");
    assert_eq!(world.take_writes(), crate::NO_WRITES);
}

#[test]
fn a_variable_with_no_value_keeps_the_last_one_given() {
    let world = quick("");
    edit(&world, "aileron.yaml", "image: '//image/shop:1'", "image: null");
    world.aileron("lint --strict --rule runtime=off", "").exits(0);
    ship(&world, "deploy staging").exits(2).says("--var image=VALUE");
    ship(&world, "deploy staging --var image=app:7 --var mode=given").exits(0);
    ship(&world, "deploy staging").exits(0).says("--var mode");
    assert_eq!(super::image(&world, "o/gvc/staging/workload/web"), "app:7");
    assert_eq!(world.stored("gvc/staging")["spec"]["env"][0]["value"], "old");
}

#[test]
fn argo_cd_prints_an_environment_and_reads_only_the_variables_meant_for_it() {
    let world = quick("");
    let generate = |variable: &str| {
        let mut command = world.command(binary("aileron"));
        command.args(["argocd", "generate"]).env("ARGOCD_APP_NAMESPACE", "shop").env(variable, "from-the-sidecar");
        run(
            command.env(
                "ARGOCD_APP_PARAMETERS",
                r#"[{"name": "env", "string": "production"}, {"name": "vars", "map": {"image": "app:9"}}]"#,
            ),
            "",
        )
    };
    edit(&world, "aileron.yaml", "gvc: production", "gvc: production, shared: [//secret/db-production]");
    generate("DATABASE_PASSWORD").exits(2).says("set the variable AILERON_SECRET_DATABASE_PASSWORD");
    generate("AILERON_SECRET_DATABASE_PASSWORD")
        .exits(0)
        .says("management: create-only")
        .says("image: app:9")
        .says("org: p\n")
        .says("gvc: production");
    ship(&world, "graph --env staging").exits(0).says("secret db-staging");
}

#[test]
fn a_slip_that_would_change_nothing_does_not_pass_in_silence() {
    let world = project("overlays: [prod.yaml], vars: {imgae: x}");
    let with_overlay = |overlay: &str| {
        world.write("prod.yaml", overlay);
        world.aileron("render --env prod", "")
    };
    with_overlay("{kind: workload, name: webb}").exits(0).says("did you mean `web`?").says("did you mean `image`?");
    for item in ["{name: mial, $patch: delete}", "{name: main, env: [{name: DEBGU, value: null}]}"] {
        with_overlay(&format!("{{kind: workload, name: web, spec: {{containers: [{item}]}}}}"))
            .exits(2)
            .says("prod.yaml:1:")
            .says("to remove");
    }
    for slip in ["${ secrets.PASSWORD }", "{{ vars.text }}", "${vars.text}"] {
        with_overlay(&format!("{{kind: workload, name: web, description: '{slip}'}}"))
            .exits(2)
            .says("a placeholder is written");
    }
    with_overlay("# nothing").exits(0);
    world.aileron("render --env prod --var image=app:", "").exits(2).says("ends before its tag");
}
