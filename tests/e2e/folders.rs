//! Reading a real repository.

use std::os::unix::fs::symlink;

use aileron_tests::World;

fn group(name: &str) -> String {
    format!("kind: group\nname: {name}\n")
}

fn names(world: &World, arguments: &str) -> Vec<String> {
    let resources = world.aileron(&format!("render {arguments} -o json"), "").exits(0).json();
    resources.as_array().unwrap().iter().map(|resource| resource["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn other_tools_files_are_passed_over_with_one_line() {
    let world = World::default();
    world.write("package.json", r#"{"name": "web", "private": true}"#);
    world.write("tsconfig.json", "{\n  // A comment.\n  \"compilerOptions\": {},\n}\n");
    world.write("node_modules/x/broken.json", "{");
    world.write("config/app.yml", "debug: true\n");
    world.write(".gitignore", "deploy/\n");
    // The other files are in no project, and must not clash with this one.
    world.write("deploy/aileron.yaml", "org: other\n");
    world.write("deploy/team.yaml", group("team"));
    symlink("nowhere", world.folder().join("NOTES.md")).unwrap();
    let ran = world.aileron("lint .", "").exits(0);
    let skipped: Vec<&str> = ran.stderr.lines().filter(|line| line.starts_with("skipped")).collect();
    let line =
        "skipped: no manifest is in ./NOTES.md, ./config/app.yml, ./node_modules, ./package.json, ./tsconfig.json";
    assert_eq!(skipped, [line]);
    assert_eq!(names(&world, "."), ["team"]);
    world.aileron("lint package.json", "").exits(1).says("`kind` is missing");
}

#[test]
fn a_broken_manifest_or_a_link_that_may_have_led_to_one_is_an_error() {
    for (name, text, cause) in [
        ("a.yaml", "knid: group\nname: a\n", "`kind` is missing"),
        ("a.yaml", "kind: gruop\nname: a\n", "unknown kind"),
        ("package.yaml", "name: a\nkind: [group\n", "invalid YAML"),
    ] {
        let world = World::default();
        world.write("m/fine.yaml", group("fine"));
        world.write(&format!("m/{name}"), text);
        world.aileron("render m", "").exits(2).says(cause);
    }
    for name in ["gone.yaml", "production"] {
        let world = World::default();
        world.write("m/fine.yaml", group("fine"));
        symlink("nowhere", world.folder().join("m").join(name)).unwrap();
        world.aileron("render m", "").exits(2).says("No such file");
    }
}

#[test]
fn the_nearest_projects_exclude_holds_except_for_what_is_named() {
    let world = World::default();
    world.write("aileron.yaml", "exclude: [fixtures, m/charts/, 'm/old-*.yaml', /a.yaml]\n");
    world.write("m/inner/aileron.yaml", "exclude: ['*.json']\n");
    world.write("m/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    for (path, name) in [
        ("m/a.yaml", "a"),
        ("m/old-b.yaml", "b"),
        ("m/inner/c.json", "c"),
        ("m/inner/fixtures/d.yaml", "d"),
        ("m/fixtures/f.yaml", "f"),
        ("m/inner/old-e.yaml", "e"),
        ("m/z.json", "z"),
    ] {
        world.write(path, group(name));
    }
    symlink("nowhere", world.folder().join("m/old-link.yaml")).unwrap();
    assert_eq!(names(&world, "."), ["a", "d", "e", "z"]);
    assert_eq!(names(&world, "m/inner"), ["d", "e"]);
    assert_eq!(names(&world, "m/old-b.yaml m/fixtures"), ["b", "f"]);
    for (pattern, cause) in [("'!a'", "start with `!`"), ("../a", "below this file's"), ("'[a'", "not a pattern")] {
        world.write("aileron.yaml", format!("exclude:\n  - {pattern}\n"));
        world.aileron("render m", "").exits(2).says("aileron.yaml:2:5").says(cause);
    }
}

#[test]
fn exclude_hides_no_policy_and_no_overlay() {
    let world = World::default();
    let environments = "environments: {e: {org: o, gvc: g, overlays: [overlays]}}";
    world.write("aileron.yaml", format!("name: p\nsources: [.]\nexclude: ['x-*']\n{environments}\n"));
    world.write("package.json", "{}");
    world.write("team.yaml", group("team"));
    world.write("x-draft.yaml", "kind: [");
    world.write("overlays/x-team.yaml", group("team") + "description: overlaid\n");
    let ran = world.aileron("render --env e", "").exits(0).says("description: overlaid");
    assert_eq!(ran.stderr, "skipped: no manifest is in ./package.json\n");

    let guardrail = "{apiVersion: aileron.cpln.io/v1alpha1, kind: Guardrail, metadata: {name: g}, spec: {validations: [{expression: 'false', message: denied}]}}";
    world.write("policy/x-deny.yaml", guardrail);
    world.aileron("lint team.yaml --policy policy", "").exits(1).says("denied");
}

#[test]
fn a_chart_in_a_folder_is_an_error_unless_the_project_names_it_as_a_source() {
    let world = World::default();
    world.write("team.yaml", group("team"));
    world.write("db/Chart.yaml", "{name: db, version: 1.0.0, dependencies: []}");
    world.write("db/values.yaml", "size: 1\n");
    world.write("db/templates/a.yaml", group("{{ .Chart.Name }}"));
    world.aileron("render .", "").exits(2).says("./db: this is a chart");
    world.write("aileron.yaml", "{name: p, sources: [., {chart: db}], environments: {e: {org: o, gvc: g}}}");
    assert_eq!(names(&world, "--env e"), ["team", "db"]);
}

#[test]
fn a_file_that_a_failed_step_wrote_over_stops_pruning() {
    let world = World::default();
    world.write("m/a.yaml", group("a"));
    world.write("m/b.yaml", group("b"));
    world.write("m/package.json", "{}");
    world.write("m/settings.yaml", "debug: true\n");
    world.aileron("apply m --release r --prune", "").exits(0);
    world.take_writes();

    world.write("aileron.yaml", "exclude: [settings.yaml]\n");
    world.write("m/b.yaml", "Error: the token has expired\n");
    let ran = world.aileron("apply m --release r --prune", "");
    assert_ne!(ran.code, 0);
    ran.says("m/b.yaml holds no manifest, as a failed step may leave one");
    assert_eq!(world.take_resource_writes(), [""; 0]);
    let config = "{kind: ResourceList, apiVersion: config.kubernetes.io/v1, items: [], functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, spec: {paths: [m]}}}";
    world.aileron("krm", config).exits(2).says("m/b.yaml holds no manifest");

    world.aileron("render m --to terraform", "").exits(2).says("m/b.yaml holds no manifest");

    std::fs::remove_file(world.folder().join("m/b.yaml")).unwrap();
    world.aileron("apply m --release r --prune", "").exits(0);
    assert!(world.take_resource_writes().iter().any(|write| write.starts_with("DELETE") && write.ends_with("/b")));
}

#[test]
fn files_that_are_checked_on_several_cores_give_the_findings_of_one() {
    let world = World::default();
    let padding = format!("# {}\n", "x".repeat(100)).repeat(1500);
    for n in 0..6 {
        let secret = format!("kind: secret\nname: s{n}\ntype: opaque\ndata: {{payload: canary-{n}-value}}");
        let spec = format!("{{type: canary-{}-value, identityLink: //identity/gone{n}}}", (n + 1) % 6);
        world.write(&format!("m/{n}.yaml"), format!("{padding}{secret}\n---\nkind: workload\nname: w\nspec: {spec}\n"));
    }
    let ran = world.aileron("lint m -o json", "").exits(1).says("defined twice");
    assert!(!ran.stdout.contains("canary"), "{}", ran.stdout);
    // Policies keep the work in one instance.
    world.write("p.yaml", "{apiVersion: aileron.cpln.io/v1alpha1, kind: Guardrail, metadata: {name: g}, spec: {validations: [{expression: 'true'}]}}");
    assert_eq!(world.aileron("lint m -o json --policy p.yaml", "").exits(1).stdout, ran.stdout);
}
