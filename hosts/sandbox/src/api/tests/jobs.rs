use super::*;
use crate::json::{items, text};

const LOCATION: &str = "aws-us-east-2";
const COMMANDS: &str = "~/gvc/g/workload/w/-command";

pub(super) fn cron(image: &str) -> Value {
    let env = json!([{ "name": "A", "value": "1" }, { "name": "B", "value": "1" }]);
    workload(json!({
        "type": "cron",
        "job": { "schedule": "* * * * *", "activeDeadlineSeconds": 60 },
        "defaultOptions": { "suspend": true },
        "containers": [{ "name": "main", "image": image, "env": env }],
    }))
}

fn command(mut overrides: Value) -> Value {
    overrides["name"] = "main".into();
    json!({ "type": "runCronWorkload", "spec": { "location": LOCATION, "containerOverrides": [overrides] } })
}

/// Returns the command's id.
#[track_caller]
fn post(api: &mut Fixture, command: Value) -> String {
    let reply = api.send("POST", COMMANDS, command);
    assert_eq!((reply.status.as_u16(), reply.body), (201, None));
    reply.location.unwrap().rsplit('/').next().unwrap().to_owned()
}

#[track_caller]
pub(super) fn run(api: &mut Fixture, overrides: Value) -> String {
    post(api, command(overrides))
}

pub(super) fn stage(api: &mut Fixture, id: &str) -> Value {
    api.get(&format!("{COMMANDS}/{id}"))["lifecycleStage"].take()
}

pub(super) fn message(api: &mut Fixture, id: &str) -> String {
    text(&execution(api, id)["containers"]["main"]["message"]).to_owned()
}

fn execution(api: &mut Fixture, id: &str) -> Value {
    let deployment = api.get(&format!("{WORKLOAD}/deployment/{LOCATION}"));
    let executions = items(&deployment["status"]["jobExecutions"]);
    executions.iter().find(|execution| execution["name"] == format!("command-{id}")).unwrap().clone()
}

fn with_cron(options: Options) -> Fixture {
    let mut api = Fixture::with(options);
    api.put(WORKLOAD, cron("app:1"));
    api
}

#[test]
fn a_job_keeps_the_spec_that_it_started_with() {
    let mut api = with_cron(Options { job_duration: Some(Duration::from_secs(1)), ..Options::default() });
    let id = run(&mut api, json!({ "image": "//image/app:2", "env": [{ "name": "B", "value": "2" }] }));
    api.put(WORKLOAD, cron("sandbox-fail"));
    api.wait(999);
    assert_eq!(stage(&mut api, &id), "running");
    api.wait(1);
    assert_eq!(stage(&mut api, &id), "completed");
    let execution = execution(&mut api, &id);
    assert_eq!(json!([execution["status"], execution["workloadVersion"]]), json!(["successful", 1]));
    let container = &api.0.job_records()[0]["container"];
    assert_eq!(container["image"], "/org/demo/image/app:2");
    assert_eq!(container["env"], json!([{ "name": "A", "value": "1" }, { "name": "B", "value": "2" }]));
    assert_eq!(api.get(&format!("{WORKLOAD}/deployment/{LOCATION}"))["status"]["lastProcessedVersion"], 2);
}

#[test]
fn a_marker_fails_a_job() {
    let mut api = with_cron(Options::default());
    for overrides in [
        json!({ "image": "sandbox-fail" }),
        json!({ "command": "sandbox-job-fail" }),
        json!({ "args": ["sandbox-fail"] }),
    ] {
        let id = run(&mut api, overrides);
        assert_eq!(message(&mut api, &id), "");
        api.wait(300);
        assert_eq!(stage(&mut api, &id), "failed");
        assert_eq!(message(&mut api, &id), "Container main exited with code 1");
    }
    let web = "~/gvc/g/workload/web";
    api.put(web, workload(json!({ "containers": [{ "name": "main", "image": "sandbox-job-fail" }] })));
    api.wait(300);
    assert_eq!(api.get(web)["health"]["readiness"], "ready");
}

#[test]
fn a_job_needs_access_to_its_secrets_and_records_them() {
    let mut api = with_cron(Options::default());
    let overrides = json!({ "env": [{ "name": "KEY", "value": "cpln://secret/s" }] });
    let blocked = run(&mut api, overrides.clone());
    assert_eq!(stage(&mut api, &blocked), "pending");

    api.put("~/secret/s", opaque("old"));
    api.put("~/gvc/g/identity/i", json!({}));
    let binding = json!({ "permissions": ["reveal"], "principalLinks": ["//gvc/g/identity/i"] });
    api.put("~/policy/p", json!({ "targetKind": "secret", "target": "all", "bindings": [binding] }));
    api.ok("PATCH", WORKLOAD, json!({ "spec": { "identityLink": "//identity/i" } }));
    let allowed = run(&mut api, overrides);
    api.put("~/secret/s", opaque("new"));
    api.wait(300);
    assert_eq!([stage(&mut api, &blocked), stage(&mut api, &allowed)], ["failed", "completed"]);
    assert_eq!(message(&mut api, &blocked), "The secret s does not exist");
    assert_eq!(api.0.job_records()[1]["secrets"]["s"]["payload"], "old");
}

#[test]
fn a_hanging_job_ends_at_its_deadline() {
    let mut api = with_cron(Options::default());
    let mut hang = command(json!({ "command": "sandbox-hang" }));
    let long = post(&mut api, hang.clone());
    hang["spec"]["activeDeadlineSeconds"] = 2.into();
    let short = post(&mut api, hang);
    for (milliseconds, stages) in [(1999, ["running"; 2]), (1, ["failed", "running"]), (58_000, ["failed"; 2])] {
        api.wait(milliseconds);
        assert_eq!([stage(&mut api, &short), stage(&mut api, &long)], stages);
    }
    assert!(message(&mut api, &long).contains("deadline"));
}

#[test]
fn stopping_a_replica_or_deleting_the_workload_cancels_a_job() {
    for deleted in [WORKLOAD, "~/gvc/g"] {
        let mut api = with_cron(Options::default());
        let [first, second] = [(); 2].map(|()| run(&mut api, json!({ "command": "sandbox-hang" })));
        let replica = execution(&mut api, &first)["replica"].take();
        post(&mut api, json!({ "type": "stopReplica", "spec": { "location": LOCATION, "replica": replica } }));
        assert_eq!([stage(&mut api, &first), stage(&mut api, &second)], ["cancelled", "running"]);

        api.delete(deleted);
        api.wait(100);
        assert_eq!(api.0.next_deadline(), None);
        assert_eq!(api.0.job_records()[1]["stage"], "cancelled");
        api.put("~/gvc/g", json!({}));
        api.put(WORKLOAD, cron("app:1"));
        assert_eq!(api.get(COMMANDS)["items"], json!([]));
    }
}

#[test]
fn commands_are_listed_in_pages() {
    let mut api = with_cron(Options { page_size: 2, ..Options::default() });
    let mut tagged = command(json!({}));
    tagged["tags"] = json!({ "run": "7" });
    let ids = [(); 3].map(|()| post(&mut api, tagged.clone()));
    let first = api.get(COMMANDS);
    assert_eq!(json!([first["items"][1]["id"], first["items"][1]["tags"]]), json!([ids[1], { "run": "7" }]));
    let last = api.get(text(&first["links"][1]["href"]));
    assert_eq!(json!([last["items"][0]["id"], last["items"][1], last["links"][1]]), json!([ids[2], null, null]));
    assert!(!api.exists(&format!("{COMMANDS}/other")));
}

#[test]
fn bad_commands_start_nothing() {
    let mut api = with_cron(Options::default());
    let changes = [
        ("/type", json!("other")),
        ("/type", json!("stopReplica")),
        ("/spec", json!(1)),
        ("/spec/location", json!("gcp-us-east1")),
        ("/spec/containerOverrides", json!({})),
        ("/spec/containerOverrides/0", json!(1)),
        ("/spec/containerOverrides/0", json!({ "name": "other" })),
        ("/spec/containerOverrides/0", json!({ "name": "main", "ports": [] })),
        ("/spec/containerOverrides/0", json!({ "name": "main", "args": "one" })),
        ("/spec/containerOverrides/0", json!({ "name": "main", "env": [1] })),
    ];
    for (pointer, value) in changes {
        let mut body = command(json!({}));
        *body.pointer_mut(pointer).unwrap() = value;
        assert_eq!(api.status("POST", COMMANDS, body.clone()), 400, "{body}");
    }
    api.put("~/gvc/g/workload/web", workload(json!({})));
    assert_eq!(api.status("POST", "~/gvc/g/workload/web/-command", command(json!({}))), 400);
    assert_eq!(api.status("POST", "~/gvc/g/workload/none/-command", command(json!({}))), 404);
    assert_eq!(api.status("POST", &format!("{COMMANDS}?dryRun=true"), command(json!({}))), 200);
    assert!(api.0.job_records().is_empty());
}
