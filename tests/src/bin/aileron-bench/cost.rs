//! The time and memory of whole processes.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use aileron_tests::World;
use serde_json::Value;

pub const RUNS: usize = 7;

/// The medians of some runs, and what the last one printed, if that is JSON.
pub struct Cost {
    pub time: Duration,
    pub mebibytes: f64,
    pub output: Value,
    pub code: i32,
}

/// Runs the commands in turns, so that a busy spell of the machine falls on all of them.
pub fn costs<const N: usize>(world: &World, mut commands: [&mut Command; N]) -> [Cost; N] {
    let output = |index: usize| world.folder().join(format!("output-{index}.json"));
    let runs: Vec<[_; N]> =
        (0..RUNS).map(|_| std::array::from_fn(|index| once(commands[index], &output(index)))).collect();
    std::array::from_fn(|index| {
        let (mut times, mut peaks): (Vec<_>, Vec<_>) = runs.iter().map(|run| (run[index].0, run[index].1)).unzip();
        times.sort();
        peaks.sort();
        let unit = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
        let output = serde_json::from_reader(BufReader::new(File::open(output(index)).unwrap())).unwrap_or_default();
        Cost {
            time: times[RUNS / 2],
            mebibytes: peaks[RUNS / 2] as f64 / f64::from(unit),
            output,
            code: runs[RUNS - 1][index].2,
        }
    })
}

/// The time, the peak memory and the wait status of one run.
fn once(command: &mut Command, output: &Path) -> (Duration, libc::c_long, i32) {
    let started = Instant::now();
    // It is waited for below, in the one way that tells of its memory.
    #[allow(clippy::zombie_processes)]
    let child = command.stdout(File::create(output).unwrap()).stderr(Stdio::null()).spawn().unwrap();
    // SAFETY: all zeros is a valid `rusage`, the pointers are to live values, and nothing else waits for the child.
    #[allow(unsafe_code)]
    let (usage, status) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        assert!(libc::wait4(child.id() as i32, &mut status, 0, &mut usage) > 0);
        (usage, status)
    };
    (started.elapsed(), usage.ru_maxrss, status)
}
