//! Input beyond each stated limit is refused, by a process that the system would kill for using too much.

use aileron_tests::{Ran, World, binary, run};

/// With caps on its writable memory, in MiB, and on its processor time.
fn capped(world: &World, mebibytes: usize, arguments: &str) -> Ran {
    let script = format!("ulimit -d {}; ulimit -t 25; exec \"$0\" {arguments}", mebibytes << 10);
    run(world.command("sh").args(["-c", &script]).arg(binary("aileron")), "").exits(2)
}

#[test]
fn manifests() {
    let world = World::default();
    let laughs: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (text, message) in [
        ("#".repeat(33 << 20), "larger than 32 MiB"),
        ("[".repeat(1 << 20), "64"),
        ("- ".repeat(1 << 20), "64"),
        (format!("a: [{}]", "1,".repeat(2_100_000)), "values"),
        (format!("a0: &a0 x\n{laughs}"), "alias"),
    ] {
        world.write("in.yaml", text);
        capped(&world, 768, "render in.yaml").says("in.yaml:").says(message);
    }
}

#[test]
fn charts() {
    let world = World::default();
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    for (file, text, message) in [
        ("t.yaml", r#"{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}"#, "250"),
        ("t.yaml", r#"{{ range until 100000 }}{{ repeat 1000 "x" }}{{ end }}"#, "32 MiB"),
        ("t.yaml", r#"{{ repeat 100000000000 "x" }}"#, "32 MiB"),
        (
            "t.yaml",
            r#"{{ $l := list }}{{ range until 9999 }}{{ $l = append $l (repeat 9999999 "x") }}{{ end }}"#,
            "memory",
        ),
        ("t.j2", "{% for a in range(99999) %}{{ 'x' * 1000 }}{% endfor %}", "32 MiB"),
    ] {
        world.write(&format!("c/templates/{file}"), text);
        capped(&world, 1280, "template c").says(message);
        std::fs::remove_dir_all(world.folder().join("c/templates")).unwrap();
    }
    capped(&world, 256, "template c --set a[99999999]=1").says("65536");
    run(world.command("sh").args(["-c", "truncate -s 300M c/big && tar -czf c.tgz c"]), "").exits(0);
    for chart in ["c", "c.tgz"] {
        capped(&world, 512, &format!("template {chart}")).says("100 MiB");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_named_and_nothing_is_left_half_done() {
    let world = crate::applied("apply -", &crate::secret("s", "x"));
    // Permissions do not bind root, but a file in a folder's place does.
    world.write("out/gvc", "");
    world.aileron("export --out-dir out", "").exits(2).says("out/gvc/g/gvc.yaml");
    assert!(!world.folder().join("out/secret/s.yaml").exists());
    world.aileron("apply - --outputs out/gvc/x", "{kind: agent, name: a}").exits(1).says("out/gvc/x");
    assert_eq!(world.take_writes(), crate::NO_WRITES);
    let full = run(world.command("sh").args(["-c", "exec \"$0\" export > /dev/full"]).arg(binary("aileron")), "");
    full.exits(2).says("cannot write the output");
}
