use serde_json::json;

use crate::harness::*;

#[test]
fn the_sample_is_carried_over_whole() {
    let converted = run(aileron_convert::Job { gvc: None, ..job() }, KUBERNETES, &[]).unwrap();
    assert_eq!(converted.errors(), [""; 0]);
    let types =
        ["web", "cart-api", "db", "agent", "toolbox", "migrate", "report"].map(|name| &converted.spec(name)["type"]);
    assert_eq!(types, ["standard", "standard", "stateful", "standard", "standard", "cron", "cron"]);
    assert_eq!(converted.get("gvc", "shop")["spec"]["pullSecretLinks"], json!(["//secret/shop-registry"]));
    assert_eq!(converted.get("secret", "shop-registry")["type"], "docker");

    let web = converted.container("web");
    assert_eq!(["cpu", "minCpu", "memory", "minMemory"].map(|key| &web[key]), ["1000m", "250m", "1024Mi", "256Mi"]);
    assert_eq!(
        ["POD_IP", "HEAP"].map(|name| converted.variable("web", name)),
        ["cpln://reference/status.podIP", "1024"]
    );
    assert_eq!(
        [
            &web["readinessProbe"]["httpGet"]["port"],
            &web["livenessProbe"]["initialDelaySeconds"],
            &web["metrics"]["port"]
        ],
        [3000, 60, 9100]
    );
    let volumes = json!([
        {"uri": "cpln://volumeset/uploads", "path": "/uploads"},
        {"uri": "cpln://secret/shop-files", "path": "/etc/shop"},
        {"uri": "cpln://secret/shop-db.password", "path": "/run/shop/db/password"},
        {"uri": "scratch://work", "path": "/work"},
    ]);
    assert_eq!(web["volumes"], volumes);
    assert_eq!(converted.value("migrate", "DB_password"), "canary-database");
    let job = json!({"schedule": "0 6 * * 1-5", "concurrencyPolicy": "Allow", "historyLimit": 3, "activeDeadlineSeconds": 600, "restartPolicy": "OnFailure"});
    assert_eq!(converted.spec("report")["job"], job);
}

#[test]
fn an_init_container_is_an_error_and_a_sidecar_is_a_container() {
    let inits = "initContainers: [{name: migrate, image: 'a:1'}, {name: proxy, image: 'a:1', restartPolicy: Always}]";
    let converted = convert(&deployment("web", "", inits));
    assert_eq!(converted.errors(), ["init-container spec.template.spec.initContainers[0]"]);
    assert_eq!(converted.spec("web")["containers"][1]["name"], "proxy");
}

#[test]
fn what_breaks_an_app_is_an_error() {
    for (container, pod, error) in [
        (
            "volumeMounts: [{name: v, mountPath: /data}]",
            "volumes: [{name: v, hostPath: {path: /data}}]",
            "directory-mount spec.template.spec.volumes[0].hostPath",
        ),
        ("ports: [{containerPort: 8125, protocol: UDP}]", "", "unsupported spec.template.spec.containers[0].ports[0]"),
        ("ports: [{containerPort: 9090}]", "", "unsupported spec.template.spec.containers[0].ports[0]"),
        (
            "envFrom: [{configMapRef: {name: absent}}]",
            "",
            "missing-object spec.template.spec.containers[0].envFrom[0].configMapRef",
        ),
        ("", "securityContext: {runAsUser: 1337}", "unsupported spec.template.spec.securityContext.runAsUser"),
    ] {
        assert_eq!(convert(&deployment("web", container, pod)).errors(), [error]);
    }
    assert_eq!(convert(&object("serving.knative.dev/v1", "Service", "web", "spec: {}")).errors(), ["unsupported "]);
}

#[test]
fn what_lint_would_refuse_is_reported_at_its_source() {
    let converted = run(job(), &deployment("web", "workingDir: relative", ""), &[]).unwrap();
    assert_eq!(converted.errors(), ["invalid-output "]);
    assert!(converted.rule("invalid-output")[0].contains("spec.containers[main].workingDir"));
}

#[test]
fn a_schedule_is_written_in_numbers() {
    for (written, expected) in [
        ("@daily", "0 0 * * *"),
        ("*/15  3-3 ? JAN,jul sun", "*/15 3 * 1,7 0"),
        ("5/20 */24 * * 5-7", "5-59/20 0 * * 0,5,6"),
    ] {
        let converted = convert(&KUBERNETES.replace("0 6 * * MON-FRI", &format!("'{written}'")));
        assert_eq!(converted.spec("report")["job"]["schedule"], expected);
    }
    let never = convert(&KUBERNETES.replace("0 6 * * MON-FRI", "'@every 90m'"));
    assert_eq!(never.spec("report")["defaultOptions"]["suspend"], true);
}

#[test]
fn a_variable_sees_those_before_it_and_env_wins() {
    let container = "envFrom: [{configMapRef: {name: c}}], env: [{name: B, value: own}, {name: A, value: '$(B)-$(C)'}]";
    let converted =
        convert(&(deployment("web", container, "") + &object("v1", "ConfigMap", "c", "data: {A: a, B: b, C: '$(B)'}")));
    assert_eq!(["A", "B", "C"].map(|name| converted.value("web", name)), ["own-$(B)", "own", "$(B)"]);
}

#[test]
fn a_sub_path_mounts_one_key() {
    let mounts = "volumeMounts: [{name: v, mountPath: /etc/app.ini, subPath: a.ini}]";
    let input = deployment("web", mounts, "volumes: [{name: v, configMap: {name: c}}]")
        + &object("v1", "ConfigMap", "c", "data: {a.ini: a, b.ini: b}");
    assert_eq!(
        convert(&input).container("web")["volumes"],
        json!([{"uri": "cpln://secret/g-c.a.ini", "path": "/etc/app.ini"}])
    );
}

#[test]
fn a_pod_stands_for_an_owner_that_is_not_in_the_input() {
    let pod = |name| {
        let metadata = format!("{name}, ownerReferences: [{{kind: ReplicaSet, name: web-5d4f}}]");
        object("v1", "Pod", &metadata, "spec: {containers: [{name: main, image: 'app:1'}]}")
    };
    let pods = pod("web-5d4f-a") + &pod("web-5d4f-b");
    assert_eq!(convert(&pods).names("workload"), ["web-5d4f-a"]);
    assert_eq!(convert(&(pods + &deployment("web", "", ""))).names("workload"), ["web"]);
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    let web = deployment("web", "", "");
    for (input, cause) in [
        (web.repeat(2), "in.yaml:2: Deployment web is defined here first"),
        (deployment("web", "resources: {limits: {memory: 1GB}}", ""), "in.yaml:2: `memory` must be a quantity"),
        (deployment("web", "volumeMounts: [{name: v, mountPath: /v}]", ""), "in.yaml:2: there is no volume `v`"),
        (web.replace("image: 'app:1', ", ""), "in.yaml:2: `image` is missing"),
        (object("v1", "Secret", "s", "data: {a: 'not base64'}"), "in.yaml:2: `a` must be base64"),
        ("name: web".to_owned(), "in.yaml:1: a Kubernetes object has an `apiVersion` and a `kind`"),
        (String::new(), ":0: the input holds no Kubernetes object"),
    ] {
        let refusal = refusal(&input, &[]);
        assert!(refusal.starts_with(cause), "{refusal}");
    }
}

#[test]
fn a_request_is_no_limit() {
    let converted = convert(&deployment("web", "resources: {requests: {cpu: 1m, memory: 64Mi}}", ""));
    assert_eq!(
        ["cpu", "minCpu", "memory", "minMemory"].map(|key| &converted.container("web")[key]),
        ["250m", "25m", "512Mi", "64Mi"]
    );
}

#[test]
fn the_sources_of_a_projected_volume_share_its_folder() {
    let volumes = "volumes: [{name: v, projected: {sources: [{configMap: {name: c}}, {secret: {name: s}}]}}]";
    let mounts = "volumeMounts: [{name: v, mountPath: /etc/all}, {name: v, mountPath: /etc/one, subPath: a}]";
    let converted = convert(
        &[
            deployment("web", mounts, volumes),
            object("v1", "ConfigMap", "c", "data: {a: a}"),
            object("v1", "Secret", "s", "stringData: {b: b}"),
        ]
        .concat(),
    );
    let paths: Vec<_> =
        converted.container("web")["volumes"].as_array().unwrap().iter().map(|volume| &volume["path"]).collect();
    assert_eq!(paths, ["/etc/all/a", "/etc/all/b", "/etc/one"]);
    assert_eq!(converted.errors(), [""; 0]);
}

#[test]
fn a_replicas_own_disk_cannot_be_borrowed() {
    let volumes = "volumes: [{name: v, persistentVolumeClaim: {claimName: data-db-0}}]";
    let backup = deployment("backup, namespace: shop", "volumeMounts: [{name: v, mountPath: /v}]", volumes);
    assert!(
        convert(&(KUBERNETES.to_owned() + &backup))
            .errors()
            .contains(&"unsupported spec.template.spec.volumes[0].persistentVolumeClaim".to_owned())
    );
}
