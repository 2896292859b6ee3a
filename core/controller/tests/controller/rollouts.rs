//! Instances moving to a revision.

use serde_json::json;

use crate::blueprint_cluster::{BLUEPRINT, Cluster, SPEC, says};

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

fn cluster() -> Cluster {
    Cluster::with(&NAMES.map(|name| (name, "{}")))
}

fn with_image(image: &str) -> String {
    SPEC.replace("good", image)
}

fn annotate(cluster: &mut Cluster, name: &str, key: &str, value: &str) {
    cluster.instance(name)["metadata"]["annotations"][format!("aileron.cpln.io/{key}")] = value.into();
}

fn revision(cluster: &Cluster) -> String {
    cluster.objects[BLUEPRINT]["status"]["latestRevision"].as_str().unwrap().to_owned()
}

#[test]
fn each_batch_must_stay_ready_before_the_next_moves() {
    let mut cluster = cluster();
    assert!(cluster.edit(&with_image("new")).starts_with("RollingOut"));
    let mut seen = Vec::new();
    while !cluster.run(1).starts_with("Served") {
        seen.push(cluster.running("new").len());
    }
    assert_eq!(seen, [2, 2, 2, 4, 4, 4, 6, 6, 6, 7, 7]);
    assert_eq!(cluster.changed, NAMES);
}

#[test]
fn bad_edits_reach_only_the_first_batch_and_one_edit_undoes_them() {
    let mut cluster = cluster();
    let good = revision(&cluster);
    for image in ["bad", "bad-too"] {
        cluster.edit(&with_image(image));
        let report = cluster.run(20);
        assert!(report.starts_with("RolloutHalted") && report.contains("n/a is unhealthy"), "{report}");
        assert_eq!(cluster.running(image), "ab");
    }
    let revisions = &cluster.objects[BLUEPRINT]["status"]["revisions"];
    assert_eq!(revisions[0], json!({"name": revision(&cluster), "instances": 2, "ready": 0, "pinned": 0}));
    assert_eq!(revisions[2], json!({"name": good, "instances": 5, "ready": 5, "pinned": 0}));
    cluster.put("new", "{}");
    cluster.run(1);
    assert!(cluster.running("good").ends_with("new"));

    for undone in [with_image("bad").replace("rollout: {", &format!("rollout: {{revision: {good}, ")), SPEC.to_owned()]
    {
        cluster.edit(&undone);
        assert!(cluster.run(4).starts_with("Served") && cluster.running("good") == "abcdefgnew");
    }
    assert!(cluster.edit(&SPEC.replace("rollout: {", "rollout: {revision: r0, ")).starts_with("Invalid"));
}

#[test]
fn pinned_paused_and_already_broken_instances_hold_up_nobody() {
    let mut cluster = cluster();
    let good = revision(&cluster);
    annotate(&mut cluster, "a", "revision", &good);
    annotate(&mut cluster, "b", "management", "paused");
    annotate(&mut cluster, "c", "managment", "typo");
    cluster.broken.push("d".to_owned());
    cluster.run(2);
    cluster.edit(&with_image("new"));
    assert!(cluster.run(20).starts_with("Served"));
    assert_eq!(cluster.changed, ["e", "f", "g", "d"]);
    for name in ["a", "b", "c"] {
        cluster.instance(name)["metadata"]["annotations"] = json!({});
    }
    assert!(cluster.run(20).starts_with("Served") && cluster.running("new") == "abcdefg");
    annotate(&mut cluster, "a", "revision", "r0");
    assert!(cluster.reconcile_instance("a").starts_with("WaitingForInput") && cluster.running("new") == "abcdefg");
}

#[test]
fn where_all_are_broken_the_first_batch_must_still_come_up() {
    let mut cluster = cluster();
    cluster.broken = NAMES.map(str::to_owned).into();
    cluster.run(2);
    cluster.edit(&with_image("new"));
    assert!(cluster.run(20).starts_with("RolloutHalted") && cluster.running("new") == "ab");
    cluster.broken.clear();
    assert!(cluster.run(20).starts_with("Served") && cluster.running("new") == "abcdefg");
}

#[test]
fn a_batch_that_never_becomes_ready_halts_it_at_the_deadline() {
    let mut cluster = cluster();
    cluster.edit(&with_image("new"));
    cluster.reconcile_instance("a");
    cluster.now_seconds += 900;
    assert!(cluster.reconcile(BLUEPRINT).starts_with("RollingOut"));
    cluster.now_seconds += 1;
    assert!(cluster.reconcile(BLUEPRINT).contains("n/a is not ready on it after 900 s"));
}

#[test]
fn an_instance_that_has_come_up_gets_the_whole_time_again_for_an_edit_of_its_own() {
    let mut cluster = cluster();
    cluster.edit(&with_image("new").replace("minReadySeconds: 10", "minReadySeconds: 3600"));
    cluster.run(3);
    cluster.now_seconds += 1000;
    cluster.instance("a")["metadata"]["labels"] = json!({"team": "shop"});
    cluster.put("a", "{}");
    assert!(cluster.reconcile(BLUEPRINT).starts_with("RollingOut"));
    assert!(!cluster.reconcile_instance("a").starts_with("Synced"));
    assert!(cluster.reconcile(BLUEPRINT).starts_with("RollingOut"));
    cluster.now_seconds += 901;
    assert!(cluster.reconcile(BLUEPRINT).contains("n/a is not ready on it after 900 s"));

    // As when its shard is down, and nothing sees the edit.
    cluster.run(2);
    cluster.put("a", "{}");
    assert!(cluster.reconcile(BLUEPRINT).starts_with("RollingOut"));
    cluster.now_seconds += 2 * (900 + 3600);
    assert!(cluster.reconcile(BLUEPRINT).contains("n/a is not ready on it"));
}

#[test]
fn ten_unused_revisions_are_kept_besides_those_in_use() {
    let mut cluster = Cluster::with(&[("a", "{}")]);
    let first = revision(&cluster);
    annotate(&mut cluster, "a", "revision", &first);
    for number in 0..20 {
        cluster.edit(&with_image(&format!("v{number}")));
        cluster.run(1);
    }
    let stored = cluster.paths("/api/v1/namespaces/aileron/configmaps/");
    assert!(stored.len() == 12 && stored.concat().contains(&first), "{stored:?}");
    assert!(says(cluster.instance("a")).starts_with("Synced"));
}

/// Reconciles come in any order, and any of them may die at any write.
#[test]
fn whatever_fails_a_bad_edit_reaches_one_batch_and_a_good_one_changes_each_release_once() {
    for seed in 0..12 {
        let (mut random, mut cluster) = (fastrand::Rng::with_seed(seed), cluster());
        for (image, end, reached) in [("bad", "RolloutHalted", 2), ("new", "Served", 7)] {
            cluster.changed.clear();
            cluster.edit(&with_image(image));
            for _ in 0..150 {
                cluster.writes_left = random.usize(..6);
                match random.usize(..10) {
                    0 => cluster.settle_releases(),
                    1 | 2 => drop(cluster.reconcile(BLUEPRINT)),
                    index => drop(cluster.reconcile_instance(NAMES[index - 3])),
                }
                cluster.now_seconds += random.u64(..3);
            }
            cluster.writes_left = usize::MAX;
            assert!(cluster.run(15).starts_with(end), "seed {seed}");
            assert_eq!((cluster.running(image).len(), cluster.changed.len()), (reached, reached), "seed {seed}");
        }
    }
}

#[test]
fn saving_the_broken_batch_does_not_start_the_next() {
    let mut cluster = cluster();
    let good = revision(&cluster);
    cluster.edit(&with_image("bad"));
    cluster.run(3);
    for name in ["a", "b"] {
        annotate(&mut cluster, name, "revision", &good);
    }
    assert!(cluster.run(20).contains("no instance is ready on it") && cluster.running("bad").is_empty());
}

#[test]
fn instances_that_are_not_ready_for_other_reasons_still_move_in_batches() {
    let pause = |cluster: &mut Cluster, mode: &str| {
        for name in NAMES {
            annotate(cluster, name, "management", mode);
            cluster.reconcile_instance(name);
        }
    };
    let mut cluster = cluster();
    pause(&mut cluster, "paused");
    cluster.edit(&with_image("bad"));
    for path in cluster.paths("/apis/aileron.cpln.io/v1alpha1/namespaces/n/releases/") {
        cluster.objects.get_mut(&path).unwrap()["status"].take();
    }
    pause(&mut cluster, "full");
    cluster.reconcile(BLUEPRINT);
    assert!(cluster.run(20).starts_with("RolloutHalted") && cluster.running("bad") == "ab");
}

#[test]
fn undoing_an_edit_undoes_the_defaults_that_it_gave() {
    let mut cluster = Cluster::with(&[("a", "{hosts: [{}]}"), ("b", "{}"), ("c", "{hosts: [{}]}")]);
    let good = SPEC.replace("mappings: [", "mappings: [{from: hosts, to: hosts}, ");
    cluster.edit(&good);
    cluster.run(9);
    let values = |cluster: &Cluster| ["a", "c"].map(|name| cluster.release(name)["spec"]["values"].clone());
    let before = values(&cluster);
    let defaults =
        good.replace("gb: {", "new: {default: 1}, gb: {default: 7, ").replace("host: {", "host: {default: h, ");
    cluster.edit(&defaults.replace("good", "bad"));
    // As the API server does, with no new generation.
    for name in ["a", "c"] {
        cluster.instance(name)["spec"] = json!({"gb": 7, "new": 1, "hosts": [{"host": "h"}]});
    }
    assert!(cluster.run(5).starts_with("RolloutHalted"));
    assert!(values(&cluster)[0]["size"] == 7 && values(&cluster)[1] == before[1]);
    cluster.edit(&good);
    assert_eq!((&cluster.run(5)[..6], values(&cluster)), ("Served", before));
    cluster.run(1);
    assert_eq!(cluster.instance("c")["spec"], json!({"gb": null, "new": null, "hosts": [{}]}));
}

#[test]
fn keeping_data_waits_for_no_rollout_and_a_null_value_is_an_edit() {
    let mut cluster = Cluster::with(&[("a", "{}"), ("b", "{}")]);
    cluster.edit(&SPEC.replace("values: {", "deleteVolumeSets: true, values: {limits: null, "));
    cluster.run(5);
    assert_eq!(cluster.release("a")["spec"]["values"].get("limits"), Some(&json!(null)));
    assert_eq!(cluster.release("a")["spec"]["deleteVolumeSets"], true);
    annotate(&mut cluster, "a", "revision", "r0");
    cluster.objects.get_mut(BLUEPRINT).unwrap()["spec"]["deleteVolumeSets"] = false.into();
    for name in ["a", "b"] {
        cluster.reconcile_instance(name);
        assert_eq!(cluster.release(name)["spec"]["deleteVolumeSets"], false, "{name}");
    }
}

#[test]
fn going_back_after_a_rollout_has_ended_mends_the_broken_first() {
    let mut cluster = cluster();
    cluster.edit(&with_image("new"));
    cluster.run(20);
    cluster.broken = vec!["f".to_owned(), "g".to_owned()];
    cluster.run(2);
    cluster.edit(SPEC);
    cluster.run(1);
    assert_eq!(cluster.running("good"), "abfg");
}

#[test]
fn an_excuse_ends_when_the_instance_has_recovered() {
    let mut cluster = cluster();
    cluster.broken = NAMES.map(str::to_owned).into();
    cluster.run(2);
    cluster.edit(&with_image("new"));
    cluster.broken.clear();
    cluster.run(2);
    cluster.edit(&with_image("newer"));
    cluster.broken = vec!["a".to_owned()];
    assert!(cluster.run(20).starts_with("RolloutHalted") && cluster.running("newer") == "ab");
}
