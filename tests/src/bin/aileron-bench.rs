//! `make bench`: each figure beside its peer's, from the same run. It fails if a target is missed.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use aileron_sandbox::Options;
use aileron_tests::{World, binary, program, run};

const WORKLOADS: usize = 200;
const LATENCY: Duration = Duration::from_millis(50);
const LEAST_SPEED_UP: f64 = 5.0;
const RENDERS: usize = 101;
const SLOWEST_RENDER: Duration = Duration::from_millis(20);

fn main() -> ExitCode {
    let results = [apply(), render()];
    if results.iter().all(|met| *met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn timed(command: &mut Command) -> Duration {
    let started = Instant::now();
    run(command, "").exits(0);
    started.elapsed()
}

fn verdict(met: bool, target: String) -> bool {
    println!("  {}: {target}", if met { "met" } else { "MISSED" });
    met
}

fn workloads(image_tag: u32) -> String {
    let container = format!("{{name: main, image: 'nginx:1.{image_tag}', ports: [{{number: 80, protocol: http}}]}}");
    let workload =
        |n| format!("---\nkind: workload\nname: w{n}\nspec: {{type: standard, containers: [{container}]}}\n");
    (0..WORKLOADS).map(workload).collect()
}

/// Creates, applies again unchanged, then changes every image. Gives each pass's time and writes.
fn passes(tool: &Path) -> [(Duration, usize); 3] {
    let world = World::with(Options { latency: LATENCY, ..Options::default() });
    [27, 27, 28].map(|image_tag| {
        world.write("workloads.yaml", workloads(image_tag));
        let time = timed(world.command(tool).args(["apply", "--file", "workloads.yaml"]));
        let last = world.stored(&format!("gvc/g/workload/w{}", WORKLOADS - 1));
        assert_eq!(last["spec"]["containers"][0]["image"], format!("nginx:1.{image_tag}"));
        (time, world.take_writes().len())
    })
}

fn apply() -> bool {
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

fn render() -> bool {
    println!("render, one file of five resources, whole process, empty read-only HOME");
    let (world, home) = (World::default(), tempfile::tempdir().unwrap());
    world.write("database.yaml", include_str!("../../../examples/shop/database.yaml"));
    std::fs::set_permissions(home.path(), PermissionsExt::from_mode(0o555)).unwrap();
    let mut command = world.command(binary("aileron"));
    command.args(["render", "database.yaml"]).env("HOME", home.path()).env_remove("CPLN_HOME");
    let mut times: Vec<Duration> = (0..RENDERS).map(|_| timed(&mut command)).collect();
    times.sort();
    // Permissions do not bind root, so also see that nothing was cached.
    assert_eq!(std::fs::read_dir(home.path()).unwrap().count(), 0);
    let (median, slowest) = (times[RENDERS / 2], times[RENDERS - 1]);
    println!("  median {median:.1?}, slowest {slowest:.1?}, of {RENDERS} runs");
    verdict(median < SLOWEST_RENDER, format!("a median under {SLOWEST_RENDER:?}"))
}
