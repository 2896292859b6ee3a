//! What `cpln convert` and `cpln stack` 3.10.1 get wrong, each with the right value.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_job_does_not_run_by_itself() {
    let template = "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'app:1'}]}}}";
    let converted = convert(&object("batch/v1", "Job", "seed", template));
    let spec = converted.spec("seed");
    assert_eq!((&spec["type"], &spec["defaultOptions"]["suspend"]), (&json!("cron"), &json!(true)));
    assert_eq!(spec["job"], json!({"schedule": "0 0 1 1 *", "restartPolicy": "Never"}));
}

#[test]
fn services_reach_each_other() {
    let converted = convert(&(deployment("db", "", "") + &service_of("db", "db", "ports: [{port: 5432}]")));
    assert_eq!(converted.spec("db")["firewallConfig"]["internal"], json!({"inboundAllowType": "same-gvc"}));
}

#[test]
fn an_address_has_the_workloads_name_and_port() {
    let web = deployment("web", "env: [{name: DB, value: 'db:5432'}]", "");
    let converted = convert(
        &[web, deployment("pg", "", ""), service_of("db", "pg", "ports: [{port: 5432, targetPort: 6432}]")].concat(),
    );
    assert_eq!(converted.variable("web", "DB"), "pg.g.cpln.local:6432");
    assert_eq!(converted.container("pg")["ports"], json!([{"number": 6432, "protocol": "tcp"}]));
}

#[test]
fn a_claims_size_has_its_unit() {
    for (size, gigabytes) in [("500Mi", 10), ("20Gi", 20), ("20G", 20), ("1Ti", 1024), ("20481Mi", 21), ("3e10", 30)] {
        let claim = object(
            "v1",
            "PersistentVolumeClaim",
            "data",
            &format!("spec: {{resources: {{requests: {{storage: {size}}}}}}}"),
        );
        assert_eq!(convert(&claim).get("volumeset", "data")["spec"]["initialCapacity"], gigabytes, "{size}");
    }
}

#[test]
fn a_secret_with_both_kinds_of_data_is_decoded() {
    let secret = object("v1", "Secret", "db", "data: {user: YW5u, both: b2xk}, stringData: {password: p, both: new}");
    assert_eq!(convert(&secret).get("secret", "g-db")["data"], json!({"user": "ann", "both": "new", "password": "p"}));
}

#[test]
fn a_probe_has_kubernetes_defaults() {
    let converted = convert(&deployment("web", "livenessProbe: {tcpSocket: {port: 80}}", ""));
    let expected = json!({
        "tcpSocket": {"port": 80},
        "initialDelaySeconds": 0, "periodSeconds": 10, "timeoutSeconds": 1, "successThreshold": 1, "failureThreshold": 3,
    });
    assert_eq!(converted.container("web")["livenessProbe"], expected);
}

#[test]
fn an_autoscaler_keeps_its_cpu_target() {
    let scaling = &convert(KUBERNETES).spec("web")["defaultOptions"]["autoscaling"].clone();
    assert_eq!(*scaling, json!({"metric": "cpu", "target": 70, "minScale": 2, "maxScale": 5}));
}

#[test]
fn no_replicas_stay_none() {
    let converted = convert(&deployment("web", "", "").replace("spec: {template", "spec: {replicas: 0, template"));
    assert_eq!(
        converted.spec("web")["defaultOptions"]["autoscaling"],
        json!({"metric": "disabled", "minScale": 0, "maxScale": 0})
    );
}

#[test]
fn without_a_gvc_the_links_name_one_that_is_written() {
    let input = deployment("web", "env: [{name: PASSWORD, value: p}]", "");
    let converted = run(aileron_convert::Job { gvc: None, ..job() }, &input, &[]).unwrap();
    assert_eq!(converted.names("gvc"), ["app"]);
    assert_eq!(converted.spec("web")["identityLink"], "//gvc/app/identity/web");
    assert_eq!(convert(&input).names("gvc"), [""; 0]);
}

#[test]
fn compose_values_keep_their_meaning() {
    let converted = convert(
        "services:
          app:
            image: app:${TAG:-1}
            entrypoint: [sh, -e]
            command: -c 'echo a b'
            expose: [5432]
            mem_limit: 512mb
            healthcheck: {test: [CMD, 'true'], interval: 500ms, start_period: 1m}
          big: {image: 'app:1', build: ., deploy: {resources: {limits: {memory: 1.5g}}}}",
    );
    let app = converted.container("app");
    assert_eq!([&app["image"], &app["command"], &app["memory"]], ["app:1", "sh", "512Mi"]);
    assert_eq!(app["args"], json!(["-e", "-c", "echo a b"]));
    assert_eq!(app["ports"], json!([{"number": 5432, "protocol": "tcp"}]));
    assert_eq!([&app["readinessProbe"]["periodSeconds"], &app["readinessProbe"]["initialDelaySeconds"]], [1, 60]);
    assert_eq!(
        [&converted.container("big")["memory"], &converted.container("big")["image"]],
        ["1536Mi", "//image/app-big:1"]
    );
}
