//! A Blueprint's edit on its way to many instances.

use aileron_tests::{Daemon, Operator, eventually, program, repository};
use serde_json::{Value, json};

use super::Stage;
use super::blueprints::{blueprint, instance};

const WORKLOAD: &str = "{kind: workload, name: '{{ .Release.Name }}', spec: {type: standard, containers: [{name: main, image: '{{ .Values.image }}'}]}}";

fn with_image(image: &str) -> String {
    blueprint("App", "gb", &format!("values: {{image: '{image}'}}, rollout: {{minReadySeconds: 1}}"))
}

impl Stage {
    fn install_apps(&self, count: usize) {
        self.apply(&with_image("app:1"));
        self.apply_when_known(
            &(0..count).map(|number| instance("App", &format!("a{number:02}"), "gb: 1")).collect::<String>(),
        );
        self.expect_ready_apps(count);
        self.world.take_writes();
    }

    fn expect_ready_apps(&self, count: usize) {
        eventually("every instance is ready", || {
            self.cluster.get("blueprint app")["status"]["readyInstances"] == count
        });
    }

    /// It scrapes the operator, under the chart's alert rules. Gives its URL too.
    fn start_prometheus(&self, operator: &Operator) -> (Daemon, String) {
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let targets = json!([{"targets": [operator.url("metrics").replace("http://", "")]}]);
        let config = json!({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [repository("charts/aileron-operator/alerts.yaml").canonicalize().unwrap()],
            "scrape_configs": [{"job_name": "aileron-operator-metrics", "honor_labels": true, "static_configs": targets}],
        });
        std::fs::write(self.cluster.path("prometheus.yaml"), config.to_string()).unwrap();
        let words =
            format!("prometheus --config.file=prometheus.yaml --storage.tsdb.path=tsdb --web.listen-address={address}");
        (
            Daemon::start(&mut self.cluster.command(&words), &self.cluster.path("prometheus.log")),
            format!("http://{address}"),
        )
    }
}

fn puts(numbers: std::ops::Range<usize>) -> Vec<String> {
    numbers.map(|number| format!("PUT gvc/g/workload/a{number:02}")).collect()
}

fn sorted(mut writes: Vec<String>) -> Vec<String> {
    writes.sort();
    writes
}

#[test]
fn of_fifty_instances_a_crashing_image_reaches_five_raises_an_alert_and_is_undone_by_one_edit() {
    let Some(stage) = program("prometheus").and_then(|_| Stage::for_blueprints(WORKLOAD)) else { return };
    let operator = stage.start("--interval-seconds=30");
    let (_prometheus, url) = stage.start_prometheus(&operator);
    stage.install_apps(50);
    let alerts = |state: &str| {
        let all: Value =
            serde_json::from_str(&stage.world.fetch(&format!("{url}/api/v1/alerts")).1).unwrap_or_default();
        let alerts = all["data"]["alerts"].as_array().into_iter().flatten().filter(|alert| alert["state"] == state);
        Vec::from_iter(alerts.map(|alert| format!("{} {}", alert["labels"]["alertname"], alert["labels"]["namespace"])))
    };
    assert_eq!(alerts("firing"), [""; 0]);

    stage.apply(&with_image("sandbox-fail:2"));
    stage.expect("blueprint app", "RolloutHalted");
    assert!(stage.expect_event("app", "RolloutHalted").contains("is unhealthy: Release a0"));
    eventually("the alert fires", || alerts("firing") == [r#""AileronRolloutHalted" null"#]);
    eventually("the team's is on its way", || {
        alerts("pending").contains(&r#""AileronObjectsUnhealthy" "default""#.to_owned())
    });
    stage.expect_metric(&operator, "aileron_objects", "kind=App namespace=default reason=Unhealthy", 5);
    stage.expect_metric(&operator, "aileron_rollout_halted", "blueprint=app", 1);
    stage.expect_metric(&operator, "aileron_blueprint_instances", "blueprint=app ready=true", 45);
    assert_eq!(sorted(stage.world.take_writes()), puts(0..5));

    stage.apply(&with_image("app:1"));
    stage.expect("blueprint app", "Served");
    stage.expect_ready_apps(50);
    eventually("the alert ends", || alerts("firing").is_empty());
    assert_eq!(sorted(stage.world.take_writes()), puts(0..5));
}

#[test]
fn an_edit_of_the_charts_config_map_is_rolled_out_too_and_can_be_gone_back_on() {
    let Some(stage) = Stage::for_blueprints(WORKLOAD) else { return };
    let _operator = stage.start("");
    stage.install_apps(3);
    let good = stage.cluster.get("blueprint app")["status"]["latestRevision"].clone();
    stage.publish_template(&WORKLOAD.replace("{{ .Values.image }}", "sandbox-fail:2"));
    stage.expect("blueprint app", "RolloutHalted");
    stage.kubectl(&format!("patch blueprint app --type=merge -p {}", json!({"spec": {"rollout": {"revision": good}}})));
    stage.expect("blueprint app", "Served");
    assert_eq!(stage.world.take_writes(), [puts(0..1), puts(0..1)].concat());
}

#[test]
fn a_rollout_outlasts_its_leader_and_the_api_server_and_writes_nothing_twice() {
    let Some(mut stage) = Stage::for_blueprints(WORKLOAD) else { return };
    let flags = "--leader-elect --lease-seconds=21 --interval-seconds=30";
    let (leader, _standby) = (stage.start(flags), Operator::spawn(&stage.cluster, &stage.world, flags));
    stage.install_apps(10);
    let written = |stage: &Stage| stage.world.sandbox.requests().iter().filter(|request| request.is_write()).count();
    stage.apply(&with_image("app:2"));
    eventually("some have moved", || written(&stage) >= 2);
    drop(leader);
    let by_first = written(&stage);
    eventually("the other replica goes on", || written(&stage) >= by_first + 2);
    assert!(written(&stage) < 10);
    stage.cluster.restart_api_server();
    // As the Deployment would have, for the one that was killed. The other may have lost its lease by now.
    let _replacement = Operator::spawn(&stage.cluster, &stage.world, flags);
    assert_eq!(stage.expect("blueprint app", "Served")["status"]["updatedInstances"], 10);
    assert_eq!(stage.world.take_writes(), puts(0..10));
}
