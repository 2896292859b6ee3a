//! The plugin's two commands, as the sidecar runs them.

use std::os::unix::fs::symlink;

use aileron_tests::argocd::{documents, shipped, sidecar};
use aileron_tests::{Ran, World, policy, repository, run};
use serde_json::{Value, json};

use super::{CONFIG_MAP, IDENTITY, denies_all, tags_team};

fn repo(files: &[(&str, &str)]) -> World {
    let world = World::default();
    world.write("repo/aileron.yaml", "{org: o, gvc: g}");
    for (path, content) in files {
        world.write(&format!("repo/{path}"), content);
    }
    world
}

fn generate(world: &World, variables: &[(&str, &str)]) -> Ran {
    sidecar(world, "/generate", "app", variables)
}

fn with_parameters(world: &World, parameters: Value) -> Ran {
    generate(world, &[("ARGOCD_APP_PARAMETERS", &parameters.to_string())])
}

#[track_caller]
fn refused(ran: Ran, words: &str) {
    assert!(
        ran.code != 0 && ran.stdout.is_empty() && ran.stderr.starts_with("error: ") && !ran.stderr.contains("canary"),
        "{ran:?}"
    );
    ran.says(words);
}

fn chart(template: &str) -> World {
    let values = "{a: chart, b: chart, c: chart, d: chart, deep: {n: 1, x.y: true}, list: [1]}";
    repo(&[
        ("app/Chart.yaml", "{name: c, version: 1.0.0}"),
        ("app/values.yaml", values),
        ("app/templates/a.yaml", template),
    ])
}

#[test]
fn a_folder_becomes_objects_in_the_destination_with_others_passed_through() {
    let pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {hostPID: yes, mode: 0755, tag: '1.10'}}";
    let world =
        repo(&[("app/a.yaml", &[CONFIG_MAP, "---\n{kind: identity, name: a, description: null}\n", pod].concat())]);
    let objects = documents(&generate(&world, &[]).exits(0).stdout);
    let metadata = json!({"name": "a", "namespace": "default", "annotations": {"argocd.argoproj.io/sync-wave": "0"}});
    assert_eq!(
        objects[1],
        json!({"apiVersion": "cpln.io/v1", "kind": "identity", "metadata": metadata, "org": "o", "gvc": "g"})
    );
    assert_eq!(
        (&objects[0], &objects[2]["spec"]),
        (&documents(CONFIG_MAP)[0], &json!({"hostPID": true, "mode": 493, "tag": "1.10"}))
    );
    for parameters in ["null", "[]", "", r#"[{"name": "org", "string": ""}, {"name": "set"}]"#] {
        assert_eq!(
            generate(&world, &[("ARGOCD_APP_PARAMETERS", parameters)]).exits(0).stdout,
            generate(&world, &[]).stdout
        );
    }
}

#[test]
fn it_prints_all_or_nothing() {
    for (file, words) in [
        ("a: [", "b.yaml:"),
        ("", "is empty"),
        ("{kind: workload, name: w, spec: {containers: [{name: main}]}}", "(workload g/w)"),
        ("{kind: identity, name: b, tags: {argocd.argoproj.io/sync-wave: soon}}", "not a whole number"),
        ("{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}", "aileron krm"),
        (IDENTITY, "defined twice"),
        ("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, items: [{kind: gvc}]}", "taken for a list"),
        ("{apiVersion: a.io/v1, kind: AccessList, metadata: {name: c}, spec: {}, items: []}", "taken for a list"),
    ] {
        refused(generate(&repo(&[("app/a.yaml", IDENTITY), ("app/b.yaml", file)]), &[]), words);
    }
    refused(generate(&repo(&[("app/a.yaml", "# gone")]), &[]), "holds no object");
    refused(generate(&repo(&[("app/README.md", "")]), &[]), "there is no .yaml");
    refused(generate(&chart("{{ if false }}a: b{{ end }}"), &[]), "error");
    let world = repo(&[("app/a.yaml", IDENTITY)]);
    refused(with_parameters(&world, json!([{"name": "valuesFiles", "array": ["a"]}])), "did you mean `values-files`?");
    refused(with_parameters(&world, json!([{"name": "org", "array": ["a"]}])), "expected a string");
    refused(with_parameters(&world, json!([{"name": "values", "string": "a: canary"}])), "exactly one chart");
    refused(generate(&world, &[("ARGOCD_APP_PARAMETERS", "canary")]), "not a JSON array");
    symlink("..", world.folder().join("repo/app/up")).unwrap();
    refused(generate(&world, &[]), "a folder above");
}

#[test]
fn parameters_go_over_variables_and_those_over_the_project() {
    let world = chart(
        "{kind: identity, name: '{{ .Release.Name }}', description: '{{ pick .Values \"a\" \"b\" \"c\" \"d\" }}'}",
    );
    let described = |ran: Ran| {
        documents(&ran.exits(0).stdout)
            .into_iter()
            .map(|it| json!([it["metadata"]["name"], it["gvc"], it["description"]]))
            .next()
            .unwrap()
    };
    assert_eq!(described(generate(&world, &[])), json!(["app", "g", "map[a:chart b:chart c:chart d:chart]"]));
    world.write("repo/shared.yaml", "{a: file, b: file, c: file}");
    world.write(
        "repo/app/aileron.yaml",
        "argocd: {release-name: own, values-files: [../shared.yaml], values: {b: project}, set: {d: project}}",
    );
    assert_eq!(described(generate(&world, &[])), json!(["own", "g", "map[a:file b:project c:file d:project]"]));
    let parameters = json!([{"name": "gvc", "string": "p"}, {"name": "set", "map": {"c": "x,y=\\z"}}]).to_string();
    let variables = [
        ("ARGOCD_ENV_GVC", "e"),
        ("ARGOCD_ENV_VALUES", "b: env"),
        ("ARGOCD_ENV_RELEASE_NAME", "env"),
        ("ARGOCD_APP_PARAMETERS", &parameters),
    ];
    assert_eq!(described(generate(&world, &variables)), json!(["env", "p", "map[a:file b:env c:x,y=\\z d:project]"]));

    let announced = sidecar(&world, "/parameters/dynamic", "app", &[]).exits(0).json();
    let names: Vec<_> = announced.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["org", "gvc", "values-files", "values", "set", "release-name", "env", "vars", "policy"]);
    assert_eq!((&announced[0]["string"], &announced[4]["map"]["deep.x\\.y"]), (&json!("o"), &json!("true")));
    // The form saves its defaults back as they are.
    let world = chart("{kind: identity, name: a, description: '{{ toJson .Values }}'}");
    let announced = sidecar(&world, "/parameters/dynamic", "app", &[]).json();
    assert_eq!(with_parameters(&world, announced).exits(0).stdout, generate(&world, &[]).stdout);
}

#[test]
fn random_values_need_a_seed_and_follow_the_destination_and_not_the_applications_name() {
    let world = chart("{kind: identity, name: a, description: '{{ randAlpha 30 }}'}");
    let drawn = |application, namespace| {
        let variables = [("AILERON_SEED", "s"), ("ARGOCD_APP_NAME", application), ("ARGOCD_APP_NAMESPACE", namespace)];
        documents(&generate(&world, &variables).exits(0).stdout)[0]["description"].clone()
    };
    assert_eq!(drawn("a", "shop"), drawn("renamed", "shop"));
    assert_ne!(drawn("a", "shop"), drawn("a", "blog"));
    refused(generate(&world, &[]), "AILERON_SEED");
    generate(&chart("{kind: identity, name: a, description: '{{ now }}'}"), &[]).exits(0).says("reads the clock");
}

#[test]
fn the_administrators_policy_has_the_last_word() {
    let own = tags_team("mine", "order: 2000000000")
        + &policy("Guardrail", "no", "action: audit, validations: [{expression: 'true'}]");
    let world = repo(&[
        ("app/a.yaml", IDENTITY),
        ("app/policy.yaml", &own),
        ("app/aileron.yaml", "{policy: [policy.yaml], lint: {rules: {all: off}}}"),
    ]);
    let folder = world.folder().join("mounted");
    let imposing = || generate(&world, &[("AILERON_POLICY", folder.to_str().unwrap())]);
    let teams = |ran: Ran| Vec::from_iter(documents(&ran.exits(0).stdout).iter().map(|it| it["tags"]["team"].clone()));
    refused(imposing(), "mounted");
    std::fs::create_dir(&folder).unwrap();
    assert_eq!(teams(imposing()), ["mine"]);
    // As Kubernetes lays out a ConfigMap.
    world.write("mounted/..data/team.yaml", tags_team("theirs", ""));
    symlink("..data/team.yaml", folder.join("team.yaml")).unwrap();
    assert_eq!(teams(imposing()), ["theirs"]);
    world.write("repo/app/b.yaml", RELEASE);
    refused(imposing(), "past the administrator's policy");
    world.write("mounted/no-ending", denies_all());
    refused(imposing(), "Not today.");
}

const RELEASE: &str = "{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, metadata: {name: r}}";

#[test]
fn a_release_does_not_come_before_its_gvc() {
    let gvc = "{kind: gvc, name: g, tags: {argocd.argoproj.io/sync-wave: 2}}";
    let objects = documents(&generate(&repo(&[("app/a.yaml", RELEASE), ("app/b.yaml", gvc)]), &[]).exits(0).stdout);
    assert_eq!(objects[0]["metadata"]["annotations"], json!({"argocd.argoproj.io/sync-wave": "2"}));
}

#[test]
fn nothing_reaches_outside_the_repository() {
    let outside = |world: &World| {
        world.write("outside/a.yaml", "{kind: identity, name: canary}");
        world.write("aileron.yaml", "canary: a project above the repository is not read");
        world.folder().join("outside")
    };
    for name in ["values-files", "policy"] {
        let world = chart(IDENTITY);
        for path in
            [outside(&world).join("a.yaml").to_str().unwrap(), "../../outside/a.yaml", "../../outside/absent.yaml"]
        {
            refused(with_parameters(&world, json!([{"name": name, "array": [path]}])), "outside the repository");
        }
    }
    for (link, target, is_chart) in [
        ("b.yaml", "a.yaml", false),
        ("sub", "", false),
        ("aileron.yaml", "a.yaml", false),
        ("file", "a.yaml", true),
        ("charts", "", true),
        (".helmignore", "a.yaml", true),
    ] {
        let world = if is_chart { chart(IDENTITY) } else { repo(&[("app/a.yaml", IDENTITY)]) };
        let outside = outside(&world);
        generate(&world, &[]).exits(0);
        symlink(outside.join(target), world.folder().join("repo/app").join(link)).unwrap();
        refused(generate(&world, &[]), "outside the repository");
    }
    for (file, content) in [
        (
            "Chart.yaml",
            "{name: c, version: 1.0.0, dependencies: [{name: d, repository: 'file://../../outside'}]}".to_owned(),
        ),
        ("aileron.yaml", "policy: [../../outside]".to_owned()),
        ("p.yaml", policy("Plugin", "p", "source: {path: ../../outside/a.yaml}")),
    ] {
        let world = chart(IDENTITY);
        outside(&world);
        world.write("repo/app/p.yaml", tags_team("a", ""));
        world.write(&format!("repo/app/{file}"), content);
        refused(generate(&world, &[("ARGOCD_ENV_POLICY", "p.yaml")]), "outside the repository");
    }
}

#[test]
fn the_example_applications_generate() {
    let world = World::default();
    world.write("catalog/redis/versions/3.5.1/Chart.yaml", "{name: redis, version: 3.5.1}");
    world.write(
        "catalog/redis/versions/3.5.1/templates/a.yaml",
        "{kind: identity, name: 'r{{ .Values.redis.replicas }}'}",
    );
    world.write("repo/.keep", "");
    run(world.command("cp").arg("-r").args(["charts", "examples"].map(repository)).arg("repo"), "").exits(0);
    let catalog = world.folder().join("catalog");
    for (example, words) in [("folder", "name: shop-db"), ("chart", "maxScale: 5"), ("catalog", "name: r2")] {
        let source = &shipped(&format!("argocd/examples/{example}.yaml"))["spec"]["source"];
        let parameters = source["plugin"]["parameters"].to_string();
        let variables =
            [("ARGOCD_APP_PARAMETERS", parameters.as_str()), ("AILERON_CATALOG", catalog.to_str().unwrap())];
        sidecar(&world, "/generate", source["path"].as_str().unwrap(), &variables).exits(0).says(words);
    }
}

#[test]
fn the_projects_org_and_gvc_hold_for_every_command() {
    let world = repo(&[("app/a.yaml", IDENTITY), ("other/a.yaml", IDENTITY), ("other/aileron.yaml", "gvc: other")]);
    let render = |path: &str| {
        run(
            world
                .command(aileron_tests::binary("aileron"))
                .env_remove("CPLN_ORG")
                .env_remove("CPLN_GVC")
                .args(["render", "--to=crd", path]),
            "",
        )
    };
    render("repo/other").exits(0).says("org: o\ngvc: other");
    render("repo").exits(2).says("give each to a command of its own");
    world.aileron("render repo/other", "").exits(0).says("gvc: g");
}

#[test]
fn a_part_of_the_repository_is_enough_and_is_all_that_is_read() {
    // `repo` is what was unpacked: the Application's own folder, or the one above it.
    for (folder, up) in [("", ".."), ("shop", "../..")] {
        let files = [("Chart.yaml", "{name: c, version: 1.0.0}"), ("templates/a.yaml", IDENTITY)];
        let world = repo(&[]);
        for (name, content) in files {
            world.write(&format!("repo/{folder}/{name}"), content);
        }
        world.write("aileron.yaml", "canary: a project above what was unpacked is not read");
        world.write("values.yaml", "a: canary");
        let path = ("ARGOCD_APP_SOURCE_PATH", "./teams/apps/x/../shop/");
        sidecar(&world, "/generate", folder, &[path]).exits(0).says("org: o");
        sidecar(&world, "/parameters/dynamic", folder, &[path]).exits(0);
        let values = ("ARGOCD_ENV_VALUES_FILES", &*format!("{up}/values.yaml"));
        refused(sidecar(&world, "/generate", folder, &[path, values]), "outside the repository");
    }
}

#[test]
fn an_application_behind_a_link_is_refused_since_it_would_lose_the_project_above() {
    for (link, target, path, given) in [
        ("link", "real/app", "link", "link"),
        ("link", "real", "link/app", "link/app"),
        ("app", "real/app", "app", "app"),
        ("link", "real", "link/app", "teams/link/app"),
    ] {
        let world = repo(&[("real/app/a.yaml", IDENTITY)]);
        symlink(target, world.folder().join("repo").join(link)).unwrap();
        refused(sidecar(&world, "/generate", path, &[("ARGOCD_APP_SOURCE_PATH", given)]), "leads through a link");
        sidecar(&world, "/generate", "real/app", &[]).exits(0);
    }
}

#[test]
fn build_variables_are_expanded_in_the_paths_of_values_files() {
    let world = chart("{kind: identity, name: a, description: '{{ .Values.a }}'}");
    world.write("outside.yaml", "a: canary");
    let variables = [
        ("ARGOCD_ENV_TIER", "prod"),
        ("ARGOCD_ENV_EMPTY", ""),
        ("ARGOCD_ENV_AGAIN", "$ARGOCD_ENV_TIER"),
        ("ARGOCD_ENV_UP", "../.."),
        ("ARGOCD_AUTH_TOKEN", "canary"),
    ];
    let with_path = |path: &str| {
        let parameters = json!([{"name": "values-files", "array": [path]}]).to_string();
        generate(&world, &[&variables[..], &[("ARGOCD_APP_PARAMETERS", &parameters)]].concat())
    };
    for (path, file) in [
        ("$ARGOCD_APP_NAME.yaml", "team_app.yaml"),
        ("${ARGOCD_APP_NAMESPACE}_$ARGOCD_ENV_TIER$ARGOCD_ENV_EMPTY", "default_prod"),
        ("$$ARGOCD_APP_NAME-$$$ARGOCD_ENV_TIER", "$ARGOCD_APP_NAME-$prod"),
        ("$HOME${PATH}$é${ARGOCD_APP_NAME$", "$HOME${PATH}$é${ARGOCD_APP_NAME$"),
        ("$ARGOCD_ENV_AGAIN", "$ARGOCD_ENV_TIER"),
    ] {
        world.write(&format!("repo/app/{file}"), "a: found");
        with_path(path).exits(0).says("description: found");
    }
    for name in ["ARGOCD_ENV_ABSENT", "ARGOCD_AUTH_TOKEN", "ARGOCD_APP_PARAMETERS"] {
        refused(with_path(&format!("${{{name}}}")), &format!("names {name}, which is not"));
    }
    refused(with_path("$ARGOCD_ENV_UP/outside.yaml"), "outside the repository");

    world.write("repo/app/aileron.yaml", "argocd: {values-files: ['default_${ARGOCD_ENV_TIER}']}");
    generate(&world, &variables).exits(0).says("description: found");
    refused(generate(&world, &[]), "names ARGOCD_ENV_TIER");
    // Argo CD has expanded this one, and it replaces the project's.
    generate(&world, &[("ARGOCD_ENV_VALUES_FILES", "$ARGOCD_ENV_TIER")]).exits(0).says("description: found");
}

#[test]
fn under_the_administrators_policy_only_groups_that_have_no_instances_pass() {
    let world = repo(&[("app/a.yaml", IDENTITY)]);
    world.write("admin.yaml", tags_team("theirs", ""));
    let file = world.folder().join("admin.yaml");
    let imposing =
        |groups| generate(&world, &[("AILERON_POLICY", file.to_str().unwrap()), ("AILERON_PASS_GROUPS", groups)]);
    let object = |version: &str| json!({"apiVersion": version, "kind": "Thing", "metadata": {"name": "a"}});
    for version in ["v1", "apps/v1", "networking.k8s.io/v1", "aileron.cpln.io/v1alpha1"] {
        world.write("repo/app/b.yaml", object(version).to_string());
        imposing("").exits(0).says(version);
    }
    for version in ["a.example.com/v1", "cluster.x-k8s.io/v1", "a.k8s.io.example.com/v1", "a.cpln.io/v1", "a.b.io/v1"] {
        let list = |item| json!({"apiVersion": "v1", "kind": "List", "items": [item]});
        for document in [object(version), list(list(object(version)))] {
            world.write("repo/app/b.yaml", document.to_string());
            refused(imposing("b.io, *,"), "AILERON_PASS_GROUPS");
            generate(&world, &[]).exits(0).says(version);
        }
    }
    imposing("cert-manager.io, a.b.io").exits(0).says("a.b.io/v1");
    world.write("repo/app/b.yaml", RELEASE);
    refused(imposing("aileron.cpln.io"), "past the administrator's policy");
}

#[test]
fn a_namespace_goes_before_the_project_and_after_the_parameters() {
    let objects = "{apiVersion: cpln.io/v1, kind: identity, metadata: {name: a}}
---
{apiVersion: cpln.io/v1, kind: identity, metadata: {name: b}, gvc: own}
---
{apiVersion: v1, kind: Namespace, metadata: {name: default, annotations: {aileron.cpln.io/org: ns, aileron.cpln.io/gvc: ns}}}";
    let world = repo(&[("app/a.yaml", objects)]);
    generate(&world, &[]).exits(0).says("org: ns\ngvc: ns").says("kind: Namespace");
    generate(&world, &[("ARGOCD_ENV_ORG", "p"), ("ARGOCD_ENV_GVC", "p")])
        .exits(0)
        .says("org: p\ngvc: p")
        .says("gvc: own");
}
