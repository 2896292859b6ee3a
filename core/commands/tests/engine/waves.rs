//! Sync waves and prune guards.

use aileron_manifest::order::{Direction, prerequisites};
use aileron_protocol::command::GitopsTool;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::Value;

use crate::driver::file;
use crate::gitops::print;
use crate::resources;

const SHOP: [&str; 8] = [
    "kind: gvc, name: g",
    "kind: secret, name: s, type: opaque, data: {payload: p}",
    "kind: identity, name: i",
    "kind: policy, name: p, targetKind: secret, targetLinks: [//secret/s], bindings: [{principalLinks: [//gvc/g/identity/i]}]",
    "kind: volumeset, name: v",
    "kind: workload, name: db, spec: {identityLink: //identity/i, containers: [{volumes: [{uri: 'cpln://volumeset/v'}]}]}",
    "kind: workload, name: proxy",
    "kind: domain, name: example.com, spec: {ports: [{routes: [{workloadLink: //gvc/g/workload/proxy}]}]}",
];

struct Marked {
    waves: Vec<i32>,
    options: Vec<Value>,
    warnings: usize,
    before: Vec<Vec<usize>>,
}

fn mark(manifests: &[&str], tags: &[(usize, String)]) -> Marked {
    let tag = |index| tags.iter().find(|tagged| tagged.0 == index).map_or("", |tagged| &tagged.1);
    let text: String = manifests
        .iter()
        .enumerate()
        .map(|(at, manifest)| format!("---\n{{{manifest}, tags: {{{}}}}}\n", tag(at)))
        .collect();
    let order = prerequisites(&resources(&text), Direction::Write);
    let before = (0..manifests.len()).map(|index| order.resources_before(index).collect()).collect();
    let (printed, problems) = print(GitopsTool::ArgoCd, vec![file("in", text)]);
    let objects: Vec<Value> = serde_yaml::Deserializer::from_str(&printed.unwrap())
        .map(|document| Value::deserialize(document).unwrap())
        .collect();
    let all = |key: &str| {
        Vec::from_iter(
            objects.iter().map(|object| object["metadata"]["annotations"][format!("argocd.argoproj.io/{key}")].clone()),
        )
    };
    let waves = all("sync-wave").iter().map(|wave| wave.as_str().unwrap().parse().unwrap()).collect();
    Marked { waves, options: all("sync-options"), warnings: problems.len(), before }
}

fn wave(index: usize, wave: i32) -> (usize, String) {
    (index, format!("argocd.argoproj.io/sync-wave: {wave}"))
}

#[test]
fn workloads_share_a_wave_after_what_any_of_them_needs() {
    assert_eq!(mark(&SHOP, &[]).waves, [0, 0, 1, 2, 1, 3, 3, 4]);
}

#[test]
fn a_cycle_shares_a_wave() {
    let cycle = SHOP[3].replace("secret, targetLinks: [//secret/s]", "workload, targetLinks: [//gvc/g/workload/db]");
    assert_eq!(mark(&[SHOP[2], &cycle, SHOP[5]], &[]).waves, [0, 1, 1]);
}

#[test]
fn the_others_make_room_for_a_users_wave() {
    assert_eq!(mark(&SHOP, &[wave(5, -1)]).waves, [-4, -3, -3, -2, -2, -1, 0, 1]);
    assert_eq!(mark(&SHOP, &[wave(3, 10)]).waves, [0, 0, 1, 10, 1, 11, 11, 12]);
    let clash = mark(&SHOP, &[wave(3, 10), wave(5, 2)]);
    assert_eq!((clash.waves[3], clash.waves[5], clash.warnings), (10, 2, 1));
}

#[test]
fn no_wave_follows_what_is_suspended() {
    let mut shop = SHOP;
    shop[6] = "kind: workload, name: proxy, spec: {defaultOptions: {suspend: true}}";
    assert_eq!(mark(&shop, &[]).waves, [0, 0, 1, 2, 1, 3, 3, 3]);
    assert_eq!(mark(&shop, &[wave(7, 9)]).warnings, 1);
    assert_eq!(mark(&SHOP, &[(2, "aileron.cpln.io/management: paused".to_owned())]).waves, [0, 0, 1, 1, 1, 1, 1, 1]);
}

#[test]
fn data_what_is_kept_and_their_gvc_are_guarded() {
    let tags = [
        (1, "cpln.io/resource-policy: keep".to_owned()),
        (4, "argocd.argoproj.io/sync-options: Prune=confirm".to_owned()),
    ];
    let options = mark(&SHOP, &tags).options;
    assert_eq!(
        [&options[0], &options[1], &options[4]],
        ["Prune=false,Delete=false", "Prune=false,Delete=false", "Prune=confirm,Delete=false"]
    );
    assert_eq!(options.iter().filter(|option| option.is_null()).count(), 5);
}

proptest! {
    #![proptest_config(Config { cases: crate::cases(256), rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn one_chosen_wave_never_puts_anything_before_what_it_needs(
        manifests in Just(SHOP.to_vec()).prop_shuffle(), index in 0..SHOP.len(), chosen in -9..9,
    ) {
        let Marked { waves, before, warnings, .. } = mark(&manifests, &[wave(index, chosen)]);
        prop_assert_eq!((waves[index], warnings), (chosen, 0));
        prop_assert!(before.iter().zip(&waves).all(|(needed, wave)| needed.iter().all(|other| waves[*other] <= *wave)));
    }
}

#[test]
fn many_workloads_of_one_identity_get_the_waves_that_two_would() {
    let waves = |count: usize, policy_wave: Option<i32>, targets: &str| {
        let mut manifests = vec!["kind: identity, name: i".to_owned()];
        for n in 0..count {
            let binding = "bindings: [{permissions: [view], principalLinks: [//gvc/g/identity/i]}]";
            manifests.push(format!("kind: policy, name: p{n}, targetKind: workload, {targets}, {binding}"));
            manifests.push(format!("kind: workload, name: w{n}, spec: {{identityLink: //identity/i}}"));
        }
        let tags = [wave(2, 3)].into_iter().chain(policy_wave.map(|chosen| wave(3, chosen))).collect::<Vec<_>>();
        let Marked { waves, warnings, .. } = mark(&Vec::from_iter(manifests.iter().map(String::as_str)), &tags);
        (waves[..5].to_vec(), warnings > 0)
    };
    for targets in ["target: all", "targetLinks: [//gvc/g/workload/w1]"] {
        for policy_wave in [None, Some(-2), Some(3), Some(7)] {
            assert_eq!(waves(20, policy_wave, targets), waves(2, policy_wave, targets), "{targets} {policy_wave:?}");
        }
    }
}
