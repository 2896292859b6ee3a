//! What the chart installs beside the operator: monitoring, disruption budgets and tenants' roles.

use std::fs;
use std::process::Command;

use aileron_tests::argocd::documents;
use aileron_tests::{Cluster, Ran, eventually, program, repository, run};
use serde_json::{Value, json};

const CHART: &str = "charts/aileron-operator";
const MONITORED: &str = "
metrics:
  serviceMonitor: {enabled: true, interval: 15s, labels: {release: mine}}
  alerts: {enabled: true, labels: {release: mine}}
  dashboard: {enabled: true, labels: {release: mine}}
podDisruptionBudget: {enabled: true}
shards: [{name: eu, namespaces: [eu-*]}, {name: us, namespaces: [us-*]}]
";

fn template(values: &str) -> Option<Ran> {
    let mut helm = Command::new(program("helm")?);
    Some(run(helm.args(["template", "a", "--set=crds.install=false", "-f", "-"]).arg(repository(CHART)), values))
}

fn rendered(values: &str) -> Option<Vec<Value>> {
    Some(documents(&template(values)?.exits(0).stdout))
}

fn of_kind<'a>(objects: &'a [Value], kind: &str) -> Vec<&'a Value> {
    objects.iter().filter(|object| object["kind"] == kind).collect()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

fn selects(selector: &Value, object: &Value) -> bool {
    selector.as_object().unwrap().iter().all(|(key, value)| object["metadata"]["labels"][key] == *value)
}

fn read_yaml(path: &str) -> Value {
    documents(&fs::read_to_string(repository(path)).unwrap()).remove(0)
}

#[test]
fn every_alert_has_a_case_that_fires_and_they_pass_in_promtool() {
    let Some(promtool) = program("promtool") else { return };
    let (rules, tests) = ("charts/aileron-operator/alerts.yaml", "tests/alerts/alerts.test.yaml");
    run(Command::new(&promtool).args(["check", "rules"]).arg(repository(rules)), "").exits(0);
    run(Command::new(&promtool).args(["test", "rules"]).arg(repository(tests)), "").exits(0);

    let (rules, tests) = (read_yaml(rules), read_yaml(tests));
    let cases: Vec<_> = items(&tests["tests"]).iter().flat_map(|test| items(&test["alert_rule_test"])).collect();
    let page = fs::read_to_string(repository("docs/monitoring.md")).unwrap();
    for rule in items(&rules["groups"]).iter().flat_map(|group| items(&group["rules"])) {
        let alert = rule["alert"].as_str().unwrap();
        assert!(cases.iter().any(|case| case["alertname"] == alert && case["exp_alerts"].is_array()), "{alert}");
        let row = format!("| `{alert}` | {} |", rule["labels"]["severity"].as_str().unwrap());
        assert!(page.contains(&row), "{row}");
    }
}

#[test]
fn monitoring_is_off_by_default_and_holds_the_plain_rules_file() {
    let (Some(plain), Some(objects)) = (rendered("{}"), rendered(MONITORED)) else { return };
    for kind in ["ServiceMonitor", "PrometheusRule", "ConfigMap"] {
        assert!(of_kind(&plain, kind).is_empty(), "{kind}");
        assert_eq!(of_kind(&objects, kind)[0]["metadata"]["labels"]["release"], "mine");
    }
    assert!(of_kind(&plain, "PodDisruptionBudget").is_empty());
    assert_eq!(of_kind(&objects, "PrometheusRule")[0]["spec"], read_yaml("charts/aileron-operator/alerts.yaml"));
}

#[test]
fn every_query_of_the_dashboard_parses() {
    let (Some(promtool), Some(objects)) = (program("promtool"), rendered(MONITORED)) else { return };
    let map = of_kind(&objects, "ConfigMap")[0];
    assert_eq!(map["metadata"]["labels"]["grafana_dashboard"], "1");
    let dashboard: Value = serde_json::from_str(map["data"]["aileron.json"].as_str().unwrap()).unwrap();
    let mut rules = Vec::new();
    for target in items(&dashboard["panels"]).iter().flat_map(|panel| items(&panel["targets"])) {
        let query = target["expr"].as_str().unwrap().replace("$namespace", ".*").replace("$__rate_interval", "1m");
        assert!(!query.contains('$'), "{query}");
        rules.push(json!({"record": format!("query{}", rules.len()), "expr": query}));
    }
    assert!(!rules.is_empty());
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), json!({"groups": [{"name": "dashboard", "rules": rules}]}).to_string()).unwrap();
    run(Command::new(promtool).args(["check", "rules"]).arg(file.path()), "").exits(0);
}

#[test]
fn each_deployment_is_scraped_once_and_has_one_budget() {
    let Some(objects) = rendered(MONITORED) else { return };
    let monitor = &of_kind(&objects, "ServiceMonitor")[0]["spec"];
    assert_eq!(monitor["endpoints"], json!([{"port": "metrics", "honorLabels": true, "interval": "15s"}]));
    let [mut services, budgets, deployments] =
        ["Service", "PodDisruptionBudget", "Deployment"].map(|kind| of_kind(&objects, kind));
    assert!(services.iter().all(|service| service["spec"]["ipFamilyPolicy"] == "PreferDualStack"));
    services.retain(|service| selects(&monitor["selector"]["matchLabels"], service));
    assert_eq!([services.len(), budgets.len(), deployments.len()], [3; 3]);

    for deployment in deployments {
        let pod = &deployment["spec"]["template"];
        let scraping: Vec<_> = services.iter().filter(|it| selects(&it["spec"]["selector"], pod)).collect();
        assert_eq!(scraping.len(), 1, "{deployment}");
        assert_eq!(name(scraping[0]), format!("{}-metrics", name(deployment)));
        let port = &scraping[0]["spec"]["ports"][0];
        assert_eq!([&port["name"], &port["targetPort"]], ["metrics"; 2]);
        assert_eq!(pod["spec"]["containers"][0]["ports"][0]["name"], "metrics");

        let guarding: Vec<_> =
            budgets.iter().filter(|it| selects(&it["spec"]["selector"]["matchLabels"], pod)).collect();
        assert_eq!(guarding.len(), 1, "{deployment}");
        assert_eq!(guarding[0]["spec"], json!({"maxUnavailable": 1, "selector": deployment["spec"]["selector"]}));
    }
    let without_services = "metrics: {serviceMonitor: {enabled: true}, service: {enabled: false}}";
    template(without_services).unwrap().exits(1).says("needs metrics.service.enabled");
}

#[test]
fn the_webhook_takes_any_port_that_is_free() {
    let Some(objects) = rendered("webhook: {port: 10250}") else { return };
    let container = &of_kind(&objects, "Deployment")[0]["spec"]["template"]["spec"]["containers"][0];
    assert!(items(&container["args"]).contains(&json!("--webhook-bind-address=:10250")));
    assert!(items(&container["ports"]).contains(&json!({"name": "webhook", "containerPort": 10250})));
    for port in [8080, 8081] {
        template(&format!("webhook: {{port: {port}}}")).unwrap().exits(1).says("webhook.port cannot be");
    }
}

/// `helm upgrade --reuse-values` renders with the old chart's values, which lack every key that is newer.
#[test]
fn values_that_are_missing_mean_their_defaults() {
    let missing = "{tenancy: namespaced, rbac: null, podDisruptionBudget: null, webhook: {port: null}, \
        metrics: {serviceMonitor: null, alerts: null, dashboard: null}}";
    let Some(objects) = rendered(missing) else { return };
    assert_eq!(Some(objects), rendered("tenancy: namespaced"));
}

#[test]
fn tenants_roles_come_with_namespaced_tenancy_however_it_is_set() {
    for (values, roles) in [
        ("{}", 1),
        ("{tenancy: namespaced}", 3),
        ("{env: {AILERON_TENANCY: namespaced}}", 3),
        ("{extraEnv: [{name: AILERON_TENANCY, value: namespaced}]}", 3),
        ("{tenancy: cluster, env: {AILERON_TENANCY: namespaced}}", 1),
        ("{tenancy: namespaced, rbac: {aggregate: false}}", 1),
    ] {
        let Some(objects) = rendered(values) else { return };
        assert_eq!(of_kind(&objects, "ClusterRole").len(), roles, "{values}");
    }
}

#[test]
fn a_tenant_writes_its_own_objects_and_nothing_that_the_operator_trusts() {
    let Some(cluster) = Cluster::start() else { return };
    let crd = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "dbs.a.example.com"},
        "spec": {"group": "a.example.com", "scope": "Namespaced", "names": {"kind": "Db", "plural": "dbs"},
            "versions": [{"name": "v1", "served": true, "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}});
    cluster.kubectl("create -f -", &crd.to_string());
    // Our own groups, listed by mistake, must not widen the roles.
    let values = "{tenancy: namespaced, blueprints: {groups: [a.example.com, cpln.io, aileron.cpln.io]}}";
    let mut helm = cluster.command("helm install aileron-operator -n controlplane --create-namespace -f -");
    run(helm.arg(repository(CHART)), values).exits(0);
    cluster.wait_for_crds();

    // No controller aggregates here, so each user is bound to those of ours that the built-in role of its name selects.
    let users = ["view", "edit", "admin"];
    let ours = cluster.list("clusterroles -l app.kubernetes.io/name=aileron-operator");
    for user in users {
        let built_in = cluster.get(&format!("clusterrole {user}"));
        let selector = &built_in["aggregationRule"]["clusterRoleSelectors"][0]["matchLabels"];
        for role in ours.iter().filter(|role| selects(selector, role)).map(name) {
            cluster.kubectl(&format!("create clusterrolebinding {user}-{role} --clusterrole={role} --user={user}"), "");
        }
    }
    let may = |user: &str, request: &str| {
        let ran = cluster.run(&format!("kubectl auth can-i {request} --as={user}"), "");
        // For a kind that it does not know, kubectl warns and says no.
        assert!(!ran.stderr.contains("doesn't have a resource type"), "{ran:?}");
        assert!(ran.stdout.starts_with("yes") || ran.stdout.starts_with("no"), "{ran:?}");
        ran.code == 0
    };
    eventually("the last binding holds", || may("admin", "list workloads.cpln.io"));

    let (all, writers, nobody) = ([true; 3], [false, true, true], [false; 3]);
    for (request, expected) in [
        ("list secrets.cpln.io", all),
        ("watch containerstatuses.cpln.io", all),
        ("get releases.aileron.cpln.io", all),
        ("list dbs.a.example.com", all),
        ("create workloads.cpln.io", writers),
        ("patch releases.aileron.cpln.io", writers),
        ("deletecollection dbs.a.example.com", writers),
        ("patch workloads.cpln.io --subresource=status", nobody),
        ("update releases.aileron.cpln.io --subresource=status", nobody),
        ("patch secrets.cpln.io", nobody),
        ("delete deployments.cpln.io", nobody),
        ("delete guardrails.aileron.cpln.io", nobody),
        ("create plugins.aileron.cpln.io", nobody),
        ("patch blueprints.aileron.cpln.io", nobody),
        ("list providerconfigs.aileron.cpln.io", nobody),
    ] {
        assert_eq!(users.map(|user| may(user, request)), expected, "{request}");
    }

    // A status that has nothing of ours is another controller's.
    cluster.kubectl("create -f - --as=edit", "{apiVersion: a.example.com/v1, kind: Db, metadata: {name: d}}");
    let write_status = |user: &str, status: Value| {
        let patch = json!({"status": status});
        cluster.run(&format!("kubectl patch db d --subresource=status --type=merge --as={user} -p {patch}"), "")
    };
    write_status("edit", json!({"phase": "Ready"})).exits(0);
    let operator = "system:serviceaccount:controlplane:aileron-operator";
    eventually("the policy holds", || write_status("edit", json!({"aileron": {"try": fastrand::u32(..)}})).code == 1);
    write_status(operator, json!({"aileron": null})).exits(0);
    write_status("edit", json!({"revision": "r0"})).exits(1);
    write_status(operator, json!({"aileron": {"formatVersion": 1}})).exits(0);
    write_status("admin", json!({"phase": "Forged"})).exits(1).says("only the operator writes the status");
    write_status("admin", json!({"aileron": null})).exits(1);
}
