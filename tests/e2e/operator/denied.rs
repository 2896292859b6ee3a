//! Resources that a new guardrail denies, and its exceptions.

use std::time::{Duration, SystemTime};

use aileron_tests::{eventually, policy};
use serde_json::json;

use super::admission::WEBHOOK;
use super::{Stage, labelled_secret, object};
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
        eventually("that is recorded", || {
            let record = &self.expect("workload web", "Denied")["status"]["aileron"];
            record["version"] == self.world.stored("gvc/g/workload/web")["version"]
        });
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
fn a_secret_with_a_denied_edit_is_held_across_a_restart_and_its_old_value_is_kept_out_of_sight() {
    let Some(stage) = Stage::new() else { return };
    let login = |name: &str, password: &str| labelled_secret(name, &format!("stringData: {{password: {password}}}"));
    let names = ["mended", "deleted", "unlabelled"];
    let all = |password: &str| names.map(|name| login(name, password)).concat();
    let snapshots =
        || stage.cluster.list("secrets -n controlplane --field-selector type=aileron.cpln.io/last-allowed-v1");
    let password = || stage.world.stored("secret/mended")["data"]["password"].take();
    stage.kubectl("annotate namespace default aileron.cpln.io/org=o");
    stage.apply(&all("canary-allowed"));
    let operator = stage.start("");
    for name in names {
        stage.expect(&format!("secrets.cpln.io {name}"), "Synced");
    }
    stage.apply(&policy("Guardrail", "rule", "match: {kinds: [secret]}, validations: [{expression: 'false'}]"));
    for name in names {
        stage.expect(&format!("secrets.cpln.io {name}"), "Denied");
    }
    stage.world.take_writes();
    stage.apply(&all("canary-denied"));
    eventually("all are saved", || snapshots().len() == 3);
    stage.settle(Duration::from_secs(1));
    assert_eq!(stage.world.take_writes(), NO_WRITES);
    let log = operator.log();
    drop(operator);

    stage.world.console("PATCH", "secret/mended", json!({"data": {"password": "canary-console"}}));
    let operator = stage.start("");
    eventually("the drift is corrected", || password() == "canary-allowed");
    stage.expect("secrets.cpln.io mended", "Denied");
    let shown = stage.kubectl("get secrets.cpln.io,events -o yaml") + &log + &operator.log();
    assert!(!shown.contains("canary-"), "{shown}");

    stage.kubectl("delete secret deleted --timeout=2m");
    stage.kubectl("label secret unlabelled app.kubernetes.io/managed-by-");
    stage.expect_gone("secrets.cpln.io unlabelled");
    assert_eq!(snapshots().len(), 1);
    stage.kubectl("delete guardrail rule");
    stage.expect("secrets.cpln.io mended", "Synced");
    assert_eq!((password(), snapshots().len()), (json!("canary-denied"), 0));
}

#[test]
fn a_denied_edit_is_never_written_under_a_record_that_does_not_say_what_was_allowed() {
    let Some(stage) = Stage::new() else { return };
    stage.apply(&(guardrail("") + &web("good:1", "autoscaling: {maxScale: 5}")));
    let operator = stage.start("");
    stage.expect("workload web", "Synced");
    drop(operator);
    stage.kubectl(r#"patch workload web --subresource=status --type=merge -p {"status":{"aileron":{"allowed":null}}}"#);
    stage.apply(&web("new:1", "autoscaling: {maxScale: 5}"));

    let _operator = stage.start("");
    stage.expect("workload web", "Denied");
    stage.expect_drift_to_be_corrected("good:1");
}

#[test]
fn drift_from_before_a_denied_edit_is_not_taken_for_what_was_allowed() {
    let Some(stage) = Stage::new() else { return };
    stage.apply(&(guardrail("") + &web("good:1", "autoscaling: {maxScale: 5}")));
    let operator = stage.start("");
    stage.expect("workload web", "Synced");
    drop(operator);
    stage.apply(&web("new:1", "autoscaling: {maxScale: 5}"));
    stage.world.console("PATCH", "gvc/g/workload/web", json!({"description": "console"}));
    stage.world.take_writes();

    let _operator = stage.start("");
    let denied = stage.expect("workload web", "Denied");
    assert!(
        denied["status"]["conditions"][0]["message"].to_string().contains("its drift is not corrected"),
        "{denied}"
    );
    assert_eq!(stage.world.take_writes(), NO_WRITES);
    stage.apply(&web("good:1", "autoscaling: {maxScale: 5}"));
    stage.expect("workload web", "Synced");
    assert_eq!(stage.world.take_writes(), ["PUT gvc/g/workload/web"]);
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
