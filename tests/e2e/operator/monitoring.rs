//! What someone on call can see.

use std::collections::BTreeSet;
use std::time::Duration;

use aileron_tests::{policy, repository, run};

use super::blueprints::{blueprint, instance};
use super::{SPEC, Stage, object};
use crate::NO_WRITES;

#[test]
fn every_kind_of_ours_has_an_event_a_log_line_and_a_series() {
    let Some(stage) = Stage::for_blueprints("{{ fail \"no\" }}") else { return };
    let operator = stage.start("");
    stage.apply(&blueprint("Disk", "gb", ""));
    stage.apply(&policy("Guardrail", "rule", "validations: [{expression: '1 +'}]"));
    stage.apply(&policy("Plugin", "tags", "source: {builtin: default-tags}, params: {tags: {a: b}}"));
    stage.apply(&policy("ProviderConfig", "grant", "org: o, credentials: {secret: o}, namespaces: [], kinds: []"));
    stage.apply_when_known(&instance("Disk", "d", "gb: 1"));
    for (kind, name, reason) in [
        ("Blueprint", "disk", "Served"),
        ("Guardrail", "rule", "LoadFailed"),
        ("Plugin", "tags", "Loaded"),
        ("ProviderConfig", "grant", "Unused"),
        ("Release", "default/d", "RenderFailed"),
        ("Disk", "default/d", "ResourceStalled"),
    ] {
        let (namespace, own) = name.split_once('/').unwrap_or(("", name));
        stage.expect_event(own, reason);
        stage.expect_metric(
            &operator,
            "aileron_objects",
            &format!("kind={kind} namespace={namespace} reason={reason}"),
            1,
        );
        let words = [format!(r#""object":"{kind} {name}""#), format!(r#""reason":"{reason}""#)];
        let is_logged = |line: &str| !line.contains("DEBUG") && words.iter().all(|word| line.contains(word));
        assert!(operator.log().lines().any(is_logged), "{kind}");
    }
}

#[test]
fn while_the_api_is_down_nothing_claims_to_be_ready_and_no_status_is_rewritten() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("");
    stage.publish_template("{kind: identity, name: member}");
    stage.apply(&policy("Release", "r", "org: o, gvc: g, chart: {configMap: {name: chart, key: c.tgz}}"));
    let workloads = object("workload", "a", SPEC) + &object("workload", "b", SPEC);
    stage.apply(&(workloads + &object("identity", "i", "") + &object("group", "alone", "")));
    stage.expect_metric(&operator, "aileron_objects", "ready=true", 6);
    stage.settle(Duration::from_secs(1));
    stage.world.take_writes();

    stage.world.fault("status=503");
    for what in ["workload a", "identity i", "release r"] {
        assert_eq!(stage.expect(what, "Unchecked")["status"]["conditions"][0]["status"], "Unknown");
    }
    // One of its kind is read by itself.
    stage.expect("group.cpln.io alone", "ApiError");
    stage.expect_metric(&operator, "aileron_objects", "ready=true", 0);
    stage.expect_metric(&operator, "aileron_api_up", "org=o", 0);
    stage.idle_requests(Duration::from_secs(2));

    stage.world.sandbox.clear_faults();
    stage.expect_metric(&operator, "aileron_objects", "ready=true", 6);
    stage.expect_metric(&operator, "aileron_api_up", "org=o", 1);
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}

/// In the controller's source, a word in capitals and quotes is a reason unless it is listed here.
#[test]
fn each_reason_has_a_troubleshooting_entry() {
    const OTHER_WORDS: &str =
        "Age BadRequest Blueprint Cluster ConfigMap Credentials CustomResourceDefinition Degraded Endpoint
        Established Excepted False Grant Guardrail Healthy Instances Message Namespace Namespaced Org Pending Plugin
        ProviderConfig Ready Reason Reconciling Release Revision Secret Stalled True Unknown Violations AdmissionReview
        WaitingForPolicy";
    let mut grep = std::process::Command::new("grep");
    grep.args(["-rohE", "--include=*.rs", r#""([A-Z][a-z]+)+""#]).arg(repository("core/controller/src"));
    let found = run(&mut grep, "").exits(0).stdout.replace('"', "");
    let page = std::fs::read_to_string(repository("docs/troubleshooting.md")).unwrap();
    let entries: String = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" |").next())
        .map(|cell| format!("`{cell}"))
        .collect();
    let is_known =
        |word: &&str| entries.contains(&format!("`{word}`")) || OTHER_WORDS.split_whitespace().any(|it| it == *word);
    assert!(found.contains("RolloutHalted"));
    assert_eq!(BTreeSet::from_iter(found.lines().filter(|word| !is_known(word))), BTreeSet::new());
}
