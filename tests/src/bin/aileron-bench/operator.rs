//! The operator with many resources on a real API server.

use std::time::{Duration, Instant};

use aileron_tests::Operator;
use serde_json::json;

use crate::fleet::{Fleet, until};
use crate::verdict;

const COUNT: usize = 30_000;
const INTERVAL: Duration = Duration::from_secs(30);
const EDITS: usize = 400;
const MOST_MEBIBYTES: f64 = 300.0;
/// 2% of two for each resource.
const MOST_REQUESTS: usize = COUNT * 2 / 50;
const LONGEST_P99: Duration = Duration::from_millis(250);

pub fn wait_until_ready(fleet: &Fleet, operator: &Operator, count: usize) -> Duration {
    until(Duration::from_secs(1), || operator.metric(&fleet.world, "aileron_objects", "ready=true") == count)
}

/// It is slow, so that nearly every object waits for it at once. Gives the time until all are checked.
fn add_guardrail(fleet: &Fleet, operator: &Operator) -> Duration {
    let synced = || operator.metric(&fleet.world, "aileron_reconciles_total", "reason=Synced");
    let before = synced();
    let numbers = json!(Vec::from_iter(0..100));
    let expression = format!("{numbers}.all(a, {numbers}.all(b, a + b >= 0))");
    let guardrail = json!({"apiVersion": "aileron.cpln.io/v1alpha1", "kind": "Guardrail", "metadata": {"name": "slow"},
        "spec": {"validations": [{"expression": expression, "message": "It always holds."}]}});
    fleet.cluster.kubectl("apply -f -", &guardrail.to_string());
    until(Duration::from_secs(1), || synced() >= before + COUNT)
}

/// The API's requests in one interval, from the mean of two, and the writes on both sides.
pub fn idle(fleet: &Fleet) -> (usize, usize) {
    std::thread::sleep(INTERVAL);
    let before = fleet.cluster.operator_writes();
    fleet.world.sandbox.clear_requests();
    std::thread::sleep(INTERVAL * 2);
    (
        fleet.world.sandbox.requests().len() / 2,
        fleet.world.take_writes().len() + fleet.cluster.operator_writes() - before,
    )
}

pub fn measure() -> bool {
    println!("operator, {COUNT} resources");
    let Some(fleet) = Fleet::of(COUNT) else { return verdict(false, "Kubernetes is needed".to_owned()) };
    let operator = Operator::start(&fleet.cluster, &fleet.world, "--log=info --interval-seconds=30");
    let took = wait_until_ready(&fleet, &operator, COUNT);
    let (requests, writes) = idle(&fleet);
    let first = operator.mebibytes("VmHWM");
    println!(
        "  all Ready in {took:.0?}; idle, {requests} requests an interval and {writes} writes; at most {first:.0} MiB"
    );
    drop(operator);

    // With this interval, one poll follows another.
    let operator = Operator::start(&fleet.cluster, &fleet.world, "--log=info --interval-seconds=1");
    until(Duration::from_millis(100), || fleet.world.sandbox.requests().len() > COUNT / 100);
    let edit = |number: usize| {
        let (index, mark, started) = (number * 23 % COUNT, format!("edit {number}"), Instant::now());
        assert!(fleet.put(index, &mark));
        until(Duration::from_millis(1), || fleet.mark_of(index).as_ref() == Some(&mark));
        let took = started.elapsed();
        std::thread::sleep(Duration::from_millis(50));
        took
    };
    let mut times: Vec<Duration> = (0..EDITS).map(edit).collect();
    times.sort();
    let ([median, p99], second) = ([50, 99].map(|percent| times[EDITS * percent / 100]), operator.mebibytes("VmHWM"));
    println!(
        "  restarted, polling every second: {EDITS} edits, median {median:.0?}, p99 {p99:.0?}; at most {second:.0} MiB"
    );
    let (took, third) = (add_guardrail(&fleet, &operator), operator.mebibytes("VmHWM"));
    println!("  a slow guardrail on all of them: checked in {took:.0?}; at most {third:.0} MiB");
    [
        verdict(first.max(second).max(third) < MOST_MEBIBYTES, format!("under {MOST_MEBIBYTES} MiB")),
        verdict(
            requests <= MOST_REQUESTS && writes == 0,
            format!("idle, at most {MOST_REQUESTS} requests and no write"),
        ),
        verdict(p99 < LONGEST_P99, format!("p99 under {LONGEST_P99:?}")),
    ] == [true; 3]
}
