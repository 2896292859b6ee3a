//! The CLI is a good client of an API that is limited, slow or down.

use std::time::Duration;

use aileron_sandbox::Options;
use aileron_tests::World;
use serde_json::Value;

use crate::workload;

fn workloads(numbers: std::ops::Range<u32>, image: &str) -> String {
    numbers.map(|number| workload(&format!("w{number}"), image, "")).collect()
}

fn reads_of_workloads(world: &World) -> usize {
    world.sandbox.requests().iter().filter(|it| it.method == "GET" && it.path.contains("/workload/")).count()
}

#[test]
fn under_a_rate_limit_nothing_fails_and_few_requests_are_refused() {
    let world = World::with(Options { rate_limit: Some(10), ..Options::default() });
    world.aileron("apply -", &workloads(0..100, "app:1")).exits(0).says("100 created").says("they are slowed down");
    assert!(world.sandbox.requests().len() < 3 * 100, "{}", world.sandbox.requests().len());
}

#[test]
fn many_new_workloads_are_created_unread_and_those_that_exist_are_read() {
    let world = World::with(Options { latency: Duration::from_millis(20), ..Options::default() });
    world.aileron("apply -", &workloads(95..100, "app:1")).exits(0);
    world.sandbox.clear_requests();
    world.aileron("apply - --concurrency 4", &workloads(0..100, "app:1")).exits(0).says("95 created, 5 unchanged");
    assert!(reads_of_workloads(&world) < 50 && world.sandbox.requests().iter().all(|it| it.status != 409));
}

#[test]
fn a_list_that_is_wrong_or_partial_overwrites_nothing() {
    for (page_size, fault) in [(100, "effect=empty-list,times=1"), (100, "effect=empty-list"), (2, "delay=1ms")] {
        let world = World::with(Options { page_size, ..Options::default() });
        world.aileron("apply - --release theirs", &workloads(95..100, "app:1")).exits(0);
        world.fault(fault);
        let ran = world.aileron("apply - --concurrency 4", &workloads(0..100, "app:2"));
        ran.exits(1).says("95 created, 5 failed").says("theirs");
        assert_eq!(world.stored("gvc/g/workload/w99")["version"], 1);
    }
}

#[test]
fn an_outage_is_told_of_and_outlasted() {
    let world = World::default();
    world.fault("method=POST,status=503,times=6");
    world.aileron("apply -", &workloads(0..1, "app:1")).exits(0).says("the API answered 503; trying again for up to");
}

#[test]
fn a_pause_that_is_too_long_is_named_and_no_more_is_sent() {
    let world = World::default();
    world.fault("status=429,retry-after=3600");
    let ran = world.aileron("apply - --concurrency 1", &workloads(0..10, "app:1")).says("a pause of 3600 seconds");
    assert_eq!((ran.code != 0, world.sandbox.requests().len()), (true, 1));
}

#[test]
fn deleting_an_ip_set_waits_until_it_is_unbound() {
    let world = World::with(Options { delete_after: Duration::from_secs(2), ..Options::default() });
    let edge =
        workload("edge", "app:1", "type: standard, loadBalancer: {direct: {enabled: true, ipSet: //ipset/edge}}");
    let manifests = edge + "---\n{kind: ipset, name: edge, spec: {link: //gvc/g/workload/edge}}";
    world.aileron("apply -", &manifests).exits(0);
    world.aileron("delete -", &manifests).exits(0).says("2 deleted");
    assert!(world.sandbox.requests().iter().any(|it| it.method == "DELETE" && it.status == 400));
    assert_eq!(world.stored("ipset/edge"), Value::Null);
}

#[test]
fn a_server_without_the_newest_kind_can_still_be_listed() {
    for status in [400, 404, 405] {
        let (world, web) = (World::default(), workload("web", "app:1", ""));
        world.fault(&format!("path=/certificategenerator,status={status}"));
        world.aileron("apply - --release r --prune", &web).exits(0);
        world.aileron("export", "").exits(0).says("name: web");
        world.aileron("release uninstall r", "").exits(0).says("1 deleted");
    }
}
