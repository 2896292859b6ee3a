use aileron_tests::{Operator, eventually};
use serde_json::json;

use super::{SPEC, Stage, TOKEN, object, token_secret};

/// Kills the operator while a write that `trigger` causes is under way, lets the write land, and starts it again.
fn kill_during(stage: &Stage, method: &str, trigger: impl FnOnce()) {
    let operator = stage.start("--interval-seconds=3600");
    stage.world.sandbox.clear_requests();
    stage.world.await_fault(&format!("method={method},dry-run=false,delay=3s,times=1"), trigger);
    drop(operator);
    eventually("the write lands", || stage.world.sandbox.requests().iter().any(|request| request.is_write()));
}

#[test]
fn being_killed_in_a_create_an_update_or_a_delete_loses_and_duplicates_nothing() {
    let Some(stage) = Stage::new() else { return };
    let recover = |check: &dyn Fn(), write: &str| {
        let _operator = stage.start("");
        check();
        assert_eq!(stage.world.take_writes(), [write]);
    };
    let synced = || drop(stage.expect("identity i", "Synced"));

    kill_during(&stage, "POST", || stage.apply(&object("identity", "i", "")));
    assert_eq!(stage.cluster.get("identity i")["metadata"]["finalizers"], json!(["cpln.io/sync-protection"]));
    recover(&synced, "POST gvc/g/identity");
    kill_during(&stage, "PATCH", || stage.apply(&object("identity", "i", "description: new")));
    recover(&synced, "PATCH gvc/g/identity/i");
    kill_during(&stage, "DELETE", || drop(stage.kubectl("delete identity i --wait=false")));
    recover(&|| stage.expect_gone("identity i"), "DELETE gvc/g/identity/i");

    // Deleted before the operator could record what it had created: the tag proves it.
    kill_during(&stage, "POST", || stage.apply(&object("identity", "i", "")));
    stage.world.take_writes();
    stage.kubectl("delete identity i --wait=false");
    recover(&|| stage.expect_gone("identity i"), "DELETE gvc/g/identity/i");
}

#[test]
fn of_two_replicas_one_works_and_the_other_takes_over() {
    let Some(stage) = Stage::new() else { return };
    let flags = "--leader-elect --lease-seconds=21";
    let (leader, standby) = (stage.start(flags), Operator::spawn(&stage.cluster, &stage.world, flags));
    stage.apply(&object("workload", "first", SPEC));
    stage.expect("workload first", "Synced");
    let metrics = |operator: &Operator| stage.world.fetch(&format!("{}/metrics", operator.url("metrics"))).1;
    for line in
        ["aileron_leading 1", r#"aileron_objects{kind="workload",ready="true","#, r#"method="POST",status="201"} 1"#]
    {
        eventually(line, || metrics(&leader).contains(line));
    }
    eventually("the standby is up", || standby.line("waiting for the lease").is_some());
    assert!(metrics(&standby).contains("aileron_leading 0") && standby.line("started").is_none());
    for (operator, probe) in [(&leader, "healthz"), (&leader, "readyz"), (&standby, "readyz")] {
        eventually(probe, || stage.world.fetch(&format!("{}/{probe}", operator.url("probes"))).0 == 200);
    }

    drop(leader);
    stage.apply(&object("workload", "second", SPEC));
    stage.expect("workload second", "Synced");
    assert_eq!(stage.world.take_writes(), ["POST gvc/g/workload"; 2]);

    // A leader that was frozen must not carry on beside its successor.
    let successor = Operator::spawn(&stage.cluster, &stage.world, flags);
    standby.signal("STOP");
    eventually("the successor leads", || successor.line("started").is_some());
    standby.signal("CONT");
    assert_eq!(standby.exit_code(), Some(1));

    successor.signal("TERM");
    assert_eq!(successor.exit_code(), Some(0));
    assert_eq!(stage.cluster.get("lease aileron-operator -n controlplane")["spec"].get("holderIdentity"), None);
}

#[test]
fn a_hung_org_delays_no_other() {
    let Some(stage) = Stage::new() else { return };
    stage.world.fault("path=/org/hung/,delay=1h");
    let _operator = stage.start("--concurrency=1");
    let hung: String =
        (0..20).map(|n| object("gvc", &format!("hung-{n}"), "").replace("org: o", "org: hung")).collect();
    stage.apply(&(token_secret("hung", TOKEN) + &hung + &object("gvc", "healthy", "")));
    stage.expect("gvc healthy", "Synced");
    // The first of the hung requests has not even timed out.
    assert_eq!(stage.cluster.list("gvcs").iter().filter(|it| it["status"]["observedGeneration"] == -1).count(), 20);
}

#[test]
fn an_edit_goes_ahead_of_a_backlog_of_drift() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("--concurrency=2");
    stage.apply(&(0..20).map(|n| object("group", &format!("i{n}"), "")).collect::<String>());
    stage.kubectl("wait groups.cpln.io --all --for=condition=Ready --timeout=2m");
    stage.world.fault("method=PUT,path=/group/,dry-run=false,delay=2s");
    (0..20).for_each(|n| stage.world.console("PATCH", &format!("group/i{n}"), json!({"description": "drift"})));
    let corrected = || stage.world.sandbox.requests().iter().filter(|it| it.method == "PUT" && !it.dry_run).count();
    eventually("drift is being corrected", || corrected() > 0);
    stage.apply(&object("gvc", "urgent", ""));
    stage.expect("gvc urgent", "Synced");
    assert!(corrected() < 15, "{}", corrected());
}

#[test]
fn the_chart_meets_the_restricted_profile_and_takes_upstreams_values() {
    let Some(stage) = Stage::new() else { return };
    stage.kubectl("label namespace controlplane pod-security.kubernetes.io/enforce=restricted");
    let upgrade = |values: &str| {
        let mut helm = stage.cluster.command("helm upgrade aileron-operator -n controlplane -f -");
        aileron_tests::run(helm.arg(aileron_tests::repository("charts/aileron-operator")), values)
    };
    upgrade("replicas: two").exits(1).says("replicas");
    upgrade(
        "{image: 'example.com/op:1', env: {WEBHOOK_PORT: 9443, CONTROLLER_ENABLED: true, MANAGE_KINDS: 'gvc, secret'}}",
    )
    .exits(0);
    let template = stage.cluster.get("deployment.apps aileron-operator -n controlplane")["spec"]["template"].take();
    let container = &template["spec"]["containers"][0];
    assert_eq!([&template["metadata"]["labels"]["app"], &container["image"]], ["operator", "example.com/op:1"]);
    assert!(container["env"].as_array().unwrap().contains(&json!({"name": "CONTROLLER_ENABLED", "value": "true"})));
    assert!(["livenessProbe", "readinessProbe", "resources"].iter().all(|key| container[key].is_object()));
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": template["spec"]});
    stage.cluster.kubectl("create --dry-run=server -n controlplane -f -", &pod.to_string());

    let off = Operator::spawn(&stage.cluster, &stage.world, "--controller-enabled=false");
    eventually("it says so", || off.line("reconciling is turned off").is_some());
    assert_eq!(stage.world.fetch(&format!("{}/readyz", off.url("probes"))).0, 200);
    assert_eq!(stage.cluster.operator_requests(), [""; 0]);
}

#[test]
fn an_edit_in_the_middle_of_a_reconcile_is_heeded() {
    let Some(stage) = Stage::new() else { return };
    let _operator = stage.start("--interval-seconds=3600");
    stage.world.await_fault("method=POST,delay=5s,times=1", || stage.apply(&object("group", "first", "")));
    stage.kubectl("annotate groups.cpln.io first cpln.io/name-replacement=second");
    stage.expect("groups.cpln.io first", "Moved");
    assert_eq!(stage.world.take_writes(), ["POST group"]);

    let delete = || drop(stage.kubectl("delete groups.cpln.io first --wait=false"));
    stage.world.await_fault("method=GET,delay=15s,times=1", delete);
    stage.kubectl("annotate groups.cpln.io first cpln.io/resource-policy=keep");
    stage.expect_gone("groups.cpln.io first");
    assert_eq!(stage.world.stored("group/first")["tags"], json!({"cpln.io/resource-policy": "keep"}));
}

#[test]
fn empty_variables_mean_the_defaults() {
    let mut command = std::process::Command::new(aileron_tests::binary("aileron-operator"));
    command
        .env_clear()
        .envs(["RECONCILE_INTERVAL_SECONDS", "CONTROLLER_ENABLED", "AILERON_CLUSTER_ID"].map(|it| (it, "")));
    command.args(["--api-url=http://127.0.0.1:1", "--manage-kinds=nope"]);
    aileron_tests::run(&mut command, "").exits(2).says("`nope` is not a kind");
}
