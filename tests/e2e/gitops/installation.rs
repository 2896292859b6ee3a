//! The files that install the plugin and the health checks.

use aileron_tests::argocd::{documents, health, lua, shipped};
use aileron_tests::{World, program, repository, run};
use serde_json::json;

#[test]
fn every_kind_has_a_health_check_and_helms_values_say_the_same() {
    let (checks, values) = (shipped("argocd/health.yaml")["data"].clone(), shipped("argocd/values.yaml"));
    let key = |crd: &serde_json::Value| {
        format!("resource.customizations.health.{}_{}", crd["spec"]["group"], crd["spec"]["names"]["kind"])
            .replace('"', "")
    };
    let mut expected: Vec<String> = documents(&World::default().aileron("crds", "").stdout).iter().map(key).collect();
    let mut keys: Vec<String> = checks.as_object().unwrap().keys().cloned().collect();
    expected.sort();
    keys.sort();
    assert_eq!(keys, expected);
    assert_eq!(values["configs"]["cm"], checks);
    assert_eq!(values["configs"]["cmp"]["plugins"]["aileron"], shipped("argocd/plugin.yaml")["spec"]);

    // Argo CD's chart has its own ConfigMap for plugins, with a key for each.
    let pod =
        json!({"containers": values["repoServer"]["extraContainers"], "volumes": values["repoServer"]["volumes"]});
    let pod = pod.to_string().replace("argocd-cmp-cm", "aileron-plugin").replace("aileron.yaml", "plugin.yaml");
    assert_eq!(pod, shipped("argocd/sidecar.yaml")["spec"]["template"]["spec"].to_string());
}

#[test]
fn the_component_adds_to_an_installation_in_any_namespace() {
    let Some(kustomize) = program("kustomize") else { return };
    let world = World::default();
    run(world.command("cp").arg("-r").arg(repository("integrations/argocd")).arg("aileron"), "").exits(0);
    world.write("install.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {resource.customizations: theirs}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: argocd-repo-server}, spec: {template: {spec: {containers: [{name: server}], volumes: [{name: plugins}]}}}}");
    world.write("kustomization.yaml", "{namespace: cd, resources: [install.yaml], components: [aileron], images: [{name: aileron-operator, newName: mine}]}");
    let objects = documents(&run(world.command(kustomize).arg("build"), "").exits(0).stdout);
    let [plugin, settings, server] = &objects[..] else { panic!("{objects:?}") };
    let mut expected = shipped("argocd/health.yaml")["data"].clone();
    expected["resource.customizations"] = "theirs".into();
    assert_eq!((&settings["data"], &plugin["metadata"]["namespace"]), (&expected, &json!("cd")));
    let pod = &server["spec"]["template"]["spec"];
    assert_eq!((&pod["containers"][0]["image"], &pod["containers"][1]["name"]), (&json!("mine"), &json!("server")));
    assert_eq!(pod["volumes"][0]["configMap"]["name"], plugin["metadata"]["name"]);
}

#[test]
fn an_object_that_the_operator_has_not_seen_is_progressing() {
    let Some(lua) = lua() else { return };
    let stale = json!({"observedGeneration": 1, "phase": "Ready", "conditions": [{"type": "Ready", "status": "True"}]});
    for status in [json!(null), json!({"observedGeneration": -1}), stale] {
        let object =
            json!({"apiVersion": "cpln.io/v1", "kind": "gvc", "metadata": {"generation": 2}, "status": status});
        assert_eq!(health(&lua, &object).unwrap(), "Progressing: waiting for the operator");
    }
}
