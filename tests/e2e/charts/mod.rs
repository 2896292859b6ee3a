//! Charts: rendering them as Helm does, where they come from, and their releases.

mod calls;
mod catalog;
mod certificates;
mod flags;
mod folders;
mod patterns;
mod pipeline;
mod registries;
pub mod releases;
mod repositories;
mod schemas;
pub mod servers;
mod snippets;
pub mod sources;
mod values;

use aileron_tests::{Ran, World, binary, repository, run};

/// Writes `Chart.yaml`, with `more` in it, and these files.
fn chart(world: &World, folder: &str, more: &str, files: &[(&str, &str)]) {
    let name = folder.rsplit('/').next().unwrap();
    let version = if more.starts_with("version:") { "" } else { "version: 1.0.0\n" };
    world.write(&format!("{folder}/Chart.yaml"), format!("apiVersion: v2\nname: {name}\n{version}{more}\n"));
    for (path, content) in files {
        world.write(&format!("{folder}/{path}"), content);
    }
}

/// Makes this repository's charts `charts/NAME` in the world.
fn with_examples(world: World) -> World {
    std::os::unix::fs::symlink(repository("charts"), world.folder().join("charts")).unwrap();
    world
}

fn template(world: &World, arguments: &[&str]) -> Ran {
    run(world.command(binary("aileron")).args(["template", "rel"]).args(arguments), "")
}

/// As plain Helm renders it, with no org or GVC among the values.
fn template_without_org(world: &World, arguments: &[&str]) -> Ran {
    let mut command = world.command(binary("aileron"));
    run(command.env_remove("CPLN_ORG").env_remove("CPLN_GVC").args(["template", "rel"]).args(arguments), "")
}
