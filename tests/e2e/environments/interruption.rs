//! Deploys that are killed, or that meet another.

use std::process::Stdio;
use std::time::Duration;

use aileron_sandbox::Options;
use aileron_tests::{World, eventually, run};
use serde_json::json;

use super::{MIGRATION, command, edit, image, links_with, quick_with, ship, statuses};
use crate::NO_WRITES;

const NEXT_PASSWORD: &str = "the-Next-passw0rd";
const WEB: &str = "o/gvc/staging/workload/web";

fn next_deploy(world: &World) -> std::process::Command {
    let mut deploy = command(world, "deploy staging --var image=app:2 --var mode=new");
    deploy.env("DATABASE_PASSWORD", NEXT_PASSWORD);
    deploy
}

/// The next deploy runs a job with a copy of a secret, creates, updates and prunes. A reply takes long enough for the
/// process to be killed before it hears of its write.
fn before_next_deploy(is_first: bool) -> World {
    let world = quick_with(MIGRATION, Options::default());
    if !is_first {
        world.write("manifests/more.yaml", "{kind: identity, name: old}");
        ship(&world, "deploy staging --skip-jobs").exits(0);
    }
    world.write("manifests/more.yaml", "{kind: identity, name: new}");
    world.fault("method=GET,delay=20ms");
    world.take_writes();
    world
}

/// Gives whether the deploy got as far as that write.
fn kill_and_mend(is_first: bool, write: usize) -> bool {
    let world = before_next_deploy(is_first);
    let mut deploy =
        next_deploy(&world).arg("--concurrency=1").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let has_written = || world.sandbox.requests().iter().filter(|request| request.is_write()).count() >= write;
    while !has_written() && deploy.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    deploy.kill().unwrap();
    let was_killed = !deploy.wait().unwrap().success();
    if world.stored("gvc/staging/workload/web")["spec"]["containers"][0]["image"] == "app:2" {
        assert_eq!(world.sandbox.jobs()[0]["stage"], "completed", "write {write}");
    }
    world.sandbox.clear_faults();
    if !world.locks().is_empty() {
        world.age_locks();
    }
    run(&mut next_deploy(&world), "").exits(0);
    assert_eq!(image(&world, WEB), "app:2", "write {write}");
    assert_eq!(world.stored("secret/db-staging")["data"]["password"], NEXT_PASSWORD);
    assert!(world.sandbox.jobs().iter().all(|job| job["stage"] == "completed"), "write {write}");
    assert_eq!([links_with(&world, "-job"), links_with(&world, "/old")].concat(), NO_WRITES, "write {write}");
    let statuses = statuses(&world, "staging");
    assert_eq!(
        statuses.as_array().unwrap().iter().filter(|status| *status == "deployed").count(),
        1,
        "write {write}: {statuses}"
    );
    world.take_writes();
    run(&mut next_deploy(&world), "").exits(0);
    assert_eq!(world.take_writes(), NO_WRITES, "write {write}");
    was_killed
}

fn kill_at_each_write(is_first: bool) {
    const AT_ONCE: usize = 8;
    let mut kills = 0;
    for start in (1..).step_by(AT_ONCE) {
        let killed: Vec<bool> = std::thread::scope(|scope| {
            let runs: Vec<_> =
                (start..start + AT_ONCE).map(|write| scope.spawn(move || kill_and_mend(is_first, write))).collect();
            runs.into_iter().map(|run| run.join().unwrap()).collect()
        });
        kills += killed.iter().filter(|was_killed| **was_killed).count();
        if killed.last() == Some(&false) {
            break;
        }
    }
    assert!(kills >= 10, "only {kills} deploys were killed");
}

#[test]
fn a_first_deploy_that_is_killed_at_any_write_is_mended_by_running_it_again() {
    kill_at_each_write(true);
}

#[test]
fn so_is_a_later_one() {
    kill_at_each_write(false);
}

#[test]
fn a_job_waits_for_the_workload_of_an_earlier_one_to_go() {
    let cases = [
        ("deploy staging --var image=app:2", "deploy staging --var image=app:3", "job"),
        ("deploy staging --var mode=a", "deploy staging --var mode=b", "job"),
        ("run web --env staging -- true", "run web --env staging -- true", "run"),
    ];
    for (earlier, later, runner) in cases {
        let world = quick_with(MIGRATION, Options { delete_after: Duration::from_secs(3), ..Options::default() });
        ship(&world, "deploy staging --skip-jobs").exits(0);
        world.fault("method=DELETE,path=web-aileron,status=403");
        ship(&world, earlier).says("cannot delete the temporary");
        world.sandbox.clear_faults();
        world.console("DELETE", &format!("gvc/staging/workload/web-aileron-{runner}"), json!({}));
        ship(&world, later).exits(0);
        assert_eq!(world.sandbox.jobs().len(), 2, "{later}");
    }
}

#[test]
fn a_job_that_was_left_running_ends_before_the_next_starts() {
    let world = quick_with(MIGRATION, Options { job_duration: Some(Duration::from_secs(15)), ..Options::default() });
    let mut deploy = next_deploy(&world).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the job runs", || !world.sandbox.jobs().is_empty());
    run(world.command("kill").args(["-INT", &deploy.id().to_string()]), "").exits(0);
    assert_eq!(deploy.wait().unwrap().code(), Some(1));
    ship(&world, "deploy staging --timeout 1s").exits(1).says("delete that workload to stop it");
    ship(&world, "deploy staging --skip-jobs").exits(0).says("a job is still running in it");
    std::thread::scope(|scope| {
        let again = scope.spawn(|| run(&mut next_deploy(&world), ""));
        eventually("the next job runs", || world.sandbox.jobs().len() == 2 || again.is_finished());
        assert_eq!(world.sandbox.jobs()[0]["stage"], "completed");
        again.join().unwrap().exits(0);
    });
}

#[test]
fn of_two_deploys_at_once_the_later_waits_and_keeps_what_the_earlier_was_given() {
    let world = quick_with(MIGRATION, Options { job_duration: Some(Duration::from_secs(3)), ..Options::default() });
    edit(&world, "aileron.yaml", "image: '//image/shop:1'", "image: null");
    ship(&world, "deploy staging --var image=app:1 --skip-jobs").exits(0);
    std::thread::scope(|scope| {
        let earlier = scope.spawn(|| ship(&world, "deploy staging --var image=app:2"));
        eventually("its job runs", || !world.sandbox.jobs().is_empty() || earlier.is_finished());
        ship(&world, "deploy staging --var mode=new").exits(0);
        earlier.join().unwrap().exits(0);
    });
    assert_eq!(
        (image(&world, WEB), world.stored("gvc/staging")["spec"]["env"][0]["value"].take()),
        ("app:2".to_owned(), json!("new"))
    );
    assert_eq!(statuses(&world, "staging"), json!(["superseded", "superseded", "deployed"]));
}
