//! Edits, deletes and console changes under API faults, while the operator and the API server are killed.

use std::time::{Duration, Instant};

use aileron_tests::Operator;
use serde_json::{Value, json};

use crate::fleet::{Fleet, member, until};
use crate::verdict;

const COUNT: usize = 200;
const PHASE: Duration = Duration::from_secs(20);
const KILLS: usize = 4;
/// After the kills one process goes through this many more, which is where memory is watched.
const LASTING_PHASES: usize = 8;
const MOST_GROWTH: f64 = 1.15;
const FAULTS: [&str; 4] =
    ["rate=0.02,status=503", "rate=0.02,status=429", "rate=0.03,method=PUT,status=409", "rate=0.02,effect=lose-reply"];

/// `wanted` has each resource's mark, unless its object is deleted. Gives the number of changes.
fn churn(fleet: &Fleet, wanted: &mut [Option<String>], rng: &mut fastrand::Rng) -> usize {
    let (started, mut changes) = (Instant::now(), 0);
    while started.elapsed() < PHASE {
        let (index, mark) = (rng.usize(..COUNT), format!("m{}", rng.u32(..)));
        let (collection, _, path) = member(index, "");
        let object = format!("{collection}/r{}", index / 4);
        match rng.u8(..10) {
            0 if fleet.call("DELETE", &object, &json!({})) => wanted[index] = None,
            1 if !path.starts_with("secret") => {
                _ = fleet.world.try_console("PATCH", &path, json!({"description": "console"}))
            }
            2 => _ = fleet.world.try_console("DELETE", &path, json!({})),
            // An object that is still being deleted would take the edit, and go all the same.
            _ if wanted[index].is_none() && fleet.call("GET", &object, &Value::Null) => {}
            _ if fleet.put(index, &mark) => wanted[index] = Some(mark),
            _ => {}
        }
        changes += 1;
        std::thread::sleep(Duration::from_millis(30));
    }
    changes
}

pub fn measure() -> bool {
    println!("soak, {COUNT} resources");
    let Some(mut fleet) = Fleet::of(COUNT) else { return verdict(false, "Kubernetes is needed".to_owned()) };
    for fault in FAULTS {
        fleet.world.fault(fault);
    }
    let (mut wanted, mut rng) = (vec![Some("first".to_owned()); COUNT], fastrand::Rng::with_seed(1));
    let (mut operator, mut changes, mut memory) =
        (Operator::start(&fleet.cluster, &fleet.world, "--log=info"), 0, Vec::new());
    for phase in 0..KILLS + LASTING_PHASES {
        changes += churn(&fleet, &mut wanted, &mut rng);
        if phase < KILLS {
            drop(operator);
            operator = Operator::start(&fleet.cluster, &fleet.world, "--log=info");
        } else {
            memory.push(operator.mebibytes("VmRSS"));
        }
        if phase % 4 == 1 {
            fleet.cluster.restart_api_server();
        }
    }
    fleet.world.sandbox.clear_faults();
    let (wrong, started) =
        (|| (0..COUNT).filter(|&index| fleet.mark_of(index) != wanted[index]).collect::<Vec<_>>(), Instant::now());
    let took = until(Duration::from_millis(200), || wrong().is_empty() || started.elapsed() > Duration::from_secs(120));
    println!(
        "  {changes} changes, {KILLS} kills and 3 API server restarts; after {took:.0?}, these differ: {:?}",
        wrong()
    );
    println!("  MiB after each {PHASE:?} of the last process: {memory:.0?}");
    let is_flat = memory[LASTING_PHASES - 1] <= memory[LASTING_PHASES / 2 - 1] * MOST_GROWTH;
    verdict(
        wrong().is_empty() && is_flat,
        "the API equals the objects, and memory is flat in the second half".to_owned(),
    )
}
