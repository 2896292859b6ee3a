//! Namespaces' settings, grants and shards.

use std::time::Duration;

use aileron_sandbox::Options;
use aileron_tests::eventually;
use aileron_tests::policy;
use serde_json::json;

use super::admission::WEBHOOK;
use super::{LABEL, Stage, TOKEN, object};
use crate::NO_WRITES;

fn grant(team: &str) -> String {
    let rest = "kinds: [workload, identity, secret, policy, group, serviceaccount, domain], shared: [//secret/common]";
    let spec =
        format!("org: o, credentials: {{secret: o}}, namespaces: [{team}], gvcs: [{team}], names: [{team}-*], {rest}");
    policy("ProviderConfig", team, &spec)
}

fn runs(more_container: &str, more_spec: &str) -> String {
    format!(
        "gvc: red, spec: {{type: standard, containers: [{{name: main, image: 'app:1', {more_container}}}], {more_spec}}}"
    )
}

/// Each is red's, and reaches for what is blue's.
fn trespasses() -> Vec<(&'static str, &'static str, String)> {
    let reveals =
        |who: &str| format!("targetKind: secret, bindings: [{{permissions: [reveal], principalLinks: [{who}]}}]");
    let mine = reveals("//gvc/red/identity/app");
    let exported = "red-key, annotations: {cpln.io/name-replacement: blue-ci, aileron.cpln.io/export: token=new-key, aileron.cpln.io/export-to: secret/loot}";
    vec![
        ("identity", "in-their-gvc", "gvc: blue".to_owned()),
        ("gvc", "red", String::new()),
        ("group", "blue-admins", String::new()),
        ("group", "red-renamed, annotations: {cpln.io/name-replacement: blue-admins}", String::new()),
        ("group", "red-taker, annotations: {aileron.cpln.io/take-over: 'true'}", String::new()),
        ("group", "red-members", "memberLinks: [//serviceaccount/blue-ci]".to_owned()),
        ("group", "red-query", "memberQuery: {kind: user, spec: {match: all}}".to_owned()),
        ("group", "blue-seen, annotations: {aileron.cpln.io/management: observe}", String::new()),
        ("policy", "red-link", format!("{mine}, targetLinks: [//secret/blue-db]")),
        ("policy", "red-long", format!("{mine}, targetLinks: [/org/o/secret/blue-db]")),
        ("policy", "red-shared", format!("{mine}, targetLinks: [//secret/common]")),
        ("policy", "red-all", format!("{mine}, target: all")),
        ("policy", "red-found", format!("{mine}, targetQuery: {{kind: secret, spec: {{match: all}}}}")),
        ("policy", "red-gift", format!("{}, targetLinks: [//secret/red-db]", reveals("//gvc/blue/identity/app"))),
        (
            "workload",
            "reader",
            runs("env: [{name: A, value: 'cpln://secret/blue-db.payload'}]", "identityLink: //gvc/red/identity/app"),
        ),
        ("serviceaccount", exported, String::new()),
    ]
}

#[test]
fn a_tenant_cannot_reach_anothers_resources_and_nothing_is_asked_on_its_behalf() {
    let Some(stage) = Stage::with_webhook("--set tenancy=namespaced") else { return };
    let operator = stage.start(WEBHOOK);
    for team in ["red", "blue", "nobody"] {
        stage.kubectl(&format!("create namespace {team}"));
        stage.world.console("POST", "gvc", json!({"name": team}));
    }
    stage.apply(&(grant("red") + &grant("blue")));
    stage.expect("providerconfig red", "CredentialsWork");
    stage.expect("providerconfig blue", "CredentialsWork");
    stage.world.sandbox.clear_requests();

    // With the webhook down, they are stored.
    for (kind, metadata, rest) in trespasses() {
        stage.cluster.kubectl("apply -n red -f -", &object(kind, metadata, &rest));
        stage.expect(&format!("{kind}.cpln.io {} -n red", metadata.split(',').next().unwrap()), "Forbidden");
    }
    stage.cluster.kubectl("apply -n nobody -f -", &object("identity", "app", "gvc: red"));
    stage.expect("identity app -n nobody", "Forbidden");
    stage.kubectl("delete cpln --all -n red --timeout=2m");
    let requests = stage.world.sandbox.requests();
    assert!(requests.iter().all(|it| it.method == "GET" && it.path == "/org/o"), "{requests:?}");

    stage.route_to(&operator);
    for (kind, metadata, rest) in trespasses() {
        let ran = stage.cluster.run("kubectl apply -n red -f -", &object(kind, metadata, &rest));
        assert!(ran.code == 1 && ran.stderr.contains("denied the request"), "{metadata}: {ran:?}");
    }

    // What is granted works, with the grant's org.
    stage.apply("{apiVersion: cpln.io/v1, kind: identity, metadata: {name: app, namespace: red}, gvc: red}");
    stage.expect("identity app -n red", "Synced");
    assert_eq!(stage.world.take_writes(), ["POST gvc/red/identity"]);
    stage.kubectl("delete providerconfig red blue --wait=false");
    stage.expect_gone("providerconfig blue");
    stage.expect("providerconfig red", "InUse");
    stage.kubectl("delete identity app -n red --timeout=2m");
    stage.expect_gone("providerconfig red");
    assert_eq!(stage.world.take_writes(), ["DELETE gvc/red/identity/app"]);
}

#[test]
fn a_mounted_token_may_rotate_and_a_withdrawn_grant_deletes_nothing() {
    let Some(stage) = Stage::with(Options { token: Some(TOKEN.to_owned()), ..Options::default() }) else { return };
    let _operator = stage.start(&format!("--tenancy=namespaced --credentials-dir={}", stage.world.folder().display()));
    let config = |gvc: &str| {
        let spec = format!("org: o, credentials: {{file: key}}, namespaces: [default], kinds: ['*'], gvcs: [{gvc}]");
        policy("ProviderConfig", "p", &spec)
    };
    stage.apply(&(config("g") + &object("identity", "i", "")));
    stage.expect("providerconfig p", "TokenMissing");
    stage.world.write("key", "stale\n");
    stage.expect("providerconfig p", "Unauthorized");
    stage.world.write("key", format!("{TOKEN}\n"));
    stage.expect("providerconfig p", "CredentialsWork");
    stage.expect("identity i", "Synced");

    stage.apply(&config("another"));
    stage.expect("identity i", "Forbidden");
    stage.world.take_writes();
    stage.kubectl("delete identity i --wait=false");
    eventually("it says how to go on", || stage.cluster.get("identity i")["status"].to_string().contains("keep"));
    stage.kubectl("annotate identity i cpln.io/resource-policy=keep");
    stage.expect_gone("identity i");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}

#[test]
fn one_manifest_serves_two_namespaces_and_stays_where_it_first_synced() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    for gvc in ["staging", "production"] {
        stage.world.console("POST", "gvc", json!({"name": gvc}));
        stage.kubectl(&format!("create namespace {gvc}"));
        stage.cluster.kubectl(
            &format!("apply -n {gvc} -f -"),
            "{apiVersion: cpln.io/v1, kind: identity, metadata: {name: app}}",
        );
        stage.expect(&format!("identity app -n {gvc}"), "Invalid");
        stage.kubectl(&format!("annotate namespace {gvc} aileron.cpln.io/org=o aileron.cpln.io/gvc={gvc}"));
        stage.expect(&format!("identity app -n {gvc}"), "Synced");
        assert_eq!(stage.world.take_writes(), ["POST gvc".to_owned(), format!("POST gvc/{gvc}/identity")]);
    }
    stage.apply(&format!(
        "{{apiVersion: v1, kind: Secret, metadata: {{name: s, namespace: staging, {LABEL}}}, stringData: {{a: b}}}}"
    ));
    stage.expect("secrets.cpln.io s -n staging", "Synced");
    assert_eq!(stage.world.take_writes(), ["POST secret"]);

    stage.kubectl("annotate namespace staging --overwrite aileron.cpln.io/org=elsewhere aileron.cpln.io/gvc=g");
    stage.idle_requests(Duration::from_secs(1));
    stage.kubectl("patch identity app -n staging --type=merge -p {\"description\":\"edited\"}");
    stage.expect("identity app -n staging", "Synced");
    stage.kubectl("delete identity app -n staging --timeout=2m");
    assert_eq!(stage.world.take_writes(), ["PATCH gvc/staging/identity/app", "DELETE gvc/staging/identity/app"]);
}

#[test]
fn each_shard_has_a_lease_and_its_own_namespaces_and_an_upgrade_to_shards_writes_nothing() {
    let Some(stage) = Stage::new() else { return };
    let before = stage.start("");
    for name in ["eu-shop", "batch"] {
        stage.kubectl(&format!("create namespace {name}"));
    }
    stage.kubectl("label namespace batch tier=batch");
    let homes = ["default", "eu-shop", "batch"];
    let objects = |description: &str| {
        homes
            .map(|home| {
                object("identity", &format!("{home}, namespace: {home}"), &format!("description: {description}"))
            })
            .concat()
    };
    let expect_all =
        || homes.map(|home| stage.expect(&format!("identity {home} -n {home}"), "Synced")["metadata"]["uid"].clone());
    stage.apply(&objects("first"));
    let uids = expect_all();
    drop(before);
    stage.world.take_writes();

    stage.world.write("values.yaml", "shards: [{name: eu, namespaces: [eu-*]}, {name: jobs, labels: {tier: batch}}]");
    let mut upgrade = stage.cluster.command("helm upgrade aileron-operator -n controlplane");
    upgrade
        .arg(aileron_tests::repository("charts/aileron-operator"))
        .arg("-f")
        .arg(stage.world.folder().join("values.yaml"));
    aileron_tests::run(&mut upgrade, "").exits(0);
    assert_eq!(stage.cluster.list("deployments.apps -n controlplane").len(), 3);
    let _running =
        ["", "--shard=eu"].map(|shard| stage.start(&format!("--leader-elect=true --lease-seconds=60 {shard}")));
    stage.idle_requests(Duration::from_secs(1));
    assert_eq!((expect_all(), stage.world.take_writes()), (uids, Vec::new()));

    stage.apply(&objects("second"));
    stage.expect("identity default", "Synced");
    stage.expect("identity eu-shop -n eu-shop", "Synced");
    assert_eq!(stage.world.stored("gvc/g/identity/batch")["description"], "first");
    let _jobs = stage.start("--leader-elect=true --lease-seconds=60 --shard=jobs");
    expect_all();
    assert_eq!(stage.world.take_writes().len(), 3);
    assert_eq!(stage.cluster.list("leases -n controlplane").len(), 3);
}

#[test]
fn each_tenant_has_its_own_delete_limit_and_only_an_administrator_lifts_it() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("--tenancy=namespaced --delete-limit=1/1h");
    for team in ["red", "blue"] {
        stage.kubectl(&format!("create namespace {team}"));
        stage.kubectl(&format!("annotate namespace {team} aileron.cpln.io/gvc={team}"));
        stage.world.console("POST", "gvc", json!({"name": team}));
        stage.apply(&grant(team));
        for name in ["a", "b"] {
            stage.apply(&format!(
                "{{apiVersion: cpln.io/v1, kind: identity, metadata: {{name: {name}, namespace: {team}}}}}"
            ));
            stage.expect(&format!("identity {name} -n {team}"), "Synced");
        }
    }
    let row = stage.kubectl("get identity a -n red -o wide --no-headers");
    let words = Vec::from_iter(row.split_whitespace());
    assert_eq!((&words[..3], words.last()), (&["a", "o", "red"][..], Some(&"red")), "{row}");

    stage.kubectl("annotate identity b -n red aileron.cpln.io/release-delete=true");
    stage.kubectl("delete identity a -n red --timeout=2m");
    stage.kubectl("delete identity b -n red --wait=false");
    stage.expect("identity b -n red", "DeletionHeld");
    stage.expect_metric(&operator, "aileron_held_deletes", "namespace=red", 1);
    stage.kubectl("delete identity a -n blue --timeout=2m");
    stage.kubectl("annotate namespace red aileron.cpln.io/release-delete=true");
    stage.expect_gone("identity b -n red");
}

#[test]
fn lint_the_webhook_and_the_status_agree_on_a_provider_config() {
    let Some(stage) = Stage::with_webhook("--set tenancy=namespaced") else { return };
    let operator = stage.start(WEBHOOK);
    let (typo, cause) =
        (grant("red").replace("domain", "domian"), "spec.kinds[6]: \"domian\" is not a kind; did you mean `domain`?");
    stage.world.aileron("lint -", &typo).exits(1).says(cause);
    stage.apply(&typo);
    assert!(
        stage.expect("providerconfig red", "Invalid")["status"]["conditions"][0]["message"]
            .as_str()
            .unwrap()
            .starts_with(cause)
    );
    stage.apply(&grant("red"));
    stage.route_to(&operator);
    stage.try_apply(&typo).exits(1).says(cause);

    let (wide, overlap) = (grant("red").replace("name: red", "name: wide"), "wide and red can both grant one");
    stage.world.aileron("lint - --strict", &(grant("red") + &wide)).exits(1).says(overlap);
    stage.try_apply(&wide).exits(0).says(overlap);
    assert!(stage.expect_event("wide", "Overlapping").contains(overlap));
    let ranked = wide.replace("org: o", "org: o, priority: 1");
    stage.world.aileron("lint - --strict", &(grant("red") + &ranked)).exits(0);
    assert_eq!(stage.try_apply(&ranked).exits(0).stderr, "");
    stage.expect("providerconfig wide", "CredentialsWork");
    stage
        .try_apply(&super::blueprints::blueprint("Disk", "gb", "rollout: {batchSize: 0}"))
        .exits(1)
        .says("batchSize must be");
}
