//! The newest version of each chart in a catalog, one process each, against `helm template`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use aileron_tests::{ChartFolder, World, binary, chart_folders, helm_command, program};

use crate::verdict;

const ROUNDS: usize = 5;
const LEAST_SPEED_UP: f64 = 9.0;

pub fn measure() -> bool {
    let (Some(helm), Some(folders)) = (program("helm"), chart_folders()) else {
        println!("template");
        return verdict(false, "helm and the catalog, first in AILERON_CHARTS, are needed".to_owned());
    };
    let (world, source) = (World::default(), ChartFolder::of(&folders[0]));
    let charts = source.newest();
    println!("template, {} charts, one process each, the median of {ROUNDS} rounds", charts.len());
    for (index, chart) in charts.iter().enumerate() {
        source.copy_with_dependencies(chart, &world.folder().join(index.to_string()));
    }
    // Pipes, and a thread to feed one, would add the benchmark's own time to each process.
    let code = |command: &mut Command| command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().code();
    let aileron = binary("aileron");
    let round = |render: &dyn Fn(&str) -> Option<i32>| {
        let started = Instant::now();
        let rendered: Vec<bool> = (0..charts.len()).map(|index| render(&format!("./{index}")) == Some(0)).collect();
        (started.elapsed(), rendered)
    };
    let (mut ours, mut theirs): (Vec<Duration>, Vec<Duration>) = Default::default();
    for _ in 0..ROUNDS {
        let (our_time, we_rendered) = round(&|chart| code(world.command(&aileron).args(["template", "rel", chart])));
        let (their_time, they_rendered) = round(&|chart| code(&mut helm_command(&world, &helm, &[chart])));
        assert_eq!(we_rendered, they_rendered);
        ours.push(our_time);
        theirs.push(their_time);
    }
    let [ours, theirs] = [ours, theirs].map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    let speed_up = theirs.div_duration_f64(ours);
    println!("  aileron {ours:.2?}, helm {theirs:.2?}: {speed_up:.1}x");
    verdict(speed_up >= LEAST_SPEED_UP, format!("at least {LEAST_SPEED_UP}x"))
}
