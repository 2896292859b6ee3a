//! What idle workloads cost the operator while the status socket is down.

use aileron_sandbox::Options;
use aileron_tests::{Operator, World};

use crate::fleet::Fleet;
use crate::operator::{idle, wait_until_ready};
use crate::verdict;

const WORKLOADS: usize = 2000;
const MOST_REQUESTS: usize = 100;

fn requests(guess: &str) -> Option<usize> {
    let world = World::with(Options { guesses: vec![guess.parse().unwrap()], ..Options::default() });
    world.fault("path=/register,status=503");
    let fleet = Fleet::empty(world)?;
    for index in 0..WORKLOADS {
        assert!(fleet.put(index * 4, "first"));
    }
    let operator = Operator::start(&fleet.cluster, &fleet.world, "--log=info --interval-seconds=30");
    wait_until_ready(&fleet, &operator, WORKLOADS);
    let (requests, writes) = idle(&fleet);
    assert_eq!((fleet.world.sandbox.open_sockets(), writes), (0, 0));
    println!("  {guess}: {requests} requests an interval");
    Some(requests)
}

pub fn measure() -> bool {
    println!("operator with no status socket, {WORKLOADS} idle workloads");
    let counts = ["list-health=shown", "list-health=absent"].map(requests);
    let is_met = counts.iter().all(|count| count.is_some_and(|count| count <= MOST_REQUESTS));
    verdict(is_met, format!("at most {MOST_REQUESTS} requests an interval"))
}
