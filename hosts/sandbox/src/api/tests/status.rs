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
    let unused = api.put("~/gvc/g/volumeset/v", volume_set());
    assert_eq!(unused["status"]["locations"][0]["volumes"], json!([]));
    api.put(WORKLOAD, mounting("v"));
    let status = &api.get("~/gvc/g/volumeset/v")["status"];
    assert_eq!(status["usedByWorkload"], "/org/demo/gvc/g/workload/w");
    assert_eq!(status["locations"][0]["volumes"][0]["currentSize"], 20);
}

#[test]
fn a_shared_volume_set_names_no_workload() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, mounting("v"));
    let shared =
        api.put("~/gvc/g/volumeset/v", json!({ "spec": { "fileSystemType": "shared", "initialCapacity": 10 } }));
    assert_eq!(shared["status"]["usedByWorkload"], Value::Null);
}

#[test]
fn crashing_containers_keep_restarting() {
    let cases =
        [("sandbox-crash", true, json!([null, null, 1, 2, 12])), ("sandbox-fail", false, json!([3, 3, 4, 5, 15]))];
    for (image, ready, expected) in cases {
        let mut api = Fixture::new();
        api.put(WORKLOAD, running(image));
        let counts = [300, 299, 1, 300, 3000].map(|milliseconds| {
            api.0.take_changed_workloads();
            api.wait(milliseconds);
            assert_eq!(api.0.take_changed_workloads().is_empty(), milliseconds == 299);
            assert_eq!(readiness(&mut api), json!([ready, [[1, ready]]]));
            deployment(&mut api)["versions"][0]["containers"]["main"]["restarts"]["count"].clone()
        });
        assert_eq!(json!(counts), expected);
        api.put(WORKLOAD, running("mended"));
        api.wait(300);
        assert_eq!(api.0.next_deadline(), None);
    }
}

#[test]
fn a_crash_loop_does_not_spin_without_a_delay() {
    let mut api = Fixture::with(Options { ready_after: Duration::ZERO, ..Options::default() });
    api.put(WORKLOAD, running("sandbox-crash"));
    api.wait(50);
    assert_eq!(deployment(&mut api)["versions"][0]["containers"]["main"]["restarts"]["count"], 5);
}

#[test]
fn lists_carry_the_current_health() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, running("app"));
    for readiness in ["notReady", "ready"] {
        let stored = api.get(WORKLOAD);
        assert_eq!(stored["health"]["readiness"], readiness);
        for page in [api.get("~/workload"), api.get("~/gvc/g/workload"), api.ok("POST", "~/workload/-query", json!({}))]
        {
            assert_eq!(page["items"][0], stored);
        }
        api.wait(300);
    }
}

#[test]
fn an_identity_reports_its_cloud_access_after_a_while() {
    let mut api = Fixture::new();
    let target = "~/gvc/g/identity/i";
    let role = |name| json!({ "aws": { "cloudAccountLink": "//cloudaccount/c", "roleName": name } });
    let mut outcome_of = |written, body| {
        api.put(written, body);
        api.wait(299);
        assert_eq!(api.get(target)["status"]["aws"], Value::Null);
        api.wait(1);
        let status = &api.get(target)["status"]["aws"];
        json!([status["usable"], status["lastError"].is_string()])
    };
    assert_eq!(outcome_of(target, role("reader")), json!([false, true]));
    assert_eq!(outcome_of("~/cloudaccount/c", json!({ "provider": "aws" })), json!([true, false]));
    assert_eq!(outcome_of(target, role("sandbox-fail")), json!([false, true]));
}
