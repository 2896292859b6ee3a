use super::*;
use crate::json::items;

fn running(image: &str) -> Value {
    workload(json!({ "containers": [{ "name": "main", "image": image }] }))
}

fn deployment(api: &mut Fixture) -> Value {
    api.get(&format!("{WORKLOAD}/deployment/aws-us-east-2"))["status"].take()
}

/// Whether the deployment is ready, then each workload version and whether it is.
fn readiness(api: &mut Fixture) -> Value {
    let status = deployment(api);
    let versions: Value =
        items(&status["versions"]).iter().map(|version| json!([version["workload"], version["ready"]])).collect();
    json!([status["ready"], versions])
}

#[test]
fn the_old_version_serves_until_the_new_one_is_ready() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, running("app:1"));
    assert_eq!(readiness(&mut api), json!([false, [[1, false]]]));
    api.wait(300);
    assert_eq!(readiness(&mut api), json!([true, [[1, true]]]));
    api.put(WORKLOAD, running("app:2"));
    api.wait(200);
    api.put(WORKLOAD, running("app:3"));
    api.wait(299);
    assert_eq!(readiness(&mut api), json!([true, [[3, false], [1, true]]]));
    assert_eq!(deployment(&mut api)["expectedDeploymentVersion"], 3);
    api.wait(1);
    assert_eq!(readiness(&mut api), json!([true, [[3, true]]]));
    assert_eq!(api.get(WORKLOAD)["health"]["readyLocations"], 1);
}

#[test]
fn a_failing_image_never_becomes_ready() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, running("sandbox-fail:1"));
    api.wait(60_000);
    assert_eq!(readiness(&mut api), json!([false, [[1, false]]]));
    let status = deployment(&mut api);
    assert_eq!(status["message"], "Container main exited with code 1 and is restarting (CrashLoopBackOff)");
    assert_eq!(status["versions"][0]["containers"]["main"]["restarts"]["exitCode"], 1);
}

#[test]
fn deployments_follow_the_locations_of_the_gvc() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, workload(json!({ "localOptions": [{ "location": "//location/b", "suspend": true }] })));
    api.wait(300);
    api.0.take_changed_workloads();
    api.put("~/gvc/g", json!({ "spec": { "staticPlacement": { "locationLinks": ["//location/b", "//location/a"] } } }));
    assert_eq!(api.0.take_changed_workloads().len(), 1);
    let list = api.get(&format!("{WORKLOAD}/deployment"));
    let ready: Value = items(&list["items"])
        .iter()
        .map(|deployment| json!([deployment["name"], deployment["status"]["ready"]]))
        .collect();
    assert_eq!(ready, json!([["a", true], ["b", false]]));
    assert!(!api.exists(&format!("{WORKLOAD}/deployment/c")));
}

#[test]
fn a_cron_workload_has_one_execution() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, workload(json!({ "type": "cron", "job": { "schedule": "* * * * *" } })));
    api.wait(300);
    let statuses: Value =
        items(&deployment(&mut api)["jobExecutions"]).iter().map(|execution| execution["status"].clone()).collect();
    assert_eq!(statuses, json!(["successful"]));
}

#[test]
fn a_volume_set_reports_the_volumes_of_its_workload() {
    let mut api = Fixture::new();
    let unused = api.put("~/gvc/g/volumeset/v", json!({ "spec": { "initialCapacity": 20 } }));
    assert_eq!(unused["status"]["locations"][0]["volumes"], json!([]));
    api.put(WORKLOAD, mounting("v"));
    let status = &api.get("~/gvc/g/volumeset/v")["status"];
    assert_eq!(status["usedByWorkload"], "/org/demo/gvc/g/workload/w");
    assert_eq!(status["locations"][0]["volumes"][0]["currentSize"], 20);
}
