//! With no annotation, no password is replaced, nothing that is needed is deleted, and `Synced` is true.

use std::time::Duration;

use aileron_tests::{Cluster, World, binary, eventually, policy, run};
use serde_json::json;

use super::{Stage, TOKEN, labelled_secret, object, token_secret};
use crate::NO_WRITES;
use crate::safety::{REMOVALS, Removal, both_servers, live_parts, service_with_data, write_chart};

const DISK: &str = "spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}";
const DELETE_DATA: &str = "annotations: {aileron.cpln.io/delete-data: 'true'}";

const CREDENTIALS: &str = "kind: secret
name: {{ .Release.Name }}
type: dictionary
data:
  password: '{{ randAlphaNum 28 }}'
  note: 'note {{ .Values.note | default 0 }}'
";

#[test]
fn a_dropped_field_is_removed_whether_a_put_merges_or_replaces() {
    let Some(mut stage) = Stage::new() else { return };
    stage.kubectl("annotate namespace default aileron.cpln.io/org=o");
    for options in both_servers() {
        stage.world = World::with(options);
        let apply = |fields: fn(&Removal) -> &'static str, keys: &str| {
            stage.apply(&REMOVALS.iter().map(|it| object(it.kind, it.name(), fields(it))).collect::<String>());
            stage.apply(&labelled_secret("keys", &format!("data: {{{keys}}}")));
        };
        let (title, keys) = (
            |it: &Removal| format!("{}.cpln.io {}", it.kind, it.name()),
            || stage.world.stored("secret/keys")["data"].take(),
        );
        apply(|it| it.before, "new: Yg==, old: YQ==");
        let _operator = stage.start("");
        for removal in &REMOVALS {
            eventually(&format!("{} is live", removal.path), || stage.world.stored(removal.path).is_object());
            stage.expect(&title(removal), "Synced");
            assert!(removal.is_field_live(&stage.world), "{}", removal.path);
        }
        eventually("the secret is live", || keys() == json!({"new": "b", "old": "a"}));

        apply(|it| it.after, "new: Yg==");
        for removal in &REMOVALS {
            stage.expect(&title(removal), "Synced");
            assert!(!removal.is_field_live(&stage.world), "{}", removal.path);
        }
        eventually("the key is gone", || keys() == json!({"new": "b"}));
        stage.idle_requests(Duration::from_secs(1));
    }
}

#[test]
fn data_and_what_is_needed_outlive_their_objects_and_no_namespace_hangs() {
    let Some(stage) = Stage::new() else { return };
    let (_operator, world) = (stage.start(""), &stage.world);
    let install = |namespace: &str| {
        stage.apply(&world.aileron(&format!("render - --to crd -n {namespace}"), &service_with_data()).exits(0).stdout);
        for what in ["workload ledger", "volumeset books", "policy.cpln.io g-ledger", "secrets.cpln.io g-ledger"] {
            stage.expect(&format!("{what} -n {namespace}"), "Synced");
        }
    };
    stage.kubectl("create namespace doomed");
    install("doomed");
    let disk = world.stored("gvc/g/volumeset/books")["id"].take();
    stage.kubectl("delete namespace doomed --timeout=3m");
    assert_eq!(live_parts(world), ["secret", "volumeset"]);

    install("default");
    assert_eq!(world.stored("gvc/g/volumeset/books")["id"], disk);
    stage.kubectl("delete identity/ledger volumeset/books --timeout=2m");
    assert!(stage.expect_event("ledger", "Kept").contains("it is needed by workload g/ledger"));
    assert_eq!(live_parts(world), ["secret", "identity", "policy", "workload", "volumeset"]);

    stage.apply(&(object("volumeset", "spare", DISK) + &object("volumeset", &format!("scratch, {DELETE_DATA}"), DISK)));
    for name in ["spare", "scratch"] {
        stage.expect(&format!("volumeset {name}"), "Synced");
    }
    stage.kubectl("delete volumeset spare scratch --timeout=2m");
    assert!(stage.expect_event("spare", "Kept").contains("aileron.cpln.io/delete-data"));
    assert!(world.stored("gvc/g/volumeset/spare").is_object() && world.stored("gvc/g/volumeset/scratch").is_null());
}

#[test]
fn a_rebuilt_cluster_keeps_every_password_and_a_second_cluster_sees_every_claim() {
    let Some(mut stage) = Stage::new() else { return };
    let from_git = |stage: &Stage, namespace: &str| {
        let spec = "org: o, gvc: g, chart: {configMap: {name: chart, key: c.tgz, namespace: controlplane}}";
        let moves = format!("moves, namespace: {namespace}, annotations: {{aileron.cpln.io/regenerate: last-year}}");
        stage.publish(&stage.world.folder().join("c"));
        stage.kubectl(&format!("create namespace {namespace}"));
        stage.apply(&(policy("Release", "stays", spec) + &policy("Release", &moves, spec)));
        stage.expect("release stays", "Synced");
        stage.expect(&format!("release moves -n {namespace}"), "Synced");
    };
    let passwords = |stage: &Stage| {
        ["secret/stays", "secret/moves"].map(|path| stage.world.stored(path)["data"]["password"].take())
    };
    let tags = |stage: &Stage| stage.world.stored("gvc/g/volumeset/archive")["tags"].take();
    write_chart(&stage.world, "credentials.yaml", CREDENTIALS);
    stage.world.aileron("apply -", &format!("{{kind: volumeset, name: archive, {DISK}}}")).exits(0);

    let operator = stage.start("--cluster-id=blue");
    from_git(&stage, "before");
    let first = passwords(&stage);
    assert!(first.iter().all(|password| password.is_string()));
    stage.apply(&object("volumeset", "archive", DISK));
    stage.expect("volumeset archive", "Synced");
    assert_eq!(tags(&stage)["aileron.cpln.io/owner"], "v1/cluster/blue/default/archive");
    drop(operator);

    stage.cluster = Cluster::with_chart().unwrap();
    stage.apply(&token_secret("o", TOKEN));
    let operator = stage.start("--cluster-id=green");
    stage.world.take_writes();
    stage.apply(&object("volumeset", &format!("archive, {DELETE_DATA}"), DISK));
    stage.expect("volumeset archive", "Conflict");
    stage.kubectl("delete volumeset archive --timeout=2m");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
    drop(operator);

    let _operator = stage.start("--cluster-id=blue");
    from_git(&stage, "after");
    assert_eq!(passwords(&stage), first);
    stage.kubectl("annotate release stays aileron.cpln.io/regenerate=today");
    eventually("the password is drawn again", || passwords(&stage)[0] != first[0]);
    assert_eq!(passwords(&stage)[1], first[1]);
}

#[test]
fn a_secret_syncs_only_from_an_admitted_namespace_and_keeps_a_live_generated_value() {
    let Some(stage) = Stage::new() else { return };
    let (_operator, world) = (stage.start(""), &stage.world);
    world.console("POST", "secret", json!({"name": "payments", "type": "dictionary", "data": {"key": "live"}}));
    world.take_writes();
    stage.apply(&["payments", "waiting"].map(|name| labelled_secret(name, "stringData: {key: trial}")).concat());
    let status = stage.expect("secrets.cpln.io payments", "NotAdmitted")["status"].to_string();
    assert!(status.contains("kubectl annotate namespace default aileron.cpln.io/org=o"), "{status}");
    stage.expect("secrets.cpln.io waiting", "NotAdmitted");
    stage.kubectl("delete secret payments --timeout=2m");
    stage.expect_gone("secrets.cpln.io payments");
    assert_eq!(world.take_writes(), NO_WRITES);

    stage.kubectl("annotate namespace default aileron.cpln.io/org=o");
    stage.expect("secrets.cpln.io waiting", "Synced");
    stage.kubectl("annotate namespace default aileron.cpln.io/org-");
    stage.apply(&labelled_secret("waiting", "stringData: {key: edited}"));
    eventually("what has synced goes on syncing", || world.stored("secret/waiting")["data"]["key"] == "edited");

    // As when the seed of a GitOps tool is lost, and set anew.
    stage.kubectl("annotate namespace default aileron.cpln.io/org=o");
    write_chart(world, "credentials.yaml", CREDENTIALS);
    let passwords = [1, 2].map(|number| {
        let mut render = world.command(binary("aileron"));
        render.env("AILERON_SEED", format!("seed number {number}"));
        render.args(format!("render c --to crd --release-name printed --set note={number}").split(' '));
        stage.apply(&run(&mut render, "").exits(0).stdout);
        eventually("it has synced", || world.stored("secret/printed")["data"]["note"] == format!("note {number}"));
        world.stored("secret/printed")["data"]["password"].take()
    });
    assert!(passwords[0].is_string() && passwords[0] == passwords[1]);
}

#[test]
fn neither_an_inherited_object_nor_a_doubtful_reply_is_taken_at_its_word() {
    let Some(stage) = Stage::new() else { return };
    let world = &stage.world;
    let inherited = |host: &str| {
        let tunnel = format!(
            "name: cache, ports: [6379], gcpServiceConnect: {{targetService: projects/p/regions/r/serviceAttachments/cache}}, {host}"
        );
        format!("nativeNetworkResources: [{{{tunnel}}}]")
    };
    let whole = inherited("FQDN: cache.internal");
    world.aileron("apply - --rule all=off", &format!("{{kind: identity, name: old, {whole}}}")).exits(0);
    world.take_writes();
    let metadata = "old, finalizers: [cpln.io/sync-protection]";
    stage.apply(&object("identity", metadata, &inherited("")));
    let status = json!({"status": {"operator": {"lastSyncedGeneration": 1}}});
    stage.kubectl(&format!("patch identity old --subresource=status --type=merge -p {status}"));
    let _operator = stage.start("");
    assert!(stage.expect("identity old", "WouldUnset")["status"].to_string().contains("FQDN"));
    assert_eq!(world.take_writes(), NO_WRITES);
    stage.apply(&object("identity", metadata, &whole));
    stage.expect("identity old", "Synced");
    assert_eq!(world.stored("gvc/g/identity/old")["nativeNetworkResources"][0]["FQDN"], "cache.internal");

    world.fault("method=POST,path=/group,effect=web-page");
    stage.apply(&object("group", "staff", ""));
    stage.expect("groups.cpln.io staff", "ApiError");
    world.sandbox.clear_faults();
    stage.expect("groups.cpln.io staff", "Synced");
    world.fault("path=/group/staff,effect=gateway-404");
    stage.kubectl("delete groups.cpln.io staff --wait=false");
    stage.expect("groups.cpln.io staff", "Rejected");
    assert!(world.stored("group/staff").is_object());
    world.sandbox.clear_faults();
    stage.expect_gone("groups.cpln.io staff");
    assert!(world.stored("group/staff").is_null());

    stage.apply(&object("gvc", "shared", ""));
    stage.expect("gvc shared", "Synced");
    world.console("POST", "gvc/shared/identity", json!({"name": "theirs"}));
    world.fault("method=GET,path=/identity,effect=empty-list");
    stage.kubectl("delete gvc shared --timeout=2m");
    assert!(stage.expect_event("shared", "Kept").contains("it still holds identity shared/theirs"));
    assert!(world.stored("gvc/shared/identity/theirs").is_object());
}
