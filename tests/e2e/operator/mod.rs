//! The operator on a real API server, installed by real Helm, with the chart's own service account.

mod admission;
mod argocd;
mod backup;
mod blueprints;
mod chart;
mod crds;
mod deleting;
mod denied;
mod migration;
mod modes;
mod monitoring;
mod network;
mod ownership;
mod policy;
mod pool;
mod rollouts;
mod rotation;
mod running;
mod safety;
mod scale;
mod secrets;
mod self_service;
mod stored;
mod syncing;
mod tenancy;

use std::time::Duration;

use aileron_sandbox::Options;
use aileron_tests::{Cluster, Operator, World, eventually, true_conditions};
use serde_json::Value;

const TOKEN: &str = "canary-token-of-the-org";
const LABEL: &str = "labels: {app.kubernetes.io/managed-by: cpln-operator}";
const SPEC: &str = "spec: {containers: [{name: main, image: 'app:1', ports: [{number: 80}]}]}";

/// A cluster with the chart and a token for org `o`, and a sandbox with GVC `g`.
struct Stage {
    cluster: Cluster,
    world: World,
}

/// A custom resource in org `o`, and in GVC `g` unless `rest` names one. `metadata` starts with its name.
fn object(kind: &str, metadata: &str, rest: &str) -> String {
    let needs_gvc = ["workload", "identity", "volumeset"].contains(&kind) && !rest.contains("gvc: ");
    let gvc = if needs_gvc { "gvc: g, " } else { "" };
    format!("---\n{{apiVersion: cpln.io/v1, kind: {kind}, metadata: {{name: {metadata}}}, org: o, {gvc}{rest}}}\n")
}

fn labelled_secret(name: &str, rest: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: Secret, metadata: {{name: {name}, {LABEL}, annotations: {{cpln.io/org: o}}}}, {rest}}}\n"
    )
}

fn token_secret(org: &str, token: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: Secret, metadata: {{name: {org}, namespace: controlplane, {LABEL}}}, stringData: {{token: {token}}}}}\n"
    )
}

impl Stage {
    fn new() -> Option<Stage> {
        Stage::with(Options::default())
    }

    fn with(options: Options) -> Option<Stage> {
        let stage = Stage { cluster: Cluster::with_chart()?, world: World::with(options) };
        stage.apply(&token_secret("o", TOKEN));
        Some(stage)
    }

    fn start(&self, flags: &str) -> Operator {
        Operator::start(&self.cluster, &self.world, flags)
    }

    #[track_caller]
    fn apply(&self, objects: &str) {
        self.cluster.kubectl("apply -f -", objects);
    }

    #[track_caller]
    fn kubectl(&self, arguments: &str) -> String {
        self.cluster.kubectl(arguments, "").stdout
    }

    /// Waits until the object's status is current and its Ready condition has this reason, and gives the object.
    #[track_caller]
    fn expect(&self, what: &str, reason: &str) -> Value {
        let mut found = Value::Null;
        eventually(&format!("{what} is {reason}"), || {
            found = self.cluster.get(what);
            found["status"]["conditions"][0]["reason"] == reason
                && found["status"]["observedGeneration"] == found["metadata"]["generation"]
        });
        // kstatus takes the first of Reconciling and Stalled, and waits for ever on a bare Ready=False.
        assert_eq!(true_conditions(&found).len(), 1, "{found}");
        found
    }

    /// Waits until the operator's series with these labels add up to this.
    #[track_caller]
    fn expect_metric(&self, operator: &Operator, name: &str, labels: &str, sum: usize) {
        eventually(&format!("{name} with {labels} is {sum}"), || operator.metric(&self.world, name, labels) == sum);
    }

    #[track_caller]
    fn expect_gone(&self, what: &str) {
        eventually(&format!("{what} is gone"), || self.cluster.get(what).is_null());
    }

    /// Waits for an event with this reason on an object of this name, and gives its message.
    #[track_caller]
    fn expect_event(&self, name: &str, reason: &str) -> String {
        let events =
            || self.cluster.items(&format!("/api/v1/events?fieldSelector=involvedObject.name={name},reason={reason}"));
        eventually(&format!("{name} has the event {reason}"), || !events().is_empty());
        events()[0]["message"].as_str().unwrap().to_owned()
    }

    /// Waits for a stretch with no write to the cluster: live status may still move just after all is Ready.
    fn settle(&self, interval: Duration) {
        eventually("the cluster is quiet", || {
            let before = self.cluster.operator_writes();
            std::thread::sleep(interval * 2);
            self.cluster.operator_writes() == before
        });
    }

    /// Asserts that three intervals pass with no write on either side, and gives the API's requests in them.
    #[track_caller]
    fn idle_requests(&self, interval: Duration) -> Vec<String> {
        self.settle(interval);
        self.world.sandbox.clear_requests();
        let before = self.cluster.operator_writes();
        std::thread::sleep(interval * 3);
        eventually("it polls", || !self.world.sandbox.requests().is_empty());
        let requests = self.world.sandbox.requests();
        assert_eq!(self.cluster.operator_writes(), before);
        assert!(requests.iter().all(|request| request.method == "GET"), "{requests:?}");
        requests.into_iter().map(|request| request.path).collect()
    }
}

/// Every test is a test of the chart's RBAC.
impl Drop for Stage {
    fn drop(&mut self) {
        // A namespace that is being deleted forbids new events.
        let requests = self.cluster.operator_requests();
        let forbidden: Vec<_> = requests.iter().filter(|it| it.ends_with(" 403") && !it.contains("/doomed/")).collect();
        assert!(forbidden.is_empty() || std::thread::panicking(), "{forbidden:?}");
    }
}
