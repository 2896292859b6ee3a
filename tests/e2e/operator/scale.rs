use std::time::Duration;

use aileron_tests::eventually;
use serde_json::Value;

use super::{SPEC, Stage, TOKEN, labelled_secret, object, token_secret};
use crate::corpus;

const INTERVAL: Duration = Duration::from_secs(3);
const KINDS: &str = "agents,auditcontexts,certificategenerators,cloudaccounts,domains,groups,gvcs,identities,ipsets,locations,mk8sclusters,\
    orgs,policies,secrets.cpln.io,serviceaccounts.cpln.io,volumesets,workloads";

/// Waits until this many objects that users write, or companions, are all Ready. Some of the vendor's charts need a
/// secret or a cloud account that their users make first, and rightly wait for that.
fn expect_all_ready(stage: &Stage, count: usize) {
    let ready = "jsonpath={.items[*].status.conditions[0]}";
    eventually("all are ready", || {
        let conditions = stage.kubectl(&format!("get {KINDS} -A -o {ready}"));
        let conditions = serde_json::Deserializer::from_str(&conditions).into_iter::<Value>().map(Result::unwrap);
        let is_done = |it: &Value| {
            let waits = |start| it["message"].as_str().unwrap().contains(start);
            it["status"] == "True" || ["The secret ", "The cloud account "].into_iter().any(waits)
        };
        conditions.filter(is_done).count() == count
    });
}

#[test]
fn the_whole_corpus_becomes_ready_and_then_causes_no_write() {
    let Some(stage) = Stage::new() else { return };
    let renderer = corpus::world(aileron_sandbox::Options::default());
    let (mut objects, mut count) = (String::new(), 0);
    // The files reuse one another's names, so each gets an org and a namespace.
    for (index, (_, text)) in corpus::files().iter().enumerate() {
        let name = format!("set-{index}");
        let text = &text.replace("test-org", &name);
        let render =
            |text| renderer.aileron(&format!("render - --to crd --org {name} -n {name}"), text).exits(0).stdout;
        let gvc =
            if text.contains("\nname: test-gvc\n") { String::new() } else { render("{kind: gvc, name: test-gvc}") };
        let set = render(text) + &gvc;
        count += set.lines().filter(|line| *line == "---").count();
        objects += &format!(
            "---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}}}}}\n{}{set}",
            token_secret(&name, TOKEN)
        );
    }
    let _operator = stage.start("--interval-seconds=3");
    stage.cluster.kubectl("create -f -", &objects);
    expect_all_ready(&stage, count);
    stage.idle_requests(INTERVAL);
}

#[test]
fn with_no_socket_idle_workloads_cost_their_list_and_at_most_a_few_spot_checks() {
    for (guess, most) in [("list-health=shown", 2), ("list-health=absent", 52)] {
        let options = aileron_sandbox::Options { guesses: vec![guess.parse().unwrap()], ..Default::default() };
        let Some(stage) = Stage::with(options) else { return };
        stage.world.fault("path=/register,status=503");
        stage
            .cluster
            .kubectl("create -f -", &(0..150).map(|n| object("workload", &format!("w{n}"), SPEC)).collect::<String>());
        let _operator = stage.start("--interval-seconds=3");
        expect_all_ready(&stage, 150);
        let mut requests = stage.idle_requests(INTERVAL);
        requests.retain(|path| path != "/register");
        // Three intervals may touch four rounds.
        assert!(requests.len() <= 4 * most, "{guess}: {} requests", requests.len());
    }
}

#[test]
fn a_thousand_idle_resources_cost_a_few_lists_and_a_restart_costs_no_more() {
    let Some(stage) = Stage::new() else { return };
    let four = |n| {
        let name = format!("r{n}");
        let policy = object("policy", &name, "targetKind: secret, target: all");
        object("workload", &name, SPEC)
            + &object("identity", &name, "")
            + &policy
            + &labelled_secret(&name, "stringData: {a: b}")
    };
    stage.cluster.kubectl("create -f -", &(0..250).map(four).collect::<String>());
    let operator = stage.start("--interval-seconds=3");
    expect_all_ready(&stage, 1000);
    let requests = stage.idle_requests(INTERVAL);
    println!("{} requests in three intervals", requests.len());
    assert!(requests.len() <= 3 * 40, "{} requests in three intervals", requests.len());

    drop(operator);
    let lists = ["/org/o/workload", "/org/o/identity", "/org/o/policy", "/org/o/secret"];
    let paths = || {
        stage.world.sandbox.requests().into_iter().map(|it| it.path).filter(|it| it != "/register").collect::<Vec<_>>()
    };
    // The caches fill in another order each time.
    for _ in 0..6 {
        stage.world.sandbox.clear_requests();
        let _restarted = stage.start("--interval-seconds=3");
        // Three pages of each kind.
        eventually("a round is over", || paths().len() >= 12);
        assert!(paths().iter().all(|path| lists.contains(&path.as_str())), "{:?}", paths());
    }
}
