//! Environments, and the commands that ship an app.

mod composing;
mod init;
mod interruption;
mod jobs;
mod life_cycle;
mod promotion;
mod recovery;
mod review_apps;
mod saved_plans;
mod secrets;
mod seeing;
mod stored;
mod workflows;

use std::process::Command;

use aileron_sandbox::Options;
use aileron_tests::{Ran, World, binary, repository, run};
use serde_json::{Value, json};

const PASSWORD: &str = "canary-Pa55-word";

/// Its workloads are suspended, so a deploy does not wait for them to stay up.
const QUICK_APP: &str = "
kind: gvc
name: ${{ env.gvc }}
spec: {env: [{name: MODE, value: '${{ vars.mode }}'}]}
---
{kind: identity, name: app}
---
{kind: secret, name: 'db-${{ env.name }}', type: dictionary, data: {password: '${{ secrets.DATABASE_PASSWORD }}'}}
---
kind: policy
name: db-${{ env.name }}
targetKind: secret
targetLinks: ['//secret/db-${{ env.name }}']
bindings: [{permissions: [reveal], principalLinks: ['//gvc/${{ env.gvc }}/identity/app']}]
---
kind: workload
name: web
spec:
  type: standard
  identityLink: //identity/app
  defaultOptions: {suspend: true}
  containers:
    - name: main
      image: ${{ vars.image }}
      inheritEnv: true
      env: [{name: PASSWORD, value: 'cpln://secret/db-${{ env.name }}.password'}]
";
const QUICK_PROJECT: &str = "
version: 1
name: shop
sources: [manifests]
vars: {image: '//image/shop:1', mode: old}
environments:
  staging: {org: o, gvc: staging}
  production: {org: p, gvc: production}
  review-*: {org: o, gvc: 'pr-${{ env.suffix }}', expires: 1s}
";
const MIGRATION: &str = "deploy: {before: {workload: web, command: [migrate, up]}}\n";

/// With `more` at the end of its aileron.yaml.
fn quick(more: &str) -> World {
    quick_with(more, Options::default())
}

fn quick_with(more: &str, options: Options) -> World {
    let world = World::with(options);
    world.write("aileron.yaml", format!("{QUICK_PROJECT}{more}"));
    world.write("manifests/app.yaml", QUICK_APP);
    world
}

fn example(options: Options) -> World {
    let world = World::named("acme-dev", "unused", options);
    run(world.command("cp").arg("-r").arg(repository("examples/rails-app/.")).arg("."), "").exits(0);
    world
}

fn command(world: &World, arguments: &str) -> Command {
    let mut command = world.command(binary("aileron"));
    command.args(arguments.split_whitespace()).env("DATABASE_PASSWORD", PASSWORD);
    command.env("CPLN_PRODUCTION_TOKEN", "a-token-for-production");
    command
}

/// With the secrets that the apps read. The password must not show, unless the command prints manifests.
#[track_caller]
fn ship(world: &World, arguments: &str) -> Ran {
    let ran = run(&mut command(world, arguments), "");
    assert!(arguments.starts_with("render") || !format!("{}{}", ran.stdout, ran.stderr).contains(PASSWORD), "{ran:?}");
    ran
}

fn edit(world: &World, file: &str, from: &str, to: &str) {
    let text = read(world, file);
    assert!(text.contains(from), "{file} has no {from}");
    world.write(file, text.replace(from, to));
}

fn read(world: &World, file: &str) -> String {
    std::fs::read_to_string(world.folder().join(file)).unwrap()
}

fn live(world: &World, link: &str) -> Value {
    world.sandbox.stored(&format!("/org/{link}")).unwrap_or_default()
}

fn image(world: &World, link: &str) -> String {
    live(world, link)["spec"]["containers"][0]["image"].as_str().unwrap().to_owned()
}

fn links_with(world: &World, text: &str) -> Vec<String> {
    world.sandbox.links().into_iter().filter(|link| link.contains(text)).collect()
}

fn statuses(world: &World, environment: &str) -> Value {
    let history = ship(world, &format!("env history {environment} -o json")).exits(0).json();
    json!(history.as_array().unwrap().iter().map(|revision| &revision["status"]).collect::<Vec<_>>())
}

/// The writes since the last call, without those of locks, records and what a job runs in.
fn take_app_writes(world: &World) -> Vec<String> {
    let mut writes = world.take_resource_writes();
    writes.retain(|write| !write.contains("-job") && !write.starts_with("POST "));
    writes
}
