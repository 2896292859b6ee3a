use std::time::SystemTime;

use super::jobs::{cron, run};
use super::*;
use crate::json::{items, text};

const LINK: &str = "/org/demo/gvc/g/workload/w";
const ALL: &str = r#"{gvc="g"}"#;

fn target(selector: &str, parameters: &str) -> String {
    let encoded: String = selector.bytes().map(|byte| format!("%{byte:02X}")).collect();
    format!("/logs~/loki/api/v1/query_range?query={encoded}&{parameters}")
}

fn lines(api: &mut Fixture, selector: &str, parameters: &str) -> Vec<String> {
    let reply = api.get(&target(selector, parameters));
    let values = items(&reply["data"]["result"]).iter().flat_map(|stream| items(&stream["values"]));
    values.map(|value| text(&value[1]).to_owned()).collect()
}

#[test]
fn versions_log_their_start_and_their_crash_and_the_lines_outlive_them() {
    let mut api = Fixture::new();
    for image in ["app:1", "sandbox-fail:2"] {
        api.put(WORKLOAD, workload(json!({ "containers": [{ "name": "main", "image": image }] })));
        api.wait(300);
    }
    api.delete("~/gvc/g");
    let logged = lines(&mut api, r#"{gvc="g", workload = `w`}"#, "direction=forward");
    assert_eq!(logged[..2], ["Starting app:1", "Starting sandbox-fail:2"]);
    assert_eq!(logged[4..], ["Exited with code 1"]);
    let reply = api.get(&target(ALL, ""));
    let labels = json!({ "gvc": "g", "workload": "w", "location": "aws-us-east-2", "replica": "w-00001-0", "container": "main" });
    assert_eq!(reply["data"]["result"][0]["stream"], labels);
    assert_eq!(api.get(&target(ALL, "").replace('~', "/org/other"))["data"]["result"], json!([]));
}

#[test]
fn a_job_logs_under_its_own_replica() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, cron("app:1"));
    let echo = run(&mut api, json!({ "command": "echo", "args": ["a", "b"] }));
    let failing = run(&mut api, json!({ "command": "sandbox-job-fail" }));
    api.wait(300);
    let mut of = |id| lines(&mut api, &format!(r#"{{replica=~".*{id}.*"}}"#), "direction=forward");
    assert_eq!(of(echo), ["Running echo a b in app:1", "a b", "Exited with code 0"]);
    assert_eq!(of(failing), ["Running sandbox-job-fail in app:1", "Error: Container main exited with code 1"]);
}

#[test]
fn a_query_picks_by_time_direction_and_limit() {
    let mut api = Fixture::new();
    api.0.set_time_of_day(api.0.now, SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000));
    for line in ["a", "b", "c"] {
        api.0.log_for(LINK, line).unwrap();
        api.wait(1000);
    }
    let cases = [
        ("", "cba"),
        ("limit=2", "cb"),
        ("limit=2&direction=FORWARD", "ab"),
        ("start=1000000001000000000", "cb"),
        ("end=1000000001", "a"),
        ("start=2001-09-09T01:46:40.5Z&end=2001-09-09T03:46:42%2B02:00", "b"),
    ];
    for (parameters, expected) in cases {
        assert_eq!(lines(&mut api, ALL, parameters).concat(), expected, "{parameters}");
    }
    assert!(lines(&mut api, r#"{gvc!="g"}"#, "").is_empty());
}

#[test]
fn lines_arrive_late_with_a_delay() {
    let mut api = Fixture::with(Options { log_delay: Duration::from_secs(1), ..Options::default() });
    api.0.log_for(LINK, "late").unwrap();
    api.wait(999);
    assert!(lines(&mut api, ALL, "").is_empty());
    api.wait(1);
    assert_eq!(lines(&mut api, ALL, ""), ["late"]);
}

#[test]
fn the_oldest_lines_make_room() {
    let mut api = Fixture::new();
    api.0.log_for(LINK, "first").unwrap();
    let long = "€".repeat(30_000);
    for _ in 0..600 {
        api.0.log_for(LINK, &long).unwrap();
    }
    assert_eq!(lines(&mut api, ALL, "limit=1&direction=forward")[0].len(), 65_535);
}

#[test]
fn bad_queries_are_refused() {
    let mut api = Fixture::new();
    for selector in ["", "{}", "{gvc}", "{gvc=g}", r#"{gvc="g""#, r#"{gvc=~"("}"#, r#"{gvc="g"} |= "x""#, "{é=é"] {
        assert_eq!(api.status("GET", &target(selector, ""), Value::Null), 400, "{selector}");
    }
    for parameters in ["limit=5001", "limit=0", "direction=up", "start=soon", "start=-", "start=2&end=1", "end=%"] {
        assert_eq!(api.status("GET", &target(ALL, parameters), Value::Null), 400, "{parameters}");
    }
    assert!(api.0.log_for("/org/demo/gvc/g", "line").is_err());
}
