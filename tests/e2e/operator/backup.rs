//! The commands of the page on backups, word for word.

use std::time::Duration;

use aileron_tests::{Cluster, World, policy, repository, run};

use super::blueprints::instance;
use super::{SPEC, Stage, TOKEN, labelled_secret, object, token_secret};
use crate::NO_WRITES;

const RELEASE: &str =
    "---\n{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, metadata: {name: db, namespace: shop},
    spec: {chart: {configMap: {name: postgres-chart, key: chart.tgz, namespace: controlplane}}}}\n";

impl Stage {
    /// In the world's folder, which has the chart.
    pub(super) fn follow_backup_page(&self, block: usize) {
        run(self.world.command("cp").arg("-r").arg(repository("charts")).arg("."), "").exits(0);
        let mut shell = self.cluster.command("bash -euo pipefail -c");
        shell.arg(&crate::manual::blocks("docs/backup.md")[block]).current_dir(self.world.folder());
        run(shell.env("IMAGE", "example.com/op:2"), "").exits(0);
    }

    fn apply_from_git(&self, files: &str) {
        self.apply_when_known(files);
        self.kubectl("wait postgresqlinstances,releases,workloads,serviceaccounts.cpln.io --all -A --for=condition=Ready --timeout=4m");
        self.settle(Duration::from_secs(1));
    }
}

#[test]
fn a_lost_cluster_is_rebuilt_with_no_resource_written_and_every_instance_on_its_revision() {
    let Some((first, second)) = Cluster::start().zip(Cluster::start()) else { return };
    let mut stage = Stage { cluster: first, world: World::default() };
    stage.world.write("values.yaml", "blueprints: {groups: [platform.example.com]}");
    let mut helm = stage.cluster.command("helm install aileron-operator -n controlplane --create-namespace");
    run(helm.arg(repository("charts/aileron-operator")).arg("-f").arg(stage.world.folder().join("values.yaml")), "")
        .exits(0);
    stage.cluster.wait_for_crds();
    stage.apply(&token_secret("o", TOKEN));
    run(stage.cluster.command("tar -czf c.tgz -C").arg(repository("charts")).arg("postgres"), "").exits(0);
    let chart = stage.kubectl(
        "create configmap postgres-chart -n controlplane --from-file=chart.tgz=c.tgz --dry-run=client -o yaml",
    );
    let exported = "ci, annotations: {aileron.cpln.io/export: token=new-key, aileron.cpln.io/export-to: secret/ci-key}";
    let blueprint = std::fs::read_to_string(repository("examples/postgres-service/blueprint.yaml")).unwrap();
    let git = |pin: &str, values: &str| {
        [
            &chart,
            "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {aileron.cpln.io/org: o, aileron.cpln.io/gvc: g}}}\n---\n",
            &blueprint,
            values,
            RELEASE,
            &instance("PostgreSQLInstance", &format!("orders, namespace: shop, labels: {{cost: a}}, {pin}"), "storageGB: 20"),
            &object("workload", "web", SPEC),
            &object("serviceaccount", exported, ""),
            &labelled_secret("login", "stringData: {a: b}"),
        ]
        .concat()
    };
    let operator = stage.start("");
    stage.apply_from_git(&git("", ""));
    let revision = stage.cluster.get("postgresqlinstance orders -n shop")["status"]["revision"].take();
    let git = git(&format!("annotations: {{aileron.cpln.io/revision: {revision}}}"), "  values: {database: other}\n");
    stage.apply(&git.replace("  values: {database: other}\n", ""));
    stage.apply_from_git(&git);
    let secrets = |stage: &Stage| {
        ["secret orders-connection -n shop", "secret ci-key"].map(|it| stage.cluster.get(it)["data"].take())
    };
    let before = secrets(&stage);
    assert!(before[0]["password"].is_string() && before[1]["token"].is_string());
    stage.follow_backup_page(0);
    drop(operator);
    stage.world.take_writes();

    stage.cluster = second;
    stage.follow_backup_page(1);
    let _operator = stage.start("");
    stage.apply_from_git(&git);
    assert_eq!((stage.world.take_writes(), secrets(&stage)), (NO_WRITES.map(str::to_owned).into(), before));
    assert_eq!(stage.expect("postgresqlinstance orders -n shop", "Synced")["status"]["revision"], revision);
}

#[test]
fn a_cluster_that_is_rebuilt_without_the_seed_of_drawn_names_starts_afresh_only_when_told_to() {
    let Some((mut stage, second)) = Stage::new().zip(Cluster::with_chart()) else { return };
    let release = |metadata: &str| {
        let spec = "org: o, gvc: g, chart: {configMap: {name: chart, key: c.tgz}}";
        policy("Release", &format!("r, {metadata}"), spec)
    };
    let install = |stage: &Stage| {
        stage.publish_template("{kind: identity, name: 'app-{{ randAlpha 8 | lower }}'}");
        stage.apply(&release(""));
        stage.start("AILERON_CLUSTER_ID=same")
    };
    let operator = install(&stage);
    let link = stage.expect("release r", "Synced")["status"]["resources"][0]["link"].take();
    drop(operator);
    assert_eq!(stage.world.take_writes(), ["POST gvc/g/identity"]);

    stage.cluster = second;
    stage.apply(&token_secret("o", TOKEN));
    let _operator = install(&stage);
    let stalled = stage.expect("release r", "SeedLost");
    assert!(stalled["status"]["conditions"][0]["message"].to_string().contains(link.as_str().unwrap()), "{stalled}");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
    stage.apply(&release("annotations: {aileron.cpln.io/regenerate: '1'}"));
    assert_ne!(stage.expect("release r", "Synced")["status"]["resources"][0]["link"], link);
    assert_eq!(stage.world.take_writes(), ["POST gvc/g/identity"]);
}
