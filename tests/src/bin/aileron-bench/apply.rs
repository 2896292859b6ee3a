//! `apply` against `cpln apply`.

use std::path::Path;
use std::time::Duration;

use aileron_sandbox::Options;
use aileron_tests::{World, binary, program};

use crate::{timed, verdict};

const WORKLOADS: usize = 200;
pub const LATENCY: Duration = Duration::from_millis(50);
const LEAST_SPEED_UP: f64 = 8.0;

pub fn workloads(count: usize, image_tag: u32) -> String {
    let container = format!("{{name: main, image: 'nginx:1.{image_tag}', ports: [{{number: 80, protocol: http}}]}}");
    let workload =
        |n| format!("---\nkind: workload\nname: w{n}\nspec: {{type: standard, containers: [{container}]}}\n");
    (0..count).map(workload).collect()
}

/// Creates, applies again unchanged, then changes every image. Gives each pass's time and writes.
fn passes(tool: &Path) -> [(Duration, usize); 3] {
    let world = World::with(Options { latency: LATENCY, ..Options::default() });
    [27, 27, 28].map(|image_tag| {
        world.write("workloads.yaml", workloads(WORKLOADS, image_tag));
        let time = timed(world.command(tool).args(["apply", "--file", "workloads.yaml"]));
        let last = world.stored(&format!("gvc/g/workload/w{}", WORKLOADS - 1));
        assert_eq!(last["spec"]["containers"][0]["image"], format!("nginx:1.{image_tag}"));
        (time, world.take_writes().len())
    })
}

pub fn measure() -> bool {
    println!("apply, {WORKLOADS} workloads, {LATENCY:?} latency");
    let Some(cpln) = program("cpln") else { return verdict(false, "cpln is needed to compare with".to_owned()) };
    let (ours, theirs) = (passes(&binary("aileron")), passes(&cpln));
    let speed_up = |pass: usize| theirs[pass].0.div_duration_f64(ours[pass].0);
    for (pass, name) in ["new", "unchanged", "all changed"].into_iter().enumerate() {
        let show = |(time, writes): (Duration, usize)| format!("{:5.2} s, {writes:3} writes", time.as_secs_f64());
        println!("  {name:12} aileron {}   cpln {}   {:.1}x", show(ours[pass]), show(theirs[pass]), speed_up(pass));
    }
    verdict((0..3).all(|pass| speed_up(pass) >= LEAST_SPEED_UP), format!("at least {LEAST_SPEED_UP}x on every pass"))
}
