use aileron_manifest::health::{Health, health};
use aileron_reconcile::reconcile::{Goal, Verdict};

use crate::script::{play, task};
use crate::{object, resource, yaml};

const UP: &str =
    "{ready: true, lastProcessedVersion: 2, expectedDeploymentVersion: 2, versions: [{workload: 2, ready: true}]}";

/// Version 2 of a workload with this spec, with these statuses in the locations `l0`, `l1` and so on.
fn judge(spec: &str, statuses: &[&str]) -> Health {
    let deployments: Vec<_> =
        statuses.iter().enumerate().map(|(n, status)| yaml(&format!("{{name: l{n}, status: {status}}}"))).collect();
    health(&resource("{kind: workload, name: w}").id, &object(&format!("{{version: 2, spec: {spec}}}")), &deployments)
}

#[test]
fn every_location_must_be_up_but_one_will_do_for_cron() {
    assert_eq!(judge("{}", &[UP, UP]), Health::Ready);
    assert_eq!(judge("{}", &[UP, "{}"]), Health::NotReady("l1: version 2 has not been picked up yet".into()));
    assert_eq!(judge("{type: cron}", &[UP, "{}"]), Health::Ready);
    assert!(matches!(judge("{}", &[]), Health::NotReady(_)));
    assert!(matches!(
        judge("{}", &[&UP.replace("{ready", "{internal: {syncFailed: true}, ready")]),
        Health::Failing(_)
    ));
}

#[test]
fn the_old_version_being_up_is_not_enough_and_the_reason_is_the_new_ones() {
    let rolling = "{ready: true, lastProcessedVersion: 2, expectedDeploymentVersion: 2, versions: [
        {workload: 1, ready: true, message: old},
        {workload: 2, containers: {app: {message: crashed, restarts: {count: 3, exitCode: 137, reason: OOMKilled}}}}]}";
    let reason = "l0: container app: crashed, restarted 3 times, last with exit code 137 OOMKilled";
    assert_eq!(judge("{}", &[rolling]), Health::Failing(reason.into()));
}

#[test]
fn locations_that_should_not_run_it_are_excused() {
    assert_eq!(judge("{localOptions: [{location: //location/l1, suspend: true}]}", &[UP, "{}"]), Health::Ready);
    assert_eq!(judge("{defaultOptions: {suspend: true}}", &["{}"]), Health::Suspended);
    assert_eq!(judge("{defaultOptions: {autoscaling: {minScale: 0, maxScale: 0}}}", &[]), Health::Suspended);
    let only_l0 = "{defaultOptions: {suspend: true}, localOptions: [{location: /org/o/location/l0}]}";
    assert!(matches!(judge(only_l0, &["{}", "{}"]), Health::NotReady(_)));
}

#[test]
fn ready_takes_three_good_readings_in_a_row() {
    let mut task = task(Goal::Ready, "{kind: workload, name: w}");
    let verdicts = [UP, UP, "{}", UP, UP, UP].map(|status| {
        let deployments = format!("{{items: [{{name: l, status: {status}}}]}}");
        let get = ("GET /org/o/gvc/g/workload/w", 200, "{name: w, version: 2}");
        let outcome = play(&task, &[get, ("GET /org/o/gvc/g/workload/w/deployment", 200, &deployments)]).outcome;
        task.memory = outcome.memory;
        outcome.verdict == Verdict::Ready
    });
    assert_eq!(verdicts, [false, false, false, false, false, true]);
}
