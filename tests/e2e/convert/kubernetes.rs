use aileron_tests::{Cluster, Daemon, World, eventually, program, run};
use serde_json::json;

use super::{aileron_in, assert_deploys, read, world};

#[test]
fn both_forms_deploy_and_a_job_runs_only_when_it_is_started() {
    for form in ["cpln", "crd"] {
        let world = world();
        aileron_in(&world, ".", &format!("convert kubernetes.yaml --to {form} --out-dir out"), "").exits(0);
        assert_eq!(read(&world, "out/manifests/web.yaml").contains("apiVersion: cpln.io/v1"), form == "crd");
        assert_deploys(&world, "out");
        assert_eq!(world.stored("gvc/shop/workload/migrate")["spec"]["defaultOptions"]["suspend"], true);
        aileron_in(&world, "out", "run migrate", "").exits(0);
    }
}

/// Its controllers add ReplicaSets, Pods, claims and Endpoints, and the server fills in every default.
#[test]
fn a_dump_of_a_real_cluster_converts_as_its_manifests_do() {
    let (world, Some(cluster)) = (world(), Cluster::start()) else { return };
    let all = read(&world, "kubernetes.yaml");
    let manifests: Vec<&str> = all.split("---\n").filter(|document| !document.contains("kind: HTTPRoute")).collect();
    let manifests = manifests.join("---\n");
    let manager = "kube-controller-manager --secure-port=0 --leader-elect=false --kubeconfig";
    let _manager =
        Daemon::start(cluster.command(manager).arg(cluster.path("admin.kubeconfig")), &cluster.path("manager.log"));
    cluster.kubectl("create namespace shop", "");
    eventually("the namespace has its account", || {
        cluster.run("kubectl get serviceaccount default -n shop", "").code == 0
    });
    cluster.kubectl("apply -f -", &manifests);
    eventually("the controllers have made pods", || {
        let pods = cluster.kubectl("get pods -n shop -o name", "").stdout;
        ["web-", "db-0", "migrate-", "cart-api-"].iter().all(|name| pods.contains(name))
    });
    let dump =
        cluster.kubectl("get all,configmap,secret,ingress,pvc,serviceaccount,networkpolicy -n shop -o yaml", "").stdout;
    assert!(dump.contains("last-applied-configuration"));

    let ran = aileron_in(&world, ".", "convert - --out-dir dumped", &dump).exits(0);
    assert!(!ran.stderr.contains("unknown-field") && !ran.stderr.contains("convert/unsupported"), "{}", ran.stderr);
    aileron_in(&world, ".", "convert - --out-dir written", &manifests).exits(0);
    assert_deploys(&world, "written");
    let plan = aileron_in(&world, "dumped", "plan manifests -o json", "").exits(0).json();
    for entry in plan.as_array().unwrap() {
        // The server's defaults for these are carried over.
        let is_default = |path: &str| path.starts_with("spec.rolloutOptions") || path == "spec.job.historyLimit";
        let mut changes = entry["changes"].as_array().into_iter().flatten();
        assert!(
            entry["action"] != "create" && changes.all(|change| is_default(change["path"].as_str().unwrap())),
            "{entry}"
        );
    }
}

#[test]
fn a_chart_is_rendered_with_its_values_and_findings_point_at_its_templates() {
    let (world, Some(_)) = (World::default(), program("helm")) else { return };
    run(world.command("helm").args(["create", "site"]), "").exits(0);
    world.write("values.yaml", "replicaCount: 3\nhostile: ignored\nsecurityContext: {privileged: true}");
    let arguments = "convert site --values values.yaml --set service.type=LoadBalancer --out-dir out -o json";
    let findings = aileron_in(&world, ".", arguments, "").exits(1).json();
    let errors: Vec<_> = findings.as_array().unwrap().iter().filter(|finding| finding["severity"] == "error").collect();
    assert_eq!((errors.len(), &errors[0]["file"]), (1, &json!("site/templates/deployment.yaml")));
    let template = read(&world, "site/templates/deployment.yaml");
    assert!(template.lines().nth(errors[0]["line"].as_u64().unwrap() as usize - 1).unwrap().contains("toYaml"));

    assert_deploys(&world, "out");
    let spec = &world.stored("gvc/site/workload/site")["spec"];
    assert_eq!(spec["defaultOptions"]["autoscaling"]["minScale"], 3);
    assert_eq!(spec["firewallConfig"]["external"]["inboundAllowCIDR"], json!(["0.0.0.0/0"]));
}

#[test]
fn a_folder_is_read_whole_and_what_else_is_in_it_is_reported() {
    let world = World::default();
    world.write(
        "app/k8s/a/web.yml",
        "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: 'a:1'}]}}",
    );
    world.write("app/k8s/package.json", "{}");
    aileron_in(&world, "app", "convert k8s --out-dir k8s/out", "")
        .exits(0)
        .says("package.json:1:1: this file holds no");
    aileron_in(&world, "app", "convert k8s", "").exits(0).says("gvc: app\n");
    world.write("app/k8s/kustomization.yaml", "resources: [a/web.yml]");
    aileron_in(&world, "app", "convert k8s", "").exits(2).says("run `kustomize build`");
}

#[test]
fn apply_points_to_convert() {
    let world = world();
    world.aileron("apply kubernetes.yaml", "").exits(2).says("`aileron convert` makes those from Kubernetes workloads");
}
