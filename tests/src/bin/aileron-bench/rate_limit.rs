//! `apply` against an API that limits the rate.

use aileron_sandbox::Options;
use aileron_tests::{World, binary};

use crate::apply::{LATENCY, workloads};
use crate::{timed, verdict};

const WORKLOADS: usize = 400;
const MOST_SLOWDOWN: f64 = 1.3;

/// Against the least possible time: one request for each workload, of which a second's worth go at once.
fn slowdown(rate: u32) -> f64 {
    let world = World::with(Options { latency: LATENCY, rate_limit: Some(rate), ..Options::default() });
    world.write("workloads.yaml", workloads(WORKLOADS, 27));
    let seconds = timed(world.command(binary("aileron")).args(["apply", "workloads.yaml"])).as_secs_f64();
    assert_eq!(world.sandbox.links().iter().filter(|link| link.contains("/workload/")).count(), WORKLOADS);
    let (least, requests) = (WORKLOADS as f64 / f64::from(rate) - 1.0, world.sandbox.requests());
    let (sent, refused) = (requests.len(), requests.iter().filter(|request| request.status == 429).count());
    println!(
        "  {rate:2} a second: {seconds:.1} s, {:.2}x the least; {sent} requests, {refused} refused",
        seconds / least
    );
    seconds / least
}

pub fn measure() -> bool {
    println!("apply under a rate limit, {WORKLOADS} new workloads, {LATENCY:?} latency");
    let worst = [5, 10, 20].map(slowdown).into_iter().fold(0.0, f64::max);
    verdict(worst <= MOST_SLOWDOWN, format!("no failure, in at most {MOST_SLOWDOWN}x the least possible time"))
}
