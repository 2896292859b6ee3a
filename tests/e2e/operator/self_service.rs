//! Releases and Blueprints.

use std::time::Duration;

use aileron_tests::chart_folders;
use aileron_tests::policy;
use aileron_tests::{Cluster, World, eventually, repository, run};
use serde_json::Value;

use super::{Stage, TOKEN};
use crate::NO_WRITES;
use crate::charts::servers::{Server, with_header};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

fn release(chart: &str, more: &str) -> String {
    policy("Release", "db", &format!("org: o, gvc: g, chart: {{{chart}}}, {more}"))
}

impl Stage {
    /// As the ConfigMap `chart`, in `default` and in `controlplane`.
    pub(super) fn publish(&self, folder: &std::path::Path) {
        run(
            self.cluster.command("tar -czf c.tgz -C").arg(folder.parent().unwrap()).arg(folder.file_name().unwrap()),
            "",
        )
        .exits(0);
        for namespace in ["default", "controlplane"] {
            self.apply(
                &self.kubectl(&format!(
                    "create configmap chart -n {namespace} --from-file=c.tgz --dry-run=client -o yaml"
                )),
            );
        }
    }

    fn password(&self) -> Value {
        self.world.stored("secret/g-db-credentials")["data"]["password"].clone()
    }
}

#[test]
fn the_walk_in_the_docs_ends_with_a_ready_database_that_no_blueprint_takes_away() {
    let Some(cluster) = Cluster::start() else { return };
    let stage = Stage { cluster, world: World::default() };
    let page = read("docs/self-service.md");
    assert!(page.contains(&read("examples/postgres-service/orders.yaml")));
    let blocks = crate::manual::blocks("docs/self-service.md");
    let follow = |script: &str| {
        let mut shell = stage.cluster.command("bash -e -c");
        shell.arg(script).current_dir(repository(""));
        run(shell.envs([("IMAGE", "example.com/op:1"), ("ORG", "o"), ("GVC", "g"), ("TOKEN", TOKEN)]), "").exits(0)
    };
    follow(&blocks[0]);
    let _operator = stage.start("");
    follow(&blocks[1..].concat()).says("password:  32 bytes");
    assert_eq!(stage.world.stored("gvc/g/volumeset/orders-data")["spec"]["initialCapacity"], 20);
    assert_eq!(stage.world.take_writes().len(), 5);
    let resources = stage.cluster.get("release orders -n shop")["status"]["resources"].to_string();
    assert!(
        resources.contains(r#"{"kind":"workload","link":"/org/o/gvc/g/workload/orders","name":"orders","ready":true}"#),
        "{resources}"
    );

    // With no cluster, the same files come to the same resources, with the live password.
    stage.world.write("in/chart.json", stage.cluster.get("configmap postgres-chart -n controlplane").to_string());
    for name in ["blueprint", "orders"] {
        stage.world.write(&format!("in/{name}.yaml"), read(&format!("examples/postgres-service/{name}.yaml")));
    }
    let plan = stage.world.aileron("plan in -o json", "").exits(0).json();
    let changes = plan.as_array().unwrap().iter().flat_map(|entry| entry["changes"].as_array().unwrap());
    let paths: Vec<_> = changes.map(|it| it["path"].as_str().unwrap()).filter(|it| !it.starts_with("tags")).collect();
    assert_eq!((plan.as_array().unwrap().len(), paths), (5, Vec::new()), "{plan:#}");
    stage.world.write("in/orders.yaml", read("examples/postgres-service/orders.yaml").replace("20", "5"));
    stage.world.aileron("lint in", "").exits(2).says("in/orders.yaml:1").says("storageGB");
    stage.world.write("in/chart.json", "{\"kind\": ");
    stage.world.aileron("lint in", "").exits(1).says("in/chart.json:").says("invalid-syntax");

    stage.kubectl("patch postgresqlinstance orders -n shop --type=merge -p {\"spec\":{\"size\":\"large\"}}");
    stage.expect("postgresqlinstance orders -n shop", "Synced");
    assert_eq!(stage.world.take_writes(), ["PUT gvc/g/workload/orders"]);

    stage.apply(&read("examples/postgres-service/blueprint.yaml").replace("from: storageGB", "from: typo"));
    stage.expect("blueprint postgres", "Invalid");
    stage.expect("postgresqlinstance orders -n shop", "Synced");
    stage.kubectl("delete blueprint postgres --wait=false");
    stage.expect("blueprint postgres", "InUse");
    stage.idle_requests(Duration::from_secs(1));
    stage.kubectl("delete postgresqlinstance orders -n shop --timeout=2m");
    stage.expect_gone("blueprint postgres");
    assert!(stage.world.stored("gvc/g/workload/orders").is_null());
    assert_eq!(stage.world.stored("gvc/g/volumeset/orders-data")["name"], "orders-data");
}

#[test]
fn a_release_changes_little_fails_without_harm_and_keeps_its_data_and_password() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    let ours = |more: &str| release("configMap: {name: chart, key: c.tgz}", more);
    stage.apply(&ours("valuesFrom: [{configMap: sizes}]"));
    stage.expect("release db", "WaitingForInput");
    stage.publish(&repository("charts/postgres"));
    stage.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: sizes}, data: {values.yaml: 'memory: 2Gi'}}");
    stage.expect("release db", "Synced");
    let password = stage.password();
    assert_eq!(stage.world.take_writes().len(), 5);

    drop(operator);
    let operator = stage.start("");
    stage.idle_requests(Duration::from_secs(1));
    stage.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: sizes}, data: {values.yaml: 'memory: 3Gi'}}");
    eventually("the value arrives", || stage.world.stored("gvc/g/workload/db").to_string().contains("3Gi"));
    assert_eq!(stage.world.take_writes(), ["PUT gvc/g/workload/db"]);

    stage.apply(&ours("values: {storageGB: 1}"));
    assert!(stage.expect("release db", "RenderFailed")["status"].to_string().contains("storageGB"));
    stage.apply(&release("repository: 'http://127.0.0.1:1/charts', name: postgres, version: 1.0.0", ""));
    eventually("the source is refused", || {
        stage.cluster.get("release db")["status"].to_string().contains("127.0.0.1:1")
    });
    assert_eq!(stage.world.take_writes(), NO_WRITES);

    stage.kubectl("delete release db --timeout=2m");
    assert!(stage.password() == password && !stage.world.stored("gvc/g/volumeset/db-data").is_null());
    stage.apply(&ours("deleteVolumeSets: true"));
    stage.expect("release db", "Synced");
    assert!(stage.password() == password && !operator.log().contains(password.as_str().unwrap()));
    stage.kubectl("delete secret seed.default.db -n controlplane");
    eventually("there is a new seed", || !stage.cluster.get("secret seed.default.db -n controlplane").is_null());
    stage.settle(Duration::from_secs(1));
    stage.expect("release db", "Synced");
    assert_eq!(stage.password(), password);
}

#[test]
fn the_vendors_postgres_chart_is_a_release() {
    let Some(folders) = chart_folders() else { return };
    let catalog =
        folders.iter().find(|it| it.join("postgres/versions/3.4.1").is_dir()).expect("no folder is the catalog");
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start(&format!("AILERON_CATALOG={}", catalog.display()));
    let page = read("docs/self-service.md");
    stage.kubectl("create namespace shop");
    stage.kubectl("annotate namespace shop aileron.cpln.io/org=o aileron.cpln.io/gvc=g");
    stage.kubectl("create configmap shared-values -n shop --from-literal=values.yaml={}");
    stage.apply(page.split("```yaml\n").nth(2).unwrap().split("```").next().unwrap());
    let status = stage.expect("release db -n shop", "Synced")["status"].clone();
    assert!(status["resources"].to_string().contains("/org/o/gvc/g/volumeset/"), "{status}");
    stage.idle_requests(Duration::from_secs(1));
}

const SHARED_CHART: &str = "configMap: {name: chart, key: c.tgz, namespace: controlplane}";

#[test]
fn what_protects_a_release_protects_its_resources_however_it_is_deleted() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("");
    stage.publish(&repository("charts/postgres"));
    let install = |name: &str| {
        stage.apply(&release(SHARED_CHART, "deleteVolumeSets: true").replace("name: db", &format!("name: {name}")));
        stage.expect(&format!("release {name}"), "Synced");
    };
    for (name, mark) in [
        ("kept", "cpln.io/resource-policy=keep"),
        ("seen", "aileron.cpln.io/management=observe"),
        ("still", "aileron.cpln.io/management=paused"),
    ] {
        install(name);
        stage.kubectl(&format!("annotate release {name} {mark}"));
        stage.kubectl(&format!("delete release {name} --cascade=foreground --wait=false"));
        stage.settle(Duration::from_secs(1));
    }
    assert!(!stage.world.take_writes().iter().any(|write| write.starts_with("DELETE")));
    stage.kubectl("annotate release still aileron.cpln.io/management-");
    stage.expect_gone("release still");
    assert!(stage.world.stored("gvc/g/volumeset/still-data").is_null());

    // The chart does not render from here on.
    install("late");
    stage.kubectl(
        r#"patch release late --type=merge -p {"spec":{"deleteVolumeSets":false,"valuesFrom":[{"configMap":"gone"}]}}"#,
    );
    stage.kubectl("delete release late --timeout=2m");
    assert!(
        stage.world.stored("gvc/g/workload/late").is_null()
            && !stage.world.stored("gvc/g/volumeset/late-data").is_null()
    );

    let passwords = [(); 2].map(|()| {
        stage.kubectl("create namespace doomed");
        stage.cluster.kubectl("apply -n doomed -f -", &release(SHARED_CHART, ""));
        stage.expect("release db -n doomed", "Synced");
        let password = stage.password();
        stage.kubectl("delete namespace doomed --timeout=3m");
        password
    });
    assert!(passwords[0].is_string() && passwords[0] == passwords[1]);
}

#[test]
fn an_upgrade_redraws_no_password_and_a_failure_shows_no_secret_input() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    stage.world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    stage.world.write("c/templates/s.yaml", "{{ with .Values.pw }}{{ fail (print . \" is too short\") }}{{ end }}
{kind: secret, name: g-db-credentials, type: dictionary, data: { {{ if .Values.admin }}admin: {{ randAlpha 20 }}, {{ end }}password: {{ randAlpha 20 }} }}");
    stage.publish(&stage.world.folder().join("c"));
    stage.apply(&release(SHARED_CHART, ""));
    stage.expect("release db", "Synced");
    let password = stage.password();
    stage.apply(&release(SHARED_CHART, "values: {admin: true}"));
    eventually("the new key is live", || stage.world.stored("secret/g-db-credentials")["data"]["admin"].is_string());
    stage.expect("release db", "Synced");
    assert_eq!(stage.password(), password);

    stage.kubectl("create secret generic input --from-literal=pw=canary");
    stage.apply(&release(SHARED_CHART, "valuesFrom: [{secret: input, key: pw, path: pw}]"));
    assert!(stage.expect("release db", "RenderFailed").to_string().contains("(sensitive) is too short"));
    assert!(!operator.log().contains("canary"));
}

#[test]
fn a_tenants_chart_gets_nothing_of_the_operators_helm_and_an_unknown_hook_stalls_it() {
    let Some(stage) = Stage::new() else { return };
    let server = Server::start(None, |_| with_header(401, "www-authenticate: Basic realm=\"r\""));
    let (world, url, address) = (&stage.world, &server.url, server.address());
    world.write(
        "helm/repositories.yaml",
        format!("repositories: [{{name: mine, url: '{url}', username: u, password: p}}]"),
    );
    world.write("helm/registry/config.json", format!(r#"{{"auths": {{"{address}": {{"auth": "dTpw"}}}}}}"#));
    let home = world.folder().join("helm");
    let _operator =
        stage.start(&format!("--chart-sources=configMap,{url},oci://{address} HELM_CONFIG_HOME={}", home.display()));
    world.write("c/templates/a.yaml", "{kind: group, name: a, metadata: {annotations: {helm.sh/hook: crd-install}}}");
    let needs = |repository: &str| format!("[{{name: d, version: 1.0.0, repository: '{repository}'}}]");
    for (dependencies, cause) in [
        (needs("@mine"), "are not known here"),
        (needs(url), "401"),
        (needs(&format!("oci://{address}")), "refused access"),
        ("[]".to_owned(), "templates/a.yaml:1: Helm knows no such `helm.sh/hook`"),
    ] {
        world.write("c/Chart.yaml", format!("{{name: c, version: 1.0.0, dependencies: {dependencies}}}"));
        stage.publish(&world.folder().join("c"));
        stage.apply(&release("configMap: {name: chart, key: c.tgz}", ""));
        let stalled = stage.expect("release db", "RenderFailed");
        assert!(stalled["status"]["conditions"][0]["message"].as_str().unwrap().contains(cause), "{stalled}");
        stage.kubectl("delete release db");
    }
    let asked = server.take();
    assert!(!asked.is_empty() && asked.iter().all(|asked| asked.authorization.is_empty()), "{asked:?}");
}
