//! Writing, sharing and containing plugins.

use std::fs;

use aileron_tests::{Registry, World, building, policy, program, repository, run, unruly};
use serde_json::{Value, json};

use crate::NO_WRITES;

/// What the plugin is told to do, and how that ends.
pub const MISDEEDS: [(&str, &str); 13] = [
    ("loop", "it ran for longer than its limit of 2s"),
    ("swell", "it needed more than its limit of 64 MiB of memory"),
    ("recurse", "it overflowed its stack"),
    ("rubbish", "what it returned is not JSON"),
    ("list", "what it returned is not a resource"),
    ("bloat", "it returned more than its limit of"),
    ("rename", "it changed `name`, and a transform cannot change which resource this is"),
    ("move", "it changed `gvc`"),
    ("unkeep", "it changed the tag `cpln.io/resource-policy`"),
    ("file", "there are 0 folders to open; it looked for files, and plugins have none"),
    ("network", "it asked for the network, which the sandbox does not give"),
    ("exit", "it exited"),
    ("abort", "it crashed (it aborted); it last printed: last words"),
];

fn with_unruly(more_spec: &str) -> World {
    let world = World::default();
    world.write("unruly.wasm", fs::read(unruly()).unwrap());
    world.write("p.yaml", policy("Plugin", "unruly", &format!("source: {{path: unruly.wasm}}, {more_spec}")));
    world
}

fn identity(name: &str, deed: &str) -> String {
    format!("---\n{{kind: identity, name: {name}, description: {deed}}}\n")
}

fn secret(deed: &str) -> String {
    format!("{{kind: secret, name: s, description: {deed}, type: opaque, data: {{payload: canary-of-the-secret}}}}")
}

#[test]
fn each_misdeed_is_stopped_with_the_plugins_and_the_resources_name_and_nothing_is_sent() {
    let world = with_unruly("");
    let kept = |(deed, _)| identity(deed, &format!("{deed}, tags: {{cpln.io/resource-policy: keep}}"));
    let manifests = MISDEEDS.map(kept).concat() + &identity("innocent", "nothing");
    let mut ran = world.aileron("apply - --policy p.yaml", &manifests).exits(1);
    for (deed, cause) in MISDEEDS {
        ran = ran.says(&format!("plugin unruly failed on identity g/{deed}: {cause}"));
    }
    assert!(!ran.stderr.contains("g/innocent"));
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn a_plugin_that_keeps_running_out_of_time_is_given_up_on() {
    let world = with_unruly("limits: {time: 1s}");
    let manifests: String = (0..40).map(|n| identity(&format!("i{n}"), "loop")).collect();
    let findings = world.aileron("lint - --policy p.yaml -o json", &manifests).exits(1).json();
    let errors = findings.as_array().unwrap().iter().filter(|it| it["rule"] == "plugin/unruly");
    let (given_up, tried): (Vec<_>, Vec<_>) = errors.partition(|it| it["message"].to_string().contains("was not run"));
    assert!((3..20).contains(&tried.len()) && tried.len() + given_up.len() == 40, "{findings}");
}

#[test]
fn a_check_errs_or_warns_at_its_field_and_says_when_a_field_is_out_of_its_sight() {
    let world = with_unruly("");
    let lint = |deed| world.aileron("lint - --policy p.yaml", &identity("a", deed));
    lint("object").exits(1).says("error[plugin/unruly]: first line second line").says("at description");
    lint("grumble").exits(0).says("warning[plugin/unruly]");
    lint("fine, tags: {aileron.cpln.io/ignore-fields: description}").exits(0).says("could not check the fields");
}

#[test]
fn every_call_finds_the_same_empty_world() {
    let world = with_unruly("");
    let manifests: String = (0..20).map(|n| identity(&format!("i{n}"), "observe")).collect();
    let rendered = world.aileron("render - --policy p.yaml -o json -n apps", &manifests).exits(0).json();
    // SplitMix64's first output from the seed 0.
    let seen =
        json!({"calls": "0", "time": "0", "random": "16294208416658607535", "variables": "0", "context": "o g apps"});
    assert_eq!(rendered.as_array().unwrap().iter().map(|it| &it["tags"]).collect::<Vec<_>>(), [&seen; 20]);
}

#[test]
fn only_the_end_of_a_log_is_kept_and_it_is_shown_on_request() {
    let (world, chatter) = (with_unruly(""), identity("a", "chatter"));
    assert_eq!(world.aileron("render - --policy p.yaml", &chatter).exits(0).stderr, "");
    let ran = world.aileron("render - --policy p.yaml --plugin-logs", &chatter).exits(0);
    assert!(ran.stderr.ends_with("plugin unruly on identity g/a: line 19999\n"));
    assert!((1000..1500).contains(&ran.stderr.lines().count()));
}

#[test]
fn secret_data_is_hidden_unless_granted_and_even_then_is_not_repeated() {
    let (plain, granted) = (with_unruly(""), with_unruly("grants: {secretData: true}"));
    let plan =
        |world: &World, deed| world.aileron("plan - --policy p.yaml --plugin-logs --show-transforms", &secret(deed));
    let outcomes = [
        plan(&plain, "tell").exits(1).says(r#"the data is {"payload":"(hidden)"}"#),
        plan(&plain, "copy").exits(0).says(r#"tags.copy: "(hidden)""#),
        plan(&plain, "rotate").exits(1).says("it changed secret data, which needs `grants: {secretData: true}`"),
        plan(&granted, "tell").exits(1).says(r#"the data is {"payload":"(sensitive)"}"#),
        plan(&granted, "copy").exits(1).says("it copied secret data into a field that is not secret"),
        plan(&granted, "rotate").exits(0).says("data.payload: (sensitive) -> (sensitive)"),
    ];
    assert!(outcomes.iter().all(|ran| !format!("{ran:?}").contains("canary")), "{outcomes:?}");

    let short = secret("copy").replace("canary-of-the-secret", "canary");
    granted.aileron("plan - --policy p.yaml", &short).exits(1).says("it copied secret data");

    let payload =
        |world: &World, deed| world.aileron("render - --policy p.yaml -o json", &secret(deed)).json()[0]["data"].take();
    assert_eq!(payload(&plain, "copy"), json!({"payload": "canary-of-the-secret"}));
    assert_eq!(payload(&granted, "rotate"), json!({"payload": "rotated"}));
}

#[test]
fn compiled_code_is_cached_and_a_damaged_or_unwritable_cache_changes_nothing() {
    let world = with_unruly("");
    let render = || world.aileron("render - --policy p.yaml", &identity("a", "observe")).exits(0);
    let (first, folder) = (render().stdout, world.folder().join(".cache/aileron/plugins-v1"));
    let entry = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let inode = || std::os::unix::fs::MetadataExt::ino(&entry.metadata().unwrap());
    let (whole, written) = (fs::read(&entry).unwrap(), inode());
    assert_eq!((render().stdout, inode()), (first.clone(), written));

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped[..], &whole[..1000], &[]] {
        fs::write(&entry, damaged).unwrap();
        assert!(render().stdout == first && fs::read(&entry).unwrap() == whole);
    }
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "a file is in the way").unwrap();
    let ran = render();
    assert_eq!((ran.stdout, ran.stderr), (first, String::new()));
}

#[test]
fn what_is_not_a_plugin_is_refused_when_loaded() {
    let (world, whole) = (with_unruly(""), fs::read(unruly()).unwrap());
    let respelt = |from: &str, to: &str| {
        let mut bytes = whole.clone();
        let starts = whole.windows(from.len()).enumerate().filter(|(_, it)| *it == from.as_bytes());
        starts.for_each(|(at, _)| bytes[at..at + to.len()].copy_from_slice(to.as_bytes()));
        bytes
    };
    for (bytes, cause) in [
        (b"#!/bin/sh".to_vec(), "it is not WebAssembly"),
        (b"\0asm\x01\0\0\0".to_vec(), "it is a WebAssembly module, and not yet a component"),
        (b"\0asm\x0d\0\x01\0".to_vec(), "it is not a plugin, since it does not export aileron:plugin/hooks"),
        (whole[..whole.len() / 2].to_vec(), "it cannot be used as a plugin"),
        (respelt("hooks@1.0.0", "hooks@2.0.0"), "it is built for version 2.0.0 of the plugin world"),
        (respelt("wasi:cli/exit", "evil:cli/exit"), "it cannot be used as a plugin: it imports `evil:cli/exit"),
    ] {
        world.write("unruly.wasm", bytes);
        let ran = world.aileron("render - --policy p.yaml", &identity("a", "a")).exits(2);
        assert_eq!(ran.says(&format!("p.yaml:2:95: plugin unruly: spec.source: {cause}")).stdout, "");
    }
}

#[test]
fn plugins_are_pushed_and_pulled_with_dockers_credentials_and_a_wrong_digest_is_refused() {
    let Some(registry) = Registry::start() else { return };
    let (world, tag) = (with_unruly(""), format!("{}/team/unruly:1", registry.address));
    world.aileron(&format!("plugin push unruly.wasm {tag}"), "").exits(2).says("refused access; `docker login");
    registry.log_in(&world);
    world.aileron(&format!("plugin push p.yaml {tag}"), "").exits(2).says("p.yaml: it is not WebAssembly");
    let push = || world.aileron(&format!("plugin push unruly.wasm {tag}"), "").exits(0).stdout.trim().to_owned();
    let pinned = push();
    assert_eq!(push(), pinned);
    assert_eq!(world.aileron(&format!("plugin pull {tag} -o back.wasm"), "").exits(0).stdout.trim(), pinned);
    assert!(fs::read(world.folder().join("back.wasm")).unwrap() == fs::read(unruly()).unwrap());

    let render = |reference: &str| {
        world.write("oci.yaml", policy("Plugin", "far", &format!("source: {{oci: '{reference}'}}")));
        world.aileron("render - --policy oci.yaml", &identity("a", "observe"))
    };
    render(&tag).exits(2).says("a tag can be moved");
    let (name, manifest) = pinned.split_once('@').unwrap();
    render(&format!("{name}@sha256:{}", "0".repeat(64))).exits(2).says("the registry has no");

    // The registry does not check what is on its disk, so it can be made to lie.
    let layer = world.aileron(&format!("plugin inspect oci://{tag} -o json"), "").exits(0).json()[0]["digest"].take();
    for (file, from, to) in
        [(registry.blob(layer.as_str().unwrap()), b'\0', b'\x01'), (registry.blob(manifest), b'7', b'8')]
    {
        let honest = fs::read(&file).unwrap();
        fs::write(&file, honest.iter().map(|byte| if *byte == from { to } else { *byte }).collect::<Vec<_>>()).unwrap();
        render(&pinned).exits(2).says("does not have the digest that was asked for");
        world.aileron(&format!("plugin pull {pinned} -o lie.wasm"), "").exits(2);
        assert!(!world.folder().join("lie.wasm").exists());
        fs::write(&file, honest).unwrap();
    }
    render(&pinned).exits(0).says("calls");
    drop(registry);
    render(&pinned).exits(0).says("calls");
}

/// Runs the commands of the manual's first example, in an empty folder.
#[test]
fn the_manuals_walk_makes_a_rust_plugin_that_is_built_tested_and_used() {
    let manual = fs::read_to_string(repository("docs/plugins.md")).unwrap();
    let script = manual.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let world = World::default();
    let build = building(world.folder(), &world.folder().join("cache"));
    let path =
        format!("{}:{}", aileron_tests::binary("aileron").with_file_name("").display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("sh");
    let sandboxed = world.command("sh");
    shell.envs(sandboxed.get_envs().filter(|(name, _)| *name != "HOME").filter_map(|(name, it)| Some((name, it?))));
    shell.envs(build.get_envs().filter_map(|(name, it)| Some((name, it?)))).env("PATH", path);
    run(shell.args(["-ec", script]).current_dir(world.folder()), "")
        .exits(0)
        .says("1 passed, 0 failed")
        .says("team: payments");

    let source = fs::read_to_string(world.folder().join("team-tags/src/lib.rs")).unwrap();
    assert!(manual.contains(&source), "the manual shows another plugin");
    world.aileron("plugin new team-tags", "").exits(2).says("the folder is not empty");
    world.aileron("plugin new Team_Tags", "").exits(2).says("lower-case letters");
    world.aileron("plugin build", "").exits(2).says("there is no Cargo.toml");
}

fn another_language_works(language: &str, tool: &str) {
    let (Some(_), world) = (program(tool), World::default()) else { return };
    world.aileron(&format!("plugin new tagger --language {language}"), "").exits(0);
    run(&mut building(&world.folder().join("tagger"), &world.folder().join(".cache/aileron")), "").exits(0);
    world.aileron("test tagger --plugin-logs", "").exits(0).says("plugin tagger on gvc prod: tagging prod");
    world.aileron("apply - --policy tagger/policy.yaml", &crate::secret("s", "x")).exits(0);
    assert_eq!(world.stored("secret/s")["tags"]["team"], "payments");
    let described: Value = world.aileron("plugin inspect tagger/tagger.wasm -o json", "").exits(0).json();
    assert_eq!((&described[0]["name"], &described[0]["hooks"]), (&json!("tagger"), &json!(["transform"])));
}

#[test]
fn a_python_plugin_is_built_and_run() {
    another_language_works("python", "componentize-py");
}

#[test]
fn a_javascript_plugin_is_built_and_run() {
    another_language_works("javascript", "jco");
}

#[test]
fn a_transform_that_is_not_idempotent_fails_its_test() {
    let world = with_unruly("");
    let case = "{name: grows, input: {kind: group, name: a, description: grow}, findings: []}";
    world.write("a.test.yaml", policy("Test", "a", &format!("policy: [p.yaml], cases: [{case}]")));
    world
        .aileron("test", "")
        .exits(1)
        .says("plugin unruly is not idempotent: on its own output, tags.runs changed again");
}
