use aileron_tests::{World, binary, run};

use crate::repository;

#[test]
fn the_demo_runs_against_a_sandbox_of_its_own() {
    let (world, aileron) = (World::default(), binary("aileron"));
    let path = format!("{}:{}", aileron.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let ran = run(world.command(aileron).env("PATH", path).args(["sandbox", "--"]).arg(repository("scripts/demo")), "");
    ran.exits(0).says("It runs no containers").says("Plan: 7 to create.").says("Result: 7 unchanged.");
    assert!(world.sandbox.requests().is_empty());
}

#[test]
fn the_commands_exit_code_is_passed_on() {
    let world = World::default();
    run(world.command(binary("aileron")).args(["sandbox", "--", "sh", "-c", "exit 7"]), "").exits(7);
    world.aileron("sandbox -- no-such-program", "").exits(2).says("cannot start `no-such-program`");
}

#[test]
fn a_sigterm_is_passed_on_to_the_command() {
    let script = "trap 'exit 9' TERM; sleep 1; kill -TERM $PPID; for _ in $(seq 300); do sleep 0.1; done";
    run(World::default().command(binary("aileron")).args(["sandbox", "--", "sh", "-c", script]), "").exits(9);
}
