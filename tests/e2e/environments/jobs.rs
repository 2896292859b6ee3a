//! The job before a deploy, and a chart's hooks.

use aileron_tests::{World, run};
use serde_json::json;

use super::{MIGRATION, PASSWORD, command, edit, image, links_with, quick, ship, statuses, take_app_writes};
use crate::NO_WRITES;

const WEB: &str = "o/gvc/staging/workload/web";

fn deployed() -> World {
    let world = quick(MIGRATION);
    ship(&world, "deploy staging --skip-jobs").exits(0);
    assert_eq!(world.sandbox.jobs().len(), 0);
    world.take_writes();
    world
}

#[test]
fn the_job_has_the_new_configuration_and_if_it_fails_nothing_else_does() {
    let world = deployed();
    let mut deploy = command(&world, "deploy staging --var image=app:sandbox-job-fail --var mode=new");
    run(deploy.env("DATABASE_PASSWORD", "the-Next-passw0rd"), "")
        .exits(1)
        .says("no running workload was changed")
        .says("| Running migrate up");
    let job = world.sandbox.jobs().remove(0);
    let container = &job["container"];
    assert_eq!(
        json!([container["image"], container["command"], container["args"]]),
        json!(["app:sandbox-job-fail", "migrate", ["up"]])
    );
    assert_eq!(container["env"][0], json!({"name": "MODE", "value": "new"}));
    assert_eq!(
        job["secrets"].as_object().unwrap().values().collect::<Vec<_>>(),
        [&json!({"password": "the-Next-passw0rd"})]
    );
    assert_eq!(take_app_writes(&world), NO_WRITES);
    assert_eq!(world.stored("secret/db-staging")["data"]["password"], PASSWORD);
    assert_eq!(links_with(&world, "-job"), NO_WRITES);
    assert_eq!(statuses(&world, "staging"), json!(["deployed", "failed"]));
    ship(&world, "deploy staging").exits(0);
    assert_eq!(world.sandbox.jobs().len(), 1);
}

#[test]
fn it_runs_once_in_one_location_and_not_when_nothing_changes() {
    let world = deployed();
    let locations =
        "spec: {staticPlacement: {locationLinks: [//location/aws-us-west-2, //location/aws-us-east-2]}, env:";
    edit(&world, "manifests/app.yaml", "spec: {env:", locations);
    ship(&world, "deploy staging --skip-jobs").exits(0);
    ship(&world, "deploy staging --var image=app:2").exits(0);
    world.take_writes();
    ship(&world, "deploy staging --var image=app:2").exits(0).says("up to date");
    assert_eq!(world.take_writes(), NO_WRITES);
    ship(&world, "rollback staging").exits(0);
    assert_eq!((world.sandbox.jobs().len(), image(&world, WEB).as_str()), (1, "/org/o/image/shop:1"));
}

#[test]
fn a_job_whose_reply_is_lost_is_found_and_not_started_again() {
    let world = deployed();
    world.fault("method=POST,path=-command,effect=lose-reply");
    ship(&world, "deploy staging --var image=app:2").exits(0);
    assert_eq!((world.sandbox.jobs().len(), image(&world, WEB).as_str()), (1, "app:2"));
}

#[test]
fn a_start_with_no_clear_answer_is_not_sent_again() {
    let world = deployed();
    world.fault("method=POST,path=-command,status=503,times=1");
    ship(&world, "deploy staging --var image=app:2").exits(1).says("it was not sent again");
    assert_eq!((world.sandbox.jobs().len(), image(&world, WEB).as_str()), (0, "/org/o/image/shop:1"));
}

#[test]
fn a_job_that_hangs_is_stopped_at_its_time() {
    let world = deployed();
    edit(&world, "aileron.yaml", "[migrate, up]", "[sandbox-hang], timeout: 2s");
    ship(&world, "deploy staging --var image=app:2").exits(1).says("did not succeed");
    assert_eq!(take_app_writes(&world), NO_WRITES);
}

#[test]
fn a_job_that_cannot_run_stops_the_plan() {
    for (job, cause) in [
        ("workload: wbe, command: [a]", "not among the sources"),
        ("workload: web", "needs a `command`"),
        ("workload: web, container: c, args: [a]", "it has main"),
    ] {
        let world = quick(&format!("deploy: {{before: {{{job}}}}}"));
        ship(&world, "lint").exits(1).says("aileron.yaml:10:").says(cause);
        ship(&world, "deploy staging").exits(2).says(cause);
        assert_eq!(world.take_writes(), NO_WRITES);
    }
}

#[test]
fn a_charts_hooks_run_in_their_order_before_its_workloads_change() {
    let world = World::default();
    let hook = |name: &str, tags: &str| {
        let spec = "{type: cron, job: {schedule: '0 0 1 1 *'}, containers: [{name: a, image: '{{ .Values.job }}'}]}";
        format!("---\n{{kind: workload, name: {name}, tags: {{{tags}}}, spec: {spec}}}\n")
    };
    let hooks = [
        hook("a-late", "helm.sh/hook: 'pre-install, pre-upgrade', helm.sh/hook-weight: '5'"),
        hook("seed", "helm.sh/hook: pre-install"),
        hook("after", "helm.sh/hook: post-upgrade"),
    ];
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("c/templates/all.yaml", hooks.concat() + &crate::workload("web", "{{ .Values.web }}", ""));
    let started = || {
        world
            .sandbox
            .jobs()
            .iter()
            .map(|job| job["link"].as_str().unwrap().rsplit('/').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    world.aileron("release install r c --set web=app:1,job=app:1", "").exits(0).says("workload g/after (post-upgrade)");
    assert_eq!(started(), ["seed-aileron-job", "a-late-aileron-job"]);
    world.aileron("release upgrade r c --set web=app:2,job=app:sandbox-job-fail", "").exits(1);
    assert_eq!((started().len(), image(&world, "o/gvc/g/workload/web").as_str()), (3, "app:1"));
    world.aileron("release upgrade r c --set web=app:2,job=app:sandbox-job-fail --no-hooks", "").exits(0);
    world.aileron("apply c --release r --set web=app:3,job=app:1", "").exits(0).says("only `release` and `deploy` run");
    assert_eq!(started().len(), 3);
}

#[test]
fn a_hook_is_for_an_install_only_if_its_own_chart_is_new() {
    let world = deployed();
    let hook = |name: &str, event: &str| {
        let spec = "{type: cron, job: {schedule: '0 0 1 1 *'}, containers: [{name: a, image: 'a:1'}]}";
        format!("---\n{{kind: workload, name: {name}, tags: {{helm.sh/hook: {event}}}, spec: {spec}}}\n")
    };
    edit(&world, "aileron.yaml", "[manifests]", "[manifests, {chart: c}]");
    edit(&world, "aileron.yaml", MIGRATION, "");
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("c/templates/a.yaml", hook("load", "pre-install") + &hook("migrate", "pre-upgrade"));
    let jobs = || {
        ship(&world, "plan --env staging")
            .exits(0)
            .stdout
            .lines()
            .filter_map(|line| Some(line.strip_prefix("> job")?.rsplit(' ').next()?.to_owned()))
            .collect::<Vec<_>>()
    };
    assert_eq!(jobs(), ["load"]);
    ship(&world, "deploy staging --skip-jobs").exits(0);
    world.write("c/templates/b.yaml", hook("load-more", "pre-install") + &hook("migrate-more", "pre-upgrade"));
    assert_eq!(jobs(), ["migrate", "migrate-more"]);
}
