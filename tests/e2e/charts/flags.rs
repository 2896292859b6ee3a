//! The flags of `template`, and hooks and `crds/`, against the real Helm.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aileron_tests::{Ran, World, binary, program, run};

use super::{chart, template};

fn hook(kind: &str, events: &str) -> String {
    format!("kind: {kind}\nmetadata:\n  name: {{{{ .Release.Name }}}}\n  annotations:\n    helm.sh/hook: {events}\n")
}

fn with_chart() -> World {
    let world = World::default();
    let mixed = format!("kind: Service\n\n---\n{}\n---\nkind: Secret\n\n\n", hook("Job", "pre-install, POST-upgrade"));
    let unknown = ["crd-install", "pre-install,test-failure", "''", "", "1"].map(|events| hook("Gone", events));
    let kube = "{{ with .Capabilities.KubeVersion }}{{ .Version }} {{ .Major }} {{ .Minor }} \
        {{ .GitVersion }} {{ . }}{{ end }}";
    let capabilities = format!("kind: Last\nkube: {kube}\napis: {{{{ .Capabilities.APIVersions | join \" \" }}}}\n\n");
    let files = [
        ("templates/mixed.yaml", &*mixed),
        ("templates/unknown.yaml", &unknown.join("---\n")),
        ("templates/capabilities.yaml", &capabilities),
        ("templates/empty.yaml", "\n"),
        ("templates/deep/comment.yaml", "# only this\n---\n---\nKind: ConfigMap\n"),
        ("templates/tests/a.yaml", &(hook("Pod", "Test") + "\n\n")),
        ("templates/tests/b.yaml", &hook("Pod", "test-success,pre-delete")),
        ("templates/NOTES.txt", "notes"),
        ("crds/b.yaml", "---\nkind: B\n---\nkind: '{{ not a template }}'\n"),
        ("crds/a/z.YML", "kind: Z"),
        ("crds/a.json", "{\"kind\": \"A\"}\n\n"),
        ("crds/README.md", "no"),
    ];
    let dependencies =
        "dependencies: [{name: db, version: 1.x, alias: store}, {name: db, version: 1.x, condition: wanted}]";
    chart(&world, "c", dependencies, &files);
    chart(&world, "c/charts/db", "", &[("crds/d.yaml", "kind: D\n"), ("templates/d.yaml", "kind: Deployment\n")]);
    chart(&world, "hooks", "", &[("templates/a.yaml", &hook("Job", "pre-rollback"))]);
    chart(&world, "nothing", "", &[]);
    chart(&world, "new", "kubeVersion: '>=1.30.0'", &[("templates/a.yaml", "a: b")]);
    world
}

/// With no org or GVC, so that both have the same values. `_` in a word is a space.
fn template_by(program: &Path, world: &World, words: &str) -> Ran {
    let mut command = world.command(program);
    command.env_remove("CPLN_ORG").env_remove("CPLN_GVC").arg("template");
    run(command.args(words.split_whitespace().map(|word| word.replace('_', " "))), "")
}

#[test]
fn the_same_bytes_are_printed_or_both_refuse() {
    let (Some(helm), world) = (program("helm"), with_chart()) else { return };
    for (name, head) in [
        ("list", "metadata: [a]"),
        ("kind", "kind: {a: b}"),
        ("name", "metadata: {name: [a]}"),
        ("annotation", "metadata: {annotations: {a: {b: c}}}"),
        ("scalars", "{kind: 1, apiVersion: true, metadata: {name: 2, annotations: {a: 3, b: null}}}"),
    ] {
        chart(&world, name, "", &[("templates/a.yaml", head)]);
    }
    let printed = "c; r c --no-hooks; c --skip-tests; c --include-crds; c --include-crds --set wanted=false; \
        c --debug; hooks; hooks --no-hooks; nothing; scalars; c -s templates/mixed.yaml; \
        c -s templates/deep/* -s charts/*/*/*; \
        c -s templates/tests/b.yaml -s templates/*.yaml -s templates/mixed.yaml; c --include-crds -s crds/*; \
        hooks --name-template {{lower_\"AB\"}}-{{add_1_2}}; hooks --name-template=; c -a a/v1,b/v2/Kind -a v1; \
        c --kube-version 1.29; c --kube-version v1.33.4-gke.1+x; c --kube-version 1.02.3.4_x; c --kube-version=; \
        new --kube-version 1.30.0-eks-1; new --kube-version 1.30";
    let refused = "list; kind; name; annotation; c -s templates/empty.yaml; c -s templates/unknown.yaml; \
        c -s crds/b.yaml; c -s templates/tests/a.yaml --skip-tests; c -s templates; c -s templates/NOTES.txt; \
        r c --name-template a; \
        c --name-template {{; c --name-template A; c --kube-version 1; c --kube-version 01.2; \
        c --kube-version x; new --kube-version 1.29.9; c -s templates/mixed.yaml --output-dir out";
    for words in printed.split(';') {
        let [ours, theirs] = [&binary("aileron"), &helm].map(|program| template_by(program, &world, words).exits(0));
        assert_eq!(ours.stdout, theirs.stdout, "{words}");
    }
    for words in refused.split(';') {
        let codes = [&binary("aileron"), &helm].map(|program| template_by(program, &world, words).code);
        assert_eq!(codes, [2, 1], "{words}");
    }
}

fn contents(path: &Path) -> BTreeMap<PathBuf, String> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| contents(&entry.unwrap().path())).collect(),
        Err(_) => [(path.to_owned(), std::fs::read_to_string(path).unwrap())].into(),
    }
}

#[test]
fn the_same_files_are_written() {
    let (Some(helm), world) = (program("helm"), with_chart()) else { return };
    let out = world.folder().join("out");
    for words in ["c --output-dir out", "r c --output-dir ./out/a/ --release-name --include-crds --skip-tests"] {
        let [ours, theirs] = [&binary("aileron"), &helm].map(|program| {
            world.write("out/c/templates/mixed.yaml", "old\n".repeat(100));
            let written = (template_by(program, &world, words).exits(0).stdout, contents(&out));
            std::fs::remove_dir_all(&out).unwrap();
            written
        });
        assert_eq!(ours, theirs, "{words}");
    }
}

#[test]
fn a_second_run_gives_the_same_files_and_none_is_written_through_a_link() {
    let world = with_chart();
    let write = || template(&world, &["c", "--output-dir", "out"]);
    let [first, second] = [(); 2].map(|()| (write().exits(0).stdout, contents(&world.folder().join("out"))));
    assert_eq!(first, second);
    world.write("outside/a.yaml", "mine");
    for (link, target) in [("out/c/templates/tests", "outside"), ("out/c/templates/mixed.yaml", "outside/a.yaml")] {
        std::fs::remove_dir_all(world.folder().join("out")).unwrap();
        world.write("out/c/templates/other", "");
        std::os::unix::fs::symlink(world.folder().join(target), world.folder().join(link)).unwrap();
        write().exits(2).says(&format!("{link}: it is a link"));
        assert_eq!(Vec::from_iter(contents(&world.folder().join("out")).into_values()).concat(), "mine");
    }
    template(&world, &["c", "--output-dir", "out", "--to", "cpln"]).exits(2).says("cannot be used with");
}

#[test]
fn only_template_with_debug_prints_what_is_not_yaml() {
    let (Some(helm), world) = (program("helm"), World::default()) else { return };
    chart(&world, "c", "", &[("templates/a.yaml", "\na: {{ .Values.password }}: b\n\n"), ("templates/b.yaml", " \n")]);
    for words in ["c --debug --set password=canary", "c --debug --set password=canary -s templates/a.yaml"] {
        let ours = template_by(&binary("aileron"), &world, words).exits(2).says("c/templates/a.yaml:2: in what");
        assert_eq!(ours.says("a: canary: b").stdout, template_by(&helm, &world, words).exits(1).stdout);
    }
    for words in ["template c", "template c --debug --to crd", "render c --debug", "release install r c --debug"] {
        let ran = world.aileron(&format!("{words} --set password=canary"), "").exits(2);
        assert!(!format!("{ran:?}").contains("canary"), "{ran:?}");
    }
}

const HOOKED: &str = "{kind: identity, name: always}\n{{ if .Values.hook }}---
{apiVersion: cpln.io/v1, kind: identity,
 metadata: {name: hooked, annotations: {helm.sh/hook: {{ .Values.hook }}}}}{{ end }}";

#[test]
fn a_resource_with_an_unknown_hook_is_told_of_and_never_pruned() {
    let world = World::default();
    chart(&world, "c", "", &[("templates/a.yaml", HOOKED)]);
    let warning = "warning: c/templates/a.yaml:3:1: Helm knows no such `helm.sh/hook`, so this is left out";
    for command in ["template c", "template c --to cpln", "render c", "lint c"] {
        let ran = world.aileron(&format!("{command} --set hook=crd-install"), "").exits(0).says(warning);
        assert!(!ran.stdout.contains("hooked"), "{ran:?}");
    }
    for command in ["release upgrade --install r c", "apply c --release s --prune"] {
        world.aileron(&format!("{command} --set hook=post-install"), "").exits(0);
        let upgraded =
            world.aileron(&format!("{command} --set hook=crd-install"), "").exits(0).says("the chart still has it");
        assert_eq!(upgraded.stderr.matches(warning).count(), 1, "{upgraded:?}");
        assert_eq!(world.stored("gvc/g/identity/hooked")["name"], "hooked");
        world.aileron(&format!("{command} --set hook="), "").exits(0);
        assert!(world.stored("gvc/g/identity/hooked").is_null());
        world.aileron("release uninstall r", "");
    }
}

#[test]
fn a_resource_whose_unknown_hook_also_makes_it_unsound_is_not_pruned() {
    let world = World::default();
    let resources = "{kind: identity, name: always}\n---\nkind: identity\nname: hooked
{{ if .Values.hook }}metadata: {annotations: {helm.sh/hook: crd-install}}{{ end }}";
    chart(&world, "c", "", &[("templates/a.yaml", resources)]);
    world.aileron("apply c --release s --prune", "").exits(0);
    world.aileron("apply c --release s --prune --set hook=true", "").exits(0).says("the chart still has it");
    assert_eq!(world.stored("gvc/g/identity/hooked")["name"], "hooked");
}

#[test]
fn a_key_that_a_chart_makes_is_in_no_plan_and_no_error() {
    let world = World::default();
    let workload = r#"{{ $key := genPrivateKey "ecdsa" }}{{ if .Values.fails }}{{ fail $key }}{{ end }}
kind: workload
name: web
spec: {type: standard, containers: [{name: main, image: 'a:1', env: [{name: CONFIG, value: {{ dict "x" $key | toJson | quote }}}]}]}"#;
    chart(&world, "c", "", &[("templates/a.yaml", workload)]);
    world.aileron("apply c", "").exits(0);
    // Every such key starts so.
    for command in ["plan c --regenerate", "plan c --regenerate -o json", "template c --set fails=true"] {
        let ran = world.aileron(command, "").says("(sensitive)");
        assert!(!format!("{}{}", ran.stdout, ran.stderr).contains("MHcCAQEE"), "{ran:?}");
    }
}

#[test]
fn a_rollback_spares_what_its_revision_had_under_an_unknown_hook() {
    let world = World::default();
    chart(&world, "c", "", &[("templates/a.yaml", HOOKED)]);
    for hook in ["", "post-install", "crd-install", "post-install"] {
        world.aileron(&format!("release upgrade --install r c --set hook={hook}"), "").exits(0);
    }
    world.aileron("release rollback r 3", "").exits(0).says("the chart still has it");
    assert_eq!(world.stored("gvc/g/identity/hooked")["name"], "hooked");
    world.aileron("release rollback r 1", "").exits(0);
    assert!(world.stored("gvc/g/identity/hooked").is_null());
}
