//! Resources that a new guardrail denies, and its exceptions.

use std::time::{Duration, SystemTime};

use aileron_tests::{eventually, policy};
use serde_json::json;

use super::admission::WEBHOOK;
use super::{Stage, object};
use crate::NO_WRITES;

fn web(image: &str, options: &str) -> String {
    let spec = format!(
        "spec: {{type: standard, containers: [{{name: main, image: '{image}'}}], defaultOptions: {{{options}}}}}"
    );
    object("workload", "web", &spec)
}

fn guardrail(more: &str) -> String {
    let validations = r#"[{expression: "object.spec.containers[0].image == 'good:1'"},
        {expression: "object.spec.defaultOptions.autoscaling.maxScale > 1"}]"#;
    policy("Guardrail", "rule", &format!("match: {{kinds: [workload]}}, validations: {validations}, {more}"))
}

impl Stage {
    fn expect_drift_to_be_corrected(&self, image: &str) {
        self.settle(Duration::from_millis(500));
        let containers = json!([{"name": "main", "image": "console:1"}]);
        self.world.console("PATCH", "gvc/g/workload/web", json!({"spec": {"containers": containers}}));
        eventually("the drift is corrected", || {
            self.world.stored("gvc/g/workload/web")["spec"]["containers"][0]["image"] == image
        });
        self.expect("workload web", "Denied");
    }
}

#[test]
fn it_is_held_as_it_was_last_allowed_and_may_only_be_scaled_down_or_suspended() {
    let Some(stage) = Stage::with_webhook("") else { return };
    let operator = stage.start(WEBHOOK);
    let options = || stage.world.stored("gvc/g/workload/web")["spec"]["defaultOptions"].take();
    stage.apply(&web("old:1", "autoscaling: {maxScale: 5}"));
    stage.expect("workload web", "Synced");
    stage.apply(&guardrail(""));
    stage.expect("workload web", "Denied");
    stage.expect_drift_to_be_corrected("old:1");
    stage.expect_metric(
        &operator,
        "aileron_policy_violations",
        "policy=guardrail/rule namespace=default action=deny",
        1,
    );
    stage.idle_requests(Duration::from_secs(1));

    // The webhook is not reached yet, so these are stored. The last brings a new denial.
    let refused = [("new:1", 4), ("old:1", 6), ("old:1", 1)]
        .map(|(image, most)| web(image, &format!("autoscaling: {{maxScale: {most}}}")));
    for edit in &refused {
        stage.apply(edit);
        stage.expect("workload web", "Denied");
        assert_eq!(stage.world.take_writes(), NO_WRITES);
    }
    stage.expect_drift_to_be_corrected("old:1");
    assert_eq!(options()["autoscaling"]["maxScale"], 5);
    stage.apply(&web("old:1", "autoscaling: {maxScale: 5}"));
    stage.expect("workload web", "Denied");

    stage.route_to(&operator);
    for edit in &refused {
        stage.try_apply(edit).exits(1).says("denied the request");
    }
    stage.try_apply(&web("old:1", "autoscaling: {maxScale: 3}")).exits(0).says("[guardrail/rule]");
    eventually("it is scaled down", || options()["autoscaling"]["maxScale"] == 3);
    stage.apply(&web("old:1", "suspend: true, autoscaling: {maxScale: 3}"));
    eventually("it is suspended", || options()["suspend"] == true);
    stage.try_apply(&web("old:1", "autoscaling: {maxScale: 3}")).exits(1);
    stage.apply(&web("good:1", "autoscaling: {maxScale: 3}"));
    stage.expect("workload web", "Synced");
}

#[test]
fn an_exception_holds_in_the_cli_and_the_cluster_until_it_expires() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("--interval-seconds=3600");
    let until = |expires: &str| {
        guardrail(&format!("exceptions: [{{match: {{names: [web]}}, reason: moving, expires: '{expires}'}}]"))
    };
    let workload = web("old:1", "autoscaling: {maxScale: 5}");
    for (expires, code, note) in
        [("2999-01-01", 0, "excepted until 2999-01-01: moving"), ("2020-01-01", 1, "expired at 2020-01-01")]
    {
        stage.world.write("policy.yaml", until(expires));
        stage.world.aileron("lint - --policy policy.yaml", &workload).exits(code).says(note);
    }

    stage.apply(&(until("2999-01-01") + &workload));
    stage.expect("workload web", "Synced");
    eventually("it is counted", || stage.cluster.get("guardrail rule")["status"]["exceptions"][0]["objects"] == 1);
    stage.expect_metric(&operator, "aileron_policy_violations", "action=excepted", 1);
    stage.apply(&until(&humantime::format_rfc3339_seconds(SystemTime::now() + Duration::from_secs(8)).to_string()));
    stage.expect("workload web", "Denied");
    eventually("it is a violation", || {
        let status = stage.cluster.get("guardrail rule")["status"].take();
        json!([status["violations"], status["excepted"], status["exceptions"][0]["expired"]]) == json!([1, 0, true])
    });
}

#[test]
fn a_releases_workload_is_suspended_through_its_values() {
    let Some(stage) = Stage::with_webhook("") else { return };
    let operator = stage.start(WEBHOOK);
    stage.route_to(&operator);
    stage.publish_template(
        "{kind: workload, name: web, spec: {type: standard, containers: [{name: main, image: 'old:1'}],
            defaultOptions: {suspend: {{ .Values.suspend }}, autoscaling: {maxScale: 5}}}}",
    );
    let release = |suspend: bool| {
        policy(
            "Release",
            "r",
            &format!(
                "org: o, gvc: g, chart: {{configMap: {{name: chart, key: c.tgz}}}}, values: {{suspend: {suspend}}}"
            ),
        )
    };
    stage.apply(&release(false));
    stage.expect("release r", "Synced");
    stage.apply(&guardrail(""));
    stage.expect("release r", "ResourceStalled");
    stage.apply(&release(true));
    eventually("it is suspended", || {
        stage.world.stored("gvc/g/workload/web")["spec"]["defaultOptions"]["suspend"] == true
    });
    stage.apply(&release(false));
    stage.expect("release r", "Rejected");
}
