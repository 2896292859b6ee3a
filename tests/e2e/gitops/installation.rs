//! The files that install the plugin and the health checks.

use aileron_tests::argocd::{documents, health, health_under, lua, shipped};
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

fn blueprint(group: &str, kind: &str) -> serde_json::Value {
    json!({"apiVersion": "aileron.cpln.io/v1alpha1", "kind": "Blueprint", "spec": {"group": group, "kind": kind}})
}

#[test]
fn each_blueprints_kind_gets_the_shipped_health_check() {
    let (Some(lua), world) = (lua(), World::default()) else { return };
    world.write("a.yaml", format!("{}\n---\n{{kind: gvc, name: g}}", blueprint("a.example.com", "Cache")));
    let items = [blueprint("b.example.com", "Database"), blueprint("a.example.com", "Cache")];
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    let patch = documents(&world.aileron("argocd health a.yaml -", &list).exits(0).stdout).remove(0);
    let mut expected = shipped("argocd/health.yaml");
    let script = expected["data"]["resource.customizations.health.cpln.io_workload"].take();
    expected["data"] = json!({
        "resource.customizations.health.a.example.com_Cache": script,
        "resource.customizations.health.b.example.com_Database": script,
    });
    assert_eq!(patch, expected);

    for (ready, stalled, phase, expected) in [
        ("True", "False", "Ready", "Healthy: m"),
        ("False", "False", "Pending", "Progressing: m"),
        ("False", "True", "Pending", "Degraded: m"),
        ("Unknown", "False", "Ready", "Progressing: m"),
        ("Unknown", "False", "Unhealthy", "Progressing: m"),
        ("Unknown", "False", "Suspended", "Progressing: m"),
    ] {
        let reason = if ready == "Unknown" { "Unchecked" } else { "Other" };
        let conditions = json!([{"type": "Ready", "status": ready, "reason": reason, "message": "m"}, {"type": "Stalled", "status": stalled}]);
        let instance = json!({"apiVersion": "b.example.com/v1", "kind": "Database", "metadata": {"generation": 1},
            "status": {"observedGeneration": 1, "phase": phase, "conditions": conditions}});
        assert_eq!(health_under(&lua, &patch, &instance).unwrap(), expected, "{instance}");
    }
}

#[test]
fn health_checks_need_sound_blueprints() {
    let (world, sound) = (World::default(), blueprint("a.example.com", "Cache"));
    for (input, words) in [
        (String::new(), "no Blueprint"),
        ("{apiVersion: v1, kind: List, items: []}".to_owned(), "no Blueprint"),
        (sound.to_string().replace("aileron.cpln.io", "other.io"), "no Blueprint"),
        (format!("{sound}\n---\na: ["), "<stdin>:3:"),
        (format!("{sound}\n---\n{}", blueprint("a.example.com", "")), "<stdin>:3: a Blueprint needs"),
        (blueprint("*", "Cache").to_string(), "a Blueprint needs"),
    ] {
        assert_eq!(world.aileron("argocd health -", &input).exits(2).says(words).stdout, "");
    }
    world.aileron("argocd health absent.yaml", "").exits(2).says("absent.yaml");
}
