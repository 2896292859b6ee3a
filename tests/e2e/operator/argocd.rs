//! A sync as Argo CD does it: generate, apply a wave, and wait until the shipped Lua says that it is healthy.

use std::collections::BTreeMap;

use aileron_tests::argocd::{documents, health, lua, sidecar};
use aileron_tests::{eventually, policy, repository, run};
use serde_json::{Value, json};

use super::{SPEC, Stage, object};

#[test]
fn waves_reach_healthy_and_stay_in_sync() {
    let (Some(lua), Some(stage)) = (lua(), Stage::new()) else { return };
    let _operator = stage.start("");
    let world = &stage.world;
    world.write("repo/db/aileron.yaml", "{org: o, gvc: own}");
    let gvc = "{kind: gvc, name: own, description: null, spec: {staticPlacement: {locationLinks: [//location/aws-eu-central-1]}}}";
    world.write("repo/db/templates/gvc.yaml", gvc);
    run(world.command("cp").arg("-r").arg(repository("charts/postgres/.")).arg("repo/db"), "").exits(0);
    let generated = sidecar(world, "/generate", "db", &[("AILERON_SEED", "s")]).exits(0).stdout;

    let mut waves: BTreeMap<i32, Vec<Value>> = BTreeMap::new();
    for object in documents(&generated) {
        let wave =
            object["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"].as_str().unwrap_or("0").parse().unwrap();
        waves.entry(wave).or_default().push(object);
    }
    assert_eq!(waves.len(), 4);
    let is_healthy = |object: &Value| health(&lua, object).is_none_or(|health| health.starts_with("Healthy"));
    for objects in waves.values() {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
        stage.apply(&list);
        eventually("the wave is healthy", || {
            let live = stage.cluster.kubectl("get -f - -o json", &list).json();
            live["items"].as_array().map_or_else(|| is_healthy(&live), |items| items.iter().all(is_healthy))
        });
    }
    let health_of = |what: &str| health(&lua, &stage.cluster.get(what)).unwrap_or_default();
    assert_eq!(health_of("secrets.cpln.io own-app-credentials"), "Healthy: it matches the object");
    assert!(
        stage
            .cluster
            .list("deployments.cpln.io,containerstatuses")
            .iter()
            .map(|it| health(&lua, it).unwrap())
            .eq(["Healthy: "; 2])
    );

    stage.cluster.kubectl("diff -f -", &generated);
    world.console("PATCH", "gvc/own/workload/app", json!({"description": "edited"}));
    stage.expect_event("app", "DriftCorrected");
    eventually("it is healthy again", || health_of("workload app").starts_with("Healthy"));
    stage.cluster.kubectl("diff -f -", &generated);
    stage.cluster.kubectl("diff --server-side --force-conflicts -f -", &generated);

    world.fault("method=POST,path=/identity,status=400,message=the platform says no");
    let suspended = SPEC.replace("{containers", "{defaultOptions: {suspend: true}, containers");
    stage.apply(
        &[
            object("identity", "refused", ""),
            object("workload", "idle", &format!("gvc: own, {suspended}")),
            object(
                "volumeset",
                "early",
                "gvc: absent, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}",
            ),
        ]
        .concat(),
    );
    stage.apply(&policy("Guardrail", "g", "validations: [{expression: 'true'}]"));
    for (what, expected) in [
        ("guardrail g", "Healthy: it is in force"),
        ("identity refused", "Degraded: the API answered 400: the platform says no"),
        ("workload idle", "Suspended: "),
        ("volumeset early", "Progressing: its GVC"),
    ] {
        eventually(&format!("{what} is {expected}"), || health_of(what).starts_with(expected));
    }
}
