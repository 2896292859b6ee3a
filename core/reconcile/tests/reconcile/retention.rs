use std::collections::HashSet;

use aileron_reconcile::retention::{Deletes, Inventory, Leaving, decide_deletes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::resources;

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn exactly_what_is_reachable_from_what_stays_is_held(
        nodes in prop::collection::vec((prop::bool::weighted(0.75), prop::collection::vec(0..8usize, 0..3)), 8),
    ) {
        let group = |(at, (_, links)): (usize, &(bool, Vec<usize>))| {
            let links: Vec<String> = links.iter().map(|to| format!("//group/n{to}")).collect();
            json!({"kind": "group", "name": format!("n{at}"), "unknown": links})
        };
        let groups = resources(&json!(nodes.iter().enumerate().map(group).collect::<Vec<_>>()).to_string());
        let mut inventory = Inventory::default();
        for group in &groups {
            inventory.replace(&group.id, &group.fields);
        }
        let (going, mut staying): (Vec<usize>, Vec<usize>) = (0..nodes.len()).partition(|at| nodes[*at].0);
        let mut reachable = HashSet::new();
        while let Some(at) = staying.pop() {
            staying.extend(nodes[at].1.iter().filter(|to| reachable.insert(**to)));
        }

        let leaving: Vec<Leaving> = going.iter().map(|at| Leaving { id: groups[*at].id.clone(), stays: false }).collect();
        let Deletes { holds, order } = decide_deletes(&inventory, &leaving, &HashSet::new());
        let mut gone = HashSet::new();
        let may_go = |at: usize, gone: &HashSet<usize>| {
            holds[at].is_none() && order.resources_before(at).all(|other| gone.contains(&other))
        };
        while let Some(next) = (0..going.len()).find(|at| !gone.contains(at) && may_go(*at, &gone)) {
            gone.insert(next);
        }
        for (at, node) in going.iter().enumerate() {
            prop_assert_eq!(gone.contains(&at), !reachable.contains(node));
        }
    }
}
