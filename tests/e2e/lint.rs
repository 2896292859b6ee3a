use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use aileron_tests::{Ran, World, binary, program, repository, run};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{corpus, outside};

/// With an error on line 5 and a warning on line 6.
const FAULTY: &str = "kind: workload
name: api
spec:
  containers:
    - {name: api, image: 'api:1', ports: [{number: 8012}]}
  identityLink: //identity/elsewhere
";

/// With no login, org or GVC.
fn offline(world: &World, arguments: &[&str], input: &str) -> Ran {
    run(world.command(binary("aileron")).env_clear().env("HOME", world.folder()).args(arguments), input)
}

fn rules(ran: &Ran) -> Vec<String> {
    ran.json().as_array().unwrap().iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn findings_read_like_a_compilers_and_as_json() {
    let world = World::default();
    world.write("api.yaml", FAULTY);
    let ran = offline(&world, &["lint", "api.yaml"], "").exits(1);
    let expected = "error[reserved-port]: port 8012 is reserved by the platform
 --> api.yaml:5:52
  |
5 |     - {name: api, image: 'api:1', ports: [{number: 8012}]}
  |                                                    ^^^^
  |
  = note: in workload api, at spec.containers[api].ports[8012].number
  = help: use another port

warning[unresolved-link]";
    assert!(ran.stdout.starts_with(expected), "{}", ran.stdout);
    assert_eq!(ran.stderr, "1 error and 1 warning in 1 resource.\n");
    let first = json!({"rule": "reserved-port", "severity": "error", "message": "port 8012 is reserved by the platform",
        "help": "use another port", "file": "api.yaml", "line": 5, "column": 52, "resource": "workload g/api",
        "path": "spec.containers[api].ports[8012].number", "fixable": false});
    assert_eq!(world.aileron("lint api.yaml -o json", "").exits(1).json()[0], first);
    assert!(world.sandbox.requests().is_empty());
}

#[test]
fn the_column_is_the_files_even_where_the_snippet_is_cut() {
    let text = "{kind: gvc, name: g, spec: {env: [{name: A, value: b}, {name: CPLN_C}]}}";
    World::default().aileron("lint -", text).exits(1).says("<stdin>:1:63\n");
}

#[test]
fn warnings_fail_only_under_strict_and_bad_settings_are_exit_2() {
    let (world, mended) = (World::default(), FAULTY.replace("8012", "8080"));
    world.aileron("lint -", &mended).exits(0).says("warning[unresolved-link]");
    world.aileron("lint - --strict", &mended).exits(1);
    assert_eq!(world.aileron("lint - --strict --external //identity/* -o json", &mended).exits(0).json(), json!([]));
    world.aileron("lint - --rule reserved-prot=off", FAULTY).exits(2).says("did you mean `reserved-port`?");
    let mut both = world.command(binary("aileron"));
    both.env("AILERON_RULES", "links=off,reserved-port=error").args(["lint", "-", "--rule", "reserved-port=off"]);
    run(&mut both, FAULTY).exits(0).says("No findings");
    world.aileron("lint -", "").exits(2).says("no Control Plane resource");
    world.aileron("lint - --fix", FAULTY).exits(2).says("<stdin> is not one");
}

#[test]
fn each_file_is_under_the_nearest_project_file_which_is_no_manifest() {
    let world = World::default();
    world.write("aileron.yaml", "version: 1\nlint: {rules: {reserved-port: off}}");
    world.write("teams/a/api.yaml", FAULTY);
    world.write("teams/b/api.yaml", FAULTY.replace("name: api\n", "name: other\n"));
    world.write("teams/b/aileron.yaml", "lint: {external: [//identity/elsewhere]}");
    let ran = world.aileron("lint . -o json", "").exits(1);
    assert_eq!(rules(&ran), ["unresolved-link", "reserved-port"]);
    assert_eq!([&ran.json()[0]["file"], &ran.json()[1]["file"]], ["./teams/a/api.yaml", "./teams/b/api.yaml"]);
    assert_eq!(rules(&world.aileron("lint - -o json", FAULTY).exits(0)), ["unresolved-link"]);

    // Left out in silence, this would be pruned.
    world.write("teams/c/aileron.yaml", "kind: agent\nname: aileron");
    for command in ["render", "lint", "apply"] {
        world.aileron(&format!("{command} teams"), "").exits(2).says("teams/c/aileron.yaml:1:1: unknown key");
    }
}

#[test]
fn plan_and_apply_stop_on_an_error_before_any_request_and_delete_does_not() {
    let (world, both) = (World::default(), format!("{{kind: group, name: fine}}\n---\n{FAULTY}"));
    let both = both.replace("8012", "8080").replace("'api:1',", "'api:1', env: [{name: K_SERVICE}],");
    let both = both.replace("  identityLink: //identity/elsewhere\n", "");
    for command in ["plan", "apply"] {
        let ran = world.aileron(&format!("{command} - -o json"), &both).exits(1).says("error[reserved-variable]");
        assert_eq!(ran.says("--rule reserved-variable=off").stdout, "");
        assert!(world.sandbox.requests().is_empty());
    }
    // With the rule lowered or ignored, the server has the last word.
    let lowered = world.aileron("apply - --rule reserved-variable=warning", &both).exits(1);
    lowered.says("warning: <stdin>:7:").says("the API answered 400");
    let suppressed = format!("{both}tags: {{aileron.cpln.io/lint-ignore: reserved-variable}}\n");
    assert_eq!(world.aileron("apply -", &suppressed).exits(1).says("the API answered 400").stderr, "");

    world.aileron("apply -", &both.replace("K_SERVICE", "SERVICE")).exits(0);
    world.take_writes();
    world.aileron("delete -", &both).exits(0);
    assert_eq!(world.take_writes().len(), 2);
}

#[test]
fn a_fix_goes_to_its_own_file_among_names_that_look_alike() {
    let (world, other) = (World::default(), "{kind: gvc, name: precious}");
    let fixable = "{kind: workload, name: w, gvc: g, spec: {type: Standard, containers: [{name: a, image: 'a:1'}]}}";
    // A state with no resources stands for no file at all, which must not shift the others.
    world.write("d/a.json", r#"{"format_version": "1.0"}"#);
    let paths = [b"d/caf\xe8.yaml", b"d/caf\xe9.yaml"].map(|name| world.folder().join(OsStr::from_bytes(name)));
    fs::write(&paths[0], fixable).unwrap();
    fs::write(&paths[1], other).unwrap();
    world.aileron("lint d --fix", "").says("Fixed 1 finding in 1 file");
    assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), [&fixable.replace("Standard", "standard"), other]);
}

#[test]
fn a_fix_keeps_the_files_mode_and_the_link_to_it() {
    let (world, text) = (
        World::default(),
        "kind: volumeset # ours\nname: v\nspec:   {initialCapacity: '10', fileSystemType: shared}\n",
    );
    world.write("real/v.yaml", text);
    let (real, link) = (world.folder().join("real/v.yaml"), world.folder().join("link.yaml"));
    symlink(&real, &link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    world.write("a.yaml", text.replace("name: v", "name: a"));
    world.aileron("lint a.yaml link.yaml --fix", "").exits(2).says("link.yaml: cannot write the fixes");
    assert!(fs::read_to_string(world.folder().join("a.yaml")).unwrap().contains('\''));
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    world.aileron("lint link.yaml", "").exits(0).says("`aileron lint --fix` mends 1.");
    assert_eq!(fs::read_to_string(&real).unwrap(), text);

    world.aileron("lint link.yaml --fix --strict", "").exits(0).says("Fixed 1 finding in 1 file. No findings");
    assert_eq!(fs::read_to_string(&real).unwrap(), text.replace('\'', ""));
    assert!(link.is_symlink() && fs::metadata(&real).unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!(fs::read_dir(world.folder().join("real")).unwrap().count(), 1);
}

const ODD_FILE: &str = "a b,c:%<&\n.yaml";
const ODD_TEXT: &str = "kind: agent\nname: \"<a>&%0A{0}\\u0001\\n::error::x\"\n";

#[test]
fn names_stay_text_in_annotations_and_in_xml() {
    let world = World::default();
    world.write(ODD_FILE, ODD_TEXT);
    world.write("clean.yaml", "kind: agent\nname: a");
    let annotations = offline(&world, &["lint", ODD_FILE, "-o", "github"], "").exits(1).stdout;
    let start = "::error file=a b%2Cc%3A%25<&%0A.yaml,line=2,col=7,endColumn=7,title=invalid-resource::the name";
    assert!(annotations.starts_with(start) && annotations.contains("&%250A{0}"), "{annotations}");
    assert_eq!(annotations.lines().count(), 2);

    let Some(xmllint) = program("xmllint") else { return };
    world.write("junit.xml", offline(&world, &["lint", ODD_FILE, "clean.yaml", "-o", "junit"], "").exits(1).stdout);
    let query = |path: &str| run(world.command(&xmllint).args(["--xpath", path, "junit.xml"]), "").exits(0).stdout;
    assert_eq!(query("concat(count(//testcase), /*/@tests, count(//failure), /*/@failures)").trim(), "3322");
    assert!(query("string(//failure/@message)").contains("<a>&%0A{0}"));
}

fn validate(world: &World, schema: &Path, files: &[&str]) -> Option<Ran> {
    let mut command = world.command(program("check-jsonschema")?);
    Some(run(command.args(["--no-cache", "--regex-variant", "nonunicode", "--schemafile"]).arg(schema).args(files), ""))
}

#[test]
fn sarif_is_valid_by_its_published_schema() {
    let Some(schema) = aileron_tests::fetched("AILERON_SARIF_SCHEMA") else { return };
    let world = World::default();
    world.write(ODD_FILE, ODD_TEXT);
    world.write("api.yaml", FAULTY);
    let absolute = world.folder().join("api.yaml");
    let ran = offline(&world, &["lint", ODD_FILE, absolute.to_str().unwrap(), "-o", "sarif"], "").exits(1);
    let results = &ran.json()["runs"][0]["results"];
    let place = |index: usize| results[index]["locations"][0]["physicalLocation"].clone();
    assert_eq!(place(0)["artifactLocation"]["uri"], "a%20b%2Cc%3A%25%3C%26%0A.yaml");
    assert_eq!(place(2)["region"], json!({"startLine": 5, "startColumn": 52, "endColumn": 56}));
    world.write("found.json", &ran.stdout);
    world.write("clean.json", world.aileron("lint - -o sarif", "kind: agent\nname: a").exits(0).stdout);
    world.write("spoilt.json", ran.stdout.replace("\"level\": \"error\"", "\"level\": \"fatal\""));
    validate(&world, &schema, &["found.json", "clean.json"]).map(|ran| ran.exits(0));
    validate(&world, &schema, &["spoilt.json"]).map(|ran| ran.exits(1).says("fatal"));
}

fn documents(text: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap()).collect()
}

#[test]
fn a_real_validator_takes_both_forms_by_our_schema_and_refuses_mistakes() {
    let (world, schema) = (corpus::world(Default::default()), Path::new("schema.json"));
    let own = fs::read_to_string(repository("examples/shop/database.yaml")).unwrap();
    let (mut manifests, mut objects) = (Vec::new(), Vec::new());
    for text in corpus::files().into_iter().map(|(_, text)| text).chain([own]) {
        manifests.extend(documents(&text));
        objects.extend(documents(&world.aileron("render - --to crd", &text).exits(0).stdout));
    }
    world.write("cpln.json", json!(manifests).to_string());
    world.write("crd.json", json!(objects).to_string());
    world.write("schema.json", world.aileron("schema --strict", "").exits(0).stdout);
    let Some(ran) = validate(&world, schema, &["cpln.json", "crd.json"]) else { return };
    ran.exits(0);

    let mistakes = "[{kind: workload, name: w, spec: {type: statefull}}, {kind: secret, name: s, type: tls, data: {}},
        {apiVersion: cpln.io/v1, kind: volumeset, metadata: {name: v}, gvc: g, spec: {initialCapacity: 1, colour: 1}}]";
    world.write("mistakes.yaml", mistakes);
    let ran = validate(&world, schema, &["mistakes.yaml"]).unwrap().exits(1);
    ran.says("'statefull' is not one of").says("'cert' is a required").says("less than the minimum").says("'colour'");
    world.write("schema.json", world.aileron("schema --form crd", "").exits(0).stdout);
    validate(&world, schema, &["cpln.json"]).unwrap().exits(1).says("'apiVersion' is a required property");
    world.aileron("schema worklod", "").exits(2).says("is not a kind");
}

/// For each mistake, in order: the rule, and how the line that it must point at ends.
const MISTAKES: [(&str, &str); 25] = [
    ("invalid-choice", "type: statefull"),
    ("invalid-choice", "protocol: https"),
    ("invalid-choice", "targetKind: secrets"),
    ("too-few-resources", "cpu: 5m"),
    ("invalid-quantity", "128 megs"),
    ("memory-cpu-ratio", "memory: 4Gi"),
    ("out-of-range", "80800"),
    ("reserved-port", "8012"),
    ("min-above-max-scale", "minScale: 5"),
    ("out-of-range", "-10"),
    ("misspelt-field", "firewalConfig:"),
    ("kubernetes-field", "resources:"),
    ("wrong-type", "'8080'"),
    ("invalid-resource", "kind: workload"),
    ("missing-image", "- name: main"),
    ("duplicate-container", "- name: main"),
    ("missing-schedule", "type: cron"),
    ("invalid-cidr", "/33"),
    ("reserved-variable", "CPLN_TOKEN"),
    ("reserved-mount-path", "/tmp"),
    ("unknown-permission", "reveall"),
    ("unresolved-link", "identity/nope"),
    ("secret-without-identity", "db.password"),
    ("unresolved-link", "volumeset/nope"),
    ("misspelt-location", "centrall-1"),
];

#[test]
fn each_known_mistake_is_found_on_its_line_and_nothing_else_is() {
    let Some(path) = outside::required("mistakes.yaml") else { return };
    let (world, text) = (World::default(), fs::read_to_string(path).unwrap());
    assert_eq!(text.split("---\n").count(), MISTAKES.len());
    for (document, (rule, ending)) in text.split("---\n").zip(MISTAKES) {
        let ran = offline(&world, &["lint", "-", "-o", "json", "--strict"], document).exits(1);
        let findings = ran.json().as_array().unwrap().clone();
        let line = |finding: &Value| document.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(findings.iter().all(|it| line(it).ends_with(ending)), "{findings:?}");
        assert!(rules(&ran).contains(&rule.to_owned()), "{findings:?}");
    }
}

/// How often each rule warns. No file may have an error, or other findings in the other form.
fn warnings(files: Vec<(PathBuf, String)>) -> Value {
    let (world, mut counts) = (corpus::world(Default::default()), BTreeMap::new());
    for (_, text) in files {
        let ran = world.aileron("lint - -o json", &text).exits(0);
        let objects = world.aileron("render - --to crd", &text).stdout;
        assert_eq!(rules(&world.aileron("lint - -o json", &objects).exits(0)), rules(&ran));
        for rule in rules(&ran) {
            *counts.entry(rule).or_insert(0) += 1;
        }
    }
    json!(counts)
}

#[test]
fn our_own_corpus_is_clean() {
    assert_eq!(warnings(corpus::own_files()), json!({}));
}

#[test]
fn the_outside_corpus_has_no_error_and_only_the_warnings_that_were_read_and_found_true() {
    let Some(folder) = outside::required("corpus") else { return };
    let expected = json!({"blocked-call": 1, "doubtful-secret-value": 2, "dropped-setting": 7, "partial-local-options": 1,
        "replica-quota": 2, "short-host": 3, "split-volume": 1, "unresolved-host": 2, "unresolved-link": 81});
    assert_eq!(warnings(corpus::files_in(&folder)), expected);
}

#[test]
fn the_example_is_clean_and_graphviz_draws_it() {
    let (world, shop) = (World::default(), repository("examples/shop"));
    let shop = shop.to_str().unwrap();
    offline(&world, &["lint", shop, "--strict"], "").exits(0);
    assert!(
        !offline(&world, &["graph", shop], "").exits(0).says("flowchart LR").stdout.contains("shop-db\"]:::external")
    );
    let Some(dot) = program("dot") else { return };
    let drawing =
        offline(&world, &["graph", shop, "-", "-o", "dot"], r#"{kind: agent, name: 'a"]\N<'}"#).exits(0).stdout;
    run(world.command(dot).arg("-Tsvg"), &drawing).exits(0).says(">identityLink<").says(r">agent a&quot;]\N&lt;<");
}

#[test]
fn the_rule_reference_is_current() {
    let printed = World::default().aileron("explain --markdown", "").exits(0).stdout;
    assert!(fs::read_to_string(repository("docs/rules.md")).unwrap() == printed, "run `make generate`");
}
