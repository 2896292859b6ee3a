//! `status`, `logs` and `run`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use aileron_sandbox::Options;
use aileron_tests::{World, eventually};
use serde_json::json;

use super::{PASSWORD, command, links_with, quick, quick_with, ship};
use crate::{NO_WRITES, workload};

const WEB: &str = "/org/o/gvc/staging/workload/web";

#[test]
fn status_shows_health_by_location_with_the_reason_and_the_url() {
    let world = World::default();
    let public = "type: standard, firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}";
    world.write("up.yaml", workload("up", "app:1", public));
    world
        .aileron(
            "apply up.yaml -",
            &(workload("down", "app:sandbox-fail", "") + &workload("flaps", "app:sandbox-crash", "")),
        )
        .exits(0);
    let healths = || {
        world
            .aileron("status -o json", "")
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["health"].clone())
            .collect::<Vec<_>>()
    };
    eventually("each shows its state", || healths() == ["failing", "failing", "ready"]);
    world
        .aileron("status", "")
        .exits(1)
        .says("down: aws-us-east-2: container main")
        .says("flaps: container main restarted");
    let up = world.aileron("status up.yaml -o json", "").exits(0).json()[0].take();
    assert_eq!(json!([up["images"], up["drift"], up["healthy"]]), json!([["app:1"], [], true]));
    assert_eq!(up["locations"], json!([{"name": "aws-us-east-2", "health": "ready", "reason": null}]));
    assert!(up["urls"][0].as_str().unwrap().starts_with("https://up-"));
    world.aileron("status -", &workload("absent", "app:1", "")).exits(1).says("absent: it does not exist");
}

#[test]
fn drift_is_from_what_was_deployed_and_needs_no_variable_or_secret() {
    let world = quick("");
    world.aileron("status --env staging", "").exits(1).says("not deployed");
    world.aileron("status staging", "").exits(2).says("--env staging");
    ship(&world, "deploy staging --var image=app:2").exits(0);
    assert_eq!(world.aileron("status --env staging -o json", "").exits(0).json()[0]["drift"], json!([]));
    world.console("PATCH", "gvc/staging/workload/web", json!({"description": "edited"}));
    world.console("PATCH", "secret/db-staging", json!({"data": {"password": "edited-by-hand"}}));
    world.take_writes();
    let status = world
        .aileron("status --env staging", "")
        .exits(0)
        .says("web has drifted: description")
        .says("secret db-staging has drifted");
    assert!(!status.stderr.contains("edited-by-hand"));
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn following_gives_each_line_once_even_if_it_comes_late() {
    let world = quick_with("", Options { log_delay: Duration::from_millis(1500), ..Options::default() });
    ship(&world, "deploy staging").exits(0);
    ship(&world, "logs nope --env staging").exits(2).says("does not exist");
    let mut following = command(&world, "logs web --env staging --follow").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(following.stdout.take().unwrap()).lines().map(Result::unwrap);
    for (logged, shown) in
        [("same", "same"), ("same", "same"), (PASSWORD, "(sensitive)"), ("::error::\x1b[1mbold", "\\u003a:error::bold")]
    {
        world.sandbox.log(WEB, logged).unwrap();
        assert_eq!(lines.next().unwrap(), shown);
    }
    following.kill().unwrap();
    following.wait().unwrap();
    assert_eq!(ship(&world, "logs web --env staging --limit 2").exits(0).stdout.lines().next(), Some("(sensitive)"));
}

#[test]
fn a_one_off_job_streams_its_output_and_fails_if_it_does() {
    let world = quick_with("", Options { log_delay: Duration::from_secs(3), ..Options::default() });
    ship(&world, "deploy staging").exits(0);
    std::thread::scope(|scope| {
        let failing = scope.spawn(|| ship(&world, "run web --env staging -- sandbox-job-fail"));
        assert!(ship(&world, "run web --env staging -- echo hello there").exits(0).stdout.contains("\nhello there\n"));
        assert!(!failing.join().unwrap().exits(1).says("exited with code 1").stdout.contains("hello"));
    });
    ship(&world, "run web --env staging").exits(2).says("needs a");
    assert_eq!(world.sandbox.jobs().len(), 2);
    assert_eq!(links_with(&world, "aileron-run"), NO_WRITES);
}

#[test]
fn logs_mask_what_the_workload_reads_wherever_that_is_from() {
    let world = World::default();
    let reader = "{kind: workload, name: w, spec: {containers: [{name: a, image: 'a:1', ports: [{number: 80}], env: [{name: A, value: 'cpln://secret/s'}]}]}}";
    world.aileron("apply -", &(reader.to_owned() + "\n" + &crate::secret("s", PASSWORD))).exits(0);
    world.sandbox.log("/org/o/gvc/g/workload/w", &format!("read {PASSWORD}")).unwrap();
    ship(&world, "logs w").exits(0).says("read (sensitive)");
}

#[test]
fn so_they_do_an_earlier_password_and_those_of_a_job_that_is_gone() {
    let world = quick("");
    ship(&world, "deploy staging").exits(0);
    aileron_tests::run(command(&world, "deploy staging").env("DATABASE_PASSWORD", "first line\nsecond-line-of-it"), "")
        .exits(0);
    ship(&world, &format!("run web --env staging -- echo {PASSWORD} second-line-of-it")).exits(0);
    ship(&world, "logs web-aileron-run --gvc staging").exits(0).says("\n(sensitive) (sensitive)\n");
}
