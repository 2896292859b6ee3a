//! `aileron convert`. What it makes of each field is tested in `core/convert`.

mod compose;
mod kubernetes;
mod project;
mod real_apps;

use std::path::Path;

use aileron_tests::{Ran, World, binary, repository, run};

/// With the samples in its folder.
fn world() -> World {
    let world = World::default();
    run(world.command("cp").arg("-r").arg(repository("tests/convert/.")).arg("."), "").exits(0);
    world
}

/// In a folder of the world's, with no GVC named.
fn aileron_in(world: &World, folder: impl AsRef<Path>, arguments: &str, input: &str) -> Ran {
    let mut command = world.command(binary("aileron"));
    command.current_dir(world.folder().join(folder)).env_remove("CPLN_GVC").env("FROM_SHELL", "shell");
    run(command.args(arguments.split_whitespace()), input)
}

/// The project has no lint error, applies, and then plans no change.
#[track_caller]
fn assert_deploys(world: &World, folder: &str) {
    aileron_in(world, folder, "lint manifests", "").exits(0);
    aileron_in(world, folder, "apply manifests", "").exits(0);
    aileron_in(world, folder, "plan manifests --exit-code", "").exits(0);
}

fn read(world: &World, file: &str) -> String {
    std::fs::read_to_string(world.folder().join(file)).unwrap()
}
