//! The shell steps of the GitHub workflows, with stand-ins for `docker` and `gh`.

use std::os::unix::fs::PermissionsExt;

use aileron_sandbox::Options;
use aileron_tests::{World, binary, program, repository, run};
use serde_json::Value;

use super::{PASSWORD, edit, example, image, links_with, read};
use crate::NO_WRITES;

const DOCKER: &str = r#"#!/bin/sh
echo "$*" >> "$HOME/docker.log"
case $1 in create) echo container ;; cp) ln -sf "$AILERON" "$3" ;; login) cat > /dev/null ;; esac"#;
/// The pull request has one comment, whose id is 1.
const GH: &str = r#"#!/bin/sh
for last; do :; done
case "$*" in
  "pr comment"*) cp "$last" "$HOME/comment.md"; echo created >> "$HOME/gh.log" ;;
  *PATCH*comments/1*) cp "${last#body=@}" "$HOME/comment.md"; echo updated >> "$HOME/gh.log" ;;
  *) if grep -qsF "$MARK" "$HOME/comment.md"; then echo 1; fi ;;
esac"#;

fn expanded(text: &str, outcome: &str) -> String {
    let mut pieces = text.split("${{");
    let mut filled = pieces.next().unwrap().to_owned();
    for (expression, rest) in pieces.map(|piece| piece.split_once("}}").unwrap()) {
        filled += match expression.trim() {
            "secrets.DATABASE_PASSWORD" => PASSWORD,
            "secrets.CPLN_TOKEN" | "secrets.CPLN_PRODUCTION_TOKEN" | "github.token" => "a-token",
            "github.event.number" | "github.run_id" => "7",
            "github.sha" | "github.event.pull_request.head.sha" => "abc123",
            "vars.AILERON_IMAGE" | "github.repository" | "github.server_url" => "example",
            "steps.plan.outcome" => outcome,
            other => panic!("{other} has no value here"),
        };
        filled += rest;
    }
    filled
}

/// Gives whether every step succeeded. After one that fails, only those with a condition run.
fn run_job(world: &World, workflow: &str, job: &str) -> bool {
    let text = std::fs::read_to_string(repository(&format!("integrations/github/{workflow}.yaml"))).unwrap();
    let workflow: Value = serde_yaml::from_str(&text).unwrap();
    let (job, mut outcome, home) = (&workflow["jobs"][job], "success", world.folder().display().to_string());
    world.write("github-path", "");
    for step in job["steps"].as_array().unwrap() {
        let Some(script) = step["run"].as_str().filter(|_| outcome == "success" || step["if"].is_string()) else {
            continue;
        };
        let mut shell = world.command("bash");
        shell
            .args(["-eo", "pipefail", "-c", script])
            .env_remove("CPLN_TOKEN")
            .env_remove("CPLN_ORG")
            .env_remove("CPLN_GVC");
        let added: String = read(world, "github-path").lines().map(|folder| format!("{folder}:")).collect();
        shell
            .env("PATH", format!("{added}{home}/bin:{}", std::env::var("PATH").unwrap()))
            .env("AILERON", binary("aileron"));
        for (name, file) in
            [("RUNNER_TEMP", "temp"), ("GITHUB_PATH", "github-path"), ("GITHUB_STEP_SUMMARY", "summary.md")]
        {
            shell.env(name, format!("{home}/{file}"));
        }
        for (name, value) in [&workflow, job, step].into_iter().filter_map(|level| level["env"].as_object()).flatten() {
            shell.env(name, expanded(value.as_str().unwrap(), outcome));
        }
        let ran = run(&mut shell, "");
        if ran.code != 0 {
            println!("{}: {ran:?}", step["name"]);
            outcome = "failure";
        }
    }
    outcome == "success"
}

fn repository_with_workflows() -> Option<World> {
    program("jq")?;
    let world = example(Options { images: vec!["acme-dev/shop:abc123".parse().unwrap()], ..Options::default() });
    world.write("temp/.keep", "");
    for (name, script) in [("bin/docker", DOCKER), ("bin/gh", GH)] {
        world.write(name, script);
        std::fs::set_permissions(world.folder().join(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    Some(world)
}

#[test]
fn a_merge_deploys_staging_a_plan_shows_deletions_and_an_approval_promotes() {
    let Some(world) = repository_with_workflows() else { return };
    assert!(run_job(&world, "staging", "deploy"));
    assert!(read(&world, "docker.log").contains("push acme-dev.registry.cpln.io/shop:abc123"));
    assert!(run_job(&world, "promote", "plan"));
    assert!(read(&world, "summary.md").contains("`production`, in org `acme`"));
    assert_eq!(links_with(&world, "/org/acme/gvc"), NO_WRITES);
    assert!(run_job(&world, "promote", "apply"));
    assert!(image(&world, "acme/gvc/shop/workload/web").starts_with("/org/acme/image/shop:abc123@sha256:"));

    std::fs::remove_file(world.folder().join("manifests/worker.yaml")).unwrap();
    assert!(run_job(&world, "plan", "plan"));
    assert!(read(&world, "comment.md").contains("`workload shop-staging/worker` **to delete**"));
    edit(&world, "manifests/web.yaml", "vars.image", "vars.nope");
    assert!(!run_job(&world, "plan", "plan"));
    assert!(read(&world, "comment.md").contains("The plan failed"));
    assert_eq!(read(&world, "gh.log"), "created\nupdated\n");
}

#[test]
fn a_pull_request_gets_a_review_app_until_it_closes_or_expires() {
    let Some(world) = repository_with_workflows() else { return };
    assert!(run_job(&world, "review", "deploy"));
    assert!(read(&world, "comment.md").contains("shop:abc123: https://web-"));
    assert!(run_job(&world, "expire", "expire"));
    assert_eq!(links_with(&world, "review-7/workload").len(), 3);
    assert!(run_job(&world, "review", "delete"));
    assert_eq!(links_with(&world, "review"), NO_WRITES);
}
