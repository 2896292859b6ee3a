use std::process::Stdio;

use aileron_tests::{World, binary};
use serde_json::json;

use crate::secret;

#[test]
fn folders_are_read_recursively_in_any_letter_case_without_hidden_files() {
    let world = World::default();
    world.write("m/b.YML", "{kind: gvc, name: b}");
    world.write("m/a/deep.Json", r#"[{"kind": "gvc", "name": "a"}]"#);
    world.write(
        "m/c.yaml",
        "\u{feff}kind: gvc\r\nname: c\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    world.write("m/README.md", "not: [yaml");
    world.write("m/.github/workflow.yaml", "on: push");
    std::os::unix::fs::symlink("..", world.folder().join("m/a/loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", world.folder().join("m/.#b.yaml")).unwrap();
    let names = ["a", "b", "c"].map(|name| json!({"kind": "gvc", "name": name}));
    assert_eq!(world.aileron("render m -f ./m/b.YML -o json", "").exits(0).json(), json!(names));
}

#[test]
fn every_error_is_reported_with_its_place_and_nothing_is_printed() {
    let world = World::default();
    world.write("a.yaml", "kind: gvc\nname: a\nname: b\n");
    world.write("b.yaml", "{kind: gvc, name: fine}\n---\nkind: wrokload\nname: w\n");
    let ran = world.aileron("render a.yaml b.yaml", "").exits(2);
    assert_eq!(ran.stdout, "");
    ran.says("error: a.yaml:3:1: duplicate key `name`, first on line 2").says("error: b.yaml:3:7: unknown kind");
}

#[test]
fn what_cannot_be_read_is_named() {
    let world = World::default();
    world.write("empty/notes.txt", "");
    world.aileron("render missing.yaml", "").exits(2).says("missing.yaml: No such file");
    world.aileron("render empty", "").exits(2).says("empty: there is no .yaml");
    world.aileron("render /dev/zero", "").exits(2).says("/dev/zero:1:1: the file is larger than 32 MiB");
    world.aileron("render -", "").exits(2).says("no Control Plane resource");
}

#[test]
fn unrelated_objects_are_skipped_on_stderr() {
    let input = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}\n---\n{kind: identity, name: i}";
    let ran = World::default().aileron("render -", input).exits(0);
    assert_eq!(ran.stdout, "---\nkind: identity\nname: i\ngvc: g\n");
    assert_eq!(ran.stderr, "skipped: <stdin>:1:1: ConfigMap c: it is not a Control Plane resource\n");
}

#[test]
fn the_deepest_document_allowed_fits_the_engines_stack() {
    let manifest = format!("{{kind: gvc, name: deep, spec: {}1{}}}", "{a: ".repeat(63), "}".repeat(63));
    let world = World::default();
    let objects = world.aileron("render - --to crd", &manifest).exits(0).stdout;
    world.aileron("apply -", &objects).exits(0);
    world.aileron("apply -", &objects.replace("a: 1", "a: 2")).exits(0).says("1 updated");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let world = World::default();
    world.write("large.yaml", secret("s", &"x".repeat(1 << 20)));
    let mut command = world.command(binary("aileron"));
    let mut child =
        command.args(["render", "large.yaml"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
