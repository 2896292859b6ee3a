//! What is written, and how findings are printed.

use std::os::unix::fs::PermissionsExt;

use aileron_tests::{World, binary, program, run};
use serde_json::Value;

use super::{aileron_in, assert_deploys, read, world};

const BROKEN: &str = "services:\n  app:\n    image: app:1\n    volumes: [/srv:/srv]\n    imgae: x\n";

/// With a key where `sops` looks for one, and a rule for it.
fn with_rule(rule: &str) -> Option<World> {
    let (world, key) = (world(), ".config/sops/age/keys.txt");
    program("sops").zip(program("age-keygen"))?;
    world.write(key, run(&mut world.command("age-keygen"), "").exits(0).stdout);
    let recipient = run(world.command("age-keygen").args(["-y", key]), "").exits(0).stdout;
    world.write(".sops.yaml", format!("creation_rules: [{{age: {}, {rule}}}]", recipient.trim()));
    Some(world)
}

#[test]
fn secrets_are_encrypted_where_a_rule_applies() {
    for rule in [
        "path_regex: '^out/manifests/secrets'",
        "encrypted_regex: '^other$'",
        "unencrypted_regex: '^(kind|name|type)$'",
    ] {
        let Some(world) = with_rule(rule) else { return };
        aileron_in(&world, ".", "convert kubernetes.yaml --out-dir out", "")
            .exits(0)
            .says("encrypted as .sops.yaml says");
        assert!(!read(&world, "out/manifests/secrets.yaml").contains("canary"));
        assert!(!world.folder().join("out/manifests/.gitignore").exists());
        assert_deploys(&world, "out");
        assert_eq!(world.stored("secret/shop-db")["data"]["password"], "canary-database");
    }
}

#[test]
fn where_none_does_they_are_private_and_ignored() {
    let Some(world) = with_rule("path_regex: elsewhere") else { return };
    aileron_in(&world, ".", "convert kubernetes.yaml --out-dir out", "").exits(0);
    assert_eq!(read(&world, "out/manifests/.gitignore"), "/secrets.yaml\n");
    assert_eq!(
        world.folder().join("out/manifests/secrets.yaml").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn nothing_is_written_if_they_cannot_be_encrypted() {
    let Some(world) = with_rule("unencrypted_regex: '^password$'") else { return };
    let arguments = "convert kubernetes.yaml --out-dir out";
    aileron_in(&world, ".", arguments, "").exits(2).says("would leave secret values readable");
    run(world.command(binary("aileron")).args(arguments.split(' ')).env("PATH", ""), "")
        .exits(2)
        .says("`sops` cannot be run");
    assert!(!world.folder().join("out").exists());
}

#[test]
fn no_file_is_overwritten() {
    for existing in ["aileron.yaml", "manifests/db.yaml", "manifests/secrets.yaml", "manifests/.gitignore"] {
        let world = world();
        world.write(&format!("out/{existing}"), "version: 1\n");
        aileron_in(&world, ".", "convert compose --out-dir out", "")
            .exits(2)
            .says("it exists, and nothing was written");
        assert_eq!(read(&world, &format!("out/{existing}")), "version: 1\n");
        assert!(!world.folder().join("out/manifests/proxy.yaml").exists());
    }
}

#[test]
fn a_broken_app_exits_with_1_and_the_rest_is_written() {
    let world = World::default();
    let ran = world.aileron("convert -", BROKEN).exits(1);
    assert!(ran.stdout.starts_with("---\nkind: workload\nname: app\n"));
    assert!(
        ran.stderr.contains("error: <stdin>:4:15: the host's files at /srv are not carried over"),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("warning: <stdin>:5:5: `imgae` is not known here"));
}

#[test]
fn findings_have_lints_formats() {
    let world = World::default();
    let on_stderr: Value = serde_json::from_str(&world.aileron("convert - -o json", BROKEN).exits(1).stderr).unwrap();
    let on_stdout = world.aileron("convert - -o json --out-dir json", BROKEN).exits(1).json();
    assert_eq!(on_stderr, on_stdout);
    let error = on_stdout.as_array().unwrap().iter().find(|finding| finding["severity"] == "error").unwrap();
    assert_eq!(
        [&error["rule"], &error["resource"], &error["path"]],
        ["convert/directory-mount", "service app", "volumes[0]"]
    );
    for (format, mark) in
        [("sarif", "\"startLine\": 4"), ("github", "::error file=<stdin>,line=4"), ("junit", "<failure")]
    {
        let ran = world.aileron(&format!("convert - -o {format} --out-dir {format}"), BROKEN).exits(1);
        assert!(ran.stdout.contains(mark), "{}", ran.stdout);
    }
    let refused = world.aileron("convert - -o json --out-dir refused", "services: [").exits(2).json();
    assert_eq!(refused[0]["rule"], "convert/invalid-input");
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let world = world();
    for (arguments, cause) in [
        ("absent.yaml", "absent.yaml: No such file"),
        ("compose kubernetes.yaml", "convert each by itself"),
        ("compose reading", "convert each project by itself"),
        ("compose --gvc My_Gvc", "cannot be a GVC's name"),
        ("compose --set a=b", "need exactly one chart"),
        ("compose --env-file absent.env", "cannot read absent.env"),
    ] {
        assert_eq!(world.aileron(&format!("convert {arguments}"), "").exits(2).says(cause).stdout, "");
    }
}
