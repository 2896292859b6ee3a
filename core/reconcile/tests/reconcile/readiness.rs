use aileron_manifest::health::{Health, health};
use aileron_reconcile::rollout::{Patience, Progress, Watch};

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
fn ready_does_not_outrank_a_crashed_container_or_a_rollout_under_way() {
    let crashed = UP.replace("ready: true}", "ready: true, containers: {app: {restarts: {count: 1, exitCode: 1}}}}");
    assert!(matches!(judge("{}", &[&crashed]), Health::Failing(_)));
    assert!(matches!(judge("{}", &[&UP.replace("{ready", "{deploying: true, ready")]), Health::NotReady(_)));
}

/// What a location shows: whether it is up, its container's restarts, and its ready replicas.
type Shown = (bool, u64, u64);

/// Reads once a second. Gives the second at which the watch ends, and how.
fn watch(patience: Patience, is_new: bool, others_up_at: u64, shown: impl Fn(u64) -> Shown) -> (u64, Progress) {
    let (id, workload) = (resource("{kind: workload, name: w}").id, object("{version: 2}"));
    let mut watch = Watch::new(patience, is_new, 0);
    for second in 0.. {
        let (is_up, restarts, replicas) = shown(second);
        let container = serde_json::json!({"ready": is_up, "restarts": {"count": restarts, "exitCode": 1}, "resources": {"replicasReady": replicas}});
        let mut deployment = yaml(&format!("{{name: l, status: {UP}}}"));
        deployment["status"]["versions"][0] =
            serde_json::json!({"workload": 2, "ready": is_up, "containers": {"app": container}});
        match watch.read(&id, &workload, &[deployment], second * 1000, second < others_up_at) {
            Progress::Waiting(_) => {}
            end => return (second, end),
        }
    }
    unreachable!()
}

const MINUTE: Patience = Patience::Total(60_000);

fn fails((second, end): (u64, Progress), start: &str) -> u64 {
    assert!(matches!(&end, Progress::Failed(reason) if reason.starts_with(start)), "{end:?}");
    second
}

#[test]
fn it_must_stay_up_for_ten_seconds_even_past_the_timeout() {
    assert_eq!(watch(MINUTE, true, 0, |second| (second >= 3 && second != 8, 0, 1)), (19, Progress::Ready));
    assert_eq!(watch(Patience::Total(2000), true, 0, |_| (true, 0, 1)), (10, Progress::Ready));
}

#[test]
fn a_restart_counts_though_it_reports_ready() {
    assert_eq!(watch(MINUTE, true, 0, |second| (true, u64::from(second >= 8), 1)), (39, Progress::Ready));
    assert_eq!(
        fails(watch(MINUTE, true, 0, |second| (true, second / 8, 1)), "it keeps crashing: it reports ready"),
        24
    );
}

#[test]
fn old_restarts_of_an_unchanged_workload_do_not_count() {
    assert_eq!(watch(MINUTE, false, 0, |_| (true, 50, 1)), (10, Progress::Ready));
    assert_eq!(watch(MINUTE, false, 0, |second| (true, 50 + u64::from(second >= 5), 1)).1, Progress::Ready);
}

#[test]
fn crashes_are_excused_while_another_workload_starts() {
    let until_its_database_is_up = |second: u64| (second >= 500, second.min(490) / 70, 1);
    assert_eq!(watch(Patience::SinceProgress(720_000), true, 450, until_its_database_is_up), (530, Progress::Ready));
    assert_eq!(
        fails(watch(Patience::SinceProgress(720_000), true, 0, until_its_database_is_up), "it keeps crashing"),
        210
    );
}

#[test]
fn progress_buys_time_unless_the_timeout_is_given() {
    let one_replica_a_time = |second: u64| (second >= 150, 0, second.min(150) / 50);
    assert_eq!(watch(Patience::SinceProgress(60_000), true, 0, one_replica_a_time), (160, Progress::Ready));
    assert_eq!(fails(watch(MINUTE, true, 0, one_replica_a_time), "timed out"), 60);
    assert_eq!(
        fails(watch(Patience::SinceProgress(60_000), true, 0, |second| (false, 0, second % 2)), "timed out"),
        61
    );
}
