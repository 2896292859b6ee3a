//! `status` and an unchanged `deploy`, in round trips.

use aileron_sandbox::Options;
use aileron_tests::{World, binary};

use crate::apply::{LATENCY, workloads};
use crate::{timed, verdict};

const WORKLOADS: usize = 100;
const RUNS: usize = 7;
const MOST_ROUND_TRIPS: f64 = 20.0;
const PROJECT: &str = "name: shop
sources: [app]
deploy: {before: {workload: w0, command: [migrate]}}
environments:
  staging: {org: o, gvc: staging}
  review-*: {org: o, gvc: '${{ env.name }}'}
";
/// What every workload of a real app waits for.
const BASE: &str = "{kind: gvc, name: '${{ env.gvc }}'}
---
{kind: identity, name: app}
---
{kind: secret, name: '${{ env.gvc }}', type: opaque, data: {payload: a-value}}
---
{kind: policy, name: '${{ env.gvc }}', targetKind: secret, targetLinks: ['//secret/${{ env.gvc }}'],
 bindings: [{permissions: [reveal], principalLinks: ['//gvc/${{ env.gvc }}/identity/app']}]}
";

pub fn measure() -> bool {
    println!("an environment of {WORKLOADS} workloads, {LATENCY:?} latency, median of {RUNS}");
    let world = World::with(Options { latency: LATENCY, ..Options::default() });
    world.write("aileron.yaml", PROJECT);
    world.write("app/base.yaml", BASE);
    world.write(
        "app/workloads.yaml",
        workloads(WORKLOADS, 27).replace("type: standard,", "type: standard, identityLink: //identity/app,"),
    );
    world.aileron("deploy staging", "").exits(0);
    let round_trips = ["status --env staging", "deploy staging"].map(|command| {
        world.take_writes();
        let mut times = [(); RUNS].map(|()| timed(world.command(binary("aileron")).args(command.split(' '))));
        times.sort();
        let (median, requests) = (times[RUNS / 2], world.sandbox.requests().len() / RUNS);
        assert_eq!(world.take_writes().len(), 0);
        println!(
            "  {command:21} {:.2} s, {:.1} round trips, {requests} requests",
            median.as_secs_f64(),
            median.div_duration_f64(LATENCY)
        );
        median.div_duration_f64(LATENCY)
    });
    verdict(
        round_trips.iter().all(|count| *count < MOST_ROUND_TRIPS),
        format!("each in under {MOST_ROUND_TRIPS} round trips' time"),
    )
}
