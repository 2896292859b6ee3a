//! The newest version of each chart in a catalog, one process each, against `helm template`.

use std::time::{Duration, Instant};

use aileron_tests::{ChartFolder, World, chart_folders, helm_template, program};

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
    let round = |render: &dyn Fn(&str) -> i32| {
        let started = Instant::now();
        let rendered: Vec<bool> = (0..charts.len()).map(|index| render(&format!("./{index}")) == 0).collect();
        (started.elapsed(), rendered)
    };
    let (mut ours, mut theirs): (Vec<Duration>, Vec<Duration>) = Default::default();
    for _ in 0..ROUNDS {
        let (our_time, we_rendered) = round(&|chart| world.aileron(&format!("template rel {chart}"), "").code);
        let (their_time, they_rendered) = round(&|chart| helm_template(&world, &helm, &[chart]).code);
        assert_eq!(we_rendered, they_rendered);
        ours.push(our_time);
        theirs.push(their_time);
    }
    let [ours, theirs] = [ours, theirs].map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    let speed_up = theirs.div_duration_f64(ours);
    println!("  aileron {ours:.2?}, helm {theirs:.2?}: {speed_up:.1}x");
    verdict(speed_up >= LEAST_SPEED_UP, format!("at least {LEAST_SPEED_UP}x"))
}
