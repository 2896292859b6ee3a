//! The time that a small command takes from a cold start.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use aileron_tests::{World, binary};

use crate::{timed, verdict};

const RENDERS: usize = 101;
const SLOWEST_RENDER: Duration = Duration::from_millis(20);

pub fn measure() -> bool {
    println!("render, one file of five resources, whole process, empty read-only HOME");
    let (world, home) = (World::default(), tempfile::tempdir().unwrap());
    world.write("database.yaml", include_str!("../../../../examples/shop/database.yaml"));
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
