use std::collections::HashSet;

use aileron_manifest::wording::first_few;
use aileron_reconcile::retention::{Deletes, Hold, Inventory, Leaving, decide_deletes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::resources;

/// An identity, a secret or other target, and a fate: 0 is wanted, 1 goes, and more is a workload that is kept.
type Choices = (usize, usize, usize);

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

    #[test]
    fn a_policy_is_held_for_each_workload_that_is_kept_or_would_lose_a_secret(
        workloads in prop::collection::vec((0..2usize, 0..3usize, 0..4usize), 0..24),
        policies in prop::collection::vec((0..2usize, 0..5usize, 0..3usize), 1..6),
    ) {
        let (is_wanted, is_kept) = (|own: &Choices| own.2 == 0, |own: &Choices| own.2 > 1);
        let (all, query, is_other) = (3, 4, |own: &Choices| own.2 == 0);
        let workload = |(at, (identity, secret, _)): (usize, &Choices)| json!({
            "kind": "workload", "name": format!("w{at:02}"), "gvc": "g",
            "spec": {
                "identityLink": format!("//identity/i{identity}"),
                "containers": [{"env": [{"name": "A", "value": format!("cpln://secret/s{secret}")}]}],
            },
        });
        let policy = |(at, (identity, target, _)): (usize, &Choices)| json!({
            "kind": "policy", "name": format!("p{at}"), "targetKind": "secret",
            "target": (*target == all).then_some("all"),
            "targetQuery": (*target == query).then(|| json!({"kind": "secret"})),
            "targetLinks": (*target < all).then(|| [format!("//secret/s{target}")]),
            "bindings": [{"permissions": ["reveal"], "principalLinks": [format!("//gvc/g/identity/i{identity}")]}],
        });
        let manifests = policies.iter().enumerate().map(policy).chain(workloads.iter().enumerate().map(workload));
        let read = resources(&json!(manifests.collect::<Vec<_>>()).to_string());
        let (mut inventory, mut leaving) = (Inventory::default(), Vec::new());
        for (resource, own) in read.iter().zip(policies.iter().chain(&workloads)) {
            inventory.replace(&resource.id, &resource.fields);
            let stays = resource.id.kind.has_deployments && is_kept(own);
            leaving.extend((!is_wanted(own)).then(|| Leaving { id: resource.id.clone(), stays }));
        }
        let Deletes { holds, .. } = decide_deletes(&inventory, &leaving, &HashSet::new());

        for (policy, hold) in policies.iter().filter(|policy| !is_other(policy)).zip(holds) {
            let loses = |own: &Choices| {
                let is_sure = |other: &Choices| other.0 == own.0 && [own.1, all].contains(&other.1);
                [own.1, all, query].contains(&policy.1)
                    && !policies.iter().any(|other| is_other(other) && is_sure(other))
            };
            let needs =
                |(_, own): &(usize, &Choices)| own.0 == policy.0 && (is_kept(own) || is_wanted(own) && loses(own));
            let by: Vec<_> = workloads.iter().enumerate().filter(needs).collect();
            let names: Vec<_> = by.iter().map(|(at, _)| format!("workload g/w{at:02}")).collect();
            let is_deliberate = by.iter().all(|(_, own)| is_kept(own));
            prop_assert_eq!(hold, (!by.is_empty()).then(|| Hold { by: first_few(&names), is_deliberate }));
        }
    }
}
