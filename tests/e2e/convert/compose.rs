use std::path::Path;

use aileron_tests::{World, program, run};

use super::{aileron_in, assert_deploys, read, world};

/// What Compose prints has no variable, override, `extends` or short form left. So if both give the same manifests,
/// the files were read as Compose reads them.
#[track_caller]
pub fn assert_read_as_compose_does(world: &World, folder: &Path, their_flags: &str, our_flags: &str) {
    let mut compose = world.command("docker-compose");
    compose.current_dir(world.folder().join(folder)).env("FROM_SHELL", "shell").env("DOCKER_HOST", "unix:///nowhere");
    let config = run(compose.args(their_flags.split_whitespace()).arg("config"), "").exits(0).stdout;
    let ours = aileron_in(world, folder, &format!("convert {our_flags}"), "");
    world.write("empty.env", "");
    let empty = world.folder().join("empty.env").display().to_string();
    // What is still unset must not be looked up in `.env` now.
    let theirs = aileron_in(world, folder, &format!("convert - --compose-profile * --env-file {empty}"), &config);
    assert!(ours.stdout.contains("kind: workload") && !theirs.stderr.contains("unknown-field"), "{ours:?}\n{theirs:?}");
    assert_eq!(ours.stdout, theirs.stdout, "{}", folder.display());
}

#[test]
fn projects_are_read_as_the_real_compose_reads_them() {
    let (world, Some(_)) = (world(), program("docker-compose")) else { return };
    world.write("reading/other.env", "TAG=9\nEMPTY=\nCOMPOSE_PROJECT_NAME=other");
    for (folder, theirs, ours) in [
        ("compose", "", "."),
        ("reading", "", "."),
        ("reading", "-f compose.yaml", "compose.yaml"),
        ("reading", "-f compose.yaml -f compose.override.yaml", "-f compose.yaml -f compose.override.yaml"),
        ("reading", "--profile debug", ". --compose-profile debug"),
        ("reading", "--env-file other.env", ". --env-file other.env"),
    ] {
        assert_read_as_compose_does(&world, Path::new(folder), theirs, ours);
    }
}

#[test]
fn a_project_deploys_with_no_secret_in_git_and_no_request_to_convert_it() {
    let (world, Some(_)) = (world(), program("git")) else { return };
    let ran = aileron_in(&world, ".", "convert compose --out-dir out", "").exits(0).says("which Git ignores");
    assert!(ran.stdout.is_empty() && !ran.stderr.contains("canary") && world.sandbox.requests().is_empty());
    assert!(read(&world, "out/manifests/secrets.yaml").contains("canary-database"));
    let git =
        |words: &str| run(world.command("git").current_dir(world.folder().join("out")).args(words.split(' ')), "");
    git("init").exits(0);
    git("add .").exits(0);
    git("grep --cached canary").exits(1);
    git("grep --cached nginx").exits(0);

    aileron_in(&world, "out", "deploy production", "").exits(0);
    aileron_in(&world, "out", "plan --env production --exit-code", "").exits(0);
    assert_eq!(world.stored("secret/shop-db-env")["data"]["POSTGRES_PASSWORD"], "canary-database");

    // As in a fresh clone.
    std::fs::remove_file(world.folder().join("out/manifests/secrets.yaml")).unwrap();
    aileron_in(&world, "out", "deploy production", "").exits(2).says("secrets.yaml");
}

#[test]
fn what_is_printed_applies_with_the_real_cpln() {
    let (world, Some(_)) = (world(), program("cpln")) else { return };
    world.write("printed.yaml", world.aileron("convert compose", "").exits(0).stdout);
    run(world.command("cpln").args(["apply", "--file", "printed.yaml"]), "").exits(0);
    world.aileron("plan printed.yaml --exit-code", "").exits(0);
}

#[test]
fn a_value_that_looks_like_a_placeholder_stays_text() {
    let world = World::default();
    world.write("compose.yaml", "services: {app: {image: 'app:1', environment: {TEXT: '$${{ x }}'}}}");
    aileron_in(&world, ".", "convert . --name app --out-dir out", "").exits(0).says("no environment");
    assert_deploys(&world, "out");
    assert_eq!(world.stored("gvc/app/workload/app")["spec"]["containers"][0]["env"][0]["value"], "${{ x }}");
}

#[test]
fn an_override_that_is_not_read_is_reported() {
    let world = world();
    aileron_in(&world, "reading", "convert compose.yaml", "").says("compose.override.yaml:1:1: this file is not read");
}

#[test]
fn init_offers_to_convert() {
    let (world, Some(_)) = (world(), program("script")) else { return };
    let on_terminal = |answer| {
        let command = format!("{} init", aileron_tests::binary("aileron").display());
        run(
            world.command("script").current_dir(world.folder().join("compose")).args(["-qec", &command, "/dev/null"]),
            answer,
        )
    };
    on_terminal("\n").exits(0).says("Convert compose.yaml into the project? [Y/n]");
    assert!(read(&world, "compose/manifests/db.yaml").contains("postgres:17"));

    aileron_in(&world, "reading", "init", "").exits(0).says("run `aileron convert . --out-dir FOLDER`");
    assert!(read(&world, "reading/manifests/web.yaml").contains("serverless"));
    aileron_in(&world, ".", "init --from compose/compose.yaml --out-dir direct", "").exits(0);
    assert_deploys(&world, "direct");
}
