use aileron_lint::rule_named;
use aileron_protocol::Severity::{self, Error, Warning};
use aileron_protocol::command::LintTask;

use super::{check, in_project, job};

/// With an error, a warning and, when that group is on, a matter of security.
const WORKLOAD: &str = "kind: workload
name: api
spec:
  identityLink: //identity/api
  containers: [{name: api, image: api, ports: [{number: 8012}]}]
";

fn found(job: LintTask) -> Vec<(&'static str, Severity)> {
    check(job)
        .unwrap()
        .findings
        .iter()
        .map(|finding| (rule_named(&finding.rule).unwrap().name, finding.severity))
        .collect()
}

#[test]
fn the_narrower_name_wins_in_any_order_and_a_flag_wins_over_the_file() {
    let project = "version: 1\nlint:\n  rules: {reserved-port: warning, workloads: off, security: error, all: error}";
    let all = [("unresolved-link", Error), ("unpinned-image", Error), ("reserved-port", Warning)];
    assert_eq!(found(in_project(project, job(WORKLOAD, ""))), all);
    assert_eq!(found(in_project(project, job(WORKLOAD, "all=off,links=warning"))), [("unresolved-link", Warning)]);
}

#[test]
fn all_does_not_opt_in_to_what_is_off() {
    assert_eq!(found(job(WORKLOAD, "all=warning")), [("unresolved-link", Warning), ("reserved-port", Warning)]);
}

#[test]
fn a_resource_can_suppress_rules_and_groups_for_itself_alone() {
    let ignoring = format!("{WORKLOAD}tags: {{aileron.cpln.io/lint-ignore: 'reserved-port, links'}}\n");
    assert_eq!(found(job(&ignoring, "")), []);
    assert_eq!(found(job(ignoring.replace("reserved-port, links", "all"), "")), []);
    let with_another = format!("{ignoring}---\n{}", WORKLOAD.replace("name: api\n", "name: other\n"));
    assert_eq!(found(job(with_another, "")), [("unresolved-link", Warning), ("reserved-port", Error)]);
}

#[test]
fn a_declared_resource_is_not_missed() {
    let only_error = [("reserved-port", Error)];
    assert_eq!(found(in_project("lint: {external: ['//identity/a*']}", job(WORKLOAD, ""))), only_error);
    let mut with_flag = job(WORKLOAD, "");
    with_flag.input.external.push("//gvc/prod/identity/api".into());
    assert_eq!(found(with_flag), only_error);
}

#[test]
fn a_stated_quota_replaces_the_default() {
    let workload = "{kind: workload, name: api, spec: {type: standard, containers: [{name: api, image: 'api:1'}],
        defaultOptions: {autoscaling: {metric: rps, maxScale: 8}}}}";
    let volume_set = |number| {
        format!("---\n{{kind: volumeset, name: v{number}, spec: {{initialCapacity: 10, fileSystemType: shared}}}}\n")
    };
    let text = format!("{workload}\n{}", (1..=12).map(volume_set).collect::<String>());
    let under = |quotas: &str| found(in_project(&format!("lint: {{quotas: {{{quotas}}}}}"), job(&text, "")));
    assert_eq!(under(""), [("replica-quota", Warning), ("volume-set-quota", Warning)]);
    assert_eq!(under("replicas: 7, volumeset: 11"), [("replica-quota", Warning), ("quota-exceeded", Error)]);
    assert_eq!(under("replicas: 8, volumeset: 12"), []);
}

#[test]
fn a_declared_workload_may_be_called() {
    let text = "{kind: gvc, name: prod, spec: {env: [{name: AUTH, value: 'http://auth.core.cpln.local'}]}}";
    assert_eq!(found(job(text, "")), [("unresolved-host", Warning)]);
    assert_eq!(found(in_project("lint: {external: ['//gvc/core/workload/*']}", job(text, ""))), []);
}

#[test]
fn an_empty_query_is_reported_by_default_and_only_once() {
    let text = "{kind: policy, name: all, targetKind: secret, targetQuery: {spec: {terms: []}},
        bindings: [{permissions: [reveal], principalLinks: [//group/viewers]}]}";
    for rules in ["", "security=warning"] {
        assert_eq!(found(job(text, rules)), [("empty-query", Warning)]);
    }
}

#[test]
fn a_bad_setting_names_its_place_and_cause() {
    for (project, expected) in [
        ("version: 2\nnew: key", "1:10 this Aileron reads version 1"),
        ("lnit: {}", "1:1 unknown key \"lnit\"; did you mean `lint`?"),
        ("kind: workload", "1:1 unknown key \"kind\""),
        (
            "lint:\n  rules: {reserved-prot: off}",
            "2:11 lint.rules: `reserved-prot` is neither a rule nor a group; did you mean `reserved-port`?",
        ),
        ("lint:\n  rules: {reserved-port: false}", "2:26 lint.rules.reserved-port: `false` is not a level"),
        ("lint:\n  rules: {invalid-syntax: off}", "2:11 lint.rules: `invalid-syntax` is always an error"),
        ("lint:\n  rules: {reading: off}", "2:11 lint.rules: `invalid-resource` is always an error"),
        ("lint:\n  rules: [a]", "2:10 lint.rules: expected a map"),
        ("lint:\n  external: [db]", "2:14 lint.external[0]: `db` is not a link"),
        ("lint:\n  external: //secret/db", "2:13 lint.external: expected a list"),
        ("lint:\n  quotas: {workloads: 1}", "2:12 lint.quotas: `workloads` is not a kind"),
        ("lint:\n  quotas: {workload: -1}", "2:22 lint.quotas.workload: expected a whole number"),
        ("lint: {}\n---\nlint: {}", "3:1 there can be only one document"),
        ("lint: {", "invalid YAML"),
    ] {
        let problem = check(in_project(project, job(WORKLOAD, ""))).unwrap_err();
        let said = format!("{}:{} {}", problem.origin.position.line, problem.origin.position.column, problem.message);
        assert!(problem.origin.file == "aileron.yaml" && said.contains(expected), "{said}");
    }
    assert!(check(job(WORKLOAD, "reserved-port")).unwrap_err().message.starts_with("expected NAME=LEVEL"));
}
